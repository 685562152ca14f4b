#include "core/base/alloc.h"
#include "tests/io/loading.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { TEXT, PACKED, TRANSPOSED } packing;
enum { HEADER = 48, OFF_AUTOSOMES = 11 };

static unsigned call_at(size_t marker, size_t sample)
{
    const uint64_t mixed = (marker * 1000003 + sample) * 0x9e3779b97f4a7c15U;
    return (unsigned)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U >> 62);
}

/* Samples whose number is not a multiple of `step` are marked Ignore. */
static void write_tables(size_t n, size_t m, size_t step)
{
    ds_text text = {0};
    for (size_t i = 0; i < n; i++)
        ds_text_printf(&text, "  s%zu U %s\n", i, i % step ? "Ignore" : "Fen");
    write_text_file(scratch_path("x.ind").text, text.bytes);
    ds_text_clear(&text);
    for (size_t v = 0; v < m; v++)
        ds_text_printf(&text, "v%zu %s 0.01 %zu A C\n", v, v % OFF_AUTOSOMES == 1 ? "X" : "1", v);
    write_text_file(scratch_path("x.snp").text, text.bytes);
    ds_text_free(&text);
}

static size_t write_genotypes(const char *path, packing kind, size_t n, size_t m)
{
    const bool by_sample = kind == TRANSPOSED;
    const size_t row_bytes = kind == TEXT ? n + 1
                             : by_sample  ? ds_ceil_div(m, 4)
                                          : ds_max(ds_ceil_div(n, 4), HEADER);
    const size_t start = kind == TEXT ? 0 : by_sample ? HEADER : row_bytes;
    const size_t size = start + row_bytes * (by_sample ? n : m);
    uint8_t *bytes = ds_alloc(size, 1);
    if (kind == TEXT)
        memset(bytes, '\n', size);
    else
        snprintf((char *)bytes, HEADER, "%s %7zu %7zu 0 0", by_sample ? "TGENO" : "GENO", n, m);
    for (size_t v = 0; v < m; v++) {
        for (size_t i = 0; i < n; i++) {
            uint8_t *row = bytes + start + (by_sample ? i : v) * row_bytes;
            const size_t k = by_sample ? v : i;
            if (kind == TEXT)
                row[k] = (uint8_t) "0129"[call_at(v, i)];
            else
                row[k / 4] |= (uint8_t)(call_at(v, i) << (6 - k % 4 * 2));
        }
    }
    write_bytes(path, bytes, size);
    free(bytes);
    return size;
}

static void assert_reads_back(const char *path, size_t n, size_t m, size_t step)
{
    ds_dataset *data = must_load(path, NULL);
    ck_assert_uint_eq(data->samples.n, ds_ceil_div(n, step));
    size_t row = 0, n_wrong = 0;
    for (size_t v = 0; v < m; row += v++ % OFF_AUTOSOMES != 1)
        for (size_t i = 0; v % OFF_AUTOSOMES != 1 && i < 64 * data->geno.words; i++)
            n_wrong += ds_geno_call(&data->geno, row, i) !=
                       (i * step < n ? call_at(v, i * step) : DS_MISSING);
    ck_assert_uint_eq(data->markers.n, row);
    ck_assert_msg(n_wrong == 0, "%s: %zu wrong in %zu by %zu", data->format, n_wrong, n, m);
    ds_dataset_free(data);
}

TEST(each_packing_reads_back_with_and_without_ignored_samples)
{
    static const size_t sizes[][2] = {{1, 1}, {64, 32}, {193, 35}, {2051, 70}, {7, 16390}};
    const test_path path = scratch_path("x.geno");
    for (size_t s = 0; s < DS_COUNT(sizes); s++) {
        for (size_t step = 1; step <= 2; step++) {
            write_tables(sizes[s][0], sizes[s][1], step);
            for (packing kind = TEXT; kind <= TRANSPOSED; kind++) {
                write_genotypes(path.text, kind, sizes[s][0], sizes[s][1]);
                assert_reads_back(path.text, sizes[s][0], sizes[s][1], step);
            }
        }
    }
}

TEST(a_geno_cut_anywhere_is_refused)
{
    const test_path path = scratch_path("x.geno");
    write_tables(5, 3, 1);
    for (packing kind = TEXT; kind <= TRANSPOSED; kind++) {
        for (size_t size = write_genotypes(path.text, kind, 5, 3) - 1 - (kind == TEXT); size;
             size--) {
            ck_assert(truncate(path.text, (off_t)size) == 0);
            assert_refused(path.text, NULL, kind == TEXT || size > 24 ? "truncated" : "");
        }
    }
}

TEST(packed_files_share_tables_and_are_held_to_them)
{
    const test_path path = scratch_path("x.packed.geno");
    write_tables(5, 3, 1);
    write_genotypes(path.text, PACKED, 5, 3);
    assert_reads_back(path.text, 5, 3, 1);
    write_genotypes(path.text, PACKED, 6, 3);
    assert_refused(path.text, NULL, "6 samples");
    write_bytes(path.text, (char[HEADER]){"TGENO 5 99999999999999 0 0"}, HEADER);
    assert_refused(path.text, NULL, "99,999,999,999,999 SNPs");
    write_bytes(path.text, (char[HEADER]){"TGENO 5 three"}, HEADER);
    assert_refused(path.text, NULL, "the header");
}

TEST(hashes_cover_ids_in_order)
{
    /* "ab" is 23 x 97 + 98 = 0x919, so "ab", "c" is 17 x 0x919 xor 99 = 0x9aca. */
    const test_path path = scratch_path("x.tgeno");
    write_bytes(path.text, (char[HEADER + 2]){"TGENO 2 1 9aca 76"}, HEADER + 2);
    write_text_file(scratch_path("x.snp").text, "v 1 0 1\n");
    for (int swapped = 0; swapped <= 1; swapped++) {
        write_text_file(scratch_path("x.ind").text,
                        swapped ? "c U A\nab U A\n" : "ab U A\nc U B\n");
        ds_dataset *data = must_load(scratch_path("x.ind").text, NULL);
        ck_assert_int_eq(strstr(ds_text_string(&data->notes), "sample IDs") != NULL, swapped);
        ck_assert_ptr_null(strstr(ds_text_string(&data->notes), "SNP IDs"));
        ds_dataset_free(data);
    }
}

TEST(text_holds_only_four_digits)
{
    const test_path path = scratch_path("x.geno");
    write_tables(9, 1, 1);
    for (int byte = '\r' + 1; byte < 256; byte++) {
        if (strchr("0129", byte))
            continue;
        char line[] = "012901290\n";
        line[1 + byte % 8] = (char)byte;
        write_text_file(path.text, line);
        assert_refused(path.text, NULL, "is not 0, 1, 2 or 9");
    }
    write_text_file(path.text, "012901290 \r\n012901290\r\n");
    assert_refused(path.text, NULL, "2 SNPs");
}

TEST(codes_90_and_91_go_with_the_sex_codes_and_large_distances_are_centimorgans)
{
    write_text_file(scratch_path("x.ind").text, "a M A\nb M A\n");
    write_text_file(scratch_path("x.snp").text,
                    "u 1 150 1 A X\nv 23 0 1 A C\nw 90 0 1 A C\nx 91 0 1 A C");
    write_text_file(scratch_path("x.geno").text, "22\n02\n20\n09\n");
    ds_dataset *data = must_load(scratch_path("x").text, NULL);
    ck_assert_uint_eq(data->markers.n, 1);
    ck_assert(data->markers.at[0].morgans == 1.5F && data->markers.at[0].other == '0');
    ds_dataset_free(data);
}

/* The file is sparse, and only its first and last samples are read. */
TEST(offsets_pass_4_gib)
{
    enum { N = 100000, M = 180000 };
    const test_path path = scratch_path("x.tgeno");
    write_tables(N, M, N - 1);
    write_bytes(path.text, (char[HEADER]){"TGENO 100000 180000 0 0"}, HEADER);
    const int file = open(path.text, O_WRONLY);
    ck_assert(pwrite(file, "\x1b", 1, HEADER + (off_t)N * (M / 4) - 1) == 1 && close(file) == 0);
    ds_dataset *data = must_load(path.text, NULL);
    assert_calls(data, data->markers.n - 3, "01");
    assert_calls(data, data->markers.n - 1, "0.");
    ds_dataset_free(data);
}
