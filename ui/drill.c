/* Drilling down into the selection, and coming back up. */
#include "ui/app.h"
#include "ui/pick.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 3 };

/* "A + B" if the selection is exactly a few of these groups. */
static bool name_by_groups(const ui_app *app, const ui_groups *groups, ds_text *name)
{
    const ds_scope *scope = app->model.scope;
    int32_t levels[MOST_NAMED];
    size_t n = 0, n_members = 0;
    for (size_t row = 0; groups && row < scope->n_samples; row++) {
        bool seen = !ui_set_has(app->state.selection, scope->samples[row]);
        for (size_t i = 0; i < n; i++)
            seen |= levels[i] == groups->levels[row];
        if (seen)
            continue;
        if (n == MOST_NAMED)
            return false;
        levels[n++] = groups->levels[row];
        n_members += groups->keys[groups->levels[row]].count;
    }
    if (n_members != ui_set_count(app->state.selection))
        return false;
    for (size_t i = 0; i < n; i++)
        ds_text_printf(name, "%s%s", i ? " + " : "", groups->keys[levels[i]].name);
    return true;
}

static void name_selection(ui_app *app, ds_text *name)
{
    const ui_set *selection = app->state.selection;
    const ds_names *ids = &app->model.scope->data->samples.ids;
    ds_arena arena = {0};
    if (selection->count == 1) {
        for (size_t sample = 0; sample < ids->n; sample++)
            if (ui_set_has(selection, sample))
                ds_text_printf(name, "%s", ids->at[sample]);
    } else if (!name_by_groups(app, ui_populations(&app->model), name) &&
               !name_by_groups(app, ui_shown_groups(app, &arena), name)) {
        ds_text_printf(name, "%s chosen", ds_count(selection->count).text);
    }
    ds_arena_free(&arena);
}

/* Zooms and runs belong to the results that are left behind. */
static void enter(ui_state *state, const ui_drill *drill)
{
    state->drill = drill;
    state->page = UI_PLOT_PAGE;
    memset(state->windows, 0, sizeof state->windows);
    memset(state->runs, 0, sizeof state->runs);
}

static ds_status descend(ui_app *app, bool without, ds_task *task)
{
    DS_TRY(ui_need_selection(app, task));
    const ds_scope *scope = app->model.scope;
    const size_t n_selected = app->state.selection->count;
    const size_t n = without ? scope->n_samples - n_selected : n_selected;
    if (n < UI_FEWEST_SAMPLES)
        return ds_fail(task, DS_EUSAGE, "An analysis needs at least %d samples, and %s %zu",
                       UI_FEWEST_SAMPLES, without ? "that would leave" : "the selection has", n);
    if (n == scope->n_samples)
        return ds_fail(task, DS_EUSAGE, "Everyone is selected, so that is this analysis");
    if (ui_drill_depth(app->state.drill) == UI_DEEPEST_DRILL)
        return ds_fail(task, DS_EUSAGE, "A drill-down has at most %d steps", UI_DEEPEST_DRILL);

    ds_text name = {0};
    ds_text_printf(&name, "%s", without ? "without " : "");
    name_selection(app, &name);
    ui_drill *drill = DS_NEW(&app->made, ui_drill, 1);
    ui_set *samples = ui_set_new(&app->made, scope->data->samples.n);
    const char *kept_name = ui_copy_text(&app->made, ds_text_string(&name));
    ds_text_free(&name);
    if (!drill || !samples || !kept_name)
        return ds_no_memory(task, "the drill-down");
    for (size_t row = 0; row < scope->n_samples; row++)
        if (ui_set_has(app->state.selection, scope->samples[row]) != without)
            ui_set_add(samples, scope->samples[row]);
    *drill = (ui_drill){app->state.drill, kept_name, samples};
    enter(&app->state, drill);
    app->state.selection = app->state.isolated = NULL;
    if (!without && !ui_set_narrow(&app->made, &app->state.hidden, samples, false))
        return ds_no_memory(task, "the drill-down");
    if (!ds_has_genotypes(scope->data))
        ds_note(task, "Imported results are cut down to these samples, not fitted again");
    return DS_OK;
}

static ds_status drill_into(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    return descend(app, false, task);
}

static ds_status drill_without(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    return descend(app, true, task);
}

static ds_status ascend(ui_app *app, const char *argument, ds_task *task)
{
    const ui_drill *drill = app->state.drill;
    const size_t depth = ui_drill_depth(drill);
    size_t steps = strcmp(argument, "all") == 0 ? depth : 1;
    if (!drill)
        return ds_fail(task, DS_EUSAGE, "This is all of the data. Select some, and d drills down");
    if (argument[0] && strcmp(argument, "all") != 0)
        DS_TRY(ui_choose_number(argument, "The number of steps", 1, depth, &steps, task));
    for (; steps > 0 && drill; steps--)
        drill = drill->parent;
    enter(&app->state, drill);
    return DS_OK;
}

static bool is_drilled(const ui_app *app)
{
    return app->state.drill != NULL;
}

const ui_command ui_drill_command = {
    .name = "drill",
    .help = "Analyse the selection alone, from QC on",
    .hint = "drill down",
    .keys = {{.key = 'd'}},
    .matters = ui_has_selection,
    .setting = true,
    .run = drill_into,
};

const ui_command ui_drop_command = {
    .name = "drop",
    .help = "Analyse everyone but the selection",
    .hint = "drop",
    .keys = {{.key = 'D'}},
    .matters = ui_has_selection,
    .setting = true,
    .run = drill_without,
};

const ui_command ui_up_command = {
    .name = "up",
    .help = "Back up from a drill-down",
    .hint = "up",
    .keys = {{.key = UI_KEY_BACKSPACE}},
    .usage = "[STEPS|all]",
    .words = (const char *const[]){"all", NULL},
    .matters = is_drilled,
    .setting = true,
    .run = ascend,
};
