/* What views draw from: the study's answers as of the last refresh, and caches made from them. */
#ifndef UI_MODEL_H
#define UI_MODEL_H

#include "ui/plot/scene.h"
#include "ui/selection.h"

/* Something derived, kept until what it was derived from changes. */
typedef struct {
    uint64_t of[6];
} ui_cache_key;

typedef struct {
    ds_arena arena;
    ui_cache_key key;
    void *value;
} ui_cache;

typedef enum {
    UI_CACHE_POPULATIONS,
    UI_CACHE_POPULATION_ORDER,
    UI_CACHE_ANCESTRIES,
    UI_CACHE_CLUSTERS,
    UI_CACHE_DONORS,
    UI_CACHE_AXIS,
    UI_CACHE_DONOR_AXIS,
    UI_CACHE_TREE_AXIS,
    UI_CACHE_PALETTES,
    UI_CACHE_VARIABLES,
    UI_CACHE_COLOR_STEPS,
    UI_CACHE_ORDER_STEPS,
    UI_CACHE_VARIABLE_AXIS,
    UI_CACHE_LOADINGS,
    UI_CACHE_LISTING,
    UI_CACHE_NEIGHBOURS,
    UI_CACHE_SELECTED,
    UI_CACHE_KIN,
    UI_CACHE_MARKER_BINS,
    UI_CACHE_MARKER_COUNTS,
    UI_N_CACHES,
} ui_cache_id;

/* Start from {0}. */
typedef struct {
    const ds_scope *scope;
    const ui_named_groups *groups;                  /* the user's, among the scope's populations */
    ds_answer answers[DS_N_ANALYSES][DS_MAX_K + 1]; /* by K, or at 0 */
    uint64_t stamps[DS_N_ANALYSES][DS_MAX_K + 1];   /* each changes when that result does */
    uint64_t clock;
    uint64_t n_changes; /* of any answer's result or state */
    ui_cache caches[UI_N_CACHES];
} ui_model;

/* `runs` is as in ui_state. */
void ui_model_refresh(ui_model *model, ds_study *study, const ds_scope *scope, const uint8_t *runs);
/* Takes over the reference in `answer`. */
void ui_model_set(ui_model *model, ds_request request, ds_answer answer);
void ui_model_free(ui_model *model);

static inline const ds_result *ui_model_result(const ui_model *model, ds_analysis analysis,
                                               size_t k)
{
    return model->answers[analysis][k].result;
}

/* Why a result is absent. */
const char *ui_model_absence(const ui_model *model, ds_analysis analysis, size_t k);
/* "preview" or "not converged" where that is so, otherwise NULL. */
const char *ui_model_caveat(const ui_model *model, ds_analysis analysis, size_t k);

/* Whether the result comes from another program's file, as do the palettes of residuals. */
bool ui_model_imported(const ui_model *model, ds_analysis analysis, size_t k);

ds_roles ui_model_roles(const ui_model *model);              /* `role` is NULL while unknown */
int32_t ui_model_row(const ui_model *model, int32_t sample); /* UI_NO_ROW if not in the scope */

/* Whether structure comes from mismatch rates, for want of allele frequencies. */
bool ui_model_is_sparse(const ui_model *model);
size_t ui_model_reference_size(const ui_model *model); /* 0 if the scope has none */

void ui_model_findings(const ui_model *model, ds_text *out); /* appends a line each */
/* Appends the notes of loading and of every result, a line each and each once. */
void ui_model_notes(const ui_model *model, ds_text *out);

/* The cache for `key`. If its `value` is NULL, make that in its arena and pass it to ui_cache_keep,
 * which returns it, or NULL if the arena ran out. */
ui_cache *ui_model_cache(ui_model *model, ui_cache_id id, ui_cache_key key);
void *ui_cache_keep(ui_cache *cache, void *value);

#endif
