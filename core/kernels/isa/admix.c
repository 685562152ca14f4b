/* The admixture sweep (Alexander et al. 2009).
 *
 * With h = q . p, an allele copy has probability |a|, where a is h if it is the counted allele and
 * h - 1 if not. For a call with copies a and b the log-likelihood has slope 1/a + 1/b in h and
 * curvature 1/a^2 + 1/b^2. Since h is symmetric in q and p, so is the work: one loop serves a tile,
 * with samples in the lanes, and its transpose, with markers in the lanes. */
#include "core/kernels/isa/simd.h"

enum {
    MAX_PAIRS = DS_MAX_ANCESTRIES * (DS_MAX_ANCESTRIES + 1) / 2 + 8,
    ROWS_AT_ONCE = 8 / PER_LANES
};

/* DS_TILE owners, whose derivatives are wanted, against `n_terms` others. */
typedef struct {
    const ds_tile *tile;
    size_t word, n_owners, n_terms;
    const float *own, *other;
    const float *weights;        /* of the others, where those are samples */
    ds_likelihoods *likelihoods; /* of the owners, where those are samples */
    float *gradient, *hessian;
} patch;

/* Likelihoods are multiplied up with this exponent, which leaves room for four more calls. */
enum { EXPONENT_BIAS = 127, HEADROOM = 100, MANTISSA_BITS = 23, MANTISSA = (1 << 23) - 1 };

INLINE vfloat with_exponent(vfloat x, uint32_t exponent)
{
    return (vfloat)(((vword)x & (uint32_t)MANTISSA) | (EXPONENT_BIAS + exponent) << MANTISSA_BITS);
}

INLINE void sweep_lanes(const patch *b, size_t lane, size_t k, bool of_samples, bool curved,
                        float *curvatures)
{
    vfloat own[DS_MAX_ANCESTRIES], gradient[DS_MAX_ANCESTRIES];
    UNROLLED (c, k) {
        own[c] = FLOATS(b->own + c * DS_TILE + lane);
        gradient[c] = splat(0);
    }
    vfloat product = splat(0);
    vword exponent = {0};
    if (of_samples)
        product = with_exponent(FLOATS(b->likelihoods->mantissa + lane), HEADROOM);
    const uint64_t *one = b->tile->one, *two = b->tile->two, *called = b->tile->called;
    const float *others = b->other, *weights = b->weights;
    const size_t stride = b->tile->stride, n_terms = b->n_terms;
    for (size_t t = 0, at = b->word; t < n_terms; t++, at += stride) {
        vfloat other[DS_MAX_ANCESTRIES], halves[2] = {splat(-1), splat(0)};
        UNROLLED (c, k) {
            other[c] = splat(others[c * DS_TILE + t]);
            if (c == 1 && k > 4)
                halves[1] = own[c] * other[c];
            else
                halves[k > 4 ? c % 2 : 0] += own[c] * other[c];
        }
        const vfloat below = k > 4 ? halves[0] + halves[1] : halves[0];
        const vfloat first = add_where(mask_of(one + at, lane), below, splat(1));
        const vfloat second = add_where(mask_of(two + at, lane), below, splat(1));
        const vmask present = mask_of(called + at, lane);
        const vfloat both = first * second, inverse = reciprocal_where(present, both);
        const vfloat slope = (first + second) * inverse;
        const vfloat weighted = of_samples ? slope : slope * weights[t];
        UNROLLED (c, k)
            gradient[c] += weighted * other[c];
        if (curved) {
            const vfloat curvature = slope * slope - (inverse + inverse);
            FLOATS(curvatures + t * DS_LANES) = of_samples ? curvature : curvature * weights[t];
        }
        if (of_samples) {
            product = multiply_where(present, product, both);
            if (t % 4 == 3) {
                exponent += ((vword)product >> MANTISSA_BITS & 0xff) - (EXPONENT_BIAS + HEADROOM);
                product = with_exponent(product, HEADROOM);
            }
        }
    }
    UNROLLED (c, k)
        FLOATS(b->gradient + c * DS_TILE + lane) += gradient[c];
    if (of_samples) {
        WORDS(b->likelihoods->exponent + lane) += exponent;
        FLOATS(b->likelihoods->mantissa + lane) = with_exponent(product, 0);
    }
}

/* With k a constant the parameters and their gradients stay in registers. */
INLINE void sweep_any(const patch *b, size_t lane, size_t k, bool of_samples, bool curved,
                      float *curvatures)
{
#define FIXED(n)                                                                                   \
    case n:                                                                                        \
        sweep_lanes(b, lane, n, of_samples, curved, curvatures);                                   \
        break
    switch (k) {
        FIXED(2);
        FIXED(3);
        FIXED(4);
        FIXED(5);
        FIXED(6);
        FIXED(7);
        FIXED(8);
        FIXED(9);
        FIXED(10);
        FIXED(11);
        FIXED(12);
    default:
        sweep_lanes(b, lane, k, of_samples, curved, curvatures);
    }
#undef FIXED
}

/* `products` holds the others' parameters multiplied in pairs, if the Hessian is wanted. */
INLINE void sweep_patch(const patch *b, size_t k, bool of_samples, const float *products)
{
    _Alignas(64) float curvatures[DS_TILE * DS_LANES];
    for (size_t start = 0; start < b->n_owners; start += DS_LANES) {
        for (size_t lane = 0; lane < DS_LANES; lane += WIDTH) {
            if (b->hessian)
                sweep_any(b, start + lane, k, of_samples, true, curvatures + lane);
            else
                sweep_any(b, start + lane, k, of_samples, false, NULL);
        }
        if (b->hessian)
            multiply_add(products, DS_TILE, 1, curvatures, b->n_terms, ds_hessian_rows(k),
                         ROWS_AT_ONCE, b->hessian + start, DS_TILE);
    }
}

/* A step on the simplex sums to 0, so frequencies may be centred, which keeps more digits. */
static void multiply_pairs(const float *x, size_t k, bool centred, float *products)
{
    for (size_t lane = 0; lane < DS_TILE; lane += WIDTH) {
        vfloat mean = splat(0);
        for (size_t c = 0; centred && c < k; c++)
            mean += FLOATS(x + c * DS_TILE + lane) * (1 / (float)k);
        size_t row = 0;
        for (size_t c = 0; c < k; c++)
            for (size_t d = 0; d <= c; d++)
                FLOATS(products + row++ * DS_TILE + lane) =
                    (FLOATS(x + c * DS_TILE + lane) - mean) *
                    (FLOATS(x + d * DS_TILE + lane) - mean);
        while (row < ds_hessian_rows(k))
            FLOATS(products + row++ * DS_TILE + lane) = splat(0);
    }
}

INLINE const float *entry(const float *hessian, size_t c, size_t d)
{
    return hessian + (c > d ? c * (c + 1) / 2 + d : d * (d + 1) / 2 + c) * DS_TILE;
}

/* The quadratic model fails near a bound, so no step closes more than nine tenths of the way. */
INLINE vfloat floor_for(vfloat x)
{
    return larger(0.1F * x, splat(DS_ADMIX_BOUND));
}

/* Coordinate descent on each marker's box-constrained quadratic programme. */
static void step_markers(size_t k, const float *hessian, float *gradient, float *p)
{
    enum { ROUNDS = 4 };
    vfloat low[DS_MAX_ANCESTRIES][PER_TILE], high[DS_MAX_ANCESTRIES][PER_TILE];
    vfloat inverse[DS_MAX_ANCESTRIES][PER_TILE];
    for (size_t c = 0; c < k; c++) {
        for (size_t v = 0; v < PER_TILE; v++) {
            const vfloat x = FLOATS(p + c * DS_TILE + v * WIDTH);
            low[c][v] = floor_for(x);
            high[c][v] = 1 - floor_for(1 - x);
            inverse[c][v] = 1 / (FLOATS(entry(hessian, c, c) + v * WIDTH) + 1e-6F);
        }
    }
    for (size_t turn = 0; turn < ROUNDS * k; turn++) {
        const size_t c = turn % k;
        vfloat step[PER_TILE];
        UNROLLED (v, PER_TILE) {
            const size_t at = c * DS_TILE + v * WIDTH;
            const vfloat x = FLOATS(p + at), free = x + FLOATS(gradient + at) * inverse[c][v];
            FLOATS(p + at) = smaller(larger(free, low[c][v]), high[c][v]);
            step[v] = FLOATS(p + at) - x;
        }
        for (size_t d = 0; d < k; d++) {
            const float *h = entry(hessian, c, d);
            UNROLLED (v, PER_TILE)
                FLOATS(gradient + d * DS_TILE + v * WIDTH) -= step[v] * FLOATS(h + v * WIDTH);
        }
    }
}

void KERNEL(admix_markers)(const ds_tile *transposed, size_t k, const float *q,
                           const float *weights, bool fresh, float *hessian, float *p)
{
    _Alignas(64) float gradient[DS_MAX_ANCESTRIES * DS_TILE], products[MAX_PAIRS * DS_TILE];
    memset(gradient, 0, k * DS_TILE * sizeof(float));
    if (fresh)
        memset(hessian, 0, ds_hessian_rows(k) * DS_TILE * sizeof(float));
    for (size_t w = 0; w < transposed->words; w++) {
        const patch b = {.tile = transposed,
                         .word = w,
                         .n_owners = transposed->n_markers,
                         .n_terms = ds_min(DS_TILE, transposed->n_samples - w * DS_TILE),
                         .own = p,
                         .other = q + w * k * DS_TILE,
                         .weights = weights + w * DS_TILE,
                         .gradient = gradient,
                         .hessian = fresh ? hessian : NULL};
        if (fresh)
            multiply_pairs(b.other, k, false, products);
        sweep_patch(&b, k, false, products);
    }
    step_markers(k, hessian, gradient, p);
}

void KERNEL(admix_samples)(const ds_tile *tile, size_t k, const float *q, const float *p,
                           ds_likelihoods *likelihoods, float *gradient, float *hessian)
{
    _Alignas(64) float products[MAX_PAIRS * DS_TILE];
    if (hessian)
        multiply_pairs(p, k, true, products);
    for (size_t w = 0; w < tile->words; w++) {
        const patch b = {.tile = tile,
                         .word = w,
                         .n_owners = ds_min(DS_TILE, tile->n_samples - w * DS_TILE),
                         .n_terms = ds_round_up(tile->n_markers, 4),
                         .own = q + w * k * DS_TILE,
                         .other = p,
                         .likelihoods = likelihoods + w,
                         .gradient = gradient + w * k * DS_TILE,
                         .hessian = hessian ? hessian + w * ds_hessian_rows(k) * DS_TILE : NULL};
        sweep_patch(&b, k, true, products);
    }
}

static void scale_to_one(size_t k, float *q)
{
    for (size_t lane = 0; lane < DS_TILE; lane += WIDTH) {
        vfloat sum = splat(0);
        for (size_t c = 0; c < k; c++)
            sum += FLOATS(q + c * DS_TILE + lane);
        for (size_t c = 0; c < k; c++)
            FLOATS(q + c * DS_TILE + lane) /= sum;
    }
}

/* Moves ancestry from d to c as far as the quadratic model and the floors allow. */
INLINE void trade(size_t k, size_t c, size_t d, const float *hessian, const float *low,
                  float *gradient, float *q)
{
    vfloat step[PER_TILE];
    UNROLLED (v, PER_TILE) {
        const size_t lane = v * WIDTH, to = c * DS_TILE + lane, from = d * DS_TILE + lane;
        const vfloat curvature = FLOATS(entry(hessian, c, c) + lane) +
                                 FLOATS(entry(hessian, d, d) + lane) -
                                 2 * FLOATS(entry(hessian, c, d) + lane);
        const vfloat free =
            (FLOATS(gradient + to) - FLOATS(gradient + from)) / larger(curvature, splat(1e-3F));
        step[v] = smaller(larger(free, FLOATS(low + to) - FLOATS(q + to)),
                          FLOATS(q + from) - FLOATS(low + from));
        FLOATS(q + to) += step[v];
        FLOATS(q + from) -= step[v];
    }
    for (size_t e = 0; e < k; e++) {
        const float *gained = entry(hessian, c, e), *lost = entry(hessian, d, e);
        UNROLLED (v, PER_TILE)
            FLOATS(gradient + e * DS_TILE + v * WIDTH) -=
                step[v] * (FLOATS(gained + v * WIDTH) - FLOATS(lost + v * WIDTH));
    }
}

void KERNEL(admix_step)(size_t k, const float *hessian, float *gradient, float *q)
{
    enum { ROUNDS = 4 };
    _Alignas(64) float low[DS_MAX_ANCESTRIES * DS_TILE];
    for (size_t i = 0; i < k * DS_TILE; i += WIDTH)
        FLOATS(low + i) = floor_for(FLOATS(q + i));
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t c = 1; c < k; c++)
            for (size_t d = 0; d < c; d++)
                trade(k, c, d, hessian, low, gradient, q);
    scale_to_one(k, q);
}

void KERNEL(admix_coast)(size_t k, float momentum, bool simplex, float *previous, float *block)
{
    for (size_t i = 0; i < k * DS_TILE; i += WIDTH) {
        const vfloat x = FLOATS(block + i), ahead = x + momentum * (x - FLOATS(previous + i));
        FLOATS(previous + i) = x;
        FLOATS(block + i) = smaller(larger(ahead, floor_for(x)), 1 - floor_for(1 - x));
    }
    if (simplex)
        scale_to_one(k, block);
}
