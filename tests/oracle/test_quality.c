/* The answers of PLINK, twstats, cmdscale and smartpca's projection, and the defaults on hard data.
 */
#include "core/cluster/distance.h"
#include "core/pca/pca.h"
#include "core/qc/hardy.h"
#include "core/qc/relations.h"
#include "tests/support/cohort.h"
#include "tests/support/session.h"

#include <string.h>

typedef struct {
    const char *name, *file;
} data_set;

static const data_set SETS[] = {{"wolves", "wolves.bed"},
                                {"hapmap3", "hapmap3.bed"},
                                {"hapmap2_trios", "hapmap2_trios.ped.gz"},
                                {"anolis", "anolis.vcf.gz"}};

static void on_sets(size_t n_sets, void (*check)(session *s, const char *set))
{
    ds_options options = ds_options_default();
    options.no_qc = true;
    options.min_kinship = -1000;
    for (size_t i = 0; i < n_sets; i++) {
        const test_path data = reference_path("data/%s/%s", SETS[i].name, SETS[i].file);
        session s;
        session_open(&s, data.text, NULL, options);
        check(&s, SETS[i].name);
        session_close(&s);
    }
}

static word_table expected(const char *set, const char *file)
{
    return read_words(reference_path("data/%s/expected/%s", set, file).text);
}

static void check_markers(session *s, const char *set)
{
    const ds_result *result = session_get(s, DS_HARDY, 0);
    const ds_qc qc = ds_qc_of(result);
    word_table frequencies = expected(set, "plink2.afreq.gz"),
               missing = expected(set, "plink2.vmiss.gz");
    word_table hardy = expected(set, "plink2.hardy.gz"), samples = expected(set, "plink2.smiss");
    ck_assert_uint_eq(qc.n_markers + 1, hardy.n_lines);
    for (size_t j = 0; j < qc.n_markers; j++) {
        const double p = number_at(&hardy, j + 1, 9), alternate = number_at(&frequencies, j + 1, 4);
        const bool counts_alternate =
            s->data->markers.at[j].counted != frequencies.lines[j + 1][2][0];
        ASSERT_NEAR(1 - qc.marker_call_rate[j], number_at(&missing, j + 1, 4), 1e-6);
        if (qc.marker_call_rate[j] > 0) {
            ASSERT_NEAR(qc.frequency[j], counts_alternate ? alternate : 1 - alternate, 1e-6);
            ASSERT_NEAR(ds_hardy_of(result).p[j], p, 1e-5 * p);
        }
    }
    size_t last = 0;
    while (samples.lines[0][last + 1])
        last++;
    for (size_t i = 0; i < qc.n_samples; i++)
        ASSERT_NEAR(1 - qc.call_rate[i], number_at(&samples, i + 1, last), 1e-6);
    word_table_free(&frequencies);
    word_table_free(&missing);
    word_table_free(&hardy);
    word_table_free(&samples);
}

REFERENCE_TEST(frequencies_missingness_and_hardy_weinberg_equal_plink)
{
    on_sets(4, check_markers);
}

static void check_inbreeding(session *s, const char *set)
{
    const ds_hardy hardy = ds_hardy_of(session_get(s, DS_HARDY, 0));
    word_table het = expected(set, "plink2.het");
    for (size_t i = 0; i < hardy.n_samples; i++)
        ASSERT_NEAR(hardy.inbreeding[i], number_at(&het, i + 1, 5), 2e-6);
    word_table_free(&het);
}

REFERENCE_TEST(inbreeding_equals_plink)
{
    on_sets(3, check_inbreeding);
}

/* The place of the pair that words 1 and 3 of a line name, or the number of pairs. */
static size_t find_pair(const session *s, const ds_kinship *kinship, char **words)
{
    const size_t a = (size_t)ds_names_find(&s->data->samples.ids, words[1]),
                 b = (size_t)ds_names_find(&s->data->samples.ids, words[3]);
    const uint64_t wanted = (uint64_t)ds_min(a, b) << 32 | ds_max(a, b);
    for (size_t low = 0, high = kinship->n_pairs; low < high;) {
        const size_t middle = (low + high) / 2;
        const uint64_t found =
            (uint64_t)kinship->pairs[2 * middle] << 32 | kinship->pairs[2 * middle + 1];
        if (found == wanted)
            return middle;
        *(found < wanted ? &low : &high) = middle + (found < wanted);
    }
    return kinship->n_pairs;
}

static void check_pairs(session *s, const char *set)
{
    const ds_result *result = session_get(s, DS_RELATIONS, 0);
    const ds_kinship kinship = ds_kinship_of(result);
    word_table king = expected(set, "plink2.kin0.gz"), genome = expected(set, "plink1.genome.gz");
    size_t n_compared = 0;
    for (size_t line = 1; line < king.n_lines; line++) {
        const size_t p = find_pair(s, &kinship, king.lines[line]);
        const double value = number_at(&king, line, 7);
        ASSERT_NEAR(p<kinship.n_pairs, value> - 1000, 0);
        if (p < kinship.n_pairs)
            ASSERT_NEAR(kinship.kinship[p], value, 1e-5 * fmax(0.1, fabs(value)));
    }
    for (size_t line = 1; line < genome.n_lines; line++) {
        const size_t p = find_pair(s, &kinship, genome.lines[line]);
        for (size_t z = 0; p < kinship.n_pairs && z < 3; z++, n_compared++)
            ASSERT_NEAR(ds_relations_of(result).ibd[3 * p + z], number_at(&genome, line, 6 + z),
                        1e-4);
    }
    ck_assert_uint_gt(n_compared, 2 * genome.n_lines);
    word_table_free(&king);
    word_table_free(&genome);
}

REFERENCE_TEST(kinship_and_ibd_of_all_pairs_equal_plink)
{
    on_sets(4, check_pairs);
}

static void check_distances(session *s, const char *set)
{
    const float *triangle = ds_distances_of(session_get(s, DS_DISTANCE, 0));
    word_table printed = expected(set, "plink1.mdist.gz");
    for (size_t i = 1; i < s->scope->n_samples; i++)
        for (size_t j = 0; j < i; j++)
            ASSERT_NEAR(triangle[ds_triangle_index(i, j)], number_at(&printed, i, j), 1.1e-6);
    word_table_free(&printed);
}

REFERENCE_TEST(distances_equal_plink)
{
    on_sets(4, check_distances);
}

/* Asserts each score of the table, whose samples start at line 1, up to the sign of its axis. */
static void assert_scores(const ds_pca *pca, const word_table *table, double tolerance)
{
    for (size_t a = 0; a < pca->n_axes; a++) {
        double product = 0;
        for (size_t i = 0; i < pca->n_samples; i++)
            product += pca->scores[i * pca->n_axes + a] * number_at(table, i + 1, a + 1);
        for (size_t i = 0; i < pca->n_samples; i++)
            ASSERT_NEAR(copysign(1, product) * pca->scores[i * pca->n_axes + a],
                        number_at(table, i + 1, a + 1), tolerance);
    }
}

static void check_mds(session *s, const char *set)
{
    const ds_pca mds = ds_pca_of(session_get(s, DS_MDS, 0));
    word_table points = expected(set, "cmdscale.tsv"), values = expected(set, "cmdscale.eig");
    ck_assert_uint_eq(mds.n_axes, 10);
    assert_scores(&mds, &points, 2e-5);
    for (size_t a = 0; a < 10; a++)
        ASSERT_NEAR(mds.eigenvalues[a] / number_at(&values, a, 0), 1, 1e-5);
    word_table_free(&points);
    word_table_free(&values);
}

REFERENCE_TEST(mds_equals_cmdscale)
{
    on_sets(2, check_mds);
}

static void check_tracy_widom(session *s, const char *set)
{
    const ds_pca pca = ds_pca_of(session_get(s, DS_PCA, 0));
    word_table stats = expected(set, "twstats.txt");
    for (size_t a = 0; a < 10; a++) {
        ASSERT_NEAR(pca.tw[a], number_at(&stats, a + 1, 3), 1e-3 + 1e-4 * fabs(pca.tw[a]));
        ASSERT_NEAR(pca.p[a], number_at(&stats, a + 1, 4), 1e-3); /* it interpolates in a table */
    }
    word_table_free(&stats);
}

REFERENCE_TEST(tracy_widom_equals_twstats)
{
    on_sets(4, check_tracy_widom);
}

REFERENCE_TEST(unstretched_projection_equals_lsqproject)
{
    ds_options options = ds_options_default();
    options.no_qc = options.no_stretch = true;
    options.pcs = 4;
    const test_path data = reference_path("data/hapmap3_lowcov/hapmap3_lowcov.geno");
    session s;
    session_open(&s, data.text, NULL, options);
    uint8_t is_reference[190] = {0};
    memset(is_reference, 1, 160);
    s.scope = ds_study_scope_with_reference(s.study, s.scope, is_reference);
    const ds_pca pca = ds_pca_of(session_get(&s, DS_PCA, 0));
    word_table vectors = expected("hapmap3_lowcov", "smartpca_lsqproject.evec");
    assert_scores(&pca, &vectors, 1e-3);
    word_table_free(&vectors);
    session_close(&s);
}

REFERENCE_TEST(degraded_samples_reach_their_own_population_by_default)
{
    enum { POPS = 4, EACH = 40, AXES = 3, DEGRADED = 5 };
    const test_path data = reference_path("data/hapmap3_lowcov/hapmap3_lowcov.geno");
    session s;
    session_open(&s, data.text, NULL, ds_options_default());
    const ds_pca pca = ds_pca_of(session_get(&s, DS_PCA, 0));
    double centres[POPS][AXES] = {{0}}, reach = 0;
    for (size_t i = 0; i < 190; i++) {
        ck_assert(isfinite(pca.scores[i * pca.n_axes]));
        for (size_t a = 0; i < POPS * EACH && a < AXES; a++)
            centres[i / EACH][a] += pca.scores[i * pca.n_axes + a] / EACH;
    }
    for (size_t i = 0; i < POPS * DEGRADED; i++) {
        const double *at = pca.scores + (POPS * EACH + i) * pca.n_axes,
                     *own = centres[i / DEGRADED];
        double gaps[POPS] = {0}, along = 0, length = 0;
        for (size_t a = 0; a < AXES; a++) {
            for (size_t p = 0; p < POPS; p++)
                gaps[p] += pow(at[a] - centres[p][a], 2);
            along += at[a] * own[a];
            length += own[a] * own[a];
        }
        for (size_t p = 0; p < POPS; p++)
            ck_assert_msg(gaps[i / DEGRADED] <= gaps[p],
                          "degraded sample %zu is nearer population %zu", i, p);
        reach += along / length / (POPS * DEGRADED);
    }
    ASSERT_NEAR(reach, 1, 0.1);
    session_close(&s);
}
