/* Disjoint sets, as a forest in which each root is its own parent. */
#ifndef DS_BASE_SETS_H
#define DS_BASE_SETS_H

#include "core/base/common.h"

/* Shortens the path as it goes. */
static inline uint32_t ds_find_root(uint32_t *parent, uint32_t node)
{
    while (parent[node] != node)
        node = parent[node] = parent[parent[node]];
    return node;
}

#endif
