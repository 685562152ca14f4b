#include "core/pca/pca.h"

#include "core/pca/covariance.h"
#include "core/pca/eigen.h"
#include "core/pca/project.h"
#include "core/pca/spectrum.h"

#include <math.h>
#include <string.h>

/* Up to here forming X X' costs no more than iterating over the genotypes; a rough fit takes so few
 * steps that the balance comes sooner. */
enum { MATRIX_SAMPLES = 4096, ROUGH_MATRIX_SAMPLES = 512, ROUGH_STEPS = 5, MOST_STEPS = 60 };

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

static ds_status place_others(analysis *a, const ds_roles *roles, ds_task *task, double *scores)
{
    const size_t k = a->spectrum.n_known;
    const ds_axes axes = {&a->fitted, a->covariance.values, k, a->vectors, a->spectrum.values};
    double *placed = DS_NEW(&a->arena, double, a->others.n_samples *k);
    double *shares = DS_NEW(&a->arena, double, k);
    if (a->arena.failed)
        return ds_no_memory(task, "projection");
    ds_task_span(task, 0.95, 1);
    DS_TRY(ds_project(&axes, &a->others, task, placed));
    ds_shrinkage(&a->spectrum, shares);
    for (size_t i = 0; i < a->others.n_samples; i++) {
        /* A relative shares part of the noise that pushed the fitted samples outwards. */
        const size_t row = a->other_rows[i];
        for (size_t c = 0; c < k; c++)
            scores[row * k + c] =
                placed[i * k + c] / (shares[c] + (1 - shares[c]) * roles->relatedness[row]);
    }
    return DS_OK;
}

static ds_status add_tables(analysis *a, const ds_roles *roles, ds_task *task, ds_result *out)
{
    const size_t k = a->spectrum.n_known, n = a->fitted.n_samples;
    double *scores = ds_result_add(out, "scores", DS_F64, roles->n_samples, k);
    double *eigenvalues = ds_result_add(out, "eigenvalues", DS_F64, k, 1);
    double *explained = ds_result_add(out, "explained", DS_F64, k, 1);
    double *tw = ds_result_add(out, "tw", DS_F64, k, 1), *p = ds_result_add(out, "p", DS_F64, k, 1);
    if (out->arena.failed)
        return ds_no_memory(task, "PCA");
    for (size_t c = 0; c < k; c++) {
        explained[c] = a->spectrum.values[c] / a->spectrum.sum;
        eigenvalues[c] = explained[c] * (double)(n - 1);
        tw[c] = a->settings->rough ? NAN : ds_tracy_widom(&a->spectrum, c);
        p[c] = ds_tracy_widom_tail(tw[c]);
    }
    for (size_t i = 0; i < n; i++)
        memcpy(scores + a->fitted_rows[i] * k, a->vectors + i * k, k * sizeof *scores);
    return a->others.n_samples ? place_others(a, roles, task, scores) : DS_OK;
}

ds_status ds_pca_run(const ds_view *view, const ds_roles *roles, const ds_pca_settings *settings,
                     ds_task *task, ds_result *out)
{
    analysis a = {.settings = settings};
    a.fitted = ds_view_select(view, roles->role, 1U << DS_FITTED, &a.arena, &a.fitted_rows);
    a.others = ds_view_select(view, roles->role, ~(1U << DS_FITTED), &a.arena, &a.other_rows);
    ds_status status = a.arena.failed ? ds_no_memory(task, "PCA") : decompose(&a, task);
    if (status == DS_OK)
        status = add_tables(&a, roles, task, out);
    ds_arena_free(&a.arena);
    return status;
}
