/* Vectors of the widest kind that the instruction set being compiled has. Arithmetic uses the
 * compiler's vector extensions; only what they cannot express well is spelled per instruction set.
 */
#ifndef DS_KERNELS_ISA_SIMD_H
#define DS_KERNELS_ISA_SIMD_H

#include "core/kernels/isa/isa.h"

#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define WIDTH 16
#define INTRINSIC(name) _mm512_##name
typedef __m512i native_int;
#elif defined(__AVX2__)
#define WIDTH 8
#define INTRINSIC(name) _mm256_##name
typedef __m256i native_int;
#elif defined(__SSE2__)
#define WIDTH 4
#define INTRINSIC(name) _mm_##name
typedef __m128i native_int;
#else
#define WIDTH 4
#endif

#define INLINE static inline __attribute__((always_inline))

/* Loops that are written out in full, so that the arrays they index can live in registers. */
#define UNROLLED_BY(i, n, step)                                                                    \
    _Pragma("GCC unroll 16") for (size_t i = 0; (i) < (n); (i) += (step))
#define UNROLLED(i, n) UNROLLED_BY (i, n, 1)

enum { LONG_WIDTH = WIDTH / 2, PER_LANES = DS_LANES / WIDTH, PER_TILE = DS_TILE / WIDTH };

typedef float vfloat __attribute__((vector_size(4 * WIDTH)));
typedef int32_t vint __attribute__((vector_size(4 * WIDTH)));
typedef uint32_t vword __attribute__((vector_size(4 * WIDTH)));
typedef uint64_t vlong __attribute__((vector_size(4 * WIDTH)));

/* The vector at a pointer, aligned or not, to read or to assign. */
typedef vfloat stored_floats __attribute__((aligned(4), may_alias));
typedef vword stored_words __attribute__((aligned(4), may_alias));
typedef vlong stored_longs __attribute__((aligned(8), may_alias));
#define FLOATS(pointer) (*(stored_floats *)(pointer))
#define WORDS(pointer) (*(stored_words *)(pointer))
#define LONGS(pointer) (*(stored_longs *)(pointer))

INLINE vfloat splat(float x)
{
    return x - (vfloat){0};
}

#if WIDTH == 16

typedef __mmask16 vmask;

/* A lane for each of the bits from `first`, a multiple of WIDTH. */
INLINE vmask mask_of(const uint64_t *word, size_t first)
{
    /* Left to itself gcc goes through a general register, which takes a slot of the vector unit. */
    vmask mask;
    __asm__("kmovw %1, %0" : "=k"(mask) : "m"(*((const char(*)[2])word + first / 16)));
    return mask;
}

INLINE vfloat choose(vmask mask, vfloat set, vfloat clear)
{
    return _mm512_mask_blend_ps(mask, clear, set);
}

INLINE vfloat add_where(vmask mask, vfloat x, vfloat addend)
{
    return _mm512_mask_add_ps(x, mask, x, addend);
}

INLINE vfloat multiply_where(vmask mask, vfloat x, vfloat factor)
{
    return _mm512_mask_mul_ps(x, mask, x, factor);
}

/* To 14 bits, and 0 outside the mask. */
INLINE vfloat reciprocal_where(vmask mask, vfloat x)
{
    return _mm512_maskz_rcp14_ps(mask, x);
}

#else

typedef vint vmask;

INLINE vmask mask_of(const uint64_t *word, size_t first)
{
#if WIDTH == 8
    const vword lanes = {1, 2, 4, 8, 16, 32, 64, 128};
#else
    const vword lanes = {1, 2, 4, 8};
#endif
    uint32_t half;
    memcpy(&half, (const char *)word + first / 32 * 4, sizeof half);
    const vword bits = lanes << (first % 32);
    return (half & bits) == bits;
}

INLINE vfloat choose(vmask mask, vfloat set, vfloat clear)
{
#if WIDTH == 8
    return _mm256_blendv_ps(clear, set, (vfloat)mask);
#else
    return (vfloat)((mask & (vint)set) | (~mask & (vint)clear));
#endif
}

INLINE vfloat add_where(vmask mask, vfloat x, vfloat addend)
{
    return x + (vfloat)(mask & (vint)addend);
}

INLINE vfloat multiply_where(vmask mask, vfloat x, vfloat factor)
{
    return x * choose(mask, factor, splat(1));
}

/* A true division: the approximate one of AVX2 differs between makers of processors. */
INLINE vfloat reciprocal_where(vmask mask, vfloat x)
{
    return (vfloat)(mask & (vint)(1 / x));
}

#endif

INLINE vfloat larger(vfloat a, vfloat b)
{
#ifdef INTRINSIC
    return INTRINSIC(max_ps)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

INLINE vfloat smaller(vfloat a, vfloat b)
{
#ifdef INTRINSIC
    return INTRINSIC(min_ps)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

/* Each word holds two signed 16-bit numbers; adds the dot product of those of `a` and `b`. */
INLINE vint add_dot(vint sum, vword a, vword b)
{
#if defined(__AVX512VNNI__)
    return (vint)_mm512_dpwssd_epi32((native_int)sum, (native_int)a, (native_int)b);
#elif defined(INTRINSIC)
    return sum + (vint)INTRINSIC(madd_epi16)((native_int)a, (native_int)b);
#else
    return sum + ((vint)a >> 16) * ((vint)b >> 16) +
           ((vint)(a << 16) >> 16) * ((vint)(b << 16) >> 16);
#endif
}

/* Bits are counted in two steps: up to MAX_TALLIES results of tally() may be added together before
 * fold() turns them into a count for each word. */
#ifdef __AVX512VPOPCNTDQ__

enum { MAX_TALLIES = 1 << 26 };

INLINE vword tally(vword x)
{
    return (vword)_mm512_popcnt_epi32((native_int)x);
}

INLINE vword fold(vword tallies)
{
    return tallies;
}

#else

enum { MAX_TALLIES = 31 };

INLINE vword tally(vword x)
{
#if WIDTH >= 8
    const __m128i nibbles = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
#if WIDTH == 16
    const native_int table = _mm512_broadcast_i32x4(nibbles);
#else
    const native_int table = _mm256_broadcastsi128_si256(nibbles);
#endif
    return (vword)INTRINSIC(shuffle_epi8)(table, (native_int)(x & 0x0f0f0f0f)) +
           (vword)INTRINSIC(shuffle_epi8)(table, (native_int)(x >> 4 & 0x0f0f0f0f));
#else
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return (x + (x >> 4)) & 0x0f0f0f0f;
#endif
}

INLINE vword fold(vword tallies)
{
    tallies = (tallies & 0x00ff00ff) + (tallies >> 8 & 0x00ff00ff);
    return (tallies & 0xffff) + (tallies >> 16);
}

#endif

INLINE uint64_t sum_of_longs(vlong x)
{
#if WIDTH == 16
    return (uint64_t)_mm512_reduce_add_epi64((native_int)x);
#else
    uint64_t sum = 0;
    UNROLLED (i, LONG_WIDTH)
        sum += x[i];
    return sum;
#endif
}

/* c[r][0..15] += sum over t of a[r * a_row + t * a_term] x b[t][0..15], for `n_rows` rows, a
 * multiple of `at_once`. Rows of `b` are DS_LANES apart and those of `c` are `c_row` apart. */
INLINE void multiply_add(const float *a, size_t a_row, size_t a_term, const float *b,
                         size_t n_terms, size_t n_rows, size_t at_once, float *c, size_t c_row)
{
    for (size_t row = 0; row < n_rows; row += at_once) {
        vfloat sums[DS_LANES][PER_LANES];
        UNROLLED (r, at_once)
            UNROLLED (v, PER_LANES)
                sums[r][v] = splat(0);
        for (size_t t = 0; t < n_terms; t++)
            UNROLLED (r, at_once)
                UNROLLED (v, PER_LANES)
                    sums[r][v] +=
                        a[(row + r) * a_row + t * a_term] * FLOATS(b + t * DS_LANES + v * WIDTH);
        UNROLLED (r, at_once)
            UNROLLED (v, PER_LANES)
                FLOATS(c + (row + r) * c_row + v * WIDTH) += sums[r][v];
    }
}

#endif
