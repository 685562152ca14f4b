#include "core/fstats/jackknife.h"

#include <math.h>

ds_ratio ds_jackknife(const ds_block_sums *blocks, size_t n_blocks, size_t stride)
{
    ds_ratio all = {.error = NAN};
    size_t n_used = 0;
    for (size_t b = 0; b < n_blocks; b++) {
        all.numerator += blocks[b * stride].numerator;
        all.denominator += blocks[b * stride].denominator;
        all.count += blocks[b * stride].count;
        n_used += blocks[b * stride].count > 0;
    }
    all.ratio = all.denominator != 0 ? all.numerator / all.denominator : NAN;
    if (n_used < 2)
        return all;
    /* With e the change from leaving a block out, and t one less than the inverse of its share,
     * the variance is the mean of (t e - bias)^2 / t. */
    double bias = 0, squares = 0, changes = 0, inverses = 0;
    for (size_t b = 0; b < n_blocks; b++) {
        const ds_block_sums block = blocks[b * stride];
        if (block.count == 0)
            continue;
        const double e =
            all.ratio - (all.numerator - block.numerator) / (all.denominator - block.denominator);
        const double t = all.count / block.count - 1;
        bias += e * t / (t + 1);
        squares += t * e * e;
        changes += e;
        inverses += 1 / t;
    }
    const double variance =
        (squares - 2 * bias * changes + bias * bias * inverses) / (double)n_used;
    all.error = isfinite(variance) ? sqrt(fmax(variance, 0)) : NAN;
    return all;
}
