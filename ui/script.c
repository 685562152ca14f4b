#include "ui/script.h"

#include "core/io/sheet.h"
#include "ui/app.h"

#include <string.h>

ds_status ui_script_open(ui_script *script, const char *path, ds_task *task)
{
    if (!path)
        return DS_OK;
    *script = (ui_script){.path = path, .line = 1, .playing = true, .appetite = UI_WANT_NOTHING};
    return ds_read_sheet_file(path, task, &script->text);
}

void ui_script_stop(ui_script *script)
{
    script->playing = false;
    script->appetite = UI_WANT_USUAL;
}

/* A line asks first for the results of its view. If it then fails, as a condition on another view's
 * numbers does, it gets a second try with every result. */
static ds_status play(ui_app *app, const char *line, bool *done, ds_task *task)
{
    ui_script *script = &app->script;
    ui_view_id home = app->state.view;
    const ui_command *command = ui_find_command(app, line, &home);
    const bool waits = command && !command->setting;
    if (waits) {
        ui_go_to_view(&app->state, home);
        script->appetite = script->appetite == UI_WANT_ALL ? UI_WANT_ALL : UI_WANT_VISIBLE;
        DS_TRY(ui_app_update(app, task));
        if (app->activity.busy)
            return DS_OK;
    }
    const ds_status status = ui_execute(app, line);
    if (status != DS_OK && status != DS_EIO && waits && script->appetite != UI_WANT_ALL) {
        script->appetite = UI_WANT_ALL;
        app->message[0] = 0;
        return play(app, line, done, task);
    }
    if (status != DS_OK)
        return ds_bad_line(task, script->path, script->line, "%s", app->message);
    if (app->printing && app->message[0])
        ds_note(task, "%s", app->message);
    *done = true;
    return DS_OK;
}

static ds_status play_next(ui_app *app, bool *done, ds_task *task)
{
    ui_script *script = &app->script;
    const char *start = ds_text_string(&script->text) + script->at;
    const size_t length = strcspn(start, "\n");
    ds_text copy = {0};
    ds_text_printf(&copy, " %.*s", (int)length, start);
    const char *line = copy.failed ? "" : ds_trim(copy.bytes);
    line += line[0] == ':';
    *done = !line[0] || line[0] == '#';
    const ds_status status = copy.failed ? ds_no_memory(task, "the script")
                             : *done     ? DS_OK
                                         : play(app, line, done, task);
    ds_text_free(&copy);
    if (*done) {
        script->at += length + (start[length] == '\n');
        script->line++;
        script->appetite = UI_WANT_NOTHING;
    }
    return status;
}

static ds_status play_ready_lines(ui_app *app, ds_task *task)
{
    ui_script *script = &app->script;
    for (bool done = true; script->playing && done;) {
        DS_TRY(ui_app_update(app, task));
        if (!app->model.scope)
            break;
        if (script->at == script->text.length || app->quitting)
            ui_script_stop(script);
        else
            DS_TRY(play_next(app, &done, task));
    }
    return DS_OK;
}

ds_status ui_script_advance(ui_app *app, ds_task *task)
{
    if (!app->script.playing)
        return DS_OK;
    const ds_status status = play_ready_lines(app, task);
    ui_save_not(app);
    return status;
}

ds_status ui_script_finish(ui_app *app, ds_task *task)
{
    const ui_view_id view = app->state.view;
    while (app->script.playing) {
        DS_TRY(ui_script_advance(app, task));
        if (app->script.playing)
            ds_study_wait(app->study, 0.1);
        DS_TRY(ds_task_progress(task, app->activity.fraction));
    }
    ui_go_to_view(&app->state, view);
    app->message[0] = 0;
    return DS_OK;
}
