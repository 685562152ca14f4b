/* The model of ADMIXTURE (Alexander et al. 2009), fitted in two steps that each give a ds_ancestry.
 * Samples whose role is DS_FITTED shape the frequencies; the others are placed on them. */
#ifndef DS_ANCESTRY_ADMIXTURE_H
#define DS_ANCESTRY_ADMIXTURE_H

#include "core/ancestry/ancestry.h"
#include "core/geno/view.h"
#include "core/pca/pca.h"

/* Races several starts, drawn from rough principal components, on thinned markers, and gives the
 * leader. Errors of both: DS_EUNSUPPORTED, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_admixture_start(const ds_view *view, const ds_roles *roles,
                                           const ds_pca *sketch, size_t k, uint64_t seed,
                                           size_t run, ds_task *task, ds_result *out);

/* Takes a start to the maximum on all markers, publishing previews. */
DS_MUST_CHECK ds_status ds_admixture_fit(const ds_view *view, const ds_roles *roles,
                                         const ds_ancestry *start, ds_task *task, ds_result *out);

/* Places every sample on the frequencies `p`, markers x k, whose columns keep their order. A sample
 * without calls gets NaN. The result counts as imported. */
DS_MUST_CHECK ds_status ds_admixture_place(const ds_view *view, size_t k, const float *p,
                                           ds_task *task, ds_result *out);

#endif
