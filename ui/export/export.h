/* The current view, its numbers or the selection as a file. The ending of its name says which. */
#ifndef UI_EXPORT_EXPORT_H
#define UI_EXPORT_EXPORT_H

#include "core/report/bundle.h"
#include "ui/app.h"
#include "ui/figure/figure.h"

/* Start from {0}: open, write, and always free. A hidden record beside the file, .NAME.json, is how
 * a later export knows that it may replace it. */
typedef struct {
    const char *path, *name;
    const struct ui_export_kind *kind;
    ds_bundle *bundle;
} ui_export;

/* Fails at once if the file could not be written. Borrows `path`.
 * Errors: DS_EUSAGE for an unknown ending, DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_export_open(ui_export *file, const char *path, ds_task *task);
/* Errors: DS_EUSAGE if there is nothing of that kind to write, DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_export_write(ui_export *file, ui_app *app, ds_task *task);
void ui_export_free(ui_export *file);

/* The state's view as it goes on paper, without the parts that have nothing to show. The caller
 * frees it before the model changes. */
void ui_view_figure(ui_model *model, const ui_state *state, ui_figure *figure);

/* numbers.c. Errors of each: DS_EUSAGE. Lack of memory shows in `out->failed`. */
DS_MUST_CHECK ds_status ui_append_numbers(ui_app *app, ds_text *out, ds_task *task);
DS_MUST_CHECK ds_status ui_append_covariates(ui_app *app, ds_text *out, ds_task *task);
DS_MUST_CHECK ds_status ui_append_keep_list(ui_app *app, ds_text *out, ds_task *task);

/* commands.c */
extern const ui_command ui_export_command, ui_figure_command;

#endif
