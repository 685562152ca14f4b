/* Small simulated genotype matrices for tests of methods, and the means to run one. */
#ifndef TESTS_SUPPORT_COHORT_H
#define TESTS_SUPPORT_COHORT_H

#include "core/base/random.h"
#include "core/geno/dataset.h"
#include "core/geno/view.h"
#include "core/qc/roles.h"
#include "tests/support/test.h"

#include <math.h>

/* Sample i is from population i % n_pops, except that the last `n_admixed` are half and half from
 * the first two. Markers are unlinked, 200 kb apart on one chromosome. */
typedef struct {
    size_t n_samples, n_markers, n_pops, n_admixed;
    double drift, missing;
    uint64_t seed;
} cohort_plan;

typedef struct {
    cohort_plan plan;
    uint8_t *calls; /* markers x samples */
    uint8_t *role;  /* all DS_FITTED at first */
    int32_t *pop;
    ds_geno geno;
    ds_markers markers;
    ds_view view;
    ds_task task; /* with three threads */
    ds_arena arena;
    size_t n_results;
    ds_result *results[64];
} cohort;

cohort *cohort_new(cohort_plan plan);
void cohort_free(cohort *c);

static inline uint8_t *cohort_call(const cohort *c, size_t marker, size_t sample)
{
    return &c->calls[marker * c->plan.n_samples + sample];
}

/* Changes to `calls` count once they are packed. */
void cohort_pack(cohort *c);
void cohort_make_child(cohort *c, size_t child, size_t mother, size_t father);
void cohort_make_copy(cohort *c, size_t copy, size_t original);
void cohort_degrade(cohort *c, size_t sample, bool pseudo_haploid, double missing);

/* These belong to the cohort. */
ds_result *cohort_result(cohort *c);
ds_roles cohort_roles(cohort *c);
#define COHORT_NEW(c, type, count) ((type *)cohort_alloc(c, count, sizeof(type)))
void *cohort_alloc(cohort *c, size_t count, size_t size);

/* Unlike Check's own assertions, this costs nothing when it holds, so it suits long loops. */
#define ASSERT_NEAR(got, expected, tolerance)                                                      \
    do {                                                                                           \
        const double near_got = (double)(got), near_expected = (double)(expected);                 \
        if (!(fabs(near_got - near_expected) <= (tolerance)))                                      \
            ck_abort_msg("%s is %.10g, not %.10g", #got, near_got, near_expected);                 \
    } while (0)

#endif
