/* The answers of ChromoPainter and of the badMIXTURE package. */
#include "core/paint/badmixture.h"
#include "tests/support/cohort.h"
#include "tests/support/session.h"

#include <string.h>

REFERENCE_TEST(unlinked_chunks_equal_chromopainter)
{
    enum { N = 60, M = 6441, HEADER_LINES = 3 };
    word_table phase = read_words(reference_path("data/kg_chr20_phased/paint60.phase").text);
    word_table chunks =
        read_words(reference_path("data/kg_chr20_phased/expected/unlinked.chunkcounts.out").text);
    cohort *c = cohort_new((cohort_plan){N, .n_markers = M});
    memset(c->calls, 0, N * M);
    for (size_t haplotype = 0; haplotype < 2 * N; haplotype++)
        for (size_t j = 0; j < M; j++)
            if (phase.lines[HEADER_LINES + haplotype][0][j] == '1')
                ++*cohort_call(c, j, haplotype / 2);
    cohort_pack(c);
    const ds_roles roles = cohort_roles(c);
    ds_result *result = cohort_result(c);
    ASSERT_OK(ds_paint_samples(&c->view, &roles, 0.001, &c->task, result), &c->task);
    for (size_t at = 0; at < N * N; at++) {
        const double expected = number_at(&chunks, 1 + at / N, 1 + at % N);
        ASSERT_NEAR(ds_painting_of(result).chunks[at], expected, 1e-5 * expected);
    }
    cohort_free(c);
    word_table_free(&phase);
    word_table_free(&chunks);
}

enum { GROUPS = 12, K = 11 };

static void assert_table(const double *got, size_t n_rows, const char *scenario, int rounds,
                         const char *kind)
{
    word_table table =
        read_words(reference_path("data/badmixture_scenarios/expected/%s.remself%d.%s.tsv.gz",
                                  scenario, rounds, kind)
                       .text);
    ck_assert_uint_eq(table.n_lines, n_rows + 1);
    for (size_t at = 0; at < n_rows * GROUPS; at++)
        ASSERT_NEAR(got[at], number_at(&table, 1 + at / GROUPS, 1 + at % GROUPS), 1e-8);
    word_table_free(&table);
}

static void check_scenario(const char *scenario)
{
    word_table counts =
        read_words(reference_path("data/badmixture_scenarios/%s.chunkcounts.out", scenario).text);
    word_table ids = read_words(reference_path("data/badmixture_scenarios/%s.ids", scenario).text);
    word_table shares =
        read_words(reference_path("data/badmixture_scenarios/%s.11.Q", scenario).text);
    const size_t n = ids.n_lines, skipped = counts.n_lines - n;
    const char *const *names = (const char *const *)counts.lines[skipped - 1] + 1;
    cohort *c = cohort_new((cohort_plan){n, .n_markers = 1});
    double *chunks = COHORT_NEW(c, double, n *GROUPS), *q = COHORT_NEW(c, double, n *K);
    for (size_t i = 0; i < n; i++) {
        for (size_t g = 0; g < GROUPS; g++) {
            chunks[i * GROUPS + g] = number_at(&counts, skipped + i, 1 + g);
            c->pop[i] = strcmp(names[g], ids.lines[i][1]) == 0 ? (int32_t)g : c->pop[i];
        }
        for (size_t a = 0; a < K; a++)
            q[i * K + a] = number_at(&shares, i, a);
    }
    ds_result *palettes = cohort_result(c);
    ASSERT_OK(
        ds_palettes_add(palettes, chunks, n, &(ds_donors){GROUPS, c->pop, names, false}, &c->task),
        &c->task);
    for (int rounds = 0; rounds <= 10; rounds += 10) {
        ds_result *result = cohort_result(c);
        ASSERT_OK(ds_badmixture_fit(palettes, &(ds_ancestry){n, K, .q = q}, NULL, rounds > 0,
                                    &c->task, result),
                  &c->task);
        assert_table(ds_badmixture_of(result).ancestral, K, scenario, rounds, "palettes");
        assert_table(ds_badmixture_of(result).residuals, n, scenario, rounds, "residuals");
    }
    cohort_free(c);
    word_table_free(&counts);
    word_table_free(&ids);
    word_table_free(&shares);
}

REFERENCE_TEST(the_fit_equals_the_badmixture_package)
{
    check_scenario("recent");
    check_scenario("marginalisation");
    check_scenario("remnants");
}
