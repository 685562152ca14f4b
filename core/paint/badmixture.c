#include "core/paint/badmixture.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { DRIFT_ROUNDS = 10 };

ds_badmixture ds_badmixture_of(const ds_result *result)
{
    const ds_table residuals = ds_result_table(result, "residuals"),
                   q = ds_result_table(result, "q");
    return (ds_badmixture){.n_samples = residuals.rows,
                           .n_groups = residuals.cols,
                           .k = q.cols,
                           .q = q.cells,
                           .ancestral = ds_result_table(result, "ancestral").cells,
                           .residuals = residuals.cells};
}

/* Samples without a palette or ancestry are rows of zeros here, so they drop out of every sum. */
typedef struct {
    int n, width, k;
    const int32_t *group;
    const uint8_t *role;
    double *q, *palettes;
    double
        *solver; /* n x k: Q (Q'Q)^+ of the fitted rows; its transpose gives ancestral palettes */
    double *normal, *singular, *own;
    double *ancestral, *residuals;
} regression;

/* The pseudo-inverse copes with an ancestry that nobody has. */
static bool find_solver(const regression *r)
{
    lapack_int rank;
    for (size_t i = 0, k = (size_t)r->k; i < (size_t)r->n; i++)
        if (!r->role || r->role[i] == DS_FITTED)
            memcpy(r->solver + i * k, r->q + i * k, k * sizeof *r->q);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, r->k, r->k, r->n, 1, r->solver, r->k,
                r->solver, r->k, 0, r->normal, r->k);
    return LAPACKE_dgelss(LAPACK_COL_MAJOR, r->k, r->k, r->n, r->normal, r->k, r->solver, r->k,
                          r->singular, 1e-12, &rank) == 0;
}

static void fit(const regression *r)
{
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, r->k, r->width, r->n, 1, r->solver, r->k,
                r->palettes, r->width, 0, r->ancestral, r->width);
    memcpy(r->residuals, r->palettes, (size_t)r->n * (size_t)r->width * sizeof(double));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, r->n, r->width, r->k, -1, r->q, r->k,
                r->ancestral, r->width, 1, r->residuals, r->width);
}

/* Replaces what each group copies from itself with what a fit predicts in which the group's own
 * rows were as predicted. Only that one column of the second fit is needed. */
static void remove_own_drift(const regression *r)
{
    const size_t width = (size_t)r->width, k = (size_t)r->k;
    cblas_domatcopy(CblasRowMajor, CblasTrans, r->k, r->width, 1, r->ancestral, r->width, r->own,
                    r->k);
    for (size_t i = 0; i < (size_t)r->n; i++) {
        const size_t g = (size_t)r->group[i];
        if (r->group[i] >= 0)
            cblas_daxpy(r->k, -r->residuals[i * width + g], r->solver + i * k, 1, r->own + g * k,
                        1);
    }
    for (size_t i = 0; i < (size_t)r->n; i++) {
        double *row = r->palettes + i * width, total = 0;
        if (r->group[i] >= 0)
            row[r->group[i]] =
                cblas_ddot(r->k, r->q + i * k, 1, r->own + (size_t)r->group[i] * k, 1);
        for (size_t g = 0; g < width; g++)
            total += row[g];
        cblas_dscal(r->width, total > 0 ? 1 / total : 0, row, 1);
    }
}

static bool regress(const regression *r, const ds_palettes *observed, const double *q,
                    bool drift_correction)
{
    const size_t width = observed->n_groups, k = (size_t)r->k;
    for (size_t i = 0; i < observed->n_samples; i++) {
        if (!isnan(observed->share[i * width] + q[i * k])) {
            memcpy(r->q + i * k, q + i * k, k * sizeof *q);
            memcpy(r->palettes + i * width, observed->share + i * width, width * sizeof(double));
        }
    }
    if (!find_solver(r))
        return false;
    fit(r);
    for (int round = 0; drift_correction && round < DRIFT_ROUNDS; round++) {
        remove_own_drift(r);
        fit(r);
    }
    for (size_t i = 0; i < observed->n_samples * width; i++)
        if (isnan(observed->share[i] + q[i / width * k]))
            r->residuals[i] = NAN;
    return true;
}

ds_status ds_badmixture_fit(const ds_result *palettes, const ds_ancestry *ancestry,
                            const uint8_t *role, bool drift_correction, ds_task *task,
                            ds_result *out)
{
    const ds_palettes observed = ds_palettes_of(palettes);
    const size_t n = observed.n_samples, width = observed.n_groups, k = ancestry->k;
    if (width <= k)
        return ds_fail(task, DS_EUNSUPPORTED,
                       "residuals at K=%zu need more than %zu donor groups of "
                       "two samples or more; there are %zu",
                       k, k, width);
    ds_result_copy_tables(out, palettes);
    ds_result_copy(out, "q", DS_F64, n, k, ancestry->q);
    ds_arena arena = {0};
    regression r = {(int)n,
                    (int)width,
                    (int)k,
                    observed.group,
                    role,
                    .q = DS_NEW(&arena, double, n *k),
                    .palettes = DS_NEW(&arena, double, n *width),
                    .solver = DS_NEW(&arena, double, n *k),
                    .normal = DS_NEW(&arena, double, k *k),
                    .singular = DS_NEW(&arena, double, k),
                    .own = DS_NEW(&arena, double, width *k)};
    r.ancestral = ds_result_add(out, "ancestral", DS_F64, k, width);
    r.residuals = ds_result_add(out, "residuals", DS_F64, n, width);
    const bool done = !arena.failed && !out->arena.failed &&
                      regress(&r, &observed, ancestry->q, drift_correction);
    ds_arena_free(&arena);
    return done ? DS_OK : ds_no_memory(task, "residuals");
}
