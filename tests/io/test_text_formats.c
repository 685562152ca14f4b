/* ped, tped, raw, phase, STRUCTURE, Genepop and matrices. */
#include "tests/io/loading.h"

#include <string.h>

enum { N_SAMPLES = 70, N_MARKERS = 131 };

static test_path save(const char *name, const char *text)
{
    const test_path path = scratch_path("%s", name);
    write_text_file(path.text, text);
    return path;
}

static ds_dataset *load_text(const char *name, const char *text)
{
    return must_load(save(name, text).text, NULL);
}

static ds_dataset *load_as(const char *layout, const char *text)
{
    const test_path file = save("table", text);
    const char *path = file.text;
    ds_task task = {0};
    ds_dataset *data = NULL;
    ASSERT_OK(ds_load(&(ds_source){.n_paths = 1, .paths = &path, .layout = layout}, &task, &data),
              &task);
    return data;
}

/* A fixed cohort in which the first two samples carry both alleles of every marker. */
static unsigned true_call(size_t sample, size_t marker)
{
    const uint64_t noise = (sample * N_MARKERS + marker + 1) * 0x9e3779b97f4a7c15U;
    const uint64_t bits = (noise ^ noise >> 29) * 0xbf58476d1ce4e5b9U >> 16;
    const uint64_t frequency = 20 + marker * 37 % 216;
    if (sample < 2)
        return 1 + (unsigned)sample;
    const int copies = (bits % 256 < frequency) + ((bits >> 8) % 256 < frequency);
    return (bits >> 16) % 25 ? (unsigned)copies : DS_MISSING;
}

typedef struct {
    const char *top, *heading, *after_headings;
    const char *lead;        /* before the ID */
    const char *trail;       /* after it */
    const char *calls[2][4]; /* for each row of a sample */
} style;

static const style styles[] = {
    {"# Stacks\n", NULL, "", "0 ", " 0 0 1 -9", {{" A A", " G A", " G G", " 0 0"}}},
    {"", NULL, "", "0\t", "\t0\t0\t1\t-9", {{"\t1 1", "\t1 2", "\t2 2", "\t0 0"}}},
    {"", NULL, "", "0 ", " 0 0 1 -9", {{" CC", " CT", " tt", " 00"}}},
    {"FID IID PAT MAT SEX PHENOTYPE", " m_A", "\n", "0 ", " 0 0 1 -9", {{" 0", " 1", " 2", " NA"}}},
    {"", "m ", "\n", "", " 1", {{" 1", " 4", " 4", " -9"}, {" 1", " 1", " 4", " -9"}}},
    {"", NULL, "", "", "\t\t\t\t", {{"\t0", "\t0", "\t3", "\t-9"}, {"\t0", "\t3", "\t3", "\t-9"}}},
    {"", NULL, "", "", " 1 0 0 0 0", {{" 1", " 1", " 2", " 0"}, {" 1", " 2", " 2", " 0"}}},
    {"", NULL, "", "", " Fen", {{" 2 2", " 3 2", " 3 3", " 0 0"}}},
    {"Title\n", "m\n", "Pop\n", "", " ,", {{" 0101", " 0201", " 0202", " 0000"}}},
    {"\"\"", ",\"m\"", "\r\n", "\"", "\"", {{",0", ",1", ",2", ",NA"}}},
    {"", "\tm", "\n", "", "", {{"\t0.0", "\t1.0", "\t2.0", "\t"}}},
    {"Title;;\n;;\nsample", ";m", "\n", "", "", {{";0", ";1,0", "; 2", ";-1"}}},
    {"", ",m", "\n", "", "", {{",0E+00", ",1.000000000000000000e+00", ",2", ",nan"}}},
    {"", "m ", "\n", "", "", {{" 0", " 1", " 2", " NA"}}},
};

static void write_cohort(const style *as, ds_text *text)
{
    ds_text_printf(text, "%s", as->top);
    for (size_t m = 0; as->heading && m < N_MARKERS; m++)
        ds_text_printf(text, "%s", as->heading);
    ds_text_printf(text, "%s", as->after_headings);
    for (size_t i = 0; i < N_SAMPLES; i++)
        for (size_t row = 0; row < 2 && as->calls[row][0]; row++) {
            ds_text_printf(text, "%ss%zu%s", as->lead, i, as->trail);
            for (size_t m = 0; m < N_MARKERS; m++)
                ds_text_printf(text, "%s", as->calls[row][true_call(i, m)]);
            ds_text_printf(text, "\n");
        }
}

static void write_map(void)
{
    ds_text map = {0};
    for (size_t m = 0; m < N_MARKERS; m++)
        ds_text_printf(&map, "1 m%zu %zu\n", m, m + 1);
    save("cohort.map", map.bytes);
    ds_text_free(&map);
}

static void assert_cohort(ds_dataset *data, size_t which)
{
    ck_assert_msg(data->samples.n == N_SAMPLES && data->markers.n == N_MARKERS,
                  "style %zu: %zu by %zu", which, data->samples.n, data->markers.n);
    ck_assert_str_eq(data->samples.ids.at[N_SAMPLES - 1], "s69");
    size_t n_wrong = 0;
    for (size_t i = 0; i < N_SAMPLES; i++)
        for (size_t m = 0; m < N_MARKERS; m++)
            n_wrong += ds_geno_call(&data->geno, m, i) != true_call(i, m);
    ck_assert_msg(n_wrong == 0, "style %zu: %zu wrong calls", which, n_wrong);
    ds_dataset_free(data);
}

TEST(every_style_gives_the_cohort_whatever_its_name)
{
    write_map();
    for (size_t s = 0; s < DS_COUNT(styles); s++) {
        ds_text text = {0};
        write_cohort(&styles[s], &text);
        assert_cohort(load_text("cohort.txt", text.bytes), s);
        ds_text_free(&text);
    }
}

TEST(a_file_cut_within_its_last_line_is_refused)
{
    write_map();
    for (size_t s = 0; s < DS_COUNT(styles); s++) {
        ds_text text = {0};
        write_cohort(&styles[s], &text);
        /* "2.0" cut to "2" or "2." loses nothing. */
        const char *one = styles[s].calls[0][1];
        const size_t harmless = strchr(one, '.') ? strlen(one) : 1;
        for (size_t lost = harmless + 1; lost < 200; lost += 1 + lost / 8) {
            const test_path path = scratch_path("cohort.txt");
            write_bytes(path.text, text.bytes, text.length - lost);
            assert_refused(path.text, NULL, ", line ");
        }
        ds_text_free(&text);
    }
}

TEST(markers_in_rows_give_the_same_cohort)
{
    static const char *const pairs[] = {" A A", " C A", " C C", " 0 0"};
    ds_text tped = {0}, tfam = {0}, matrix = {0};
    for (size_t i = 0; i < N_SAMPLES; i++) {
        ds_text_printf(&tfam, "0 s%zu 0 0 0 -9\n", i);
        ds_text_printf(&matrix, ",s%zu", i);
    }
    for (size_t m = 0; m < N_MARKERS; m++) {
        ds_text_printf(&tped, "\n1 v 0 %zu", m + 1);
        ds_text_printf(&matrix, "\nv%zu", m);
        for (size_t i = 0; i < N_SAMPLES; i++) {
            ds_text_printf(&tped, "%s", pairs[true_call(i, m)]);
            ds_text_printf(&matrix, ",%c", "012."[true_call(i, m)]);
        }
    }
    save("t.tfam", tfam.bytes);
    assert_cohort(load_text("t.txt", tped.bytes), 0);
    assert_cohort(load_text("m.txt", matrix.bytes), 1);
    ds_text_free(&tped);
    ds_text_free(&tfam);
    ds_text_free(&matrix);
}

TEST(ped_skips_what_is_not_a_snp_and_blanks_half_calls)
{
    save("x.map", "1 a 1.5 10\n1 b 0 20\n1 c 0 30\n1 d 0 40\n");
    ds_dataset *data = load_text("x.ped", "f a 0 0 1 -9 T T AT A G G C 0\n"
                                          "f b 0 0 1 -9 A T A  A G G C C\n");
    ck_assert(data->markers.n == 3 && data->markers.at[0].counted == 'T');
    ck_assert_float_eq_tol(data->markers.at[0].morgans, 0.015F, 1e-7F);
    assert_calls(data, 0, "21");
    assert_calls(data, 1, "00");
    assert_calls(data, 2, ".0");
    ds_dataset_free(data);
    assert_refused(save("x.ped", "f a 0 0 1 -9 T T A A\n").text, NULL, "4 variants of the .map");
}

TEST(raw_headings_give_ids_and_alleles)
{
    ds_dataset *data = load_text("x", "FID IID PAT MAT SEX PHENOTYPE a_1_C(/T) a_1_HET b_AT b_HET\n"
                                      "f a 0 0 1 -9 2 0 1 1\nf b 0 0 1 -9 NA NA 0 0\n");
    ck_assert(data->markers.n == 1 && data->markers.at[0].other == 'T');
    ck_assert_str_eq(ds_strings_at(&data->markers.ids, 0), "a_1");
    assert_calls(data, 0, "2.");
    ds_dataset_free(data);
}

TEST(phase_files_keep_haplotypes_and_the_map)
{
    save("x.ids", "a Fen 1\nb Fen 0\nc Bay 1\n");
    save("x.recombfile", "start.pos recom.rate.perbp\n100 1e-4\n300 -9\n400 0\n");
    ds_dataset *data = load_text("x.phase", "6\n3\nP 100 300 400\n100\n011\n000\n000\n011\n101\n");
    assert_calls(data, 0, "11");
    assert_calls(data, 2, "12");
    ck_assert_uint_eq(*ds_geno_phase(&data->geno, 0) & 3, 1);
    ck_assert_uint_eq(*ds_geno_phase(&data->geno, 1) & 3, 2);
    ck_assert_pstr_eq(ds_factor_label(&data->samples.pops, 1), "Bay");
    ck_assert_float_eq_tol(data->markers.at[1].morgans, 0.02F, 1e-7F);
    ck_assert_uint_eq(data->markers.chroms.n, 2);
    ds_dataset_free(data);
    assert_refused(save("y.phase", "4\n2\nP 1 2\n01\n11\n00\n").text, NULL, "3 of 4 haplotypes");
}

REFERENCE_TEST(a_phase_file_holds_the_haplotypes_of_its_vcf)
{
    ds_dataset *data = must_load(reference_path("data/kg_chr20_phased/paint60.phase").text, NULL);
    ds_dataset *vcf = must_load(reference_path("data/kg_chr20_phased/kg_chr20.vcf.gz").text, NULL);
    size_t n_wrong = 0;
    for (size_t m = 0, v = 0; m < data->markers.n; m++, v++) {
        while (v + 1 < vcf->markers.n && vcf->markers.at[v].position < data->markers.at[m].position)
            v++;
        for (size_t i = 0; i < data->samples.n; i++) {
            const size_t k = (size_t)ds_names_find(&vcf->samples.ids, data->samples.ids.at[i]);
            n_wrong += ds_geno_call(&data->geno, m, i) != ds_geno_call(&vcf->geno, v, k) ||
                       (*ds_geno_phase(&data->geno, m) >> i & 1) !=
                           (ds_geno_phase(&vcf->geno, v)[k / 64] >> k % 64 & 1);
        }
    }
    ck_assert(data->samples.n == 60 && data->markers.n == 6441);
    ck_assert_uint_eq(n_wrong, 0);
    ds_dataset_free(data);
    ds_dataset_free(vcf);
}

TEST(structure_follows_the_layout_or_a_mainparams_that_fits)
{
    static const char text[] = "a 1 3 4\nb 2 4 4\n";
    ds_dataset *data = load_as("ploidy=1,leading=2", text);
    ck_assert(data->markers.n == 2 && data->samples.ploidy[0] == 1);
    assert_calls(data, 0, "02");
    ds_dataset_free(data);
    save("mainparams", "#define NUMINDS 2 // samples\n#define NUMLOCI 3\n#define PLOIDY 1\n"
                       "#define LABEL 1\n#define MISSING 3\n");
    data = load_text("x.str", text);
    assert_calls(data, 1, ".0");
    assert_noted(data, "mainparams");
    ds_dataset_free(data);
    assert_refused(save("x.str", "a 1 3 4\na 1 3 3\nb 2 4 4\nb 2 4 3\nc 2 3 3\n").text, NULL,
                   "'c' has one row");
    assert_refused(save("x.str", "x y\na 98 102\na 100 104\nb 102 106\nb 98 108\n").text, NULL,
                   "microsatellites");
}

TEST(genepop_may_be_haploid_wrapped_and_unnamed)
{
    ds_dataset *data =
        load_text("x", "\na, b\nPOP\nFen, 001\n 002\nFen, 003 000\npop\nBay, 001 002");
    assert_calls(data, 0, "020");
    assert_calls(data, 1, "0.0");
    ck_assert(data->samples.ploidy[0] == 1 && data->samples.pops.levels.n == 2);
    ck_assert_str_eq(data->samples.ids.at[2], "Bay_3");
    ds_dataset_free(data);
}

TEST(an_unclear_matrix_waits_for_the_layout)
{
    static const char text[] = ",a,b\nx,0,1\ny,2,NA\nz,1,1\n";
    assert_refused(save("x.csv", text).text, NULL, "--layout samples-in-rows");
    ds_dataset *data = load_as("markers-in-rows", text);
    assert_calls(data, 1, "2.");
    ds_dataset_free(data);
    assert_refused(save("x.csv", "sample,a,b\nx,0,1\ny,2,0.4\nz,1,1\n").text, NULL,
                   "line 3: '0.4' in column 3");
}

TEST(vcftools_matrices_take_names_from_beside_them)
{
    save("out.012.indv", "a\nb\n");
    save("out.012.pos", "1\t10\nX\t20\n2\t30\n");
    ds_dataset *data = load_text("out.012", "0\t0\t1\t-1\n1\t2\t1\t0\n");
    ck_assert(data->markers.n == 2 && data->markers.at[1].position == 30);
    assert_calls(data, 1, ".0");
    ds_dataset_free(data);
    assert_refused(save("out.012", "0\t0\t1\t-1\n").text, NULL, "lists 2 but the matrix has 1");
}
