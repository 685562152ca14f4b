/* The selection, shown by reverse video and by shape so that it needs no colour. */
#include "ui/plot/canvas.h"

/* So few cells get pointers, where the samples are so many that they could be overlooked. */
enum { FEW_CELLS = 5, CROWD = 300 };

static const ui_style MARK = {.ink = UI_PLAIN, .bold = true};

/* Marks on the axes lead the eye to a single point in a crowd. */
static void mark_axes(ui_grid *grid, ui_rect area, const ui_spot *spot)
{
    const ui_cell *below = ui_grid_at(grid, spot->x, area.y + area.height);
    ui_grid_put(grid, area.x - 1, spot->y, U'┃', MARK);
    if (below && below->style.ink == UI_FAINT)
        ui_grid_put(grid, spot->x, area.y + area.height, U'━', MARK);
}

/* A running vote, which gives a cell to the majority of its selected samples if there is one. */
typedef struct {
    bool held;
    size_t row, lead;
} vote;

static size_t hold_votes(const ui_canvas *canvas, const ui_points *points, ui_rect area,
                         vote *votes)
{
    const ui_hits *hits = canvas->hits;
    size_t n_cells = 0;
    for (size_t row = 0; row < hits->n; row++) {
        if (!canvas->scene->selected[row] || !ui_hits_within(hits, row, area))
            continue;
        vote *cell =
            &votes[(hits->spots[row].y - area.y) * area.width + hits->spots[row].x - area.x];
        n_cells += !cell->held;
        if (cell->lead == 0)
            *cell = (vote){true, row, 1};
        else if (points->levels[cell->row] == points->levels[row])
            cell->lead++;
        else
            cell->lead--;
    }
    return n_cells;
}

static void draw_guide(ui_grid *grid, int x, int y, uint32_t code)
{
    const ui_cell *cell = ui_grid_at(grid, x, y);
    if (cell && cell->code == ' ')
        ui_grid_put(grid, x, y, code, ui_ink(UI_MUTED));
}

/* Pointers at its sides, and guides to the axes where they hide nothing. Without colour, a crowd
 * is itself solid ink. */
static void point_out(ui_grid *grid, ui_rect area, const ui_spot *spot, const vote *cell)
{
    const ui_style style = {.bold = true, .reverse = grid->theme.depth != UI_MONOCHROME};
    for (int side = -1; side <= 1; side += 2)
        if (ui_rect_has(area, spot->x + side, spot->y) && !cell[side].held)
            ui_grid_put(grid, spot->x + side, spot->y, side < 0 ? '>' : '<', style);
    for (int x = area.x; x < spot->x; x++)
        draw_guide(grid, x, spot->y, U'╌');
    for (int y = spot->y + 1; y < area.y + area.height; y++)
        draw_guide(grid, spot->x, y, U'┊');
}

void ui_highlight_points(ui_canvas *canvas, const ui_points *points, ui_rect area)
{
    const ui_scene *scene = canvas->scene;
    const size_t n = (size_t)area.width * (size_t)area.height;
    vote *votes = scene->selected ? DS_NEW(&canvas->arena, vote, n) : NULL;
    if (!votes)
        return;
    const bool few =
        hold_votes(canvas, points, area, votes) <= FEW_CELLS && canvas->hits->n >= CROWD;
    for (const vote *cell = votes; cell < votes + n; cell++) {
        if (!cell->held)
            continue;
        const ui_spot *spot = &canvas->hits->spots[cell->row];
        const ui_color color = points->keys[points->levels[cell->row]].color;
        ui_grid_put(canvas->grid, spot->x, spot->y,
                    ui_point_symbol(canvas, color, ui_scene_projects(scene, cell->row)),
                    (ui_style){.ink = few ? UI_PLAIN : color, .reverse = true});
        mark_axes(canvas->grid, area, spot);
        if (few)
            point_out(canvas->grid, area, spot, cell);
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
