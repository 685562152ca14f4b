/* From alleles as a file spells them to calls, learning each marker's two alleles on the way. */
#ifndef DS_IO_FORMATS_ALLELES_H
#define DS_IO_FORMATS_ALLELES_H

#include "core/base/alloc.h"
#include "core/io/formats/cells.h"

/* Arrays of `n` symbols. Start from {0} and ds_alleles_init; the arena owns them. */
typedef struct {
    size_t n;
    uint8_t missing;         /* a symbol that means no call, besides DS_NO_CALL */
    uint8_t *first, *second; /* in order of appearance, or DS_NO_CALL */
    uint8_t *third;          /* nonzero if there are more */
    uint8_t *pairs;          /* room for two symbols each, side by side */
    uint8_t *a, *b;          /* or apart */
    uint8_t *calls;          /* copies of `second`, or DS_MISSING */
} ds_alleles;

DS_MUST_CHECK bool ds_alleles_init(ds_alleles *alleles, size_t n, uint8_t missing, ds_arena *arena);

void ds_split_pairs(ds_alleles *alleles);  /* from `pairs` to `a` and `b` */
void ds_call_alleles(ds_alleles *alleles); /* from those to `calls` */
void ds_call_counts(ds_alleles *alleles);  /* from ds_count_spelling's symbols in `a` to `calls` */

/* How ds_record wants two symbols spelled. */
typedef struct {
    char counted[3], other[3];
} ds_allele_names;
ds_allele_names ds_name_alleles(uint8_t counted, uint8_t other, bool more);

#endif
