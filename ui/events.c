/* Where keys, pasted text and the mouse go. */
#include "ui/inspector.h"
#include "ui/screen.h"

enum { WHEEL_ROWS = 3 };

static void route_mouse(ui_app *app, ui_mouse mouse)
{
    const bool starts = mouse.action != UI_MOUSE_DRAG && mouse.action != UI_MOUSE_RELEASE;
    const bool wheel = starts && mouse.action != UI_MOUSE_PRESS;
    ds_task task = {0};
    if (starts)
        app->pointing = false;
    if (mouse.action == UI_MOUSE_PRESS && mouse.y == UI_TABS_ROW) {
        char line[64];
        const int view = ui_tab_at(app, mouse.x);
        snprintf(line, sizeof line, "view %s", ui_views[view < 0 ? 0 : view]->name);
        if (view >= 0)
            ui_execute(app, line);
    } else if (app->state.page != UI_PLOT_PAGE) {
        for (int i = 0; wheel && i < WHEEL_ROWS; i++)
            ui_execute(app, mouse.action == UI_MOUSE_WHEEL_UP ? "scroll up" : "scroll down");
    } else if (app->model.scope && (starts || app->pointing)) {
        if (starts && ui_is_split(app) &&
            (mouse.x >= (app->width - ui_inspector_width(app)) / 2) != app->state.focus)
            ui_execute(app, "focus");
        app->pointing = !wheel;
        /* A drag moves no sample, so the hits of its press still hold. */
        if (mouse.action == UI_MOUSE_DRAG || ui_app_draw(app, &task) == DS_OK)
            ui_point(app, mouse);
    }
}

/* Any other key would change what the lines to come work on. */
static void interrupt_script(ui_app *app, int key)
{
    if (key == UI_KEY_INTERRUPT || key == UI_KEY_ESCAPE) {
        ui_script_stop(&app->script);
        ui_app_changed(app);
        snprintf(app->message, sizeof app->message, "The script was stopped before line %llu",
                 (unsigned long long)app->script.line);
    }
    app->quitting = key == 'q';
}

void ui_handle(ui_app *app, ui_event event)
{
    if (app->script.playing)
        interrupt_script(app, event.kind == UI_KEY_EVENT ? event.key : 0);
    else if (event.kind == UI_KEY_EVENT)
        ui_press(app, event.key);
    else if (event.kind == UI_PASTE_EVENT)
        ui_prompt_paste(app, event.key);
    else if (event.kind == UI_MOUSE_EVENT && !app->prompt.sign && ui_wants_mouse(app))
        route_mouse(app, event.mouse);
}

bool ui_wants_mouse(const ui_app *app)
{
    /* That page is there to be copied from. */
    return !app->mouse_off && app->state.page != UI_RECIPE_PAGE;
}

static const char *const switch_words[] = {"on", "off", NULL};

static ds_status switch_mouse(ui_app *app, const char *argument, ds_task *task)
{
    const int off = ui_choose_word(argument, switch_words, app->mouse_off, task);
    if (off < 0)
        return DS_EUSAGE;
    app->mouse_off = off;
    ds_note(task, off ? "The mouse selects text to copy" : "The mouse points at samples");
    return DS_OK;
}

const ui_command ui_mouse_command = {
    .name = "mouse",
    .help = "Give the mouse to the terminal, or take it back",
    .keys = {{.key = 'M'}},
    .words = switch_words,
    .setting = true,
    .run = switch_mouse,
};
