/* The cursor, zoom and pan of every view, from where the last drawing put the samples. */
#include "ui/app.h"

#include <string.h>

static const char *const directions[] = {"left", "right", "up", "down", NULL};
static const int across[] = {-1, 1, 0, 0}, down[] = {0, 0, -1, 1};

/* Zooming stops at this many samples on an axis, and at this share of a scatter plot's range. */
static const double FEWEST_SAMPLES = 6, LEAST_SPAN = 1.0 / 1024;

static ds_status need_hits(ui_app *app, ds_task *task)
{
    DS_TRY(ui_app_draw(app, task));
    return app->hits.n ? DS_OK : ds_fail(task, DS_EUSAGE, "Nothing is plotted yet");
}

static ui_window *window_of(ui_app *app)
{
    return &app->state.windows[app->state.view];
}

static int32_t cursor_row(const ui_app *app)
{
    return ui_model_row(&app->model, app->state.cursor);
}

/* A cursor that is hidden or out of sight first comes to the middle, and goes no further. */
static bool summon_cursor(ui_app *app)
{
    const ui_hits *hits = &app->hits;
    if (ui_hits_shows(hits, cursor_row(app)))
        return false;
    const int32_t row = ui_hits_nearest(hits, hits->area.x + hits->area.width / 2,
                                        hits->area.y + hits->area.height / 2);
    if (row != UI_NO_ROW)
        app->state.cursor = (int32_t)app->model.scope->samples[row];
    return true;
}

void ui_go_to(ui_app *app, int32_t row)
{
    if (row == UI_NO_ROW)
        return;
    app->state.cursor = (int32_t)app->model.scope->samples[row];
    if (ui_hits_shows(&app->hits, row) || !app->hits.n || !app->hits.spots[row].placed)
        return;
    ui_crop_reveal(&window_of(app)->x, app->hits.spots[row].u);
    ui_crop_reveal(&window_of(app)->y, app->hits.spots[row].v);
}

static ds_status move(ui_app *app, const char *argument, ds_task *task)
{
    const int way = ui_choose_word(argument, directions, 0, task);
    DS_TRY(way < 0 ? DS_EUSAGE : need_hits(app, task));
    if (!summon_cursor(app))
        ui_go_to(app, ui_hits_step(&app->hits, cursor_row(app), across[way], down[way]));
    return DS_OK;
}

static ds_status choose_sample(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(need_hits(app, task));
    const int step = (strcmp(argument, "next") == 0) - (strcmp(argument, "previous") == 0);
    if (step) {
        if (!summon_cursor(app))
            ui_go_to(app, ui_hits_sibling(&app->hits, cursor_row(app), step));
        return DS_OK;
    }
    const ds_names *ids = &app->model.scope->data->samples.ids;
    const int32_t row = ui_model_row(&app->model, ds_names_find(ids, argument));
    if (row == UI_NO_ROW)
        return ds_fail(task, DS_EUSAGE, "There is no sample '%s'", argument);
    ui_go_to(app, row);
    return DS_OK;
}

static ds_status zoom(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"in", "out", "all", NULL};
    static const double factors[] = {0.5, 2, 1e9};
    const int way = ui_choose_word(argument, words, -1, task);
    DS_TRY(way < 0 ? DS_EUSAGE : need_hits(app, task));
    const ui_hits *hits = &app->hits;
    ui_window *window = window_of(app);
    /* Zooming in on the middle of a scatter plot would often find nobody there. */
    if (way == 0 && !hits->columns)
        summon_cursor(app);
    const ui_spot middle = {.u = (float)(window->x.before + ui_crop_span(window->x) / 2),
                            .v = (float)(window->y.before + ui_crop_span(window->y) / 2)};
    const int32_t row = cursor_row(app);
    const ui_spot *centre = ui_hits_shows(hits, row) ? &hits->spots[row] : &middle;
    ui_crop_zoom(&window->x, factors[way], centre->u,
                 hits->columns ? FEWEST_SAMPLES / (double)hits->n : LEAST_SPAN);
    if (!hits->columns)
        ui_crop_zoom(&window->y, factors[way], centre->v, LEAST_SPAN);
    return DS_OK;
}

static void zoom_about(ui_crop *crop, double factor, double share, double least)
{
    const double span = ui_crop_span(*crop), along = (share - crop->before) / span;
    const double next = ds_clamp(span * factor, least < 1 ? least : 1, 1);
    ui_crop_zoom(crop, factor, share + (0.5 - along) * next, least);
}

void ui_zoom_at(ui_app *app, int x, int y, bool in)
{
    const ui_hits *hits = &app->hits;
    ui_window *window = window_of(app);
    const double factor = in ? 0.75 : 1 / 0.75;
    const double right = (x - hits->area.x + 0.5) / hits->area.width;
    const double up = 1 - (y - hits->area.y + 0.5) / hits->area.height;
    const int32_t row = ui_hits_nearest(hits, x, y);
    if (ui_views[app->state.view]->n_parts)
        return;
    if (hits->columns && row != UI_NO_ROW) {
        zoom_about(&window->x, factor, hits->spots[row].u, FEWEST_SAMPLES / (double)hits->n);
    } else if (!hits->columns) {
        zoom_about(&window->x, factor, window->x.before + right * ui_crop_span(window->x),
                   LEAST_SPAN);
        zoom_about(&window->y, factor, window->y.before + up * ui_crop_span(window->y), LEAST_SPAN);
    }
}

static ds_status pan(ui_app *app, const char *argument, ds_task *task)
{
    const int way = ui_choose_word(argument, directions, 0, task);
    ui_window *window = window_of(app);
    if (way < 0)
        return DS_EUSAGE;
    if (ui_crop_span(window->x) == 1)
        return ds_fail(task, DS_EUSAGE, "Everything is in view. Press + to zoom in");
    ui_crop_pan(&window->x, across[way] / 4.0);
    ui_crop_pan(&window->y, -down[way] / 4.0);
    return DS_OK;
}

static void offer_samples(ui_app *app, ui_completions *completions)
{
    const ds_scope *scope = app->model.scope;
    completions->start = 0;
    for (size_t row = 0; row < scope->n_samples; row++)
        ui_offer(completions, scope->data->samples.ids.at[scope->samples[row]]);
}

const ui_command ui_move_command = {
    .name = "move",
    .help = "Move the cursor from sample to sample",
    .hint = "move",
    .keys = {UI_DIRECTION_KEYS},
    .run = move,
};

const ui_command ui_move_along_command = {
    .name = "move",
    .help = "Move the cursor a column",
    .hint = "move",
    .keys = {{UI_KEY_LEFT, "left", false},
             {UI_KEY_RIGHT, "right", false},
             {'h', "left", true},
             {'l', "right", true}},
    .run = move,
};

const ui_command ui_sample_command = {
    .name = "sample",
    .help = "Step through the samples under the cursor",
    .keys = {{',', "previous", false}, {'.', "next", false}},
    .usage = "ID",
    .complete = offer_samples,
    .run = choose_sample,
};

const ui_command ui_zoom_command = {
    .name = "zoom",
    .help = "Zoom in at the cursor, out, or out to everything",
    .hint = "zoom",
    .keys = {{'+', "in", false}, {'=', "in", true}, {'-', "out", false}, {'z', "all", true}},
    .run = zoom,
};

const ui_command ui_pan_command = {
    .name = "pan",
    .help = "Pan; so do the arrows with Shift",
    .keys = {{'H', "left", false},
             {'J', "down", false},
             {'K', "up", false},
             {'L', "right", false},
             {UI_KEY_SHIFT_LEFT, "left", true},
             {UI_KEY_SHIFT_DOWN, "down", true},
             {UI_KEY_SHIFT_UP, "up", true},
             {UI_KEY_SHIFT_RIGHT, "right", true}},
    .run = pan,
};

const ui_command ui_pan_along_command = {
    .name = "pan",
    .help = "Pan; so do the arrows with Shift",
    .keys = {{'H', "left", false},
             {'L', "right", false},
             {UI_KEY_SHIFT_LEFT, "left", true},
             {UI_KEY_SHIFT_RIGHT, "right", true}},
    .run = pan,
};
