#include "core/ancestry/admixture.h"
#include "core/ancestry/assign.h"
#include "tests/support/cohort.h"

#include <string.h>

static ds_status try_fit(cohort *c, size_t k, ds_task *task, ds_ancestry *fit)
{
    const ds_roles roles = cohort_roles(c);
    ds_result *rough = cohort_result(c), *begun = cohort_result(c), *ended = cohort_result(c);
    DS_TRY(ds_pca_run(&c->view, &roles, &(ds_pca_settings){16, 1, .rough = true}, task, rough));
    const ds_pca sketch = ds_pca_of(rough);
    DS_TRY(ds_admixture_start(&c->view, &roles, &sketch, k, 1, 0, task, begun));
    const ds_ancestry start = ds_ancestry_of(begun);
    DS_TRY(ds_admixture_fit(&c->view, &roles, &start, task, ended));
    *fit = ds_ancestry_of(ended);
    return DS_OK;
}

static double plain_loglik(const cohort *c, const ds_ancestry *fit)
{
    double total = 0;
    for (size_t at = 0; at < fit->n_samples * fit->n_markers; at++) {
        const size_t i = at % fit->n_samples, j = at / fit->n_samples;
        double h = 0;
        for (size_t a = 0; a < fit->k; a++)
            h += fit->q[i * fit->k + a] * fit->p[j * fit->k + a];
        if (c->calls[at] != DS_MISSING && c->role[i] == DS_FITTED)
            total += (c->calls[at] * log(h) + (2 - c->calls[at]) * log(1 - h)) *
                     ds_view_ploidy(&c->view, i) / 2;
    }
    return total;
}

TEST(a_fit_recovers_the_truth_and_reports_its_own_likelihood)
{
    enum { N = 150, K = 3 };
    cohort *c = cohort_new((cohort_plan){N, 3000, K, 15, 0.15, 0.05, 1});
    uint8_t ploidy[N];
    memset(ploidy, 2, N);
    for (size_t i = 9; i < N; i += 10) {
        ploidy[i] = 1;
        c->role[i] = i % 20 == 9 ? DS_PSEUDO_HAPLOID : DS_FITTED;
        cohort_degrade(c, i, true, 0.3);
    }
    c->view.ploidy = ploidy;
    ds_ancestry fit = {0};
    ASSERT_OK(try_fit(c, K, &c->task, &fit), &c->task);
    ck_assert(fit.converged);
    ASSERT_NEAR(fit.loglik, plain_loglik(c, &fit), 0.05);
    for (size_t i = 0; i < N; i++) {
        for (size_t pop = 0; pop < K; pop++) {
            double shared = 0; /* with the population's first sample, who is of one ancestry */
            for (size_t a = 0; a < K; a++)
                shared += fit.q[i * K + a] * fit.q[pop * K + a];
            ASSERT_NEAR(shared, c->pop[i] < 0 ? 0.5 * (pop < 2) : c->pop[i] == (int32_t)pop, 0.15);
        }
    }
    cohort_free(c);
}

TEST(a_fit_is_the_same_on_any_number_of_threads)
{
    cohort *c = cohort_new((cohort_plan){70, 2500, 3, 10, 0.05, 0.02, 2});
    ds_task alone = {0};
    ds_ancestry one = {0}, three = {0};
    ASSERT_OK(try_fit(c, 4, &alone, &one), &alone);
    ASSERT_OK(try_fit(c, 4, &c->task, &three), &c->task);
    ck_assert_mem_eq(one.q, three.q, 70 * 4 * sizeof(double));
    cohort_free(c);
}

TEST(extreme_k_and_empty_rows_give_defined_results)
{
    enum { N = 31 };
    cohort *c = cohort_new((cohort_plan){N, 130, 2, .drift = 0.1});
    memset(cohort_call(c, 0, 0), DS_MISSING, N);
    memset(cohort_call(c, 1, 0), 0, N);
    cohort_degrade(c, 5, false, 1);
    for (size_t k = 1; k <= 30; k += 29) {
        ds_ancestry fit = {0};
        ASSERT_OK(try_fit(c, k, &c->task, &fit), &c->task);
        ASSERT_NEAR(fit.loglik, plain_loglik(c, &fit), 0.05);
        for (size_t at = 0; at < N * k; at++)
            ASSERT_NEAR(fit.q[at], 0.5, 0.5);
    }
    c->role[0] = c->role[1] = DS_RELATIVE;
    ck_assert_int_eq(try_fit(c, 30, &c->task, &(ds_ancestry){0}), DS_EUNSUPPORTED);
    cohort_free(c);
}

static double least_cost(const double *cost, size_t n_rows, size_t n_columns, unsigned taken)
{
    double least = n_rows ? INFINITY : 0;
    for (size_t c = 0; n_rows && c < n_columns; c++)
        if (!(taken >> c & 1))
            least = fmin(least, cost[c] + least_cost(cost + n_columns, n_rows - 1, n_columns,
                                                     taken | 1U << c));
    return least;
}

TEST(assignment_is_as_cheap_as_trying_everything)
{
    ds_random random = ds_random_new(3, 0);
    for (size_t trial = 0; trial < 200; trial++) {
        const size_t n_columns = 1 + trial % 6, n_rows = 1 + ds_random_below(&random, n_columns);
        double cost[36], total = 0;
        size_t column_of[6];
        for (size_t i = 0; i < 36; i++)
            cost[i] = (double)ds_random_below(&random, 10);
        ds_assign(cost, n_rows, n_columns, column_of);
        for (size_t r = 0; r < n_rows; r++)
            total += cost[r * n_columns + column_of[r]];
        ASSERT_NEAR(total, least_cost(cost, n_rows, n_columns, 0), 0);
    }
}

TEST(the_best_run_continues_the_columns_of_the_k_below)
{
    static const double below[] = {0, 1, 0, 1, 0, 1, 1, 0},
                        best[] = {0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0};
    static const double same[] = {1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
                        other[] = {1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1};
    const ds_ancestry runs[] = {
        {4, 3, other, .loglik = -9}, {4, 3, best, .loglik = -1}, {4, 3, same, .loglik = -2}};
    ds_task task = {0};
    ds_result *result = ds_result_new();
    ASSERT_OK(ds_ancestry_choose(runs, 3, &(ds_ancestry){4, 2, .q = below}, &task, result), &task);
    const ds_ancestry chosen = ds_ancestry_of(result);
    static const double aligned[] = {0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0};
    static const uint32_t modes[] = {1, 0, 0};
    ck_assert_mem_eq(chosen.q, aligned, sizeof aligned);
    ck_assert_mem_eq(chosen.run_mode, modes, sizeof modes);
    ck_assert_uint_eq(chosen.best_run, 1);
    ds_result_release(result);
}
