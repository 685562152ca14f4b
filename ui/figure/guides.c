#include "ui/figure/plots.h"

#include <math.h>
#include <stdio.h>

static const double TICK = 2.5;
static const ui_type NUMBERS = {.size = 6.5, .rgb = UI_INK};

/* With a true minus sign. */
static ui_digits spell(const ui_tick *tick, const char *unit)
{
    ui_digits digits;
    const bool negative = tick->text[0] == '-';
    snprintf(digits.text, sizeof digits.text, "%s%s%.8s", negative ? "−" : "",
             tick->text + negative, unit);
    return digits;
}

static size_t ticks_along(const ui_axis *axis, double length, double spacing, ui_tick *ticks)
{
    return ui_axis_ticks(axis, (int)ds_clamp(length / spacing, 3, 10), ticks);
}

void ui_paper_x_axis(ui_paper *paper, const ui_axis *axis, ui_box plot)
{
    ui_tick ticks[UI_MAX_TICKS];
    const size_t n = axis->names ? ui_axis_names(axis, plot.width / 3.7, ticks)
                                 : ticks_along(axis, plot.width, 32, ticks);
    const double y = plot.y + plot.height;
    ui_type type = NUMBERS;
    type.anchor = 0.5;
    for (size_t i = 0; i < n; i++) {
        const double x = plot.x + plot.width * ui_axis_share(axis, ticks[i].value);
        ui_paper_segment(paper, x, y, x, y + TICK);
        ui_paper_stroke(paper, UI_INK, 0.5);
        ui_paper_text(paper, x, y + 7.5, spell(&ticks[i], "").text, type);
    }
    ui_paper_text(paper, plot.x + plot.width / 2, y + 18, axis->title ? axis->title : "",
                  (ui_type){.size = 8, .anchor = 0.5, .room = plot.width});
}

double ui_paper_y_axis_room(ui_paper *paper, const ui_axis *axis, double height)
{
    ui_tick ticks[UI_MAX_TICKS];
    const size_t n = ticks_along(axis, height, 22, ticks);
    double widest = 0;
    for (size_t i = 0; i < n; i++)
        widest = fmax(widest, ui_paper_measure(paper, spell(&ticks[i], "").text, NUMBERS));
    return widest + 17;
}

void ui_paper_y_axis(ui_paper *paper, const ui_axis *axis, ui_box plot)
{
    ui_tick ticks[UI_MAX_TICKS];
    const size_t n = ticks_along(axis, plot.height, 22, ticks);
    ui_type type = NUMBERS;
    type.anchor = 1;
    for (size_t i = 0; i < n; i++) {
        const double y = plot.y + plot.height * (1 - ui_axis_share(axis, ticks[i].value));
        ui_paper_segment(paper, plot.x - TICK, y, plot.x, y);
        ui_paper_stroke(paper, UI_INK, 0.5);
        ui_paper_text(paper, plot.x - TICK - 1.5, y, spell(&ticks[i], "").text, type);
    }
    char title[160];
    snprintf(title, sizeof title, "%.128s%s", axis->title ? axis->title : "",
             axis->logarithmic ? " (log scale)" : "");
    ui_paper_text(paper, plot.x - ui_paper_y_axis_room(paper, axis, plot.height) + 4,
                  plot.y + plot.height / 2, title,
                  (ui_type){.size = 8, .anchor = 0.5, .room = plot.height, .upward = true});
}

/* Seven shapes share no factor with the length of a palette, so a colour that comes round again
 * has another. Their sizes make the areas look alike. */
static void trace_shape(cairo_t *cr, double x, double y, double radius, ui_color color)
{
    static const struct {
        int corners;
        double turn, outer, inner;
    } shapes[] = {{0, 0, 1, 1},        {3, 0, 1.35, 1.35},   {4, 0.125, 1.22, 1.22},
                  {4, 0, 1.25, 1.25},  {3, 0.5, 1.35, 1.35}, {10, 0, 1.45, 0.7},
                  {8, 0.125, 1.5, 0.6}};
    const ui_family family = ui_color_family(color);
    const bool named = family == UI_POPULATION || family == UI_ANCESTRY || family == UI_CLUSTER;
    const size_t shape = named ? ui_color_member(color) % DS_COUNT(shapes) : 0;
    cairo_new_sub_path(cr);
    if (shape == 0)
        cairo_arc(cr, x, y, radius, 0, 2 * M_PI);
    for (int i = 0; i < shapes[shape].corners; i++) {
        const double angle = 2 * M_PI * (shapes[shape].turn + (double)i / shapes[shape].corners);
        const double reach = radius * (i % 2 ? shapes[shape].inner : shapes[shape].outer);
        cairo_line_to(cr, x + reach * sin(angle), y - reach * cos(angle));
    }
    cairo_close_path(cr);
}

void ui_paper_symbol(ui_paper *paper, double x, double y, ui_symbol symbol)
{
    const uint32_t rgb = ui_paper_blend(ui_paper_rgb(symbol.color), UI_WHITE, symbol.fading);
    trace_shape(paper->cr, x, y, symbol.radius, symbol.color);
    if (symbol.open) {
        cairo_set_source_rgba(paper->cr, 1, 1, 1, 0.8);
        cairo_fill_preserve(paper->cr);
        ui_paper_stroke(paper, rgb, 0.3 * symbol.radius);
    } else {
        ui_paper_ink(paper, rgb);
        cairo_fill_preserve(paper->cr);
        /* An edge parts symbols that overlap; specks have no room for one. */
        if (symbol.radius > 1.2 && symbol.fading == 0)
            ui_paper_stroke(paper, ui_paper_blend(rgb, 0, 0.4), 0.25);
        cairo_new_path(paper->cr);
    }
    if (symbol.ringed) {
        cairo_arc(paper->cr, x, y, 1.7 * symbol.radius, 0, 2 * M_PI);
        ui_paper_stroke(paper, UI_INK, 0.22 * symbol.radius);
    }
}

/* A point beyond an end says that some values lie past it. */
static void add_tip(ui_paper *paper, ui_box strip, double y, double length, uint32_t rgb)
{
    ui_paper_segment(paper, strip.x, y, strip.x + strip.width / 2, y + length);
    cairo_line_to(paper->cr, strip.x + strip.width, y);
    ui_paper_ink(paper, rgb);
    cairo_fill_preserve(paper->cr);
    ui_paper_stroke(paper, UI_INK, 0.4);
}

void ui_paper_color_bar(ui_paper *paper, const ui_color_bar *bar, double per_unit, const char *unit,
                        ui_box box)
{
    enum { SLICES = 64 };
    const ui_scale *scale = &bar->scale;
    const ui_box strip = {box.x, box.y + 4, 6, fmax(box.height - 8, 1)};
    for (int i = SLICES; i > 0; i--) {
        const double share = (double)i / SLICES;
        const double value = scale->low + (share - 0.5 / SLICES) * (scale->high - scale->low);
        ui_paper_fill(
            paper, (ui_box){strip.x, strip.y + (1 - share) * strip.height, 6, share * strip.height},
            ui_paper_scale_rgb(scale, value));
    }
    if (bar->above)
        add_tip(paper, strip, strip.y, -4, ui_paper_scale_rgb(scale, scale->high));
    if (bar->below)
        add_tip(paper, strip, strip.y + strip.height, 4, ui_paper_scale_rgb(scale, scale->low));
    ui_paper_frame(paper, strip);
    const double slack = 1e-9 * (scale->high - scale->low);
    const ui_axis axis = {.low = (scale->low - slack) * per_unit,
                          .high = (scale->high + slack) * per_unit};
    ui_tick ticks[UI_MAX_TICKS];
    const size_t n = ticks_along(&axis, strip.height, 11, ticks);
    double widest = 0;
    for (size_t i = 0; i < n; i++) {
        const double y = strip.y + strip.height * (1 - ui_axis_share(&axis, ticks[i].value));
        ui_paper_segment(paper, strip.x + 6, y, strip.x + 8, y);
        ui_paper_stroke(paper, UI_INK, 0.5);
        widest = fmax(widest, ui_paper_text(paper, strip.x + 9.5, y, spell(&ticks[i], unit).text,
                                            (ui_type){.size = 6, .rgb = UI_INK}));
    }
    if (bar->title)
        ui_paper_text(paper, strip.x + widest + 16, box.y + box.height / 2, bar->title,
                      (ui_type){.anchor = 0.5, .room = box.height, .upward = true});
}
