/* Each instruction set's kernels against plain loops over the calls, at sizes on either side of
 * every vector width. */
#include "core/geno/counts.h"
#include "tests/support/cohort.h"

#include <string.h>

static const size_t SIZES[] = {1, 3, 15, 17, 63, 64, 65, 257, 513, 1100};

typedef struct {
    const ds_kernels *kernels;
    cohort *c;
    size_t n, m, padded;
    const ds_tile *tile, *transposed;
    ds_random random;
} trial;

static void for_each_trial(void (*check)(trial *t))
{
    for (size_t s = 0; s < DS_COUNT(SIZES); s++) {
        const size_t n = SIZES[s], m = s % 2 ? DS_TILE : 51 + s;
        cohort *c = cohort_new((cohort_plan){n, m, .missing = 0.1, .seed = s});
        ds_reader *reader = ds_reader_new(&c->view, &c->task, &c->arena);
        trial t = {NULL,
                   c,
                   n,
                   m,
                   ds_round_up(n, DS_TILE),
                   ds_read(reader, 0, 0),
                   NULL,
                   ds_random_new(s, 1)};
        t.transposed = ds_read_transposed(reader, 0);
        for (size_t set = 0; (t.kernels = ds_kernels_at(set)); set++)
            check(&t);
        cohort_free(c);
    }
}

static int call(const trial *t, size_t marker, size_t sample)
{
    return *cohort_call(t->c, marker, sample);
}

static int bit(const uint64_t *words, size_t index)
{
    return (int)(words[index / 64] >> index % 64 & 1);
}

static float *random_floats(trial *t, size_t n, double low, double high)
{
    float *x = COHORT_NEW(t->c, float, n);
    for (size_t i = 0; i < n; i++)
        x[i] = (float)(low + (high - low) * ds_random_uniform(&t->random));
    return x;
}

static void check_packing(trial *t)
{
    static const unsigned bed_code[] = {3, 2, 0, 1};
    const size_t words = t->tile->words, stride = t->tile->stride;
    uint8_t *bed = COHORT_NEW(t->c, uint8_t, ds_ceil_div(t->n, 4));
    uint64_t *planes = COHORT_NEW(t->c, uint64_t, 4 * words);
    for (size_t i = 0; i < t->n; i++)
        bed[i / 4] |= (uint8_t)(bed_code[call(t, 0, i)] << i % 4 * 2);
    t->kernels->pack_calls(cohort_call(t->c, 0, 0), t->n, planes, planes + words);
    t->kernels->split_bed(bed, t->n, planes + 2 * words, planes + 3 * words);
    uint64_t *row = COHORT_NEW(t->c, uint64_t, 3 * stride);
    ds_tile tile = {1, t->n, words, stride, row, row + stride, row + 2 * stride, NULL};
    memcpy(tile.one, planes, words * sizeof *row);
    memcpy(tile.two, planes + words, words * sizeof *row);
    t->kernels->fill_row(tile.one, tile.two, 0, &tile);
    for (size_t i = 0; i < t->padded; i++) {
        const int g = i < t->n ? call(t, 0, i) : DS_MISSING;
        ASSERT_NEAR(bit(tile.called, i), g != DS_MISSING, 0);
        ASSERT_NEAR(bit(tile.one, i) + bit(tile.two, i), g % DS_MISSING, 0);
        for (size_t from = 0; i < t->n && from < 4; from += 2) {
            ASSERT_NEAR(bit(planes + from * words, i), g == 1 || g == 2, 0);
            ASSERT_NEAR(bit(planes + (from + 1) * words, i), g >= 2, 0);
        }
    }
}

TEST(packing_keeps_every_call)
{
    for_each_trial(check_packing);
}

static void check_rearranging(trial *t)
{
    const ds_tile *tile = t->tile;
    uint64_t *out = COHORT_NEW(t->c, uint64_t, DS_TILE * tile->stride);
    t->kernels->transpose(tile->one, tile->stride, out);
    for (size_t i = 0; i < t->n; i++)
        for (size_t j = 0; j < DS_TILE; j++)
            ASSERT_NEAR(bit(out + i % 64 * tile->stride + i / 64, j),
                        bit(tile->one + j * tile->stride, i), 0);
    const uint64_t *keep = tile->called + tile->stride;
    t->kernels->select_bits(tile->one, tile->two, keep, tile->words, out, out + tile->stride);
    for (size_t i = 0, kept = 0; i < t->n; i++) {
        if (bit(keep, i)) {
            ASSERT_NEAR(bit(out, kept), bit(tile->one, i), 0);
            ASSERT_NEAR(bit(out + tile->stride, kept++), bit(tile->two, i), 0);
        }
    }
}

TEST(transposing_and_selecting_move_the_right_bits)
{
    for_each_trial(check_rearranging);
}

static void count_call(ds_counts *counts, int g)
{
    counts->called += g != DS_MISSING;
    counts->one += g == 1 || g == 2;
    counts->two += g == 2;
}

static void check_counts(trial *t)
{
    enum { GROUPS = 3 };
    const size_t size = t->m * GROUPS + t->n;
    int32_t *group = COHORT_NEW(t->c, int32_t, t->n);
    ds_counts *got = COHORT_NEW(t->c, ds_counts, size),
              *expected = COHORT_NEW(t->c, ds_counts, size);
    for (size_t i = 0; i < t->n; i++) {
        group[i] = (int32_t)ds_random_below(&t->random, GROUPS + 1) - 1;
        for (size_t j = 0; j < t->m; j++) {
            count_call(&expected[t->m * GROUPS + i], call(t, j, i));
            if (group[i] >= 0)
                count_call(&expected[j * GROUPS + (size_t)group[i]], call(t, j, i));
        }
    }
    const ds_groups groups = ds_groups_new(group, t->n, GROUPS, &t->c->arena);
    t->kernels->count_groups(t->tile, groups.segments, groups.starts, GROUPS, got);
    t->kernels->count_samples(t->transposed, got + t->m * GROUPS);
    ck_assert(memcmp(got, expected, size * sizeof *got) == 0);
}

TEST(alleles_are_counted_by_group_and_by_sample)
{
    for_each_trial(check_counts);
}

static double plain_r2(const trial *t, size_t a, size_t b)
{
    double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (size_t i = 0; i < t->n; i++) {
        const int g = call(t, a, i), h = call(t, b, i);
        if (g != DS_MISSING && h != DS_MISSING)
            n++, x += g, y += h, xx += g * g, yy += h * h, xy += g * h;
    }
    const double variances = (n * xx - x * x) * (n * yy - y * y);
    return variances > 0 ? pow(n * xy - x * y, 2) / variances : 0;
}

/* A threshold just under a pair's r2 is the hardest case for the bound that skips pairs. */
static void check_correlations(trial *t)
{
    enum { N_EARLIER = 49 };
    const size_t row = t->m == DS_TILE ? 20 : 50;
    ds_spread spreads[2 * DS_TILE] = {0};
    t->kernels->describe_markers(t->tile, spreads);
    t->kernels->describe_markers(t->tile, spreads + DS_TILE);
    for (size_t i = 0; i < N_EARLIER; i++) {
        const double r2 = plain_r2(t, row, (row + DS_TILE - 1 - i) % DS_TILE);
        for (int side = -1; side <= 1; side += 2) {
            const float threshold = (float)fmax(0, r2 + side * 1e-6);
            const uint64_t linked = t->kernels->find_linked(
                t->tile, t->tile, spreads + DS_TILE + row, row, N_EARLIER, threshold);
            ASSERT_NEAR(linked >> i & 1, r2 > threshold, 0);
        }
    }
}

TEST(r2_is_pearsons_over_shared_calls)
{
    for_each_trial(check_correlations);
}

/* Each marker is a noisy copy of the one before, or its mirror image, and lacks calls only where it
 * has one genotype: the missing calls that change r2 most. */
TEST(no_linked_pair_is_skipped_however_the_missing_calls_fall)
{
    enum { N = 300 };
    for (uint64_t seed = 0; seed < 40; seed++) {
        cohort *c = cohort_new((cohort_plan){N, DS_TILE, .seed = seed});
        trial t = {NULL, c, N, DS_TILE, .random = ds_random_new(seed, 1)};
        for (size_t at = N; at < N * DS_TILE; at++)
            if (ds_random_below(&t.random, 30))
                c->calls[at] = (uint8_t)(at / N % 3 ? c->calls[at - N] : 2 - c->calls[at - N]);
        for (size_t at = 0; at < N * DS_TILE; at++)
            if (c->calls[at] == at / N / 2 % 3 && ds_random_below(&t.random, 100) < seed)
                c->calls[at] = DS_MISSING;
        cohort_pack(c);
        t.tile = ds_read(ds_reader_new(&c->view, &c->task, &c->arena), 0, 0);
        for (size_t set = 0; (t.kernels = ds_kernels_at(set)); set++)
            check_correlations(&t);
        cohort_free(c);
    }
}

/* Here the cohort's markers play the samples, so that the strips are of every length. */
static void check_pairs(trial *t)
{
    const size_t n_strips = ds_ceil_div(t->n, 32), row = 6;
    ds_strip *strips = COHORT_NEW(t->c, ds_strip, n_strips);
    ds_pair_row expected[2] = {0}, all[2] = {0}, few[2] = {0};
    for (size_t at = 0; at < t->n * DS_LANES; at++) {
        const size_t i = at / DS_LANES, lane = at % DS_LANES;
        const int g = call(t, lane, i);
        strips[i / 32].called[lane] |= (uint32_t)(g != DS_MISSING) << i % 32;
        strips[i / 32].one[lane] |= (uint32_t)(g == 1 || g == 2) << i % 32;
        strips[i / 32].two[lane] |= (uint32_t)(g == 2) << i % 32;
        for (size_t r = 0; r < 2; r++) {
            const int h = call(t, row + r, i), gap = g > h ? g - h : h - g;
            if (g == DS_MISSING || h == DS_MISSING)
                continue;
            expected[r].called[lane]++;
            expected[r].differences[lane] += (uint32_t)gap;
            expected[r].opposite[lane] += gap == 2;
            expected[r].row_hets[lane] += h == 1;
            expected[r].column_hets[lane] += g == 1;
        }
    }
    t->kernels->count_pairs(strips, strips, n_strips, row, true, all);
    t->kernels->count_pairs(strips, strips, n_strips, row, false, few);
    ck_assert(memcmp(all, expected, sizeof all) == 0);
    for (size_t r = 0; r < 2; r++)
        ck_assert(memcmp(&few[r], &expected[r], offsetof(ds_pair_row, opposite)) == 0);
}

TEST(pairs_are_counted_over_shared_calls)
{
    for_each_trial(check_pairs);
}

static double value(const trial *t, const ds_values *values, size_t marker, size_t sample)
{
    return sample >= t->n || call(t, marker, sample) == DS_MISSING
               ? 0
               : values[marker].of[call(t, marker, sample)];
}

static void check_products(trial *t)
{
    const ds_values *values = (const ds_values *)random_floats(t, 3 * DS_TILE, -2, 2);
    const float *thin = random_floats(t, 2 * t->padded * DS_LANES, -1, 1);
    float *by_marker = COHORT_NEW(t->c, float, DS_TILE *DS_LANES);
    float *by_sample = COHORT_NEW(t->c, float, 2 * t->padded * DS_LANES);
    t->kernels->multiply_markers(t->tile, values, thin, by_marker);
    t->kernels->multiply_samples(t->tile, values, thin, 2, by_sample);
    t->kernels->add_floats(by_sample + t->padded * DS_LANES, t->padded * DS_LANES, by_sample);
    for (size_t at = 0; at < t->m * DS_LANES; at++) {
        double sum = 0;
        for (size_t i = 0; i < t->n; i++)
            sum += value(t, values, at / DS_LANES, i) * thin[i * DS_LANES + at % DS_LANES];
        ASSERT_NEAR(by_marker[at], sum, 1e-4);
    }
    for (size_t at = 0; at < t->n * DS_LANES; at++) {
        double sum = 0;
        for (size_t j = 0; j < t->m; j++)
            sum += value(t, values, j, at / DS_LANES) *
                   (thin[j * DS_LANES + at % DS_LANES] +
                    thin[(DS_TILE + j) * DS_LANES + at % DS_LANES]);
        ASSERT_NEAR(by_sample[at], sum, 1e-4);
    }

    uint32_t *panel = COHORT_NEW(t->c, uint32_t, t->padded * DS_GRAM_DEPTH / 2);
    float *square = COHORT_NEW(t->c, float, DS_GRAM_SIDE *DS_GRAM_SIDE);
    const size_t row = (t->n - 1) / DS_GRAM_SIDE * DS_GRAM_SIDE;
    t->kernels->gram_fill(t->tile, values, 2000, 3 * DS_TILE, panel);
    t->kernels->gram_add(panel, row, 0, 0.25e-6F, square);
    for (size_t at = 0; at < DS_GRAM_SIDE * DS_GRAM_SIDE; at++) {
        double sum = 0;
        for (size_t j = 0; j < t->m; j++)
            sum += value(t, values, j, row + at / DS_GRAM_SIDE) *
                   value(t, values, j, at % DS_GRAM_SIDE);
        ASSERT_NEAR(square[at], sum, 0.02);
    }
}

TEST(products_equal_plain_sums)
{
    for_each_trial(check_products);
}

static size_t blocked(size_t row, size_t c, size_t k)
{
    return (row / DS_TILE * k + c) * DS_TILE + row % DS_TILE;
}

typedef struct {
    double loglik, slope, curvature;
} call_terms;

static call_terms terms_of(const trial *t, size_t k, const float *q, const float *p, size_t marker,
                           size_t sample)
{
    const int g = call(t, marker, sample);
    double h = 0;
    for (size_t c = 0; c < k; c++)
        h += (double)q[blocked(sample, c, k)] * p[blocked(marker, c, k)];
    if (g == DS_MISSING)
        return (call_terms){0};
    return (call_terms){g * log(h) + (2 - g) * log(1 - h), g / h - (2 - g) / (1 - h),
                        g / (h * h) + (2 - g) / ((1 - h) * (1 - h))};
}

static double total_loglik(const trial *t, size_t k, const float *q, const float *p,
                           const float *weights)
{
    double total = 0;
    for (size_t at = 0; at < t->n * t->m; at++)
        total += weights[at % t->n] * terms_of(t, k, q, p, at / t->n, at % t->n).loglik;
    return total;
}

static void check_sample_side(trial *t, size_t k, float *q, const float *p, const float *weights)
{
    const size_t rows = ds_hessian_rows(k);
    float *gradient = COHORT_NEW(t->c, float, t->padded *k),
          *hessian = COHORT_NEW(t->c, float, t->padded *rows);
    ds_likelihoods *likelihoods = COHORT_NEW(t->c, ds_likelihoods, t->tile->words);
    for (size_t i = 0; i < t->padded; i++)
        likelihoods[i / DS_TILE].mantissa[i % DS_TILE] = 1;
    t->kernels->admix_samples(t->tile, k, q, p, likelihoods, gradient, hessian);
    for (size_t i = 0; i < t->n; i++) {
        call_terms sum = {0}; /* along a move from the second ancestry to the first */
        for (size_t j = 0; j < t->m; j++) {
            const call_terms terms = terms_of(t, k, q, p, j, i);
            const double gap = p[j] - p[DS_TILE + j];
            sum = (call_terms){sum.loglik + terms.loglik, sum.slope + terms.slope * gap,
                               sum.curvature + terms.curvature * gap * gap};
        }
        const ds_likelihoods *own = &likelihoods[i / DS_TILE];
        ASSERT_NEAR(logf(own->mantissa[i % DS_TILE]) + M_LN2 * own->exponent[i % DS_TILE],
                    sum.loglik, 1e-4);
        ASSERT_NEAR(gradient[blocked(i, 0, k)] - gradient[blocked(i, 1, k)], sum.slope, 5e-3);
        ASSERT_NEAR(hessian[blocked(i, 0, rows)] - 2 * hessian[blocked(i, 1, rows)] +
                        hessian[blocked(i, 2, rows)],
                    sum.curvature, 1e-3 * sum.curvature);
    }
    const double before = total_loglik(t, k, q, p, weights);
    for (size_t w = 0; w < t->tile->words; w++)
        t->kernels->admix_step(k, hessian + w * rows * DS_TILE, gradient + w * k * DS_TILE,
                               q + w * k * DS_TILE);
    ck_assert_double_gt(total_loglik(t, k, q, p, weights), before);
}

/* At the maximum each frequency has no slope, or one that points out of its bounds. */
static void check_marker_side(trial *t, size_t k, const float *q, float *p, const float *weights)
{
    float *hessian = COHORT_NEW(t->c, float, ds_hessian_rows(k) * DS_TILE);
    for (int step = 0; step < 120; step++)
        t->kernels->admix_markers(t->transposed, k, q, weights, step < 20 || step % 2, hessian, p);
    for (size_t j = 0; j < t->m; j += 7) {
        double slope = 0;
        for (size_t i = 0; i < t->n; i++)
            slope += weights[i] * terms_of(t, k, q, p, j, i).slope * q[blocked(i, 0, k)];
        ASSERT_NEAR(p[j] < 2e-5       ? fmax(slope, 0)
                    : p[j] > 1 - 2e-5 ? fmin(slope, 0)
                                      : slope,
                    0, 0.05);
    }
}

static void check_admixture(trial *t)
{
    const size_t k = 2 + t->n % 13; /* 2 to 14: both the fixed and the general loops */
    float *q = random_floats(t, t->padded * k, 0, 1),
          *p = random_floats(t, DS_TILE * k, 0.05, 0.95);
    float *weights = COHORT_NEW(t->c, float, t->padded),
          *previous = COHORT_NEW(t->c, float, DS_TILE *k);
    for (size_t i = 0; i < t->n; i++)
        weights[i] = i % 3 ? 1 : 0.5F;
    for (size_t w = 0; w < t->tile->words; w++)
        t->kernels->admix_coast(k, 0, true, previous, q + w * k * DS_TILE);
    check_sample_side(t, k, q, p, weights);
    check_marker_side(t, k, q, p, weights);
}

TEST(the_admixture_sweep_has_the_right_likelihood_and_derivatives)
{
    for_each_trial(check_admixture);
}
