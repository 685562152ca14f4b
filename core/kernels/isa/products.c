/* Genotypes times a thin matrix, and genotypes times themselves. */
#include "core/kernels/isa/simd.h"

#include <math.h>

enum { ROWS_AT_ONCE = WIDTH == 16 ? 16 : 8 / PER_LANES, BLOCK = DS_TILE * DS_LANES };

INLINE vfloat look_up(const ds_tile *tile, size_t at, size_t lane, const vfloat *of)
{
    const vfloat called = choose(mask_of(tile->called + at, lane), of[0], splat(0));
    const vfloat some = choose(mask_of(tile->one + at, lane), of[1], called);
    return choose(mask_of(tile->two + at, lane), of[2], some);
}

/* One word of each row, as markers x samples. */
INLINE void decode(const ds_tile *tile, size_t word, const ds_values *values, float *out)
{
    for (size_t row = 0; row < DS_TILE; row++) {
        const float *v = values[row].of;
        const vfloat of[3] = {splat(v[0]), splat(v[1]), splat(v[2])};
        UNROLLED_BY (lane, DS_TILE, WIDTH)
            FLOATS(out + row * DS_TILE + lane) = look_up(tile, row * tile->stride + word, lane, of);
    }
}

void KERNEL(multiply_markers)(const ds_tile *tile, const ds_values *values, const float *thin,
                              float *out)
{
    _Alignas(64) float x[DS_TILE * DS_TILE];
    memset(out, 0, BLOCK * sizeof *out);
    for (size_t w = 0; w < tile->words; w++) {
        decode(tile, w, values, x);
        multiply_add(x, DS_TILE, 1, thin + w * BLOCK, DS_TILE, DS_TILE, ROWS_AT_ONCE, out,
                     DS_LANES);
    }
}

void KERNEL(multiply_samples)(const ds_tile *tile, const ds_values *values, const float *thin,
                              size_t n_panels, float *out)
{
    _Alignas(64) float x[DS_TILE * DS_TILE];
    for (size_t w = 0; w < tile->words; w++) {
        decode(tile, w, values, x);
        for (size_t panel = 0; panel < n_panels; panel++)
            multiply_add(x, 1, DS_TILE, thin + panel * BLOCK, tile->n_markers, DS_TILE,
                         ROWS_AT_ONCE, out + (panel * tile->words + w) * BLOCK, DS_LANES);
    }
}

/* A panel holds DS_LANES samples at a time, and for those a word each for every pair of markers. */
enum { PAIRS = DS_GRAM_DEPTH / 2 };

INLINE size_t panel_index(size_t sample, size_t pair)
{
    return (sample / DS_LANES * PAIRS + pair) * DS_LANES + sample % DS_LANES;
}

void KERNEL(gram_fill)(const ds_tile *tile, const ds_values *values, float scale, size_t at,
                       uint32_t *panel)
{
    uint32_t codes[DS_TILE][3];
    for (size_t row = 0; row < DS_TILE; row++)
        for (size_t g = 0; g < 3; g++)
            codes[row][g] = ((uint32_t)lrintf(values[row].of[g] * scale) & 0xffff) << row % 2 * 16;
    for (size_t w = 0; w < tile->words; w++) {
        for (size_t row = 0; row < DS_TILE; row += 2) {
            vfloat of[2][3];
            UNROLLED (i, 6)
                of[i / 3][i % 3] = (vfloat)(codes[row + i / 3][i % 3] + (vword){0});
            const size_t word = row * tile->stride + w;
            UNROLLED_BY (lane, DS_TILE, WIDTH)
                WORDS(panel + panel_index(w * DS_TILE + lane, (at + row) / 2)) =
                    (vword)look_up(tile, word, lane, of[0]) |
                    (vword)look_up(tile, word + tile->stride, lane, of[1]);
        }
    }
}

enum { GRAM_ROWS = WIDTH == 16 ? 8 : 4 };

INLINE void gram_corner(const uint32_t *rows, const uint32_t *left, const uint32_t *right,
                        float factor, float *out)
{
    vint sums[GRAM_ROWS][2] = {{{0}}};
    for (size_t t = 0; t < (size_t)PAIRS * DS_LANES; t += DS_LANES) {
        UNROLLED (r, GRAM_ROWS) {
            const vword own = rows[t + r] + (vword){0};
            sums[r][0] = add_dot(sums[r][0], own, WORDS(left + t));
            sums[r][1] = add_dot(sums[r][1], own, WORDS(right + t));
        }
    }
    UNROLLED (r, GRAM_ROWS)
        UNROLLED (v, 2)
            FLOATS(out + r * DS_GRAM_SIDE + v * WIDTH) +=
                factor * __builtin_convertvector(sums[r][v], vfloat);
}

void KERNEL(gram_add)(const uint32_t *panel, size_t row, size_t column, float factor, float *square)
{
    for (size_t c = 0; c < DS_GRAM_SIDE; c += (size_t)2 * WIDTH)
        for (size_t r = 0; r < DS_GRAM_SIDE; r += GRAM_ROWS)
            gram_corner(panel + panel_index(row + r, 0), panel + panel_index(column + c, 0),
                        panel + panel_index(column + c + WIDTH, 0), factor,
                        square + r * DS_GRAM_SIDE + c);
}

void KERNEL(add_floats)(const float *addend, size_t n, float *sum)
{
    for (size_t i = 0; i < n; i += WIDTH)
        FLOATS(sum + i) += FLOATS(addend + i);
}
