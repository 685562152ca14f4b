/* Two views side by side. */
#include "ui/screen.h"

#include <string.h>

enum { LEAST_WIDTH = 120 };

void ui_follow_view(ui_state *state)
{
    if (!state->split || ui_views[state->view]->n_parts)
        return;
    state->focus ^= state->view == state->panes[!state->focus];
    state->panes[state->focus] = state->view;
}

void ui_go_to_view(ui_state *state, ui_view_id view)
{
    if (view != state->view)
        state->page = UI_PLOT_PAGE;
    state->view = view;
    ui_follow_view(state);
}

bool ui_is_split(const ui_app *app)
{
    return app->state.split && app->width >= LEAST_WIDTH && !ui_views[app->state.view]->n_parts;
}

static void offer_partners(ui_app *app, ui_completions *completions)
{
    for (ui_view_id view = 0; view < UI_N_VIEWS; view++)
        if (view != app->state.view && !ui_views[view]->n_parts)
            ui_offer(completions, ui_views[view]->name);
    ui_offer(completions, "off");
}

static ds_status split(ui_app *app, const char *argument, ds_task *task)
{
    ui_state *state = &app->state;
    if (strcmp(argument, "off") == 0 || (!argument[0] && ui_is_split(app))) {
        state->split = false;
        return DS_OK;
    }
    if (app->width < LEAST_WIDTH)
        return ds_fail(task, DS_EUSAGE, "Two views need %d columns; there are %d", LEAST_WIDTH,
                       app->width);
    if (ui_views[state->view]->n_parts)
        state->view = strcmp(argument, ui_pca_view.name) == 0 ? UI_ADMIXTURE : UI_PCA;
    ui_view_id partner = state->view == UI_PCA ? UI_ADMIXTURE : UI_PCA;
    if (argument[0])
        DS_TRY(ui_choose_view(argument, &partner, task));
    if (partner == state->view || ui_views[partner]->n_parts)
        return ds_fail(task, DS_EUSAGE, "Name another single view to put beside this one");
    state->split = true;
    state->page = UI_PLOT_PAGE;
    state->panes[!state->focus] = partner;
    return DS_OK;
}

static ds_status move_focus(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const sides[] = {"left", "right", NULL};
    if (!ui_is_split(app))
        return ds_fail(task, DS_EUSAGE, "There is one view. Press | for two");
    const int side = ui_choose_word(argument, sides, app->state.focus, task);
    if (side >= 0)
        ui_go_to_view(&app->state, app->state.panes[side]);
    return side < 0 ? DS_EUSAGE : DS_OK;
}

const ui_command ui_split_command = {
    .name = "split",
    .help = "Two views side by side, or one again",
    .keys = {{.key = '|'}},
    .usage = "[VIEW|off]",
    .complete = offer_partners,
    .setting = true,
    .run = split,
};

const ui_command ui_focus_command = {
    .name = "focus",
    .help = "Work in the other of two views",
    .hint = "other view",
    .keys = {{.key = 'w'}},
    .words = (const char *const[]){"left", "right", NULL},
    .matters = ui_is_split,
    .setting = true,
    .run = move_focus,
};
