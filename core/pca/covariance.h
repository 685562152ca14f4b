/* X X' for normalised genotypes X: as a matrix where that is cheaper, and otherwise as products. */
#ifndef DS_PCA_COVARIANCE_H
#define DS_PCA_COVARIANCE_H

#include "core/geno/view.h"

typedef struct {
    const ds_view *view;
    const ds_values *values; /* each marker's (g - mean) / sqrt(p (1 - p)); zeros if it is fixed */
    size_t n_varying;
    double trace;
    const float *matrix; /* NULL unless it was formed */
    float *thin;
} ds_covariance;

/* Its arrays live in `arena`. Progress covers the task's span. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_covariance_init(ds_covariance *covariance, const ds_view *view,
                                           bool form_matrix, ds_arena *arena, ds_task *task);

/* A ds_operator whose context is a ds_covariance. */
DS_MUST_CHECK ds_status ds_covariance_apply(void *context, const double *in, ds_task *task,
                                            double *out);

/* The sum of all squared eigenvalues: exact with the matrix, and otherwise estimated from random
 * vectors, given the `k` leading pairs. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_covariance_norm(ds_covariance *covariance, size_t k,
                                           const double *values, const double *vectors,
                                           uint64_t seed, ds_task *task, double *sum_of_squares);

#endif
