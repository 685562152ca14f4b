/* The related pairs and the families, as tables. */
#ifndef UI_VIEWS_KIN_LISTS_H
#define UI_VIEWS_KIN_LISTS_H

#include "core/qc/relations.h"
#include "ui/model.h"

/* The keys are those of ds_relation, and then these. */
enum { UI_UNSURE = DS_UNRELATED + 1, UI_RANDOM_PAIR, UI_N_KIN_KEYS };

/* Pairs are in the order of their list, the closest first. */
typedef struct {
    ui_table pairs, families; /* without `items` */
    const uint32_t *rows;     /* pairs x 2 */
    const int32_t *levels;    /* by pair: its key */
    const double *kinship;
    const double *ibs0;           /* NaN for pairs with a haploid */
    const double *haploid_shared; /* markers called in both; NaN for the other pairs */
    size_t n_haploid;
    const int32_t *family; /* by row */
    ui_key keys[UI_N_KIN_KEYS];
} ui_kin_lists;

/* NULL until DS_RELATIONS is done, or without memory. */
const ui_kin_lists *ui_kin_lists_of(ui_model *model);

/* Marks samples of which no two are surely of the second degree or closer, and to which nobody with
 * calls could be added. It favours the fitted, and then those with few relatives. Returns false
 * without memory. */
DS_MUST_CHECK bool ui_mark_unrelated(const ds_kinship *kinship, const ds_roles *roles,
                                     bool *picked);

#endif
