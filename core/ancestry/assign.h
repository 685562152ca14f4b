/* The assignment problem, by shortest augmenting paths (the Hungarian method). */
#ifndef DS_ANCESTRY_ASSIGN_H
#define DS_ANCESTRY_ASSIGN_H

#include "core/kernels/kernels.h"

/* Gives each row its own column so that the sum of `cost`, rows x columns, is least.
 * Needs n_rows <= n_columns <= DS_MAX_ANCESTRIES and finite costs. */
void ds_assign(const double *cost, size_t n_rows, size_t n_columns, size_t *column_of);

#endif
