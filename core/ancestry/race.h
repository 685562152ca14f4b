/* The likelihood has many local maxima, so several starts race and the slow ones drop out. */
#ifndef DS_ANCESTRY_RACE_H
#define DS_ANCESTRY_RACE_H

#include "core/ancestry/solver.h"
#include "core/base/random.h"
#include "core/pca/pca.h"

/* Sample i of the view is row rows[i] of the sketch. The caller frees *winner.
 * Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_race(const ds_view *view, const uint32_t *rows, const ds_pca *sketch,
                                size_t k, ds_random *random, ds_task *task, ds_solver **winner);

#endif
