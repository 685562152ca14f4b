#include "core/pca/mds.h"

#include "core/pca/covariance.h"
#include "core/pca/eigen.h"

#include <math.h>

enum { MOST_STEPS = 60, ROUGH_STEPS = 12 };

/* Sets -J D^2 J / 2, and returns its trace. */
static double centre(const float *triangle, size_t n, double *means, float *matrix)
{
    double grand_mean = 0;
    for (size_t i = 1; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            const double square = pow(triangle[ds_triangle_index(i, j)], 2) / (double)n;
            means[i] += square;
            means[j] += square;
            grand_mean += 2 * square / (double)n;
        }
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j <= i; j++) {
            const double d = j < i ? triangle[ds_triangle_index(i, j)] : 0;
            matrix[i * n + j] = matrix[j * n + i] =
                (float)((means[i] + means[j] - grand_mean - d * d) / 2);
        }
    }
    return (double)n * grand_mean / 2;
}

static ds_status apply_negated(void *context, const double *in, ds_task *task, double *out)
{
    DS_TRY(ds_covariance_apply(context, in, task, out));
    for (size_t i = 0; i < ((const ds_covariance *)context)->view->n_samples * DS_EIGEN_BLOCK; i++)
        out[i] = -out[i];
    return DS_OK;
}

static ds_status scale(ds_eigen_problem problem, double trace, ds_arena *arena, ds_task *task,
                       ds_result *out)
{
    const size_t n = problem.n, k = problem.n_vectors;
    double *values = DS_NEW(arena, double, 3 * k), *vectors = DS_NEW(arena, double, n *(k + 1)),
           negative;
    if (arena->failed)
        return ds_no_memory(task, "scaling");
    double *explained = values + k, *undefined = explained + k;
    DS_TRY(ds_eigen_solve(&problem, task, values, vectors));
    size_t n_positive = 0;
    for (; n_positive < k && values[n_positive] > 1e-6 * trace / (double)n; n_positive++) {
        explained[n_positive] = values[n_positive] / trace;
        undefined[n_positive] = NAN;
        for (size_t i = 0; i < n; i++)
            vectors[i * k + n_positive] *= sqrt(values[n_positive]);
    }
    if (n_positive == 0)
        return ds_fail(task, DS_EUNSUPPORTED, "the samples do not differ");
    ds_pca_add_leading(out, &(ds_pca){n, k, vectors, values, explained, undefined, .p = undefined},
                       n_positive);

    problem.apply = apply_negated;
    problem.n_vectors = 1;
    problem.max_steps = ROUGH_STEPS;
    DS_TRY(ds_eigen_solve(&problem, task, &negative, vectors + n * k));
    if (negative > 1e-3 * values[0])
        ds_note(task,
                "The distances are not Euclidean: MDS ignores negative eigenvalues, down to about "
                "-%.1f%% of the first.",
                100 * negative / values[0]);
    return DS_OK;
}

ds_status ds_mds(const float *triangle, size_t n_samples, size_t n_axes, uint64_t seed,
                 ds_task *task, ds_result *out)
{
    const size_t n = n_samples;
    if (n < 3)
        return ds_fail(task, DS_EUNSUPPORTED, "MDS needs 3 samples; there are %zu", n);
    ds_arena arena = {0};
    float *matrix = DS_NEW(&arena, float, n *n);
    double *means = DS_NEW(&arena, double, n);
    ds_covariance centred = {&(ds_view){.n_samples = n}, .matrix = matrix,
                             .thin = DS_NEW(&arena, float, 2 * ds_round_up(n, DS_TILE) * DS_LANES)};
    const ds_eigen_problem problem = {
        n, ds_min(n_axes, n - 1), ds_covariance_apply, &centred, seed, MOST_STEPS, 2e-6, 2e-4};
    const ds_status status =
        arena.failed ? ds_no_memory(task, "scaling")
                     : scale(problem, centre(triangle, n, means, matrix), &arena, task, out);
    ds_arena_free(&arena);
    return status;
}

static void to_unit_axes(ds_result *result)
{
    const ds_pca pca = ds_pca_of(result);
    double *scores = ds_result_table(result, "scores").cells,
           *values = ds_result_table(result, "eigenvalues").cells;
    for (size_t a = 0; a < pca.n_axes; a++) {
        for (size_t i = 0; i < pca.n_samples; i++)
            scores[i * pca.n_axes + a] /= sqrt(values[a]);
        values[a] = pca.explained[a] * (double)(pca.n_samples - 1);
    }
}

/* A mismatch rate is a squared distance between genotypes already. */
ds_status ds_pairwise_pca(const ds_view *view, const ds_coverage *coverage,
                          const ds_pca_settings *settings, ds_task *task, ds_result *out)
{
    const size_t n = view->n_samples;
    if (n > DS_MAX_MDS_SAMPLES)
        return ds_fail(task, DS_EUNSUPPORTED, "data this sparse are limited to %s samples",
                       ds_count(DS_MAX_MDS_SAMPLES).text);
    ds_arena arena = {0};
    float *triangle = DS_NEW(&arena, float, ds_triangle_index(n, 0));
    ds_status status =
        triangle ? ds_fair_distances(view, coverage, task, triangle) : ds_no_memory(task, "PCA");
    for (size_t i = 0; status == DS_OK && i < ds_triangle_index(n, 0); i++)
        triangle[i] = sqrtf(triangle[i]);
    if (status == DS_OK)
        status = ds_mds(triangle, n, settings->n_axes, settings->seed, task, out);
    if (status == DS_OK && !out->arena.failed)
        to_unit_axes(out);
    ds_arena_free(&arena);
    return status;
}
