/* The scope that a state stands for. Scopes are kept, so a return to one finds its results. */
#ifndef UI_SCOPES_H
#define UI_SCOPES_H

#include "ui/state.h"

typedef struct ui_known_scope ui_known_scope;

/* PCA and painting need this many. */
enum { UI_FEWEST_SAMPLES = 3 };

/* NULL without memory. */
const ds_scope *ui_scope_for(ui_app *app, const ds_dataset *data, const ui_state *state);

bool ui_same_scope(const ui_state *a, const ui_state *b);

/* Brings within bounds what the scope limits: K, runs, the cut, the cursor and the selection.
 * Returns false without memory. */
DS_MUST_CHECK bool ui_fit_to_scope(ds_arena *arena, const ds_scope *scope, ui_state *state);

#endif
