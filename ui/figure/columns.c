#include "ui/figure/plots.h"

#include <math.h>

enum { MOST_VECTOR_BARS = 1200, MOST_VECTOR_CELLS = 1500, SHADES = 255 };

/* A column for each sample or, where they are finer than pixels, for neighbours of one group. */
typedef struct {
    size_t n;
    double *edges;        /* n + 1 */
    const double *values; /* n x n_series; NaN where all are missing */
} strip;

static void average(const ui_matrix *matrix, const uint32_t *rows, size_t n_rows, double *mean)
{
    double n_known = 0;
    for (size_t i = 0; i < n_rows; i++) {
        if (matrix->levels) {
            const int32_t level = matrix->levels[rows[i]];
            if (level >= 0)
                mean[level]++, n_known++;
            continue;
        }
        const double *values = matrix->values + rows[i] * matrix->n_series;
        if (isnan(values[0]))
            continue;
        n_known++;
        for (size_t j = 0; j < matrix->n_series; j++)
            mean[j] += values[j];
    }
    for (size_t j = 0; j < matrix->n_series; j++)
        mean[j] = n_known > 0 ? mean[j] / n_known : NAN;
}

static strip gather(const ui_lane *lane, const ui_matrix *matrix, double dpi, ds_arena *arena)
{
    const ui_sample_axis *axis = &lane->scene->samples;
    const size_t n = lane->shown.end - lane->shown.first;
    const size_t each = (size_t)ceil((double)n / fmax(1, lane->width * dpi / 72));
    const size_t most = ds_min(n, n / each + axis->n_groups);
    strip self = {.edges = DS_NEW(arena, double, most + 1)};
    double *values = DS_NEW(arena, double, most * matrix->n_series);
    if (arena->failed)
        return self;
    self.values = values;
    self.edges[0] = lane->x;
    for (size_t g = 0; g < axis->n_groups; g++) {
        const ui_positions part = ui_lane_part(lane, &axis->groups[g]);
        for (size_t first = part.first; first < part.end; first += each) {
            const size_t end = ds_min(first + each, part.end);
            average(matrix, axis->order + first, end - first, values + self.n * matrix->n_series);
            self.edges[++self.n] = ui_lane_x(lane, (double)end);
        }
    }
    return self;
}

/* Each series is one outline from the floor up to its top, painted over the taller one before it.
 * Shapes that only abut would show the paper between them as hairlines. */
static void draw_bars(ui_paper *paper, const strip *self, const ui_matrix *matrix, ui_box plot,
                      ds_arena *arena)
{
    const size_t m = matrix->n_series;
    double *total = DS_NEW(arena, double, self->n), *spent = DS_NEW(arena, double, self->n);
    if (arena->failed || !self->edges)
        return;
    for (size_t i = 0; i < self->n * m; i++)
        total[i / m] += fmax(self->values[i], 0);
    for (size_t place = 0; place < m; place++) {
        const size_t series = ui_matrix_series(matrix, place);
        double level = 0;
        cairo_move_to(paper->cr, plot.x, plot.y + plot.height);
        for (size_t i = 0; i <= self->n; i++) {
            const bool known = i < self->n && total[i] > 0;
            const double height =
                known ? round((1 - spent[i] / total[i]) * plot.height * 8) / 8 : 0;
            if (height != level) {
                cairo_line_to(paper->cr, self->edges[i], plot.y + plot.height - level);
                cairo_line_to(paper->cr, self->edges[i], plot.y + plot.height - height);
            }
            level = height;
            if (known)
                spent[i] += fmax(self->values[i * m + series], 0);
        }
        ui_paper_ink(paper, ui_paper_rgb(matrix->series[series].color));
        cairo_fill(paper->cr);
    }
}

typedef struct {
    uint32_t rgb[SHADES];
    double low, span;
} shades;

static shades shades_of(const ui_scale *scale)
{
    shades self = {.low = scale->low, .span = fmax(scale->high - scale->low, 1e-300)};
    for (size_t i = 0; i < SHADES; i++)
        self.rgb[i] = ui_paper_scale_rgb(scale, self.low + self.span * (double)i / (SHADES - 1));
    return self;
}

static uint32_t shade(const shades *self, double value)
{
    const double share = ds_clamp((value - self->low) / self->span, 0, 1);
    return isnan(share) ? UI_RULE_INK : self->rgb[lround(share * (SHADES - 1))];
}

/* A cell reaches under the next ones, for the same reason. */
static void draw_cells(ui_paper *paper, const strip *self, const ui_columns *columns, ui_box plot)
{
    const size_t m = columns->matrix.n_series;
    const double band = plot.height / (double)m, overlap = 0.8;
    const shades colors = shades_of(&columns->scale);
    for (size_t place = 0; place < m; place++) {
        const double *values = self->values + ui_matrix_series(&columns->matrix, place);
        for (size_t i = 0; i < self->n; i++) {
            const double width = self->edges[i + 1] - self->edges[i];
            ui_paper_fill(paper,
                          (ui_box){self->edges[i], plot.y + (double)place * band,
                                   width + (i + 1 < self->n ? fmin(overlap, width) : 0),
                                   band + (place + 1 < m ? fmin(overlap, band) : 0)},
                          shade(&colors, values[i * m]));
        }
    }
}

/* Many cells are quicker to draw as a picture with a line of pixels for each series. */
static void paint_cells(ui_paper *paper, const strip *self, const ui_columns *columns, ui_box plot,
                        ds_arena *arena)
{
    const size_t m = columns->matrix.n_series, across = (size_t)ceil(plot.width * paper->dpi / 72);
    const shades colors = shades_of(&columns->scale);
    uint32_t *pixels = DS_NEW(arena, uint32_t, across * m);
    if (!pixels)
        return;
    for (size_t x = 0, i = 0; x < across; x++) {
        while (i + 1 < self->n &&
               self->edges[i + 1] < plot.x + plot.width * ((double)x + 0.5) / (double)across)
            i++;
        for (size_t place = 0; place < m; place++)
            pixels[place * across + x] =
                shade(&colors, self->values[i * m + ui_matrix_series(&columns->matrix, place)]);
    }
    cairo_surface_t *image = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_RGB24, (int)across, (int)m, 4 * (int)across);
    cairo_save(paper->cr);
    cairo_translate(paper->cr, plot.x, plot.y);
    cairo_scale(paper->cr, plot.width / (double)across, plot.height / (double)m);
    cairo_set_source_surface(paper->cr, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(paper->cr), CAIRO_FILTER_NEAREST);
    cairo_paint(paper->cr);
    cairo_restore(paper->cr);
    cairo_surface_destroy(image);
}

static void draw_strip(ui_paper *paper, const strip *self, const ui_mark *mark, ui_box plot,
                       ds_arena *arena)
{
    const ui_matrix *matrix = &mark->columns.matrix;
    const bool crowded = mark->kind == UI_BARS ? self->n > MOST_VECTOR_BARS
                                               : self->n * matrix->n_series > MOST_VECTOR_CELLS;
    if (crowded)
        ui_paper_begin_pixels(paper, plot);
    const bool in_pixels = crowded || paper->format == UI_PNG;
    cairo_set_antialias(paper->cr, in_pixels ? CAIRO_ANTIALIAS_NONE : CAIRO_ANTIALIAS_DEFAULT);
    if (mark->kind == UI_BARS)
        draw_bars(paper, self, matrix, plot, arena);
    else if (crowded)
        paint_cells(paper, self, &mark->columns, plot, arena);
    else
        draw_cells(paper, self, &mark->columns, plot);
    cairo_set_antialias(paper->cr, CAIRO_ANTIALIAS_DEFAULT);
    ui_paper_end_pixels(paper);
    ui_paper_frame(paper, plot);
    paper->failed |= arena->failed;
    ds_arena_free(arena);
}

void ui_paper_columns(ui_paper *paper, const ui_lane *lane, const ui_mark *mark, ui_box plot)
{
    ds_arena arena = {0};
    const strip self = gather(lane, &mark->columns.matrix, paper->dpi, &arena);
    draw_strip(paper, &self, mark, plot, &arena);
}

void ui_paper_aside(ui_paper *paper, const ui_mark *mark, ui_box box)
{
    const ui_columns *columns = &mark->columns;
    const double width = box.width / (double)columns->n_aside;
    ds_arena arena = {0};
    strip self = {.edges = DS_NEW(&arena, double, columns->n_aside + 1), .values = columns->aside};
    self.n = self.edges ? columns->n_aside : 0;
    for (size_t i = 0; i < self.n; i++) {
        self.edges[i] = box.x + (double)i * width;
        self.edges[i + 1] = self.edges[i] + width;
        ui_paper_fill(paper, (ui_box){self.edges[i], box.y + box.height + 1.5, width, 4},
                      ui_paper_rgb(columns->aside_keys[i].color));
    }
    draw_strip(paper, &self, mark, box, &arena);
    ui_paper_text(paper, box.x, box.y - 4.5, columns->aside_title, (ui_type){.size = 6.5});
}
