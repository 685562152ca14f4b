/* From the codes of files to bit planes. */
#include "core/kernels/isa/simd.h"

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

/* Exchanges the bits of `mask` with those `shift` places above them. */
INLINE vlong swap_bits(vlong x, uint64_t mask, int shift)
{
    const vlong differing = (x ^ x >> shift) & mask;
    return x ^ differing ^ differing << shift;
}

typedef enum { BED_CODES, COUNTS_LOW_FIRST, COUNTS_HIGH_FIRST } packing;
typedef uint32_t vhalf __attribute__((vector_size(2 * WIDTH)));

/* From a vector of calls to half a vector of each plane. */
INLINE void split_vector(const uint8_t *bytes, packing kind, void *one, void *two)
{
    vlong x;
    memcpy(&x, bytes, sizeof x);
    if (kind == COUNTS_HIGH_FIRST)
        x = swap_bits(swap_bits(x, 0x0f0f0f0f0f0f0f0fU, 4), 0x3333333333333333U, 2);
    x = swap_bits(x, 0x2222222222222222U, 1);
    x = swap_bits(x, 0x0c0c0c0c0c0c0c0cU, 2);
    x = swap_bits(x, 0x00f000f000f000f0U, 4);
    x = swap_bits(x, 0x0000ff000000ff00U, 8);
    x = swap_bits(x, 0x00000000ffff0000U, 16);
    const vhalf low = __builtin_convertvector(x, vhalf);
    const vhalf high = __builtin_convertvector(x >> 32, vhalf);
    const vhalf ones = kind == BED_CODES ? ~low : low ^ high,
                twos = kind == BED_CODES ? ~high : high;
    memcpy(one, &ones, sizeof ones);
    memcpy(two, &twos, sizeof twos);
}

INLINE void split(const uint8_t *bytes, size_t n, packing kind, uint64_t *one, uint64_t *two)
{
    const size_t step = sizeof(vhalf) / sizeof *one, words = ds_ceil_div(n, 64);
    size_t w = 0;
    for (; w + step <= n / 64; w += step)
        split_vector(bytes + 16 * w, kind, one + w, two + w);
    if (w == words)
        return;
    uint8_t tail[sizeof(vlong)] = {0};
    vhalf ones, twos;
    memcpy(tail, bytes + 16 * w, ds_ceil_div(n, 4) - 16 * w);
    split_vector(tail, kind, &ones, &twos);
    memcpy(one + w, &ones, (words - w) * sizeof *one);
    memcpy(two + w, &twos, (words - w) * sizeof *two);
}

void KERNEL(split_bed)(const uint8_t *bytes, size_t n, uint64_t *one, uint64_t *two)
{
    split(bytes, n, BED_CODES, one, two);
}

void KERNEL(split_counts)(const uint8_t *bytes, size_t n, bool high_first, uint64_t *one,
                          uint64_t *two)
{
    if (high_first)
        split(bytes, n, COUNTS_HIGH_FIRST, one, two);
    else
        split(bytes, n, COUNTS_LOW_FIRST, one, two);
}

INLINE uint64_t deposit(uint64_t bits, uint64_t mask)
{
#ifdef __BMI2__
    return _pdep_u64(bits, mask);
#else
    uint64_t spread = 0;
    for (; mask; mask &= mask - 1, bits >>= 1)
        spread |= mask & -mask & -(bits & 1);
    return spread;
#endif
}

size_t KERNEL(spread_bits)(const uint8_t *bytes, size_t at, const uint64_t *mask, size_t words,
                           uint64_t *out)
{
    for (size_t w = 0; w < words; w++) {
        const uint64_t places = mask[w];
        uint64_t pair[2];
        memcpy(pair, bytes + at / 8, sizeof pair);
        out[w] = deposit(pair[0] >> at % 8 | pair[1] << 1 << (63 - at % 8), places);
        at += (size_t)__builtin_popcountll(places);
    }
    return at;
}
