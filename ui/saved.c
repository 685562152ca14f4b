#include "ui/saved.h"

#include "ui/app.h"
#include "ui/saved_file.h"
#include "ui/saved_form.h"
#include "ui/select.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Seconds that a lesser change waits, and between looks at a save that is under way. */
static const double WAIT = 0.2, GLANCE = 0.02;

struct ui_saved {
    ui_saved_file file; /* the writer's while there is one */
    ds_text notes;
    double due; /* 0 while nothing waits */
    pthread_t writer;
    bool writing; /* `writer` has yet to be joined */
    atomic_bool written;
    ui_state tried; /* at the last attempt to save; constant while `writing` */
    bool scripted;  /* `tried` is a script's doing, and needs no saving */
};

static void join_writer(ui_saved *self)
{
    if (self->writing)
        pthread_join(self->writer, NULL);
    self->writing = false;
}

/* Waits for the writer. Returns whether there was anything to tell. */
static bool pass_on_news(ui_app *app)
{
    ui_saved *self = app->saved;
    join_writer(self);
    if (!self->file.brief)
        return false;
    if (!strstr(ds_text_string(&self->notes), ds_text_string(&self->file.news)))
        ds_text_printf(&self->notes, "%s", ds_text_string(&self->file.news));
    snprintf(app->message, sizeof app->message, "%s (n tells more)", self->file.brief);
    ui_app_changed(app);
    ds_text_clear(&self->file.news);
    self->file.brief = NULL;
    return true;
}

static void *write_state(void *saved)
{
    ui_saved *self = saved;
    ui_saved_file_write(&self->file, &self->tried);
    self->written = true;
    return NULL;
}

/* Long lists of IDs, a slow disk or another explorer's lock would keep keys waiting. */
static void start_writer(ui_saved *self, const ui_state *state)
{
    const bool scripted = self->scripted && !ui_states_differ(&self->tried, state, false);
    self->due = 0;
    self->tried = *state;
    self->scripted = scripted;
    if (scripted || !ui_states_differ(&self->file.state, state, false))
        return;
    self->written = false;
    self->writing = pthread_create(&self->writer, NULL, write_state, self) == 0;
    if (!self->writing)
        write_state(self);
}

void ui_save_now(ui_app *app)
{
    if (!app->saved)
        return;
    join_writer(app->saved);
    start_writer(app->saved, &app->state);
    pass_on_news(app);
}

double ui_save_soon(ui_app *app)
{
    ui_saved *self = app->saved;
    if (!self)
        return -1;
    if (self->writing && !self->written)
        return GLANCE;
    if (pass_on_news(app))
        return 0;
    if (!ui_states_differ(&self->tried, &app->state, false))
        return -1;
    const double now = ds_now();
    if (self->due == 0)
        self->due = now + WAIT;
    if (now < self->due && !ui_states_differ(&self->tried, &app->state, true))
        return self->due - now;
    start_writer(self, &app->state);
    return GLANCE;
}

void ui_save_not(ui_app *app)
{
    if (!app->saved)
        return;
    join_writer(app->saved);
    app->saved->tried = app->state;
    app->saved->scripted = true;
}

ds_status ui_save_copy(ui_app *app, const char *cause, ds_task *task)
{
    ui_saved *self = app->saved;
    if (!self || app->script.playing)
        return DS_OK;
    ui_save_now(app);
    if (ui_states_differ(&self->file.state, &app->state, false))
        return DS_OK;
    const ds_status status = ui_saved_file_copy(&self->file, cause, task);
    pass_on_news(app);
    return status;
}

static ds_status fit_to_data(ui_app *app, ui_state *state, ds_task *task)
{
    const ds_scope *scope = ui_scope_for(app, app->saved->file.data, state);
    return scope && ui_fit_to_scope(&app->made, scope, state)
               ? DS_OK
               : ds_no_memory(task, "the saved state");
}

static ds_status restore_copy(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(ui_need_data(app, task));
    if (app->saved)
        pass_on_news(app);
    const size_t last = app->saved ? ui_saved_file_last_copy(&app->saved->file) : 0;
    size_t number = last;
    if (last == 0)
        return ds_fail(task, DS_EUSAGE, "No earlier state of these data was set aside");
    if (argument[0])
        DS_TRY(ui_choose_number(argument, "The number of the copy", 1, last, &number, task));
    ui_state state = app->fresh;
    DS_TRY(ui_saved_file_read_copy(&app->saved->file, number, &app->made, &state, task));
    DS_TRY(fit_to_data(app, &state, task));
    if (app->state.groups)
        DS_TRY(ui_save_copy(app, "you restored another", task));
    app->state = state;
    app->undo.forced = true;
    ds_note(task, "Restored copy %zu of %zu. u undoes that", number,
            ui_saved_file_last_copy(&app->saved->file));
    return DS_OK;
}

const ui_command ui_restore_command = {
    .name = "restore",
    .usage = "[N]",
    .help = "Return to the state before a reset, even another day's",
    .setting = true,
    .run = restore_copy,
};

static void announce(ui_app *app)
{
    const ui_state *state = &app->state;
    const size_t n_groups = ui_group_count(state->groups);
    ds_text what = {0};
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        if (ds_option_equal(option, &state->options, &app->fresh.options))
            continue;
        ds_text_printf(&what, ", %s ", option->name);
        ds_option_format(option, &state->options, &what);
    }
    if (n_groups)
        ds_text_printf(&what, ", %zu group%s", n_groups, n_groups == 1 ? "" : "s");
    ds_text_printf(&what, "%s%s%s", state->drill ? ", drill-down" : "",
                   state->selection ? ", selection" : "",
                   state->hidden || state->isolated ? ", hidden points" : "");
    snprintf(app->message, sizeof app->message, "Restored (:reset starts afresh): view%s",
             ds_text_string(&what));
    ds_text_free(&what);
}

/* What had to be cut to fit these data counts as unchanged, so the file keeps all of it. */
static ds_status restore(ui_app *app, bool wanted, ds_task *task)
{
    ui_saved *self = app->saved;
    const ui_state early = app->state;
    ui_state state = app->fresh;
    DS_TRY(ui_saved_file_read(&self->file, wanted, &app->made, &state, task));
    pass_on_news(app);
    DS_TRY(fit_to_data(app, &state, task));
    ui_follow_view(&state);
    app->state = self->file.state = self->tried = state;
    if (wanted && !self->notes.length && ui_states_differ(&state, &app->fresh, false))
        announce(app);
    for (const ui_member *member = ui_members; member < ui_members + ui_n_members; member++)
        if (ui_member_differs(member, &early, &app->fresh))
            ui_member_copy(member, &app->state, &early);
    ui_follow_view(&app->state);
    app->state.page = early.page;
    return DS_OK;
}

void ui_saved_open(ui_app *app, const ds_dataset *data, bool wanted)
{
    const char *folder = ds_study_saved_folder(app->study);
    ui_saved *self = app->saved = folder ? ds_alloc(1, sizeof *self) : NULL;
    if (!self)
        return;
    ds_task task = {0};
    ds_status status = ui_saved_file_init(&self->file, folder, data, &app->fresh, &task);
    if (status == DS_OK)
        status = restore(app, wanted, &task);
    if (status == DS_OK)
        return;
    /* A file that could not be read must not be written over. */
    ui_saved_free(self);
    app->saved = NULL;
    snprintf(app->message, sizeof app->message, "Nothing will be saved: %.900s", task.message);
}

void ui_saved_free(ui_saved *saved)
{
    if (!saved)
        return;
    join_writer(saved);
    ui_saved_file_free(&saved->file);
    ds_text_free(&saved->notes);
    free(saved);
}

const char *ui_saved_notes(const ui_saved *saved)
{
    return saved ? ds_text_string(&saved->notes) : "";
}
