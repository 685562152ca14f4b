#include "ui/plot/hits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cell is about this many times as tall as it is wide. */
static const double CELL_ASPECT = 2;

bool ui_hits_reset(ui_hits *hits, size_t n_samples)
{
    hits->n = 0;
    if (!ds_reserve(&hits->spots, &hits->capacity, n_samples + 1, sizeof *hits->spots))
        return false;
    memset(hits->spots, 0, n_samples * sizeof *hits->spots);
    hits->n = n_samples;
    return true;
}

void ui_hits_free(ui_hits *hits)
{
    free(hits->spots);
    *hits = (ui_hits){0};
}

bool ui_hits_shows(const ui_hits *hits, int32_t row)
{
    return row >= 0 && (size_t)row < hits->n && ui_hits_within(hits, (size_t)row, hits->area);
}

bool ui_hits_within(const ui_hits *hits, size_t row, ui_rect cells)
{
    const ui_spot *spot = &hits->spots[row];
    return spot->placed && ui_rect_has(cells, hits->listed.end ? cells.x : spot->x,
                                       hits->columns ? cells.y : spot->y);
}

typedef struct {
    int32_t row;
    double cost;
} best_row;

static void consider(best_row *best, size_t row, double cost)
{
    if (cost < best->cost)
        *best = (best_row){(int32_t)row, cost};
}

int32_t ui_hits_nearest(const ui_hits *hits, int x, int y)
{
    best_row best = {UI_NO_ROW, INFINITY};
    for (size_t row = 0; row < hits->n; row++) {
        const ui_spot *spot = &hits->spots[row];
        if (ui_hits_within(hits, row, hits->area))
            consider(&best, row,
                     hypot(spot->x - x, hits->columns ? 0 : CELL_ASPECT * (spot->y - y)));
    }
    return best.row;
}

int32_t ui_hits_step(const ui_hits *hits, int32_t row, int dx, int dy)
{
    const ui_spot *from = &hits->spots[row];
    best_row best = {UI_NO_ROW, INFINITY};
    for (size_t i = 0; i < hits->n; i++) {
        const double x = hits->spots[i].x - from->x, y = CELL_ASPECT * (hits->spots[i].y - from->y);
        const double ahead = x * dx + y * dy, aside = fabs(x * dy + y * dx);
        if (hits->spots[i].placed && ahead > 0)
            consider(&best, i, ahead + 2 * aside + aside * aside / ahead);
    }
    return best.row;
}

int32_t ui_hits_sibling(const ui_hits *hits, int32_t row, int direction)
{
    const ui_spot *from = &hits->spots[row];
    best_row best = {UI_NO_ROW, INFINITY};
    for (size_t i = 0; i < hits->n; i++) {
        const double ahead =
            direction * (hits->columns ? (double)(hits->spots[i].u - from->u) : (double)i - row);
        if (hits->columns && ahead > 0)
            consider(&best, i, ahead);
        if (!hits->columns && ahead != 0 &&
            ui_hits_within(hits, i, (ui_rect){from->x, from->y, 1, 1}))
            consider(&best, i, ahead > 0 ? ahead : ahead + (double)hits->n);
    }
    return best.row;
}

static void show(ui_crop *crop, double start, double span)
{
    crop->before = ds_clamp(start, 0, 1 - span);
    crop->after = 1 - span - crop->before;
}

void ui_crop_zoom(ui_crop *crop, double factor, double centre, double least)
{
    const double span = ds_clamp(ui_crop_span(*crop) * factor, fmin(least, 1), 1);
    show(crop, centre - span / 2, span);
}

void ui_crop_pan(ui_crop *crop, double spans)
{
    const double span = ui_crop_span(*crop);
    show(crop, crop->before + spans * span, span);
}

void ui_crop_reveal(ui_crop *crop, double share)
{
    const double span = ui_crop_span(*crop);
    show(crop, ds_clamp(crop->before, share - 0.8 * span, share - 0.2 * span), span);
}
