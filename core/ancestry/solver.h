/* Maximises the admixture likelihood on one view: Newton steps for P and Q in turn, with momentum.
 */
#ifndef DS_ANCESTRY_SOLVER_H
#define DS_ANCESTRY_SOLVER_H

#include "core/geno/view.h"

typedef struct ds_solver ds_solver;

/* Starts from `q`, samples x k. With `p`, markers x k, frequencies stay fixed and only Q is fitted.
 * Borrows the view's arrays. NULL without memory. */
ds_solver *ds_solver_new(const ds_view *view, size_t k, const double *q, const float *p,
                         const ds_task *task);
void ds_solver_free(ds_solver *solver); /* accepts NULL */

/* One pass over the genotypes. Errors: DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_solver_sweep(ds_solver *solver, ds_task *task);

/* Of the present Q and P. */
double ds_solver_loglik(const ds_solver *solver);
/* The highest so far: momentum can overshoot. */
double ds_solver_best(const ds_solver *solver);
/* What the last few sweeps added to the log-likelihood; infinite at first. */
double ds_solver_gain(const ds_solver *solver);

void ds_solver_q(const ds_solver *solver, double *q);
void ds_solver_p(const ds_solver *solver, float *p);

#endif
