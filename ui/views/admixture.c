#include "core/ancestry/ancestry.h"
#include "ui/app.h"
#include "ui/coloring.h"
#include "ui/views/reference.h"

#include <math.h>

static void needs(const ui_state *state, ui_requests *requests)
{
    for (size_t k = state->options.k.low; k <= state->options.k.high; k++)
        ui_request(requests, DS_ADMIXTURE, k);
    ui_request_order(requests, state);
}

static void describe_runs(const ds_ancestry *fit, size_t shown, bool current, ui_line *line)
{
    size_t n_agreeing = 0;
    uint32_t last_mode = 0;
    for (size_t run = 0; run < fit->n_runs; run++) {
        n_agreeing += fit->run_mode[run] == fit->run_mode[shown];
        last_mode = fit->run_mode[run] > last_mode ? fit->run_mode[run] : last_mode;
    }
    if (shown != fit->best_run)
        ui_line_add(line, UI_WARNING, "run %zu", shown + 1);
    if (fit->loglik < 0 && fit->loglik > -1e18 && (current || fit->imported)) {
        ui_line_break(line);
        ui_line_add(line, UI_MUTED, "%s −%s", fit->imported ? "ln P" : "log-likelihood",
                    ds_count((uint64_t)llround(-fit->loglik)).text);
    }
    if (fit->n_runs < 2)
        return;
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "found by %zu of %zu runs", n_agreeing, fit->n_runs);
    if (last_mode > 0) {
        ui_line_break(line);
        ui_line_add(line, UI_MUTED, "mode %u of %u", fit->run_mode[shown] + 1, last_mode + 1);
    }
}

static size_t shown_run(const ui_state *state, const ds_ancestry *fit)
{
    return state->runs[fit->k] ? state->runs[fit->k] - 1U : fit->best_run;
}

static void add_caption(ui_model *model, const ui_state *state, ui_line *line)
{
    const ds_result *result = ui_model_result(model, DS_ADMIXTURE, state->k);
    const ds_ancestry fit = result ? ds_ancestry_of(result) : (ds_ancestry){0};
    const ds_imported_run *source =
        ds_imported_run_at(&model->scope->data->imports, fit.k, shown_run(state, &fit));
    if (source && !state->for_paper)
        ui_line_add(line, UI_MUTED, "K=%zu imported from %s", fit.k, source->name);
    ui_describe_reference(model->scope, line);
    ui_describe_order(model, state, line);
}

static void add_fit(ui_model *model, const ui_state *state, ui_scene *scene, size_t k)
{
    const ds_result *result = ui_model_result(model, DS_ADMIXTURE, k);
    const ds_ancestry fit = result ? ds_ancestry_of(result) : (ds_ancestry){0};
    ui_panel *panel = ui_add_ancestry_panel(scene, fit.q, k, k == state->k ? 1.5 : 1);
    if (!panel)
        return;
    panel->current = k == state->k || state->for_paper;
    panel->caveat = ui_model_caveat(model, DS_ADMIXTURE, k);
    panel->absent = ui_model_absence(model, DS_ADMIXTURE, k);
    if (result && scene->cursor != UI_NO_ROW)
        ui_describe_ancestry(fit.q + (size_t)scene->cursor * k, k, &panel->heading);
    else if (model->scope->data->imports.saved)
        ui_name_ancestries(model->scope, k, &panel->heading);
    else if (result && (panel->current || fit.imported || state->runs[k]))
        describe_runs(&fit, shown_run(state, &fit), panel->current, &panel->heading);
    if (ui_model_imported(model, DS_ADMIXTURE, k) && state->for_paper) {
        ui_line_break(&panel->heading);
        ui_line_add(&panel->heading, UI_MUTED, "imported");
    }
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const ds_range range = state->options.k;
    const ui_sample_axis *axis = ui_ordered_axis(model, state, false);
    size_t first = range.low;
    while (first < range.high && !ds_scope_has_k(model->scope, first))
        first++;
    scene->absent = ui_model_absence(model, DS_ADMIXTURE, first);
    if (!axis || model->answers[DS_ADMIXTURE][first].state == DS_FAILED)
        return;
    scene->samples = *axis;
    for (size_t k = range.low; k <= range.high; k++)
        if (ds_scope_has_k(model->scope, k))
            add_fit(model, state, scene, k);
    if (ui_model_imported(model, DS_ADMIXTURE, state->k))
        scene->role = NULL;
    ui_panel *strip = axis->groups[0].n_shares || state->order == UI_BY_VARIABLE
                          ? ui_add_population_panel(model, scene, 0.4)
                          : NULL;
    if (strip)
        strip->priority = UI_EXTRA;
    add_caption(model, state, &scene->caption);
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const ds_result *result = ui_model_result(model, DS_ADMIXTURE, state->k);
    if (!result)
        return;
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "K=%zu ", state->k);
    ui_describe_ancestry(ds_ancestry_of(result).q + row * state->k, state->k, line);
}

static ds_status set_k(ui_app *app, const char *argument, ds_task *task)
{
    return ui_k_command.run(app, argument, task);
}

static const ui_command *const commands[] = {
    &ui_move_along_command,
    &(const ui_command){.name = "k",
                        .help = "Fewer or more ancestries",
                        .hint = "K",
                        .keys = {{UI_KEY_UP, "previous", false},
                                 {UI_KEY_DOWN, "next", false},
                                 {'[', "previous", true},
                                 {']', "next", true},
                                 {'k', "previous", true},
                                 {'j', "next", true}},
                        .run = set_k},
    &ui_run_command,
    &ui_order_command,
    &ui_zoom_command,
    &ui_isolate_along_command,
    &ui_sample_command,
    &ui_pan_along_command,
    NULL,
};

const ui_view ui_admixture_view = {
    .name = "admixture",
    .title = "Admixture",
    .brief = "Admix",
    .key = '2',
    .guide = "Each bar divides a sample among K ancestries, for each K in turn. An ancestry keeps "
             "its colour from one K to the next, so the new colour shows what splits off. "
             "Runs that found the same solution form a mode. The likeliest run is shown or, if "
             "imported runs have no likelihoods, one of the commonest mode.\n\n"
             "Where samples outnumber columns, a column is the mean of neighbours from one group. "
             "The line below is dotted where that mean hides an unusual sample, and has a ring "
             "under projected samples. Zoom in to see individuals.\n\n"
             "Ancestries are a model's summary, not peoples who lived. Drift, an unsampled source "
             "and real admixture can give the same bars: the residuals tell them apart.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};
