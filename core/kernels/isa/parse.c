/* The text of VCF genotypes, a vector of calls at a time. */
#include "core/kernels/isa/isa.h"

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX512BW__)
enum { WIDTH = 64 };
#elif defined(__AVX2__)
enum { WIDTH = 32 };
#else
enum { WIDTH = 16 };
#endif

typedef int8_t bytes __attribute__((vector_size(WIDTH)));
typedef uint16_t pairs __attribute__((vector_size(WIDTH)));

/* The even bytes of a, then those of b. */
static inline bytes evens(pairs a, pairs b)
{
#if defined(__AVX512BW__)
    const __m512i packed = _mm512_packus_epi16((__m512i)(a & 255), (__m512i)(b & 255));
    return (bytes)_mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
#elif defined(__AVX2__)
    const __m256i packed = _mm256_packus_epi16((__m256i)(a & 255), (__m256i)(b & 255));
    return (bytes)_mm256_permute4x64_epi64(packed, 0xd8);
#elif defined(__clang__)
    return __builtin_shufflevector((bytes)a, (bytes)b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22,
                                   24, 26, 28, 30);
#else
    return __builtin_shuffle((bytes)a, (bytes)b,
                             (bytes){0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30});
#endif
}

static inline bytes odds(pairs a, pairs b)
{
    return evens(a >> 8, b >> 8);
}

/* Returns a mask of the calls that had another shape. */
static inline bytes parse_vector(const char *text, int8_t other_end, uint8_t *calls)
{
    pairs p0, p1, p2, p3;
    memcpy(&p0, text, WIDTH);
    memcpy(&p1, text + sizeof p0, WIDTH);
    memcpy(&p2, text + 2 * sizeof p0, WIDTH);
    memcpy(&p3, text + 3 * sizeof p0, WIDTH);
    const pairs alleles[] = {(pairs)evens(p0, p1), (pairs)evens(p2, p3)};
    const pairs marks[] = {(pairs)odds(p0, p1), (pairs)odds(p2, p3)};
    const bytes a = evens(alleles[0], alleles[1]), b = odds(alleles[0], alleles[1]);
    const bytes bar = evens(marks[0], marks[1]), end = odds(marks[0], marks[1]);

    const bytes a_called = (a | 1) == '1', b_called = (b | 1) == '1', phased = bar == '|';
    const bytes valid = (a_called | (a == '.')) & (b_called | (b == '.')) &
                        (phased | (bar == '/')) & ((end == '\t') | (end == other_end));
    const bytes called = a_called & b_called;
    const bytes phase =
        (phased & (((a == '1') & DS_CALL_FIRST) | DS_CALL_PHASED)) | (~phased & DS_CALL_UNPHASED);
    const bytes call = ((a & 1) + (b & 1)) | DS_CALL_DIPLOID | ((a != b) & phase);
    const bytes out = (called & call) | (~called & 3) | ~valid;
    memcpy(calls, &out, WIDTH);
    return ~valid;
}

bool KERNEL(parse_gt)(const char *text, size_t n, char end, uint8_t *calls)
{
    if (n < WIDTH) {
        char padded[4 * WIDTH] = {0};
        uint8_t parsed[WIDTH];
        memcpy(padded, text, 4 * n);
        parse_vector(padded, (int8_t)end, parsed);
        memcpy(calls, parsed, n);
        return !memchr(parsed, DS_CALL_UNREAD, n);
    }
    bytes unread = {0};
    for (size_t i = 0; i < n; i += WIDTH) {
        const size_t at = ds_min(i, n - WIDTH); /* the last vector overlaps the one before */
        unread |= parse_vector(text + 4 * at, (int8_t)end, calls + at);
    }
    uint64_t words[WIDTH / 8], any = 0;
    memcpy(words, &unread, WIDTH);
    for (size_t w = 0; w < WIDTH / 8; w++)
        any |= words[w];
    return !any;
}

/* A bit for each of 64 bytes. */
static inline uint64_t find_tabs(const char *text)
{
    uint64_t tabs = 0;
#if defined(__AVX512BW__)
    tabs = _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8('\t'));
#else
    for (size_t i = 0; i < 64; i += WIDTH) {
        bytes part;
        memcpy(&part, text + i, WIDTH);
        part = part == '\t';
#ifdef __AVX2__
        tabs |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)part) << i;
#else
        uint64_t halves[2];
        memcpy(halves, &part, WIDTH);
        for (size_t h = 0; h < 2; h++)
            tabs |= ((halves[h] & 0x8040201008040201U) * 0x0101010101010101U) >> 56 << (i + 8 * h);
#endif
    }
#endif
    return tabs;
}

size_t KERNEL(gather_heads)(const char *text, size_t length, size_t n, char *heads)
{
    char tail[64] = {0};
    memcpy(tail, text + length / 64 * 64, length % 64);
    memcpy(heads, text, n ? 4 : 0);
    size_t n_fields = 1;
    for (size_t at = 0; at < length; at += 64) {
        uint64_t tabs = find_tabs(at + 64 <= length ? text + at : tail);
        /* Eight at a time, needed or not: a loop of varying length would be mispredicted. */
        while (tabs && n_fields + 8 <= n && at + 64 < length) {
            const size_t found = ds_min(8, (size_t)__builtin_popcountll(tabs));
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++, tabs &= tabs - 1)
                memcpy(heads + 4 * (n_fields + k),
                       text + at + 1 + __builtin_ctzll(tabs | (uint64_t)1 << 63), 4);
            n_fields += found;
        }
        for (; tabs; tabs &= tabs - 1, n_fields++)
            if (n_fields < n)
                memcpy(heads + 4 * n_fields, text + at + 1 + __builtin_ctzll(tabs), 4);
    }
    return n_fields;
}
