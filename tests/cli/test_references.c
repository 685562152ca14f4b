#include "core/pca/pca.h"
#include "tests/support/cohort.h"
#include "tests/support/program.h"
#include "tests/support/session.h"

#include <stdlib.h>

#define FIXTURE "tests/cli/reference-v1.axes"
#define VCF_HEADER "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
#define AT(name) scratch_path(name).text

enum { N_PANEL = 60, N_NEW = 4, N_MARKERS = 1500 };

/* The last N_NEW samples lack every third marker, and the very last is pseudo-haploid. */
static cohort *make_cohort(void)
{
    cohort *c = cohort_new((cohort_plan){N_PANEL + N_NEW, N_MARKERS, 3, 2, 0.15, 0, 7});
    cohort_degrade(c, N_PANEL + N_NEW - 1, true, 0.3);
    for (size_t j = 0; j < N_MARKERS; j += 3)
        for (size_t i = N_PANEL; i < N_PANEL + N_NEW; i++)
            *cohort_call(c, j, i) = DS_MISSING;
    return c;
}

/* A foreign file is shuffled, omits the missing third, and swaps and flips alleles. */
static void write_vcf(const char *path, const cohort *c, size_t first, size_t end, bool foreign)
{
    static const char *const calls[] = {"0/0", "0/1", "1/1", "./."};
    static const char *const alleles[] = {"A\tC", "C\tA", "T\tG", "G\tT"};
    ds_text text = {0};
    ds_text_printf(&text, VCF_HEADER);
    for (size_t i = first; i < end; i++)
        ds_text_printf(&text, "\ts%zu", i);
    for (size_t row = 0; row < N_MARKERS; row++) {
        const size_t j = foreign ? row * 7 % N_MARKERS : row, form = foreign ? j % 4 : 0;
        if (foreign && j % 3 == 0)
            continue;
        ds_text_printf(&text, "\n%s%zu\t%zu\t.\t%s\t.\t.\t.\tGT", foreign ? "chr" : "", 1 + j / 100,
                       1000000 * (1 + j % 100), alleles[form]);
        for (size_t i = first; i < end; i++) {
            const unsigned call = *cohort_call(c, j, i);
            ds_text_printf(&text, "\t%s", calls[form % 2 && call != DS_MISSING ? 2 - call : call]);
        }
    }
    ds_text_printf(&text, "\n");
    write_text_file(path, text.bytes);
    ds_text_free(&text);
}

static void save_panel(const cohort *c)
{
    ds_text pops = {0};
    ds_text_printf(&pops, "id\tpop\ns0\tAlone\n");
    for (size_t i = 1; i < N_PANEL + N_NEW; i++)
        ds_text_printf(&pops, "s%zu\t%s\n", i,
                       i < N_PANEL ? (const char *[]){"North", "=South", "Far East"}[i % 3]
                                   : "New");
    write_text_file(AT("pops.tsv"), pops.bytes);
    ds_text_free(&pops);
    write_vcf(AT("all.vcf"), c, 0, N_PANEL + N_NEW, false);
    ASSERT_ENDS(RUN("run", AT("all.vcf"), "--pops", AT("pops.tsv"), "--reference",
                    "Alone,North,=South,Far East", "--only", "axes,pca,admixture", "--k", "2-3",
                    "--runs", "1", "--pcs", "3", "-o", AT("together")),
                0, "");
}

/* Each of the `n` rows of the placed table against that sample's row in the joint run. */
static void assert_same_rows(const char *file, size_t n, double tolerance)
{
    word_table joint = read_words(scratch_path("together/%s", file).text);
    word_table placed = read_words(scratch_path("placed/%s", file).text);
    ck_assert_uint_eq(placed.n_lines, n + 1);
    for (size_t row = 1; row <= n; row++) {
        size_t same = 1;
        while (same + 1 < joint.n_lines && strcmp(joint.lines[same][0], placed.lines[row][0]) != 0)
            same++;
        for (size_t word = 2; joint.lines[0][word]; word++)
            ASSERT_NEAR(number_at(&placed, row, word), number_at(&joint, same, word), tolerance);
    }
    word_table_free(&joint);
    word_table_free(&placed);
}

static program_result place(const char *data, const char *axes)
{
    return RUN("run", data, "--place-on", axes, "-o", AT("placed"));
}

static void assert_file_has(const char *path, const char *part, bool has)
{
    char *text = read_text_file(path);
    ck_assert_msg((strstr(text, part) != NULL) == has, "'%s' in %s", part, path);
    free(text);
}

TEST(samples_placed_later_land_where_the_joint_run_put_them)
{
    cohort *c = make_cohort();
    save_panel(c);
    const struct {
        size_t first, n;
        bool foreign;
    } cases[] = {{N_PANEL, N_NEW, false},
                 {N_PANEL, N_NEW, true},
                 {N_PANEL, 1, true},
                 {N_PANEL + N_NEW - 1, 1, true}};
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        write_vcf(AT("new.vcf"), c, cases[i].first, cases[i].first + cases[i].n, cases[i].foreign);
        ASSERT_ENDS(place(AT("new.vcf"), AT("together/reference.axes")), 0,
                    cases[i].foreign ? "swapped at 388 and the strand flipped at 393"
                                     : "swapped at 0 and");
        assert_same_rows("pca.tsv", cases[i].n, 2e-6);
        assert_same_rows("admixture.2.tsv", cases[i].n, 1e-3);
        assert_same_rows("admixture.3.tsv", cases[i].n, 1e-3);
        assert_file_has(AT("placed/samples.tsv"), "projected\tnot in the reference", true);
        assert_file_has(AT("placed/samples.tsv"), "fitted", false);
        assert_file_has(AT("placed/report.html"), "No sample was fitted", true);
    }
    assert_file_has(AT("together/reference.axes"), "\n=South\t20\t", true);
    assert_file_has(AT("together/reference.axes"), "Alone", false);
    assert_file_has(AT("together/reference.axes"), "New", false);
    cohort_free(c);
}

static void find_uncertainty(const ds_source *source, size_t row, double covariance[3])
{
    session s = {.source = *source};
    ds_task task = {0};
    ds_options options = ds_options_default();
    options.pcs = 3;
    ASSERT_OK(ds_study_open(&s.source, &(ds_study_config){.threads = 1}, &task, &s.study), &task);
    ck_assert(ds_study_wait(s.study, 600));
    ck_assert_int_eq(ds_study_data(s.study, &s.data).state, DS_DONE);
    s.scope = ds_study_scope(s.study, NULL, NULL, s.data->samples.n, NULL, &options);
    ck_assert(ds_pca_uncertainty(session_get(&s, DS_PCA, 0), row, 0, 1, covariance));
    session_close(&s);
}

TEST(a_placed_sample_is_as_uncertain_as_in_the_joint_run)
{
    cohort *c = make_cohort();
    const size_t last = N_PANEL + N_NEW - 1;
    const test_path all = scratch_path("all.vcf"), one = scratch_path("one.vcf");
    double joint[3], placed[3];
    save_panel(c);
    write_vcf(one.text, c, last, last + 1, true);
    find_uncertainty(&(ds_source){1, WORDS(all.text), .pops = AT("pops.tsv"),
                                  .reference = "Alone,North,=South,Far East"},
                     last, joint);
    find_uncertainty(&(ds_source){1, WORDS(one.text), .place_on = AT("together/reference.axes")}, 0,
                     placed);
    ck_assert(joint[0] > 0);
    for (size_t i = 0; i < 3; i++)
        ASSERT_NEAR(placed[i], joint[i], 1e-4 * joint[0]);
    cohort_free(c);
}

REFERENCE_TEST(low_coverage_samples_placed_later_land_where_the_joint_run_put_them)
{
    const test_path data = reference_path("data/hapmap3_lowcov/hapmap3_lowcov.geno");
    write_text_file(AT("panel"), "YRI\nCEU\nGIH\nCHB\n");
    ASSERT_ENDS(RUN("run", data.text, "--reference", AT("panel"), "--only", "axes,pca,admixture",
                    "--k", "4", "--runs", "1", "-o", AT("together")),
                0, "");
    ASSERT_ENDS(RUN("run", data.text, "--remove", AT("panel"), "--place-on",
                    AT("together/reference.axes"), "--only", "pca,admixture", "-o", AT("placed")),
                0, "Placing on reference.axes");
    assert_same_rows("pca.tsv", 30, 1e-5);
    assert_same_rows("admixture.4.tsv", 30, 1e-3);
}

/* It has 2, 2, 2 and 1 copies of the fixture's counted alleles. */
static void write_one_sample(void)
{
    write_text_file(AT("one.vcf"), VCF_HEADER "\tone\n"
                                              "1\t100\trs1\tC\tA\t.\t.\t.\tGT\t1/1\n"
                                              "1\t200\trs2\tA\tG\t.\t.\t.\tGT\t0/0\n"
                                              "2\t100\trs3\tA\tG\t.\t.\t.\tGT\t1/1\n"
                                              "2\t200\trs4\tT\tG\t.\t.\t.\tGT\t0/1\n");
}

static void write_changed(const char *path, const char *old, const char *replacement)
{
    char *text = read_text_file(FIXTURE);
    const char *at = strstr(text, old);
    ds_text changed = {0};
    ck_assert_ptr_nonnull(at);
    ds_text_printf(&changed, "%.*s%s%s", (int)(at - text), text, replacement ? replacement : "",
                   replacement ? at + strlen(old) : "");
    write_text_file(path, changed.bytes);
    ds_text_free(&changed);
    free(text);
}

static void assert_placed_at(const char *data, const char *axes, double pc1, double pc2)
{
    ASSERT_ENDS(RUN("run", data, "--place-on", axes, "--cache", AT("cache"), "--only",
                    "pca,admixture", "-o", AT("placed")),
                0, "by 4 of its 4 SNPs");
    word_table scores = read_words(AT("placed/pca.tsv")),
               q = read_words(AT("placed/admixture.2.Q"));
    ASSERT_NEAR(number_at(&scores, 1, 2), pc1, 1e-5);
    ASSERT_NEAR(number_at(&scores, 1, 3), pc2, 1e-5);
    ASSERT_NEAR(number_at(&q, 0, 0), 7.0 / 8, 1e-3);
    word_table_free(&scores);
    word_table_free(&q);
}

TEST(version_1_gives_the_scores_worked_by_hand_and_a_changed_file_gives_others)
{
    write_one_sample();
    assert_placed_at(AT("one.vcf"), FIXTURE, (2 + 2 + 2 + 1.5) / 2 / (10 * 0.8),
                     (2 - 2 + 2 - 1.5) / 2 / 5);
    write_changed(AT("other.axes"), "\t10\t0.8", "\t10\t0.4");
    assert_placed_at(AT("one.vcf"), AT("other.axes"), 0.9375, 0.05);
}

TEST(sites_without_alt_and_markers_without_positions_are_matched)
{
    static const char *const files[][2] = {
        {"x.vcf", VCF_HEADER "\tone\n1\t100\t.\tA\t.\t.\t.\t.\tGT\t0/0\n"
                             "1\t200\t.\tA\t.\t.\t.\t.\tGT\t0/0\n"
                             "2\t100\t.\tC\t.\t.\t.\t.\tGT\t0/0\n"
                             "2\t200\t.\tT\tG\t.\t.\t.\tGT\t0/1\n"},
        {"x.raw", "FID IID PAT MAT SEX PHENOTYPE rs4_G rs1_C rs2_A rs3_T\n"
                  "one one 0 0 0 -9 1 0 2 0\n"}};
    for (size_t f = 0; f < DS_COUNT(files); f++) {
        const test_path data = scratch_path("%s", files[f][0]);
        write_text_file(data.text, files[f][1]);
        assert_placed_at(data.text, FIXTURE, 0.46875, 0.05);
    }
}

TEST(a_damaged_reference_is_refused_with_its_line_and_cause)
{
    static const char *const cases[][3] = {
        {"end\n", NULL, "bad.axes, line 18: the file stops before its end mark"},
        {"\t-0.5\t1\t0\nend", NULL, "line 18: a row of markers has 8 columns, not 11"},
        {"axes\t1", "axes\t2", "line 1: it has format version 2"},
        {"demescope-", "", "this is not a saved reference"},
        {"k\t2", "k\t3", "line 10: the columns of populations"},
        {"k\t2", "k\t31", "line 4: 'k' takes a whole number from 1 to 30"},
        {"\t10\t0.8", "\t0\t0.8", "line 7: column 6 is '0'"},
        {"0.2\t2.5", "NA\t2.5", "line 18: column 6 is 'NA'"},
        {"\tA\tG", "\tAT\tG", "line 16: alleles are one character"},
        {"markers\t4", "markers\t3", "line 18: expected 'end', not 'rs4'"},
        {"end\n", "end\nend\n", "line 20: there is text after the end mark"},
    };
    write_one_sample();
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        write_changed(AT("bad.axes"), cases[i][0], cases[i][1]);
        ASSERT_ENDS(place(AT("one.vcf"), AT("bad.axes")), 1, cases[i][2]);
    }
}

TEST(data_that_cannot_be_placed_or_saved_are_refused)
{
    write_one_sample();
    write_text_file(AT("moved.vcf"), VCF_HEADER "\tone\n1\t150\trs1\tC\tA\t.\t.\t.\tGT\t0/1\n");
    ASSERT_ENDS(place(AT("moved.vcf"), FIXTURE), 1, "another genome build than reference-v1.axes");
    ASSERT_ENDS(RUN("info", FIXTURE), 1, "name it with --place-on");
    ASSERT_ENDS(RUN("info", AT("one.vcf"), "--place-on", FIXTURE, "--reference", "one"), 2,
                "not both");
    ASSERT_ENDS(RUN("run", AT("one.vcf"), "--place-on", FIXTURE, "--only", "axes", "-o", AT("a")),
                1, "no loadings");
    ASSERT_ENDS(RUN("run", AT("one.vcf"), "--place-on", FIXTURE, "--only", "admixture", "--k", "3",
                    "-o", AT("b")),
                1, "saved without ancestries at K=3");
}

TEST(a_vcf_of_only_the_variant_sites_is_refused)
{
    cohort *c = make_cohort();
    save_panel(c);
    for (size_t j = 0; j < N_MARKERS; j++)
        if (*cohort_call(c, j, N_PANEL) == 0)
            *cohort_call(c, j, N_PANEL) = DS_MISSING;
    write_vcf(AT("new.vcf"), c, N_PANEL, N_PANEL + 1, false);
    ASSERT_ENDS(place(AT("new.vcf"), AT("together/reference.axes")), 1, "it lists only sites");
    cohort_free(c);
}

TEST(plots_name_the_reference_populations)
{
    write_one_sample();
    static const char *const views[] = {"pca", "admixture"};
    for (size_t v = 0; v < DS_COUNT(views); v++) {
        const program_result shown = ASSERT_ENDS(
            RUN("plot", views[v], AT("one.vcf"), "--place-on", FIXTURE, "--size", "100x30"), 0, "");
        ASSERT_HAS(shown.out, "Highland");
        ASSERT_HAS(shown.out, "Lowland");
        ASSERT_HAS(shown.out, "placed on reference-v1.axes");
    }
}

TEST(the_overview_counts_the_markers_that_placing_uses)
{
    write_one_sample();
    const program_result shown = ASSERT_ENDS(
        RUN("plot", "overview", AT("one.vcf"), "--place-on", FIXTURE, "--size", "120x36"), 0, "");
    ASSERT_HAS(shown.out, "all 4 used");
}

TEST(an_export_is_the_file_that_run_writes)
{
    ASSERT_ENDS(RUN("run", SAMPLE_DATA, "--only", "axes", "-o", AT("run")), 0, "");
    ASSERT_ENDS(RUN("plot", "pca", SAMPLE_DATA, "-o", AT("plot.axes")), 0, "");
    char *run = read_text_file(AT("run/reference.axes")), *plot = read_text_file(AT("plot.axes"));
    ck_assert(strcmp(run, plot) == 0);
    free(run);
    free(plot);
}
