/* Principal components that show something other than ancestry. Only significant ones are judged.
 * The functions take their scratch space from `arena`; test `arena->failed`. */
#ifndef DS_FINDINGS_AXES_H
#define DS_FINDINGS_AXES_H

#include "core/findings/findings.h"
#include "core/geno/dataset.h"
#include "core/pca/pca.h"

/* Kind "region": one stretch of up to 10 cM carries a component. The statistic is its share of the
 * squared loadings. */
void ds_find_driving_regions(const ds_result *pca, const ds_markers *markers, ds_arena *arena,
                             ds_finding_list *list);

/* Places `first` to `end` - 1 among the PCA's markers in genome order; {0} for none. */
typedef struct {
    size_t first, end;
    double share, marker_share; /* of the stretch whose core these are */
} ds_region;

/* The region of that finding for one component, from 0. */
ds_region ds_driving_region(const ds_result *pca, size_t axis, const ds_markers *markers,
                            ds_arena *arena);

/* Arrays are by row of the PCA. */
typedef struct {
    const uint8_t *role;
    const ds_factor *pops;
    const double *call_rate;
    const ds_samples *table; /* whose columns are tried as batches */
    const uint32_t *samples; /* each row's place in that table */
} ds_sample_facts;

/* Kinds "missingness" and "batch". The statistic is the share of a component's variance that the
 * call rate or the column explains. */
void ds_find_artefacts(const ds_result *pca, const ds_sample_facts *facts, ds_arena *arena,
                       ds_finding_list *list);

#endif
