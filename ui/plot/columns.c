/* Stacked bars in eighth blocks and heatmaps in half blocks, from the mean of each bin. */
#include "ui/plot/canvas.h"

#include "core/store/key.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A sample whose share differs from its column's mean by this much is hidden by it. */
static const double FAR_FROM_MEAN = 0.3;

/* Rows lie scattered, and waiting for each in turn would take most of a frame. */
__attribute__((always_inline)) static inline void
fetch_ahead(const ui_matrix *matrix, const uint32_t *rows, size_t i, size_t count)
{
    enum { ROWS_AHEAD = 24, PER_CACHE_LINE = 8 };
    if (matrix->levels || i + ROWS_AHEAD >= count)
        return;
    const double *values = matrix->values + rows[i + ROWS_AHEAD] * matrix->n_series;
    for (size_t j = 0; j < matrix->n_series; j += PER_CACHE_LINE)
        __builtin_prefetch(values + j);
    __builtin_prefetch(values + matrix->n_series - 1);
}

/* Returns false if every row of the bin is missing. */
static bool bin_mean(const ui_matrix *matrix, const uint32_t *rows, size_t count, double *mean)
{
    const size_t m = matrix->n_series;
    size_t n = 0;
    memset(mean, 0, m * sizeof *mean);
    for (size_t i = 0; i < count; i++) {
        const double *values = matrix->levels ? NULL : matrix->values + rows[i] * m;
        fetch_ahead(matrix, rows, i, count);
        if (values && isnan(values[0]))
            continue;
        n++;
        if (!values)
            mean[matrix->levels[rows[i]]]++;
        for (size_t j = 0; values && j < m; j++)
            mean[j] += values[j];
    }
    for (size_t j = 0; n && j < m; j++)
        mean[j] /= (double)n;
    return n > 0;
}

/* As bin_mean, for the bin at `place`. */
static bool recall_mean(const ui_matrix *matrix, size_t place, const uint32_t *rows, size_t count,
                        double *mean)
{
    if (!matrix->kept || place >= UI_KEPT_MEANS)
        return bin_mean(matrix, rows, count, mean);
    const uint64_t hash = ds_key_mix((ds_key){0}, rows, count * sizeof *rows).low;
    double *kept = matrix->kept->values + place * matrix->n_series;
    if (matrix->kept->of[place] != hash)
        matrix->kept->of[place] = bin_mean(matrix, rows, count, kept) ? hash : 0;
    memcpy(mean, kept, matrix->n_series * sizeof *mean);
    return matrix->kept->of[place] == hash;
}

static bool is_varied(const ui_matrix *matrix, const uint32_t *rows, size_t count,
                      const double *mean)
{
    for (size_t i = 0; matrix->values && i < count; i++)
        for (size_t j = 0; j < matrix->n_series; j++)
            if (fabs(matrix->values[rows[i] * matrix->n_series + j] - mean[j]) > FAR_FROM_MEAN)
                return true;
    return false;
}

/* The part of a series that lies in one cell. */
typedef struct {
    double amount;
    size_t place;
} layer;

/* A cell holds two colours: where more meet, the largest two share it. */
static void draw_bar_cell(ui_grid *grid, const ui_matrix *matrix, ui_rect cell, layer first,
                          layer second)
{
    const layer upper = first.place < second.place ? first : second;
    const layer lower = first.place < second.place ? second : first;
    const long eighths = lround(8 * lower.amount / (lower.amount + upper.amount));
    const ui_style style = {.ink = matrix->series[ui_matrix_series(matrix, lower.place)].color,
                            .paper = matrix->series[ui_matrix_series(matrix, upper.place)].color};
    const bool patterned = !ui_has_blocks(grid) || ui_color_is_lacking(style.ink, &grid->theme) ||
                           ui_color_is_lacking(style.paper, &grid->theme);
    if (patterned || second.amount == 0 || eighths == 0 || eighths == 8) {
        ui_grid_paint(grid, cell, matrix->series[ui_matrix_series(matrix, first.place)].color);
        return;
    }
    ui_grid_fill(grid, cell, 0x2580 + (uint32_t)eighths, style);
}

static void draw_bar(ui_grid *grid, const ui_matrix *matrix, const double *values, ui_rect column)
{
    double total = 0;
    for (size_t j = 0; j < matrix->n_series; j++)
        total += fmax(values[j], 0);
    size_t place = 0;
    double top = 0; /* of the series at `place`, in rows */
    for (int y = 0; y < column.height && total > 0; y++) {
        layer first = {0}, second = {0};
        for (; place < matrix->n_series; place++) {
            const double share = fmax(values[ui_matrix_series(matrix, place)], 0) / total;
            const double bottom = top + share * column.height;
            const layer here = {fmin(bottom, y + 1) - fmax(top, y), place};
            if (here.amount > first.amount)
                second = first, first = here;
            else if (here.amount > second.amount)
                second = here;
            if (bottom > y + 1)
                break;
            top = bottom;
        }
        draw_bar_cell(grid, matrix, (ui_rect){column.x, column.y + y, column.width, 1}, first,
                      second);
    }
}

/* The colour of one of `n_bands` bands. Where series must share one, the most extreme is shown. */
static ui_color band_color(const ui_columns *cells, const double *values, size_t band,
                           size_t n_bands)
{
    const size_t m = cells->matrix.n_series, first = band * m / n_bands;
    double extreme = values[ui_matrix_series(&cells->matrix, first)];
    for (size_t place = first + 1; place < (band + 1) * m / n_bands; place++) {
        const double value = values[ui_matrix_series(&cells->matrix, place)];
        if (cells->scale.family == UI_DIVERGING ? fabs(value) > fabs(extreme) : value > extreme)
            extreme = value;
    }
    return ui_scale_color(&cells->scale, extreme);
}

/* Half-row bands are all of one height if there is a half to spare. */
static size_t count_bands(const ui_grid *grid, const ui_columns *cells, int height)
{
    const size_t halves = 2 * (size_t)height;
    if (!ui_has_blocks(grid))
        return (size_t)height;
    return cells->matrix.n_series + 1 == halves && height > 1 ? halves - 1 : halves;
}

static void draw_heat(ui_grid *grid, const ui_columns *cells, const double *values, ui_rect column)
{
    const size_t n_bands = count_bands(grid, cells, column.height),
                 per_row = 1 + ui_has_blocks(grid);
    for (int y = 0; y < column.height; y++) {
        const ui_rect cell = {column.x, column.y + y, column.width, 1};
        const size_t band = (size_t)y * per_row, below = band + per_row - 1;
        const ui_color upper = band_color(cells, values, band, n_bands);
        const ui_color lower =
            below < n_bands ? band_color(cells, values, below, n_bands) : UI_PLAIN;
        if (upper == lower)
            ui_grid_paint(grid, cell, upper);
        else
            ui_grid_fill(grid, cell, U'▀', (ui_style){.ink = upper, .paper = lower});
    }
}

static void draw_column(ui_grid *grid, const ui_mark *mark, const double *values, ui_rect column)
{
    if (mark->kind == UI_BARS)
        draw_bar(grid, &mark->columns.matrix, values, column);
    else
        draw_heat(grid, &mark->columns, values, column);
}

/* Each column stands on a swatch, in the row below. */
static void draw_aside(ui_grid *grid, const ui_mark *mark, ui_rect area)
{
    const ui_columns *columns = &mark->columns;
    const int width = area.width / (int)columns->n_aside;
    for (size_t i = 0; width > 0 && i < columns->n_aside; i++) {
        const ui_rect column = {area.x + (int)i * width, area.y, width - (width > 2), area.height};
        const ui_rect foot = {column.x, area.y + area.height, column.width, 1};
        const ui_color color = columns->aside_keys[i].color;
        draw_column(grid, mark, columns->aside + i * columns->matrix.n_series, column);
        ui_grid_fill(grid, foot, ui_has_blocks(grid) ? U'■' : ui_pattern(color), ui_ink(color));
    }
}

void ui_draw_columns(ui_canvas *canvas, const ui_panel *panel, ui_bins *bins, ui_rect area,
                     ui_rect aside)
{
    const ui_mark *mark = panel->marks;
    const ui_matrix *matrix = &mark->columns.matrix;
    double *mean = DS_NEW(&canvas->arena, double, matrix->n_series);
    for (size_t i = 0; mean && i < bins->n; i++) {
        ui_bin *bin = &bins->at[i];
        const uint32_t *rows = canvas->scene->samples.order + bin->first;
        const bool parted = bin->width > 3 && i + 1 < bins->n && bin[1].group == bin->group;
        const ui_rect column = {bin->x, area.y, bin->width - parted, area.height};
        if (!recall_mean(matrix, i, rows, bin->count, mean)) {
            ui_grid_fill(canvas->grid, column, U'×', ui_ink(UI_FAINT));
            continue;
        }
        draw_column(canvas->grid, mark, mean, column);
        if (panel->current && mark->kind == UI_BARS)
            bin->varied = is_varied(matrix, rows, bin->count, mean);
    }
    if (mark->columns.n_aside && aside.width > 0)
        draw_aside(canvas->grid, mark, aside);
}

void ui_draw_series_names(ui_canvas *canvas, const ui_columns *cells, ui_rect margin)
{
    const ui_matrix *matrix = &cells->matrix;
    const size_t m = matrix->n_series, per_row = 1 + ui_has_blocks(canvas->grid);
    const size_t n_bands = count_bands(canvas->grid, cells, margin.height);
    const bool crowded = m > (size_t)margin.height;
    /* Two series in a row are named side by side, the upper first. */
    const bool paired = crowded && m == n_bands && margin.width >= 7;
    int named_y = -1;
    for (size_t place = 0; place < m; place++) {
        const size_t series = ui_matrix_series(matrix, place);
        const size_t band = ((2 * place + 1) * n_bands - 1) / (2 * m);
        const bool picked = (int32_t)series == cells->picked;
        ui_rect room = {margin.x, margin.y + (int)(band / per_row), margin.width, 1};
        if (paired) {
            room.width = (margin.width - 1) / 2;
            room.x += place % 2 ? margin.width - room.width : margin.width - 2 * room.width - 1;
        }
        const ui_key *key = &matrix->series[series];
        const int spare = ui_max(room.width - ui_text_width(canvas->grid, key->name), 0);
        room.x += spare, room.width -= spare;
        /* Of many in a row, the first is named. */
        const bool leads = room.y != named_y && margin.width >= 10;
        if (picked && crowded && !paired)
            ui_grid_fill(canvas->grid, (ui_rect){margin.x, room.y, margin.width, 1}, ' ',
                         ui_ink(UI_PLAIN));
        named_y = room.y;
        if (picked || paired || !crowded || leads)
            ui_draw_name(canvas->names, canvas->grid, room, key->name,
                         (ui_style){.ink = key->color, .reverse = picked});
    }
}

void ui_draw_scale(ui_canvas *canvas, const ui_columns *cells, ui_rect row)
{
    char low[32], high[32];

    snprintf(low, sizeof low, "%.3g ", cells->scale.low * cells->per_unit);
    snprintf(high, sizeof high, " %s%.3g%s", cells->scale.low < 0 ? "+" : "",
             cells->scale.high * cells->per_unit, cells->unit);
    const int width = (int)(strlen(low) + strlen(high)) + UI_SCALE_STEPS;
    if (width > row.width)
        return;
    int x = row.x + row.width - width;
    x += ui_grid_text(canvas->grid, x, row.y, width, low, ui_ink(UI_MUTED));
    for (size_t step = 0; step < UI_SCALE_STEPS; step++) {
        const ui_color color = ui_color_of(cells->scale.family, step);
        if (ui_has_blocks(canvas->grid))
            ui_grid_put(canvas->grid, x++, row.y, U'■', ui_ink(color));
        else
            ui_grid_paint(canvas->grid, (ui_rect){x++, row.y, 1, 1}, color);
    }
    ui_grid_text(canvas->grid, x, row.y, width, high, ui_ink(UI_MUTED));
}
