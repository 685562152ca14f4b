#include "core/pca/project.h"

#include "core/geno/product.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

typedef struct {
    const ds_view *view;
    const ds_axes *axes;
    ds_reader *reader;
    size_t panel_size;
    float *thin; /* the vectors over their singular values, panel by panel */
    float *loadings;
} loading;

static ds_status load_tile(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)task;
    const loading *job = context;
    const size_t k = job->axes->n_axes, first = item * DS_TILE;
    const ds_tile *tile = ds_read(job->reader, slot, first);
    ds_values values[DS_TILE] = {0};
    float part[DS_TILE * DS_LANES];
    memcpy(values, job->axes->values + first, tile->n_markers * sizeof *values);
    for (size_t a = 0; a < k; a += DS_LANES) {
        ds_kernels_best()->multiply_markers(tile, values,
                                            job->thin + a / DS_LANES * job->panel_size, part);
        for (size_t row = 0; row < tile->n_markers; row++)
            memcpy(job->loadings + (first + row) * k + a, part + row * DS_LANES,
                   ds_min(DS_LANES, k - a) * sizeof *part);
    }
    return DS_OK;
}

ds_status ds_find_loadings(const ds_view *fitted, const ds_axes *axes, const double *vectors,
                           ds_task *task, float *loadings)
{
    const size_t k = axes->n_axes, n = fitted->n_samples;
    ds_arena arena = {0};
    loading job = {fitted, axes, ds_reader_new(fitted, task, &arena),
                   ds_round_up(n, DS_TILE) * DS_LANES, .loadings = loadings};
    job.thin = DS_NEW(&arena, float, ds_ceil_div(k, DS_LANES) * job.panel_size);
    for (size_t i = 0; !arena.failed && i < n; i++)
        for (size_t a = 0; a < k; a++)
            job.thin[a / DS_LANES * job.panel_size + i * DS_LANES + a % DS_LANES] =
                (float)(vectors[i * k + a] / axes->singular[a]);
    const ds_status status = arena.failed
                                 ? ds_no_memory(task, "loadings")
                                 : ds_parallel(task, ds_view_tiles(fitted), load_tile, &job);
    ds_arena_free(&arena);
    return status;
}

/* The right side of each sample's normal equations. */
static void fill_loadings(void *context, const ds_factors *f)
{
    const ds_axes *axes = context;
    for (size_t row = 0; row < f->tile->n_markers; row++) {
        f->values[row] = axes->values[f->first + row];
        for (size_t a = 0; a < axes->n_axes; a++)
            *ds_thin_at(f->thin, row, a) = axes->loadings[(f->first + row) * axes->n_axes + a];
    }
}

/* The left side: products of loadings over the sample's called markers. */
static void fill_products(void *context, const ds_factors *f)
{
    const ds_axes *axes = context;
    for (size_t row = 0; row < f->tile->n_markers; row++) {
        const float *loadings = axes->loadings + (f->first + row) * axes->n_axes;
        f->values[row] = (ds_values){{1, 1, 1}};
        for (size_t a = 0; a < axes->n_axes; a++)
            for (size_t b = 0; b <= a; b++)
                *ds_thin_at(f->thin, row, ds_axis_pair(a, b)) = loadings[a] * loadings[b];
    }
}

/* Leaves the Cholesky factor in `normal`. */
static bool solve(const ds_axes *axes, double *normal, double *scores)
{
    const size_t k = axes->n_axes;
    /* A slight ridge gives an answer to a sample with fewer calls than axes. */
    double trace = 0;
    for (size_t a = 0; a < k; a++)
        trace += normal[ds_axis_pair(a, a)];
    for (size_t a = 0; a < k; a++)
        normal[ds_axis_pair(a, a)] += 1e-6 * trace / (double)k;
    const bool solved =
        LAPACKE_dppsv_work(LAPACK_COL_MAJOR, 'U', (int)k, 1, normal, scores, (int)k) == 0;
    for (size_t a = 0; a < k; a++)
        scores[a] = solved ? scores[a] / axes->singular[a] : NAN;
    return solved;
}

/* A normalised call varies by 4 / ploidy about its expectation. The complete diploid's own noise,
 * 2, is part of where the sample belongs, so it is taken off. */
static void find_errors(const ds_axes *axes, unsigned ploidy, double *factor, double *errors)
{
    const bool inverted =
        factor && LAPACKE_dpptri_work(LAPACK_COL_MAJOR, 'U', (int)axes->n_axes, factor) == 0;
    for (size_t a = 0; a < axes->n_axes; a++) {
        for (size_t b = 0; b <= a; b++) {
            const size_t at = ds_axis_pair(a, b);
            const double covariance = inverted ? 4.0 / ploidy * factor[at] : NAN;
            errors[at] = (a == b && inverted ? fmax(covariance - 2, 0) : covariance) /
                         (axes->singular[a] * axes->singular[b]);
        }
    }
}

ds_status ds_project(const ds_axes *axes, const ds_view *view, ds_task *task, double *scores,
                     double *errors)
{
    const size_t k = axes->n_axes, n_pairs = ds_axis_pair(k, 0);
    ds_arena arena = {0};
    double *normal = DS_NEW(&arena, double, view->n_samples *n_pairs);
    ds_status status = normal ? ds_multiply(view, k, 1, fill_loadings, (void *)axes, task, scores)
                              : ds_no_memory(task, "projection");
    if (status == DS_OK)
        status = ds_multiply(view, n_pairs, 1, fill_products, (void *)axes, task, normal);
    for (size_t i = 0; status == DS_OK && i < view->n_samples; i++) {
        const bool solved = solve(axes, normal + i * n_pairs, scores + i * k);
        if (errors)
            find_errors(axes, ds_view_ploidy(view, i), solved ? normal + i * n_pairs : NULL,
                        errors + i * n_pairs);
    }
    ds_arena_free(&arena);
    return status;
}
