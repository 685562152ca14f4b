/* Undo and redo. A step is a command that changed the selection, the scope or what is hidden.
 * Undoing it puts back just what it changed, so the view and the cursor stay where they now are. */
#ifndef UI_UNDO_H
#define UI_UNDO_H

#include "ui/state.h"

typedef struct ui_step ui_step;

/* Start from {0}. */
typedef struct {
    ui_step *steps;
    size_t n_done, n_steps, capacity;
    /* The running command may set these: to be a step whatever it changes, or to be none. */
    bool forced, exempt;
} ui_undo;

/* After `line` has taken the state from `before` to what it is. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_undo_record(ui_app *app, const ui_state *before, const char *line,
                                       ds_task *task);
void ui_undo_free(ui_undo *history);

#endif
