#include "core/pca/project.h"

#include "core/geno/product.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

typedef struct {
    const ds_axes *axes;
    ds_reader *reader;
    size_t n_panels, panel_size;
    float *thin;     /* the vectors over their singular values, panel by panel */
    float *loadings; /* of unit length; for each tile, its panels */
} projection;

static float *loadings_at(const projection *p, size_t first)
{
    return p->loadings + first * p->n_panels * DS_LANES;
}

/* The right side of each sample's normal equations. Finds the loadings on the way. */
static void fill_loadings(void *context, const ds_factors *f)
{
    const projection *p = context;
    const ds_tile *fitted = ds_read(p->reader, f->slot, f->first);
    memcpy(f->values, p->axes->values + f->first, DS_TILE * sizeof *f->values);
    for (size_t panel = 0; panel < p->n_panels; panel++)
        ds_kernels_best()->multiply_markers(fitted, f->values, p->thin + panel * p->panel_size,
                                            ds_thin_at(f->thin, 0, panel * DS_LANES));
    memcpy(loadings_at(p, f->first), f->thin, p->n_panels * DS_TILE * DS_LANES * sizeof(float));
}

/* The left side: products of loadings, packed as a triangle, over the sample's called markers. */
static void fill_products(void *context, const ds_factors *f)
{
    const projection *p = context;
    float *loadings = loadings_at(p, f->first);
    for (size_t row = 0; row < f->tile->n_markers; row++) {
        f->values[row] = (ds_values){{1, 1, 1}};
        for (size_t a = 0, column = 0; a < p->axes->n_axes; a++)
            for (size_t b = 0; b <= a; b++)
                *ds_thin_at(f->thin, row, column++) =
                    *ds_thin_at(loadings, row, a) * *ds_thin_at(loadings, row, b);
    }
}

static void solve(const ds_axes *axes, double *normal, double *scores)
{
    const size_t k = axes->n_axes;
    /* A slight ridge gives an answer to a sample with fewer calls than axes. */
    double trace = 0;
    for (size_t a = 0; a < k; a++)
        trace += normal[a * (a + 3) / 2];
    for (size_t a = 0; a < k; a++)
        normal[a * (a + 3) / 2] += 1e-5 * trace / (double)k;
    const bool solved =
        LAPACKE_dppsv_work(LAPACK_COL_MAJOR, 'U', (int)k, 1, normal, scores, (int)k) == 0;
    for (size_t a = 0; a < k; a++)
        scores[a] = solved ? scores[a] / sqrt(axes->values_of_gram[a]) : NAN;
}

ds_status ds_project(const ds_axes *axes, const ds_view *others, ds_task *task, double *scores)
{
    const size_t k = axes->n_axes, n_pairs = k * (k + 1) / 2, n = axes->fitted->n_samples;
    ds_arena arena = {0};
    projection p = {axes, ds_reader_new(axes->fitted, task, &arena), ds_ceil_div(k, DS_LANES),
                    .panel_size = ds_round_up(n, DS_TILE) * DS_LANES};
    p.thin = DS_NEW(&arena, float, p.n_panels *p.panel_size);
    p.loadings = DS_NEW(&arena, float, ds_view_tiles(others) * DS_TILE * p.n_panels * DS_LANES);
    double *normal = DS_NEW(&arena, double, others->n_samples *n_pairs);
    ds_status status = arena.failed ? ds_no_memory(task, "projection") : DS_OK;
    for (size_t i = 0; status == DS_OK && i < n; i++)
        for (size_t a = 0; a < k; a++)
            p.thin[a / DS_LANES * p.panel_size + i * DS_LANES + a % DS_LANES] =
                (float)(axes->vectors[i * k + a] / sqrt(axes->values_of_gram[a]));
    if (status == DS_OK)
        status = ds_multiply(others, k, 1, fill_loadings, &p, task, scores);
    if (status == DS_OK)
        status = ds_multiply(others, n_pairs, 1, fill_products, &p, task, normal);
    for (size_t i = 0; status == DS_OK && i < others->n_samples; i++)
        solve(axes, normal + i * n_pairs, scores + i * k);
    ds_arena_free(&arena);
    return status;
}
