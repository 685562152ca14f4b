/* Classical scaling of distances, as R's cmdscale. */
#ifndef DS_PCA_MDS_H
#define DS_PCA_MDS_H

#include "core/cluster/distance.h"
#include "core/pca/pca.h"

/* The whole matrix is held: 2.4 GB at this size, with the triangle. */
enum { DS_MAX_MDS_SAMPLES = 20000 };

/* Scales the lower `triangle` of distances. The result is for ds_pca_of: scores are in units of the
 * distances, eigenvalues are those of the doubly centred matrix, and `tw` and `p` are NaN.
 * Errors: DS_EUNSUPPORTED, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_mds(const float *triangle, size_t n_samples, size_t n_axes,
                               uint64_t seed, ds_task *task, ds_result *out);

/* Principal components for sparse data: the scaling of mismatch rates, on the scale of ds_pca_run.
 * It has no loadings or tests. Errors: the same. */
DS_MUST_CHECK ds_status ds_pairwise_pca(const ds_view *view, const ds_coverage *coverage,
                                        const ds_pca_settings *settings, ds_task *task,
                                        ds_result *out);

#endif
