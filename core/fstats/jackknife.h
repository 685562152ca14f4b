/* The weighted block jackknife (Busing et al. 1999) of a ratio of sums. */
#ifndef DS_FSTATS_JACKKNIFE_H
#define DS_FSTATS_JACKKNIFE_H

#include "core/base/common.h"

/* One block's sums, and the number of markers in them. */
typedef struct {
    float numerator, denominator, count;
} ds_block_sums;

typedef struct {
    double numerator, denominator, count; /* over all blocks */
    double ratio, error;                  /* NaN if undefined; the error needs two blocks */
} ds_ratio;

/* Block b is at blocks[b * stride]. */
ds_ratio ds_jackknife(const ds_block_sums *blocks, size_t n_blocks, size_t stride);

#endif
