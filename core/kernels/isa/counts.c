/* Everything that is a count of bits: alleles, and pairs of samples. */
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
