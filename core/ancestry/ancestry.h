/* Ancestry proportions: the result of any model, and the choice and alignment of its runs. */
#ifndef DS_ANCESTRY_ANCESTRY_H
#define DS_ANCESTRY_ANCESTRY_H

#include "core/base/result.h"

typedef struct {
    size_t n_samples, k;
    const double *q; /* n_samples x k; rows sum to 1, or are NaN if unknown */
    double loglik;   /* over the fitted samples; NaN if unknown */
    bool converged;
    bool imported; /* then `loglik` is STRUCTURE's ln P(data), and `converged` is only assumed */

    size_t n_markers;        /* 0 in a preview */
    const uint32_t *markers; /* indices into the data set */
    const float *p;          /* n_markers x k: frequency of the counted allele */

    size_t n_runs, best_run; /* the runs compared; n_runs is 0 in a single run's result */
    const double *run_loglik;
    const uint8_t *run_converged;
    const uint32_t *run_mode; /* runs with the same solution share a mode; 0 is the best run's */
} ds_ancestry;

ds_ancestry ds_ancestry_of(const ds_result *result);

/* Adds the tables of a single run from a copy of `run`. */
void ds_ancestry_add(ds_result *out, const ds_ancestry *run);

/* Likewise, as the best of one run. */
void ds_ancestry_add_sole(ds_result *out, const ds_ancestry *run);

/* Adds `run` with its columns in the order of `best`, and what that says of all the runs. */
void ds_ancestry_add_matched(ds_result *out, const ds_ancestry *run, const ds_ancestry *best);

/* Fills `out` with the likeliest of the runs or, if imported ones lack likelihoods, with the one
 * that most others agree with. Its first columns continue those of `below`, a fit with fewer
 * ancestries, which may be NULL. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_ancestry_choose(const ds_ancestry *runs, size_t n_runs,
                                           const ds_ancestry *below, ds_task *task, ds_result *out);

#endif
