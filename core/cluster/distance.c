#include "core/cluster/distance.h"

#include "core/geno/pairs.h"

#include <math.h>

/* PLINK prints half of this distance to six places. Ward's tree can turn on a tie in the last one,
 * so the same rounding is what gives the tree that PLINK and R give. */
static const double STEP = 2e-6;

typedef struct {
    bool ploidy_neutral;
    float *triangle;
    atomic_size_t n_unknown;
} measuring;

static ds_status store(void *context, size_t row, size_t column, size_t n,
                       const ds_pair_row *counts, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    measuring *job = context;
    float *out = job->triangle + ds_triangle_index(row, column);
    for (size_t j = 0; j < n; j++) {
        double sum = counts->differences[j];
        if (job->ploidy_neutral) {
            const double one_het = sum - 2.0 * counts->opposite[j];
            sum += (counts->row_hets[j] + counts->column_hets[j] - one_het) / 2;
        }
        out[j] = (float)(STEP * rint(sum / (STEP * counts->called[j])));
        if (counts->called[j] == 0)
            atomic_fetch_add(&job->n_unknown, 1);
    }
    return DS_OK;
}

ds_status ds_distances(const ds_view *view, bool ploidy_neutral, ds_task *task, float *triangle)
{
    measuring job = {ploidy_neutral, triangle, 0};
    DS_TRY(ds_pairs_each(view, ploidy_neutral, store, &job, task));
    const size_t n_pairs = ds_triangle_index(view->n_samples, 0),
                 n_unknown = atomic_load(&job.n_unknown);
    if (n_unknown == 0)
        return DS_OK;
    double sum = 0;
    for (size_t i = 0; i < n_pairs; i++)
        sum += isnan(triangle[i]) ? 0 : triangle[i];
    for (size_t i = 0; i < n_pairs; i++)
        if (isnan(triangle[i]))
            triangle[i] = (float)(sum / (double)ds_max(n_pairs - n_unknown, 1));
    ds_note(task,
            "%s pairs of samples share no called marker; the tree gives them the mean distance.",
            ds_count(n_unknown).text);
    return DS_OK;
}
