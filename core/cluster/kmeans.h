/* k-means from one k-means++ start. */
#ifndef DS_CLUSTER_KMEANS_H
#define DS_CLUSTER_KMEANS_H

#include "core/base/random.h"
#include "core/base/task.h"

typedef struct {
    size_t n, n_dimensions, stride; /* point i starts at x + i * stride */
    const double *x;
} ds_points;

/* Sets each point's cluster, and *scatter to the sum of squares within clusters. Needs k <= n.
 * Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_kmeans(const ds_points *points, size_t k, ds_random *random,
                                  ds_task *task, int32_t *cluster, double *scatter);

#endif
