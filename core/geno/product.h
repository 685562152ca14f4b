/* Products of the genotypes, each marker recoded, with a thin matrix and with themselves. */
#ifndef DS_GENO_PRODUCT_H
#define DS_GENO_PRODUCT_H

#include "core/geno/view.h"

/* One tile's share of a product. */
typedef struct {
    const ds_tile *tile;
    size_t first, slot; /* the tile's first marker in the view; the thread's scratch */
    size_t term;
    ds_values *values; /* to set: for each marker */
    float *thin;       /* to set through ds_thin_at; keeps its values from one term to the next */
} ds_factors;

static inline float *ds_thin_at(float *thin, size_t row, size_t column)
{
    return thin + (column / DS_LANES * DS_TILE + row) * DS_LANES + column % DS_LANES;
}

typedef void (*ds_factors_fn)(void *context, const ds_factors *factors);

/* Sets out[i][c], samples x columns, to the sum over markers j and terms of values[j].of[g_ij] x
 * thin[j][c], which `fill` supplies a tile and a term at a time.
 * Errors of both: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_multiply(const ds_view *view, size_t n_columns, size_t n_terms,
                                    ds_factors_fn fill, void *context, ds_task *task, double *out);

/* Sets `out`, samples x samples, to X X' where x_ij = values[j].of[g_ij]. `values` is padded with
 * zeros to a multiple of DS_GRAM_DEPTH. Entries of X are rounded to about 11 bits. */
DS_MUST_CHECK ds_status ds_gram(const ds_view *view, const ds_values *values, ds_task *task,
                                float *out);

#endif
