/* Points that are not samples. */
#include "ui/plot/canvas.h"

#include <math.h>

/* In braille's dots, 2 x 4 to a cell, from the top left of the area. */
typedef struct {
    bool inside;
    int x, y;
} dot;

typedef struct {
    size_t item; /* from 1 */
    uint8_t dots;
} holding;

static dot dot_of(const ui_items *items, size_t i, const ui_axis *x, const ui_axis *y, ui_rect area)
{
    const double own_x = items->x[i * items->stride], own_y = items->y[i * items->stride];
    const double across = ui_axis_share(x, own_x), down = 1 - ui_axis_share(y, own_y);
    if (isnan(own_x) || !(across >= 0 && across < 1 && down >= 0 && down < 1))
        return (dot){0};
    return (dot){true, (int)(across * area.width * 2), (int)(down * area.height * 4)};
}

static bool is_marked(const ui_items *items, size_t i)
{
    return items->choice.marked && items->choice.marked[i];
}

static void draw_item(ui_canvas *canvas, const ui_items *items, size_t i, int x, int y)
{
    const ui_color color = items->keys[items->levels[i]].color;
    ui_grid_put(canvas->grid, x, y, ui_point_symbol(canvas, color, false),
                (ui_style){.ink = color, .reverse = is_marked(items, i)});
    if (items->choice.command)
        ui_grid_link(canvas->grid, (ui_rect){x, y, 1, 1}, "%s %zu", items->choice.command, i + 1);
}

static void draw_current(ui_canvas *canvas, const ui_items *items, dot at, ui_rect area)
{
    const ui_style pointer = {.ink = UI_PLAIN, .bold = true};
    const int x = area.x + at.x / 2, y = area.y + at.y / 4;
    draw_item(canvas, items, items->choice.current - 1, x, y);
    ui_grid_put(canvas->grid, x, area.y + area.height, U'▲', pointer);
    ui_grid_put(canvas->grid, x - 1, y, '[', pointer);
    ui_grid_put(canvas->grid, x + 1, y, ']', pointer);
}

void ui_draw_items(ui_canvas *canvas, const ui_items *items, const ui_axis *x, const ui_axis *y,
                   ui_rect area)
{
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    holding *cells = DS_NEW(&canvas->arena, holding, (size_t)area.width * (size_t)area.height);
    if (!cells)
        return;
    for (size_t i = 0; i < items->n; i++) {
        const dot at = dot_of(items, i, x, y, area);
        holding *cell = &cells[at.y / 4 * area.width + at.x / 2];
        if (!at.inside)
            continue;
        cell->dots |= bits[at.y % 4][at.x % 2];
        if (!cell->item || (is_marked(items, i) && !is_marked(items, cell->item - 1)))
            cell->item = i + 1;
    }
    for (int i = 0; i < area.width * area.height; i++) {
        const int left = area.x + i % area.width, top = area.y + i / area.width;
        if (cells[i].item && items->levels)
            draw_item(canvas, items, cells[i].item - 1, left, top);
        else if (cells[i].item)
            ui_grid_put(canvas->grid, left, top,
                        canvas->grid->theme.ascii ? '.' : 0x2800U + cells[i].dots,
                        ui_ink(UI_MUTED));
    }
    const size_t current = items->choice.current;
    if (current && dot_of(items, current - 1, x, y, area).inside)
        draw_current(canvas, items, dot_of(items, current - 1, x, y, area), area);
}
