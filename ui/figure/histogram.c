#include "ui/figure/plots.h"

#include <math.h>

static const double LEAST_HEIGHT = 0.5; /* however few, they show */

void ui_paper_histogram(ui_paper *paper, const ui_histogram *bars, const ui_axis *x,
                        const ui_axis *y, ui_box plot)
{
    const double inset = bars->spaced ? 0.12 : 0.04;
    for (size_t bar = 0; bar < bars->n_bars; bar++) {
        const double start = bars->from + (double)bar * bars->step;
        const double left = ds_clamp(ui_axis_share(x, start + inset * bars->step), 0, 1);
        const double right = ds_clamp(ui_axis_share(x, start + (1 - inset) * bars->step), 0, 1);
        double sum = 0, base = 0;
        for (size_t j = 0; j < bars->n_series && right > left; j++) {
            const double own = bars->heights[bar * bars->n_series + j];
            if (!(own > 0))
                continue;
            sum += own;
            const double top =
                fmax(ds_clamp(ui_axis_share(y, sum), 0, 1) * plot.height, LEAST_HEIGHT);
            ui_paper_fill(paper,
                          (ui_box){plot.x + left * plot.width, plot.y + plot.height - top,
                                   (right - left) * plot.width, top - base},
                          ui_paper_rgb(bars->series[j].color));
            base = top;
        }
    }
}
