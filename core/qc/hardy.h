/* Departures from Hardy-Weinberg proportions, by marker and by sample. */
#ifndef DS_QC_HARDY_H
#define DS_QC_HARDY_H

#include "core/base/result.h"
#include "core/geno/view.h"
#include "core/qc/qc.h"
#include "core/qc/roles.h"

/* The exact test of Wigginton et al. (2005), for the counts of diploids. NaN without calls. */
double ds_hardy_p(ds_counts counts);

/* The chance of this many heterozygotes or more. Pooling populations only ever gives too few, so
 * this tail finds bad assays and collapsed paralogues without finding structure. */
double ds_hardy_excess_p(ds_counts counts);

typedef struct {
    size_t n_samples, n_markers;
    /* By marker of the data set, among the diploids that QC would fit; NaN without any. */
    const double *p;
    const float *marker_heterozygosity;
    /* By sample, over the markers that passed: 1 - observed / expected heterozygotes. Structure
     * adds Fst to it. NaN for haploids. */
    const double *inbreeding;
} ds_hardy;

ds_hardy ds_hardy_of(const ds_result *result);

/* `view` has every marker. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_hardy_run(const ds_view *view, const ds_qc *qc, const ds_roles *roles,
                                     ds_task *task, ds_result *out);

#endif
