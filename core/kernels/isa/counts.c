/* Everything that is a count of bits: alleles, linkage disequilibrium, pairs of samples. */
#include "core/kernels/isa/simd.h"

INLINE uint32_t bits(uint64_t x)
{
    return (uint32_t)__builtin_popcountll(x);
}

void KERNEL(count_groups)(const ds_tile *tile, const ds_segment *segments, const size_t *starts,
                          size_t n_groups, ds_counts *out)
{
    for (size_t row = 0; row < tile->n_markers; row++) {
        const size_t at = row * tile->stride;
        const uint64_t *one = tile->one + at, *two = tile->two + at, *called = tile->called + at;
        for (size_t g = 0; g < n_groups; g++) {
            ds_counts sum = {0};
            for (const ds_segment *s = segments + starts[g]; s < segments + starts[g + 1]; s++) {
                sum.called += bits(called[s->word] & s->mask);
                sum.one += bits(one[s->word] & s->mask);
                sum.two += bits(two[s->word] & s->mask);
            }
            *out++ = sum;
        }
    }
}

void KERNEL(count_samples)(const ds_tile *transposed, ds_counts *counts)
{
    for (size_t i = 0; i < transposed->n_samples; i++) {
        const size_t at = i % 64 * transposed->stride + i / 64;
        counts[i].called += bits(transposed->called[at]);
        counts[i].one += bits(transposed->one[at]);
        counts[i].two += bits(transposed->two[at]);
    }
}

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

void KERNEL(correlate)(const ds_tile *before, const ds_tile *tile, size_t row, size_t n, float *r2)
{
    for (size_t i = 0; i < n; i++) {
        const size_t other = (row + DS_TILE - 1 - i) % DS_TILE;
        r2[i] = squared_correlation(tile, row * tile->stride, i < row ? tile : before,
                                    other * tile->stride);
    }
}

enum { CALLED, ODD, OPPOSITE, ROW_HETS, COLUMN_HETS, N_PAIR_SUMS };

INLINE void count_two_rows(const ds_strip *rows, const ds_strip *columns, size_t n_strips,
                           size_t row, size_t lane, bool all, ds_pair_row *out)
{
    vword sums[2][N_PAIR_SUMS] = {{{0}}};
    for (size_t t = 0; t < n_strips; t++) {
        const vword one = WORDS(columns[t].one + lane), two = WORDS(columns[t].two + lane);
        const vword called = WORDS(columns[t].called + lane);
        UNROLLED (r, 2) {
            const vword row_one = rows[t].one[row + r] + (vword){0};
            const vword row_two = rows[t].two[row + r] + (vword){0};
            const vword both = called & rows[t].called[row + r];
            const vword x = (one ^ row_one) & both, y = (two ^ row_two) & both;
            sums[r][CALLED] += tally(both);
            sums[r][ODD] += tally(all ? x ^ y : x);
            sums[r][OPPOSITE] += tally(all ? x & y : y);
            if (all) {
                sums[r][ROW_HETS] += tally((row_one ^ row_two) & both);
                sums[r][COLUMN_HETS] += tally((one ^ two) & both);
            }
        }
    }
    UNROLLED (r, 2) {
        const vword opposite = fold(sums[r][OPPOSITE]);
        WORDS(out[r].called + lane) += fold(sums[r][CALLED]);
        WORDS(out[r].differences + lane) += fold(sums[r][ODD]) + (all ? 2 * opposite : opposite);
        if (all) {
            WORDS(out[r].opposite + lane) += opposite;
            WORDS(out[r].row_hets + lane) += fold(sums[r][ROW_HETS]);
            WORDS(out[r].column_hets + lane) += fold(sums[r][COLUMN_HETS]);
        }
    }
}

void KERNEL(count_pairs)(const ds_strip *rows, const ds_strip *columns, size_t n_strips, size_t row,
                         bool all, ds_pair_row *out)
{
    for (size_t t = 0; t < n_strips; t += MAX_TALLIES) {
        const size_t n = ds_min(n_strips - t, MAX_TALLIES);
        for (size_t lane = 0; lane < DS_LANES; lane += WIDTH) {
            if (all)
                count_two_rows(rows + t, columns + t, n, row, lane, true, out);
            else
                count_two_rows(rows + t, columns + t, n, row, lane, false, out);
        }
    }
}
