/* The explorer without its terminal: a study, a state, and the grid that shows them. */
#ifndef UI_APP_H
#define UI_APP_H

#include "ui/box.h"
#include "ui/history.h"
#include "ui/prompt.h"
#include "ui/saved.h"
#include "ui/scopes.h"
#include "ui/script.h"
#include "ui/ui.h"
#include "ui/undo.h"
#include "ui/views/view.h"

/* Start from {0}. */
struct ui_app {
    ui_state state;
    ui_state fresh; /* as it starts if nothing was saved */
    ds_arena made;  /* what states point to */
    const ui_known_scope *scopes;
    ui_undo undo;
    ui_box box;
    bool remembers; /* the state is saved and restored; set it before the data are read */
    ui_saved *saved;
    ds_study *study;
    const ds_source *source;
    ui_model model; /* its scope is NULL while the data are read */
    ds_activity activity;
    ds_text notes;
    bool printing; /* only the view's own results are wanted, and there are no tabs or keys */
    bool quitting;
    bool at_keyboard;                  /* a key is being handled, and more of it may follow */
    double nudged_at;                  /* when a threshold last moved */
    bool (*show)(const ui_grid *grid); /* sends a frame before a slow command; may be NULL */
    char message[DS_MESSAGE_SIZE];     /* from the last command */
    ui_prompt prompt;
    ui_history history;
    ui_script script;
    bool mouse_off, pointing;     /* `pointing` from a press on the plot to the next press */
    const ds_scope *recipe_scope; /* that `reproduce` was last run for */
    ds_text subset_path;          /* where it described that scope, if it had to */
    ui_figure_size figure_size;
    ui_requests wanted;
    size_t n_visible;

    int width, height;
    bool drawn; /* the rest shows the current state and results */
    ui_grid grid;
    ui_hits hits, other_hits[UI_N_VIEWS]; /* the others by view */
    int most_scroll;
};

/* Starts reading `source`, which is borrowed. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_app_open(ui_app *app, const ds_source *source,
                                    const ds_study_config *config, const ds_options *options,
                                    ds_task *task);
void ui_app_close(ui_app *app);

/* reference.c. The states start with that of --reference. Returns false without memory. */
DS_MUST_CHECK bool ui_start_reference(ui_app *app, const ds_dataset *data);
extern const ui_command ui_reference_command;

/* What the explorer would start with, for drawing a scope without an app. */
ui_state ui_first_state(const ds_scope *scope);

void ui_app_set_display(ui_app *app, int width, int height, ui_theme theme);
static inline void ui_app_changed(ui_app *app)
{
    app->drawn = false;
}

/* Asks the study for what the state needs, and takes its answers.
 * Errors: those of loading, and DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_app_update(ui_app *app, ds_task *task);
/* Updates until all wanted work has ended. */
DS_MUST_CHECK ds_status ui_app_settle(ui_app *app, ds_task *task);

/* Brings the grid and hits up to date. In screen.c. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_app_draw(ui_app *app, ds_task *task);

#endif
