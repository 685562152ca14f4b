/* Markers along the genome. */
#ifndef DS_GENO_GENOME_H
#define DS_GENO_GENOME_H

#include "core/geno/dataset.h"
#include "core/geno/view.h"

/* The view with its markers by chromosome and position, ties as they were. Its arrays live in
 * `arena`; test `arena->failed`. */
ds_view ds_view_in_genome_order(const ds_view *view, const ds_markers *markers, ds_arena *arena);

/* Blocks for the jackknife: block b is markers starts[b] to starts[b + 1] - 1 of a view. */
typedef struct {
    size_t n;
    const size_t *starts;
    bool mapped; /* false if there were no positions, and the blocks are of equal counts */
} ds_blocks;

/* Blocks of 5 cM, taking 1 cM a megabase without a map, for a view in genome order. Neighbours are
 * joined if there would be more than `most`. */
ds_blocks ds_genome_blocks(const ds_view *view, const ds_markers *markers, size_t most,
                           ds_arena *arena);

#endif
