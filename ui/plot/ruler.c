/* What lies below a stack: a line in each group's colour, then names. */
#include "ui/plot/canvas.h"

enum { NAME_ROOM = 18, MOST_ROWS = 8 };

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

/* Whether every sample has the width to be named. */
static bool ids_fit(ui_canvas *canvas, const ui_bins *bins)
{
    for (size_t i = 0; i < bins->n; i++) {
        const ui_bin *bin = &bins->at[i];
        if (bin->count > 1 ||
            ui_min(ui_text_width(canvas->grid, sample_id(canvas->scene, bin->first)), 8) >=
                bin->width)
            return false;
    }
    return true;
}

/* Puts each name on the first row where it can touch its group, shortened to `room`. Draws them if
 * `draw`, and returns how many found no place. */
static size_t place_names(ui_canvas *canvas, const ui_bins *bins, ui_rect area, int room, bool draw)
{
    int free_from[MOST_ROWS];
    for (int row = 0; row < MOST_ROWS; row++)
        free_from[row] = area.x;
    size_t at = 0, n_left_out = 0;
    for (extent span; next_extent(canvas, bins, &at, &span);) {
        const ui_key *key = &span.group->key;
        const int width = ui_min(ui_text_width(canvas->grid, key->name), ui_max(room, span.width));
        const int last = area.x + area.width - width;
        const int centred = ui_clamp(span.x + (span.width - width) / 2, area.x, last);
        const int latest = ui_min(last, ui_max(span.x, span.x + span.width - width + 1));
        int row = 0;
        while (row < area.height && free_from[row] > ui_max(latest, centred))
            row++;
        if (row == area.height) {
            n_left_out++;
            continue;
        }
        const int x = ui_max(centred, free_from[row]);
        free_from[row] = x + width + 1;
        if (draw)
            ui_grid_text(canvas->grid, x, area.y + row, width, key->name, ui_ink(key->color));
    }
    return n_left_out;
}

static void draw_names(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    int room = NAME_ROOM;
    while (room > 4 && place_names(canvas, bins, area, room, false))
        room--;
    place_names(canvas, bins, area, room, true);
}

static void draw_share(ui_grid *grid, ui_rect row, const ui_key *share)
{
    const ds_count_text count = ds_count(share->count);
    const int name = ui_text_width(grid, share->name), digits = ui_text_width(grid, count.text) + 1;
    const bool counted = ui_min(name, 6) + digits <= row.width;
    const int room = ui_min(name, row.width - (counted ? digits : 0));
    const int x = row.x + (row.width - room - (counted ? digits : 0)) / 2;
    ui_grid_text(grid, x, row.y, room, share->name, ui_ink(share->color));
    if (counted)
        ui_grid_text(grid, x + room + 1, row.y, digits, count.text, ui_ink(UI_MUTED));
}

static void draw_shares(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    size_t at = 0;
    for (extent span; next_extent(canvas, bins, &at, &span);) {
        const ui_group *group = span.group;
        size_t left = group->key.count;
        for (int i = 0; i < ui_min((int)group->n_shares, area.height) && span.width >= 3; i++) {
            const bool others = i > 0 && i + 1 == area.height && left > group->shares[i].count;
            const ui_key share = others ? (ui_key){"other", UI_MUTED, left} : group->shares[i];
            draw_share(canvas->grid, (ui_rect){span.x, area.y + i, span.width, 1}, &share);
            left -= share.count;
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
    const int above = 1 + (most > 2 && ids_fit(canvas, bins));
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

static void draw_ids(ui_canvas *canvas, const ui_bins *bins, int y)
{
    for (size_t i = 0; i < bins->n; i++) {
        const ui_bin *bin = &bins->at[i];
        const char *id = sample_id(canvas->scene, bin->first);
        const int width = ui_min(ui_text_width(canvas->grid, id), bin->width - 1);
        ui_grid_text(canvas->grid, bin->x + (bin->width - width) / 2, y, width, id,
                     ui_ink(UI_MUTED));
    }
}

void ui_draw_ruler(ui_canvas *canvas, const ui_bins *bins, ui_rect area)
{
    if (area.height == 0)
        return;
    draw_line(canvas, bins, area.y++);
    area.height--;
    if (area.height > 1 && ids_fit(canvas, bins)) {
        draw_ids(canvas, bins, area.y++);
        area.height--;
    }
    if (most_shares(canvas, bins))
        draw_shares(canvas, bins, area);
    else
        draw_names(canvas, bins, area);
}
