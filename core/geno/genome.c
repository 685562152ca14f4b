#include "core/geno/genome.h"

#include <stdlib.h>

static int compare_places(const void *left, const void *right, void *markers)
{
    const uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const ds_marker *a = (const ds_marker *)markers + i, *b = (const ds_marker *)markers + j;
    if (a->chrom != b->chrom)
        return a->chrom < b->chrom ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (i > j) - (i < j);
}

ds_view ds_view_in_genome_order(const ds_view *view, const ds_markers *markers, ds_arena *arena)
{
    ds_view ordered = *view;
    uint32_t *list = DS_NEW(arena, uint32_t, view->n_markers);
    if (!list)
        return ordered;
    bool sorted = true;
    for (size_t j = 0; j < view->n_markers; j++) {
        list[j] = ds_view_marker(view, j);
        sorted = sorted && (j == 0 || compare_places(list + j - 1, list + j, markers->at) < 0);
    }
    if (!sorted)
        qsort_r(list, view->n_markers, sizeof *list, compare_places, markers->at);
    ordered.markers = list;
    return ordered;
}

ds_blocks ds_genome_blocks(const ds_view *view, const ds_markers *markers, size_t most,
                           ds_arena *arena)
{
    enum { UNMAPPED_BLOCKS = 100 };
    static const double BLOCK_MORGANS = 0.05, MORGANS_A_BASE = 1e-8;
    size_t *starts = DS_NEW(arena, size_t, view->n_markers + 1), n = 0;
    if (!starts)
        return (ds_blocks){0};
    bool has_map = false, has_positions = false;
    for (size_t j = 0; j < view->n_markers; j++) {
        has_map |= markers->at[ds_view_marker(view, j)].morgans != 0;
        has_positions |= markers->at[ds_view_marker(view, j)].position != 0;
    }
    const bool mapped = has_map || has_positions;
    double block_place = 0;
    int32_t block_chrom = -1;
    for (size_t j = 0; j < view->n_markers; j++) {
        const ds_marker *marker = &markers->at[ds_view_marker(view, j)];
        const double place = has_map ? marker->morgans : (double)marker->position * MORGANS_A_BASE;
        if (!mapped || marker->chrom != block_chrom || place - block_place >= BLOCK_MORGANS) {
            starts[n++] = j;
            block_place = place;
            block_chrom = marker->chrom;
        }
    }
    const size_t kept = ds_min(n, mapped ? most : ds_min(most, UNMAPPED_BLOCKS));
    for (size_t b = 0; b < kept; b++)
        starts[b] = starts[b * n / kept];
    starts[kept] = view->n_markers;
    return (ds_blocks){kept, starts, mapped};
}
