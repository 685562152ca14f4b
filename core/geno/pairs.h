/* Counts for pairs of samples, in bounded memory: the basis of distances and kinship. */
#ifndef DS_GENO_PAIRS_H
#define DS_GENO_PAIRS_H

#include "core/geno/view.h"

/* With no more markers than this, nothing is held for a pair between one pass and the next. */
enum { DS_PAIR_CHUNK = 8192 };

/* Receives the counts of sample `row` with the `n` samples from `column`, which all precede it.
 * Calls come from several threads, but one thread has all the calls for a row, in order. */
typedef ds_status (*ds_pair_visitor)(void *context, size_t row, size_t column, size_t n,
                                     const ds_pair_row *counts, size_t slot, ds_task *task);

/* Visits every pair. Without `all`, only `called` and `differences` are counted.
 * Errors of both: DS_ENOMEM, DS_ECANCELLED and the visitor's. */
DS_MUST_CHECK ds_status ds_pairs_each(const ds_view *view, bool all, ds_pair_visitor visit,
                                      void *context, ds_task *task);

typedef struct {
    uint32_t row, column;
    uint32_t called, differences, opposite, row_hets, column_hets;
} ds_pair;

static inline ds_pair ds_pair_at(const ds_pair_row *counts, size_t row, size_t column)
{
    const size_t lane = column % DS_LANES;
    return (ds_pair){(uint32_t)row,
                     (uint32_t)column,
                     counts->called[lane],
                     counts->differences[lane],
                     counts->opposite[lane],
                     counts->row_hets[lane],
                     counts->column_hets[lane]};
}

/* Replaces the counts of the listed pairs with those over the view. */
DS_MUST_CHECK ds_status ds_pairs_count(const ds_view *view, ds_pair *pairs, size_t n_pairs,
                                       ds_task *task);

#endif
