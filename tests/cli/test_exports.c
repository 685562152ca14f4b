#include "core/report/markup.h"
#include "tests/support/markup.h"
#include "tests/ui/fixture.h"

#include <jansson.h>
#include <stdlib.h>

static const char *const hostile[] = {"<script>alert(1)</script>", "a&b's", "=1+1", "Öland"};
static cohort_files cohort;

#define ON_COHORT(...)                                                                             \
    RUN(__VA_ARGS__, cohort.genotypes.text, "--pops", cohort.labels.text, "--k", "2-3")
#define AT(name) scratch_path("%s", name).text

static const char *contents(const char *name)
{
    static char *held[2];
    static size_t turn;
    free(held[turn ^= 1]);
    return held[turn] = read_text_file(AT(name));
}

TEST(exported_numbers_are_those_of_run)
{
    static const char *const pairs[][2] = {{"pca", "out/pca.tsv"},
                                           {"tree", "out/tree.tsv"},
                                           {"residuals", "out/badmixture.2.residuals.tsv"}};
    cohort = write_cohort(40, hostile, 4);
    ASSERT_ENDS(ON_COHORT("run", "-o", AT("out")), 0, "");
    for (size_t i = 0; i < DS_COUNT(pairs); i++) {
        ASSERT_ENDS(ON_COHORT("plot", pairs[i][0], "-o", AT("view.tsv")), 0, "");
        ck_assert(strcmp(contents("view.tsv"), contents(pairs[i][1])) == 0);
    }
    ASSERT_ENDS(ON_COHORT("plot", "admixture", "-o", AT("view.tsv")), 0, "");
    const char *wide = contents("view.tsv"), *q = contents("out/admixture.3.Q");
    ASSERT_HAS(wide, "id\tpop\tk2_q1\tk2_q2\tk3_q1\tk3_q2\tk3_q3\n");
    char row[40];
    snprintf(row, sizeof row, "\t%.8s\t%.8s\t%.8s\ns1\t", q, q + 9, q + 18);
    ASSERT_HAS(wide, row);
    ASSERT_ENDS(ON_COHORT("plot", "overview", "-o", AT("view.tsv")), 2, "no table");
}

TEST(every_view_is_a_well_formed_figure)
{
    cohort = write_cohort(40, hostile, 4);
    for (size_t view = 0; ui_view_name(view); view++) {
        ck_assert_str_eq(
            ASSERT_ENDS(ON_COHORT("plot", ui_view_name(view), "-o", AT("view.svg")), 0, "").out,
            "");
        const char *svg = contents("view.svg");
        assert_well_formed(svg);
        if (view != UI_KINSHIP && view != UI_MARKERS && view != UI_SCREE &&
            view != UI_LOADINGS) /* which name no population */
            ASSERT_HAS(svg, ">a&#38;b&#39;s</text>");
        ck_assert_ptr_null(strstr(svg, "<script"));
    }
    ASSERT_ENDS(ON_COHORT("plot", "overview", "--figure-size", "50x50mm", "-o", AT("small.pdf")), 0,
                "no room");
    ASSERT_ENDS(ON_COHORT("plot", "pca", "-o", AT("view.txt")), 0, "");
    ck_assert(strcmp(contents("view.txt"), ON_COHORT("plot", "pca").out) == 0);
}

TEST(an_export_replaces_only_its_own_unchanged_file)
{
    cohort = write_cohort(40, four_labels, 4);
    ASSERT_ENDS(ON_COHORT("plot", "pca", "-o", cohort.labels.text), 1, "no record of writing it");
    ASSERT_ENDS(ON_COHORT("plot", "pca", "-o", AT("to/pca.jpg")), 2, "must end in");
    ASSERT_ENDS(ON_COHORT("plot", "pca", "-o", AT("to/pca.tsv")), 0, "");
    ASSERT_ENDS(RUN("plot", "pca", cohort.genotypes.text, "--pops", AT("to/pca.tsv"), "-o",
                    AT("to/pca.tsv")),
                1, "is an input");
    write_text_file(AT("to/pca.tsv"), "mine");
    ASSERT_ENDS(ON_COHORT("plot", "pca", "-o", AT("to/pca.tsv")), 1, "has changed");
    ck_assert_str_eq(contents("to/pca.tsv"), "mine");
    ASSERT_ENDS(ON_COHORT("plot", "pca", "--figure-size", "1200mm", "--dpi", "1200", "-o",
                          AT("to/huge.png")),
                2, "too large");
    ck_assert(strcmp(list_folder(AT("to")).text, ".pca.tsv.json pca.tsv ") == 0);
}

static void export_to(const char *name, ds_status expected)
{
    char line[1100];
    snprintf(line, sizeof line, "export %s", AT(name));
    ck_assert_msg(ui_execute(&app, line) == expected, "%s", app.message);
}

TEST(the_explorer_exports_what_it_shows)
{
    open_cohort(40, four_labels, 4);
    export_to("none.keep", DS_EUSAGE);
    press("1x");
    ds_task task = {0};
    ASSERT_OK(ui_select_rows(&app, (const bool[40]){[3] = true, [17] = true}, UI_REPLACE, &task),
              &task);
    execute("figure 4x3in 100");
    export_to("my pca.svg", DS_OK);
    const char *svg = contents("my pca.svg");
    ASSERT_HAS(svg, "width=\"288pt\" height=\"216pt\"");
    ASSERT_HAS(svg, ">PC3 (");
    ASSERT_HAS(svg, ">selected<");
    export_to("two.keep", DS_OK);
    ck_assert_str_eq(contents("two.keep"), "0\ts3\n0\ts17\n");
    ASSERT_HAS(RUN("info", AT("cohort.vcf"), "--keep", AT("two.keep")).out, "samples\t2\n");
    export_to("pca.txt", DS_OK);
    ck_assert_ptr_null(strchr(contents("pca.txt"), '\x1b'));
}

TEST(a_keep_list_has_the_ids_of_the_fam_file)
{
    write_text_file(AT("d.map"), "1 m1 0 1\n1 m2 0 2\n");
    write_text_file(AT("d.ped"), "A 1 0 0 0 0 A A C C\nB 1 0 0 0 0 A G C T\nB B_2 0 0 0 0 G G T T\n"
                                 "C C_2 0 0 0 0 A G C C\n");
    write_text_file(AT("script"), "select id = B_1 or id = B_2\n");
    for (int cached = 0; cached < 2; cached++) {
        ASSERT_ENDS(RUN("plot", "pca", AT("d.ped"), "--no-qc", "--script", AT("script"), "-o",
                        AT("b.keep")),
                    0, "");
        ck_assert_str_eq(contents("b.keep"), "B\t1\nB\tB_2\n");
    }
    ASSERT_HAS(RUN("info", AT("d.ped"), "--keep", AT("b.keep")).out, "samples\t2\n");
}

static size_t count_of(const char *text, const char *part)
{
    size_t n = 0;
    for (; (text = strstr(text, part)); text++)
        n++;
    return n;
}

TEST(the_report_stands_alone_and_gives_the_thresholds_used)
{
    cohort = write_cohort(40, hostile, 4);
    ASSERT_ENDS(ON_COHORT("run", "--only", "report", "--maf", "0.05", "-o", AT("out")), 0, "");
    ck_assert(strcmp(list_folder(AT("out")).text, "report.html run.json samples.tsv ") == 0);
    const char *page = contents("out/report.html");
    assert_well_formed(page);
    ck_assert_uint_eq(count_of(page, "src=\"data:image/svg+xml;base64,"), 5);
    ck_assert_uint_eq(count_of(page, "src=") + count_of(page, "href=") + count_of(page, "url("), 5);
    ck_assert_uint_eq(count_of(page, "<script"), 0);
    for (const char *const *part =
             WORDS("&#60;script&#62;", "1 projected: duplicate of another", "call rate under 0.8 ",
                   "frequency of at least 0.05. ", "one SNP in 100 kb", "Worst fit: ", "<h2>Fst");
         *part; part++)
        ASSERT_HAS(page, *part);
    json_t *record = json_load_file(AT("out/run.json"), 0, NULL);
    double samples = 0, markers = 0, maf = 0, gap = 0, mu = 0;
    ck_assert_int_eq(json_unpack(record, "{s{sf sf sf sf sf!}}", "thresholds", "sample-call-rate",
                                 &samples, "marker-call-rate", &markers, "maf", &maf, "thin-bp",
                                 &gap, "mu", &mu),
                     0);
    ck_assert(samples == 0.8 && markers == 0.9 && maf == 0.05 && gap == 1e5 && mu > 0);
    json_decref(record);
}

TEST(the_report_claims_only_what_was_done)
{
    cohort = write_cohort(40, NULL, 0);
    ASSERT_ENDS(
        RUN("run", cohort.genotypes.text, "--no-qc", "--only", "pca,fst,report", "-o", AT("a")), 1,
        "fst");
    const char *page = contents("a/report.html");
    assert_well_formed(page);
    ck_assert_uint_eq(count_of(page, "<img"), 2);
    ASSERT_HAS(page, "<li>fst: ");
    ASSERT_HAS(page, "No sample or SNP was filtered");
    ck_assert(!strstr(page, "Ward") && !strstr(page, "KING") && !strstr(page, "Alexander"));
    write_text_file(AT("x.2.Q"), "0.1 0.9\n0.8 0.2\n0.5 0.5\n");
    ASSERT_ENDS(RUN("run", AT("x.2.Q"), "-o", AT("b")), 0, "");
    page = contents("b/report.html");
    assert_well_formed(page);
    ck_assert_uint_eq(count_of(page, "<img"), 1);
    ASSERT_HAS(page, "at K = 2 were imported");
}

TEST(base64_agrees_with_rfc_4648)
{
    ds_text text = {0};
    for (size_t length = 4; length <= 6; length++)
        ds_append_base64(&text, "foobar", length);
    ck_assert_str_eq(text.bytes, "Zm9vYg==Zm9vYmE=Zm9vYmFy");
    ds_text_free(&text);
}
