#include "core/fstats/fst.h"
#include "tests/support/cohort.h"

TEST(fst_recovers_the_drift_whatever_the_ploidy)
{
    enum { N = 24 };
    cohort *c = cohort_new((cohort_plan){N, 10000, 3, .drift = 0.05, .missing = 0.1});
    uint8_t ploidy[N];
    for (size_t i = 0; i < N; i++) {
        ploidy[i] = c->pop[i] == 2 ? 1 : 2;
        cohort_degrade(c, i, ploidy[i] == 1, 0);
    }
    c->pop[N - 1] = 3;
    c->view.ploidy = ploidy;
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_fst_run(&c->view, &c->markers, c->pop, 4, &c->task, result), &c->task);
    const ds_fst fst = ds_fst_of(result);
    for (size_t other = 1; other < 3; other++) {
        ASSERT_NEAR(fst.se[other], 0.002, 0.001);
        ASSERT_NEAR(fst.fst[other], 0.05, 3 * fst.se[other]);
    }
    ck_assert(isnan(fst.fst[3]) && fst.snps[3] == 0); /* one allele has no variance to remove */
    cohort_free(c);
}
