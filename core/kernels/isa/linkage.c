/* Linkage disequilibrium between markers. */
#include "core/kernels/isa/simd.h"

#include <math.h>

/* The sums of a correlation between x and y, with g = one + two and g * g = one + 3 two. */
enum { BOTH, X_ONE, X_TWO, Y_ONE, Y_TWO, PRODUCT, N_SUMS };

/* Adds the two words of each long, and so puts two sums in one register. */
INLINE vlong side_by_side(vword low, vword high)
{
    const vlong a = (vlong)low, b = (vlong)high;
    return ((a + (a >> 32)) & UINT32_MAX) | (b + (b << 32)) >> 32 << 32;
}

INLINE float squared_correlation(const ds_tile *x, size_t x_at, const ds_tile *y, size_t y_at)
{
    vword sums[N_SUMS] = {{0}};
    const size_t batch = (size_t)MAX_TALLIES / 3 * LONG_WIDTH;
    for (size_t start = 0; start < x->words; start += batch) {
        vword part[N_SUMS] = {{0}};
        for (size_t w = start; w < ds_min(start + batch, x->words); w += LONG_WIDTH) {
            const vword xc = WORDS(x->called + x_at + w), yc = WORDS(y->called + y_at + w);
            const vword x1 = WORDS(x->one + x_at + w), y1 = WORDS(y->one + y_at + w);
            const vword x2 = WORDS(x->two + x_at + w), y2 = WORDS(y->two + y_at + w);
            part[BOTH] += tally(xc & yc);
            part[X_ONE] += tally(x1 & yc);
            part[X_TWO] += tally(x2 & yc);
            part[Y_ONE] += tally(y1 & xc);
            part[Y_TWO] += tally(y2 & xc);
            const vword four = tally(x2 & y2);
            part[PRODUCT] += tally(x1 & y1) + tally(x1 & y1 & (x2 | y2));
            sums[PRODUCT] += 2 * fold(four);
        }
        UNROLLED (s, N_SUMS)
            sums[s] += fold(part[s]);
    }
    int64_t total[N_SUMS];
    UNROLLED_BY (s, N_SUMS, 2) {
        const uint64_t both = sum_of_longs(side_by_side(sums[s], sums[s + 1]));
        total[s] = (int64_t)(both & UINT32_MAX);
        total[s + 1] = (int64_t)(both >> 32);
    }
    const int64_t n = total[BOTH];
    const int64_t sx = total[X_ONE] + total[X_TWO], sy = total[Y_ONE] + total[Y_TWO];
    const double covariance = (double)(n * total[PRODUCT] - sx * sy);
    const double variances = (double)(n * (sx + 2 * total[X_TWO]) - sx * sx) *
                             (double)(n * (sy + 2 * total[Y_TWO]) - sy * sy);
    return variances > 0 ? (float)(covariance * covariance / variances) : 0;
}

/* The sum of (g - 1)(g' - 1) over shared calls: like homozygotes less opposite ones. */
INLINE int32_t centred_product(const ds_tile *x, size_t x_at, const ds_tile *y, size_t y_at)
{
    vword sum = {0};
    const size_t batch = (size_t)MAX_TALLIES * LONG_WIDTH;
    for (size_t start = 0; start < x->words; start += batch) {
        vword homozygous = {0}, opposite = {0};
        for (size_t w = start; w < ds_min(start + batch, x->words); w += LONG_WIDTH) {
            const vword x2 = WORDS(x->two + x_at + w), y2 = WORDS(y->two + y_at + w);
            const vword both = WORDS(x->called + x_at + w) & ~(WORDS(x->one + x_at + w) ^ x2) &
                               WORDS(y->called + y_at + w) & ~(WORDS(y->one + y_at + w) ^ y2);
            homozygous += tally(both);
            opposite += tally(both & (x2 ^ y2));
        }
        sum += fold(homozygous) - 2 * fold(opposite);
    }
    return (int32_t)(uint32_t)sum_of_longs((vlong)sum + ((vlong)sum >> 32));
}

void KERNEL(describe_markers)(const ds_tile *tile, ds_spread *spreads)
{
    for (size_t row = 0; row < tile->n_markers; row++) {
        double called = 0, none = 0, two = 0;
        for (size_t at = row * tile->stride; at < row * tile->stride + tile->words;
             at += LONG_WIDTH) {
            const vword present = WORDS(tile->called + at);
            const vword nones = fold(tally(present & ~WORDS(tile->one + at)));
            const uint64_t both =
                sum_of_longs(side_by_side(nones, fold(tally(WORDS(tile->two + at)))));
            called += (double)sum_of_longs(side_by_side(fold(tally(present)), (vword){0}));
            none += (double)(both & UINT32_MAX);
            two += (double)(both >> 32);
        }
        const double mean = (two - none) / fmax(called, 1);
        spreads[row] = (ds_spread){(float)((double)tile->n_samples - called), (float)mean,
                                   (float)(two + none - called * mean * mean)};
    }
}

/* No value is further than 1 + |mean| from its marker's mean, which bounds what the calls that the
 * other marker lacks can do to the covariance and the squares. With few of those, one product rules
 * out nearly every pair. */
INLINE vint may_be_linked(ds_spread x, const float *y, vfloat product, float n_samples,
                          float threshold)
{
    static const float ROUNDING = 1e-5F;
    const vfloat y_missing = FLOATS(y), y_mean = FLOATS(y + DS_TILE),
                 y_size = larger(y_mean, -y_mean);
    const float x_size = fabsf(x.mean), slack = ROUNDING * n_samples;
    const vfloat missing = x.missing + y_missing,
                 inverse = 1 / larger(n_samples - missing, splat(1));
    const vfloat x_lost = y_missing * (1 + x_size), y_lost = x.missing * (1 + y_size);
    const vfloat x_squares = x.squares - slack - x_lost * (1 + x_size + x_lost * inverse);
    const vfloat y_squares =
        FLOATS(y + 2 * DS_TILE) - slack - y_lost * (1 + y_size + y_lost * inverse);
    const vfloat gap = product - n_samples * x.mean * y_mean;
    const vfloat covariance = larger(gap, -gap) + slack + missing * x_size * y_size +
                              y_size * x_lost + x_size * y_lost + x_lost * y_lost * inverse;
    return covariance * covariance >
           threshold * larger(x_squares, splat(0)) * larger(y_squares, splat(0));
}

uint64_t KERNEL(find_linked)(const ds_tile *before, const ds_tile *tile, const ds_spread *spread,
                             size_t row, size_t n, float threshold)
{
    const size_t at = row * tile->stride;
    const bool sparse = 8 * spread->missing > (float)tile->n_samples; /* so the bound is no use */
    float others[3 * DS_TILE] = {0}, products[DS_TILE] = {0};
    int32_t suspect[DS_TILE];
    for (size_t i = 0; !sparse && i < n; i++) {
        const ds_spread other = *(spread - 1 - i);
        others[i] = other.missing;
        others[DS_TILE + i] = other.mean;
        others[2 * DS_TILE + i] = other.squares;
        products[i] = (float)centred_product(tile, at, i < row ? tile : before,
                                             (row + DS_TILE - 1 - i) % DS_TILE * tile->stride);
    }
    for (size_t i = 0; i < n; i += WIDTH)
        WORDS(suspect + i) = (vword)may_be_linked(*spread, others + i, FLOATS(products + i),
                                                  (float)tile->n_samples, threshold);
    uint64_t linked = 0;
    for (size_t i = 0; i < n; i++)
        if (suspect[i] &&
            squared_correlation(tile, at, i < row ? tile : before,
                                (row + DS_TILE - 1 - i) % DS_TILE * tile->stride) > threshold)
            linked |= (uint64_t)1 << i;
    return linked;
}
