#include "core/cluster/tree.h"

#include "core/base/sets.h"
#include "core/base/sort.h"

ds_tree ds_tree_of(const ds_result *result)
{
    const ds_table order = ds_result_table(result, "order");
    return (ds_tree){.n_samples = order.rows,
                     .children = ds_result_table(result, "children").cells,
                     .height = ds_result_table(result, "height").cells,
                     .order = order.cells,
                     .first = ds_result_table(result, "first").cells,
                     .size = ds_result_table(result, "size").cells};
}

void ds_tree_cut(const ds_tree *tree, size_t k, int32_t *cluster)
{
    const size_t n = tree->n_samples;
    for (size_t i = 0; i < n; i++)
        cluster[i] = 0;
    for (size_t c = 1; c < k; c++) {
        const uint32_t *children = tree->children + 2 * (n - 1 - c);
        const uint32_t smaller = children[tree->size[children[1]] <= tree->size[children[0]]];
        for (size_t i = 0; i < tree->size[smaller]; i++)
            cluster[tree->order[tree->first[smaller] + i]] = (int32_t)c;
    }
}

ds_status ds_tree_add(ds_result *out, size_t n_samples, const uint32_t *joined,
                      const double *height, ds_task *task)
{
    const size_t n = n_samples, n_nodes = 2 * n - 1;
    ds_arena arena = {0};
    uint32_t *rank = DS_NEW(&arena, uint32_t, n), *parent = DS_NEW(&arena, uint32_t, n_nodes);
    double *index_sum = DS_NEW(&arena, double, n_nodes);
    uint32_t *children = ds_result_add(out, "children", DS_U32, n - 1, 2);
    double *heights = ds_result_add(out, "height", DS_F64, n - 1, 1);
    uint32_t *order = ds_result_add(out, "order", DS_U32, n, 1);
    uint32_t *first = ds_result_add(out, "first", DS_U32, n_nodes, 1);
    uint32_t *size = ds_result_add(out, "size", DS_U32, n_nodes, 1);
    if (arena.failed || out->arena.failed) {
        ds_arena_free(&arena);
        return ds_no_memory(task, "the tree");
    }
    for (uint32_t node = 0; node < n_nodes; node++) {
        parent[node] = node;
        size[node] = 1;
        index_sum[node] = node;
    }
    ds_order(rank, n - 1, height);
    for (size_t m = 0; m + 1 < n; m++) {
        const uint32_t a = ds_find_root(parent, joined[2 * rank[m]]);
        const uint32_t b = ds_find_root(parent, joined[2 * rank[m] + 1]);
        /* The side whose samples come earlier in the file goes left. */
        const bool swap = index_sum[b] * size[a] < index_sum[a] * size[b];
        children[2 * m] = swap ? b : a;
        children[2 * m + 1] = swap ? a : b;
        heights[m] = height[rank[m]];
        parent[a] = parent[b] = (uint32_t)(n + m);
        size[n + m] = size[a] + size[b];
        index_sum[n + m] = index_sum[a] + index_sum[b];
    }
    for (size_t m = n - 1; m-- > 0;) {
        first[children[2 * m]] = first[n + m];
        first[children[2 * m + 1]] = first[n + m] + size[children[2 * m]];
    }
    for (uint32_t i = 0; i < n; i++)
        order[first[i]] = i;
    ds_arena_free(&arena);
    return DS_OK;
}
