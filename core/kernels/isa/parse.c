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

/* How many leading bytes of the mask are set. */
static inline size_t leading(bytes mask)
{
    uint64_t words[WIDTH / 8], all = UINT64_MAX;
    memcpy(words, &mask, sizeof words);
    for (size_t w = 0; w < WIDTH / 8; w++)
        all &= words[w];
    size_t n = all == UINT64_MAX ? WIDTH : 0;
    while (n < WIDTH && mask[n])
        n++;
    return n;
}

static inline size_t parse_vector(const char *text, uint8_t *calls)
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
    const bytes valid =
        (a_called | (a == '.')) & (b_called | (b == '.')) & (phased | (bar == '/')) & (end == '\t');
    const bytes called = a_called & b_called;
    const bytes phase =
        (phased & (((a == '1') & DS_CALL_FIRST) | DS_CALL_PHASED)) | (~phased & DS_CALL_UNPHASED);
    const bytes call = ((a & 1) + (b & 1)) | DS_CALL_DIPLOID | ((a != b) & phase);
    const bytes out = (called & call) | (~called & 3);
    memcpy(calls, &out, WIDTH);
    return leading(valid);
}

size_t KERNEL(parse_gt)(const char *text, size_t n, uint8_t *calls)
{
    if (n < WIDTH) {
        char padded[4 * WIDTH] = {0};
        uint8_t parsed[WIDTH];
        memcpy(padded, text, 4 * n);
        const size_t done = parse_vector(padded, parsed);
        memcpy(calls, parsed, done);
        return done;
    }
    for (size_t i = 0; i < n; i += WIDTH) {
        const size_t at = ds_min(i, n - WIDTH); /* the last vector overlaps the one before */
        const size_t done = parse_vector(text + 4 * at, calls + at);
        if (done < WIDTH)
            return at + done;
    }
    return n;
}
