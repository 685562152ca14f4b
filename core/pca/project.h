/* Placing samples on axes that others defined, by least squares over their called markers. */
#ifndef DS_PCA_PROJECT_H
#define DS_PCA_PROJECT_H

#include "core/geno/view.h"

/* All that is needed to place a sample. Rows are the markers of the view that is placed. */
typedef struct {
    size_t n_axes;
    const ds_values *values; /* the normalisation of each marker; zeros for one that is not used */
    const float
        *loadings; /* markers x n_axes; each axis has unit length over all it was fitted on */
    const double *singular; /* by axis: the length of X times its loadings */
} ds_axes;

/* Sets `loadings` to X' vectors / singular, for the fitted view and its unit `vectors`, samples x
 * n_axes. Errors of both: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_find_loadings(const ds_view *fitted, const ds_axes *axes,
                                         const double *vectors, ds_task *task, float *loadings);

/* The place of axes a >= b in a packed triangle. */
static inline size_t ds_axis_pair(size_t a, size_t b)
{
    return a * (a + 1) / 2 + b;
}

/* `scores` is the view's samples x n_axes on the scale of the fitted vectors, NaN for a sample
 * without calls. `errors`, unless NULL, gets a packed triangle for each: the covariance of its
 * scores about where it would be if it were a diploid called at every marker. */
DS_MUST_CHECK ds_status ds_project(const ds_axes *axes, const ds_view *view, ds_task *task,
                                   double *scores, double *errors);

#endif
