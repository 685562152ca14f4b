#include "ui/views/view.h"

#include "ui/variables.h"

const ui_view *const ui_views[UI_N_VIEWS] = {
    [UI_OVERVIEW] = &ui_overview_view,
    [UI_PCA] = &ui_pca_view,
    [UI_ADMIXTURE] = &ui_admixture_view,
    [UI_TREE_VIEW] = &ui_tree_view,
    [UI_RESIDUALS] = &ui_residuals_view,
    [UI_KINSHIP] = &ui_kinship_view,
    [UI_MARKERS] = &ui_markers_view,
    [UI_SAMPLES] = &ui_samples_view,
    [UI_SCREE] = &ui_scree_view,
    [UI_LOADINGS] = &ui_loadings_view,
    [UI_MDS] = &ui_mds_view,
};

const char *const ui_grouping_names[] = {"population", "ancestry", "tree", NULL};

void ui_request(ui_requests *requests, ds_analysis analysis, size_t k)
{
    for (size_t i = 0; i < requests->n; i++)
        if (requests->at[i].analysis == analysis && requests->at[i].k == k)
            return;
    if (requests->n < UI_MAX_REQUESTS)
        requests->at[requests->n++] = (ds_request){analysis, k, 0};
}

void ui_request_variable(ui_requests *requests, const ui_state *state, const char *name)
{
    ds_request source;
    if (ui_variable_source(state, name, &source))
        ui_request(requests, source.analysis, source.k);
}

void ui_request_order(ui_requests *requests, const ui_state *state)
{
    const ui_grouping grouping = state->order;
    if (grouping == UI_BY_VARIABLE)
        ui_request_variable(requests, state, state->order_variable);
    else if (grouping == UI_BY_TREE)
        ui_request(requests, DS_TREE, 0);
    else if (grouping == UI_BY_ANCESTRY)
        ui_request(requests, DS_ADMIXTURE, state->k);
}

ui_scene ui_view_scene(ui_view_id view, ui_model *model, const ui_state *state, ui_window window)
{
    ui_scene scene = {.scope = model->scope,
                      .role = ui_model_roles(model).role,
                      .cursor = state->for_paper ? UI_NO_ROW : ui_model_row(model, state->cursor),
                      .selected = ui_selected_rows(model, state),
                      .window = window};
    ui_views[view]->build(model, state, &scene);
    return scene;
}

ui_panel *ui_add_ancestry_panel(ui_scene *scene, const double *q, size_t k, double weight)
{
    ui_panel *panel = ui_scene_add_panel(scene, weight);
    if (!panel)
        return NULL;
    panel->name = ui_scene_text(scene, "K=%zu", k);
    const ui_matrix matrix = {
        .values = q, .n_series = k, .series = ui_ancestry_keys(&scene->arena, k)};
    if (q)
        ui_panel_add(scene, panel, (ui_mark){.kind = UI_BARS, .columns = {.matrix = matrix}});
    return panel;
}

ui_panel *ui_add_population_panel(ui_model *model, ui_scene *scene, double weight)
{
    const ui_groups *pops = ui_has_labels(model) ? ui_populations(model) : NULL;
    ui_panel *panel = pops ? ui_scene_add_panel(scene, weight) : NULL;
    if (!panel)
        return NULL;
    panel->name = "pop";
    const ui_matrix matrix = {
        .levels = pops->levels, .n_series = pops->n_keys, .series = pops->keys};
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_BARS, .columns = {.matrix = matrix}});
    return panel;
}

void ui_describe_ancestry(const double *q, size_t k, ui_line *line)
{
    bool first = true;
    for (size_t j = 0; j < k; j++) {
        if (!(q[j] >= 0.005))
            continue;
        if (!first)
            ui_line_add(line, UI_PLAIN, k > 8 ? " " : "  ");
        ui_line_swatch(line, ui_color_of(UI_ANCESTRY, j));
        ui_line_add(line, UI_PLAIN, " %.0f%%", 100 * q[j]);
        first = false;
    }
}

void ui_describe_order(ui_model *model, const ui_state *state, ui_line *line)
{
    const ui_variable variable = ui_variable_named(
        model, state, state->order == UI_BY_VARIABLE ? state->order_variable : "");
    ui_line_break(line);
    if (state->order == UI_BY_VARIABLE && variable.absent)
        ui_line_add(line, UI_WARNING, "Not ordered by %s: %s", state->order_variable,
                    variable.absent);
    else if (state->order == UI_BY_VARIABLE)
        ui_line_add(line, UI_MUTED, "Ordered by %s", variable.title);
    else if (!ui_groups_by(model, state, state->order))
        ui_line_add(line, UI_WARNING, "No %s to order by%s", ui_grouping_names[state->order],
                    ds_has_genotypes(model->scope->data) ? " yet" : "");
    else if (state->order == UI_BY_TREE)
        ui_line_add(line, UI_MUTED, "In the order of the tree");
    else if (state->order == UI_BY_ANCESTRY || !ui_has_labels(model))
        ui_line_add(line, UI_MUTED, "Ordered by ancestry at K=%zu", state->k);
    else
        ui_line_add(line, UI_MUTED, "Ordered by population");
}
