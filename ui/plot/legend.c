/* The legend: a list beside a scatter plot, or a line or two below a stack. */
#include "ui/plot/canvas.h"

#include <stdio.h>
#include <string.h>

enum { NAME_ROOM = 18, GUTTER = 2 };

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

static void draw_entry(ui_grid *grid, ui_rect row, uint32_t symbol, const ui_key *key, int digits)
{
    ui_grid_put(grid, row.x, row.y, symbol, ui_ink(key->color));
    ui_grid_text(grid, row.x + 2, row.y, row.width - 3 - digits, key->name, ui_ink(UI_PLAIN));
    ui_grid_text_right(grid, row.x, row.y, row.width, ds_count(key->count).text, ui_ink(UI_MUTED));
}

static ui_rect draw_beside(ui_canvas *canvas, ui_rect rect)
{
    const ui_scene *scene = canvas->scene;
    const ui_key projected = {"projected", UI_MUTED, count_projected(scene)};
    int names = projected.count ? (int)strlen(projected.name) : 0;
    size_t largest = projected.count;
    for (size_t i = 0; i < scene->n_keys; i++) {
        names = ui_max(names, ui_text_width(canvas->grid, scene->keys[i].name));
        largest = ds_max(largest, scene->keys[i].count);
    }
    const int digits = (int)strlen(ds_count(largest).text);
    const int width = ui_min(3 + ui_clamp(names, 5, NAME_ROOM) + digits, rect.width / 4 + 1);
    const size_t rows = (size_t)rect.height - 1 - (projected.count ? 2 : 0);
    const size_t most_columns = (size_t)(rect.width / 3 / (width + GUTTER));
    const size_t columns = ds_max(ds_min(ds_ceil_div(scene->n_keys, rows), most_columns), 1);
    const size_t shown = scene->n_keys > rows * columns ? rows * columns - 1 : scene->n_keys;
    const size_t height = ds_min(ds_ceil_div(scene->n_keys, columns), rows);

    rect.width -= (int)columns * (width + GUTTER);
    for (size_t i = 0; i < ds_min(shown + 1, scene->n_keys); i++) {
        const ui_rect row = {rect.x + rect.width + GUTTER + (int)(i / height) * (width + GUTTER),
                             rect.y + 1 + (int)(i % height), width, 1};
        const ui_key *key = &scene->keys[i];
        if (i == shown)
            draw_more(canvas->grid, row, scene->n_keys - shown);
        else
            draw_entry(canvas->grid, row, ui_point_symbol(canvas, key->color, false), key, digits);
    }
    if (projected.count)
        draw_entry(canvas->grid,
                   (ui_rect){rect.x + rect.width + GUTTER, rect.y + 2 + (int)height, width, 1},
                   ui_point_symbol(canvas, ui_color_of(UI_POPULATION, 0), true), &projected,
                   digits);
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
        if (draw)
            ui_grid_line(canvas->grid, area.x + x, area.y + y, area.width - x, &entry);
        x += width + GUTTER;
    }
    return y + 1;
}

ui_rect ui_draw_legend(ui_canvas *canvas, ui_rect rect)
{
    if (canvas->scene->n_keys == 0 || rect.width < 56 || rect.height < 12)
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
