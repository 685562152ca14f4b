/* One variant record of a PLINK 2 file. Specification: pgen_spec in chrchang/plink-ng. */
#ifndef DS_IO_FORMATS_PGEN_RECORD_H
#define DS_IO_FORMATS_PGEN_RECORD_H

#include "core/base/common.h"

/* The bits of a record's type. */
enum { DS_PGEN_STORAGE = 7, DS_PGEN_MULTIALLELIC = 8, DS_PGEN_PHASE = 16, DS_PGEN_DOSAGE = 0xe0 };

/* Whether the record holds differences from its base: the last record that does not. */
static inline bool ds_pgen_has_base(uint8_t type)
{
    return (type & 6) == 2;
}

typedef struct {
    size_t n_samples;
    uint8_t type;
    const uint8_t *at, *end; /* what is still to be decoded */
} ds_pgen_record;

/* This many bytes past `end` must be readable. */
static inline size_t ds_pgen_slack(size_t n_samples)
{
    return n_samples / 8 + 32;
}

/* Both return false if the record is damaged. Rows are those of geno.h, counting ALT, with unused
 * bits undefined. */
bool ds_pgen_calls(ds_pgen_record *record, const uint64_t *base, uint64_t *row);
/* For a biallelic record, after its calls: the heterozygotes that have phase, and those of them
 * with ALT first. */
bool ds_pgen_phase(ds_pgen_record *record, const uint64_t *row, uint64_t *phased, uint64_t *first);

static inline uint64_t ds_little_endian(const uint8_t *bytes, size_t width)
{
    uint64_t value = 0;
    for (size_t i = 0; i < width; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

#endif
