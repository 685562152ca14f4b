#include "ui/plot/canvas.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_WIDTH = 60 };

int ui_axis_row(const ui_axis *axis, double value, ui_rect area)
{
    const int up = (int)floor(ds_clamp(ui_axis_share(axis, value), 0, 1) * area.height);
    return area.y + area.height - 1 - ui_min(up, area.height - 1);
}

static size_t vertical_ticks(const ui_axis *axis, int height, ui_tick *ticks)
{
    return ui_axis_ticks(axis, ui_clamp(height / 2, 3, 8), ticks);
}

int ui_ticks_width(const ui_axis *axis, int height)
{
    ui_tick ticks[UI_MAX_TICKS];
    size_t width = 0;
    for (size_t i = vertical_ticks(axis, height, ticks); i-- > 0;)
        width = ds_max(width, strlen(ticks[i].text));
    return (int)width + 2;
}

void ui_draw_ticks(ui_canvas *canvas, const ui_axis *axis, ui_rect area)
{
    ui_tick ticks[UI_MAX_TICKS];
    const int room = ui_ticks_width(axis, area.height) - 2;
    ui_grid_fill(canvas->grid, (ui_rect){area.x - 1, area.y, 1, area.height}, U'│',
                 ui_ink(UI_FAINT));
    int previous = -1;
    for (size_t i = vertical_ticks(axis, area.height, ticks); i-- > 0;) {
        const int y = ui_axis_row(axis, ticks[i].value, area);
        if (y == previous)
            continue;
        ui_grid_put(canvas->grid, area.x - 1, y, U'┤', ui_ink(UI_FAINT));
        ui_grid_text_right(canvas->grid, area.x - 2 - room, y, room, ticks[i].text,
                           ui_ink(UI_MUTED));
        previous = y;
    }
}

void ui_draw_heading(ui_canvas *canvas, const ui_panel *panel, ui_rect row)
{
    if (panel->caveat)
        row.width -= 2 + ui_grid_text_right(canvas->grid, row.x, row.y, row.width, panel->caveat,
                                            ui_ink(UI_WARNING));
    ui_grid_line(canvas->grid, row.x, row.y, row.width, &panel->heading);
}

void ui_render_message(ui_grid *grid, ui_rect rect, const char *message)
{
    const int width = ui_min(ui_min(ui_text_width(grid, message), MESSAGE_WIDTH), rect.width);
    ui_rect area = {rect.x + (rect.width - width) / 2, rect.y, width, 0};
    area.height = ui_min(ui_grid_paragraph(grid, area, 0, message, ui_ink(UI_MUTED)), rect.height);
    area.y += (rect.height - area.height) / 2;
    ui_grid_paragraph(grid, area, 0, message, ui_ink(UI_MUTED));
}

static ui_point_style choose_points(const ui_scene *scene, const ui_theme *theme, ui_rect rect,
                                    ui_point_style asked)
{
    if (asked == UI_DENSITY)
        return asked;
    if (theme->ascii || (asked == UI_AUTO_POINTS && theme->depth == UI_MONOCHROME))
        return UI_LETTERS;
    if (asked != UI_AUTO_POINTS)
        return asked;
    const int most_symbols = ui_clamp(rect.width * rect.height / 6, 150, 500);
    return scene->scope->n_samples > (size_t)most_symbols ? UI_DENSITY : UI_SYMBOLS;
}

/* Where there is no room for both, the table stays. */
static void draw_tiles_and_table(ui_canvas *canvas, ui_rect rect)
{
    const ui_table *table = &canvas->scene->table;
    const int gap = rect.height >= 26;
    const size_t most = (size_t)ui_max(rect.height / (gap || !table->items ? 3 : 4), 1);
    const int rows = 1 + (int)ds_min(table->n_rows, rect.height >= 14 ? ds_max(most, 5) : most);
    const ui_rect above = {rect.x, rect.y, rect.width, rect.height - rows - gap};
    if (above.height >= 7) {
        ui_draw_tiles(canvas, ui_draw_legend(canvas, above));
        rect = (ui_rect){rect.x, rect.y + rect.height - rows, rect.width, rows};
    }
    ui_draw_table(canvas, rect);
}

/* They take up to a quarter of the rows, from the bottom, and one each if they cannot all be whole.
 * Returns what is left. */
static ui_rect draw_warnings(const ui_scene *scene, ui_grid *grid, ui_rect rect)
{
    const int n = (int)scene->n_warnings, most = ui_min(rect.height / 4, 6);
    const ui_style style = ui_ink(UI_WARNING);
    ui_rect text = {rect.x + 2, 0, rect.width - 2, 0};
    int needed = 0;
    for (int i = 0; i < n; i++)
        needed += ui_grid_paragraph(grid, text, 0, scene->warnings[i], style);
    const bool whole = needed <= most || (n == 1 && most > 2);
    const int rows = ui_min(whole ? needed : n, most);
    rect.height -= rows;
    text.y = rect.y + rect.height;
    for (int i = 0; i < ui_min(n, rows); i++) {
        char more[32] = "";
        if (i + 1 == rows && rows < n)
            snprintf(more, sizeof more, " +%d (n)", n - rows);
        text.height = rect.y + rect.height + rows - text.y;
        ui_grid_put(grid, rect.x, text.y, '!', (ui_style){.ink = UI_WARNING, .bold = true});
        if (whole) {
            text.y += ui_grid_paragraph(grid, text, 0, scene->warnings[i], style);
            continue;
        }
        const int taken =
            ui_grid_text_right(grid, text.x, text.y, text.width, more, ui_ink(UI_MUTED));
        ui_grid_text(grid, text.x, text.y++, text.width - taken, scene->warnings[i], style);
    }
    return rect;
}

bool ui_render(const ui_scene *scene, ui_grid *grid, ui_rect rect, ui_point_style points,
               ui_hits *hits)
{
    hits->n = 0;
    if (scene->arena.failed)
        return false;
    if (scene->n_panels == 0 && scene->table.n_columns == 0) {
        ui_render_message(grid, rect, scene->absent ? scene->absent : "");
        return true;
    }
    if (rect.width < 16 || rect.height < 3)
        return true;
    if (!ui_hits_reset(hits, scene->scope->n_samples))
        return false;
    ui_canvas canvas = {.scene = scene,
                        .grid = grid,
                        .hits = hits,
                        .points = choose_points(scene, &grid->theme, rect, points)};
    canvas.names = ui_names_new(scene, &canvas.arena);
    if (!canvas.names)
        return false;
    hits->legend = hits->listed = (ui_positions){0};
    hits->columns = scene->samples.order != NULL;
    rect = draw_warnings(scene, grid, rect);
    if (scene->table.n_columns && scene->n_panels)
        draw_tiles_and_table(&canvas, rect);
    else if (scene->table.n_columns)
        ui_draw_table(&canvas, rect);
    else if (hits->columns)
        ui_draw_stack(&canvas, ui_draw_legend(&canvas, rect));
    else
        ui_draw_tiles(&canvas, ui_draw_legend(&canvas, rect));
    const bool drawn = !canvas.arena.failed;
    ds_arena_free(&canvas.arena);
    return drawn;
}
