/* A file of commands, replayed a line at a time as the results that each needs arrive. */
#ifndef UI_SCRIPT_H
#define UI_SCRIPT_H

#include "ui/command.h"

/* Which results the study is asked for. */
typedef enum { UI_WANT_USUAL, UI_WANT_NOTHING, UI_WANT_VISIBLE, UI_WANT_ALL } ui_appetite;

/* Start from {0}; free `text`. */
typedef struct {
    const char *path; /* NULL without a script */
    ds_text text;
    size_t at;     /* where the next line starts */
    uint64_t line; /* its number */
    bool playing;
    ui_appetite appetite;
} ui_script;

/* `path` is borrowed, and may be NULL. Errors: DS_EINPUT, DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_script_open(ui_script *script, const char *path, ds_task *task);
void ui_script_stop(ui_script *script);

/* Runs lines until one must wait. Without a screen, what they say joins the task's notes.
 * Errors: DS_EINPUT, naming the line that failed, and those of ui_app_update. */
DS_MUST_CHECK ds_status ui_script_advance(ui_app *app, ds_task *task);
/* Runs every line, and then returns to the view that it started in. */
DS_MUST_CHECK ds_status ui_script_finish(ui_app *app, ds_task *task);

#endif
