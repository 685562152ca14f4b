/* From the codes of files to bit planes. */
#include "core/kernels/isa/isa.h"

#include <string.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Bit `bit` of each of 64 bytes. */
static inline uint64_t gather_bit(const uint8_t *bytes, int bit)
{
    uint64_t plane = 0;
#ifdef __AVX2__
    for (size_t i = 0; i < 64; i += 32) {
        const __m256i part = _mm256_loadu_si256((const __m256i *)(bytes + i));
        plane |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_slli_epi16(part, 7 - bit)) << i;
    }
#else
    for (size_t i = 0; i < 64; i += 8) {
        uint64_t part;
        memcpy(&part, bytes + i, sizeof part);
        plane |= ((part >> bit & 0x0101010101010101U) * 0x0102040810204080U) >> 56 << i;
    }
#endif
    return plane;
}

void KERNEL(pack_calls)(const uint8_t *calls, size_t n, uint64_t *one, uint64_t *two)
{
    uint8_t tail[64] = {0};
    memcpy(tail, calls + n / 64 * 64, n % 64);
    for (size_t w = 0; w * 64 < n; w++) {
        const uint8_t *bytes = w < n / 64 ? calls + 64 * w : tail;
        two[w] = gather_bit(bytes, 1);
        one[w] = gather_bit(bytes, 0) ^ two[w];
    }
}

static inline uint64_t even_bits(uint64_t x)
{
#ifdef __BMI2__
    return _pext_u64(x, 0x5555555555555555U);
#else
    x &= 0x5555555555555555U;
    x = (x | x >> 1) & 0x3333333333333333U;
    x = (x | x >> 2) & 0x0f0f0f0f0f0f0f0fU;
    x = (x | x >> 4) & 0x00ff00ff00ff00ffU;
    x = (x | x >> 8) & 0x0000ffff0000ffffU;
    return (x | x >> 16) & 0xffffffffU;
#endif
}

void KERNEL(split_bed)(const uint8_t *bytes, size_t n, uint64_t *one, uint64_t *two)
{
    uint8_t tail[16] = {0};
    memcpy(tail, bytes + n / 64 * 16, ds_ceil_div(n % 64, 4));
    for (size_t w = 0; w * 64 < n; w++) {
        uint64_t half[2];
        memcpy(half, w < n / 64 ? bytes + 16 * w : tail, sizeof half);
        one[w] = ~(even_bits(half[0]) | even_bits(half[1]) << 32);
        two[w] = ~(even_bits(half[0] >> 1) | even_bits(half[1] >> 1) << 32);
    }
}
