/* What random matrix theory says about leading eigenvalues. */
#ifndef DS_PCA_SPECTRUM_H
#define DS_PCA_SPECTRUM_H

#include "core/base/common.h"

typedef struct {
    size_t n_known, rank;
    const double *values;       /* the n_known largest, descending */
    double sum, sum_of_squares; /* of all `rank` eigenvalues */
} ds_spectrum;

/* The statistic of eigenvalue `k`, from 0 (Patterson et al. 2006); NaN with under ten left. */
double ds_tracy_widom(const ds_spectrum *spectrum, size_t k);

/* The upper tail of the Tracy-Widom distribution for real matrices. */
double ds_tracy_widom_tail(double x);

/* How far out an unrelated new sample falls on each axis, as a share of where it would have been
 * if fitted (Lee, Zou and Wright 2010). 1 for axes that do not stand out from the noise. */
void ds_shrinkage(const ds_spectrum *spectrum, double *shares);

#endif
