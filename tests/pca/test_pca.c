#include "core/pca/covariance.h"
#include "core/pca/eigen.h"
#include "core/pca/mds.h"
#include "core/pca/outliers.h"
#include "core/pca/spectrum.h"
#include "core/qc/qc.h"
#include "tests/support/cohort.h"

#include <lapacke.h>

static ds_pca fit(cohort *c, size_t n_axes)
{
    const ds_roles roles = cohort_roles(c);
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_pca_run(&c->view, &roles, &(ds_pca_settings){n_axes, .seed = 1}, &c->task, result),
              &c->task);
    return ds_pca_of(result);
}

/* Ascending eigenvalues of the plain X X', whose eigenvectors are left as the rows of `gram`. */
static double *plain_eigenvalues(cohort *c, double *gram)
{
    const size_t n = c->plan.n_samples;
    double *x = COHORT_NEW(c, double, n), *values = COHORT_NEW(c, double, n);
    for (size_t j = 0; j < c->plan.n_markers; j++) {
        const uint8_t *g = cohort_call(c, j, 0);
        double sum = 0, called = 0;
        for (size_t i = 0; i < n; i++)
            sum += g[i] % DS_MISSING, called += g[i] != DS_MISSING;
        const double p = sum / called / 2;
        for (size_t i = 0; i < n; i++)
            x[i] = g[i] == DS_MISSING || !(p > 0 && p < 1) ? 0 : (g[i] - 2 * p) / sqrt(p * (1 - p));
        for (size_t at = 0; at < n * n; at++)
            gram[at] += x[at / n] * x[at % n];
    }
    ck_assert_int_eq(LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', (int)n, gram, (int)n, values), 0);
    return values;
}

TEST(components_equal_a_full_decomposition_at_any_shape)
{
    static const size_t shapes[][3] = {
        {3, 40, 2}, {16, 300, 10}, {17, 300, 10}, {40, 4, 4}, {130, 700, 10}};
    for (size_t s = 0; s < DS_COUNT(shapes); s++) {
        const size_t n = shapes[s][0];
        cohort *c =
            cohort_new((cohort_plan){n, shapes[s][1], 3, .drift = 0.1, .missing = 0.05, .seed = s});
        double *gram = COHORT_NEW(c, double, n *n), trace = 0, cosine = 0;
        const double *values = plain_eigenvalues(c, gram);
        const ds_pca pca = fit(c, 10);
        ck_assert_uint_eq(pca.n_axes, shapes[s][2]);
        for (size_t i = 0; i < n; i++) {
            trace += values[i];
            cosine += gram[(n - 1) * n + i] * pca.scores[i * pca.n_axes];
        }
        ASSERT_NEAR(fabs(cosine), 1, 1e-5);
        for (size_t a = 0; a < pca.n_axes; a++)
            ASSERT_NEAR(pca.explained[a] / (values[n - 1 - a] / trace), 1, 1e-4);
        cohort_free(c);
    }
}

TEST(iterating_over_the_genotypes_equals_the_matrix)
{
    enum { N = 300, K = 4 };
    cohort *c = cohort_new((cohort_plan){N, 1500, 5, .drift = 0.05, .missing = 0.05});
    double values[2][K], squares[2], *vectors = COHORT_NEW(c, double, N *K);
    for (int dense = 0; dense < 2; dense++) {
        ds_covariance covariance;
        const ds_eigen_problem problem = {N,    K,   ds_covariance_apply, &covariance, 1, 30,
                                          1e-4, 1e-4};
        ASSERT_OK(ds_covariance_init(&covariance, &c->view, dense, &c->arena, &c->task), &c->task);
        ASSERT_OK(ds_eigen_solve(&problem, &c->task, values[dense], vectors), &c->task);
        ASSERT_OK(ds_covariance_norm(&covariance, K, values[dense], vectors, 1, &c->task,
                                     &squares[dense]),
                  &c->task);
    }
    for (size_t a = 0; a < K; a++)
        ASSERT_NEAR(values[0][a] / values[1][a], 1, 1e-4);
    ASSERT_NEAR(squares[0] / squares[1], 1, 3e-3);
    cohort_free(c);
}

TEST(projected_samples_reach_their_population_whatever_their_coverage)
{
    enum { FITTED = 80, N = 160 };
    cohort *c = cohort_new((cohort_plan){N, 8000, 2, .drift = 0.01});
    for (size_t i = FITTED; i < N; i++) {
        c->role[i] = DS_LOW_CALL_RATE;
        cohort_degrade(c, i, i % 4 < 2, i + 1 == N ? 1 : 0.5);
    }
    const ds_pca pca = fit(c, 2);
    double reach[2] = {0};
    for (size_t i = 0; i + 1 < N; i++)
        reach[i >= FITTED] += pca.scores[2 * i] * (c->pop[i] ? 1 : -1);
    ASSERT_NEAR(reach[1] / (FITTED - 1) / (reach[0] / FITTED), 1, 0.1); /* about 0.55 uncorrected */
    ck_assert(isnan(pca.scores[2 * (N - 1)]));
    ck_assert(pca.p[0] < 1e-20 && pca.p[1] > 0.001);
    cohort_free(c);
}

TEST(the_tracy_widom_tail_has_its_published_values)
{
    ASSERT_NEAR(ds_tracy_widom_tail(0), 0.168092, 1e-6);
    ASSERT_NEAR(ds_tracy_widom_tail(0.9793), 0.05, 1e-5);
    ASSERT_NEAR(ds_tracy_widom_tail(2.0234), 0.01, 1e-5);
    ASSERT_NEAR(ds_tracy_widom_tail(4), 0.00022034, 1e-8);
    const double far = exp(-2 * pow(30, 1.5) / 3) / (4 * sqrt(M_PI) * pow(30, 0.75));
    ASSERT_NEAR(ds_tracy_widom_tail(30) / far, 1, 0.01);
}

TEST(uncertainty_ellipses_hold_the_complete_sample_as_often_as_they_claim)
{
    enum { FITTED = 120, COPIES = 100, N = FITTED + 2 * COPIES };
    cohort *c = cohort_new((cohort_plan){N, 5000, 3, .drift = 0.05});
    uint8_t ploidy[N];
    for (size_t i = 0; i < N; i++) {
        c->role[i] = i < FITTED ? DS_FITTED : DS_LOW_CALL_RATE;
        ploidy[i] = i >= FITTED + COPIES && i % 2 ? 1 : 2;
        if (i >= FITTED + COPIES) {
            cohort_make_copy(c, i, i - COPIES);
            cohort_degrade(c, i, ploidy[i] == 1, i % 4 < 2 ? 0.5 : 0.9);
        }
    }
    c->view.ploidy = ploidy;
    const ds_pca pca = fit(c, 3);
    const ds_result *result = c->results[c->n_results - 1];
    double v[3], mean_square = 0;
    ck_assert(!ds_pca_uncertainty(result, 0, 0, 1, v));
    for (size_t i = FITTED + COPIES; i < N; i++) {
        ck_assert(ds_pca_uncertainty(result, i, 0, 1, v));
        const double x = pca.scores[3 * i] - pca.scores[3 * (i - COPIES)],
                     y = pca.scores[3 * i + 1] - pca.scores[3 * (i - COPIES) + 1];
        mean_square +=
            (v[2] * x * x - 2 * v[1] * x * y + v[0] * y * y) / (v[0] * v[2] - v[1] * v[1]) / COPIES;
    }
    ASSERT_NEAR(mean_square, 2, 0.5);
    cohort_free(c);
}

TEST(outlier_rounds_take_a_stranger_and_stop)
{
    enum { N = 100 };
    cohort *c = cohort_new((cohort_plan){N, 3000, 2, .drift = 0.05});
    for (size_t j = 0; j < 1000; j++)
        *cohort_call(c, j, 17) = 2;
    cohort_pack(c);
    ASSERT_OK(ds_mark_outliers(&c->view, 5, 1, &c->task, c->role), &c->task);
    for (size_t i = 0; i < N; i++)
        ck_assert_int_eq(c->role[i], i == 17 ? DS_OUTLIER : DS_FITTED);
    ck_assert_str_eq(c->task.notes.bytes,
                     "1 sample is projected as an outlier, after 2 of 5 rounds.\n");
    cohort_free(c);
}

TEST(six_sparse_pseudo_haploids_part_by_population_and_not_by_coverage)
{
    static const double missing[] = {0.5, 0.6, 0.7, 0.8, 0.9, 0.97};
    for (uint64_t seed = 0; seed < 5; seed++) {
        cohort *c = cohort_new((cohort_plan){6, 100000, 2, .drift = 0.15, .seed = seed});
        for (size_t i = 0; i < 6; i++)
            cohort_degrade(c, i, true, missing[i]);
        ds_result *checked = cohort_result(c), *result = cohort_result(c);
        ASSERT_OK(ds_qc_run(&c->view, &(ds_qc_rules){false, NAN, NAN, NAN, .hwe = NAN}, &c->task,
                            checked),
                  &c->task);
        const ds_qc qc = ds_qc_of(checked);
        ck_assert(qc.is_sparse && ds_roles_of(checked).n_fitted == 6);
        c->view = (ds_view){&c->geno, 6, qc.n_passed, .markers = qc.passed, .ploidy = qc.ploidy};
        ASSERT_OK(ds_pairwise_pca(&c->view, &(ds_coverage){c->role, qc.call_rate, true},
                                  &(ds_pca_settings){.n_axes = 1}, &c->task, result),
                  &c->task);
        const double *scores = ds_pca_of(result).scores;
        for (size_t i = 0; i < 6; i++)
            ASSERT_NEAR(scores[i] * copysign(1, scores[0]), c->pop[i] ? -0.41 : 0.41, 0.3);
        cohort_free(c);
    }
}
