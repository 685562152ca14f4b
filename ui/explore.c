/* The event loop. */
#include "ui/screen.h"
#include "ui/terminal.h"
#include "ui/thresholds.h"

/* While the size stays, commands can use the last drawing. */
static void fit_display(ui_app *app, const ui_display *display)
{
    const ui_rect size = ui_terminal_size();
    const int width = display->width ? ui_min((int)display->width, size.width) : size.width;
    const int height = display->height ? ui_min((int)display->height, size.height) : size.height;
    if (width != app->width || height != app->height)
        ui_app_set_display(app, width, height, ui_terminal_theme());
}

/* Most wakes bring only progress. Drawing the plot again for those would keep keys waiting. */
static ds_status catch_up(ui_app *app, ds_task *task)
{
    const bool drawn = app->drawn && app->model.scope && app->width >= UI_MIN_WIDTH &&
                       app->height >= UI_MIN_HEIGHT;
    const uint64_t n_changes = app->model.n_changes;
    const ds_activity before = app->activity;
    DS_TRY(ui_app_update(app, task));
    if (!drawn || n_changes != app->model.n_changes || before.busy != app->activity.busy ||
        before.paused != app->activity.paused)
        return ui_app_draw(app, task);
    app->drawn = true;
    ui_grid_fill(&app->grid, (ui_rect){0, 0, app->width, 1}, ' ', ui_ink(UI_PLAIN));
    ui_draw_header(app, 0);
    return DS_OK;
}

/* Each wake takes every waiting key and then sends one frame. */
static ds_status run(ui_app *app, const ui_display *display, ds_task *task)
{
    do {
        fit_display(app, display);
        app->at_keyboard = true;
        for (ui_event event; !app->quitting && (event = ui_terminal_event(app->prompt.sign)).kind;)
            ui_handle(app, event);
        app->at_keyboard = false;
        ui_end_nudge_if_still(app);
        DS_TRY(ui_script_advance(app, task));
        if (app->quitting)
            break;
        DS_TRY(catch_up(app, task));
        ui_terminal_capture_mouse(ui_wants_mouse(app));
        if (!ui_terminal_show(&app->grid))
            return ds_no_memory(task, "the screen");
    } while (ui_terminal_wait(app->state.nudge.option ? 0.1 : ui_save_soon(app)));
    return DS_OK;
}

ds_status ui_explore(const ds_source *source, const ds_study_config *config,
                     const ds_options *options, const ui_display *display, ds_task *task)
{
    DS_TRY(ui_terminal_open(display, task));
    ds_study_config live = *config;
    live.previews = true;
    live.wake = ui_terminal_wake;
    ui_app app = {.remembers = true, .show = ui_terminal_show, .figure_size = display->figure};
    ds_status status = ui_script_open(&app.script, display->script, task);
    if (status == DS_OK)
        status = ui_app_open(&app, source, &live, options, task);
    if (status == DS_OK)
        status = run(&app, display, task);
    ui_save_now(&app);
    /* The shell gets its screen back without waiting for the worker to stop. */
    ui_terminal_leave();
    ui_app_close(&app);
    ui_terminal_close();
    return status;
}
