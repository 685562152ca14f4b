/* The selection, shown by reverse video and by shape so that it needs no colour. */
#include "ui/plot/canvas.h"

static const ui_style MARK = {.ink = UI_PLAIN, .bold = true};

/* Marks on the axes lead the eye to a single point in a crowd. */
static void mark_axes(ui_grid *grid, ui_rect area, const ui_spot *spot)
{
    const ui_cell *below = ui_grid_at(grid, spot->x, area.y + area.height);
    ui_grid_put(grid, area.x - 1, spot->y, U'┃', MARK);
    if (below && below->style.ink == UI_FAINT)
        ui_grid_put(grid, spot->x, area.y + area.height, U'━', MARK);
}

void ui_highlight_points(ui_canvas *canvas, const ui_points *points, ui_rect area)
{
    const ui_scene *scene = canvas->scene;
    const ui_hits *hits = canvas->hits;
    int32_t *shown = scene->selected
                         ? DS_NEW(&canvas->arena, int32_t, (size_t)area.width * (size_t)area.height)
                         : NULL;
    int32_t *lead =
        shown ? DS_NEW(&canvas->arena, int32_t, (size_t)area.width * (size_t)area.height) : NULL;
    /* A running vote gives each cell to the majority of its selected samples, if there is one. */
    for (size_t row = 0; lead && row < hits->n; row++) {
        if (!scene->selected[row] || !ui_hits_within(hits, row, area))
            continue;
        const int at = (hits->spots[row].y - area.y) * area.width + hits->spots[row].x - area.x;
        if (lead[at] == 0)
            shown[at] = (int32_t)row + 1;
        lead[at] += points->levels[shown[at] - 1] == points->levels[row] ? 1 : -1;
    }
    for (int at = 0; lead && at < area.width * area.height; at++) {
        if (!shown[at])
            continue;
        const size_t row = (size_t)shown[at] - 1;
        const ui_spot *spot = &hits->spots[row];
        const ui_color color = points->keys[points->levels[row]].color;
        ui_grid_put(canvas->grid, spot->x, spot->y,
                    ui_point_symbol(canvas, color, ui_scene_projects(scene, row)),
                    (ui_style){.ink = color, .reverse = true});
        mark_axes(canvas->grid, area, spot);
    }
}

void ui_highlight_columns(ui_canvas *canvas, const ui_bins *bins, int above, int line)
{
    const ui_scene *scene = canvas->scene;
    for (const ui_bin *bin = bins->at; scene->selected && bin < bins->at + bins->n; bin++) {
        size_t n = 0;
        for (size_t i = 0; i < bin->count; i++)
            n += scene->selected[scene->samples.order[bin->first + i]];
        for (int x = bin->x; n > 0 && x < bin->x + bin->width; x++) {
            ui_cell *foot = ui_grid_at(canvas->grid, x, line);
            ui_grid_put(canvas->grid, x, above, n == bin->count ? U'▼' : U'▽', MARK);
            if (foot)
                foot->style.reverse = true;
        }
    }
}
