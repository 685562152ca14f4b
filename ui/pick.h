/* Ways to point at samples. Each marks rows in `picked`, which starts all false.
 * Errors of all: DS_EUSAGE, saying why nobody can be meant; DS_ENOMEM. */
#ifndef UI_PICK_H
#define UI_PICK_H

#include "ui/app.h"

typedef ds_status ui_picker(ui_app *app, const char *argument, bool *picked, ds_task *task);

ui_picker ui_pick_cursor;
/* The group of that name, or the cursor's. Those that the view shows come first. */
ui_picker ui_pick_group;
/* The "next" or "previous" of the view's groups, from the one selected. */
ui_picker ui_pick_legend;
/* The node of the tree with that number, or the next wider clade. */
ui_picker ui_pick_clade;
/* Those whose ID, population or other column is that text or, if none is, contains it. */
ui_picker ui_pick_match;

/* Runs a picker and changes the selection by what it marks. */
DS_MUST_CHECK ds_status ui_select_by(ui_app *app, ui_picker *picker, const char *argument,
                                     ui_select_mode mode, ds_task *task);

/* The groups that the view colours points by, or has along its axis; NULL if it has none. */
const ui_groups *ui_shown_groups(ui_app *app, ds_arena *arena);

#endif
