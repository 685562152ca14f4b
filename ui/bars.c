/* The header, the tabs and the footer of keys. */
#include "ui/screen.h"
#include "ui/select.h"

#include <math.h>
#include <string.h>

void ui_add_progress(const ui_app *app, size_t width, ui_line *line)
{
    const double fraction = ds_clamp(app->activity.fraction, 0, 1);
    const size_t filled = (size_t)lround(fraction * (double)width);
    const char *empty = app->grid.theme.depth < UI_256_COLORS || app->grid.theme.ascii ? "─" : "━";
    for (size_t i = 0; i < width; i++)
        ui_line_add(line, i < filled ? UI_ACCENT : UI_FAINT, "%s", i < filled ? "━" : empty);
    ui_line_add(line, UI_MUTED, " %2.0f%%", floor(fmin(100 * fraction, 99)));
}

static int draw_right(ui_app *app, int y, const ui_line *line)
{
    const int width = ui_line_width(&app->grid, line);
    return ui_grid_line(&app->grid, app->width - 1 - width, y, width, line);
}

typedef struct {
    char text[32];
} tab;

/* How the tabs of the other views are written, from the widest. */
typedef enum { TITLED, BRIEF, NUMBERED } tab_form;
enum { NOTES_ROOM = 12 };

static bool is_current(const ui_app *app, size_t view)
{
    return view == app->state.view || ui_views[view] == ui_views[app->state.view]->under;
}

static tab tab_in_form(const ui_app *app, ui_view_id id, tab_form form)
{
    const ui_view *view = ui_views[is_current(app, id) ? app->state.view : id];
    const bool follows_current = id > 0 && is_current(app, id - 1);
    tab label = {""};
    if (ui_views[id]->under)
        return label;
    if (form == TITLED || is_current(app, id))
        snprintf(label.text, sizeof label.text, " %c %s ", view->key, view->title);
    else if (form == BRIEF)
        snprintf(label.text, sizeof label.text, "%s%c %s", follows_current ? "" : " ", view->key,
                 view->brief ? view->brief : view->title);
    else
        snprintf(label.text, sizeof label.text, " %c ", view->key);
    return label;
}

static tab tab_of(const ui_app *app, ui_view_id view)
{
    tab_form form = TITLED;
    for (; form < NUMBERED; form++) {
        size_t width = form == TITLED ? NOTES_ROOM : 1;
        for (ui_view_id each = 0; each < UI_N_VIEWS; each++)
            width += strlen(tab_in_form(app, each, form).text);
        if ((int)width <= app->width)
            break;
    }
    return tab_in_form(app, view, form);
}

int ui_tab_at(const ui_app *app, int x)
{
    for (ui_view_id view = 0; view < UI_N_VIEWS; view++)
        if ((x -= (int)strlen(tab_of(app, view).text)) < 0)
            return (int)view;
    return -1;
}

void ui_draw_tabs(ui_app *app, int y)
{
    int x = 0;
    for (ui_view_id view = 0; view < UI_N_VIEWS; view++) {
        const bool current = is_current(app, view);
        const ui_style style = {
            .ink = current ? UI_ACCENT : UI_MUTED, .bold = current, .reverse = current};
        x += ui_grid_text(&app->grid, x, y, app->width - x, tab_of(app, view).text, style);
    }
    size_t n_notes = 0;
    for (const char *at = ds_text_string(&app->notes); *at; at++)
        n_notes += *at == '\n';
    ui_line notes = {0};
    ui_line_add(&notes, UI_MUTED, "%zu note%s (", n_notes, n_notes == 1 ? "" : "s");
    ui_line_add(&notes, UI_ACCENT, "n");
    ui_line_add(&notes, UI_MUTED, ")");
    if (n_notes && x + ui_line_width(&app->grid, &notes) < app->width)
        draw_right(app, y, &notes);
}

/* The first few hints of each list lead, so that no list is crowded out by another. */
typedef enum { PRESSING, LEADING, ORDINARY, CONSTANT } hint_kind;
enum { N_LEADING = 3 };

/* The keys that lead to all the others never give way. */
static bool is_hinted(const ui_app *app, const ui_command *command, hint_kind kind)
{
    const int key = command->keys[0].key;
    const bool draws_samples = app->state.view != UI_KINSHIP && app->state.view != UI_MARKERS;
    if (!command->hint || !key || (command == &ui_box_command && !draws_samples))
        return false;
    if (key == ':' || key == '?' || key == 'q')
        return kind == CONSTANT && (key != ':' || app->width >= 60);
    return command->matters ? kind == PRESSING && command->matters(app)
                            : kind == LEADING || kind == ORDINARY;
}

/* Adds those of the hints that fit in `room`. */
static void add_hints(ui_app *app, ui_commands list, hint_kind kind, int room, ui_line *line)
{
    ds_text keys = {0};
    for (int n_seen = 0; *list; list++) {
        if (!is_hinted(app, *list, kind))
            continue;
        if (n_seen++ < N_LEADING ? kind == ORDINARY : kind == LEADING)
            continue;
        ui_line longer = *line;
        ds_text_clear(&keys);
        ui_describe_keys(*list, false, app->grid.theme.ascii, &keys);
        ui_line_add(&longer, UI_ACCENT, "%s%s", line->n_spans ? "  " : "", ds_text_string(&keys));
        ui_line_add(&longer, UI_MUTED, " %s", (*list)->hint);
        if (ui_line_width(&app->grid, &longer) <= room)
            *line = longer;
    }
    ds_text_free(&keys);
}

static void draw_script_footer(ui_app *app, int y)
{
    ui_line line = {0};
    ui_line_add(&line, UI_PLAIN, "Script: line %llu  ", (unsigned long long)app->script.line);
    ui_line_add(&line, UI_ACCENT, "Esc");
    ui_line_add(&line, UI_MUTED, " stops it");
    ui_grid_line(&app->grid, 1, y, app->width - 2, &line);
}

/* What matters just now comes first, then the view's keys, then those that work everywhere. */
void ui_draw_footer(ui_app *app, int y)
{
    if (app->script.playing) {
        draw_script_footer(app, y);
        return;
    }
    ui_commands lists[UI_N_COMMAND_LISTS];
    ui_commands_in_force(app, lists);
    ui_line left = {0}, right = {0};
    if (app->activity.busy && !app->activity.paused && (app->width >= 140 || !app->model.scope)) {
        ui_line_add(&right, UI_ACCENT, "Ctrl-C");
        ui_line_add(&right, UI_MUTED, " cancel");
    }
    add_hints(app, ui_global_commands, CONSTANT, app->width, &right);
    const int room = app->width - 4 - draw_right(app, y, &right);
    const ui_view *view = ui_views[app->state.view];
    const bool modal = app->state.page != UI_PLOT_PAGE || lists[0] == ui_box_commands ||
                       (app->model.scope && view->under && !view->describe);
    const size_t n_lists = modal ? 1 : app->model.scope ? UI_N_COMMAND_LISTS : 0;
    for (hint_kind kind = PRESSING; kind <= ORDINARY; kind++)
        for (size_t i = 0; i < n_lists; i++)
            add_hints(app, lists[i], kind, room, &left);
    ui_grid_line(&app->grid, 1, y, room, &left);
}
