/* The answers of smartpca, ADMIXTURE, R and PLINK on public data, without QC. */
#include "core/ancestry/ancestry.h"
#include "core/cluster/tree.h"
#include "core/fstats/fst.h"
#include "core/pca/pca.h"
#include "core/qc/kinship.h"
#include "core/qc/prune.h"
#include "tests/support/cohort.h"
#include "tests/support/session.h"

#include <stdlib.h>

static void on_set(const char *set, size_t runs, void (*check)(session *s, const char *set))
{
    ds_options options = ds_options_default();
    options.no_qc = true;
    options.runs = runs;
    const test_path data = reference_path("data/%s/%s.bed", set, set);
    const test_path pops = reference_path("data/%s/%s.pops.tsv", set, set);
    session s;
    session_open(&s, data.text, pops.text, options);
    check(&s, set);
    session_close(&s);
}

static void on_both(void (*check)(session *s, const char *set))
{
    on_set("hapmap3", 1, check);
    on_set("wolves", 1, check);
}

static word_table expected(const char *set, const char *file)
{
    return read_words(reference_path("data/%s/expected/%s", set, file).text);
}

static void check_pca(session *s, const char *set)
{
    const ds_pca pca = ds_pca_of(session_get(s, DS_PCA, 0));
    word_table stats = expected(set, "twstats.txt"), vectors = expected(set, "smartpca.evec");
    ck_assert_uint_eq(pca.n_axes, 10);
    for (size_t a = 0; a < 10; a++) {
        double product = 0, squares = 0;
        for (size_t i = 0; i < pca.n_samples; i++) {
            product += pca.scores[i * 10 + a] * number_at(&vectors, i + 1, a + 1);
            squares += pow(number_at(&vectors, i + 1, a + 1), 2);
        }
        ASSERT_NEAR(fabs(product) / sqrt(squares), 1, 5e-4);
        ASSERT_NEAR(pca.eigenvalues[a] / number_at(&stats, a + 1, 1), 1, 1e-4);
        ASSERT_NEAR(pca.tw[a], number_at(&stats, a + 1, 3), 1e-3 + 1e-4 * fabs(pca.tw[a]));
    }
    word_table_free(&stats);
    word_table_free(&vectors);
}

REFERENCE_TEST(pca_equals_smartpca)
{
    on_both(check_pca);
}

static void check_admixture(session *s, const char *set)
{
    word_table runs = expected(set, "admixture/runs.tsv");
    for (size_t line = 1; line < runs.n_lines; line++) {
        const size_t k = (size_t)number_at(&runs, line, 0);
        const ds_ancestry fit = ds_ancestry_of(session_get(s, DS_ADMIXTURE, k));
        ck_assert_msg(fit.converged && fit.loglik > number_at(&runs, line, 2) - 1,
                      "%s at K=%zu reached %.2f", set, k, fit.loglik);
    }
    word_table_free(&runs);
}

REFERENCE_TEST(admixture_reaches_the_likelihoods_on_hapmap3)
{
    on_set("hapmap3", 1, check_admixture);
}

REFERENCE_TEST(admixture_reaches_the_likelihoods_on_wolves)
{
    on_set("wolves", 1, check_admixture);
}

/* A clade is known by the sum of a random tag for each of its samples. */
static void check_tree(session *s, const char *set)
{
    const ds_tree tree = ds_tree_of(session_get(s, DS_TREE, 0));
    const size_t n = tree.n_samples;
    word_table merges = expected(set, "hclust.ward.D.tsv");
    uint64_t *ours = ds_alloc(4 * n, sizeof *ours), *theirs = ours + 2 * n;
    ck_assert_ptr_nonnull(ours);
    ds_random random = {0};
    for (size_t i = 0; i < n; i++)
        ours[i] = theirs[i] = ds_random_bits(&random);
    for (size_t m = 0; m + 1 < n; m++) {
        for (size_t side = 0; side < 2; side++) {
            const double node = number_at(&merges, m + 1, side);
            ours[n + m] += ours[tree.children[2 * m + side]];
            theirs[n + m] += theirs[node < 0 ? (size_t)-node - 1 : n + (size_t)node - 1];
        }
    }
    for (size_t m = 0; m + 1 < n; m++) {
        size_t same = 0;
        while (same + 1 < n && ours[n + same] != theirs[n + m])
            same++;
        ck_assert_msg(same + 1 < n, "%s lacks R's merge %zu", set, m + 1);
        ASSERT_NEAR(tree.height[same] / (2 * number_at(&merges, m + 1, 2)), 1, 2e-6);
    }
    free(ours);
    word_table_free(&merges);
}

REFERENCE_TEST(the_tree_equals_hclust)
{
    on_both(check_tree);
}

static void check_fst(session *s, const char *set)
{
    const ds_fst fst = ds_fst_of(session_get(s, DS_FST, 0));
    word_table pairs = expected(set, "smartpca.fst.tsv");
    for (size_t line = 1; line < pairs.n_lines; line++) {
        const size_t at =
            (size_t)ds_names_find(&s->scope->pops.levels, pairs.lines[line][0]) * fst.n_pops +
            (size_t)ds_names_find(&s->scope->pops.levels, pairs.lines[line][1]);
        ASSERT_NEAR(fst.fst[at], number_at(&pairs, line, 2), 1e-5);
        ASSERT_NEAR(fst.se[at], number_at(&pairs, line, 3), 1e-6 + 0.01 * fst.se[at]);
    }
    word_table_free(&pairs);
}

REFERENCE_TEST(fst_equals_smartpca)
{
    on_both(check_fst);
}

static void check_kinship(session *s, const char *set)
{
    const ds_kinship kinship = ds_kinship_of(session_get(s, DS_KINSHIP, 0));
    word_table pairs = expected(set, "plink2.kin0.gz");
    size_t n_close = 0;
    for (size_t line = 1; line < pairs.n_lines; line++) {
        if (ds_kinship_degree(number_at(&pairs, line, 7)) > 3)
            continue;
        const uint32_t later = (uint32_t)ds_names_find(&s->data->samples.ids, pairs.lines[line][1]);
        const uint32_t earlier =
            (uint32_t)ds_names_find(&s->data->samples.ids, pairs.lines[line][3]);
        size_t p = 0;
        while (p < kinship.n_pairs &&
               (kinship.pairs[2 * p] != earlier || kinship.pairs[2 * p + 1] != later))
            p++;
        ck_assert_uint_lt(p, kinship.n_pairs);
        ASSERT_NEAR(kinship.kinship[p], number_at(&pairs, line, 7), 1e-6);
        ASSERT_NEAR(kinship.ibs0[p], number_at(&pairs, line, 6), 1e-6);
        n_close++;
    }
    ck_assert_uint_eq(n_close, kinship.n_pairs);
    word_table_free(&pairs);
}

REFERENCE_TEST(kinship_equals_plink)
{
    on_both(check_kinship);
}

/* PLINK 2 scans in another order and keeps 600 of these markers, so only the number can agree. */
REFERENCE_TEST(pruning_keeps_about_as_many_as_plink)
{
    ds_options options = ds_options_default();
    options.maf = 0.05;
    const test_path data = reference_path("data/kg_chr20_phased/kg_chr20.vcf.gz");
    session s;
    session_open(&s, data.text, NULL, options);
    ASSERT_NEAR(ds_pruned_of(session_get(&s, DS_PRUNE, 0)).n_markers, 600, 60);
    session_close(&s);
}

REFERENCE_TEST(three_megabases_make_no_relatives_of_unrelated_people)
{
    const test_path data = reference_path("data/kg_chr20_phased/paint60.phase");
    session s;
    session_open(&s, data.text, NULL, ds_options_default());
    ck_assert_uint_eq(ds_roles_of(session_get(&s, DS_PANEL, 0)).n_fitted, 60);
    session_close(&s);
}
