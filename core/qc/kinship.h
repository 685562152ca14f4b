/* Kinship, and the unrelated set. */
#ifndef DS_QC_KINSHIP_H
#define DS_QC_KINSHIP_H

#include "core/geno/genome.h"
#include "core/qc/roles.h"

/* Related pairs, ordered by first and then second sample. */
typedef struct {
    size_t n_pairs;
    const uint32_t *pairs; /* n_pairs x 2 rows of the view, the lower first */
    const double *kinship;
    const double *ibs0;     /* share of jointly called markers with opposite homozygotes */
    const double *error;    /* roughly the standard error of `kinship` for unrelated samples */
    const uint32_t *shared; /* markers called in both */
    const double *ibs1;     /* share of those at which exactly one is heterozygous */
    const uint8_t *from_mismatch; /* the pair has a haploid, so KING's estimate is undefined */
} ds_kinship;

ds_kinship ds_kinship_of(const ds_result *result);

/* 0 for duplicates, 1 to 3, and 4 for anything more distant. */
unsigned ds_kinship_degree(double kinship);

/* Whether the pair is within `degree`, and too far above 0 to be chance on few markers. */
bool ds_kinship_is_sure(const ds_kinship *kinship, size_t pair, unsigned degree);

/* Lists the pairs above `least`; NaN means the third degree. `frequency` is by marker of the data
 * set. Errors: DS_EUNSUPPORTED if they are too many, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_kinship_run(const ds_view *view, const float *frequency, double least,
                                       ds_task *task, ds_result *out);

/* Unrelated samples often share all of a short region. Test `arena->failed`. */
bool ds_spans_enough_for_kinship(const ds_view *view, const ds_markers *markers, ds_arena *arena);

/* Fills `out` with roles that project enough of the fitted samples to leave no pair of the second
 * degree or closer. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_unrelated_set(const ds_roles *before, const ds_kinship *kinship,
                                         ds_task *task, ds_result *out);

#endif
