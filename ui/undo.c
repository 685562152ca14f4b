#include "ui/undo.h"

#include "ui/app.h"
#include "ui/members.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 1000, LINE_SHOWN = 60 };

struct ui_step {
    ui_state before, after;
    char line[LINE_SHOWN];
};

ds_status ui_undo_record(ui_app *app, const ui_state *before, const char *line, ds_task *task)
{
    ui_undo *history = &app->undo;
    const bool is_step =
        !history->exempt && ui_states_differ(before, &app->state, !history->forced);
    history->forced = history->exempt = false;
    if (!is_step)
        return DS_OK;
    if (history->n_done == MOST_STEPS)
        memmove(history->steps, history->steps + 1, --history->n_done * sizeof(ui_step));
    if (!ds_reserve(&history->steps, &history->capacity, history->n_done + 1, sizeof(ui_step)))
        return ds_no_memory(task, "the history");
    ui_step *step = &history->steps[history->n_done];
    *step = (ui_step){*before, app->state, ""};
    size_t length = ds_min(strlen(line), LINE_SHOWN - 1);
    while (length > 0 && ((line[length] & 0xc0) == 0x80 || line[length - 1] == ' '))
        length--;
    memcpy(step->line, line, length);
    history->n_steps = ++history->n_done;
    return DS_OK;
}

void ui_undo_free(ui_undo *history)
{
    free(history->steps);
    *history = (ui_undo){0};
}

static void travel(ui_app *app, const ui_state *from, const ui_state *to)
{
    for (const ui_member *member = ui_members; member < ui_members + ui_n_members; member++)
        if (ui_member_differs(member, from, to) ||
            (member->kind == UI_WINDOWS &&
             (from->drill != to->drill || from->reference != to->reference)))
            ui_member_copy(member, &app->state, to);
    app->undo.exempt = true;
}

static ds_status undo(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    if (app->undo.n_done == 0)
        return ds_fail(task, DS_EUSAGE, "There is nothing to undo");
    const ui_step *step = &app->undo.steps[--app->undo.n_done];
    travel(app, &step->after, &step->before);
    ds_note(task, "Undid '%s'. U redoes it", step->line);
    return DS_OK;
}

static ds_status redo(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    if (app->undo.n_done == app->undo.n_steps)
        return ds_fail(task, DS_EUSAGE, "There is nothing to redo");
    const ui_step *step = &app->undo.steps[app->undo.n_done++];
    travel(app, &step->before, &step->after);
    ds_note(task, "Redid '%s'", step->line);
    return DS_OK;
}

static ds_status reset(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    DS_TRY(ui_need_data(app, task));
    const size_t n_groups = ui_group_count(app->state.groups);
    if (ui_states_differ(&app->state, &app->fresh, true))
        DS_TRY(ui_save_copy(app, "you started afresh", task));
    app->state = app->fresh;
    app->undo.forced = true;
    if (n_groups)
        ds_note(task, "Started afresh, without your %zu group%s. u undoes that%s", n_groups,
                n_groups == 1 ? "" : "s", app->saved ? "; so does :restore" : "");
    else
        ds_note(task, "Started afresh. u undoes that");
    return DS_OK;
}

const ui_command ui_undo_command = {
    .name = "undo",
    .help = "Undo a selection, drill-down, grouping or option",
    .keys = {{.key = 'u'}},
    .setting = true,
    .run = undo,
};

const ui_command ui_redo_command = {
    .name = "redo",
    .help = "Redo it",
    .keys = {{.key = 'U'}, {UI_CTRL('R'), NULL, true}},
    .setting = true,
    .run = redo,
};

const ui_command ui_reset_command = {
    .name = "reset",
    .help = "Start afresh, as if nothing had been saved",
    .setting = true,
    .run = reset,
};
