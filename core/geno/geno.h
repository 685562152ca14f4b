/* The packed genotype matrix: two bits a call, a row a marker.
 *
 * A row is two bit planes of `words` 64-bit words, `one` then `two`, with sample i at bit i % 64 of
 * word i / 64. Unused bits of the last word hold missing calls.
 *
 *     copies of the counted allele    0   1   2   missing
 *     one                             0   1   1   0
 *     two                             0   0   1   1
 *
 * Haploid calls are stored as homozygous. Readers of files fill rows; methods never touch them and
 * go through the block reader in view.h. */
#ifndef DS_GENO_GENO_H
#define DS_GENO_GENO_H

#include "core/base/common.h"

enum { DS_MISSING = 3, DS_SLAB_ROWS = 256 };

/* Start from {0} and ds_geno_init. Rows live in slabs, so growing never moves or copies them. */
typedef struct {
    size_t n_samples, n_markers, words;
    size_t n_slabs, slab_capacity, phase_capacity;
    uint64_t **slabs;
    uint64_t **phase_slabs; /* NULL unless the data are phased */
} ds_geno;

void ds_geno_init(ds_geno *geno, size_t n_samples);
/* Grows or shrinks to `n_markers` rows. The caller must fill new rows; threads may fill different
 * rows at once. Returns false without memory. */
DS_MUST_CHECK bool ds_geno_resize(ds_geno *geno, size_t n_markers);
/* Gives every row, present and future, a zeroed phase plane. */
DS_MUST_CHECK bool ds_geno_add_phase(ds_geno *geno);
void ds_geno_drop_phase(ds_geno *geno);
void ds_geno_free(ds_geno *geno);

static inline uint64_t *ds_geno_row(const ds_geno *geno, size_t marker)
{
    return geno->slabs[marker / DS_SLAB_ROWS] + marker % DS_SLAB_ROWS * 2 * geno->words;
}

/* One plane: set where a heterozygote has the counted allele on its first haplotype. */
static inline uint64_t *ds_geno_phase(const ds_geno *geno, size_t marker)
{
    return geno->phase_slabs[marker / DS_SLAB_ROWS] + marker % DS_SLAB_ROWS * geno->words;
}

/* 0, 1, 2 or DS_MISSING. For single calls; loops use planes. */
static inline unsigned ds_geno_call(const ds_geno *geno, size_t marker, size_t sample)
{
    const uint64_t *row = ds_geno_row(geno, marker);
    const unsigned one = row[sample / 64] >> sample % 64 & 1;
    const unsigned two = row[geno->words + sample / 64] >> sample % 64 & 1;
    return two && !one ? DS_MISSING : one + two;
}

/* Makes the unused bits of a row missing calls. */
void ds_row_pad(uint64_t *row, size_t n_samples);

/* Copies `n` bits to a plane from its bit `at` on. The rest of their last word comes along. */
void ds_append_bits(uint64_t *plane, size_t at, const uint64_t *bits, size_t n);

/* Fills a row for `n_samples` from a byte a call (0, 1, 2 or DS_MISSING). */
void ds_row_from_calls(uint64_t *row, const uint8_t *calls, size_t n_samples);

/* Fills a row from calls packed four a byte, first sample in the lowest bits, in PLINK 1's code
 * (0 two copies, 1 missing, 2 one copy, 3 none). Reads ceil(n_samples / 4) bytes. */
void ds_row_from_bed(uint64_t *row, const uint8_t *bytes, size_t n_samples);

#endif
