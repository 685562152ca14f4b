#include "core/paint/badmixture.h"
#include "tests/support/cohort.h"

static const char *const NAMES[] = {"a", "b", "c", "d", "lone"};

static const ds_result *paint(cohort *c, size_t n_groups)
{
    const ds_roles roles = cohort_roles(c);
    const ds_donors donors = {n_groups, c->pop, NAMES, false};
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_paint_groups(&c->view, &roles, &donors, NAN, &c->task, result), &c->task);
    return result;
}

TEST(palettes_are_the_chunks_of_their_donors_less_one)
{
    enum { N = 43, GROUPS = 4 };
    cohort *c = cohort_new((cohort_plan){N, 500, GROUPS, 3, .drift = 0.1});
    c->pop[N - 1] = GROUPS;
    const ds_palettes palettes = ds_palettes_of(paint(c, GROUPS + 1));
    const ds_roles roles = cohort_roles(c);
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_paint_samples(&c->view, &roles, NAN, &c->task, result), &c->task);
    ck_assert_uint_eq(palettes.n_groups, GROUPS);
    ck_assert_str_eq(ds_palettes_name(&palettes, 3), "d");
    for (size_t i = 0; i < N; i++) {
        double sums[GROUPS] = {0}, total = 0, all = 0;
        for (size_t j = 0; j < N; j++) {
            const double chunks = ds_painting_of(result).chunks[i * N + j];
            all += chunks;
            if (palettes.group[j] >= 0) {
                sums[c->pop[j]] += chunks * (c->pop[j] == c->pop[i] ? 1 : 0.9);
                total += chunks * (c->pop[j] == c->pop[i] ? 1 : 0.9);
            }
        }
        ASSERT_NEAR(all, 2 * 500, 0.01);
        for (size_t g = 0; g < GROUPS; g++)
            ASSERT_NEAR(palettes.share[i * GROUPS + g], sums[g] / total, 1e-5);
    }
    cohort_free(c);
}

TEST(a_poorly_called_group_is_copied_from_no_less)
{
    cohort *c = cohort_new((cohort_plan){40, 5000, .n_pops = 2});
    for (size_t i = 0; i < 40; i += 2)
        cohort_degrade(c, i, i % 4 == 0, 0.6);
    const ds_palettes palettes = ds_palettes_of(paint(c, 2));
    for (size_t i = 0; i < 40; i++)
        ASSERT_NEAR(palettes.share[2 * i], 0.5, 0.01);
    cohort_free(c);
}

TEST(a_group_with_unmodelled_drift_has_a_residual_of_its_own)
{
    enum { N = 120, GROUPS = 4, K = 3 };
    cohort *c = cohort_new((cohort_plan){N, 4000, GROUPS, .drift = 0.1});
    cohort_degrade(c, N - 1, false, 1);
    double q[N * K] = {0};
    for (size_t i = 0; i < N; i++)
        q[i * K + ds_min(i % GROUPS, K - 1)] = 1;
    const ds_result *palettes = paint(c, GROUPS);
    ds_result *result = cohort_result(c);
    ASSERT_OK(
        ds_badmixture_fit(palettes, &(ds_ancestry){N, K, .q = q}, NULL, false, &c->task, result),
        &c->task);
    const double *residuals = ds_badmixture_of(result).residuals;
    for (size_t i = 0; i + 1 < N; i++)
        ASSERT_NEAR(residuals[i * GROUPS + i % GROUPS], i % GROUPS < 2 ? 0 : 0.0125, 0.005);
    ck_assert(isnan(residuals[(N - 1) * GROUPS]));
    ck_assert_int_eq(ds_badmixture_fit(palettes, &(ds_ancestry){.k = GROUPS}, NULL, false, &c->task,
                                       cohort_result(c)),
                     DS_EUNSUPPORTED);
    cohort_free(c);
}
