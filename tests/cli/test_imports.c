/* Other programs' results, through the commands. */
#include "core/io/lines.h"
#include "tests/support/program.h"

#include <math.h>
#include <stdlib.h>

static test_path put(const char *name, const char *text)
{
    const test_path path = scratch_path("%s", name);
    write_text_file(path.text, text);
    return path;
}

static void assert_written(const char *name, const char *part)
{
    char *text = read_text_file(scratch_path("out/%s", name).text);
    ASSERT_HAS(text, part);
    free(text);
}

/* The largest difference between two tables, after their headers and the first columns of each. */
static double largest_gap(const char *path_a, size_t skip_a, const char *path_b, size_t skip_b)
{
    char *a = read_text_file(path_a), *b = read_text_file(path_b), *rest_a = a, *rest_b = b;
    double gap = 0;
    size_t n_rows = 0;
    for (char *x, *y;
         (x = ds_next_field(&rest_a, '\n')) && (y = ds_next_field(&rest_b, '\n')) && *x; n_rows++) {
        char *first_x[2], *first_y[2];
        ck_assert(ds_split(&x, '\t', first_x, skip_a) && ds_split(&y, '\t', first_y, skip_b));
        ck_assert_str_eq(first_x[0], first_y[0]);
        for (char *u, *v; (u = ds_next_field(&x, '\t')) && (v = ds_next_field(&y, '\t'));) {
            if (n_rows == 0)
                ck_assert_str_eq(u, v);
            else
                gap = strcmp(u, "NA") == 0 ? INFINITY
                                           : fmax(gap, fabs(strtod(u, NULL) - strtod(v, NULL)));
        }
    }
    ck_assert(n_rows > 100 && (!rest_b || !*rest_b));
    free(a);
    free(b);
    return gap;
}

/* At K=2 an odd run, then two that agree but for the order of their columns; and one run at K=4. */
static test_path put_runs(void)
{
    put("odd.Q", "0.9 0.1\n0.1 0.9\n0.9 0.1\n0.1 0.9\n");
    put("a.Q", "0.9 0.1\n0.8 0.2\n0.1 0.9\n0.0 1.0\n");
    put("b.Q", "0.1 0.9\n0.2 0.8\n0.9 0.1\n1.0 0.0\n");
    put("c.Q", "0 0 0.1 0.9\n0 0 0.6 0.4\n0.9 0.1 0 0\n0.5 0.5 0 0\n");
    return put("map", "odd\t2\todd.Q\na\t2\ta.Q\nb\t2\tb.Q\nc\t4\tc.Q\n");
}

TEST(runs_without_genotypes_are_aligned_and_the_commonest_mode_is_written)
{
    const test_path map = put_runs(), out = scratch_path("out");
    const program_result run = ASSERT_ENDS(RUN("run", map.text, "-o", out.text), 0, ".evec");
    ASSERT_HAS(run.err, "no run at K=3 was imported");
    const test_path names = list_folder(out.text);
    ck_assert_str_eq(names.text, "admixture.2.Q admixture.2.tsv admixture.4.Q admixture.4.tsv "
                                 "admixture.tsv report.html run.json samples.tsv ");
    assert_written("admixture.tsv", "2\t1\tNA\tNA\t2\tNA\tfalse\todd\n");
    assert_written("admixture.2.Q", "0.900000 0.100000\n0.800000 0.200000\n");
    assert_written("admixture.4.Q", "0.900000 0.000000 0.100000 0.000000\n");
    assert_written("run.json", "\"2-4\"");
    ASSERT_ENDS(RUN("run", map.text, "-o", out.text, "--only", "tree"), 1, "needs genotypes");
    ASSERT_HAS(ASSERT_ENDS(RUN("info", map.text), 0, "").out,
               "markers\t0\nimported_runs:2\t3\nimported_runs:4\t1\n");
    ASSERT_HAS(ASSERT_ENDS(RUN("plot", "admixture", map.text), 0, "").out, "found by 2 of 3 runs");
    ASSERT_HAS(ASSERT_ENDS(RUN("plot", "overview", map.text), 0, "").out, "Admixture (imported)");
    ASSERT_ENDS(RUN("plot", "residuals", map.text), 1, ".chunkcounts.out");
    ASSERT_ENDS(RUN("convert", map.text, "-o", scratch_path("x.bed").text), 1, "no genotypes");
}

TEST(what_run_writes_gives_the_same_residuals_when_imported)
{
    const test_path history =
        put("history", "markers 1500\nsplit A from root drift 0.1\nsplit B from root drift "
                       "0.1\nsplit C from B drift 0.05\nsample A 35\nsample B 35\nsample C 35\n");
    const test_path data = scratch_path("cohort"), fam = scratch_path("cohort.fam"),
                    out = scratch_path("out");
    const test_path q = scratch_path("own/admixture.2.Q"), p = scratch_path("own/admixture.2.P"),
                    counts = scratch_path("own/paint.chunkcounts.out");
    const test_path own = scratch_path("own/badmixture.2.residuals.tsv"),
                    again = scratch_path("out/badmixture.2.residuals.tsv");
    ASSERT_ENDS(RUN("simulate", history.text, "-o", data.text), 0, "");
    ASSERT_ENDS(RUN("run", data.text, "-o", scratch_path("own").text, "--no-qc", "--k", "2",
                    "--runs", "1", "--only", "admixture,paint,badmixture"),
                0, "");
    ASSERT_ENDS(RUN("run", data.text, q.text, p.text, "-o", out.text, "--no-qc", "--only",
                    "admixture,badmixture"),
                0, "");
    ck_assert_double_lt(largest_gap(own.text, 2, again.text, 2), 1e-6);
    assert_written("admixture.2.markers.tsv", "id\tchrom");
    ASSERT_ENDS(RUN("run", q.text, counts.text, "--pops", fam.text, "-o", out.text), 0, "");
    assert_written("badmixture.2.residuals.tsv", "id\tpop\tA\tB\tC\n");
    ASSERT_ENDS(RUN("plot", "residuals", q.text, counts.text), 1, "with --pops");
    ASSERT_ENDS(RUN("run", q.text, "-o", scratch_path("own").text), 1, "it is an input");
}

/* At K=1 the prediction is the mean palette, here a half each. */
TEST(donor_samples_are_summed_by_population_as_given)
{
    const test_path q = put("x.Q", "1.0\n1.0\n1.0\n1.0\n"), out = scratch_path("out");
    const test_path ids = put("x.ids", "a Fen 1\nb Fen 1\nc Bay 1\nd Bay 1\n");
    const test_path counts =
        put("counts", "Recipient a c b d\nd 1 6 1 0\nb 4 1 0 3\nc 2 0 2 4\na 0 1 6 1\n");
    ASSERT_ENDS(RUN("run", q.text, counts.text, "--pops", ids.text, "-o", out.text), 0, "");
    assert_written("badmixture.1.residuals.tsv", "Fen\tBay\na\tFen\t0.25\t-0.25\n");
    assert_written("badmixture.1.residuals.tsv", "d\tBay\t-0.25\t0.25\n");
    put("counts", "Recipient Fen Bay\na 3 1\nb 3 1\nc 1 3\nd 1 3\n");
    ASSERT_HAS(ASSERT_ENDS(RUN("plot", "residuals", q.text, counts.text), 0, ".ids").out,
               "with --pops");
}

REFERENCE_TEST(residuals_equal_those_of_badmixture)
{
    static const char *const scenarios[] = {"recent", "marginalisation", "remnants"};
    for (size_t i = 0; i < 2 * DS_COUNT(scenarios); i++) {
        const char *name = scenarios[i / 2], *folder = "data/badmixture_scenarios";
        const test_path out = scratch_path("out%zu", i);
        ASSERT_ENDS(RUN("run", reference_path("%s/%s.11.Q", folder, name).text,
                        reference_path("%s/%s.chunkcounts.out", folder, name).text, "--pops",
                        reference_path("%s/%s.ids", folder, name).text, "-o", out.text,
                        i % 2 ? "--drift-correction" : NULL),
                    0, "");
        const test_path expected = reference_path("%s/expected/%s.remself%d.residuals.tsv.gz",
                                                  folder, name, i % 2 ? 10 : 0);
        ck_assert_double_lt(largest_gap(scratch_path("out%zu/badmixture.11.residuals.tsv", i).text,
                                        2, expected.text, 1),
                            1e-6);
    }
}

REFERENCE_TEST(real_results_open)
{
    static const char *const cases[][3] = {
        {"data/kg_admixture_runs/pong_filemap", NULL, "imported_runs:8\t8\n"},
        {"data/microsat/structure_runs", NULL, "imported_runs:5\t3\npopulations\t15\n"},
        {"data/wolves/published_admixture", "data/wolves/wolves.bed", "imported_frequencies\t7\n"},
        {"data/hapmap3/expected/smartpca.evec", NULL, "imported_pcs\t10\npopulations\t11\n"},
        {"data/kg_chr20_phased/expected/linked.chunkcounts.out", NULL, "imported_donors\t60\n"},
        {"inputs/q-runs", "inputs/clean/cohort.bed", "imported_runs:3\t2\n"},
    };
    for (size_t c = 0; c < DS_COUNT(cases); c++) {
        const test_path second = reference_path("%s", cases[c][1] ? cases[c][1] : "");
        const program_result info = ASSERT_ENDS(
            RUN("info", reference_path("%s", cases[c][0]).text, cases[c][1] ? second.text : NULL),
            0, "");
        ASSERT_HAS(info.out, cases[c][2]);
    }
}
