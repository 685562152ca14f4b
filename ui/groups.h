/* Ways to group and order samples. Each is cached in the model, and is NULL while a result that it
 * needs is absent, or without memory. */
#ifndef UI_GROUPS_H
#define UI_GROUPS_H

#include "ui/model.h"
#include "ui/state.h"

/* Every sample has a level: those without a label share a last, grey one. */
typedef struct {
    size_t n_keys;
    ui_key *keys;
    int32_t *levels; /* by row */
} ui_groups;

/* With room for a last key. NULL without memory. */
ui_groups *ui_groups_new(ds_arena *arena, size_t n_keys, size_t n_samples);
/* Counts the samples of each level. Those with a negative one get the last key, named `rest`. */
void ui_groups_count(ui_groups *groups, size_t n_samples, const char *rest);

static inline bool ui_has_labels(const ui_model *model)
{
    return model->scope->pops.levels.n > 0;
}

const ui_groups *ui_populations(ui_model *model);
const ui_groups *ui_ancestries(ui_model *model, size_t k); /* by each sample's largest */
const ui_groups *ui_clusters(ui_model *model, size_t n_clusters);
const ui_groups *ui_donors(ui_model *model, size_t k); /* of the residuals at K */
const ui_groups *ui_groups_by(ui_model *model, const ui_state *state, ui_grouping grouping);

/* By row; NULL if nobody is selected. */
const bool *ui_selected_rows(ui_model *model, const ui_state *state);

/* A key for each of K ancestries. */
ui_key *ui_ancestry_keys(ds_arena *arena, size_t k);

/* In natural order, as site2 before site10, and the missing last. */
uint32_t *ui_levels_by_name(const ui_groups *groups, ds_arena *arena);
/* The populations with similar ones side by side. */
const uint32_t *ui_population_order(ui_model *model);
/* The donor groups in the order of the populations, or by similarity if they are clusters. */
uint32_t *ui_donor_order(ui_model *model, size_t k, ds_arena *arena);

/* In the order that the state asks for, or by population until that is possible. With `by_donors`,
 * donor groups taken from the tree stand in for populations. */
const ui_sample_axis *ui_ordered_axis(ui_model *model, const ui_state *state, bool by_donors);
const ui_sample_axis *ui_tree_axis(ui_model *model, size_t n_clusters);

#endif
