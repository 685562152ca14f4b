/* The legend: a list beside a scatter plot, or a line or two below a stack. */
#include "ui/plot/canvas.h"

#include <stdio.h>
#include <string.h>

enum { NAME_ROOM = 24, GUTTER = 2 };

static void draw_more(ui_grid *grid, ui_rect row, size_t n_left)
{
    char text[40];
    snprintf(text, sizeof text, "+%zu more", n_left);
    ui_grid_text(grid, row.x, row.y, row.width, text, ui_ink(UI_MUTED));
}

static size_t count_projected(const ui_scene *scene)
{
    size_t n = 0;
    for (size_t row = 0; row < scene->scope->n_samples; row++)
        n += ui_scene_projects(scene, row) && scene->role[row] != DS_NO_CALLS;
    return n;
}

static void draw_entry(ui_canvas *canvas, ui_rect row, uint32_t symbol, const ui_key *key,
                       int digits, bool shown)
{
    ui_grid *grid = canvas->grid;
    if (!ui_panel_has(canvas->scene->panels[0], UI_ITEMS))
        ui_link_group(grid, row, key->name);
    ui_grid_put(grid, row.x, row.y, shown ? symbol : U'·', ui_ink(key->color));
    ui_draw_name(canvas->names, grid, (ui_rect){row.x + 2, row.y, row.width - 3 - digits, 1},
                 key->name, ui_ink(shown ? UI_PLAIN : UI_FAINT));
    ui_grid_text_right(grid, row.x, row.y, row.width, ds_count(key->count).text,
                       ui_ink(shown ? UI_MUTED : UI_FAINT));
}

/* The keys from the top down: those with samples, or a scale from its high end. */
typedef struct {
    size_t n, in_sight;
    size_t *keys;
} listing;

static listing list_keys(ui_canvas *canvas)
{
    const ui_scene *scene = canvas->scene;
    listing list = {.keys = DS_NEW(&canvas->arena, size_t, scene->n_keys)};
    for (size_t i = 0; list.keys && i < scene->n_keys; i++) {
        const bool step = scene->bar.title && i < UI_SCALE_STEPS;
        const size_t key = step ? UI_SCALE_STEPS - 1 - i : i;
        if (key == scene->key_in_sight)
            list.in_sight = list.n;
        if (step || scene->keys[key].count)
            list.keys[list.n++] = key;
    }
    list.in_sight = list.in_sight < list.n ? list.in_sight : 0;
    return list;
}

static uint32_t key_symbol(const ui_canvas *canvas, ui_color color)
{
    const bool bar = ui_color_family(color) == UI_GRADIENT && canvas->points != UI_LETTERS;
    if (color == UI_FAINT)
        return U'·';
    return bar ? U'█' : ui_point_symbol(canvas, color, false);
}

static void draw_legend_title(ui_canvas *canvas, ui_rect row, ui_positions page, size_t n)
{
    const char *title = canvas->scene->bar.title;
    char text[64];
    const int length = snprintf(text, sizeof text, "%zu-%zu of %zu", page.first + 1, page.end, n);
    if (page.end - page.first == n) {
        ui_grid_text(canvas->grid, row.x, row.y, row.width, title ? title : "", ui_ink(UI_MUTED));
        return;
    }
    ui_grid_text(canvas->grid, row.x, row.y, row.width, text, ui_ink(UI_MUTED));
    if (length + 5 <= row.width)
        ui_grid_text_right(canvas->grid, row.x, row.y, row.width, "PgDn", ui_ink(UI_ACCENT));
}

static ui_rect draw_beside(ui_canvas *canvas, ui_rect rect)
{
    const ui_scene *scene = canvas->scene;
    const bool told = !scene->bar.title || canvas->points != UI_LETTERS; /* digits have no case */
    const ui_key projected = {"projected", UI_MUTED, told ? count_projected(scene) : 0};
    const listing list = list_keys(canvas);
    if (list.n == 0)
        return rect;
    int names = projected.count ? (int)strlen(projected.name) : 0;
    size_t largest = projected.count;
    for (size_t i = 0; i < list.n; i++) {
        if (names < NAME_ROOM)
            names = ui_max(names, ui_text_width(canvas->grid, scene->keys[list.keys[i]].name));
        largest = ds_max(largest, scene->keys[list.keys[i]].count);
    }
    const int digits = (int)strlen(ds_count(largest).text);
    const int title = scene->bar.title ? ui_text_width(canvas->grid, scene->bar.title) : 0;
    const int width = ui_min(3 + ui_clamp(ui_max(names, title - 3 - digits), 5, NAME_ROOM) + digits,
                             rect.width / 4 + 1);
    const size_t rows = (size_t)rect.height - 1 - (projected.count ? 2 : 0);
    const size_t most_columns = (size_t)(rect.width / 3 / (width + GUTTER));
    const size_t columns = ds_max(ds_min(ds_ceil_div(list.n, rows), most_columns), 1);
    const size_t height = ds_min(ds_ceil_div(list.n, columns), rows);
    const size_t first = list.in_sight - list.in_sight % (height * columns);
    const ui_positions page = {first, ds_min(first + height * columns, list.n)};

    rect.width -= (int)columns * (width + GUTTER);
    const int left = rect.x + rect.width + GUTTER;
    draw_legend_title(canvas, (ui_rect){left, rect.y, (int)columns * (width + GUTTER) - GUTTER, 1},
                      page, list.n);
    for (size_t i = 0; i < page.end - first; i++) {
        const ui_rect row = {left + (int)(i / height) * (width + GUTTER),
                             rect.y + 1 + (int)(i % height), width, 1};
        const size_t key = list.keys[first + i];
        draw_entry(canvas, row, key_symbol(canvas, scene->keys[key].color), &scene->keys[key],
                   digits, ui_visibility_of(scene->visibility, key) == UI_SHOWN);
    }
    canvas->hits->legend = page.end - first == list.n
                               ? (ui_positions){0, scene->n_keys}
                               : (ui_positions){list.keys[first], list.keys[page.end - 1] + 1};
    if (projected.count)
        draw_entry(canvas, (ui_rect){left, rect.y + 2 + (int)height, width, 1},
                   ui_point_symbol(canvas, ui_color_of(UI_POPULATION, 0), true), &projected, digits,
                   true);
    return rect;
}

/* A scale means nothing without its ends, so they get a row however small the plot is. */
static ui_rect draw_scale_below(ui_canvas *canvas, ui_rect rect)
{
    const ui_scene *scene = canvas->scene;
    ui_line line = {0};
    ui_line_add(&line, UI_MUTED, "%s ", scene->keys[0].name);
    for (size_t step = 0; step < UI_SCALE_STEPS; step++)
        ui_line_swatch(&line, scene->keys[step].color);
    ui_line_add(&line, UI_MUTED, " %s %s", scene->keys[UI_SCALE_STEPS - 1].name, scene->bar.title);
    rect.height -= rect.height > 4;
    ui_grid_line(canvas->grid, rect.x, rect.y + rect.height, rect.width, &line);
    return rect;
}

/* Flows the keys through `area`, drawing them if `draw`. Returns the rows taken. */
static int flow(ui_canvas *canvas, ui_rect area, bool draw)
{
    const ui_scene *scene = canvas->scene;
    const int more_width = 10;
    int x = 0, y = 0;
    for (size_t i = 0; i < scene->n_keys; i++) {
        ui_line entry = {0};
        ui_line_swatch(&entry, scene->keys[i].color);
        ui_line_add(&entry, UI_PLAIN, " ");
        ui_line_name(&entry, UI_MUTED, scene->keys[i].name);
        const int width = ui_line_width(canvas->grid, &entry);
        if (x + width > area.width && y + 1 < area.height)
            x = 0, y++;
        const bool last_row = y + 1 == area.height;
        if (last_row && x + width + (i + 1 < scene->n_keys ? more_width : 0) > area.width) {
            if (draw)
                draw_more(canvas->grid, (ui_rect){area.x + x, area.y + y, area.width - x, 1},
                          scene->n_keys - i);
            break;
        }
        if (draw) {
            ui_grid_line(canvas->grid, area.x + x, area.y + y, area.width - x, &entry);
            ui_link_group(canvas->grid, (ui_rect){area.x + x, area.y + y, width, 1},
                          scene->keys[i].name);
        }
        x += width + GUTTER;
    }
    return y + 1;
}

ui_rect ui_draw_legend(ui_canvas *canvas, ui_rect rect)
{
    if (canvas->scene->bar.title && (rect.width < 56 || rect.height < UI_SCALE_STEPS + 4))
        return draw_scale_below(canvas, rect);
    if (canvas->scene->n_keys == 0 || rect.width < 56 ||
        rect.height < (canvas->scene->table.n_columns ? 7 : 12))
        return rect;
    if (!canvas->hits->columns)
        return draw_beside(canvas, rect);
    /* In colour, the names below the groups already say which is which. */
    if (rect.height < 26 && canvas->grid->theme.depth != UI_MONOCHROME)
        return rect;
    ui_rect area = {rect.x, rect.y, rect.width, 3};
    const int rows = flow(canvas, area, false);
    area.y += rect.height - rows;
    flow(canvas, area, true);
    rect.height -= rows + (rect.height >= 26);
    return rect;
}
