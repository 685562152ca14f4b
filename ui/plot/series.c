/* Marks in a scatter panel that stand for no samples: dots, curves and stems. */
#include "ui/plot/canvas.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Braille dots, counted from the top left of the area. */
typedef struct {
    ui_grid *grid;
    ui_rect area;
    uint8_t *dots;
    ui_color *colors;
} stipple;

static void add_dot(const stipple *self, double across, double up, ui_color color)
{
    const double x = across * self->area.width * 2, y = (1 - up) * self->area.height * 4;
    if (!(x >= 0 && x < self->area.width * 2 && y >= 0 && y < self->area.height * 4))
        return;
    const int cell = (int)y / 4 * self->area.width + (int)x / 2;
    self->dots[cell] |= ui_braille_bit((int)x, (int)y);
    if (self->colors[cell] != UI_WARNING)
        self->colors[cell] = color;
}

/* Zooming can make a segment far longer than the area, so the steps are bounded. */
static void add_segment(const stipple *self, const double from[2], const double to[2],
                        ui_color color)
{
    const double dx = to[0] - from[0], dy = to[1] - from[1];
    const int steps = (int)fmin(
        ceil(fmax(2 * fabs(dx) * self->area.width, 4 * fabs(dy) * self->area.height)), 4096);
    for (int i = 1; i < steps; i++)
        add_dot(self, from[0] + dx * i / steps, from[1] + dy * i / steps, color);
}

static void show_dots(const stipple *self)
{
    for (int i = 0; i < self->area.width * self->area.height; i++) {
        const bool stressed = self->colors[i] == UI_WARNING;
        const uint32_t plain = stressed ? '#' : __builtin_popcount(self->dots[i]) > 3 ? ':' : '.';
        if (self->dots[i])
            ui_grid_put(self->grid, self->area.x + i % self->area.width,
                        self->area.y + i / self->area.width,
                        self->grid->theme.ascii ? plain : 0x2800U + self->dots[i],
                        (ui_style){.ink = self->colors[i], .bold = stressed});
    }
}

static void draw_stem(ui_grid *grid, ui_rect column, double share, ui_color color, const char *note)
{
    const int eighths = ui_max((int)lround(ds_clamp(share, 0, 1) * column.height * 8), 1);
    int y = column.y + column.height - 1;
    for (int left = eighths; left > 0; left -= 8, y--)
        ui_grid_fill(grid, (ui_rect){column.x, y, column.width, 1},
                     !grid->theme.ascii ? U'▁' + (uint32_t)ui_min(left, 8) - 1
                     : left > 4         ? '#'
                                        : '_',
                     ui_ink(color));
    const int length = (int)strlen(note), width = ui_min(length, column.width);
    char shown[16];
    snprintf(shown, sizeof shown, "%.*s", width, note);
    if (y >= column.y)
        ui_grid_text(grid, column.x + (column.width - width) / 2, y, width, shown, ui_ink(color));
}

static void draw_stems(ui_grid *grid, const ui_series *series, const ui_axis *x, const ui_axis *y,
                       ui_rect area)
{
    const int width = ui_clamp((int)(0.75 * area.width / (x->high - x->low)), 1, 9);
    for (size_t i = series->n; i-- > 0;) {
        const int left = (int)floor(ui_axis_share(x, series->x[i]) * area.width) - width / 2;
        if (left >= 0 && left + width <= area.width && !isnan(series->y[i]))
            draw_stem(grid, (ui_rect){area.x + left, area.y, width, area.height},
                      ui_axis_share(y, series->y[i]), ui_series_color(series, i), series->notes[i]);
    }
}

void ui_draw_series(ui_canvas *canvas, const ui_series *series, const ui_axis *x, const ui_axis *y,
                    ui_rect area)
{
    if (series->form == UI_STEMS) {
        draw_stems(canvas->grid, series, x, y, area);
        return;
    }
    const size_t n_cells = (size_t)area.width * (size_t)area.height;
    const stipple self = {canvas->grid, area, DS_NEW(&canvas->arena, uint8_t, n_cells),
                          DS_NEW(&canvas->arena, ui_color, n_cells)};
    if (canvas->arena.failed)
        return;
    double last[2] = {0};
    for (size_t i = 0; i < series->n; i++) {
        const double at[] = {ui_axis_share(x, series->x[i]), ui_axis_share(y, series->y[i])};
        add_dot(&self, at[0], at[1], ui_series_color(series, i));
        if (series->form == UI_CURVE && i > 0)
            add_segment(&self, last, at, series->color);
        memcpy(last, at, sizeof last);
    }
    show_dots(&self);
}
