#include "core/cluster/kmeans.h"

#include "core/base/alloc.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 30 };

typedef struct {
    const ds_points *points;
    size_t k;
    double *centres, *sizes, *gaps; /* a gap is a point's squared distance from its centre */
    int32_t *cluster;
} lloyd;

static void centre_on(const lloyd *l, size_t c, size_t point)
{
    const size_t d = l->points->n_dimensions;
    memcpy(l->centres + c * d, l->points->x + point * l->points->stride, d * sizeof(double));
}

/* Moves to centre `c` the points that are nearer to it. */
static void attract(const lloyd *l, size_t c)
{
    const ds_points *p = l->points;
    for (size_t i = 0; i < p->n; i++) {
        double gap = 0;
        for (size_t d = 0; d < p->n_dimensions; d++) {
            const double step = p->x[i * p->stride + d] - l->centres[c * p->n_dimensions + d];
            gap += step * step;
        }
        if (c == 0 || gap < l->gaps[i]) {
            l->gaps[i] = gap;
            l->cluster[i] = (int32_t)c;
        }
    }
}

static double total_gap(const lloyd *l)
{
    double total = 0;
    for (size_t i = 0; i < l->points->n; i++)
        total += l->gaps[i];
    return total;
}

static size_t draw_by_gap(const lloyd *l, ds_random *random)
{
    double left = ds_random_uniform(random) * total_gap(l);
    size_t i = 0;
    while (i + 1 < l->points->n && (left -= l->gaps[i]) > 0)
        i++;
    return i;
}

static void move_centres(const lloyd *l, ds_random *random)
{
    const ds_points *p = l->points;
    memset(l->centres, 0, l->k * p->n_dimensions * sizeof(double));
    memset(l->sizes, 0, l->k * sizeof(double));
    for (size_t i = 0; i < p->n; i++) {
        l->sizes[l->cluster[i]]++;
        for (size_t d = 0; d < p->n_dimensions; d++)
            l->centres[(size_t)l->cluster[i] * p->n_dimensions + d] += p->x[i * p->stride + d];
    }
    for (size_t c = 0; c < l->k; c++) {
        for (size_t d = 0; d < p->n_dimensions; d++)
            l->centres[c * p->n_dimensions + d] /= fmax(l->sizes[c], 1);
        if (l->sizes[c] == 0)
            centre_on(l, c, draw_by_gap(l, random));
    }
}

ds_status ds_kmeans(const ds_points *points, size_t k, ds_random *random, ds_task *task,
                    int32_t *cluster, double *scatter)
{
    ds_arena arena = {0};
    const lloyd l = {points,
                     k,
                     DS_NEW(&arena, double, k * points->n_dimensions),
                     DS_NEW(&arena, double, k),
                     DS_NEW(&arena, double, points->n),
                     cluster};
    if (arena.failed) {
        ds_arena_free(&arena);
        return ds_no_memory(task, "k-means");
    }
    for (size_t c = 0; c < k; c++) {
        centre_on(&l, c, c ? draw_by_gap(&l, random) : ds_random_below(random, points->n));
        attract(&l, c);
    }
    double before = INFINITY;
    for (int step = 0; (*scatter = total_gap(&l)) < before * (1 - 1e-6) && step < MOST_STEPS;
         step++) {
        before = *scatter;
        move_centres(&l, random);
        for (size_t c = 0; c < k; c++)
            attract(&l, c);
    }
    ds_arena_free(&arena);
    return DS_OK;
}
