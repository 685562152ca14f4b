/* Rooted binary trees over samples. */
#ifndef DS_CLUSTER_TREE_H
#define DS_CLUSTER_TREE_H

#include "core/base/result.h"

/* Nodes 0..n_samples-1 are the samples. Node n_samples + i is merge i; merges ascend in height, so
 * the last is the root, and cutting into k clusters undoes the last k - 1. */
typedef struct {
    size_t n_samples;
    const uint32_t *children; /* (n_samples - 1) x 2 nodes, left then right */
    const double *height;     /* by merge */
    const uint32_t *order;    /* the samples from left to right */
    const uint32_t *first;    /* by node: its samples are order[first] onwards */
    const uint32_t *size;     /* by node: how many */
} ds_tree;

ds_tree ds_tree_of(const ds_result *result);

/* Gives each sample its cluster, 0..k-1, for 1 <= k <= n_samples. From k to k + 1 one cluster
 * splits: its larger part keeps the number and the other becomes k, so colours stay put. */
void ds_tree_cut(const ds_tree *tree, size_t k, int32_t *cluster);

/* Adds the tables of a tree from its merges, in any order in which children come before parents.
 * A merge is given by one sample from each side. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_tree_add(ds_result *out, size_t n_samples, const uint32_t *joined,
                                    const double *height, ds_task *task);

#endif
