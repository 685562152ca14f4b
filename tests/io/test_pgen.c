#include "core/base/alloc.h"
#include "core/base/random.h"
#include "tests/io/loading.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK = 65536, PHASE = 16, DOSAGE = 0x40, FIRST = 4, SKIP_EVERY = 7 };

/* Random calls, and a writer that stores each variant in a way drawn at random. */
typedef struct {
    size_t n, m;
    uint8_t *calls; /* by variant; FIRST marks heterozygotes with ALT first */
    ds_text file;
} fileset;

static void put(ds_text *out, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        ds_text_append(out, &(char){(char)(value >> 8 * i)}, 1);
}

static void put_varint(ds_text *out, size_t value)
{
    for (; value > 127; value >>= 7)
        put(out, value | 128, 1);
    put(out, value, 1);
}

/* Appends item `k` of a packed array. */
static void put_bits(ds_text *out, size_t k, unsigned value, size_t width)
{
    if (k * width % 8 == 0)
        put(out, 0, 1);
    ((uint8_t *)out->bytes)[out->length - 1] |= (uint8_t)(value << k * width % 8);
}

static void put_differences(ds_text *out, const uint8_t *codes, const uint8_t *from, size_t n)
{
    ds_text parts[4] = {0}; /* first samples, sizes of groups, codes, gaps */
    size_t k = 0;
    for (size_t i = 0, previous = 0, group_start = 0; i < n; i++) {
        if (codes[i] == from[i])
            continue;
        if (k % 64) {
            put_varint(&parts[3], i - previous);
        } else {
            put(&parts[0], i, n < 256 ? 1 : n < 65536 ? 2 : 3);
            put(&parts[1], parts[3].length - group_start - 63, k > 0);
            group_start = parts[3].length;
        }
        put_bits(&parts[2], k++, codes[i], 2);
        previous = i;
    }
    put_varint(out, k);
    for (size_t p = 0; p < DS_COUNT(parts); p++) {
        ds_text_append(out, ds_text_string(&parts[p]), parts[p].length);
        ds_text_free(&parts[p]);
    }
}

/* `work` has room for two rows, and keeps the base in the first. */
static void put_calls(ds_text *out, const uint8_t *calls, size_t n, unsigned storage, unsigned pick,
                      uint8_t *work)
{
    static const uint8_t pairs[][3] = {{1, 0, 1}, {2, 0, 2}, {3, 0, 3},
                                       {5, 1, 2}, {6, 1, 3}, {9, 2, 3}};
    const uint8_t *pair = pairs[pick % DS_COUNT(pairs)];
    const bool from_base = storage / 2 == 1;
    uint8_t *codes = from_base ? work + n : work, *from = from_base ? work : work + n;
    put(out, pair[0], storage == 1);
    for (size_t i = 0; i < n; i++) {
        codes[i] = calls[i] & 3;
        if (storage == 0)
            put_bits(out, i, codes[i], 2);
        if (storage == 1)
            put_bits(out, i, codes[i] == pair[2], 1);
        if (storage == 3 && codes[i] % 2 == 0)
            codes[i] ^= 2;
        if (!from_base)
            from[i] = storage == 1 ? pair[1 + (codes[i] == pair[2])] : storage & 3;
    }
    if (storage)
        put_differences(out, codes, from, n);
}

static void put_phase(ds_text *out, const uint8_t *calls, size_t n, bool listed)
{
    put(out, listed, 1);
    for (size_t i = 0, k = 1; listed && i < n; i++)
        if (calls[i] % 4 == 1)
            put_bits(out, k++, 1, 1);
    for (size_t i = 0, k = !listed; i < n; i++)
        if (calls[i] % 4 == 1)
            put_bits(out, k++, calls[i] / FIRST, 1);
}

static void write_tables(size_t n, size_t m)
{
    ds_text text = {0};
    ds_text_printf(&text, "#IID\n");
    for (size_t i = 0; i < n; i++)
        ds_text_printf(&text, "s%zu\n", i);
    write_text_file(scratch_path("x.psam").text, text.bytes);
    ds_text_clear(&text);
    ds_text_printf(&text, "##source\n#CHROM\tPOS\tID\tREF\tALT\n");
    for (size_t v = 0; v < m; v++)
        ds_text_printf(&text, "1\t%zu\t.\tA\t%s\n", v + 1, v % SKIP_EVERY == 1 ? "CT" : "C");
    write_text_file(scratch_path("x.pvar").text, text.bytes);
    ds_text_free(&text);
}

static unsigned draw_type(ds_random *random, size_t v, bool phased)
{
    static const uint8_t storages[] = {0, 1, 4, 6, 7, 2, 2, 2, 3, 3, 3};
    const unsigned storage = storages[ds_random_below(random, v % BLOCK ? DS_COUNT(storages) : 5)];
    return storage | (phased ? PHASE | (v % 3 ? 0 : DOSAGE) : 0);
}

/* Phased files have types of 8 bits, dosages, allele counts and flags. */
static fileset write_fileset(size_t n, size_t m, bool phased)
{
    static const uint8_t states[] = {0, 0, 0, 1, 1 | FIRST, 2, 3};
    fileset set = {n, m, .calls = ds_alloc(n, m)};
    uint8_t *work = ds_alloc(n, 2);
    ds_random random = ds_random_new(n, m);
    ds_text index = {0}, lengths = {0}, records = {0};
    size_t block_starts[2] = {0};
    for (size_t v = 0; v < m; v++) {
        uint8_t *calls = set.calls + v * n;
        for (size_t i = 0; i < n; i++)
            calls[i] = v % 2 && ds_random_below(&random, 200)
                           ? set.calls[(v - 1) * n + i]
                           : states[ds_random_below(&random, DS_COUNT(states))];
        const unsigned type = draw_type(&random, v, phased);
        const size_t start = records.length;
        put_calls(&records, calls, n, type & 7, (unsigned)v, work);
        if (phased)
            put_phase(&records, calls, n, v % 4 == 0);
        for (size_t i = 0; type & DOSAGE && i < n; i++)
            put(&records, UINT16_MAX, 2);
        put_bits(&index, v, type, phased ? 8 : 4);
        put(&lengths, records.length - start, 3);
        if (v % BLOCK == 0)
            block_starts[v / BLOCK] = start;
        if ((v + 1) % BLOCK && v + 1 < m)
            continue;
        ds_text_append(&index, lengths.bytes, lengths.length);
        ds_text_clear(&lengths);
        for (size_t k = v % BLOCK + 1, i = 0; phased && i < k + ds_ceil_div(k, 8); i++)
            put(&index, i < k ? 2 : 0, 1);
    }
    ds_text_append(&set.file, "\x6c\x1b\x10", 3);
    put(&set.file, m | (uint64_t)n << 32, 8);
    put(&set.file, phased ? 0xd6 : 0x42, 1);
    for (size_t n_blocks = ds_ceil_div(m, BLOCK), b = 0; b < n_blocks; b++)
        put(&set.file, 12 + 8 * n_blocks + index.length + block_starts[b], 8);
    ds_text_append(&set.file, index.bytes, index.length);
    ds_text_append(&set.file, records.bytes, records.length);
    write_bytes(scratch_path("x.pgen").text, set.file.bytes, set.file.length);
    write_tables(n, m);
    ds_text_free(&index);
    ds_text_free(&lengths);
    ds_text_free(&records);
    free(work);
    return set;
}

static void free_fileset(fileset *set)
{
    free(set->calls);
    ds_text_free(&set->file);
}

static void assert_reads_back(size_t n, size_t m, bool phased)
{
    fileset set = write_fileset(n, m, phased);
    ds_dataset *data = must_load(scratch_path("x").text, NULL);
    ck_assert((data->geno.phase_slabs != NULL) == phased);
    size_t row = 0, n_wrong = 0;
    for (size_t v = 0; v < m; row += v++ % SKIP_EVERY != 1) {
        for (size_t i = 0; v % SKIP_EVERY != 1 && i < n; i++) {
            const unsigned call = set.calls[v * n + i];
            n_wrong += ds_geno_call(&data->geno, row, i) != call % 4;
            n_wrong +=
                phased && (ds_geno_phase(&data->geno, row)[i / 64] >> i % 64 & 1) != call / 4;
        }
    }
    ck_assert_uint_eq(data->markers.n, row);
    ck_assert_msg(n_wrong == 0, "%zu wrong in %zu by %zu", n_wrong, n, m);
    ds_dataset_free(data);
    free_fileset(&set);
}

TEST(every_record_type_reads_back_at_every_width)
{
    static const size_t sizes[][2] = {{1, 90},    {64, 1100}, {255, 90}, {256, 90},
                                      {777, 300}, {65536, 9}, {3, 66000}};
    for (size_t s = 0; s < DS_COUNT(sizes); s++) {
        assert_reads_back(sizes[s][0], sizes[s][1], false);
        assert_reads_back(sizes[s][0], sizes[s][1], true);
    }
}

/* Many samples and few take different ways. */
TEST(kept_samples_keep_their_calls_and_phase)
{
    enum { N = 300 };
    fileset set = write_fileset(N, 1, true);
    const test_path path = scratch_path("x.pgen"), keep = scratch_path("keep.txt");
    for (size_t step = 3; step < N; step *= 5) {
        ds_text list = {0};
        for (size_t i = 0; i < N; i += step)
            ds_text_printf(&list, "s%zu\n", i);
        write_text_file(keep.text, list.bytes);
        ds_text_free(&list);
        ds_task task = {0};
        ds_dataset *data = NULL;
        const char *paths[] = {path.text};
        ASSERT_OK(
            ds_load(&(ds_source){.n_paths = 1, .paths = paths, .keep = keep.text}, &task, &data),
            &task);
        ck_assert_uint_lt(data->samples.n, N);
        for (size_t k = 0; k < data->samples.n; k++) {
            const uint64_t first =
                data->geno.phase_slabs ? ds_geno_phase(&data->geno, 0)[k / 64] >> k % 64 & 1 : 0;
            ck_assert_uint_eq(ds_geno_call(&data->geno, 0, k) + first * FIRST,
                              set.calls[strtoul(data->samples.ids.at[k] + 1, NULL, 10)]);
        }
        ds_dataset_free(data);
    }
    free_fileset(&set);
}

TEST(a_pgen_cut_anywhere_or_lengthened_is_refused)
{
    fileset set = write_fileset(5, 6, true);
    const test_path path = scratch_path("x.pgen");
    for (size_t length = 3; length < set.file.length; length++) {
        write_bytes(path.text, set.file.bytes, length);
        assert_refused(path.text, NULL, "truncated");
    }
    write_bytes(path.text, set.file.bytes, set.file.length + 1);
    assert_refused(path.text, NULL, "damaged");
    free_fileset(&set);
}

#define WRITE_PGEN(bytes) write_bytes(scratch_path("x.pgen").text, bytes, sizeof(bytes) - 1)
#define ONE_BY_THREE "\1\0\0\0\3\0\0\0"
/* Then the type, the length and the bytes of one record. */
#define ONE_RECORD "\x6c\x1b\x10" ONE_BY_THREE "\x44\x16\0\0\0\0\0\0\0"
#define ASSERT_PGEN_REFUSED(bytes, cause)                                                          \
    (WRITE_PGEN(bytes), assert_refused(scratch_path("x.pgen").text, NULL, cause))

static void assert_one_record(const char *note)
{
    ds_dataset *data = must_load(scratch_path("x.pgen").text, NULL);
    assert_calls(data, 0, "1.1");
    assert_noted(data, note);
    ck_assert_ptr_null(data->geno.phase_slabs);
    ds_dataset_free(data);
}

TEST(fixed_widths_extensions_and_partial_phase_are_read)
{
    write_tables(3, 1);
    WRITE_PGEN("\x6c\x1b\2" ONE_BY_THREE "\xc0\1\x1d");
    assert_one_record("");
    WRITE_PGEN("\x6c\x1b\3" ONE_BY_THREE "\x40\x1d......");
    assert_one_record("Dosages are not read");
    WRITE_PGEN("\x6c\x1b\4" ONE_BY_THREE "\x40\x1d............");
    assert_one_record("Dosages are not read");
    WRITE_PGEN("\x6c\x1b\x11" ONE_BY_THREE
               "\x40\x21\0\0\0\0\0\0\0\0\1\2\1\x22\0\0\0\0\0\0\0\0\x1d\1.");
    assert_one_record("");
    WRITE_PGEN(ONE_RECORD "\x10\3\x1d\3\1");
    assert_one_record("only some heterozygotes");
}

TEST(damage_and_unsupported_modes_are_named)
{
    write_tables(3, 1);
    ASSERT_PGEN_REFUSED("\x6c\x1b\x20\x1d", "separate .pgi");
    ASSERT_PGEN_REFUSED("\x6c\x1b\x7f" ONE_BY_THREE "\x40", "0x7f (reserved)");
    ASSERT_PGEN_REFUSED("\x6c\x1b\x10" ONE_BY_THREE "\x48", "layout 0x48");
    ASSERT_PGEN_REFUSED("\x6c\x1b\x10\xff\xff\xff\xff\3\0\0\0\x40", "4,294,967,295 variants");
    ASSERT_PGEN_REFUSED("\x6c\x1b\x10\1\0\0\0\xff\xff\xff\xff\x40", "4,294,967,295 samples");
    ASSERT_PGEN_REFUSED(ONE_RECORD "\2\1\0", "index is damaged");
    ASSERT_PGEN_REFUSED(ONE_RECORD "\4\3\1\3\1", "variant 1 (type 0x04, at byte 22) is damaged");
    ASSERT_PGEN_REFUSED(ONE_RECORD "\0\2\x1d\0", "is damaged");
    ASSERT_PGEN_REFUSED(ONE_RECORD "\x10\1\x1d", "is damaged");
    ASSERT_PGEN_REFUSED(ONE_RECORD "\x08\2\x1d\xff", "several ALT alleles");
}

TEST(psam_and_pvar_columns_are_found_by_name)
{
    WRITE_PGEN(ONE_RECORD "\0\1\x1d");
    write_text_file(scratch_path("x.pvar").text,
                    "#CHROM ID ALT REF POS INFO CM\n2 v G T 30 . 50\n");
    write_text_file(
        scratch_path("x.psam").text,
        "## a cohort\n#FID IID PAT MAT SEX SuperPop Population age\n"
        "f a 0 0 NA North Fen 31\ng a 0 0 NA South NONE -9\ng b 0 0 NA South Bay 2.5\n");
    ds_dataset *data = must_load(scratch_path("x.psam").text, NULL);
    const ds_samples *samples = &data->samples;
    const ds_marker marker = data->markers.at[0];
    ck_assert(marker.counted == 'G' && marker.position == 30 && marker.morgans == 0.5F);
    ck_assert_str_eq(samples->ids.at[1], "g_a");
    ck_assert_pstr_eq(ds_factor_label(&samples->pops, 1), NULL);
    ck_assert_pstr_eq(ds_factor_label(&samples->pops, 2), "Bay");
    ck_assert_uint_eq(samples->n_columns, 2);
    ck_assert_str_eq(samples->columns[0].name, "SuperPop");
    ck_assert_double_eq(samples->columns[1].numbers[2], 2.5);
    ck_assert_double_nan(samples->columns[1].numbers[1]);
    ds_dataset_free(data);

    write_text_file(scratch_path("labels.csv").text, "id,pop,age\nf_a,A,1\ng_a,A,2\nb,B,3\n");
    data = must_load(scratch_path("x").text, scratch_path("labels.csv").text);
    ck_assert_uint_eq(data->samples.n_columns, 2);
    ck_assert_double_eq(data->samples.columns[1].numbers[2], 3);
    ds_dataset_free(data);
}
