#include "core/io/formats/pgen_record.h"

#include "core/kernels/kernels.h"

#include <string.h>

enum { PLAIN, TWO_CODES, FROM_BASE, FROM_BASE_SWAPPED, FROM_CONSTANT, RESERVED, GROUP = 64 };

/* A word of each plane of geno.h where every call is `code`. */
static uint64_t one_of(unsigned code)
{
    return -(uint64_t)((code ^ code >> 1) & 1);
}

static uint64_t two_of(unsigned code)
{
    return -(uint64_t)(code >> 1);
}

/* NULL if the record is too short. */
static const uint8_t *take(ds_pgen_record *record, size_t length)
{
    if (length > (size_t)(record->end - record->at))
        return NULL;
    record->at += length;
    return record->at - length;
}

/* Beyond any sample if it does not end in time. */
static inline size_t take_varint(const uint8_t **at, const uint8_t *end)
{
    /* Whether a gap takes one byte or two cannot be predicted, so that is settled without a branch.
     */
    const size_t low = (*at)[0], high = (*at)[1], goes_on = low >> 7;
    if (*at + 1 < end && (low & high) < 128) {
        *at += 1 + goes_on;
        return (low & 127) | (high << 7 & -goes_on);
    }
    size_t value = 0;
    for (unsigned shift = 0; shift < 28 && *at < end; shift += 7) {
        const uint8_t byte = *(*at)++;
        value |= (size_t)(byte & 127) << shift;
        if (byte < 128)
            return value;
    }
    return INT32_MAX;
}

static bool apply_differences(ds_pgen_record *record, uint64_t *row)
{
    const size_t n = record->n_samples, words = ds_ceil_div(n, 64);
    const size_t length = take_varint(&record->at, record->end);
    if (length == 0 || length > n)
        return length == 0;
    /* PLINK 2 uses the bytes that n itself needs: one more than its specification says at 256. */
    const size_t width = n < 1 << 8 ? 1 : n < 1 << 16 ? 2 : 3;
    const size_t n_groups = ds_ceil_div(length, GROUP);
    const uint8_t *firsts = take(record, n_groups * (width + 1) - 1);
    const uint8_t *codes = take(record, ds_ceil_div(length, 4));
    if (!firsts || !codes)
        return false;
    const uint8_t *at = record->at, *end = record->end;
    for (size_t k = 0, sample = 0; k < length; k++) {
        sample = k % GROUP ? sample + take_varint(&at, end)
                           : ds_little_endian(firsts + k / GROUP * width, width);
        if (sample >= n)
            return false;
        const unsigned code = codes[k / 4] >> k % 4 * 2 & 3;
        const uint64_t bit = (uint64_t)1 << sample % 64;
        uint64_t *one = row + sample / 64, *two = one + words;
        *one ^= (*one ^ one_of(code)) & bit;
        *two ^= (*two ^ two_of(code)) & bit;
    }
    record->at = at;
    return true;
}

/* A byte names two codes, and a bit a sample chooses between them. */
static bool choose_codes(ds_pgen_record *record, uint64_t *row, size_t words)
{
    const uint8_t *bytes = take(record, 1 + ds_ceil_div(record->n_samples, 8));
    if (!bytes)
        return false;
    const unsigned low = bytes[0] / 4, high = low + bytes[0] % 4;
    for (size_t w = 0; w < words; w++) {
        uint64_t is_high;
        memcpy(&is_high, bytes + 1 + 8 * w, sizeof is_high);
        row[w] = (one_of(high) & is_high) | (one_of(low) & ~is_high);
        row[words + w] = (two_of(high) & is_high) | (two_of(low) & ~is_high);
    }
    return low < high && high <= 3;
}

static void swap_homozygotes(uint64_t *row, size_t words)
{
    for (size_t w = 0; w < words; w++) {
        const uint64_t one = row[w];
        row[w] = ~row[words + w];
        row[words + w] = ~one;
    }
}

bool ds_pgen_calls(ds_pgen_record *record, const uint64_t *base, uint64_t *row)
{
    const size_t n = record->n_samples, words = ds_ceil_div(n, 64);
    const unsigned storage = record->type & DS_PGEN_STORAGE;
    if (storage == PLAIN) {
        const uint8_t *bytes = take(record, ds_ceil_div(n, 4));
        if (bytes)
            ds_kernels_best()->split_counts(bytes, n, false, row, row + words);
        return bytes != NULL;
    }
    if (storage == RESERVED || (storage == TWO_CODES && !choose_codes(record, row, words)))
        return false;
    if (ds_pgen_has_base(record->type))
        memcpy(row, base, 2 * words * sizeof *row);
    if (storage >= FROM_CONSTANT) {
        memset(row, (uint8_t)one_of(storage - FROM_CONSTANT), words * sizeof *row);
        memset(row + words, (uint8_t)two_of(storage - FROM_CONSTANT), words * sizeof *row);
    }
    const bool sound = apply_differences(record, row);
    if (storage == FROM_BASE_SWAPPED)
        swap_homozygotes(row, words);
    return sound;
}

/* Takes whole bytes: `skip` bits, then a bit for each that is set in `mask`. */
static bool spread_bits(ds_pgen_record *record, size_t skip, const uint64_t *mask, uint64_t *out)
{
    const size_t words = ds_ceil_div(record->n_samples, 64);
    const size_t n_bits = ds_kernels_best()->spread_bits(record->at, skip, mask, words, out);
    return take(record, ds_ceil_div(n_bits, 8)) != NULL;
}

bool ds_pgen_phase(ds_pgen_record *record, const uint64_t *row, uint64_t *phased, uint64_t *first)
{
    const size_t n = record->n_samples, words = ds_ceil_div(n, 64);
    if (!(record->type & DS_PGEN_PHASE)) {
        memset(phased, 0, words * sizeof *phased);
        memset(first, 0, words * sizeof *first);
        return true;
    }
    for (size_t w = 0; w < words; w++)
        phased[w] = row[w] & ~row[words + w];
    phased[words - 1] &= UINT64_MAX >> (64 * words - n);
    const bool only_some = record->at[0] & 1;
    return (!only_some || spread_bits(record, 1, phased, phased)) &&
           spread_bits(record, !only_some, phased, first);
}
