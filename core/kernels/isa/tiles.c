/* Making tiles: choosing samples, separating missing calls, transposing. */
#include "core/kernels/isa/simd.h"

INLINE uint64_t extract(uint64_t x, uint64_t mask)
{
#ifdef __BMI2__
    return _pext_u64(x, mask);
#else
    uint64_t packed = 0;
    for (int filled = 0; mask;) {
        const uint64_t run = mask & ~(mask + (mask & -mask));
        const int start = __builtin_ctzll(run);
        packed |= (x & run) >> start << filled;
        filled += 64 - __builtin_clzll(run) - start;
        mask ^= run;
    }
    return packed;
#endif
}

void KERNEL(select_bits)(const uint64_t *a, const uint64_t *b, const uint64_t *keep, size_t words,
                         uint64_t *a_out, uint64_t *b_out)
{
    uint64_t a_held = 0, b_held = 0;
    int filled = 0;
    for (size_t w = 0; w < words; w++) {
        const uint64_t x = extract(a[w], keep[w]), y = extract(b[w], keep[w]);
        const int taken = 63 - filled;
        a_held |= x << filled;
        b_held |= y << filled;
        filled += __builtin_popcountll(keep[w]);
        if (filled >= 64) {
            *a_out++ = a_held;
            *b_out++ = b_held;
            a_held = x >> taken >> 1;
            b_held = y >> taken >> 1;
            filled -= 64;
        }
    }
    if (filled) {
        *a_out = a_held;
        *b_out = b_held;
    }
}

INLINE void split_missing(vlong one, vlong two, const ds_tile *tile, size_t at)
{
    LONGS(tile->one + at) = one;
    LONGS(tile->two + at) = one & two;
    LONGS(tile->called + at) = one | ~two;
}

void KERNEL(fill_row)(const uint64_t *one, const uint64_t *two, size_t row, ds_tile *tile)
{
    const size_t at = row * tile->stride, words = tile->words;
    if (words >= LONG_WIDTH) {
        /* The last vector may overlap the one before, so it is read before anything is written. */
        const size_t last = words - LONG_WIDTH;
        const vlong last_one = LONGS(one + last), last_two = LONGS(two + last);
        for (size_t w = 0; w < last; w += LONG_WIDTH)
            split_missing(LONGS(one + w), LONGS(two + w), tile, at + w);
        split_missing(last_one, last_two, tile, at + last);
    }
    for (size_t w = 0; words < LONG_WIDTH && w < words; w++) {
        const uint64_t a = one[w], b = two[w];
        tile->one[at + w] = a;
        tile->two[at + w] = a & b;
        tile->called[at + w] = a | ~b;
    }
    if (tile->n_samples % 64)
        tile->called[at + words - 1] &= ~(UINT64_MAX << tile->n_samples % 64);
}

/* Three of the six exchanges that transpose 64 x 64 bits, on eight rows `step` apart. */
INLINE void exchange(const uint64_t *in, size_t stride, size_t step, uint64_t *out)
{
    vlong rows[8];
    UNROLLED (r, 8)
        rows[r] = LONGS(in + r * step * stride);
    UNROLLED (level, 3) {
        const size_t gap = (size_t)1 << level, shift = gap * step;
        const uint64_t low = UINT64_MAX / (((uint64_t)1 << shift) + 1);
        UNROLLED (r, 8) {
            if (r & gap)
                continue;
            const vlong a = rows[r], b = rows[r + gap];
            rows[r] = (a & low) | (b << shift & ~low);
            rows[r + gap] = (a >> shift & low) | (b & ~low);
        }
    }
    UNROLLED (r, 8)
        LONGS(out + r * step * stride) = rows[r];
}

void KERNEL(transpose)(const uint64_t *plane, size_t stride, uint64_t *out)
{
    for (size_t w = 0; w < stride; w += LONG_WIDTH) {
        for (size_t r = 0; r < 8; r++)
            exchange(plane + r * stride + w, stride, 8, out + r * stride + w);
        for (size_t r = 0; r < 64; r += 8)
            exchange(out + r * stride + w, stride, 1, out + r * stride + w);
    }
}
