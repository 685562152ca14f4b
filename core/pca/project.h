/* Placing samples on axes that others defined, by least squares over their called markers. */
#ifndef DS_PCA_PROJECT_H
#define DS_PCA_PROJECT_H

#include "core/geno/view.h"

typedef struct {
    const ds_view *fitted;
    const ds_values *values; /* the normalisation of each marker, padded to a whole tile */
    size_t n_axes;
    const double *vectors;        /* fitted samples x n_axes, of unit length */
    const double *values_of_gram; /* the eigenvalues of X X' */
} ds_axes;

/* `others` has the markers of the fitted view. `scores` is its samples x n_axes on the scale of the
 * vectors, NaN for a sample without calls. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_project(const ds_axes *axes, const ds_view *others, ds_task *task,
                                   double *scores);

#endif
