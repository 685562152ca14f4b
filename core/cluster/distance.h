/* Allele-sharing distance: the mean of |g - g'|, from 0 to 2, over markers called in both. */
#ifndef DS_CLUSTER_DISTANCE_H
#define DS_CLUSTER_DISTANCE_H

#include "core/base/result.h"
#include "core/geno/view.h"

/* Distances are kept as a lower triangle. This is the place of samples i > j. */
static inline size_t ds_triangle_index(size_t i, size_t j)
{
    return i * (i - 1) / 2 + j;
}

/* The same for two different samples in either order. */
static inline size_t ds_pair_index(size_t a, size_t b)
{
    return ds_triangle_index(ds_max(a, b), ds_min(a, b));
}

/* With `ploidy_neutral`, twice the chance that two alleles drawn from the pair differ, which does
 * not put haploid samples farther from everyone. A pair with no marker in common gets the mean
 * distance, and a note. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_distances(const ds_view *view, bool ploidy_neutral, ds_task *task,
                                     float *triangle);

/* By sample, as QC found them. */
typedef struct {
    const uint8_t *role;
    const double *call_rate;
    bool is_sparse; /* so nobody is well covered: distances are drawn towards their mean instead */
} ds_coverage;

/* With `coverage`, a mix of ploidies gets the neutral distance. And since two sparse samples share
 * so few markers that chance makes some of them neighbours, their distance is drawn towards that
 * between one and the fitted samples nearest to the other. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_fair_distances(const ds_view *view, const ds_coverage *coverage,
                                          ds_task *task, float *triangle);

/* The triangle of a DS_DISTANCE result. Its distances are halved, to PLINK's scale of 0 to 1. */
static inline const float *ds_distances_of(const ds_result *result)
{
    return ds_result_table(result, "triangle").cells;
}

#endif
