/* From a file's calls to the rows of the samples that are kept. */
#include "core/io/builder.h"

#include "core/kernels/kernels.h"

#include <string.h>

/* Below one sample in SPARSE, picking calls one by one beats unpacking them all. */
enum { SPARSE = 64, PIECE_WORDS = 128, PIECE_SAMPLES = 64 * PIECE_WORDS };

static bool takes_all_as_they_are(const ds_builder *builder)
{
    return builder->in_order && builder->data->geno.n_samples == builder->n_samples;
}

uint8_t *ds_builder_calls(const ds_builder *builder, size_t slot)
{
    return (uint8_t *)(builder->calls + slot * builder->stride);
}

static uint64_t *pick_calls(const ds_builder *builder, size_t slot)
{
    if (takes_all_as_they_are(builder))
        return builder->calls + slot * builder->stride;
    const uint8_t *calls = ds_builder_calls(builder, slot);
    const uint32_t *picks = builder->picks;
    uint64_t *picked = builder->picked + slot * builder->stride;
    for (size_t k = 0, n = builder->data->geno.n_samples; k < n; k++)
        ((uint8_t *)picked)[k] = calls[picks[k]];
    return picked;
}

void ds_builder_put_calls(ds_builder *builder, size_t slot, size_t record)
{
    const ds_geno *geno = &builder->data->geno;
    const size_t row = builder->row_of[record], words = 8 * geno->words;
    uint64_t *calls = pick_calls(builder, slot);
    uint64_t *seen = builder->flags_seen + slot * builder->stride;
    for (size_t w = 0; w < words; w++)
        seen[w] |= calls[w];
    ds_row_from_calls(ds_geno_row(geno, row), (const uint8_t *)calls, geno->n_samples);
    if (!geno->phase_slabs)
        return;
    for (size_t w = 0; w < words; w++)
        calls[w] = calls[w] / DS_CALL_FIRST & DS_EACH_BYTE;
    ds_kernels_best()->pack_calls((const uint8_t *)calls, words * 8, ds_geno_phase(geno, row),
                                  builder->spare + slot * builder->stride);
}

/* PLINK's low bit is the complement of plane `one` and its high bit that of `two`. */
static void pick_bed(const ds_builder *builder, const uint8_t *bytes, uint64_t *row)
{
    const ds_geno *geno = &builder->data->geno;
    for (size_t w = 0; w < geno->words; w++) {
        uint64_t low = 0, high = 0;
        for (size_t k = ds_min(64 * w + 64, geno->n_samples); k-- > 64 * w;) {
            const uint32_t sample = builder->picks[k];
            const unsigned code = (unsigned)bytes[sample / 4] >> sample % 4 * 2;
            low = low << 1 | (code & 1);
            high = high << 1 | (code >> 1 & 1);
        }
        row[w] = ~low;
        row[geno->words + w] = ~high;
    }
}

/* In pieces that fit the stack, so that callers need no slot. */
static void select_bed(const ds_builder *builder, const uint8_t *bytes, uint64_t *row)
{
    const ds_kernels *kernels = ds_kernels_best();
    const size_t words = builder->data->geno.words;
    for (size_t first = 0, filled = 0; first < builder->n_samples; first += PIECE_SAMPLES) {
        const size_t n = ds_min(PIECE_SAMPLES, builder->n_samples - first);
        const uint64_t *wanted = builder->wanted + first / 64;
        const size_t n_picked = builder->column_of[first + n] - filled;
        uint64_t one[PIECE_WORDS], two[PIECE_WORDS];
        kernels->split_bed(bytes + first / 4, n, one, two);
        kernels->select_bits(one, two, wanted, ds_ceil_div(n, 64), one, two);
        ds_append_bits(row, filled, one, n_picked);
        ds_append_bits(row + words, filled, two, n_picked);
        filled += n_picked;
    }
}

void ds_builder_put_bed(ds_builder *builder, size_t record, const uint8_t *bytes)
{
    const ds_geno *geno = &builder->data->geno;
    uint64_t *row = ds_geno_row(geno, builder->row_of[record]);
    if (takes_all_as_they_are(builder)) {
        ds_row_from_bed(row, bytes, geno->n_samples);
        return;
    }
    if (builder->in_order && geno->n_samples * SPARSE > builder->n_samples)
        select_bed(builder, bytes, row);
    else
        pick_bed(builder, bytes, row);
    ds_row_pad(row, geno->n_samples);
}

/* Cuts two planes down to the samples that are kept. */
static void pick_planes(const ds_builder *builder, const uint64_t *a, const uint64_t *b,
                        uint64_t *a_out, uint64_t *b_out)
{
    const ds_geno *geno = &builder->data->geno;
    if (takes_all_as_they_are(builder)) {
        memcpy(a_out, a, geno->words * sizeof *a);
        memcpy(b_out, b, geno->words * sizeof *b);
        return;
    }
    if (builder->in_order && geno->n_samples * SPARSE > builder->n_samples) {
        ds_kernels_best()->select_bits(a, b, builder->wanted, ds_ceil_div(builder->n_samples, 64),
                                       a_out, b_out);
        return;
    }
    memset(a_out, 0, geno->words * sizeof *a);
    memset(b_out, 0, geno->words * sizeof *b);
    for (size_t k = 0; k < geno->n_samples; k++) {
        const uint32_t sample = builder->picks[k];
        a_out[k / 64] |= (a[sample / 64] >> sample % 64 & 1) << k % 64;
        b_out[k / 64] |= (b[sample / 64] >> sample % 64 & 1) << k % 64;
    }
}

void ds_builder_put_planes(ds_builder *builder, size_t slot, size_t record, const uint64_t *row,
                           const uint64_t *phased, const uint64_t *first)
{
    const ds_geno *geno = &builder->data->geno;
    uint64_t *one = ds_builder_row(builder, record), *two = one + geno->words;
    pick_planes(builder, row, row + ds_ceil_div(builder->n_samples, 64), one, two);
    ds_row_pad(one, geno->n_samples);
    if (!phased || !geno->phase_slabs)
        return;
    uint64_t *known = builder->spare + slot * builder->stride, with = 0, without = 0;
    pick_planes(builder, phased, first, known, ds_geno_phase(geno, builder->row_of[record]));
    for (size_t w = 0; w < geno->words; w++) {
        with |= known[w];
        without |= one[w] & ~two[w] & ~known[w];
    }
    /* Phase is judged over all samples together, so the first stands for them. */
    *(uint8_t *)(builder->flags_seen + slot * builder->stride) |=
        (uint8_t)((with ? DS_CALL_PHASED : 0) | (without ? DS_CALL_UNPHASED : 0));
}

void ds_builder_put_packed(ds_builder *builder, size_t slot, size_t record, const uint8_t *bytes)
{
    uint64_t *row = builder->calls + slot * builder->stride;
    const size_t n = builder->n_samples;
    ds_kernels_best()->split_counts(bytes, n, true, row, row + ds_ceil_div(n, 64));
    ds_builder_put_planes(builder, slot, record, row, NULL, NULL);
}

const uint32_t *ds_builder_columns(const ds_builder *builder, size_t *n_columns)
{
    *n_columns = builder->data->geno.n_samples;
    return builder->picks;
}

uint64_t *ds_builder_row(const ds_builder *builder, size_t record)
{
    return ds_geno_row(&builder->data->geno, builder->row_of[record]);
}
