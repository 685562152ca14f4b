/* Reading other programs' results, and matching their rows to samples. */
#include "tests/io/loading.h"
#include "tests/support/program.h"

#include <math.h>
#include <sys/stat.h>

static ds_task task;
static ds_dataset *data;

static void put(const char *name, const char *text)
{
    write_text_file(scratch_path("%s", name).text, text);
}

/* Names are those of scratch files. */
static ds_status load(const char *const *names, const char *pops, const char *keep)
{
    test_path paths[8], pops_path = scratch_path("%s", pops ? pops : ""),
                        keep_path = scratch_path("%s", keep ? keep : "");
    const char *texts[DS_COUNT(paths)];
    size_t n = 0;
    for (; names[n]; n++) {
        paths[n] = scratch_path("%s", names[n]);
        texts[n] = paths[n].text;
    }
    ds_dataset_free(data);
    data = NULL;
    const ds_source source = {.n_paths = n,
                              .paths = texts,
                              .pops = pops ? pops_path.text : NULL,
                              .keep = keep ? keep_path.text : NULL};
    return ds_load(&source, &task, &data);
}

#define OPEN(pops, keep, ...) ASSERT_OK(load(WORDS(__VA_ARGS__), pops, keep), &task)

static void refuse(const char *const *names, const char *cause)
{
    ck_assert_int_eq(load(names, NULL, NULL), DS_EINPUT);
    ASSERT_HAS(task.message, cause);
}

/* Samples a, b and c, two SNPs, and an indel between them. */
static void put_genotypes(void)
{
    const test_path path = write_vcf("a\tb\tc", "1 1 . A C . . . GT 1/1 1/1 1/1\n1 2 . A CC . . . "
                                                "GT 0/1 0/1 0/1\n1 3 . A C . . . GT 0/0 0/0 0/1\n");
    ck_assert(rename(path.text, scratch_path("x.vcf").text) == 0);
}

static const char THREE_ROWS[] = "0.1 0.9\n0.2 0.8\n0.3 0.7\n";

TEST(a_q_file_is_known_by_content_and_numbers_its_samples)
{
    put("anything", "\xef\xbb\xbf"
                    "0.25\t0.75\r\n\r\n  1e-05 0.99999 \r\n0.33 0.66");
    put("ind2pop", "Fen\nFen\nBay\n");
    OPEN("ind2pop", NULL, "anything");
    ck_assert(!ds_has_genotypes(data) && data->imports.n_runs == 1);
    ck_assert_str_eq(data->samples.ids.at[2], "sample3");
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 2), "Bay");
    ck_assert_double_eq_tol(data->imports.runs[0].q[2], 1e-5, 1e-15);
    ck_assert_double_eq_tol(data->imports.runs[0].q[4], 1.0 / 3, 1e-12);
}

TEST(damaged_results_are_refused_with_line_and_cause)
{
    static const char *const cases[][3] = {
        {"r.Q", "0.1 0.9\n0.2 0.8\n", "r.Q, line 2: it has 2 rows for 3 samples"},
        {"r.Q", "0.1 0.9\n0.2 0.8\n1 0\n1 0\n1 0\n", "line 4: it has 5 rows for 3"},
        {"r.Q", "0.1 0.9\n0.2 0.8\n0.3", "line 3: found 1 numbers where 2"},
        {"r.Q", "0.1 0.9\n0.2 0.3\n0.3 0.1\n", "line 2: the ancestry proportions sum to 0.5"},
        {"r.Q", "0.1 0.9\n0,2 0,8\n", "line 2: found '0,2' where a number"},
        {"r.Q", "-0.5 1.5\n", "line 1: -0.5 is out of range"},
        {"r.P", "0.1 0.2\n0.3 0.3\n", "the .Q of the same name was not given"},
        {"map", "r1\t2\tabsent.Q\n", "map, line 1: there is no file"},
        {"map", "# runs\nr1\t3\tgood.Q\n", "map, line 2: K is 3, but"},
        {"r.evec", "#eigvals: 2 1\na 0.1 0.2 Fen\nb 0.1 0.2\n", "line 3: expected an ID, 2 comp"},
        {"r.evec", "#eigvals: 2\na 0.1 Fen\na 0.1 Fen\n", "line 3: sample 'a' is also on line 2"},
        {"r.eigenvec", "x x -0.1\ny y 0.1\n", "none of its IDs is a sample's"},
        {"r.eigenval", "2.5\n1.5\n", "need their .evec or .eigenvec"},
        {"counts", "Recipient A A\na 1 2\n", "line 1: donor 'A' is listed twice"},
        {"counts", "#Cfactor 1\nRecipient A B\n", "there are no rows"},
        {"r_f",
         "STRUCTURE by Pritchard\n3 individuals\n1 populations assumed\n(%Miss) :\n1 (0) : 1\n",
         "truncated after 1 of 3"},
        {"r_f", "STRUCTURE by Pritchard\nProbability of being from assumed population\n",
         "USEPOPINFO"},
    };
    put_genotypes();
    put("good.Q", THREE_ROWS);
    for (size_t c = 0; c < DS_COUNT(cases); c++) {
        put(cases[c][0], cases[c][1]);
        refuse(WORDS("x.vcf", cases[c][0]), cases[c][2]);
    }
}

TEST(frequencies_are_turned_to_the_counted_allele)
{
    static const char *const files[] = {"0.99 0.98\n0.1 0.2\n", "0.01 0.02\n0.9 0.8\n",
                                        "0.01 0.02\n0.5 0.5\n0.9 0.8\n"};
    put_genotypes();
    put("r.2.Q", THREE_ROWS);
    for (size_t f = 0; f < DS_COUNT(files); f++) {
        put("r.2.P", files[f]);
        OPEN(NULL, NULL, "r.2.P", "x.vcf", "r.2.Q");
        ck_assert_float_eq_tol(data->imports.runs[0].p[1], 0.98F, 1e-6F);
        ck_assert_float_eq_tol(data->imports.runs[0].p[2], 0.1F, 1e-6F);
    }
    put("r.2.P", "0.99 0.98\n");
    refuse(WORDS("x.vcf", "r.2.Q", "r.2.P"), "line 1: it has 1 rows for 2 markers");
    put("r.2.P", "0.99 0.98\n0.99 0.98\n");
    refuse(WORDS("x.vcf", "r.2.Q", "r.2.P"), "far from the genotypes'");
}

TEST(rows_follow_their_samples_through_keep)
{
    put_genotypes();
    put("all.Q", THREE_ROWS);
    put("kept.Q", "0.6 0.4\n0.5 0.5\n");
    put("keep", "c\na\n");
    put("pops.csv", "taxon,pop\na,Fen\nb,Fen\nc,Bay\n");
    for (size_t first = 0; first < 2; first++) {
        ASSERT_OK(load(WORDS("x.vcf", "all.Q", "kept.Q") + first, "pops.csv", "keep"), &task);
        ck_assert_str_eq(data->samples.ids.at[1], "c");
        ck_assert_double_eq_tol(data->imports.runs[0].q[2], 0.3, 1e-12);
        ck_assert_double_eq_tol(data->imports.runs[1].q[2], 0.5, 1e-12);
    }
}

TEST(components_are_matched_by_id_in_every_dialect)
{
    static const char *const files[] = {
        "  #eigvals:  1.500 0.400\n f:c -0.3 0.4 Bay\n f:a 0.1 0.2 Fen\n z 0 0 Fen\n",
        "f c -0.3 0.4\nf a 0.1 0.2\n", "#FID\tIID\tPC1\tPC2\nf\tc\t-0.3\t0.4\nf\ta\t0.1\t0.2\n",
        "#IID\tPC1\tPC2\nc\t-0.3\t0.4\na\t0.1\t0.2\n"};
    put_genotypes();
    for (size_t f = 0; f < DS_COUNT(files); f++) {
        put("vectors", files[f]);
        OPEN(NULL, NULL, "x.vcf", "vectors");
        const ds_imported_pca *pca = &data->imports.pca;
        ck_assert(pca->n_axes == 2 && isnan(pca->scores[2]) && isnan(pca->explained[0]));
        ck_assert_double_eq_tol(pca->scores[1] + 10 * pca->scores[4], -2.8, 1e-12);
        assert_noted(data, "lacks: 1 (the first is 'b')");
    }
}

TEST(variance_is_explained_only_by_the_whole_trace)
{
    put("x.eigenvec", "f a -0.3\nf b 0.1\nf c 0.2\n");
    put("x.eigenval", "1.5\n");
    OPEN(NULL, NULL, "x.eigenvec");
    ck_assert(data->imports.pca.eigenvalues[0] == 1.5 && isnan(data->imports.pca.explained[0]));
    put("x.evec", "#eigvals: 1.500\na -0.3 Fen\nb 0.1 Fen\nc 0.2 Bay\nd 0.2 Bay\n");
    put("x.eval", "1.5\n0.5\n0\n");
    OPEN(NULL, NULL, "x.evec");
    ck_assert_double_eq_tol(data->imports.pca.explained[0], 0.75, 1e-12);
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 2), "Bay");
    put("x.eval", "1.7\n0.3\n0\n");
    refuse(WORDS("x.evec"), "x.eval, line 1: the eigenvalue is 1.7");
}

TEST(labels_that_structure_cut_short_are_completed)
{
    put("run_f", "STRUCTURE by Pritchard\n 2 individuals\n 2 populations assumed\n"
                 "Estimated Ln Prob of Data   = -63.5\n Label (%Miss) Pop:  Inferred clusters\n"
                 " 1 abcdefghijk (0) 1 : 0.900 0.100 (0.8,1.0) (0.0,0.2)\n"
                 " 2 abcdefghijk (12) 7 : 0.250 0.750 (0.1,0.4) (0.6,0.9)\n\nEstimated Allele\n");
    OPEN(NULL, NULL, "run_f");
    ck_assert_str_eq(data->samples.ids.at[1], "abcdefghijk#2");
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 1), "7");
    put("pops", "abcdefghijk1\tFen\nabcdefghijk2\tBay\n");
    OPEN("pops", NULL, "run_f");
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 1), "Bay");
    ck_assert(data->imports.runs[0].ln_prob == -63.5 && data->imports.runs[0].q[2] == 0.25);
}

TEST(an_ids_file_orders_and_drops_samples)
{
    put("x.ids", "a Fen 1\nb Fen 0\nc Bay 1\n");
    put("all.Q", THREE_ROWS);
    put("included.Q", "0.6 0.4\n0.5 0.5\n");
    put("counts", "Recipient c b a\nc 0 1 2\nb 3 0 4\na 5 6 0\n");
    OPEN("x.ids", NULL, "counts", "all.Q", "included.Q");
    const ds_imports *imports = &data->imports;
    ck_assert_uint_eq(data->samples.n, 2);
    ck_assert_double_eq_tol(imports->runs[0].q[2] + imports->runs[1].q[2], 0.8, 1e-12);
    ck_assert(imports->chunks.counts[0] == 5 && imports->chunks.sample_of[0] == 1);
    put_genotypes();
    OPEN("x.ids", NULL, "x.vcf", "counts", "included.Q");
    imports = &data->imports;
    ck_assert(isnan(imports->runs[0].q[2]) && imports->runs[0].q[4] == 0.5);
    ck_assert(isnan(imports->chunks.counts[3]) && imports->chunks.sample_of[1] == -1);
}

TEST(a_fam_file_names_samples_and_populations)
{
    put("x.fam", "Fen a 0 0 1 -9\nFen b 0 0 2 -9\nBay c 0 0 0 -9\n");
    put("x.Q", THREE_ROWS);
    OPEN("x.fam", NULL, "x.Q");
    ck_assert_str_eq(data->samples.ids.at[2], "c");
    ck_assert_str_eq(ds_factor_label(&data->samples.pops, 2), "Bay");
}

TEST(a_folder_gives_each_run_once_and_nothing_else)
{
    ck_assert(mkdir(scratch_path("runs").text, 0777) == 0);
    put("runs/a.Q", THREE_ROWS);
    put("runs/b.Q", THREE_ROWS);
    put("runs/b.Q_se", "0.01 0.01\n0.01 0.01\n0.01 0.01\n");
    put("runs/log", "Loglikelihood: -5\n");
    put("runs/map", "first\t2\ta.Q\n");
    OPEN(NULL, NULL, "runs/");
    ck_assert_uint_eq(data->imports.n_runs, 2);
    ck_assert_str_eq(data->name, "runs");
    OPEN(NULL, NULL, "runs/map");
    ck_assert_str_eq(data->imports.runs[0].name, "first");
}
