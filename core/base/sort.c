#include "core/base/sort.h"

#include "core/base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

typedef struct {
    uint64_t bits;
    uint32_t index;
} ranked;

/* A whole number that sorts as the key does. */
static uint64_t bits_of(double key)
{
    uint64_t bits;
    key += 0.0; /* so that the two zeros tie */
    memcpy(&bits, &key, sizeof bits);
    return isnan(key) ? UINT64_MAX : bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

/* A stable radix sort, several times as quick on long lists. `from` has room for 2n. */
static void order_by_digits(uint32_t *order, size_t n, const double *keys, ranked *from)
{
    enum { DIGIT_BITS = 11, N_DIGITS = 1 << DIGIT_BITS };
    ranked *to = from + n;
    for (size_t i = 0; i < n; i++)
        from[i] = (ranked){bits_of(keys[i]), (uint32_t)i};
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        uint32_t next[N_DIGITS + 1] = {0};
        for (size_t i = 0; i < n; i++)
            next[(from[i].bits >> shift) % N_DIGITS + 1]++;
        for (size_t digit = 1; digit < N_DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < n; i++)
            to[next[(from[i].bits >> shift) % N_DIGITS]++] = from[i];
        ranked *const sorted = to;
        to = from;
        from = sorted;
    }
    for (size_t i = 0; i < n; i++)
        order[i] = from[i].index;
}

void ds_order(uint32_t *order, size_t n, const double *keys)
{
    enum { LONG_LIST = 1024 };
    ranked *room = n >= LONG_LIST ? ds_alloc(2 * n, sizeof *room) : NULL;
    if (room) {
        order_by_digits(order, n, keys, room);
        free(room);
        return;
    }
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
