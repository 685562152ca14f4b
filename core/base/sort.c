#include "core/base/sort.h"

#include <math.h>
#include <stdlib.h>

static int compare_keys(const void *left, const void *right, void *keys)
{
    const uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    const double a = ((const double *)keys)[i], b = ((const double *)keys)[j];
    if (a < b || (isnan(b) && !isnan(a)))
        return -1;
    if (a > b || (isnan(a) && !isnan(b)))
        return 1;
    return (i > j) - (i < j);
}

void ds_sort_by_key(uint32_t *indices, size_t n, const double *keys)
{
    qsort_r(indices, n, sizeof *indices, compare_keys, (void *)keys);
}

void ds_order(uint32_t *order, size_t n, const double *keys)
{
    for (size_t i = 0; i < n; i++)
        order[i] = (uint32_t)i;
    ds_sort_by_key(order, n, keys);
}

/* Hoare's selection: linear time, which matters for millions of markers. */
double ds_quantile(double *values, size_t n, double share)
{
    const ptrdiff_t rank = (ptrdiff_t)ds_min((size_t)(share * (double)n), n - 1);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)n - 1; low < high;) {
        const double pivot = values[rank];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                const double held = values[i];
                values[i++] = values[j];
                values[j--] = held;
            }
        }
        low = j < rank ? i : low;
        high = rank < i ? j : high;
    }
    return values[rank];
}
