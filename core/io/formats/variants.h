/* What VCF and BCF share: the header, the meaning of a call, and the reading of records in batches.
 * Specification: VCFv4.3 in samtools/hts-specs. */
#ifndef DS_IO_FORMATS_VARIANTS_H
#define DS_IO_FORMATS_VARIANTS_H

#include "core/io/builder.h"
#include "core/kernels/kernels.h"

/* The samples' part of a record, in the input's window. */
typedef struct {
    char *bytes;
    size_t length;
    uint64_t line;      /* VCF */
    size_t depth_field; /* VCF: the place of DP in FORMAT, or 0 */
    size_t n_fields;    /* BCF */
    bool lacks_gt;

    size_t n_zero_depth; /* found by the decoder: calls of 0/0 with DP=0 */
} ds_variant;

typedef struct ds_variants ds_variants;
struct ds_variants {
    ds_input *input;
    ds_builder *builder;
    void *format; /* the reader's own */

    /* Adds some records with ds_variants_add; none at the end of the file. */
    ds_status (*next_batch)(ds_variants *variants, ds_task *task);
    /* Checks a record and, if it is kept, fills the slot's calls. Runs in parallel. */
    ds_status (*decode)(const ds_variants *variants, ds_variant *variant, size_t record,
                        size_t slot, ds_task *task);

    size_t n, capacity, per_item;
    ds_variant *batch;
    size_t n_lacking_gt, n_zero_depth;
};

/* Reads the header and adds its samples. `meta`, unless NULL, collects the "##" lines. */
DS_MUST_CHECK ds_status ds_read_vcf_header(ds_input *input, ds_builder *builder, ds_task *task,
                                           ds_strings *meta);

DS_MUST_CHECK ds_status ds_variants_add(ds_variants *variants, const ds_record *record,
                                        const ds_variant *variant, ds_task *task);
DS_MUST_CHECK ds_status ds_variants_read(ds_variants *variants, ds_task *task);

/* Looking at every depth would double the work for the sake of a warning, so large files are
 * sampled. */
bool ds_checks_depth(const ds_builder *builder, size_t record);

enum { DS_NO_ALLELE = -1 };

/* The flagged call for one or two alleles, each 0, 1 or DS_NO_ALLELE. A half call is missing. */
static inline uint8_t ds_call_of(const int alleles[2], size_t ploidy, bool phased)
{
    const int a = alleles[0], b = alleles[ploidy == 2];
    if (a == DS_NO_ALLELE || b == DS_NO_ALLELE)
        return DS_MISSING;
    const int phase = phased ? DS_CALL_PHASED | a * DS_CALL_FIRST : DS_CALL_UNPHASED;
    return (uint8_t)((a + b) | (ploidy == 2 ? DS_CALL_DIPLOID : DS_CALL_HAPLOID) |
                     (a != b ? phase : 0));
}

static inline bool ds_is_reference_call(uint8_t call)
{
    return (call & DS_MISSING) == 0;
}

#define DS_PLOIDY_CAUSE "has a ploidy above 2; only haploid and diploid calls can be analysed"
#define DS_ALLELE_CAUSE "names an allele that the record does not have"

#endif
