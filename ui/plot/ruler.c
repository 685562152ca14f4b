/* What lies below a stack: a line in each group's colour, then names. */
#include "ui/plot/canvas.h"

enum { NAME_ROOM = 18, MOST_ROWS = 8, MOST_ID_ROWS = 3 };

/* The columns of one group. */
typedef struct {
    const ui_group *group;
    int x, width;
} extent;

static bool next_extent(const ui_canvas *canvas, const ui_bins *bins, size_t *at, extent *out)
{
    if (*at == bins->n)
        return false;
    const ui_bin *first = &bins->at[*at];
    while (*at < bins->n && bins->at[*at].group == first->group)
        ++*at;
    const ui_bin *last = &bins->at[*at - 1];
    *out = (extent){&canvas->scene->samples.groups[first->group], first->x,
                    last->x + last->width - first->x};
    return true;
}

static const char *sample_id(const ui_scene *scene, size_t position)
{
    const ds_scope *scope = scene->scope;
    return scope->data->samples.ids.at[scope->samples[scene->samples.order[position]]];
}

/* The rows over which the samples' names can be staggered, or 0 if that takes more than `most`. */
static int id_rows(ui_canvas *canvas, const ui_bins *bins, int most)
{
    int rows = 0;
    for (size_t i = 0; i < bins->n && rows <= most; i++) {
        const ui_bin *bin = &bins->at[i];
        const int width =
            ui_min(ui_text_width(canvas->grid, sample_id(canvas->scene, bin->first)), NAME_ROOM);
        rows = bin->count > 1 ? most + 1 : ui_max(rows, (width + bin->width) / bin->width);
    }
    return rows <= most ? rows : 0;
}

/* Puts each name on the first row where it can touch its group, shortened to `room`. Draws them if
 * `draw`, and returns how many had to be cut further or left out. */
static size_t place_names(ui_canvas *canvas, const ui_bins *bins, ui_rect area, int room, bool draw)
{
    int free_from[MOST_ROWS];
    for (int row = 0; row < MOST_ROWS; row++)
        free_from[row] = area.x;
    size_t at = 0, n_left_out = 0;
    for (extent span; next_extent(canvas, bins, &at, &span);) {
        const ui_key *key = &span.group->key;
        const int least = ui_name_room(canvas->names, key->name);
        const int width = ui_min(ui_min(ui_text_width(canvas->grid, key->name), area.width),
                                 ui_max(ui_max(room, least), span.width - 1));
        const int last = area.x + area.width - width;
        const int centred = ui_clamp(span.x + (span.width - width) / 2, area.x, last);
        const int latest = ui_min(last, ui_max(span.x, span.x + span.width - width + 1));
        int row = 0;
        while (row < area.height && free_from[row] > ui_max(latest, centred))
            row++;
        if (row == area.height) {
            n_left_out++;
            const int rest = ui_min(span.x + span.width - free_from[0], width);
            if (rest < least || area.height == 0)
                continue;
            if (draw)
                ui_draw_name(canvas->names, canvas->grid, (ui_rect){free_from[0], area.y, rest, 1},
                             key->name, ui_ink(key->color));
            free_from[0] += rest + 1;
            continue;
        }
        const int x = ui_max(centred, free_from[row]);
        free_from[row] = x + width + 1;
        if (draw)
            ui_draw_name(canvas->names, canvas->grid, (ui_rect){x, area.y + row, width, 1},
                         key->name, ui_ink(key->color));
    }
    return n_left_out;
}

static void draw_names(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    int room = NAME_ROOM;
    while (room > 4 && place_names(canvas, bins, area, room, false))
        room--;
    /* If many go unnamed anyway, a few whole names say more than many stubs. */
    if (4 * place_names(canvas, bins, area, room, false) >
        ds_min(canvas->scene->samples.n_groups, bins->n))
        room = NAME_ROOM + NAME_ROOM / 2;
    place_names(canvas, bins, area, room, true);
}

static void draw_share(ui_canvas *canvas, ui_rect row, const ui_key *share)
{
    ui_grid *grid = canvas->grid;
    const ds_count_text count = ds_count(share->count);
    const int name = ui_text_width(grid, share->name), digits = ui_text_width(grid, count.text) + 1;
    const bool counted =
        ui_min(name, ui_max(6, ui_name_room(canvas->names, share->name))) + digits <= row.width;
    const int room = ui_min(name, row.width - (counted ? digits : 0));
    const int x = row.x + (row.width - room - (counted ? digits : 0)) / 2;
    ui_draw_name(canvas->names, grid, (ui_rect){x, row.y, room, 1}, share->name,
                 ui_ink(share->color));
    if (counted)
        ui_grid_text(grid, x + room + 1, row.y, digits, count.text, ui_ink(UI_MUTED));
}

/* As many names as fit on one row, without their counts. */
static void draw_rest(ui_canvas *canvas, ui_rect row, const ui_key *shares, size_t n)
{
    ui_grid *grid = canvas->grid;
    ui_line line = {0};
    for (size_t i = 0; i < n; i++) {
        ui_line longer = line;
        ui_line_add(&longer, UI_PLAIN, "%s", i ? " " : "");
        ui_line_name(&longer, shares[i].color, shares[i].name);
        if (i > 0 && ui_line_width(grid, &longer) + (i + 1 < n) > row.width) {
            ui_line_add(&line, UI_MUTED, "…");
            break;
        }
        line = longer;
    }
    const int width = ui_line_width(grid, &line);
    if (width > row.width)
        ui_draw_name(canvas->names, grid, row, shares->name, ui_ink(shares->color));
    else
        ui_grid_line(grid, row.x + (row.width - width) / 2, row.y, width, &line);
}

static void draw_shares(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    size_t at = 0;
    for (extent span; next_extent(canvas, bins, &at, &span);) {
        const ui_group *group = span.group;
        for (size_t i = 0; i < ds_min(group->n_shares, (size_t)area.height) && span.width >= 3;
             i++) {
            const ui_rect row = {span.x, area.y + (int)i, span.width, 1};
            if (i + 1 == (size_t)area.height && i + 1 < group->n_shares)
                draw_rest(canvas, row, group->shares + i, group->n_shares - i);
            else
                draw_share(canvas, row, &group->shares[i]);
        }
    }
}

static int most_shares(const ui_canvas *canvas, const ui_bins *bins)
{
    size_t most = 0;
    for (size_t i = 0; i < bins->n; i++)
        most = ds_max(most, canvas->scene->samples.groups[bins->at[i].group].n_shares);
    return (int)most;
}

int ui_ruler_height(ui_canvas *canvas, const ui_bins *bins, int most)
{
    const int above = 1 + id_rows(canvas, bins, ui_min(most - 2, MOST_ID_ROWS));
    ui_rect area = {bins->x, 0, bins->width, most_shares(canvas, bins)};
    if (area.height == 0)
        for (area.height = 1; area.height < 4 && place_names(canvas, bins, area, NAME_ROOM, false);)
            area.height++;
    return ui_min(above + area.height, most);
}

static uint32_t line_symbol(const ui_scene *scene, const ui_bin *bin)
{
    size_t n_projected = 0;
    for (size_t i = 0; i < bin->count; i++)
        n_projected += ui_scene_projects(scene, scene->samples.order[bin->first + i]);
    return 2 * n_projected >= bin->count ? U'○' : bin->varied ? U'┅' : U'━';
}

static void draw_line(ui_canvas *canvas, const ui_bins *bins, int y)
{
    const ui_scene *scene = canvas->scene;
    for (size_t i = 0; i < bins->n; i++) {
        const ui_bin *bin = &bins->at[i];
        const ui_style style = ui_ink(scene->samples.groups[bin->group].key.color);
        ui_grid_fill(canvas->grid, (ui_rect){bin->x, y, bin->width, 1}, U'━', style);
        ui_grid_put(canvas->grid, bin->x + (bin->width - 1) / 2, y, line_symbol(scene, bin), style);
    }
    const ui_style pointer = {.ink = UI_PLAIN, .bold = true};
    if (bins->shown.first > 0)
        ui_grid_put(canvas->grid, bins->x, y, U'←', pointer);
    if (bins->shown.end < scene->scope->n_samples)
        ui_grid_put(canvas->grid, bins->x + bins->width - 1, y, U'→', pointer);
    if (ui_hits_shows(canvas->hits, scene->cursor))
        ui_grid_put(canvas->grid, canvas->hits->spots[scene->cursor].x, y, U'▲', pointer);
}

static void draw_ids(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    for (size_t i = 0; i < bins->n; i++) {
        const ui_bin *bin = &bins->at[i];
        const char *id = sample_id(canvas->scene, bin->first);
        const int width = ui_min(ui_text_width(canvas->grid, id), NAME_ROOM);
        const int x = bin->x + ui_max(bin->width - 1 - width, 0) / 2;
        const bool pointed =
            (int32_t)canvas->scene->samples.order[bin->first] == canvas->scene->cursor;
        ui_grid_text(canvas->grid, x, area.y + (int)i % area.height,
                     ui_min(width, area.x + area.width - x), id,
                     (ui_style){.ink = pointed ? UI_PLAIN : UI_MUTED, .bold = pointed});
    }
}

void ui_draw_ruler(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    if (area.height == 0)
        return;
    draw_line(canvas, bins, area.y++);
    area.height--;
    const int rows = id_rows(canvas, bins, ui_min(area.height - 1, MOST_ID_ROWS));
    if (rows)
        draw_ids(canvas, bins, (ui_rect){area.x, area.y, area.width, rows});
    area.y += rows;
    area.height -= rows;
    if (most_shares(canvas, bins))
        draw_shares(canvas, bins, area);
    else
        draw_names(canvas, bins, area);
}
