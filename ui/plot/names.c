#include "ui/plot/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Lengths count bytes, which are never fewer than cells. */
enum { LONGEST = 40, LEAST_ROOM = 4, N_REMEMBERED = 509 };

typedef struct {
    const char *name;
    size_t length;
    /* For each length of head, the shortest tail with which no other name starts and ends so. */
    uint8_t tail[LONGEST];
} telling;

struct ui_names {
    const ui_scene *scene;
    telling remembered[N_REMEMBERED];
};

ui_names *ui_names_new(const ui_scene *scene, ds_arena *arena)
{
    ui_names *names = DS_NEW(arena, ui_names, 1);
    if (names)
        names->scene = scene;
    return names;
}

static void tell_apart(telling *self, const char *other)
{
    size_t head = 0, tail = 0;
    while (self->name[head] && self->name[head] == other[head])
        head++;
    if (head == 0 || self->name[head] == other[head])
        return;
    const size_t length = strlen(other), most = ds_min(ds_min(length, self->length), LONGEST);
    while (tail < most && self->name[self->length - 1 - tail] == other[length - 1 - tail])
        tail++;
    for (size_t i = 0; i <= head && i < LONGEST; i++)
        self->tail[i] = (uint8_t)ds_max(self->tail[i], tail + 1);
}

static const telling *telling_of(ui_names *names, const char *name)
{
    const ui_scene *scene = names->scene;
    telling *self = &names->remembered[(uintptr_t)name % N_REMEMBERED];
    if (self->name == name)
        return self;
    *self = (telling){.name = name, .length = strlen(name)};
    for (size_t i = 0; i < scene->scope->pops.levels.n; i++)
        tell_apart(self, scene->scope->pops.levels.at[i]);
    for (size_t i = 0; i < scene->n_keys; i++)
        tell_apart(self, scene->keys[i].name);
    for (size_t i = 0; i < scene->samples.n_groups; i++)
        tell_apart(self, scene->samples.groups[i].key.name);
    for (size_t i = 0; i < scene->n_panels; i++) {
        const ui_mark *mark = scene->panels[i]->marks;
        for (size_t j = 0; mark && mark->kind == UI_CELLS && j < mark->columns.matrix.n_series; j++)
            tell_apart(self, mark->columns.matrix.series[j].name);
    }
    return self;
}

static bool starts_character(const char *at)
{
    return (*at & 0xc0) != 0x80;
}

static bool starts_word(const char *at)
{
    const unsigned char before = (unsigned char)at[-1], own = (unsigned char)*at;
    return (ispunct(before) || before == ' ') || (islower(before) && isupper(own)) ||
           (isalpha(before) && isdigit(own));
}

/* The head to keep in `room`, the rest going to the ellipsis and the tail; 0 if none tells. The
 * plain start is best, then a tail of whole words, then the shortest tail. */
static size_t choose_head(const telling *self, size_t room)
{
    size_t fallback = 0;
    for (size_t head = room - 1; head > 0; head--) {
        const size_t tail = room - 1 - head;
        const char *rest = self->name + self->length - tail;
        if (self->tail[head] > tail || !starts_character(self->name + head) ||
            !starts_character(rest))
            continue;
        if (tail == 0 || starts_word(rest))
            return head;
        fallback = fallback ? fallback : head;
    }
    return fallback;
}

/* Clusters and ancestries are known by their number alone. NULL for other names. */
static const char *number_of(const char *name)
{
    int at = 0, end = 0;
    sscanf(name, name[0] == 'c' ? "cluster %n%*[0-9]%n" : "ancestry %n%*[0-9]%n", &at, &end);
    return end && !name[end] ? name + at : NULL;
}

int ui_name_room(ui_names *names, const char *name)
{
    if (number_of(name))
        return (int)strlen(number_of(name));
    const telling *self = telling_of(names, name);
    size_t room = LEAST_ROOM;
    while (room < self->length && room < LONGEST && !choose_head(self, room))
        room++;
    return (int)room;
}

int ui_draw_name(ui_names *names, ui_grid *grid, ui_rect row, const char *name, ui_style style)
{
    const char *number = (int)strlen(name) > row.width ? number_of(name) : NULL;
    const int indent = number ? ui_max(row.width - (int)strlen(number), 0) / 2 : 0;
    if (number)
        return indent + ui_grid_text(grid, row.x + indent, row.y, row.width, number, style);
    const size_t room = (size_t)ui_clamp(row.width, 0, LONGEST);
    const bool cut =
        room >= LEAST_ROOM && ui_text_width(grid, name) > row.width && strlen(name) > room;
    const size_t head = cut ? choose_head(telling_of(names, name), room) : 0;
    char shortened[LONGEST + sizeof "…"];
    if (head)
        snprintf(shortened, sizeof shortened, "%.*s…%s", (int)head, name,
                 name + strlen(name) - (room - 1 - head));
    row.width = ui_grid_text(grid, row.x, row.y, row.width, head ? shortened : name, style);
    ui_link_group(grid, row, name);
    return row.width;
}

void ui_link_group(ui_grid *grid, ui_rect rect, const char *name)
{
    ui_grid_link(grid, rect, "toggle-group %s", name);
}
