/* The event loop. */
#include "ui/app.h"
#include "ui/terminal.h"

static void fit_display(ui_app *app, const ui_display *display)
{
    const ui_rect size = ui_terminal_size();
    ui_app_set_display(app, display->width ? ui_min((int)display->width, size.width) : size.width,
                       display->height ? ui_min((int)display->height, size.height) : size.height,
                       ui_terminal_theme());
}

/* Each wake takes every waiting key and then sends one frame. */
static ds_status run(ui_app *app, const ui_display *display, ds_task *task)
{
    do {
        fit_display(app, display);
        for (int key; !app->quitting && (key = ui_terminal_key()) != 0;)
            ui_press(app, key);
        if (app->quitting)
            break;
        DS_TRY(ui_app_update(app, task));
        DS_TRY(ui_app_draw(app, task));
        ui_terminal_show(&app->grid);
    } while (ui_terminal_wait());
    return DS_OK;
}

ds_status ui_explore(const ds_source *source, const ds_study_config *config,
                     const ds_options *options, const ui_display *display, ds_task *task)
{
    DS_TRY(ui_terminal_open(display, task));
    ds_study_config live = *config;
    live.previews = true;
    live.wake = ui_terminal_wake;
    ui_app app = {0};
    ds_status status = ui_app_open(&app, source, &live, options, task);
    if (status == DS_OK)
        status = run(&app, display, task);
    /* The shell gets its screen back without waiting for the worker to stop. */
    ui_terminal_leave();
    ui_app_close(&app);
    ui_terminal_close();
    return status;
}
