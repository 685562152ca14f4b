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
};

typedef struct {
    const char *name;

    /* Both fill ceil(n / 64) words of each plane of geno.h, leaving unused bits undefined. */
    void (*pack_calls)(const uint8_t *calls, size_t n, uint64_t *one, uint64_t *two);
    void (*split_bed)(const uint8_t *bytes, size_t n, uint64_t *one, uint64_t *two);
    /* Reads up to n VCF calls of four bytes each, such as "0|1\t" and "./.\t", as flagged calls.
     * Returns how many it read before one of another shape; later calls may be overwritten. */
    size_t (*parse_gt)(const char *text, size_t n, uint8_t *calls);
} ds_kernels;

/* The fastest set this processor runs, or the one that DEMESCOPE_KERNELS names if it runs that. */
const ds_kernels *ds_kernels_best(void);

/* The sets this processor runs, fastest first, then NULL. */
const ds_kernels *ds_kernels_at(size_t index);

#endif
