#include "core/base/alloc.h"
#include "core/base/random.h"
#include "core/kernels/kernels.h"
#include "tests/support/test.h"

#include <stdlib.h>

enum { MOST_WORDS = 10 };

static unsigned bit(const void *bits, size_t at)
{
    return (unsigned)((const uint8_t *)bits)[at / 8] >> at % 8 & 1U;
}

static uint8_t *random_bytes(size_t n, uint64_t seed)
{
    ds_random random = ds_random_new(seed, 0);
    uint8_t *bytes = ds_alloc(n, 1);
    for (size_t i = 0; i < n; i++)
        bytes[i] = (uint8_t)ds_random_bits(&random);
    return bytes;
}

static size_t wrong_counts(const ds_kernels *kernels, size_t n, bool high_first)
{
    const size_t words = ds_ceil_div(n, 64);
    uint8_t *bytes = random_bytes(ds_ceil_div(n, 4), n);
    uint64_t *planes = ds_alloc(2 * words, sizeof *planes);
    kernels->split_counts(bytes, n, high_first, planes, planes + words);
    size_t n_wrong = 0;
    for (size_t i = 0; i < n; i++) {
        const unsigned call = (unsigned)bytes[i / 4] >> (high_first ? 3 - i % 4 : i % 4) * 2 & 3U;
        n_wrong += bit(planes, i) != (call == 1 || call == 2);
        n_wrong += bit(planes + words, i) != (call >= 2);
    }
    free(bytes);
    free(planes);
    return n_wrong;
}

TEST(counts_split_in_either_order_at_every_length)
{
    const ds_kernels *kernels;
    for (size_t k = 0; (kernels = ds_kernels_at(k)); k++)
        for (size_t n = 1; n <= 64 * MOST_WORDS; n++)
            ck_assert_uint_eq(wrong_counts(kernels, n, false) + wrong_counts(kernels, n, true), 0);
}

TEST(bits_spread_over_a_mask_in_order)
{
    const uint64_t mask[] = {0x8123456789abcdefU, 0, UINT64_MAX, 1, UINT64_MAX};
    uint8_t *bytes = random_bytes(sizeof mask + 16, 1);
    const ds_kernels *kernels;
    for (size_t k = 0; (kernels = ds_kernels_at(k)); k++) {
        for (size_t first = 0; first < 8; first++) {
            uint64_t out[DS_COUNT(mask)];
            const size_t end = kernels->spread_bits(bytes, first, mask, DS_COUNT(mask), out);
            size_t at = first, n_wrong = 0;
            for (size_t i = 0; i < 8 * sizeof mask; i++)
                n_wrong += bit(out, i) != (bit(mask, i) ? bit(bytes, at++) : 0);
            ck_assert(n_wrong == 0 && end == at);
        }
    }
    free(bytes);
}
