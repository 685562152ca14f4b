#include "tests/support/cohort.h"

#include <stdlib.h>

void *cohort_alloc(cohort *c, size_t count, size_t size)
{
    void *items = ds_arena_alloc(&c->arena, count, size);
    if (!items)
        abort();
    return items;
}

static void draw_marker(cohort *c, size_t marker, double *frequency, ds_random *random)
{
    const cohort_plan *plan = &c->plan;
    const double root = 0.1 + 0.8 * ds_random_uniform(random),
                 size = (1 - plan->drift) / plan->drift;
    for (size_t p = 0; p < plan->n_pops; p++)
        frequency[p] =
            plan->drift > 0 ? ds_random_beta(random, root * size, (1 - root) * size) : root;
    for (size_t i = 0; i < plan->n_samples; i++) {
        const double p = c->pop[i] < 0 ? (frequency[0] + frequency[1]) / 2 : frequency[c->pop[i]];
        int copies = ds_random_uniform(random) < p;
        copies += ds_random_uniform(random) < p;
        *cohort_call(c, marker, i) =
            (uint8_t)(ds_random_uniform(random) < plan->missing ? DS_MISSING : copies);
    }
    c->markers.at[marker] = (ds_marker){.position = 200000 * (int64_t)(marker + 1)};
}

cohort *cohort_new(cohort_plan plan)
{
    cohort *c = ds_alloc(1, sizeof *c);
    ck_assert_ptr_nonnull(c);
    plan.n_pops = ds_max(plan.n_pops, 1);
    c->plan = plan;
    c->calls = COHORT_NEW(c, uint8_t, plan.n_samples * plan.n_markers);
    c->role = COHORT_NEW(c, uint8_t, plan.n_samples);
    c->pop = COHORT_NEW(c, int32_t, plan.n_samples);
    c->markers = (ds_markers){.n = plan.n_markers, .at = COHORT_NEW(c, ds_marker, plan.n_markers)};
    c->task.pool = ds_pool_new(3);
    for (size_t i = 0; i < plan.n_samples; i++)
        c->pop[i] = i + plan.n_admixed < plan.n_samples ? (int32_t)(i % plan.n_pops) : -1;
    double *frequency = COHORT_NEW(c, double, plan.n_pops + 1);
    ds_random random = ds_random_new(plan.seed, 0);
    for (size_t j = 0; j < plan.n_markers; j++)
        draw_marker(c, j, frequency, &random);
    ds_geno_init(&c->geno, plan.n_samples);
    ck_assert(ds_geno_resize(&c->geno, plan.n_markers));
    cohort_pack(c);
    c->view = ds_view_all(&c->geno);
    return c;
}

void cohort_free(cohort *c)
{
    for (size_t i = 0; i < c->n_results; i++)
        ds_result_release(c->results[i]);
    ds_pool_free(c->task.pool);
    ds_text_free(&c->task.notes);
    ds_geno_free(&c->geno);
    ds_arena_free(&c->arena);
    free(c);
}

void cohort_pack(cohort *c)
{
    for (size_t j = 0; j < c->plan.n_markers; j++)
        ds_row_from_calls(ds_geno_row(&c->geno, j), cohort_call(c, j, 0), c->plan.n_samples);
}

static int draw_allele(int copies, ds_random *random)
{
    return ds_random_uniform(random) < copies / 2.0;
}

void cohort_make_child(cohort *c, size_t child, size_t mother, size_t father)
{
    ds_random random = ds_random_new(c->plan.seed, child + 1);
    for (size_t j = 0; j < c->plan.n_markers; j++) {
        const int a = *cohort_call(c, j, mother), b = *cohort_call(c, j, father);
        int copies = draw_allele(a, &random);
        copies += draw_allele(b, &random);
        *cohort_call(c, j, child) =
            (uint8_t)(a == DS_MISSING || b == DS_MISSING ? DS_MISSING : copies);
    }
    cohort_pack(c);
}

void cohort_make_copy(cohort *c, size_t copy, size_t original)
{
    for (size_t j = 0; j < c->plan.n_markers; j++)
        *cohort_call(c, j, copy) = *cohort_call(c, j, original);
    cohort_pack(c);
}

void cohort_degrade(cohort *c, size_t sample, bool pseudo_haploid, double missing)
{
    ds_random random = ds_random_new(c->plan.seed + 1, sample);
    for (size_t j = 0; j < c->plan.n_markers; j++) {
        uint8_t *call = cohort_call(c, j, sample);
        if (pseudo_haploid && *call == 1)
            *call = (uint8_t)(2 * draw_allele(1, &random));
        if (ds_random_uniform(&random) < missing)
            *call = DS_MISSING;
    }
    cohort_pack(c);
}

ds_result *cohort_result(cohort *c)
{
    ck_assert_uint_lt(c->n_results, DS_COUNT(c->results));
    return c->results[c->n_results++] = ds_result_new();
}

ds_roles cohort_roles(cohort *c)
{
    ds_result *result = cohort_result(c);
    ds_roles_add(result, c->role, c->plan.n_samples);
    return ds_roles_of(result);
}
