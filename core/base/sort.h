/* Orders and quantiles. */
#ifndef DS_BASE_SORT_H
#define DS_BASE_SORT_H

#include "core/base/common.h"

/* Sorts `indices` by ascending keys[index]. Ties go by index; NaN sorts last. */
void ds_sort_by_key(uint32_t *indices, size_t n, const double *keys);

/* Fills `order` with 0..n-1 and sorts it as above. */
void ds_order(uint32_t *order, size_t n, const double *keys);

/* The value that `share` of the n > 0 `values` lie below. Reorders them. */
double ds_quantile(double *values, size_t n, double share);

#endif
