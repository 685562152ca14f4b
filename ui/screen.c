#include "ui/screen.h"

#include "ui/inspector.h"

/* Draws a view without parts, and gives its caption. */
static bool draw_view(ui_app *app, ui_view_id view, ui_window window, ui_rect rect, ui_hits *hits,
                      ui_line *caption)
{
    ui_scene scene = ui_view_scene(view, &app->model, &app->state, window);
    const bool drawn = ui_render(&scene, &app->grid, rect, app->state.points, hits);
    *caption = scene.caption;
    if (hits->n && hits->listed.end < scene.table.n_rows && !scene.n_panels) {
        ui_line_break(caption);
        ui_line_add(caption, UI_MUTED, "%zu in sight", hits->listed.end - hits->listed.first);
    }
    if (hits->n && hits->columns) {
        const ui_positions shown = ui_crop_positions(window.x, hits->n);
        const double crowding = (double)(shown.end - shown.first) / hits->area.width;
        ui_line more = *caption;
        ui_line_break(&more);
        ui_line_add(&more, UI_MUTED, "about %.0f samples a column", crowding);
        if (crowding > 1.5 && ui_line_width(&app->grid, &more) <= rect.width)
            *caption = more;
        if (hits->n_hidden_groups) {
            *caption = (ui_line){0};
            ui_line_add(caption, UI_WARNING,
                        "%zu small groups have no column at this width and zoom",
                        hits->n_hidden_groups);
        }
    }
    ui_scene_free(&scene);
    return drawn;
}

static bool shows_imports(const ui_app *app, ui_view_id view)
{
    ui_requests needs = {0};
    ui_views[view]->needs(&app->state, &needs);
    return ui_model_imported(&app->model, needs.at[0].analysis, app->state.k);
}

static void draw_part_title(ui_app *app, ui_view_id view, ui_rect tile)
{
    ui_line title = {0};
    ui_line_strong(&title, UI_ACCENT, "%c ", ui_views[view]->key);
    ui_line_strong(&title, UI_PLAIN, "%s ", ui_views[view]->title);
    if (shows_imports(app, view))
        ui_line_add(&title, UI_MUTED, "(imported) ");
    ui_grid_fill(&app->grid, (ui_rect){tile.x, tile.y, tile.width, 1}, U'─', ui_ink(UI_FAINT));
    const int used = ui_grid_line(&app->grid, tile.x, tile.y, tile.width, &title);
    ui_grid_link(&app->grid, (ui_rect){tile.x, tile.y, used, 1}, "view %s", ui_views[view]->name);
}

/* Without genotypes, a view that no file can ever fill gives up its place. */
static int choose_parts(const ui_app *app, const ui_view *view, ui_view_id *parts)
{
    const ds_dataset *data = app->model.scope->data;
    int n = 0;
    for (size_t i = 0; i < view->n_parts; i++) {
        const bool is_last_hope = n == 0 && i + 1 == view->n_parts;
        if (ds_has_genotypes(data) || shows_imports(app, view->parts[i]) || is_last_hope)
            parts[n++] = view->parts[i];
    }
    return n;
}

/* Two to a row. The caption is the last one's. */
static bool draw_parts(ui_app *app, const ui_view *view, ui_rect rect, ui_line *caption)
{
    ui_view_id parts[UI_N_VIEWS];
    const int n = choose_parts(app, view, parts);
    const int rows = (n + 1) / 2, gap = rect.height > 30, half = (rect.width - 2) / 2;
    bool drawn = true;
    for (int i = 0; i < n; i++) {
        const int top = (rect.height + gap) * (i / 2) / rows,
                  bottom = (rect.height + gap) * (i / 2 + 1) / rows - gap;
        ui_rect tile = {rect.x + i % 2 * (rect.width - half), rect.y + top,
                        i % 2 == 0 && i + 1 == n ? rect.width : half, bottom - top};
        draw_part_title(app, parts[i], tile);
        tile.y++, tile.height--;
        drawn &= draw_view(app, parts[i], (ui_window){0}, tile,
                           i == 0 ? &app->hits : &app->other_hits[parts[i]], caption);
    }
    return drawn;
}

/* The caption and `app->hits` are those of the view with the focus. */
static bool draw_panes(ui_app *app, ui_rect rect, ui_line *caption)
{
    const ui_state *state = &app->state;
    const int half = (rect.width - 2) / 2;
    bool drawn = true;
    for (int side = 0; side < 2; side++) {
        const ui_view_id view = state->panes[side];
        const bool focused = side == state->focus;
        ui_rect tile = {rect.x + side * (rect.width - half), rect.y, half, rect.height};
        ui_line unused;
        draw_part_title(app, view, tile);
        for (int x = tile.x; focused && x < tile.x + half; x++)
            if (ui_grid_at(&app->grid, x, tile.y)->style.ink == UI_FAINT)
                ui_grid_put(&app->grid, x, tile.y, U'━', ui_ink(UI_ACCENT));
        tile.y++, tile.height--;
        drawn &=
            draw_view(app, view, state->windows[view], tile,
                      focused ? &app->hits : &app->other_hits[view], focused ? caption : &unused);
    }
    return drawn;
}

static void draw_reading(ui_app *app, ui_rect body)
{
    ui_line bar = {0};
    ui_add_progress(app, 30, &bar);
    const int width = ui_line_width(&app->grid, &bar), y = body.y + body.height / 2;
    const int x = body.x + (body.width - width) / 2;
    ui_grid_text(&app->grid, x, y - 1, width, "Reading genotypes", ui_ink(UI_PLAIN));
    ui_grid_line(&app->grid, x, y, width, &bar);
}

/* Draws between the tabs and the footer: the body, then a line of status. */
static bool draw_body(ui_app *app, ui_rect body)
{
    const ui_state *state = &app->state;
    const ui_view *view = ui_views[state->view];
    ui_line status = {0}, readout = {0};
    bool drawn = true;
    body.height--;
    if (state->page != UI_PLOT_PAGE) {
        app->most_scroll = (state->page == UI_OPTIONS_PAGE     ? ui_draw_options
                            : state->page == UI_INSPECTOR_PAGE ? ui_draw_inspector_page
                                                               : ui_draw_page)(app, body);
        if (state->scroll < app->most_scroll)
            ui_line_add(&status, UI_MUTED, " ↓ more");
    } else if (!app->model.scope) {
        draw_reading(app, body);
    } else {
        ui_rect plot = ui_draw_inspector_beside(app, body);
        if (state->view == UI_OVERVIEW)
            plot = ui_draw_losses(app, plot);
        drawn = view->n_parts      ? draw_parts(app, view, plot, &status)
                : ui_is_split(app) ? draw_panes(app, plot, &status)
                                   : draw_view(app, state->view, state->windows[state->view], plot,
                                               &app->hits, &status);
        if (ui_describe_cursor(app, &readout))
            status = readout;
        ui_draw_box(app, &status);
    }
    if (app->message[0]) {
        status = (ui_line){0};
        ui_line_add(&status, UI_WARNING, "%s", app->message);
    }
    ui_grid_line(&app->grid, body.x, body.y + body.height, body.width, &status);
    return drawn;
}

ds_status ui_app_draw(ui_app *app, ds_task *task)
{
    if (app->drawn)
        return DS_OK;
    app->hits.n = 0;
    for (size_t view = 0; view < UI_N_VIEWS; view++)
        app->other_hits[view].n = 0;
    app->grid.theme.light = app->state.light;
    if (!ui_grid_reset(&app->grid, app->width, app->height))
        return ds_no_memory(task, "the screen");
    app->drawn = true;
    if (app->width < UI_MIN_WIDTH || app->height < UI_MIN_HEIGHT) {
        char message[48];
        snprintf(message, sizeof message, "Too small: %dx%d is needed", UI_MIN_WIDTH,
                 UI_MIN_HEIGHT);
        ui_render_message(&app->grid, (ui_rect){0, 0, app->width, app->height}, message);
        return DS_OK;
    }
    ui_rect body = {1, 1, app->width - 2, app->height - 1};
    ui_draw_header(app, 0);
    if (!app->printing) {
        ui_draw_tabs(app, UI_TABS_ROW);
        ui_draw_footer(app, app->height - 1);
        body.y++, body.height -= 2;
    }
    if (app->height >= 36)
        body.y++, body.height--;
    if (!draw_body(app, body))
        return ds_no_memory(task, "the plot");
    if (app->prompt.sign)
        ui_draw_prompt(app, app->height - 1);
    return DS_OK;
}
