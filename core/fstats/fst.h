/* f2 and Hudson's Fst between all populations, with block-jackknife errors. */
#ifndef DS_FSTATS_FST_H
#define DS_FSTATS_FST_H

#include "core/base/result.h"
#include "core/geno/dataset.h"
#include "core/geno/view.h"

/* Symmetric n_pops x n_pops matrices; NaN where a pair has no estimate. */
typedef struct {
    size_t n_pops;
    const double *f2, *fst, *se;
    const double *snps;
} ds_fst;

ds_fst ds_fst_of(const ds_result *result);

/* `pop` gives each sample of the view its population, or -1.
 * Errors: DS_EUNSUPPORTED, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_fst_run(const ds_view *view, const ds_markers *markers,
                                   const int32_t *pop, size_t n_pops, ds_task *task,
                                   ds_result *out);

#endif
