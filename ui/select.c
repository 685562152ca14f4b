/* The commands that select and search. */
#include "ui/select.h"

#include "ui/condition.h"
#include "ui/pick.h"

#include <string.h>

static ds_status pick_all(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    (void)argument, (void)task;
    for (size_t row = 0; row < app->model.scope->n_samples; row++)
        picked[row] = true;
    return DS_OK;
}

static ds_status pick_others(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    (void)argument, (void)task;
    const ds_scope *scope = app->model.scope;
    for (size_t row = 0; row < scope->n_samples; row++)
        picked[row] = !ui_set_has(app->state.selection, scope->samples[row]);
    return DS_OK;
}

static ds_status pick_meeting(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    DS_TRY(ui_condition_pick(app, argument, picked, task));
    size_t n = 0;
    for (size_t row = 0; row < app->model.scope->n_samples; row++)
        n += picked[row];
    ds_note(task, "%s with %s", n ? ui_samples(n).text : "No sample", argument);
    return DS_OK;
}

static const struct {
    const char *word;
    ui_picker *pick;
} pickers[] = {{"all", pick_all},        {"others", pick_others},    {"cursor", ui_pick_cursor},
               {"group", ui_pick_group}, {"legend", ui_pick_legend}, {"clade", ui_pick_clade},
               {"match", ui_pick_match}};

/* Passes `word` if `text` starts with it, unless it names a column there. */
static bool take_word(const char **text, const char *word)
{
    const size_t length = strcspn(*text, " ");
    const char *rest = *text + length + strspn(*text + length, " ");
    if (length != strlen(word) || strncmp(*text, word, length) != 0 || ui_starts_comparison(rest))
        return false;
    *text = rest;
    return true;
}

static ui_select_mode take_mode(const char **text)
{
    for (ui_select_mode mode = 0; ui_select_modes[mode]; mode++)
        if (take_word(text, ui_select_modes[mode]))
            return mode;
    return UI_REPLACE;
}

static ds_status clear(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    app->state.selection = NULL;
    return DS_OK;
}

static ds_status select_samples(ui_app *app, const char *argument, ds_task *task)
{
    if (!argument[0])
        return ui_prompt_open(app, "select ", task);
    const ui_select_mode mode = take_mode(&argument);
    if (mode == UI_REPLACE && take_word(&argument, "none"))
        return clear(app, argument, task);
    for (size_t i = 0; i < DS_COUNT(pickers); i++)
        if (take_word(&argument, pickers[i].word))
            return ui_select_by(app, pickers[i].pick, argument, mode, task);
    return ui_select_by(app, pick_meeting, argument, mode, task);
}

static void complete_select(ui_app *app, ui_completions *completions)
{
    const char *rest = completions->argument;
    if (!app->model.scope)
        return;
    if (completions->n_before == 0)
        ui_offer_words(completions, ui_select_modes + 1), ui_offer(completions, "none");
    else
        take_mode(&rest);
    const bool first = rest == completions->argument + completions->start;
    if (!first && take_word(&rest, "group")) {
        ds_arena arena = {0};
        const ui_groups *groups = ui_shown_groups(app, &arena);
        completions->start = (size_t)(rest - completions->argument);
        for (size_t level = 0; groups && level < groups->n_keys; level++)
            ui_offer(completions, groups->keys[level].name);
        ds_arena_free(&arena);
        return;
    }
    for (size_t i = 0; first && i < DS_COUNT(pickers); i++)
        ui_offer(completions, pickers[i].word);
    ui_complete_condition(app, completions);
}

static ds_status toggle_cursor(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, ui_pick_cursor, argument, UI_TOGGLE, task);
}

static ds_status toggle_group(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, ui_pick_group, argument, UI_TOGGLE, task);
}

static ds_status step_legend(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, ui_pick_legend, argument, UI_REPLACE, task);
}

static ds_status select_clade(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, ui_pick_clade, argument, UI_REPLACE, task);
}

static ds_status invert(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, pick_others, argument, UI_REPLACE, task);
}

/* Moves the cursor through the selection in the order of the file, and around its end. */
static ds_status visit(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(ui_need_selection(app, task));
    const ds_scope *scope = app->model.scope;
    const size_t n = scope->n_samples, step = ui_step_of(argument) < 0 ? n - 1 : 1;
    const int32_t cursor = ui_model_row(&app->model, app->state.cursor);
    size_t row = cursor != UI_NO_ROW ? (size_t)cursor : step == 1 ? n - 1 : 0;
    do
        row = (row + step) % n;
    while (!ui_set_has(app->state.selection, scope->samples[row]));
    DS_TRY(ui_app_draw(app, task));
    ui_go_to(app, (int32_t)row);
    return DS_OK;
}

static ds_status find(ui_app *app, const char *argument, ds_task *task)
{
    if (!argument[0])
        return ui_prompt_ask(app, '/', "find", task);
    DS_TRY(ui_select_by(app, ui_pick_match, argument, UI_REPLACE, task));
    app->state.cursor = -1;
    app->state.page = UI_PLOT_PAGE;
    ui_app_changed(app);
    if (app->state.selection->count > 1)
        ds_note(task, "%s match. N goes to the next", ui_samples(app->state.selection->count).text);
    return visit(app, "next", task);
}

static void complete_find(ui_app *app, ui_completions *completions)
{
    completions->start = 0;
    if (!app->model.scope)
        return;
    ui_offer_names(completions, &app->model.scope->pops.levels);
    ui_offer_names(completions, &app->model.scope->data->samples.ids);
}

static bool points_alone(const ui_app *app)
{
    return app->state.cursor >= 0 && !app->state.selection;
}

static const ui_command toggle_command = {
    .name = "toggle",
    .help = "Select or unselect the sample at the cursor",
    .hint = "select",
    .keys = {{.key = UI_KEY_SPACE}},
    .matters = points_alone,
    .run = toggle_cursor,
};

static const ui_command toggle_group_command = {
    .name = "toggle-group",
    .help = "Select or unselect the cursor's group",
    .hint = "its group",
    .keys = {{.key = 's'}},
    .matters = points_alone,
    .run = toggle_group,
};

static const ui_command walk_command = {
    .name = "walk",
    .help = "Select each group of the legend in turn",
    .keys = {{'m', "next", false}},
    .usage = "[previous]",
    .run = step_legend,
};

static const ui_command clade_command = {
    .name = "clade",
    .help = "Select the clade around the selection or cursor",
    .keys = {{.key = 'a'}},
    .run = select_clade,
};

static const ui_command select_command = {
    .name = "select",
    .help = "Select by a condition, such as call_rate < 0.9 and pop != Han",
    .keys = {{.key = 'S'}},
    .usage = "[add|remove|within] CONDITION",
    .complete = complete_select,
    .run = select_samples,
};

static const ui_command search_command = {
    .name = "find",
    .help = "Find and select by ID, population or any column",
    .hint = "find",
    .keys = {{.key = '/'}},
    .usage = "TEXT",
    .complete = complete_find,
    .run = find,
};

static const ui_command visit_command = {
    .name = "visit",
    .help = "Go to the next or previous selected sample",
    .keys = {{'N', "next", false}, {UI_CTRL('P'), "previous", true}},
    .run = visit,
};

static const ui_command invert_command = {
    .name = "invert",
    .help = "Select everyone else",
    .keys = {{.key = '~'}},
    .run = invert,
};

static const ui_command clear_command = {
    .name = "clear",
    .help = "Select nobody",
    .hint = "clear",
    .keys = {{.key = '\\'}},
    .matters = ui_has_selection,
    .run = clear,
};

const ui_command *const ui_selection_commands[] = {
    &toggle_command,
    &toggle_group_command,
    &walk_command,
    &ui_box_command,
    &clade_command,
    &search_command,
    &select_command,
    &invert_command,
    &ui_drill_command,
    &ui_drop_command,
    &ui_reference_command,
    &ui_up_command,
    &ui_group_command,
    &clear_command,
    &visit_command,
    &ui_adopt_command,
    &ui_ungroup_command,
    &ui_set_command,
    &ui_undo_command,
    &ui_redo_command,
    &ui_reset_command,
    &ui_restore_command,
    NULL,
};
