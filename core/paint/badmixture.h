/* badMIXTURE (Lawson, van Dorp and Falush 2018): do the ancestries explain the palettes? */
#ifndef DS_PAINT_BADMIXTURE_H
#define DS_PAINT_BADMIXTURE_H

#include "core/ancestry/ancestry.h"
#include "core/paint/paint.h"

/* The result also holds the observed palettes, for ds_palettes_of, and the `q` that was fitted. */
typedef struct {
    size_t n_samples, n_groups, k;
    const double *q;         /* n_samples x k */
    const double *ancestral; /* k x n_groups; least squares, so entries can be negative */
    const double *residuals; /* n_samples x n_groups: observed minus predicted; NaN without calls */
} ds_badmixture;

ds_badmixture ds_badmixture_of(const ds_result *result);

/* The ancestral palettes rest on the samples whose `role` is DS_FITTED, or on all if it is NULL.
 * Errors: DS_EUNSUPPORTED unless there are more donor groups than ancestries, DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_badmixture_fit(const ds_result *palettes, const ds_ancestry *ancestry,
                                          const uint8_t *role, bool drift_correction, ds_task *task,
                                          ds_result *out);

#endif
