/* Fitting an axis of samples to columns. No column mixes groups, and every group gets one while
 * there are enough. */
#include "ui/plot/canvas.h"

/* The part of a group that the window shows. */
typedef struct {
    size_t group, first, count;
    int width;
} piece;

static size_t find_pieces(const ui_sample_axis *axis, ui_positions shown, piece *pieces)
{
    size_t n = 0;
    for (size_t g = 0; g < axis->n_groups; g++) {
        const ui_group *group = &axis->groups[g];
        const size_t first = ds_max(group->first, shown.first);
        const size_t end = ds_min(group->first + group->key.count, shown.end);
        if (first < end)
            pieces[n++] = (piece){g, first, end - first, 0};
    }
    return n;
}

/* Each column in turn goes to the piece whose columns are most crowded, so that all have one
 * before any has two. If they are too many for that, the largest are served, and equal ones
 * from all along the axis. */
static void share_columns(piece *pieces, size_t n, int columns)
{
    for (; columns > 0; columns--) {
        size_t best = 0;
        double worst = -1;
        for (size_t i = 0; i < n; i++) {
            const double width = pieces[i].width ? pieces[i].width + 0.3
                                                 : 1e-9 + 1e-26 * (uint32_t)(i * 2654435761U);
            if ((double)pieces[i].count / width > worst) {
                worst = (double)pieces[i].count / width;
                best = i;
            }
        }
        pieces[best].width++;
    }
}

static void add_bins(ui_bins *bins, const piece *part, int x)
{
    const size_t width = (size_t)part->width, n = ds_min(width, part->count);
    for (size_t i = 0; i < n; i++) {
        const size_t first = part->count * i / n, left = width * i / n;
        bins->at[bins->n++] = (ui_bin){.first = part->first + first,
                                       .count = part->count * (i + 1) / n - first,
                                       .group = part->group,
                                       .x = x + (int)left,
                                       .width = (int)(width * (i + 1) / n - left)};
    }
}

static void record_spots(ui_canvas *canvas, const ui_bins *bins)
{
    ui_hits *hits = canvas->hits;
    const ui_bin *bin = bins->at;
    for (size_t at = 0; at < hits->n; at++) {
        while (bin + 1 < bins->at + bins->n && bin[1].first <= at)
            bin++;
        int x = bin->x + (bin->width - 1) / 2;
        if (at < bins->shown.first)
            x = bins->x - (int)(bins->shown.first - at);
        else if (at >= bins->shown.end)
            x = bins->x + bins->width + (int)(at - bins->shown.end);
        hits->spots[canvas->scene->samples.order[at]] = (ui_spot){
            true,          x, hits->area.y, (float)(((double)at + 0.5) / (double)hits->n), 0.5F,
            bin->width / 2};
    }
}

ui_bins ui_bin_samples(ui_canvas *canvas, ui_rect area)
{
    const ui_scene *scene = canvas->scene;
    ui_bins bins = {.at = DS_NEW(&canvas->arena, ui_bin, (size_t)area.width),
                    .shown = ui_crop_positions(scene->window.x, scene->scope->n_samples),
                    .x = area.x,
                    .width = area.width};
    piece *pieces = DS_NEW(&canvas->arena, piece, scene->samples.n_groups);
    if (canvas->arena.failed)
        return bins;
    const size_t n = find_pieces(&scene->samples, bins.shown, pieces);
    const int gap = (int)n * 4 <= area.width;

    share_columns(pieces, n, area.width - gap * ((int)n - 1));
    for (size_t i = 0, x = (size_t)area.x; i < n; i++) {
        add_bins(&bins, &pieces[i], (int)x);
        x += (size_t)(pieces[i].width + gap);
    }
    canvas->hits->area = area;
    canvas->hits->n_hidden_groups = n - ds_min(n, (size_t)area.width);
    record_spots(canvas, &bins);
    return bins;
}
