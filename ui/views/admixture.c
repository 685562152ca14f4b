#include "core/ancestry/ancestry.h"
#include "ui/app.h"

#include <math.h>

static void needs(const ui_state *state, ui_requests *requests)
{
    for (size_t k = state->options.k.low; k <= state->options.k.high; k++)
        ui_request(requests, DS_ADMIXTURE, k);
    ui_request_grouping(requests, state, state->order);
}

static void describe_runs(const ds_ancestry *fit, ui_line *line)
{
    size_t n_agreeing = 0;
    for (size_t run = 0; run < fit->n_runs; run++)
        n_agreeing += fit->run_mode[run] == 0;
    if (fit->loglik < 0 && isfinite(fit->loglik))
        ui_line_add(line, UI_MUTED, "log-likelihood −%s",
                    ds_count((uint64_t)llround(-fit->loglik)).text);
    if (fit->n_runs < 2)
        return;
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "found by %zu of %zu runs", n_agreeing, fit->n_runs);
}

static void add_fit(ui_model *model, const ui_state *state, ui_scene *scene, size_t k)
{
    const ds_result *result = ui_model_result(model, DS_ADMIXTURE, k);
    const ds_ancestry fit = result ? ds_ancestry_of(result) : (ds_ancestry){0};
    ui_panel *panel = ui_add_ancestry_panel(scene, fit.q, k, k == state->k ? 1.5 : 1);
    if (!panel)
        return;
    panel->current = k == state->k;
    panel->caveat = ui_model_caveat(model, DS_ADMIXTURE, k);
    panel->absent = ui_model_absence(model, DS_ADMIXTURE, k);
    if (result && scene->cursor != UI_NO_ROW)
        ui_describe_ancestry(fit.q + (size_t)scene->cursor * k, k, &panel->heading);
    else if (result && panel->current)
        describe_runs(&fit, &panel->heading);
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const ds_range range = state->options.k;
    const ui_sample_axis *axis = ui_ordered_axis(model, state, false);
    scene->absent = ui_model_absence(model, DS_ADMIXTURE, range.low);
    if (!axis || model->answers[DS_ADMIXTURE][range.low].state == DS_FAILED)
        return;
    scene->samples = *axis;
    for (size_t k = range.low; k <= range.high; k++)
        add_fit(model, state, scene, k);
    ui_panel *strip = axis->groups[0].n_shares ? ui_add_population_panel(model, scene, 0.4) : NULL;
    if (strip)
        strip->priority = UI_EXTRA;
    ui_describe_order(model, state, &scene->caption);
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
    &ui_order_command,
    &ui_zoom_command,
    &ui_sample_command,
    &ui_pan_along_command,
    NULL,
};

const ui_view ui_admixture_view = {
    .name = "admixture",
    .title = "Admixture",
    .guide = "Each bar divides a sample among K ancestries, for each K in turn. An ancestry keeps "
             "its colour from one K to the next, so the new colour shows what splits off.\n\n"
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
