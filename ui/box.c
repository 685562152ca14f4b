#include "ui/box.h"

#include "ui/pick.h"
#include "ui/select.h"

#include <stdlib.h>

void ui_box_move_to(ui_box *box, int x, int y)
{
    const ui_rect area = box->hits->area;
    box->x = ui_clamp(x, area.x, area.x + area.width - 1);
    box->y = ui_clamp(y, area.y, area.y + area.height - 1);
}

static ui_rect cells_of(const ui_box *box)
{
    ui_rect cells = {ui_min(box->from_x, box->x), ui_min(box->from_y, box->y),
                     abs(box->x - box->from_x) + 1, abs(box->y - box->from_y) + 1};
    if (box->hits->columns)
        cells.y = box->hits->area.y, cells.height = box->hits->area.height;
    return cells;
}

/* A sample drawn over several columns has its spot in the middle one. */
static int32_t touched_row(const ui_box *box, int x)
{
    const int32_t row = box->hits->columns ? ui_hits_nearest(box->hits, x, 0) : UI_NO_ROW;
    return row != UI_NO_ROW && abs(box->hits->spots[row].x - x) <= box->hits->spots[row].reach
               ? row
               : UI_NO_ROW;
}

/* Counts the samples in the box, and marks them if `picked` is given. */
static size_t gather(const ui_box *box, bool *picked)
{
    ui_rect cells = cells_of(box);
    const int32_t first = touched_row(box, cells.x);
    const int32_t last = touched_row(box, cells.x + cells.width - 1);
    int end = cells.x + cells.width;
    if (first != UI_NO_ROW)
        cells.x = ui_min(cells.x, box->hits->spots[first].x);
    if (last != UI_NO_ROW)
        end = ui_max(end, box->hits->spots[last].x + 1);
    cells.width = end - cells.x;
    size_t n = 0;
    for (size_t row = 0; row < box->hits->n; row++) {
        const bool inside = ui_hits_within(box->hits, row, cells);
        n += inside;
        if (picked)
            picked[row] = inside;
    }
    return n;
}

static void outline(ui_grid *grid, int x, int y, uint32_t code)
{
    const ui_cell *cell = ui_grid_at(grid, x, y);
    const bool is_free = cell && (cell->code == ' ' || cell->style.ink == UI_FAINT);
    if (is_free && cell->style.paper == UI_PLAIN)
        ui_grid_put(grid, x, y, code, (ui_style){.ink = UI_ACCENT, .bold = true});
}

/* The frame lies just outside the box, and gives way to samples. */
static void draw_frame(ui_grid *grid, ui_rect cells)
{
    const int left = cells.x - 1, right = cells.x + cells.width;
    const int top = cells.y - 1, bottom = cells.y + cells.height;
    for (int x = cells.x; x < right; x++)
        outline(grid, x, top, U'─'), outline(grid, x, bottom, U'─');
    for (int y = cells.y; y < bottom; y++)
        outline(grid, left, y, U'│'), outline(grid, right, y, U'│');
    outline(grid, left, top, U'┌');
    outline(grid, right, top, U'┐');
    outline(grid, left, bottom, U'└');
    outline(grid, right, bottom, U'┘');
}

static void draw_range(ui_grid *grid, ui_rect cells)
{
    const ui_style style = {.ink = UI_ACCENT, .bold = true};
    ui_grid_fill(grid, (ui_rect){cells.x, cells.y, cells.width, 1}, U'▼', style);
    for (int y = cells.y; y < cells.y + cells.height; y++)
        outline(grid, cells.x - 1, y, U'│'), outline(grid, cells.x + cells.width, y, U'│');
}

void ui_draw_box(ui_app *app, ui_line *status)
{
    const ui_box *box = &app->box;
    if (!box->hits || box->pressed || box->hits->n == 0)
        return;
    const ui_rect cells = cells_of(box);
    (box->hits->columns ? draw_range : draw_frame)(&app->grid, cells);
    ui_cell *corner = ui_grid_at(&app->grid, box->x, box->hits->columns ? cells.y : box->y);
    if (corner && corner->code == ' ')
        corner->code = '+';
    if (corner)
        corner->style = (ui_style){.ink = UI_ACCENT, .bold = true, .reverse = true};
    *status = (ui_line){0};
    ui_line_add(status, UI_PLAIN, "%s in the %s", ui_samples(gather(box, NULL)).text,
                box->hits->columns ? "range" : "box");
}

static ds_status begin(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    DS_TRY(ui_app_draw(app, task));
    const ui_hits *hits = &app->hits;
    if (hits->n == 0)
        return ds_fail(task, DS_EUSAGE, "There is no plot to draw a box on");
    const int32_t row = ui_model_row(&app->model, app->state.cursor);
    const bool pointed = ui_hits_shows(hits, row);
    const int x = pointed ? hits->spots[row].x : hits->area.x + hits->area.width / 2;
    const int y = pointed ? hits->spots[row].y : hits->area.y + hits->area.height / 2;
    app->box = (ui_box){.hits = hits, .from_x = x, .from_y = y, .x = x, .y = y};
    app->state.cursor = -1;
    return DS_OK;
}

static ds_status move_corner(ui_app *app, const char *argument, int across, int down, ds_task *task)
{
    static const char *const words[] = {"left", "right", "up", "down", NULL};
    const int way = ui_choose_word(argument, words, 0, task), sign = way % 2 ? 1 : -1;
    ui_box *box = &app->box;
    if (way >= 0)
        ui_box_move_to(box, box->x + (way < 2) * sign * across, box->y + (way >= 2) * sign * down);
    return way < 0 ? DS_EUSAGE : DS_OK;
}

static ds_status step(ui_app *app, const char *argument, ds_task *task)
{
    return move_corner(app, argument, 1, 1, task);
}

static ds_status leap(ui_app *app, const char *argument, ds_task *task)
{
    return move_corner(app, argument, 8, 4, task);
}

static ds_status swap_corners(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    const ui_box old = app->box;
    app->box = (ui_box){.hits = old.hits, .from_x = old.x, .from_y = old.y};
    ui_box_move_to(&app->box, old.from_x, old.from_y);
    return DS_OK;
}

static ds_status pick_box(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    (void)argument;
    DS_TRY(ui_app_draw(app, task));
    gather(&app->box, picked);
    return DS_OK;
}

static ds_status take(ui_app *app, const char *argument, ds_task *task)
{
    const int mode = ui_choose_word(argument[0] ? argument : "add", ui_select_modes, 0, task);
    DS_TRY(mode < 0 ? DS_EUSAGE : ui_select_by(app, pick_box, "", (ui_select_mode)mode, task));
    app->box = (ui_box){0};
    return DS_OK;
}

static ds_status give_up(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    app->box = (ui_box){0};
    return DS_OK;
}

const ui_command ui_box_command = {
    .name = "box",
    .help = "Select with a box, or a range of columns",
    .hint = "box",
    .keys = {{.key = 'b'}},
    .run = begin,
};

const ui_command *const ui_box_commands[] = {
    &(const ui_command){.name = "corner",
                        .help = "Move the corner",
                        .hint = "stretch",
                        .keys = {UI_DIRECTION_KEYS},
                        .run = step},
    &(const ui_command){.name = "take",
                        .help = "Add those in the box to the selection, or remove them",
                        .hint = "add, remove",
                        .keys = {{UI_KEY_SPACE, "add", false},
                                 {UI_KEY_ENTER, "add", true},
                                 {'b', "add", true},
                                 {'x', "remove", false}},
                        .words = ui_select_modes,
                        .run = take},
    &(const ui_command){.name = "other-corner",
                        .help = "Move the opposite corner",
                        .hint = "other end",
                        .keys = {{.key = 'o'}},
                        .run = swap_corners},
    &(const ui_command){.name = "leap",
                        .help = "Move the corner further; so do the arrows with Shift",
                        .hint = "far",
                        .keys = {{'H', "left", false},
                                 {'J', "down", false},
                                 {'K', "up", false},
                                 {'L', "right", false},
                                 {UI_KEY_SHIFT_LEFT, "left", true},
                                 {UI_KEY_SHIFT_DOWN, "down", true},
                                 {UI_KEY_SHIFT_UP, "up", true},
                                 {UI_KEY_SHIFT_RIGHT, "right", true}},
                        .run = leap},
    &(const ui_command){.name = "back",
                        .help = "Give up the box",
                        .hint = "cancel",
                        .keys = {{.key = UI_KEY_ESCAPE}},
                        .run = give_up},
    NULL,
};
