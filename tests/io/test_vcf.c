/* VCF, and BCF as htslib writes it from the same text. */
#include "core/kernels/kernels.h"
#include "tests/io/loading.h"

#include <htslib/vcf.h>
#include <stdlib.h>
#include <string.h>

static test_path convert(const char *vcf, const char *mode)
{
    const test_path path = scratch_path("converted-%s", mode);
    htsFile *from = hts_open(vcf, "r"), *to = hts_open(path.text, mode);
    ck_assert(from && to);
    bcf_hdr_t *header = bcf_hdr_read(from);
    bcf1_t *record = bcf_init();
    ck_assert(header && bcf_hdr_write(to, header) == 0);
    while (bcf_read(from, header, record) == 0)
        ck_assert(bcf_write(to, header, record) == 0);
    bcf_destroy(record);
    bcf_hdr_destroy(header);
    ck_assert(hts_close(from) == 0 && hts_close(to) == 0);
    return path;
}

static void for_each_encoding(test_path vcf, void (*check)(const ds_dataset *))
{
    const test_path paths[] = {vcf, convert(vcf.text, "wz1"), convert(vcf.text, "wb1"),
                               convert(vcf.text, "wbu")};
    for (size_t p = 0; p < DS_COUNT(paths); p++) {
        ds_dataset *data = must_load(paths[p].text, NULL);
        check(data);
        ds_dataset_free(data);
    }
}

static void check_mixed(const ds_dataset *data)
{
    ck_assert_uint_eq(data->markers.n, 4);
    assert_calls(data, 0, "0122");
    assert_calls(data, 1, "...0");
    assert_calls(data, 2, "001.");
    assert_calls(data, 3, "....");
    ck_assert_mem_eq(data->samples.ploidy, "\2\2\2\1", 4);
    const ds_marker *second = &data->markers.at[1];
    ck_assert(second->counted == 'T' && second->other == 'G' && second->position == 2000000000);
    ck_assert_str_eq(data->markers.chroms.at[data->markers.at[2].chrom], "2");
    ck_assert_str_eq(ds_strings_at(&data->markers.ids, 0), "an_id_of_more_than_15_bytes");
    ck_assert_ptr_null(data->geno.phase_slabs);
    assert_noted(data, "Skipped 4 of 9");
    assert_noted(data, "1 SNPs that are not on autosomes (X)");
    assert_noted(data, "Warning: 1 calls are 0/0 at zero depth");
    assert_noted(data, "no GT field, read as uncalled: 1");
}

TEST(calls_of_every_shape_are_read_and_other_records_counted)
{
    for_each_encoding(write_vcf("a\tb\tc\td",
                                "1 5 an_id_of_more_than_15_bytes A C . . . GT 0/0 1|0 1/1 1\n"
                                "1 6 . A C,G . . . GT 0/2 0/0 0/0 2\n"
                                "1 7 . AT A . . . GT 0/1 0/0 0/0 0\n"
                                "1 8 . A . . . . GT 0/0 0/0 0/0 0\n"
                                "1 9 . A * . . . GT 0/0 0/0 0/1 0\n"
                                "1 2000000000 . g t . . . GT ./1 . 0|. 0\n"
                                "X 1 . A C . . . GT 0/1 0 1 0/1\n"
                                "2 1 . A C . . . GT:DP 0/0:0 0/0:300 0/1 .:0\n"
                                "2 2 . A C . . . DP 1 2 3 4"),
                      check_mixed);
}

/* Larger than one batch, and no multiple of any vector's width. */
enum { N_SAMPLES = 333, N_MARKERS = 4000 };

static unsigned haplotypes_at(size_t marker, size_t sample)
{
    return (unsigned)((marker * 2654435761U + sample * sample * 40503U) >> 7) % 5;
}

static void check_phased(const ds_dataset *data)
{
    ck_assert(data->markers.n == N_MARKERS && data->geno.phase_slabs);
    size_t n_wrong = 0;
    for (size_t m = 0; m < N_MARKERS; m++)
        for (size_t i = 0; i < N_SAMPLES; i++) {
            const unsigned pair = haplotypes_at(m, i);
            n_wrong += ds_geno_call(&data->geno, m, i) != (unsigned)"\0\1\1\2\3"[pair];
            n_wrong += (ds_geno_phase(&data->geno, m)[i / 64] >> i % 64 & 1) != (pair == 2);
        }
    ck_assert_uint_eq(n_wrong, 0);
}

TEST(phase_survives_batches_and_threads)
{
    static const char *const spellings[] = {" 0/0", " 0|1", " 1|0", " 1|1", " ./."};
    ds_text samples = {0}, records = {0};
    for (size_t i = 0; i < N_SAMPLES; i++)
        ds_text_printf(&samples, "%ss%zu", i ? "\t" : "", i);
    for (size_t m = 0; m < N_MARKERS; m++) {
        ds_text_printf(&records, "1 %zu . A C . . . GT%s", m + 1, m % 2 ? ":DP" : "");
        for (size_t i = 0; i < N_SAMPLES; i++) {
            ds_text_append(&records, spellings[haplotypes_at(m, i)], 4);
            ds_text_append(&records, ":1234", m % 2 ? 2 + i % 4 : 0);
        }
        ds_text_append(&records, "\n", 1);
    }
    for_each_encoding(write_vcf(samples.bytes, records.bytes), check_phased);
    ds_text_free(&samples);
    ds_text_free(&records);
}

TEST(bad_records_are_refused_with_their_line)
{
    static const char *const cases[][2] = {
        {"1 1 . A C . . . GT 0/0\n", "line 9: found 10 columns"},
        {"\n1 1 . AT C . . . GT 0/0 0/0 0/0\n", "line 10: found 12 columns"},
        {"1 1 . A C . . . GT 0/0:0/0\n", "found 10 columns"},
        {"1 1 . A", "found 4 columns"},
        {"1 1 . A C . . . GT 0/0 0/", "'0/' of sample 'b' is not a genotype"},
        {"1 1 . A C . . . GT 0/0 0/1\n1 2 . A C . . . GT 0/0 0", "line 10: the file is truncated"},
        {"1 1 . A C . . . GT 0/2 0/0\n", "sample 'a' names an allele"},
        {"1 1 . A C . . . GT 0/0 0/0/1\n", "ploidy"},
        {"1 one . A C . . . GT 0/0 0/0\n", "'one' is not a position"},
        {"1 1 . A C . . . DP:GT 1:0/0 1:0/0\n", "first FORMAT field"},
        {"1 1 . A C . . . DP 1 1\n", "no SNP has a GT field"},
        {"X 1 . A C . . . GT 0/0 0/0\n", "no usable markers"},
        {"##fileformat=VCFv4.2\n", "header line"},
        {"", "no variants"},
    };
    for (size_t c = 0; c < DS_COUNT(cases); c++)
        assert_refused(write_vcf("a\tb", cases[c][0]).text, NULL, cases[c][1]);
    assert_refused(write_vcf("a\ta", "").text, NULL, "duplicate sample ID 'a'");
    assert_refused(convert(write_vcf("a", "1 1 . A C . . . GT 0/0/1\n").text, "wb").text, NULL,
                   "ploidy");
}

TEST(a_damaged_bcf_is_read_or_refused_but_never_overrun)
{
    const test_path path =
        convert(write_vcf("a\tb", "1 1 x A C . . . GT:DP 0/1:3 1:900\n").text, "wbu");
    uint8_t bytes[1024];
    FILE *file = fopen(path.text, "rb");
    ck_assert_ptr_nonnull(file);
    const size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t at = 0; at < length; at++) {
        const uint8_t change = (uint8_t)(1U << at % 8);
        bytes[at] ^= change;
        write_bytes(path.text, bytes, length);
        ds_task task = {0};
        ds_dataset *data = NULL;
        const ds_status status = try_load(path.text, NULL, &task, &data);
        ck_assert(status == DS_OK || status == DS_EINPUT);
        ds_dataset_free(data);
        bytes[at] ^= change;
    }
    write_bytes(path.text, bytes, length - 1);
    assert_refused(path.text, NULL, "truncated");
}

TEST(cancelling_stops_the_load)
{
    ds_task task = {.cancelled = true};
    ds_dataset *data = NULL;
    const test_path path = write_vcf("a", "1 1 . A C . . . GT 0/1\n");
    ck_assert_int_eq(try_load(path.text, NULL, &task, &data), DS_ECANCELLED);
}

TEST(every_instruction_set_parses_calls_alike)
{
    enum { MOST = 200, DIPLOID = DS_CALL_DIPLOID };
    static const struct {
        const char *text;
        uint8_t call;
    } shapes[] = {
        {"0/0\t", DIPLOID},
        {"1|1:7\t", DIPLOID | 2},
        {"1/0:12:6,6:99:255,0,255\t", DIPLOID | 1 | DS_CALL_UNPHASED},
        {"0|1\t", DIPLOID | 1 | DS_CALL_PHASED},
        {"1|0:.\t", DIPLOID | 1 | DS_CALL_PHASED | DS_CALL_FIRST},
        {"./1\t", DS_MISSING},
        {"0/2\t", DS_CALL_UNREAD},
        {"1\t", DS_CALL_UNREAD},
        {"0/0/0\t", DS_CALL_UNREAD},
    };
    for (size_t n = 1; n <= MOST; n++) {
        ds_text text = {0};
        uint8_t expected[MOST], calls[MOST];
        char heads[4 * MOST];
        for (size_t i = 0; i < n; i++) {
            const size_t shape = (i * i + n * 31 + i / 3) % (n % 2 ? DS_COUNT(shapes) : 6);
            ds_text_printf(&text, "%s", shapes[shape].text);
            expected[i] = shapes[shape].call;
        }
        const size_t length = text.length - 1;
        ds_text_append(&text, "....", 4);
        const ds_kernels *kernels;
        for (size_t k = 0; (kernels = ds_kernels_at(k)); k++) {
            ck_assert_uint_eq(kernels->gather_heads(text.bytes, length, n, heads), n);
            ck_assert(kernels->parse_gt(heads, n, ':', calls) ==
                      !memchr(expected, DS_CALL_UNREAD, n));
            ck_assert_mem_eq(calls, expected, n);
        }
        ds_text_free(&text);
    }
}
