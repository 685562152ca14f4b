/* Keeping the state on disk, so that the explorer reopens where it was. See docs/saved-state.md.
 *
 * Trouble with the file never stops the explorer: it becomes a message and a note. */
#ifndef UI_SAVED_H
#define UI_SAVED_H

#include "ui/state.h"

typedef struct ui_saved ui_saved;

/* Starts keeping `app->state`, which becomes what was saved if that is `wanted`. Members that the
 * user has already changed stay. Does nothing without a cache. */
void ui_saved_open(ui_app *app, const ds_dataset *data, bool wanted);
void ui_saved_free(ui_saved *saved); /* accepts NULL */

/* Saves on another thread: a step at once, and lesser changes when they have waited a moment.
 * Returns the seconds after which to call again, or a negative number if all is saved. */
double ui_save_soon(ui_app *app);
void ui_save_now(ui_app *app); /* and waits */
/* The state is a script's, and is saved only if the user goes on from it. */
void ui_save_not(ui_app *app);
/* Keeps the state for `:restore`, before a command that discards the user's work. Errors: DS_EIO.
 */
DS_MUST_CHECK ds_status ui_save_copy(ui_app *app, const char *cause, ds_task *task);

const char *ui_saved_notes(const ui_saved *saved); /* a line each; accepts NULL */

#endif
