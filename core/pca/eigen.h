/* Leading eigenvectors of a symmetric operator, by block Lanczos iteration. */
#ifndef DS_PCA_EIGEN_H
#define DS_PCA_EIGEN_H

#include "core/base/task.h"

enum { DS_EIGEN_BLOCK = 16 };

/* Sets `out` to the operator times `in`; both are n x DS_EIGEN_BLOCK, row-major. */
typedef ds_status (*ds_operator)(void *context, const double *in, ds_task *task, double *out);

typedef struct {
    size_t n, n_vectors;
    ds_operator apply;
    void *context;
    uint64_t seed;
    size_t max_steps;
    /* A vector is done when its residual is within `tolerance` of its eigenvalue. Eigenvalues that
     * crowd within a few per cent of each other are noise, and need only `crowded_tolerance`. */
    double tolerance, crowded_tolerance;
} ds_eigen_problem;

/* `values` descend; `vectors` is n x n_vectors, row-major, with the largest entry of each vector
 * positive. Progress covers the task's span. Errors: DS_ENOMEM and the operator's. */
DS_MUST_CHECK ds_status ds_eigen_solve(const ds_eigen_problem *problem, ds_task *task,
                                       double *values, double *vectors);

#endif
