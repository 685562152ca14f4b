/* Which markers of two data sets are the same SNP, and how their alleles correspond. */
#ifndef DS_IO_OVERLAP_H
#define DS_IO_OVERLAP_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

/* What one marker of the first data set is in the second. */
typedef struct {
    uint32_t marker;
    char counted, other; /* on the first's strand, with what the second adds of an unknown allele */
    bool shared;
    bool swapped, flipped; /* the second counts the other allele; it reads the other strand */
    bool needs_strand;     /* it is the same SNP only if the strands agree */
    bool repeated;         /* one of several at its site */
} ds_partner;

typedef enum {
    DS_STRANDS_AGREE,
    DS_STRANDS_DIFFER,
    DS_STRANDS_UNTESTED,
    DS_STRANDS_SUSPECT
} ds_strands;

typedef struct {
    ds_partner *partners; /* by marker of the first; the caller frees it */
    ds_merge_counts counts;
    ds_strands strands;
    size_t n_ambiguous_kept;
} ds_overlap;

/* Refuses `second`, naming `path`, if it shares nothing or seems to be on another genome build. */
DS_MUST_CHECK ds_status ds_find_overlap(const ds_dataset *first, const ds_dataset *second,
                                        const char *path, ds_task *task, ds_overlap *out);

/* Markers with their genotypes, or else with the counted allele's frequency at m * stride. */
typedef struct {
    const char *name;
    const ds_markers *markers;
    const ds_geno *geno;
    const double *frequency;
    size_t stride;
} ds_marker_list;

DS_MUST_CHECK ds_status ds_find_overlap_with(const ds_marker_list *first, const ds_dataset *second,
                                             const char *path, ds_task *task, ds_overlap *out);

/* Notes which markers at shared sites were dropped, or kept on trust, and why. */
void ds_note_dropped_markers(ds_dataset *data, const ds_overlap *overlap);

/* Of the counted allele; NaN if nobody is called. */
double ds_marker_frequency(const ds_geno *geno, size_t marker);

#endif
