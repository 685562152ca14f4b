#include "core/io/join.h"
#include "tests/io/loading.h"

#include <string.h>

static const char FAM[] = "0 a 0 0 0 -9\n0 007 0 0 0 -9\n0 7 0 0 0 -9\n0 d 0 0 0 -9\n0 e 0 0 0 -9";

/* `calls` has a character a call, marker by marker. */
static test_path write_plink(const char *fam, const char *bim, const char *calls, size_t n_samples)
{
    ds_text bed = {0};
    ds_text_printf(&bed, "\x6c\x1b\x01");
    for (; *calls; calls += n_samples)
        for (size_t i = 0; i < n_samples; i += 4) {
            static const char codes[] = "2.10";
            unsigned byte = 0;
            for (size_t k = 0; k < 4 && i + k < n_samples; k++)
                byte |= (unsigned)(strchr(codes, calls[i + k]) - codes) << 2 * k;
            ds_text_append(&bed, &(char){(char)byte}, 1);
        }
    write_bytes(scratch_path("set.v1.bed").text, bed.bytes, bed.length);
    write_text_file(scratch_path("set.v1.fam").text, fam);
    write_text_file(scratch_path("set.v1.bim").text, bim);
    ds_text_free(&bed);
    return scratch_path("set.v1");
}

TEST(a_fileset_opens_by_any_of_its_names)
{
    static const char *const endings[] = {"", ".bed", ".bim", ".fam"};
    write_plink(FAM, "1 rs1 1.5 1e+05 a G\nchrX x 0 1 A G\n1 in 0 2 AT A\nun\tm 2\t0\t0\t0\tC\n",
                "012.2"
                "11111"
                "22222"
                "0000.",
                5);
    for (size_t e = 0; e < DS_COUNT(endings); e++) {
        ds_dataset *data = must_load(scratch_path("set.v1%s", endings[e]).text, NULL);
        ck_assert_str_eq(data->name, "set.v1.bed");
        ck_assert(data->files.n == 3 && data->markers.n == 2 && data->samples.pops.levels.n == 0);
        assert_calls(data, 0, "012.2");
        assert_calls(data, 1, "0000.");
        ck_assert_str_eq(data->samples.ids.at[1], "007");
        ck_assert_str_eq(ds_strings_at(&data->markers.ids, 1), "m 2");
        ck_assert(data->markers.at[0].position == 100000 && data->markers.at[0].counted == 'A');
        ck_assert_float_eq_tol(data->markers.at[0].morgans, 0.015F, 1e-7F);
        ds_dataset_free(data);
    }
}

TEST(files_that_disagree_are_refused)
{
    const char *bim = "1 a 0 1 A G\n";
    assert_refused(write_plink(FAM, bim, "0000011111", 5).text, NULL, "size is 7 bytes");
    assert_refused(write_plink(FAM, "1 a 0 1 A G\n1 b 0 1 A", "0000011111", 5).text, NULL,
                   "set.v1.bim, line 2");
    assert_refused(write_plink("0 a 0 0 0 1\n0 a 0 0 0 1\n", bim, "00", 2).text, NULL, "duplicate");
    assert_refused(write_plink("0 a\n", bim, "0", 1).text, NULL, "set.v1.fam, line 1");
    /* The size fits three samples too, but a fourth has calls where the padding should be. */
    assert_refused(write_plink("0 a 0 0 0 1\n0 b 0 0 0 1\n0 c 0 0 0 1\n",
                               "1 a 0 1 A G\n1 b 0 2 A G\n", "00010000", 4)
                       .text,
                   NULL, "more samples");
}

TEST(populations_come_from_the_fam_only_when_it_has_them)
{
    static const char *const cases[][3] = {
        {"N a 0 0 0 1\nN b 0 0 0 2\nS c 0 0 0 1\nS d 0 0 0 2\n", "a", "N"},
        {"1 a 0 0 0 N\n2 b 0 0 0 N\n3 c 0 0 0 S\n4 d 0 0 0 S\n", "a", "N"},
        {"N 1 0 0 0 1\nN 2 0 0 0 2\nS 1 0 0 0 1\nS 2 0 0 0 2\n", "N_1", "N"},
        {"11 a 0 0 0 1\n11 b 0 0 0 2\n12 c 0 0 0 1\n12 d 0 0 0 NA\n", "a", NULL},
        {"Y1 a 0 0 0 1\nY1 b a 0 0 2\nY2 c 0 0 0 1\nY2 d c 0 0 2\n", "a", NULL},
        {"a a 0 0 0 Case\nb b 0 0 0 Control\nc c 0 0 0 Case\nd d 0 0 0 Case\n", "a", NULL},
    };
    for (size_t c = 0; c < DS_COUNT(cases); c++) {
        ds_dataset *data =
            must_load(write_plink(cases[c][0], "1 a 0 1 A G\n", "0120", 4).text, NULL);
        ck_assert_str_eq(data->samples.ids.at[0], cases[c][1]);
        ck_assert_pstr_eq(ds_factor_label(&data->samples.pops, 0), cases[c][2]);
        ds_dataset_free(data);
    }
}

enum { N_SAMPLES = 40, PER_CHROMOSOME = 150 };

/* Chromosome 23 and then another. The first samples lack heterozygotes on each, as given. */
static size_t markers_kept_of(const char *keep, size_t n_males, size_t n_inbred, const char *other,
                              ds_sex_codes reading)
{
    ds_text fam = {0}, bim = {0}, calls = {0};
    uint32_t state = 1;
    for (size_t i = 0; i < N_SAMPLES; i++)
        ds_text_printf(&fam, "0 s%zu 0 0 0 -9\n", i);
    for (size_t m = 0; m < (size_t)2 * PER_CHROMOSOME; m++) {
        const bool coded = m < PER_CHROMOSOME;
        ds_text_printf(&bim, "%s m%zu 0 1 A G\n", coded ? "23" : other, m);
        for (size_t i = 0; i < N_SAMPLES; i++) {
            state = state * 1664525U + 1013904223U;
            const bool homozygous = i < n_inbred || (coded && i < n_males);
            ds_text_append(&calls, (homozygous ? "0022" : "0112") + (state >> 30), 1);
        }
    }
    const test_path path = write_plink(fam.bytes, bim.bytes, calls.bytes, N_SAMPLES);
    const ds_source source = {
        .n_paths = 1, .paths = (const char *[]){path.text}, .sex_codes = reading, .keep = keep};
    ds_task task = {0};
    ds_dataset *data = NULL;
    ASSERT_OK(ds_load(&source, &task, &data), &task);
    const size_t n = data->markers.n;
    assert_noted(data, n == PER_CHROMOSOME ? "Set aside 150 SNPs" : "read as autosomes");
    assert_calls(data, n - 1, calls.bytes + calls.length - data->samples.n);
    ck_assert_str_eq(ds_strings_at(&data->markers.ids, n - 1), "m299");
    ck_assert_str_eq(data->markers.chroms.at[data->markers.at[n - 1].chrom], other);
    ds_dataset_free(data);
    ds_text_free(&fam);
    ds_text_free(&bim);
    ds_text_free(&calls);
    return n;
}

static size_t markers_kept(size_t n_males, size_t n_inbred, const char *other, ds_sex_codes reading)
{
    return markers_kept_of(NULL, n_males, n_inbred, other, reading);
}

TEST(keeping_only_females_does_not_make_23_an_autosome)
{
    const test_path keep = scratch_path("keep");
    write_text_file(keep.text, "s35\ns36\ns37\ns38\ns39\n");
    ck_assert_uint_eq(markers_kept_of(keep.text, 20, 0, "1", DS_CODES_AUTO), 150);
    ck_assert_uint_eq(markers_kept_of(keep.text, 0, 0, "1", DS_CODES_AUTO), 300);
}

TEST(chromosome_23_is_set_aside_when_it_looks_haploid)
{
    ck_assert_uint_eq(markers_kept(20, 0, "1", DS_CODES_AUTO), 150);
    ck_assert_uint_eq(markers_kept(0, N_SAMPLES, "1", DS_CODES_AUTO), 150);
    ck_assert_uint_eq(markers_kept(0, 0, "1", DS_CODES_SEX), 150);
    ck_assert_uint_eq(markers_kept(0, 0, "1", DS_CODES_AUTO), 300);
    ck_assert_uint_eq(markers_kept(1, 0, "1", DS_CODES_AUTO), 300);
    ck_assert_uint_eq(markers_kept(0, 20, "1", DS_CODES_AUTO), 300);
    ck_assert_uint_eq(markers_kept(20, 0, "27", DS_CODES_AUTO), 300);
    ck_assert_uint_eq(markers_kept(20, 0, "1", DS_CODES_AUTOSOMES), 300);
}
