/* Seeded random numbers (SplitMix64). Independent streams keep parallel work reproducible. */
#ifndef DS_BASE_RANDOM_H
#define DS_BASE_RANDOM_H

#include "core/base/common.h"

typedef struct {
    uint64_t state;
} ds_random;

static inline uint64_t ds_random_bits(ds_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* In the open interval (0, 1). */
static inline double ds_random_uniform(ds_random *random)
{
    return ((double)(ds_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

ds_random ds_random_new(uint64_t seed, uint64_t stream);
size_t ds_random_below(ds_random *random, size_t bound);
double ds_random_normal(ds_random *random);
double ds_random_gamma(ds_random *random, double shape); /* scale 1 */
double ds_random_beta(ds_random *random, double a, double b);

#endif
