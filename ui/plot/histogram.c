/* Bars over a numeric axis, in eighths of a cell. */
#include "ui/plot/canvas.h"

#include <math.h>

enum { EIGHTHS = 8 };

static double stack_height(const ui_histogram *bars, size_t bar, size_t n_series)
{
    double sum = 0;
    for (size_t j = 0; j < n_series; j++)
        sum += bars->heights[bar * bars->n_series + j];
    return sum;
}

/* Where a cell's left edge is, counted in bars. */
static double bars_before(const ui_histogram *bars, const ui_axis *x, double column, int width)
{
    return (x->low + column / width * (x->high - x->low) - bars->from) / bars->step;
}

/* The bar under the middle of a column, and any others that are centred in it. */
static ui_positions bars_in_column(const ui_histogram *bars, const ui_axis *x, int column,
                                   int width)
{
    const double left = bars_before(bars, x, column, width), n = (double)bars->n_bars;
    const double right = bars_before(bars, x, column + 1, width), middle = (left + right) / 2;
    const bool last = floor(middle + right - left) > floor(middle);
    if (bars->spaced && last && right - left <= 0.5)
        return (ui_positions){0};
    return (ui_positions){(size_t)ds_clamp(fmin(floor(middle), ceil(left - 0.5)), 0, n),
                          (size_t)ds_clamp(fmax(floor(middle) + 1, ceil(right - 0.5)), 0, n)};
}

/* Bars that share a column stand behind each other, so that none of their series is lost. */
static double top_of_series(const ui_histogram *bars, ui_positions shown, size_t series)
{
    double top = 0;
    for (size_t bar = shown.first; bar < shown.end; bar++)
        if (bars->heights[bar * bars->n_series + series] > 0)
            top = fmax(top, stack_height(bars, bar, series + 1));
    return top;
}

/* Fills a column from the bottom, over whatever taller series are already there. */
static void raise_bar(ui_grid *grid, ui_rect column, int eighths, ui_color color)
{
    const int whole = eighths / EIGHTHS, y = column.y + column.height - 1 - whole;
    const ui_cell *top = eighths % EIGHTHS ? ui_grid_at(grid, column.x, y) : NULL;
    if (!ui_has_blocks(grid)) {
        const int rows = whole + (top != NULL);
        ui_grid_paint(grid, (ui_rect){column.x, column.y + column.height - rows, 1, rows}, color);
        return;
    }
    ui_grid_fill(grid, (ui_rect){column.x, y + 1, 1, whole}, U'█', ui_ink(color));
    if (top)
        ui_grid_put(grid, column.x, y, U'▁' - 1 + (uint32_t)(eighths % EIGHTHS),
                    (ui_style){.ink = color,
                               .paper = top->code == U'█' ? top->style.ink : top->style.paper});
}

void ui_draw_histogram(ui_grid *grid, const ui_histogram *bars, const ui_axis *x, const ui_axis *y,
                       ui_rect area)
{
    for (int column = 0; column < area.width; column++) {
        const ui_positions shown = bars_in_column(bars, x, column, area.width);
        for (size_t j = bars->n_series; j-- > 0;) {
            const double top = top_of_series(bars, shown, j);
            if (top == 0)
                continue;
            const double share = ds_clamp(ui_axis_share(y, top), 0, 1);
            /* However few, they show. */
            raise_bar(grid, (ui_rect){area.x + column, area.y, 1, area.height},
                      ui_max((int)lround(share * area.height * EIGHTHS), 1), bars->series[j].color);
        }
    }
}
