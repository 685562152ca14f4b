/* What the mouse does: it follows links, picks samples, draws boxes and zooms. */
#include "ui/app.h"

#include <stdlib.h>

/* A click this many columns from a point, or one row, still means it. */
enum { CLICK_REACH = 2 };
enum { WHEEL_ROWS = 3 };

/* The plot that holds a cell, or NULL. */
static const ui_hits *plot_at(const ui_app *app, int x, int y)
{
    if (app->hits.n && ui_rect_has(app->hits.area, x, y))
        return &app->hits;
    for (size_t i = 0; i < DS_COUNT(app->other_hits); i++)
        if (app->other_hits[i].n && ui_rect_has(app->other_hits[i].area, x, y))
            return &app->other_hits[i];
    return NULL;
}

static void run_link(ui_app *app, const char *link)
{
    char line[UI_LINE_SIZE];
    snprintf(line, sizeof line, "%s", link);
    ui_execute(app, line);
}

/* Takes everyone in the cell or column, and puts the cursor on one of them. */
static void click(ui_app *app, ui_mouse mouse)
{
    ui_box *box = &app->box;
    const int32_t row = ui_hits_nearest(box->hits, box->x, box->y);
    const ui_spot *spot = row == UI_NO_ROW ? NULL : &box->hits->spots[row];
    const bool near = spot && (box->hits->columns ||
                               ((box->hits->listed.end || abs(spot->x - box->x) <= CLICK_REACH) &&
                                abs(spot->y - box->y) <= 1));
    app->state.cursor = near ? (int32_t)app->model.scope->samples[row] : -1;
    if (near) {
        box->from_x = box->x = spot->x;
        box->from_y = box->y = spot->y;
    }
    box->pressed = false;
    ui_execute(app, mouse.modified ? "take toggle" : "take only");
}

static void release(ui_app *app, ui_mouse mouse)
{
    const char *link = ui_grid_link_at(&app->grid, mouse.x, mouse.y);
    if (app->box.hits && app->box.dragged)
        ui_execute(app, mouse.modified ? "take add" : "take only");
    else if (app->box.hits && app->box.pressed && link)
        app->box = (ui_box){0}, run_link(app, link);
    else if (app->box.hits && app->box.pressed)
        click(app, mouse);
    app->box = (ui_box){0};
}

static void press(ui_app *app, const ui_hits *hits, ui_mouse mouse)
{
    const char *link = ui_grid_link_at(&app->grid, mouse.x, mouse.y);
    app->message[0] = '\0';
    app->box = (ui_box){hits, mouse.x, mouse.y, mouse.x, mouse.y, .pressed = true};
    /* On a plot, a drag may start on a link too. */
    if (!hits && link)
        run_link(app, link);
}

/* A table scrolls instead of zooming. */
static void turn_wheel(ui_app *app, ui_mouse mouse)
{
    const bool up = mouse.action == UI_MOUSE_WHEEL_UP, table = app->hits.listed.end > 0;
    for (int i = 0; table && i < WHEEL_ROWS; i++)
        ui_execute(app, up ? "move up" : "move down");
    if (!table)
        ui_zoom_at(app, mouse.x, mouse.y, up);
}

void ui_point(ui_app *app, ui_mouse mouse)
{
    const ui_hits *hits = plot_at(app, mouse.x, mouse.y);
    ui_box *box = &app->box;
    if (mouse.action == UI_MOUSE_PRESS) {
        press(app, hits, mouse);
    } else if (mouse.action == UI_MOUSE_RELEASE) {
        release(app, mouse);
    } else if (mouse.action == UI_MOUSE_DRAG && box->hits && (box->pressed || box->dragged)) {
        ui_box_move_to(box, mouse.x, mouse.y);
        box->dragged |= box->x != box->from_x || box->y != box->from_y;
        box->pressed = !box->dragged;
    } else if (mouse.action != UI_MOUSE_DRAG && hits == &app->hits && !box->hits) {
        turn_wheel(app, mouse);
    }
    ui_app_changed(app);
}
