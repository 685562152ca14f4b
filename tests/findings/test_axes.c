#include "core/findings/axes.h"
#include "tests/support/cohort.h"

#include <stdio.h>
#include <string.h>

enum { N = 160, M = 4000 };

static cohort *two_populations(uint64_t seed)
{
    return cohort_new((cohort_plan){N, M, 2, .drift = 0.05, .seed = seed});
}

/* The table has a plate for each half of the file, and a region that is the population. Frees the
 * cohort, and gives each finding's kind, component and subject. */
static test_path find(cohort *c, const char *plate_heading)
{
    const char *plates[N], *regions[N];
    uint32_t samples[N];
    double call_rate[N] = {0};
    for (uint32_t i = 0; i < N; i++) {
        plates[i] = i < N / 2 ? "p1" : "p2";
        regions[i] = c->pop[i] ? "north" : "south";
        samples[i] = i;
        for (size_t j = 0; j < M; j++)
            call_rate[i] += (*cohort_call(c, j, i) != DS_MISSING) / (double)M;
    }
    ds_column columns[] = {{.name = (char *)plate_heading}, {.name = (char *)"region"}};
    ck_assert(ds_factor_init(&columns[0].values, plates, N) &&
              ds_factor_init(&columns[1].values, regions, N));
    ck_assert_int_eq(ds_names_add(&c->markers.chroms, "7"), 0);
    cohort_pack(c);
    const ds_roles roles = cohort_roles(c);
    ds_result *pca = cohort_result(c), *findings = cohort_result(c);
    ASSERT_OK(
        ds_pca_run(&c->view, &roles, &(ds_pca_settings){5, .call_rate = call_rate}, &c->task, pca),
        &c->task);
    const ds_samples table = {N, .n_columns = 2, .columns = columns};
    ds_finding_list list = {0};
    ds_find_driving_regions(pca, &c->markers, &c->arena, &list);
    ds_find_artefacts(pca,
                      &(ds_sample_facts){c->role, &columns[1].values, call_rate, &table, samples},
                      &c->arena, &list);
    ASSERT_OK(ds_findings_finish(&list, &c->task, findings), &c->task);
    test_path summary = {""};
    for (size_t i = 0; i < ds_findings_count(findings); i++) {
        const ds_finding f = ds_finding_at(findings, i);
        const size_t length = strlen(summary.text);
        snprintf(summary.text + length, sizeof summary.text - length, "%s %zu %s;", f.kind, f.axis,
                 f.subject);
    }
    ds_factor_free(&columns[0].values);
    ds_factor_free(&columns[1].values);
    ds_names_free(&c->markers.chroms);
    cohort_free(c);
    return summary;
}

#define ASSERT_FINDS(c, heading, expected)                                                         \
    do {                                                                                           \
        const test_path found = find(c, heading);                                                  \
        ck_assert_str_eq(found.text, expected);                                                    \
    } while (0)

TEST(ancestry_alone_gives_no_finding)
{
    for (uint64_t seed = 0; seed < 10; seed++)
        ASSERT_FINDS(two_populations(seed), "plate", "");
}

TEST(an_inversion_is_found_where_it_lies)
{
    cohort *c = two_populations(1);
    for (size_t j = 1001; j < 1040; j++)
        memcpy(cohort_call(c, j, 0), cohort_call(c, 1000, 0), N);
    ASSERT_FINDS(c, "plate", "region 2 7:200.4-207.6 Mb;");
}

static cohort *with_dropout(bool also_missing)
{
    cohort *c = two_populations(2);
    for (size_t i = 0; i < N / 2; i++) {
        for (size_t j = 0; j < M; j += 8)
            *cohort_call(c, j, i) = *cohort_call(c, j, i) == 1 ? 0 : *cohort_call(c, j, i);
        if (also_missing)
            cohort_degrade(c, i, false, 0.1);
    }
    return c;
}

TEST(a_batch_is_found_under_any_heading_and_so_is_missingness)
{
    ASSERT_FINDS(with_dropout(false), "Plate ID", "batch 2 Plate ID;");
    ASSERT_FINDS(with_dropout(true), "box", "missingness 2 call_rate;batch 2 box;");
}
