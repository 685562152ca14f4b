#include "core/cluster/distance.h"
#include "core/cluster/tree.h"
#include "core/cluster/ward.h"
#include "tests/support/cohort.h"

TEST(cuts_nest_and_find_the_populations)
{
    enum { N = 50, POPS = 4 };
    cohort *c = cohort_new((cohort_plan){N, 2000, POPS, .drift = 0.1, .missing = 0.1});
    cohort_make_copy(c, 8, 4);
    cohort_make_copy(c, 12, 4);
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_ward_tree(&c->view, NULL, &c->task, result), &c->task);
    const ds_tree tree = ds_tree_of(result);
    ASSERT_NEAR(tree.height[1], 0, 0);
    int32_t before[N] = {0}, cluster[N];
    for (size_t k = 2; k <= N; k++) {
        ds_tree_cut(&tree, k, cluster);
        size_t n_runs = 1;
        for (size_t i = 0; i < N; i++) {
            ASSERT_NEAR(cluster[i] == before[i] || cluster[i] == (int32_t)k - 1, true, 0);
            if (k == POPS)
                ck_assert_int_eq(cluster[i], cluster[i % POPS]);
            n_runs += i > 0 && cluster[tree.order[i]] != cluster[tree.order[i - 1]];
            before[i] = cluster[i];
        }
        ck_assert_uint_eq(n_runs, k);
    }
    cohort_free(c);
}

TEST(the_neutral_distance_does_not_set_haploids_apart)
{
    cohort *c = cohort_new((cohort_plan){4, .n_markers = 20000});
    cohort_degrade(c, 2, true, 0);
    cohort_degrade(c, 3, false, 1);
    float plain[6], neutral[6];
    ASSERT_OK(ds_distances(&c->view, false, &c->task, plain), &c->task);
    ASSERT_OK(ds_distances(&c->view, true, &c->task, neutral), &c->task);
    ck_assert(plain[1] > 1.15 * plain[0]);
    ASSERT_NEAR(neutral[1] / neutral[0], 1, 0.02);
    ASSERT_NEAR(plain[3], (plain[0] + plain[1] + plain[2]) / 3, 1e-6);
    cohort_free(c);
}

TEST(sparse_samples_join_their_own_population_and_not_each_other)
{
    enum { FITTED = 60, N = 90, POPS = 3 };
    cohort *c = cohort_new((cohort_plan){N, 10000, POPS, .drift = 0.1});
    uint8_t ploidy[N];
    double call_rate[N];
    for (size_t i = 0; i < N; i++) {
        ploidy[i] = i < FITTED ? 2 : 1;
        call_rate[i] = i < FITTED ? 1 : 0.04;
        c->role[i] = i < FITTED ? DS_FITTED : DS_PSEUDO_HAPLOID;
        if (i >= FITTED)
            cohort_degrade(c, i, true, 1 - call_rate[i]);
    }
    c->view.ploidy = ploidy;
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_ward_tree(&c->view, &(ds_coverage){c->role, call_rate, false}, &c->task, result),
              &c->task);
    const ds_tree tree = ds_tree_of(result);
    int32_t cluster[N];
    ds_tree_cut(&tree, POPS, cluster);
    for (size_t i = 0; i < N; i++)
        ck_assert_int_eq(cluster[i], cluster[i % POPS]);
    cohort_free(c);
}
