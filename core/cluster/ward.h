/* Ward's clustering of distances as given: R's "ward.D", which AWclust uses. */
#ifndef DS_CLUSTER_WARD_H
#define DS_CLUSTER_WARD_H

#include "core/base/result.h"
#include "core/cluster/distance.h"

/* Every distance is held at once: 5 GB at this size. */
enum { DS_MAX_TREE_SAMPLES = 50000 };

/* Both fill `out` with the tables of ds_tree. */

/* Overwrites the lower `triangle` of distances. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_ward(float *triangle, size_t n_samples, ds_task *task, ds_result *out);

/* On ds_fair_distances. Errors: DS_EUNSUPPORTED, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_ward_tree(const ds_view *view, const ds_coverage *coverage,
                                     ds_task *task, ds_result *out);

#endif
