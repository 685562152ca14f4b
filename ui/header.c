/* The header: the data and the way down through them, the counts, and the running step. */
#include "ui/screen.h"

#include <string.h>

enum { LEAST_CRUMB = 12, ARROW = 3, BRAND = 11 };

static void describe_activity(const ui_app *app, ui_line *line)
{
    if (app->activity.paused) {
        ui_line_add(line, UI_WARNING, "paused: R resumes");
    } else if (app->activity.busy) {
        if (app->width >= 64 || (!app->state.selection && !app->state.drill))
            ui_line_add(line, UI_PLAIN, "%s ", app->activity.label);
        ui_add_progress(app, app->width < 100 ? 5 : 12, line);
    } else if (app->model.scope) {
        ui_line_add(line, UI_MUTED, "ready");
    }
}

static const char *data_name(const ui_app *app)
{
    if (app->model.scope)
        return app->model.scope->data->name;
    const char *path = app->source->paths[0];
    return ds_base_name(path);
}

/* The name of the step that lies `up` steps above the current one. */
static const char *crumb(const ui_app *app, size_t up)
{
    const ui_drill *drill = app->state.drill;
    for (; up > 0 && drill; up--)
        drill = drill->parent;
    return drill ? drill->name : data_name(app);
}

static int crumbs_width(ui_app *app, size_t n, int longest)
{
    int width = -ARROW;
    for (size_t up = 0; up < n; up++)
        width += ARROW + ui_min(ui_text_width(&app->grid, crumb(app, up)), longest);
    return width;
}

/* Long names are shortened first, and then the earliest steps are left out. */
static int draw_crumbs(ui_app *app, int x, int y, int room)
{
    ui_grid *grid = &app->grid;
    const size_t n_steps = ui_drill_depth(app->state.drill) + 1;
    const int start = x;
    size_t n = n_steps;
    int longest = room;
    while (longest > LEAST_CRUMB && crumbs_width(app, n, longest) > room)
        longest--;
    while (n > 1 && crumbs_width(app, n, longest) + (n < n_steps ? 1 + ARROW : 0) > room)
        n--;
    for (size_t up = n + (n < n_steps && room > 8); up-- > 0;) {
        const ui_style style = {.ink = up ? UI_MUTED : UI_PLAIN, .bold = up == 0};
        const int used = ui_grid_text(grid, x, y, ui_min(up ? longest : room, start + room - x),
                                      up == n ? "…" : crumb(app, up), style);
        if (up)
            ui_grid_link(grid, (ui_rect){x, y, used, 1}, "up %zu", up == n ? n_steps - 1 : up);
        x += used;
        if (up)
            x += ui_grid_text(grid, x, y, ARROW, " › ", ui_ink(UI_ACCENT));
    }
    return x - start;
}

static ui_line count_samples(const ui_app *app, bool roomy)
{
    const ds_scope *scope = app->model.scope;
    ui_line line = {0};
    if (scope && app->state.drill)
        ui_line_add(&line, UI_MUTED, "  %s of %s", ds_count(scope->n_samples).text,
                    roomy ? ui_samples(scope->data->samples.n).text
                          : ds_count(scope->data->samples.n).text);
    else if (scope)
        ui_line_add(&line, UI_MUTED, "  %s", ui_samples(scope->n_samples).text);
    if (scope && scope->is_reference)
        ui_line_add(&line, UI_ACCENT, roomy ? " · reference of %s" : " · ref %s",
                    ds_count(ui_model_reference_size(&app->model)).text);
    return line;
}

/* The markers and the program's name give way first, and the counts of samples last. */
void ui_draw_header(ui_app *app, int y)
{
    ui_grid *grid = &app->grid;
    const ds_dataset *data = app->model.scope ? app->model.scope->data : NULL;
    ui_line activity = {0}, counts = count_samples(app, app->width >= 72);
    char selected[48] = "";
    if (!app->printing)
        describe_activity(app, &activity);
    if (app->state.selection)
        snprintf(selected, sizeof selected, " %s selected ",
                 ds_count(app->state.selection->count).text);
    const int busy = ui_line_width(grid, &activity), badge = (int)strlen(selected);
    const int end = app->width - 2 - busy - (badge ? badge + 2 : 0);
    ui_grid_line(grid, app->width - 1 - busy, y, busy, &activity);

    const int crumbs = crumbs_width(app, ui_drill_depth(app->state.drill) + 1, app->width);
    const int needed = app->state.drill || app->state.reference || badge ? crumbs : 0;
    ui_line fuller = counts;
    if (data && !ds_has_genotypes(data))
        ui_line_add(&fuller, UI_MUTED, " · no genotypes");
    else if (data)
        ui_line_add(&fuller, UI_MUTED, " · %s markers", ds_count(data->markers.n).text);
    if (end >= 48 && end - ui_line_width(grid, &fuller) > needed + (needed ? BRAND : 0))
        counts = fuller;
    const int room = end - ui_line_width(grid, &counts);
    int x = 1;
    if (room >= ui_max(18, 1 + BRAND + needed))
        x += 2 +
             ui_grid_text(grid, x, y, end, "demescope", (ui_style){.ink = UI_ACCENT, .bold = true});
    x += draw_crumbs(app, x, y, room - x);
    x += ui_grid_line(grid, x, y, end - x, &counts);
    ui_grid_text(grid, x + 2, y, badge, selected, (ui_style){.bold = true, .reverse = true});
}
