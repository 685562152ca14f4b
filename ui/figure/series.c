/* Marks in a scatter panel that stand for no samples: dots, curves and stems. */
#include "ui/figure/plots.h"

#include <math.h>

enum { MOST_VECTOR_DOTS = 4000 };
static const double GRAIN = 0.5; /* dots closer than this are drawn once */

typedef struct {
    ui_paper *paper;
    const ui_series *series;
    const ui_axis *x, *y;
    ui_box plot;
} tracing;

static double x_at(const tracing *self, size_t i)
{
    return self->plot.x + ui_axis_share(self->x, self->series->x[i]) * self->plot.width;
}

static double y_at(const tracing *self, size_t i)
{
    return self->plot.y + (1 - ui_axis_share(self->y, self->series->y[i])) * self->plot.height;
}

static void draw_dots(const tracing *self)
{
    const ui_box plot = self->plot;
    const size_t across = (size_t)(plot.width / GRAIN) + 1,
                 down = (size_t)(plot.height / GRAIN) + 1;
    const double shown = fmin((double)self->series->n, self->x->high - self->x->low);
    const double radius = ds_clamp(9 / pow(fmax(shown, 1), 0.25), 0.6, 1.8);
    bool *drawn = DS_NEW(&self->paper->arena, bool, across *down);
    if (!drawn)
        return;
    if (shown > MOST_VECTOR_DOTS)
        ui_paper_begin_pixels(self->paper, plot);
    for (size_t i = 0; i < self->series->n; i++) {
        const double x = x_at(self, i) - plot.x, y = y_at(self, i) - plot.y;
        if (!(x >= 0 && x <= plot.width && y >= 0 && y <= plot.height))
            continue;
        const ui_color color = ui_series_color(self->series, i);
        bool *spot = &drawn[(size_t)(y / GRAIN) * across + (size_t)(x / GRAIN)];
        if (*spot && color != UI_WARNING)
            continue;
        *spot = true;
        cairo_arc(self->paper->cr, plot.x + x, plot.y + y, radius, 0, 2 * M_PI);
        ui_paper_ink(self->paper, ui_paper_rgb(color));
        cairo_fill(self->paper->cr);
    }
    ui_paper_end_pixels(self->paper);
}

static void draw_curve(const tracing *self)
{
    cairo_t *cr = self->paper->cr;
    cairo_save(cr);
    cairo_rectangle(cr, self->plot.x, self->plot.y, self->plot.width, self->plot.height);
    cairo_clip(cr);
    for (size_t i = 0; i < self->series->n; i++)
        cairo_line_to(cr, x_at(self, i), y_at(self, i));
    ui_paper_stroke(self->paper, ui_paper_text_rgb(self->series->color), 0.7);
    cairo_restore(cr);
}

static void draw_stems(const tracing *self)
{
    const ui_box plot = self->plot;
    const double width = 0.7 * plot.width / (self->x->high - self->x->low);
    for (size_t i = 0; i < self->series->n; i++) {
        const double x = x_at(self, i), top = fmax(y_at(self, i), plot.y);
        if (x < plot.x || x > plot.x + plot.width || !(y_at(self, i) < plot.y + plot.height))
            continue;
        ui_paper_fill(self->paper, (ui_box){x - width / 2, top, width, plot.y + plot.height - top},
                      ui_paper_rgb(ui_series_color(self->series, i)));
        if (width > 7)
            ui_paper_text(self->paper, x, top - 5, self->series->notes[i],
                          (ui_type){.anchor = 0.5, .rgb = UI_INK});
    }
}

void ui_paper_series(ui_paper *paper, const ui_series *series, const ui_axis *x, const ui_axis *y,
                     ui_box plot)
{
    const tracing self = {paper, series, x, y, plot};
    (series->form == UI_DOTS    ? draw_dots
     : series->form == UI_CURVE ? draw_curve
                                : draw_stems)(&self);
}
