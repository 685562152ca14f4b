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

/* The bar under the middle of a column or, of several that are centred in it, the tallest.
 * `n_bars` if there is none. */
static size_t bar_in_column(const ui_histogram *bars, const ui_axis *x, int column, int width)
{
    const double left = bars_before(bars, x, column, width);
    const double right = bars_before(bars, x, column + 1, width), middle = (left + right) / 2;
    const bool last = floor(middle + right - left) > floor(middle);
    if (middle < 0 || middle >= (double)bars->n_bars ||
        (bars->spaced && last && right - left <= 0.5))
        return bars->n_bars;
    size_t best = (size_t)middle;
    for (size_t bar = (size_t)fmax(ceil(left - 0.5), 0);
         bar < bars->n_bars && (double)bar + 0.5 < right; bar++)
        if (stack_height(bars, bar, bars->n_series) > stack_height(bars, best, bars->n_series))
            best = bar;
    return best;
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
        ui_grid_put(
            grid, column.x, y, U'▁' - 1 + (uint32_t)(eighths % EIGHTHS),
            (ui_style){.ink = color, .paper = top->code == U'█' ? top->style.ink : UI_PLAIN});
}

void ui_draw_histogram(ui_grid *grid, const ui_histogram *bars, const ui_axis *x, const ui_axis *y,
                       ui_rect area)
{
    for (int column = 0; column < area.width; column++) {
        const size_t bar = bar_in_column(bars, x, column, area.width);
        for (size_t j = bars->n_series; bar < bars->n_bars && j-- > 0;) {
            if (!(bars->heights[bar * bars->n_series + j] > 0))
                continue;
            const double share = ds_clamp(ui_axis_share(y, stack_height(bars, bar, j + 1)), 0, 1);
            /* However few, they show. */
            raise_bar(grid, (ui_rect){area.x + column, area.y, 1, area.height},
                      ui_max((int)lround(share * area.height * EIGHTHS), 1), bars->series[j].color);
        }
    }
}
