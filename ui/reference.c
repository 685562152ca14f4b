/* Choosing the samples that are fitted, on whom all others are projected. */
#include "ui/app.h"

#include <string.h>

bool ui_start_reference(ui_app *app, const ds_dataset *data)
{
    if (!data->samples.is_reference)
        return true;
    ui_set *set = ui_set_new(&app->made, data->samples.n);
    for (size_t sample = 0; set && sample < data->samples.n; sample++)
        if (data->samples.is_reference[sample])
            ui_set_add(set, sample);
    app->state.reference = app->fresh.reference = set;
    return set != NULL;
}

static ds_status use_selection(ui_app *app, ds_task *task)
{
    DS_TRY(ui_need_selection(app, task));
    const size_t n = app->state.selection->count, n_others = app->model.scope->n_samples - n;
    if (n < UI_FEWEST_SAMPLES)
        return ds_fail(task, DS_EUSAGE,
                       "A reference needs at least %d samples, and the selection has %zu",
                       UI_FEWEST_SAMPLES, n);
    if (n_others == 0)
        return ds_fail(task, DS_EUSAGE, "Everyone is selected, so nobody is left to project");
    app->state.reference = app->state.selection;
    app->state.selection = NULL;
    ds_note(task, "The reference is %s, with %s projected. :reference off clears it",
            ui_samples(n).text, ds_count(n_others).text);
    return DS_OK;
}

static ds_status set_reference(ui_app *app, const char *argument, ds_task *task)
{
    ui_state *state = &app->state;
    DS_TRY(ui_need_data(app, task));
    if (argument[0] && strcmp(argument, "off") != 0)
        return ds_fail(task, DS_EUSAGE, "Select the samples and press r, or use :reference off");
    if (argument[0] && !state->reference)
        return ds_fail(task, DS_EUSAGE, "There is no reference to clear");
    if (!ds_has_genotypes(app->model.scope->data))
        return ds_fail(task, DS_EUSAGE, "Without genotypes, nothing can be fitted again");
    if (!argument[0] && app->model.scope->data->imports.saved)
        return ds_fail(task, DS_EUSAGE, "These samples are placed on a saved reference");
    if (argument[0]) {
        state->reference = NULL;
        ds_note(task, "There is no reference now: anyone may be fitted");
    } else {
        DS_TRY(use_selection(app, task));
    }
    /* Zooms and runs belong to the results that are left behind. */
    memset(state->windows, 0, sizeof state->windows);
    memset(state->runs, 0, sizeof state->runs);
    return DS_OK;
}

const ui_command ui_reference_command = {
    .name = "reference",
    .help = "Fit the selection and project the rest; off clears that",
    .hint = "reference",
    .keys = {{.key = 'r'}},
    .usage = "[off]",
    .words = (const char *const[]){"off", NULL},
    .matters = ui_has_selection,
    .setting = true,
    .run = set_reference,
};
