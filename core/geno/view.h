/* The block reader: every method sees genotypes as tiles of a view, and in no other way. */
#ifndef DS_GENO_VIEW_H
#define DS_GENO_VIEW_H

#include "core/base/alloc.h"
#include "core/base/pool.h"
#include "core/geno/geno.h"
#include "core/kernels/kernels.h"

/* Splits the calls at random into folds, for cross-validation. */
typedef struct {
    size_t n_folds; /* 0: no mask */
    size_t fold;
    bool held_out; /* show only that fold, instead of all the others */
    uint64_t seed;
} ds_mask;

/* Some samples and markers of a matrix. Borrows every array. */
typedef struct {
    const ds_geno *geno;
    size_t n_samples, n_markers;
    const uint32_t *samples; /* ascending rows of `geno`; NULL for all */
    const uint32_t *markers; /* in any order; NULL for all */
    const uint8_t *ploidy;   /* by sample of the view; NULL if all are diploid */
    ds_mask mask;
    bool with_phase; /* fill the tiles' `first` plane; needs phased data */
} ds_view;

ds_view ds_view_all(const ds_geno *geno);

static inline uint32_t ds_view_sample(const ds_view *view, size_t i)
{
    return view->samples ? view->samples[i] : (uint32_t)i;
}

static inline uint32_t ds_view_marker(const ds_view *view, size_t j)
{
    return view->markers ? view->markers[j] : (uint32_t)j;
}

static inline unsigned ds_view_ploidy(const ds_view *view, size_t i)
{
    return view->ploidy ? view->ploidy[i] : 2;
}

/* Views whose arrays live in `arena`; test `arena->failed` afterwards. */

/* The samples i for which bit `kind[i]` of `kinds` is set. *rows gets those i, if not NULL. */
ds_view ds_view_select(const ds_view *view, const uint8_t *kind, unsigned kinds, ds_arena *arena,
                       const uint32_t **rows);
ds_view ds_view_diploids(const ds_view *view, ds_arena *arena, const uint32_t **rows);
/* At most `n_markers` markers, evenly spread. */
ds_view ds_view_thin(const ds_view *view, size_t n_markers, ds_arena *arena);

static inline size_t ds_view_tiles(const ds_view *view)
{
    return ds_ceil_div(view->n_markers, DS_TILE);
}

/* Holds a tile for each thread. */
typedef struct ds_reader ds_reader;

/* Lives in `arena`; NULL, with `arena->failed` set, without memory. */
ds_reader *ds_reader_new(const ds_view *view, const ds_task *task, ds_arena *arena);

/* Markers `first` to `first` + DS_TILE - 1 of the view. The tile is the caller's to change, and is
 * valid until the next read with that `slot`. */
ds_tile *ds_read(ds_reader *reader, size_t slot, size_t first);

/* The slot's current tile with a word for each sample: see ds_tile. */
const ds_tile *ds_read_transposed(ds_reader *reader, size_t slot);

/* Sums over markers are split into stripes of tiles, each with its own accumulators, which are then
 * added in order. The split depends on the sizes alone, so no result depends on the threads. */
size_t ds_stripes(const ds_view *view, size_t bytes_each);

/* The first marker of a stripe; with `stripe` == `n_stripes`, the end of the last. */
static inline size_t ds_stripe_start(const ds_view *view, size_t stripe, size_t n_stripes)
{
    return ds_min(ds_view_tiles(view) * stripe / n_stripes * DS_TILE, view->n_markers);
}

#endif
