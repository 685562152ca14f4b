#include "ui/app.h"

#include <stdlib.h>
#include <string.h>

/* Some terminals give their colours as "ink;paper", where 7 and 15 are white. */
static bool has_light_paper(void)
{
    const char *colors = getenv("COLORFGBG"), *paper = colors ? strrchr(colors, ';') : NULL;
    return paper && (strcmp(paper, ";7") == 0 || strcmp(paper, ";15") == 0);
}

static ui_state starting_state(const ds_options *options)
{
    const size_t k = (options->k.low + options->k.high) / 2;
    return (ui_state){.options = *options,
                      .cursor = -1,
                      .donor = -1,
                      .k = k,
                      .n_clusters = k,
                      .pc_y = 1,
                      .light = has_light_paper()};
}

ds_status ui_app_open(ui_app *app, const ds_source *source, const ds_study_config *config,
                      const ds_options *options, ds_task *task)
{
    app->state = starting_state(options);
    app->fresh = app->state;
    app->source = source;
    return ds_study_open(source, config, task, &app->study);
}

void ui_app_close(ui_app *app)
{
    /* First, since a save may still be reading the data and the sets. */
    ui_saved_free(app->saved);
    app->saved = NULL;
    ui_model_free(&app->model);
    ds_study_free(app->study);
    ds_arena_free(&app->made);
    ds_text_free(&app->notes);
    ds_strings_free(&app->history.lines);
    ds_text_free(&app->script.text);
    ds_text_free(&app->subset_path);
    ui_grid_free(&app->grid);
    ui_hits_free(&app->hits);
    for (size_t view = 0; view < UI_N_VIEWS; view++)
        ui_hits_free(&app->other_hits[view]);
    ui_undo_free(&app->undo);
    app->study = NULL;
}

void ui_app_set_display(ui_app *app, int width, int height, ui_theme theme)
{
    app->width = width;
    app->height = height;
    app->grid.theme = theme;
    ui_app_changed(app);
}

static bool want(ui_app *app, const ds_scope *scope)
{
    const ui_state *state = &app->state;
    ui_requests requests = {0};
    const ui_appetite appetite = app->script.appetite;
    const bool all = appetite == UI_WANT_ALL || (appetite == UI_WANT_USUAL && !app->printing);
    if (appetite != UI_WANT_NOTHING)
        ui_views[state->view]->needs(state, &requests);
    if (appetite != UI_WANT_NOTHING && ui_is_split(app))
        ui_views[state->panes[!state->focus]]->needs(state, &requests);
    const size_t n_visible = requests.n;
    for (size_t view = 0; view < UI_N_VIEWS && all; view++)
        if (!ui_views[view]->under)
            ui_views[view]->needs(state, &requests);
    for (size_t k = state->options.k.low; k <= state->options.k.high && all; k++)
        ui_request(&requests, DS_BADMIXTURE, k);

    for (size_t i = 0; i < requests.n; i++)
        requests.at[i].run = state->runs[requests.at[i].k];

    bool same =
        scope == app->model.scope && n_visible == app->n_visible && requests.n == app->wanted.n;
    for (size_t i = 0; same && i < requests.n; i++)
        same = requests.at[i].analysis == app->wanted.at[i].analysis &&
               requests.at[i].k == app->wanted.at[i].k &&
               requests.at[i].run == app->wanted.at[i].run;
    app->wanted = requests;
    app->n_visible = n_visible;
    return same || ds_study_want(app->study, scope, requests.at, requests.n, n_visible);
}

/* Without genotypes, the view that shows the most of what there is. */
static ui_view_id fullest_view(const ds_imports *imports)
{
    if (imports->pca.name)
        return imports->n_runs ? UI_OVERVIEW : UI_PCA;
    return imports->chunks.name ? UI_RESIDUALS : UI_ADMIXTURE;
}

/* Suits the starting state to the data. */
static void suit(const ui_app *app, const ds_dataset *data, ui_state *state)
{
    state->options = ds_options_for(data, &state->options);
    const ds_range range = state->options.k;
    /* A handful of samples cannot support the middle of the range. */
    state->k = ds_max(range.low, ds_min((range.low + range.high) / 2, data->samples.n / 4));
    for (size_t k = range.low, middle = state->k; k <= range.high; k++)
        if (ds_imported_runs_at(&data->imports, k) &&
            (k <= middle || !ds_imported_runs_at(&data->imports, state->k)))
            state->k = k;
    if (!ds_has_genotypes(data) && !app->printing && state->view == UI_OVERVIEW)
        state->view = fullest_view(&data->imports);
    state->n_clusters = ds_max(state->k, 2);
    if (data->samples.pops.levels.n == 0 && (ds_has_genotypes(data) || data->imports.n_runs))
        state->coloring = UI_BY_ANCESTRY;
}

ds_status ui_app_update(ui_app *app, ds_task *task)
{
    const ds_dataset *data = app->model.scope ? app->model.scope->data : NULL;
    ui_app_changed(app);
    if (!data) {
        app->activity = ds_study_activity(app->study);
        const ds_answer reading = ds_study_data(app->study, &data);
        if (reading.state == DS_FAILED)
            return ds_fail(task, reading.status, "%s", reading.message);
        if (reading.state != DS_DONE)
            return DS_OK;
        suit(app, data, &app->fresh);
        suit(app, data, &app->state);
        if (!ui_start_reference(app, data))
            return ds_no_memory(task, "the reference");
        if (app->remembers)
            ui_saved_open(app, data, !app->script.path);
    }
    const ds_scope *scope = ui_scope_for(app, data, &app->state);
    if (scope && app->model.scope && scope != app->model.scope &&
        !ui_fit_to_scope(&app->made, scope, &app->state))
        scope = NULL;
    if (!scope || !want(app, scope))
        return ds_no_memory(task, "the analyses");
    /* Taken first, so that a screen that says nothing is running has every result. */
    app->activity = ds_study_activity(app->study);
    ui_model_refresh(&app->model, app->study, scope, app->state.runs);
    app->model.groups = app->state.groups;
    ds_text_clear(&app->notes);
    ds_text_printf(&app->notes, "%s", ui_saved_notes(app->saved));
    ui_model_findings(&app->model, &app->notes);
    ui_model_notes(&app->model, &app->notes);
    return DS_OK;
}

ds_status ui_app_settle(ui_app *app, ds_task *task)
{
    /* Once for the data, and once for the analyses that can then be asked for. */
    for (int stage = 0; stage < 2; stage++) {
        while (!ds_study_wait(app->study, 0.1))
            DS_TRY(ds_task_progress(task, ds_study_activity(app->study).fraction));
        DS_TRY(ui_app_update(app, task));
    }
    return DS_OK;
}

ui_state ui_first_state(const ds_scope *scope)
{
    ui_state state = starting_state(&scope->options);
    suit(&(const ui_app){.printing = true}, scope->data, &state);
    return state;
}
