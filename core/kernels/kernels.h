/* The hot loops. Each is written once, in isa/, and compiled for every instruction set. */
#ifndef DS_KERNELS_KERNELS_H
#define DS_KERNELS_KERNELS_H

#include "core/base/common.h"

enum { DS_TILE = 64, DS_LANES = 16 };

/* DS_TILE markers by all samples, as bit planes. Word `w` of row `r` is at r * stride + w and holds
 * marker r for samples 64w onwards. In a transposed tile it holds sample 64w + r for all the
 * markers. Missing calls and padding are clear in every plane. */
typedef struct {
    size_t n_markers, n_samples;
    size_t words, stride;         /* `stride` is a multiple of 8 */
    uint64_t *one, *two, *called; /* at least one copy; two copies; not missing */
    uint64_t *first;              /* the first haplotype has a copy; NULL without phase */
} ds_tile;

/* What a file may say of a call, in the bits above its 0, 1, 2 or DS_MISSING. Missing calls have
 * none. The first three are for heterozygotes. */
enum {
    DS_CALL_FIRST = 4, /* phased, with the counted allele on the first haplotype */
    DS_CALL_PHASED = 8,
    DS_CALL_UNPHASED = 16,
    DS_CALL_DIPLOID = 32,
    DS_CALL_HAPLOID = 64,
    DS_CALL_UNREAD = 255,
};

/* The members of a group of samples that lie in one word of a tile. */
typedef struct {
    uint64_t mask;
    size_t word;
} ds_segment;

typedef struct {
    uint32_t called, one, two; /* samples with a call, with at least one copy, with two */
} ds_counts;

/* What 0, 1 and 2 copies stand for at a marker. A missing call stands for 0. */
typedef struct {
    float of[3];
} ds_values;

/* A marker's values g - 1 over its own calls; `squares` are about their mean. */
typedef struct {
    float missing, mean, squares;
} ds_spread;

/* 32 markers of DS_LANES samples. */
typedef struct {
    uint32_t one[DS_LANES], two[DS_LANES], called[DS_LANES];
} ds_strip;

/* Counts over the markers called in both a row's and a column's sample. */
typedef struct {
    uint32_t called[DS_LANES];
    uint32_t differences[DS_LANES]; /* the sum of |g - g'| */
    uint32_t opposite[DS_LANES];    /* homozygous for different alleles */
    uint32_t row_hets[DS_LANES], column_hets[DS_LANES];
} ds_pair_row;

/* Markers in one step of a Gram product, and the samples that each side of it covers. */
enum { DS_GRAM_DEPTH = 512, DS_GRAM_SIDE = 32 };

/* The admixture kernels keep Q, P and their derivatives in blocks of DS_TILE samples or markers: k
 * rows of DS_TILE floats, or ds_hessian_rows(k) rows for the lower triangle of a Hessian. */
enum { DS_MAX_ANCESTRIES = 30 };
#define DS_ADMIX_BOUND 1e-5F

static inline size_t ds_hessian_rows(size_t k)
{
    return ds_round_up(k * (k + 1) / 2, 8);
}

/* Each sample's likelihood so far, as mantissa x 2^exponent. Start at 1 and 0. */
typedef struct {
    float mantissa[DS_TILE];
    int32_t exponent[DS_TILE];
} ds_likelihoods;

typedef struct {
    const char *name;

    /* These fill ceil(n / 64) words of each plane of geno.h, leaving unused bits undefined. */
    void (*pack_calls)(const uint8_t *calls, size_t n, uint64_t *one, uint64_t *two);
    void (*split_bed)(const uint8_t *bytes, size_t n, uint64_t *one, uint64_t *two);
    /* From 0, 1, 2 or DS_MISSING in two bits, a byte's first call in its highest or lowest. */
    void (*split_counts)(const uint8_t *bytes, size_t n, bool high_first, uint64_t *one,
                         uint64_t *two);
    /* Deals the bits from number `at` onwards to the places set in `mask`, which `out` may be.
     * Returns the number of the next bit, and reads up to 16 bytes past it. */
    size_t (*spread_bits)(const uint8_t *bytes, size_t at, const uint64_t *mask, size_t words,
                          uint64_t *out);
    /* Copies the first four bytes of each of the first n tab-separated fields, reading up to four
     * bytes past `length`. Returns the number of fields, however many. */
    size_t (*gather_heads)(const char *text, size_t length, size_t n, char *heads);
    /* Reads n VCF calls of four bytes, such as "0|1" or "./." and then a tab or `end`, as flagged
     * calls. Any other shape gives DS_CALL_UNREAD; returns whether there was none. */
    bool (*parse_gt)(const char *text, size_t n, char end, uint8_t *calls);

    /* Packs the bits of two planes that `keep` selects, clearing the rest of the last word. */
    void (*select_bits)(const uint64_t *a, const uint64_t *b, const uint64_t *keep, size_t words,
                        uint64_t *a_out, uint64_t *b_out);
    /* Sets a row of a tile from the planes of geno.h, which may be that row's own. */
    void (*fill_row)(const uint64_t *one, const uint64_t *two, size_t row, ds_tile *tile);
    void (*transpose)(const uint64_t *plane, size_t stride, uint64_t *out); /* may be in place */

    /* Group g is segments[starts[g]..starts[g + 1]). `out` is markers x groups. */
    void (*count_groups)(const ds_tile *tile, const ds_segment *segments, const size_t *starts,
                         size_t n_groups, ds_counts *out);
    /* Adds to each sample's counts from a transposed tile. */
    void (*count_samples)(const ds_tile *transposed, ds_counts *counts);
    /* Describes each marker of a tile for find_linked. */
    void (*describe_markers)(const ds_tile *tile, ds_spread *spreads);
    /* Bit i, for i < n, tells whether markers `row` and `row` - 1 - i have r2 above the threshold,
     * over the samples called at both. Rows before the first are the last of `before`. `spread` is
     * that of marker `row`, and has the earlier markers' before it. */
    uint64_t (*find_linked)(const ds_tile *before, const ds_tile *tile, const ds_spread *spread,
                            size_t row, size_t n, float threshold);
    /* Adds the counts of lanes `row` and `row` + 1 of `rows` against every lane of `columns` to
     * out[0] and out[1]. Without `all`, only `called` and `differences`. */
    void (*count_pairs)(const ds_strip *rows, const ds_strip *columns, size_t n_strips, size_t row,
                        bool all, ds_pair_row *out);

    /* Products with thin matrices of DS_LANES columns, whose rows are padded to a multiple of
     * DS_TILE. The first sets a row for each marker of the tile from a row for each sample. The
     * second adds to a row for each sample, for `n_panels` matrices laid one after another. */
    void (*multiply_markers)(const ds_tile *tile, const ds_values *values, const float *thin,
                             float *out);
    void (*multiply_samples)(const ds_tile *tile, const ds_values *values, const float *thin,
                             size_t n_panels, float *out);
    /* Writes a tile as 16-bit integers, values x scale, from marker `at` of a panel of
     * DS_GRAM_DEPTH markers: DS_GRAM_DEPTH / 2 words a sample. */
    void (*gram_fill)(const ds_tile *tile, const ds_values *values, float scale, size_t at,
                      uint32_t *panel);
    /* Adds factor x the products of DS_GRAM_SIDE samples from `row` with as many from `column` to
     * a square of floats. The scale must keep every product within 31 bits. */
    void (*gram_add)(const uint32_t *panel, size_t row, size_t column, float factor, float *square);

    /* One Newton step for the frequencies `p` of a transposed tile. `weights` is each sample's
     * ploidy / 2. `hessian` is recomputed if `fresh`, and otherwise used as it was left. */
    void (*admix_markers)(const ds_tile *transposed, size_t k, const float *q, const float *weights,
                          bool fresh, float *hessian, float *p);
    /* Adds the tile's part of each sample's likelihood, gradient and, unless NULL, Hessian. */
    void (*admix_samples)(const ds_tile *tile, size_t k, const float *q, const float *p,
                          ds_likelihoods *likelihoods, float *gradient, float *hessian);
    /* One Newton step on the simplex for a block of Q. Overwrites `gradient`. */
    void (*admix_step)(size_t k, const float *hessian, float *gradient, float *q);
    /* Moves a block on by `momentum` times its change since `previous`, which becomes its present
     * value. With `simplex` its columns are scaled to sum to 1. */
    void (*admix_coast)(size_t k, float momentum, bool simplex, float *previous, float *block);
    void (*add_floats)(const float *addend, size_t n, float *sum); /* n is a multiple of DS_LANES */
} ds_kernels;

/* The fastest set this processor runs, or the one that DEMESCOPE_KERNELS names if it runs that. */
const ds_kernels *ds_kernels_best(void);

/* The sets this processor runs, fastest first, then NULL. */
const ds_kernels *ds_kernels_at(size_t index);

#endif
