#include "core/qc/hardy.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "core/qc/relations.h"
#include "core/qc/screens.h"
#include "tests/support/cohort.h"

#include <string.h>

static const ds_result *control(cohort *c)
{
    static const ds_qc_rules automatic = {false, NAN, NAN, NAN, .hwe = NAN};
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_qc_run(&c->view, &automatic, &c->task, result), &c->task);
    c->view.ploidy = ds_qc_of(result).ploidy;
    return result;
}

TEST(poor_samples_are_projected_and_poor_markers_left_out)
{
    cohort *c = cohort_new((cohort_plan){60, 1000, .missing = 0.01});
    for (size_t i = 0; i < 60; i++) {
        *cohort_call(c, 0, i) = DS_MISSING;
        *cohort_call(c, 1, i) = i % 2 ? DS_MISSING : 1;
        *cohort_call(c, 2, i) = 2;
        *cohort_call(c, 3, i) = i == 30;
    }
    cohort_degrade(c, 0, false, 0.5);
    cohort_degrade(c, 1, true, 0.7);
    cohort_degrade(c, 2, false, 1);
    const ds_result *result = control(c);
    const ds_qc qc = ds_qc_of(result);
    const uint8_t roles[] = {DS_LOW_CALL_RATE, DS_PSEUDO_HAPLOID, DS_NO_CALLS, DS_FITTED};
    const uint8_t statuses[] = {DS_MARKER_UNCALLED, DS_MARKER_LOW_CALL_RATE, DS_MARKER_MONOMORPHIC,
                                DS_MARKER_RARE, DS_MARKER_PASSED};
    ck_assert_mem_eq(ds_roles_of(result).role, roles, sizeof roles);
    ck_assert_mem_eq(qc.marker_status, statuses, sizeof statuses);
    ck_assert_uint_eq(ds_roles_of(result).n_fitted, 57);
    ck_assert_uint_eq(qc.n_passed, 996);
    ck_assert_uint_eq(qc.ploidy[1], 1);
    cohort_free(c);
}

TEST(a_sparse_pseudo_haploid_set_keeps_most_samples_and_markers)
{
    cohort *c = cohort_new((cohort_plan){100, .n_markers = 2000});
    for (size_t i = 0; i < 100; i++)
        cohort_degrade(c, i, true, i < 50 ? 0.4 : 0.9);
    const ds_result *result = control(c);
    ck_assert_uint_eq(ds_roles_of(result).n_fitted, 50);
    ck_assert(!ds_qc_of(result).is_sparse);
    ck_assert_uint_gt(ds_qc_of(result).n_passed, 1000);
    ck_assert_ptr_nonnull(strstr(c->task.notes.bytes, "best covered"));
    cohort_free(c);
}

TEST(the_end_of_a_range_of_inbreeding_is_still_diploid)
{
    cohort *c = cohort_new((cohort_plan){30, .n_markers = 2000});
    cohort_degrade(c, 0, true, 0);
    cohort_degrade(c, 1, true, 0);
    for (size_t j = 0; j < 5; j++)
        *cohort_call(c, j, 1) = 1;
    cohort_pack(c);
    ck_assert_uint_eq(ds_qc_of(control(c)).ploidy[0], 2);
    cohort_free(c);
}

static ds_pruned prune(cohort *c)
{
    ds_result *result = cohort_result(c);
    const float *frequency = ds_qc_of(control(c)).frequency;
    ASSERT_OK(ds_prune(&c->view, &c->markers, frequency, NAN, &c->task, result), &c->task);
    return ds_pruned_of(result);
}

TEST(pruning_drops_the_later_of_twins_within_a_window)
{
    enum { N = 300 };
    cohort *c = cohort_new((cohort_plan){N, .n_markers = 1500});
    memcpy(cohort_call(c, 1499, 0), cohort_call(c, 1400, 0), N);
    for (size_t j = 30; j < 1400; j += 10)
        memcpy(cohort_call(c, j + 3, 0), cohort_call(c, j - 30, 0), N);
    cohort_pack(c);
    const ds_pruned kept = prune(c);
    ck_assert_uint_eq(kept.n_markers, 1500 - 137);
    for (size_t i = 0; i < kept.n_markers; i++)
        ASSERT_NEAR(kept.markers[i] % 10 == 3 && kept.markers[i] > 30 && kept.markers[i] < 1400,
                    false, 0);
    cohort_free(c);
}

TEST(few_samples_are_thinned_by_distance)
{
    cohort *c = cohort_new((cohort_plan){12, .n_markers = 1000});
    for (size_t j = 0; j < 1000; j++)
        c->markers.at[j].position = 25000 * (int64_t)(j + 1);
    ck_assert_uint_eq(prune(c).n_markers, 250);
    cohort_free(c);
}

static ds_roles unrelated(cohort *c, ds_kinship *kinship)
{
    const ds_result *qc = control(c);
    const ds_roles before = ds_roles_of(qc);
    ds_result *pairs = cohort_result(c), *panel = cohort_result(c);
    ASSERT_OK(ds_kinship_run(&c->view, ds_qc_of(qc).frequency, NAN, &c->task, pairs), &c->task);
    *kinship = ds_kinship_of(pairs);
    ASSERT_OK(ds_unrelated_set(&before, kinship, &c->task, panel), &c->task);
    return ds_roles_of(panel);
}

static void check_family(cohort_plan plan)
{
    cohort *c = cohort_new(plan);
    cohort_make_child(c, 10, 0, 2);
    cohort_make_child(c, 12, 10, 4);
    cohort_make_child(c, 14, 12, 6);
    cohort_make_copy(c, 21, 1);
    ds_kinship kinship;
    const ds_roles roles = unrelated(c, &kinship);
    static const unsigned expected[][3] = {
        {0, 10, 1}, {0, 12, 2}, {0, 14, 3}, {1, 21, 0},  {2, 10, 1},  {2, 12, 2}, {2, 14, 3},
        {4, 12, 1}, {4, 14, 2}, {6, 14, 1}, {10, 12, 1}, {10, 14, 2}, {12, 14, 1}};
    ck_assert_uint_eq(kinship.n_pairs, DS_COUNT(expected));
    for (size_t i = 0; i < DS_COUNT(expected); i++) {
        ck_assert_mem_eq(kinship.pairs + 2 * i, expected[i], 2 * sizeof(uint32_t));
        ck_assert_uint_eq(ds_kinship_degree(kinship.kinship[i]), expected[i][2]);
    }
    ck_assert_uint_eq(roles.n_fitted, plan.n_samples - 4);
    ck_assert(roles.role[10] == DS_RELATIVE && roles.role[21] == DS_DUPLICATE);
    ck_assert_int_eq(roles.relative[21], 1);
    ck_assert_int_eq(roles.relative[14], 6);
    ASSERT_NEAR(roles.relatedness[10], 1, 0.05);
    cohort_free(c);
}

TEST(a_family_is_found_and_its_founders_fitted)
{
    check_family((cohort_plan){50, 20000, 2, .drift = 0.05, .missing = 0.02});
}

TEST(the_screen_for_large_data_finds_the_same_family)
{
    check_family((cohort_plan){1520, 17500, 2, .drift = 0.05});
}

TEST(chance_kinship_on_few_markers_projects_nobody)
{
    cohort *c = cohort_new((cohort_plan){200, .n_markers = 150});
    ds_kinship kinship;
    ck_assert_uint_eq(unrelated(c, &kinship).n_fitted, 200);
    ck_assert_uint_gt(kinship.n_pairs, 100);
    cohort_free(c);
}

TEST(one_large_family_is_fitted_whole)
{
    cohort *c = cohort_new((cohort_plan){25, .n_markers = 4000});
    for (size_t i = 2; i < 25; i++)
        cohort_make_child(c, i, 0, 1);
    ds_kinship kinship;
    ck_assert_uint_eq(unrelated(c, &kinship).n_fitted, 25);
    ck_assert_ptr_nonnull(strstr(c->task.notes.bytes, "relatives are fitted too"));
    cohort_free(c);
}

TEST(the_exact_test_has_its_textbook_values)
{
    ASSERT_NEAR(ds_hardy_p((ds_counts){200, 118, 82}) / 7.2e-21, 1, 0.01);
    ASSERT_NEAR(ds_hardy_excess_p((ds_counts){200, 118, 82}), 1, 1e-12);
    ASSERT_NEAR(ds_hardy_excess_p((ds_counts){3, 3, 0}), 0.4, 1e-12); /* 8 of 20 orders */
    ASSERT_NEAR(ds_hardy_p((ds_counts){100000, 50000, 50000}), 0, 0);
    ck_assert(isnan(ds_hardy_p((ds_counts){0})) && ds_hardy_p((ds_counts){50, 0, 0}) == 1);
}

static size_t count_with_excess(cohort *c)
{
    const ds_qc qc = ds_qc_of(control(c));
    size_t n = 0;
    for (size_t j = 0; j < qc.n_markers; j++)
        n += qc.marker_status[j] == DS_MARKER_EXCESS_HETS;
    return n;
}

TEST(hardy_weinberg_removes_bad_assays_but_never_structure)
{
    enum { N = 200 };
    cohort *c = cohort_new((cohort_plan){N, 2000, 2, .drift = 0.6});
    memset(cohort_call(c, 7, 0), 1, N);
    cohort_pack(c);
    ck_assert_uint_eq(count_with_excess(c), 1);
    for (size_t hybrid = 20; hybrid < N; hybrid++)
        cohort_make_child(c, hybrid, hybrid % 10 * 2, hybrid % 7 * 2 + 1);
    ck_assert_uint_eq(count_with_excess(c), 0);
    ck_assert_ptr_nonnull(strstr(c->task.notes.bytes, "as hybrids"));
    cohort_free(c);
}

TEST(a_locus_keeps_its_best_called_marker)
{
    ds_marker at[] = {{.position = 5},
                      {.position = 40},
                      {.position = 80},
                      {.position = 5000},
                      {.position = 9, .chrom = 1},
                      {.chrom = 2},
                      {.chrom = 2}};
    static const float call_rate[] = {0.8F, 0.9F, 0.9F, 0.1F, 0.1F, 1, 1};
    static const uint8_t expected[7] = {DS_MARKER_SAME_LOCUS, DS_MARKER_PASSED,
                                        DS_MARKER_SAME_LOCUS};
    const ds_view ordered = {.n_markers = 7, .markers = (const uint32_t[]){0, 1, 2, 3, 4, 5, 6}};
    uint8_t status[7] = {0};
    ds_task task = {0};
    ds_screen_loci(&ordered, &(ds_markers){7, .at = at}, call_rate, &task, status);
    ck_assert_mem_eq(status, expected, sizeof status);
    ds_text_free(&task.notes);
}

TEST(pseudo_haploid_relatives_are_found_where_the_overlap_allows)
{
    enum { N = 40, HAPLOIDS = 32 };
    cohort *c = cohort_new((cohort_plan){N, 60000, 2, .drift = 0.15});
    cohort_make_child(c, 4, 0, 2);
    cohort_make_copy(c, 3, 1);
    cohort_make_child(c, 7, 5, 35);
    cohort_make_copy(c, 12, 10);
    for (size_t i = 0; i < HAPLOIDS; i++)
        cohort_degrade(c, i, true, i == 10 || i == 12 ? 0.98 : 0.5);
    ds_kinship kinship;
    const ds_roles roles = unrelated(c, &kinship);
    static const unsigned expected[][3] = {{0, 4, 1}, {1, 3, 0}, {2, 4, 1}, {5, 7, 1}, {7, 35, 1}};
    ck_assert_uint_eq(kinship.n_pairs, DS_COUNT(expected));
    for (size_t i = 0; i < DS_COUNT(expected); i++) {
        ck_assert_mem_eq(kinship.pairs + 2 * i, expected[i], 2 * sizeof(uint32_t));
        ASSERT_NEAR(kinship.kinship[i], expected[i][2] ? 0.25 : 0.5, 0.03);
    }
    ck_assert(roles.role[3] == DS_DUPLICATE && roles.role[4] == DS_RELATIVE);
    cohort_free(c);
}

TEST(siblings_are_told_from_parents_and_make_one_family)
{
    cohort *c = cohort_new((cohort_plan){80, .n_markers = 10000});
    cohort_make_child(c, 12, 10, 11);
    cohort_make_child(c, 13, 10, 11);
    cohort_make_copy(c, 1, 0);
    ds_result *pairs = cohort_result(c), *result = cohort_result(c);
    ASSERT_OK(ds_kinship_run(&c->view, NULL, NAN, &c->task, pairs), &c->task);
    ASSERT_OK(ds_relations_run(&c->view, pairs, &c->task, result), &c->task);
    const ds_relations relations = ds_relations_of(result);
    static const uint8_t expected[] = {DS_SAME,         DS_PARENT_CHILD, DS_PARENT_CHILD,
                                       DS_PARENT_CHILD, DS_PARENT_CHILD, DS_SIBLINGS};
    ck_assert_uint_eq(ds_kinship_of(result).n_pairs, sizeof expected);
    ck_assert_mem_eq(relations.relation, expected, sizeof expected);
    ASSERT_NEAR(relations.ibd[15], 0.25, 0.05);
    ck_assert(relations.n_families == 2 && relations.family[11] == 0 && relations.family[1] == 1 &&
              relations.family[2] == -1);
    ck_assert_uint_eq(relations.n_background, 64 * 63 / 2);
    cohort_free(c);
}

TEST(chance_pairs_in_a_crowd_do_not_grow_with_its_square)
{
    enum { N = 5100 };
    cohort *c = cohort_new((cohort_plan){N, .n_markers = 256});
    cohort_make_copy(c, 1, 0);
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_kinship_run(&c->view, NULL, NAN, &c->task, result), &c->task);
    const ds_kinship kinship = ds_kinship_of(result);
    ck_assert(kinship.n_pairs > 0 && kinship.n_pairs < N && kinship.kinship[0] == 0.5);
    cohort_free(c);
}
