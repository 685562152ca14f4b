#include "core/pca/pca.h"

#include "core/pca/covariance.h"
#include "core/pca/eigen.h"
#include "core/pca/spectrum.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* Up to here forming X X' costs no more than iterating over the genotypes; a rough fit takes so few
 * steps that the balance comes sooner. */
enum { MATRIX_SAMPLES = 4096, ROUGH_MATRIX_SAMPLES = 512, ROUGH_STEPS = 5, MOST_STEPS = 60 };
static const double WELL_CALLED = 0.98;

ds_pca ds_pca_of(const ds_result *result)
{
    const ds_table scores = ds_result_table(result, "scores");
    return (ds_pca){.n_samples = scores.rows,
                    .n_axes = scores.cols,
                    .scores = scores.cells,
                    .eigenvalues = ds_result_table(result, "eigenvalues").cells,
                    .explained = ds_result_table(result, "explained").cells,
                    .tw = ds_result_table(result, "tw").cells,
                    .p = ds_result_table(result, "p").cells};
}

size_t ds_pca_count_significant(const ds_pca *pca)
{
    size_t n = 0;
    while (n < pca->n_axes && pca->p[n] < 0.05)
        n++;
    return n;
}

ds_pca_model ds_pca_model_of(const ds_result *result)
{
    const ds_table loadings = ds_result_table(result, "loadings");
    return (ds_pca_model){loadings.rows,
                          ds_result_table(result, "markers").cells,
                          {loadings.cols, ds_result_table(result, "values").cells, loadings.cells,
                           ds_result_table(result, "singular").cells},
                          ds_result_table(result, "shrinkage").cells};
}

bool ds_pca_uncertainty(const ds_result *result, size_t row, size_t x, size_t y,
                        double covariance[3])
{
    const ds_table rows = ds_result_table(result, "projected"),
                   errors = ds_result_table(result, "errors");
    size_t i = 0;
    while (i < rows.rows && ((const uint32_t *)rows.cells)[i] != row)
        i++;
    if (i == rows.rows)
        return false;
    const double *own = (const double *)errors.cells + i * errors.cols;
    covariance[0] = own[ds_axis_pair(x, x)];
    covariance[2] = own[ds_axis_pair(y, y)];
    const double most = sqrt(covariance[0] * covariance[2]);
    covariance[1] = ds_clamp(own[ds_axis_pair(ds_max(x, y), ds_min(x, y))], -most, most);
    return !isnan(most);
}

void ds_pca_add_leading(ds_result *out, const ds_pca *pca, size_t n_axes)
{
    const size_t k = ds_min(n_axes, pca->n_axes);
    double *scores = ds_result_add(out, "scores", DS_F64, pca->n_samples, k);
    for (size_t i = 0; scores && i < pca->n_samples; i++)
        memcpy(scores + i * k, pca->scores + i * pca->n_axes, k * sizeof *scores);
    ds_result_copy(out, "eigenvalues", DS_F64, k, 1, pca->eigenvalues);
    ds_result_copy(out, "explained", DS_F64, k, 1, pca->explained);
    ds_result_copy(out, "tw", DS_F64, k, 1, pca->tw);
    ds_result_copy(out, "p", DS_F64, k, 1, pca->p);
}

typedef struct {
    const ds_pca_settings *settings;
    ds_view fitted, others;
    const uint32_t *fitted_rows, *other_rows;
    ds_covariance covariance;
    ds_spectrum spectrum;
    double *vectors;
    ds_arena arena;
} analysis;

/* Drops axes that only rounding gives any variance, as duplicates and few markers leave. */
static size_t keep_real_axes(const double *values, double *vectors, size_t n, size_t k)
{
    size_t kept = 1;
    while (kept < k && values[kept] > 1e-5 * values[0])
        kept++;
    for (size_t i = 1; i < n; i++)
        memmove(vectors + i * kept, vectors + i * k, kept * sizeof *vectors);
    return kept;
}

static ds_status decompose(analysis *a, ds_task *task)
{
    const size_t n = a->fitted.n_samples;
    const bool rough = a->settings->rough;
    const bool dense = n <= (rough ? ROUGH_MATRIX_SAMPLES : MATRIX_SAMPLES);
    if (n < 3)
        return ds_fail(task, DS_EUNSUPPORTED, "PCA needs 3 samples to fit; there are %zu", n);
    ds_task_span(task, 0, dense ? 0.8 : 0);
    DS_TRY(ds_covariance_init(&a->covariance, &a->fitted, dense, &a->arena, task));
    if (!(a->covariance.trace > 0))
        return ds_fail(task, DS_EUNSUPPORTED, "no marker varies among the fitted samples");

    const ds_eigen_problem problem = {.n = n,
                                      .n_vectors = ds_min(a->settings->n_axes, n - 1),
                                      .apply = ds_covariance_apply,
                                      .context = &a->covariance,
                                      .seed = a->settings->seed,
                                      .max_steps = rough ? ROUGH_STEPS : MOST_STEPS,
                                      .tolerance = dense ? 2e-5 : 2e-4,
                                      .crowded_tolerance = dense ? 2e-4 : 1e-2};
    double *values = DS_NEW(&a->arena, double, problem.n_vectors);
    a->vectors = DS_NEW(&a->arena, double, n *problem.n_vectors);
    if (a->arena.failed)
        return ds_no_memory(task, "PCA");
    ds_task_span(task, dense ? 0.8 : 0, 0.95);
    DS_TRY(ds_eigen_solve(&problem, task, values, a->vectors));
    a->spectrum = (ds_spectrum){.n_known = keep_real_axes(values, a->vectors, n, problem.n_vectors),
                                .rank = ds_min(n - 1, a->covariance.n_varying),
                                .values = values,
                                .sum = a->covariance.trace};
    if (!dense && !rough)
        ds_note(task, "Above %s samples, Tracy-Widom statistics rest on an estimated norm.",
                ds_count(MATRIX_SAMPLES).text);
    ds_task_span(task, 0.95, 0.95);
    return ds_covariance_norm(&a->covariance, a->spectrum.n_known, values, a->vectors,
                              a->settings->seed, task, &a->spectrum.sum_of_squares);
}

/* Zeros in place of missing calls pull a fitted sample towards the origin. Least squares undoes
 * that, as in smartpca's output. */
static ds_status refit_sparse(analysis *a, const ds_axes *axes, ds_task *task)
{
    const size_t n = a->fitted.n_samples, k = axes->n_axes;
    const double *call_rate = a->settings->call_rate;
    double best = 0;
    for (size_t i = 0; i < n; i++)
        best = fmax(best, call_rate[a->fitted_rows[i]]);
    uint8_t *is_sparse = DS_NEW(&a->arena, uint8_t, n);
    for (size_t i = 0; is_sparse && i < n; i++)
        is_sparse[i] = call_rate[a->fitted_rows[i]] < (best < WELL_CALLED ? 1 : WELL_CALLED);
    const uint32_t *rows;
    const ds_view sparse = ds_view_select(&a->fitted, is_sparse, 1U << 1, &a->arena, &rows);
    double *placed = DS_NEW(&a->arena, double, sparse.n_samples *k);
    if (a->arena.failed)
        return ds_no_memory(task, "projection");
    if (sparse.n_samples)
        DS_TRY(ds_project(axes, &sparse, task, placed, NULL));
    for (size_t i = 0; i < sparse.n_samples; i++)
        if (!isnan(placed[i * k]))
            memcpy(a->vectors + rows[i] * k, placed + i * k, k * sizeof *placed);
    return DS_OK;
}

static ds_status place_others(analysis *a, const ds_axes *axes, const ds_roles *roles,
                              const double *shrinkage, ds_task *task, ds_result *out)
{
    const size_t k = axes->n_axes, n = a->others.n_samples, n_pairs = ds_axis_pair(k, 0);
    double *placed = DS_NEW(&a->arena, double, n *k), *stretch = DS_NEW(&a->arena, double, k);
    double *errors = ds_result_add(out, "errors", DS_F64, n, n_pairs),
           *scores = ds_result_table(out, "scores").cells;
    ds_result_copy(out, "projected", DS_U32, n, 1, a->other_rows);
    if (a->arena.failed || out->arena.failed)
        return ds_no_memory(task, "projection");
    if (n)
        DS_TRY(ds_project(axes, &a->others, task, placed, errors));
    for (size_t i = 0; i < n; i++) {
        /* A relative shares part of the noise that pushed the fitted samples outwards. */
        const size_t row = a->other_rows[i];
        for (size_t c = 0; c < k; c++) {
            stretch[c] =
                shrinkage ? 1 / (shrinkage[c] + (1 - shrinkage[c]) * roles->relatedness[row]) : 1;
            scores[row * k + c] = placed[i * k + c] * stretch[c];
            for (size_t d = 0; d <= c; d++)
                errors[i * n_pairs + ds_axis_pair(c, d)] *= stretch[c] * stretch[d];
        }
    }
    return DS_OK;
}

static ds_status add_spectrum(const analysis *a, ds_task *task, ds_result *out)
{
    const size_t k = a->spectrum.n_known;
    double *eigenvalues = ds_result_add(out, "eigenvalues", DS_F64, k, 1);
    double *explained = ds_result_add(out, "explained", DS_F64, k, 1);
    double *tw = ds_result_add(out, "tw", DS_F64, k, 1), *p = ds_result_add(out, "p", DS_F64, k, 1);
    if (out->arena.failed)
        return ds_no_memory(task, "PCA");
    for (size_t c = 0; c < k; c++) {
        explained[c] = a->spectrum.values[c] / a->spectrum.sum;
        eigenvalues[c] = explained[c] * (double)(a->fitted.n_samples - 1);
        tw[c] = a->settings->rough ? NAN : ds_tracy_widom(&a->spectrum, c);
        p[c] = ds_tracy_widom_tail(tw[c]);
    }
    return DS_OK;
}

static ds_status add_samples(analysis *a, const ds_roles *roles, ds_task *task, ds_result *out)
{
    const size_t k = a->spectrum.n_known, n = a->fitted.n_samples, m = a->fitted.n_markers;
    double *scores = ds_result_add(out, "scores", DS_F64, roles->n_samples, k);
    double *singular = ds_result_add(out, "singular", DS_F64, k, 1),
           *shrinkage = ds_result_add(out, "shrinkage", DS_F64, k, 1);
    float *loadings = ds_result_add(out, "loadings", DS_F32, m, k);
    uint32_t *markers = ds_result_add(out, "markers", DS_U32, m, 1);
    ds_result_copy(out, "values", DS_F32, m, 3, a->covariance.values);
    if (out->arena.failed)
        return ds_no_memory(task, "PCA");
    for (size_t j = 0; j < m; j++)
        markers[j] = ds_view_marker(&a->fitted, j);
    ds_shrinkage(&a->spectrum, shrinkage);
    for (size_t c = 0; c < k; c++) {
        singular[c] = sqrt(a->spectrum.values[c]);
        shrinkage[c] = a->settings->keep_shrinkage ? 1 : shrinkage[c];
    }
    const ds_axes axes = {k, a->covariance.values, loadings, singular};
    ds_task_span(task, 0.95, 1);
    DS_TRY(ds_find_loadings(&a->fitted, &axes, a->vectors, task, loadings));
    ds_task_span(task, 1, 1);
    if (a->settings->call_rate)
        DS_TRY(refit_sparse(a, &axes, task));
    for (size_t c = 0; c < k; c++) {
        const double length = cblas_dnrm2((int)n, a->vectors + c, (int)k);
        singular[c] *= length;
        for (size_t i = 0; i < n; i++)
            scores[a->fitted_rows[i] * k + c] = a->vectors[i * k + c] / length;
    }
    return place_others(a, &axes, roles, shrinkage, task, out);
}

ds_status ds_pca_run(const ds_view *view, const ds_roles *roles, const ds_pca_settings *settings,
                     ds_task *task, ds_result *out)
{
    analysis a = {.settings = settings};
    a.fitted = ds_view_select(view, roles->role, 1U << DS_FITTED, &a.arena, &a.fitted_rows);
    a.others = ds_view_select(view, roles->role, ~(1U << DS_FITTED), &a.arena, &a.other_rows);
    ds_status status = a.arena.failed ? ds_no_memory(task, "PCA") : decompose(&a, task);
    if (status == DS_OK)
        status = add_spectrum(&a, task, out);
    if (status == DS_OK)
        status = add_samples(&a, roles, task, out);
    ds_arena_free(&a.arena);
    return status;
}

ds_status ds_pca_place(const ds_view *view, const ds_roles *roles, const ds_pca_model *model,
                       const ds_pca *spectrum, ds_task *task, ds_result *out)
{
    analysis a = {0};
    ds_pca blank = *spectrum;
    blank.n_samples = view->n_samples;
    blank.scores = DS_NEW(&a.arena, double, blank.n_samples *blank.n_axes);
    a.others = ds_view_select(view, roles->role, ~0U, &a.arena, &a.other_rows);
    if (!a.arena.failed)
        ds_pca_add_leading(out, &blank, blank.n_axes);
    const ds_status status =
        a.arena.failed ? ds_no_memory(task, "projection")
                       : place_others(&a, &model->axes, roles, model->shrinkage, task, out);
    ds_arena_free(&a.arena);
    return status;
}
