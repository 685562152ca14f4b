/* smartpca's rounds of outlier removal. */
#ifndef DS_PCA_OUTLIERS_H
#define DS_PCA_OUTLIERS_H

#include "core/pca/pca.h"

/* Makes DS_OUTLIER of every fitted sample beyond six standard deviations on one of ten components,
 * refits, and repeats, up to `rounds` times. A population under about a 37th of the samples goes
 * whole. Errors: those of ds_pca_run. */
DS_MUST_CHECK ds_status ds_mark_outliers(const ds_view *view, size_t rounds, uint64_t seed,
                                         ds_task *task, uint8_t *role);

#endif
