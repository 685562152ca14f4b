/* Pruning of markers in linkage disequilibrium. */
#ifndef DS_QC_PRUNE_H
#define DS_QC_PRUNE_H

#include "core/base/result.h"
#include "core/geno/dataset.h"
#include "core/geno/view.h"

typedef struct {
    size_t n_markers;
    const uint32_t *markers; /* ascending indices into the data set */
    double r2, gap;          /* the threshold or, in thinning, the base pairs; NaN if not used */
} ds_pruned;

ds_pruned ds_pruned_of(const ds_result *result);

/* Keeps markers of the view so that no pair in a window of 50, moved 5 at a time along the genome,
 * has r2 above `r2`. With `r2` NaN the threshold is 0.2, and a set too small to measure it is
 * thinned by distance. `frequency` is by marker of the data set.
 * Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_prune(const ds_view *view, const ds_markers *markers,
                                 const float *frequency, double r2, ds_task *task, ds_result *out);

/* Records a list made elsewhere. */
void ds_pruned_add(ds_result *out, const uint32_t *markers, size_t n_markers);

#endif
