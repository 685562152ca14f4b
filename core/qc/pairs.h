/* What the estimators of kinship share: lists of pairs that threads add to. */
#ifndef DS_QC_PAIRS_H
#define DS_QC_PAIRS_H

#include "core/geno/pairs.h"

typedef struct {
    ds_pair counts; /* its row and column are rows of the whole view */
    double kinship, error;
    bool from_mismatch;
} ds_kin;

typedef struct {
    size_t n, capacity;
    ds_kin *at;
} ds_kin_list;

DS_MUST_CHECK ds_status ds_kin_add(ds_kin_list *list, ds_kin kin, ds_task *task);

/* Both add the pairs above `least` to `lists`, which has one for each slot, in no order.
 * Errors: DS_ENOMEM, DS_ECANCELLED. */

/* KING-robust, for pairs of diploids. `frequency` is by marker of the data set. In king.c. */
DS_MUST_CHECK ds_status ds_king_pairs(const ds_view *view, const float *frequency, double least,
                                      ds_task *task, ds_kin_list *lists);
double ds_king_kinship(const ds_pair *pair);

/* Standard errors above 0 that a kinship from mismatch must be, to be believed. */
#define DS_SUPPORT_ERRORS 4

/* From mismatch rates, for pairs with a haploid, where the overlap supports it. In mismatch.c. */
DS_MUST_CHECK ds_status ds_mismatch_pairs(const ds_view *view, double least, ds_task *task,
                                          ds_kin_list *lists);

#endif
