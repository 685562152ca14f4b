#include "core/io/load.h"
#include "tests/support/program.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { N_SAMPLES = 44, N_MARKERS = 1200 };

static test_path data, out;

/* Four populations, one of them with a child and a duplicate. */
static void make_cohort(void)
{
    write_text_file(scratch_path("history").text,
                    "markers 1200\nmissing 0.01\n"
                    "split N from root drift 0.1\nsplit S from root drift 0.1\n"
                    "split A from N drift 0.02\nsplit B from N drift 0.02\n"
                    "split C from S drift 0.02\nsplit D from S drift 0.02\n"
                    "sample A 10\nchild A of 1 2\nduplicate A of 5\n"
                    "sample B 10\nsample C 11\nsample D 11\n");
    data = scratch_path("cohort");
    out = scratch_path("out");
    ASSERT_ENDS(RUN("simulate", scratch_path("history").text, "-o", data.text), 0, "");
}

#define ANALYSE(...) RUN("run", data.text, "-o", out.text, __VA_ARGS__)

/* Valid until the next call. */
static const char *result(const char *name)
{
    static char *text;
    free(text);
    return text = read_text_file(scratch_path("out/%s", name).text);
}

static size_t count(const char *text, char c)
{
    size_t n = 0;
    for (; *text; text++)
        n += *text == c;
    return n;
}

static void assert_files(const char *expected)
{
    const test_path names = list_folder(out.text);
    ck_assert_str_eq(names.text, expected);
}

static void read_numbers(const char *text, double *values, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        char *end;
        values[i] = strtod(text, &end);
        ck_assert(end > text);
        text = end;
    }
    ck_assert_str_eq(text, "\n");
}

static bool was_computed(const char *analysis)
{
    json_t *record = json_loads(result("run.json"), 0, NULL);
    ck_assert(json_is_object(json_object_get(record, "seconds")));
    const bool found = json_object_get(json_object_get(record, "seconds"), analysis) != NULL;
    json_decref(record);
    return found;
}

TEST(info_describes_the_data)
{
    const program_result info = ASSERT_ENDS(RUN("info", SAMPLE_DATA, "--no-cache"), 0, "");
    static const char *const lines[] = {
        "format\tPLINK bed\n", "\nsamples\t295\n", "\nmarkers\t8000\n",     "\npopulations\t12\n",
        "\nploidy\tdiploid\n", "\nphased\tno\n",   "\npopulation:Fen\t28\n"};
    for (size_t i = 0; i < DS_COUNT(lines); i++)
        ASSERT_HAS(info.out, lines[i]);
    const char *missing = strstr(info.out, "\nmissing_calls\t");
    ck_assert(missing);
    ck_assert_double_eq_tol(strtod(strchr(missing, '\t'), NULL), 8000 * (293 * 0.005 + 2 * 0.6),
                            500);
    ASSERT_ENDS(RUN("info", "absent.bed"), 1, "absent.bed");
}

TEST(every_analysis_writes_its_files)
{
    static const struct {
        const char *name, *start;
        size_t n_lines;
    } files[] = {
        {"samples.tsv",
         "id\tpop\tcall_rate\theterozygosity\tploidy\tstatus\treason\tinbreeding\nA-01\tA\t", 45},
        {"markers.tsv",
         "id\tchrom\tpos\tallele\tfreq\tcall_rate\thwe_p\tstatus\theterozygosity\nm1\t1\t",
         N_MARKERS + 1},
        {"pca.tsv", "id\tpop\tPC1\tPC2\tPC3\nA-01\tA\t", 45},
        {"pca.eigen.tsv", "pc\teigenvalue\texplained\ttw\tp\n1\t", 4},
        {"pca.covar", "#FID\tIID\tPC1\tPC2\tPC3\nA\tA-01\t", 45},
        {"pca.loadings.tsv", "id\tchrom\tpos\tallele\tPC1\tPC2\tPC3\n", 0},
        {"findings.tsv", "kind\tk\tsubject\tstatistic\tz\tmessage\tpc\n", 1},
        {"distance.tsv", "id\tpop\tA-01\tA-02\t", 45},
        {"mds.tsv", "id\tpop\tC1\tC2\tC3\nA-01\tA\t", 45},
        {"admixture.3.tsv", "id\tpop\tq1\tq2\tq3\nA-01\tA\t", 45},
        {"admixture.2.Q", "", 44},
        {"admixture.tsv", "k\trun\tloglik\tconverged\tmode\tcv_error\tbest\timported\n2\t1\t-", 7},
        {"tree.nwk", "((", 1},
        {"tree.tsv", "id\tpop\tk2\tk3\t", 45},
        {"paint.chunkcounts.out", "Recipient A-01 A-02 ", 45},
        {"badmixture.2.residuals.tsv", "id\tpop\tA\tB\tC\tD\nA-01\tA\t", 45},
        {"badmixture.3.palettes.tsv", "ancestry\tA\tB\tC\tD\nq1\t", 4},
        {"fst.tsv", "a\tb\tf2\tfst\tse\tsnps\nA\tB\t", 7},
    };
    static const char all[] =
        "qc,prune,kinship,pca,loadings,findings,distance,mds,admixture,tree,paint,badmixture,fst";
    make_cohort();
    const program_result run = ASSERT_ENDS(ANALYSE("--only", all, "--k", "2-3", "--pcs", "3",
                                                   "--model", "admixture", "--method", "ward"),
                                           0, "");
    ck_assert(!*run.out && !strchr(run.err, '\r'));
    for (size_t i = 0; i < DS_COUNT(files); i++) {
        const char *text = result(files[i].name);
        ck_assert_msg(strncmp(text, files[i].start, strlen(files[i].start)) == 0, "%s: %.200s",
                      files[i].name, text);
        ck_assert_uint_eq(count(text, '\n'), files[i].n_lines
                                                 ? files[i].n_lines
                                                 : 1 + count(result("prune.in"), '\n'));
    }
    ASSERT_HAS(result("kinship.tsv"), "\nA-05\tA-12\t0.5\t0\t0\tduplicate\t");
    ASSERT_HAS(result("samples.tsv"), "\tprojected\tduplicate of A-");
    const size_t n_kept = count(result("prune.in"), '\n');
    ck_assert_uint_eq(count(result("admixture.2.P"), '\n'), n_kept);
    ck_assert_uint_eq(count(result("admixture.markers.tsv"), '\n'), n_kept + 1);
}

TEST(q_and_p_give_the_reported_likelihood_for_the_second_allele)
{
    static double q[N_SAMPLES * 2], p[N_MARKERS * 2];
    make_cohort();
    ASSERT_ENDS(ANALYSE("--no-qc", "--only", "admixture", "--k", "2", "--runs", "1"), 0, "");
    ck_assert(!was_computed("kinship"));
    read_numbers(result("admixture.2.Q"), q, DS_COUNT(q));
    read_numbers(result("admixture.2.P"), p, DS_COUNT(p));
    ASSERT_HAS(result("admixture.markers.tsv"), "allele\tother\nm1\t1\t2181818\tG\tA\n");
    ds_task task = {0};
    ds_dataset *cohort = NULL;
    ASSERT_OK(ds_load(&(ds_source){.n_paths = 1, .paths = WORDS(data.text)}, &task, &cohort),
              &task);
    double loglik = 0;
    for (size_t j = 0; j < N_MARKERS; j++) {
        for (size_t i = 0; i < N_SAMPLES; i++) {
            const unsigned first = ds_geno_call(&cohort->geno, j, i);
            const double h = q[2 * i] * p[2 * j] + q[2 * i + 1] * p[2 * j + 1];
            if (first != DS_MISSING)
                loglik += (2 - first) * log(h + 1e-12) + first * log(1 - h + 1e-12);
        }
    }
    const char *row = strstr(result("admixture.tsv"), "\n2\t1\t");
    ck_assert(row);
    ck_assert_double_eq_tol(strtod(row + 5, NULL), loglik, 0.5);
    ds_dataset_free(cohort);
}

TEST(qc_and_pruning_need_no_kinship)
{
    make_cohort();
    ASSERT_ENDS(ANALYSE("--only", "qc,prune"), 0, "");
    assert_files("markers.tsv prune.in run.json samples.tsv ");
    ck_assert(was_computed("prune") && !was_computed("kinship"));
}

TEST(the_record_has_options_and_checksums)
{
    make_cohort();
    ASSERT_ENDS(ANALYSE("--only=qc", "--maf=0.1", "--seed=7"), 0, "");
    json_t *record = json_loads(result("run.json"), 0, NULL), *inputs = NULL;
    int version = 0, seed = 0;
    double maf = 0;
    ck_assert_int_eq(json_unpack(record, "{si s{si sf} so}", "format_version", &version, "options",
                                 "seed", &seed, "maf", &maf, "inputs", &inputs),
                     0);
    ck_assert(version == 1 && seed == 7 && maf == 0.1 && json_array_size(inputs) == 3);
    char *made = read_text_file(scratch_path("cohort.truth.json").text);
    for (size_t i = 0; i < 3; i++)
        ASSERT_HAS(made, json_string_value(json_object_get(json_array_get(inputs, i), "xxh3")));
    free(made);
    json_decref(record);
}

TEST(an_unsupported_analysis_is_an_error_only_if_named)
{
    make_cohort();
    write_text_file(scratch_path("labels").text, "A-01\tA\nA-02\tA\nA-03\tA\n");
    ASSERT_ENDS(ANALYSE("--pops", scratch_path("labels").text, "--k", "2"), 0, "Skipped fst: ");
    ASSERT_HAS(result("samples.tsv"), "\nB-01\tNA\t");
    ASSERT_ENDS(ANALYSE("--pops", scratch_path("labels").text, "--only", "qc,fst"), 1,
                "no result for fst");
    ASSERT_HAS(result("markers.tsv"), "\nm1200\t");
}

TEST(earlier_results_stay_only_while_they_are_true)
{
    make_cohort();
    ASSERT_ENDS(ANALYSE("--only", "admixture", "--k", "2", "--runs", "1"), 0, "");
    ASSERT_ENDS(ANALYSE("--only", "admixture,fst", "--k", "3", "--runs", "1"), 0, "");
    ASSERT_HAS(list_folder(out.text).text, "admixture.2.Q admixture.2.tsv admixture.3.P");
    ASSERT_HAS(result("run.json"), "admixture.2.Q");
    ASSERT_ENDS(ANALYSE("--only", "qc,fst", "--no-qc"), 0, "out/earlier.1.");
    assert_files("earlier.1 fst.tsv markers.tsv run.json samples.tsv ");
    ASSERT_HAS(result("earlier.1/run.json"), "admixture.2.Q");
    ASSERT_ENDS(RUN("simulate", scratch_path("history").text, "-o", data.text, "--seed=2"), 0, "");
    ASSERT_ENDS(ANALYSE("--only", "qc", "--no-qc"), 0, "out/earlier.2.");
    ASSERT_HAS(result("earlier.2/fst.tsv"), "\nA\tB\t");
}

TEST(an_unusable_folder_is_found_before_the_data_are_read)
{
    const test_path file = scratch_path("pca.tsv");
    write_text_file(file.text, "mine");
    ASSERT_ENDS(RUN("run", "absent.bed", "-o", file.text), 1, "pca.tsv: Not a directory");
    ASSERT_ENDS(RUN("run", "absent.bed", "-o", scratch_path(".").text), 1,
                "pca.tsv: demescope has no record");
    ASSERT_ENDS(RUN("run", "absent.bed", "-o", scratch_path("new").text), 1, "absent.bed");
    ck_assert_int_ne(access(scratch_path("new").text, F_OK), 0);
}

TEST(a_result_that_serves_as_input_is_not_replaced)
{
    make_cohort();
    ASSERT_ENDS(ANALYSE("--only", "qc"), 0, "");
    ASSERT_ENDS(ANALYSE("--only", "qc", "--pops", scratch_path("out/samples.tsv").text), 1,
                "it is an input");
}

TEST(results_do_not_depend_on_the_threads)
{
    json_t *records[2];
    make_cohort();
    for (size_t i = 0; i < 2; i++) {
        ASSERT_ENDS(ANALYSE("--k", "2-3", "--no-cache", "--threads", i ? "3" : "1"), 0, "");
        records[i] = json_loads(result("run.json"), 0, NULL);
    }
    ck_assert_uint_eq(json_object_size(json_object_get(records[0], "files")), 21);
    ck_assert(
        json_equal(json_object_get(records[0], "files"), json_object_get(records[1], "files")));
    json_decref(records[0]);
    json_decref(records[1]);
}
