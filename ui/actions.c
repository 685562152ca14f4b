/* Commands that work everywhere, and those that several views share. */
#include "core/ancestry/ancestry.h"
#include "ui/app.h"
#include "ui/coloring.h"
#include "ui/export/export.h"
#include "ui/inspector.h"

#include <string.h>

static ds_status show_view(ui_app *app, const char *argument, ds_task *task)
{
    app->state.page = UI_PLOT_PAGE;
    return ui_choose_view(argument, &app->state.view, task);
}

static ds_status toggle_page(ui_app *app, ui_page page)
{
    app->state.page = app->state.page == page ? UI_PLOT_PAGE : page;
    app->state.scroll = 0;
    return DS_OK;
}

static ds_status show_help(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    return toggle_page(app, UI_HELP_PAGE);
}

static ds_status show_notes(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    return toggle_page(app, UI_NOTES_PAGE);
}

static ds_status back(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    ui_state *state = &app->state;
    if (state->page != UI_PLOT_PAGE)
        state->page = UI_PLOT_PAGE;
    else if (state->inspecting)
        state->inspecting = false;
    else if (state->cursor >= 0 || state->donor >= 0)
        state->cursor = state->donor = -1;
    else if (ui_crop_span(state->windows[state->view].x) < 1)
        state->windows[state->view] = (ui_window){0};
    else
        state->selection = NULL;
    return DS_OK;
}

static ds_status cancel(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    const ds_activity activity = ds_study_activity(app->study);
    if (activity.paused || !activity.busy)
        return ds_fail(task, DS_EUSAGE, "Nothing is running. Press q to quit");
    ds_study_cancel(app->study);
    return DS_OK;
}

static ds_status resume(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    if (!ds_study_activity(app->study).paused)
        return ds_fail(task, DS_EUSAGE, "Nothing is paused");
    ds_study_resume(app->study);
    return DS_OK;
}

static const char *const theme_names[] = {"dark", "light", NULL};

static ds_status set_theme(ui_app *app, const char *argument, ds_task *task)
{
    const int theme = ui_choose_word(argument, theme_names, app->state.light, task);
    app->state.light = theme == 1;
    return theme < 0 ? DS_EUSAGE : DS_OK;
}

static ds_status quit(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    app->quitting = true;
    return DS_OK;
}

const ui_command *const ui_global_commands[] = {
    &(const ui_command){.name = "view",
                        .help = "Change view",
                        .keys = {{'0', "overview", false},
                                 {'1', "pca", false},
                                 {'2', "admixture", false},
                                 {'3', "tree", false},
                                 {'4', "residuals", false},
                                 {'7', "kinship", false},
                                 {'8', "markers", false},
                                 {'9', "samples", false},
                                 {UI_KEY_TAB, "next", false},
                                 {UI_KEY_BACK_TAB, "previous", true}},
                        .setting = true,
                        .run = show_view},
    &ui_export_command,
    &ui_figure_command,
    &ui_inspect_command,
    &(const ui_command){.name = "notes",
                        .help = "What was filtered, guessed or skipped",
                        .keys = {{.key = 'n'}},
                        .run = show_notes},
    &(const ui_command){.name = "back",
                        .help = "Close this page, hide the cursor, zoom out, or unselect",
                        .keys = {{.key = UI_KEY_ESCAPE}},
                        .run = back},
    &(const ui_command){.name = "cancel",
                        .help = "Stop the analyses",
                        .keys = {{.key = UI_KEY_INTERRUPT}},
                        .run = cancel},
    &(const ui_command){
        .name = "resume", .help = "Resume stopped analyses", .keys = {{.key = 'R'}}, .run = resume},
    &(const ui_command){.name = "theme",
                        .help = "Colours for a dark or a light background",
                        .keys = {{.key = 'T'}},
                        .words = theme_names,
                        .setting = true,
                        .run = set_theme},
    &ui_split_command,
    &ui_focus_command,
    &ui_reproduce_command,
    &ui_mouse_command,
    &ui_prompt_command,
    &(const ui_command){.name = "help",
                        .help = "This page",
                        .hint = "help",
                        .keys = {{.key = '?'}},
                        .setting = true,
                        .run = show_help},
    &(const ui_command){.name = "quit",
                        .help = "Quit",
                        .hint = "quit",
                        .keys = {{.key = 'q'}},
                        .setting = true,
                        .run = quit},
    NULL,
};

static ds_status scroll(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"up", "down", "page-up", "page-down", NULL};
    const int way = ui_choose_word(argument, words, 0, task);
    DS_TRY(way < 0 ? DS_EUSAGE : ui_app_draw(app, task));
    const int rows = way < 2 ? 1 : ui_max(app->grid.height - 6, 1);
    app->state.scroll = ui_clamp(app->state.scroll + (way % 2 ? rows : -rows), 0, app->most_scroll);
    return DS_OK;
}

const ui_command *const ui_page_commands[] = {
    &(const ui_command){.name = "scroll",
                        .help = "Scroll",
                        .hint = "scroll",
                        .keys = {{UI_KEY_UP, "up", false},
                                 {UI_KEY_DOWN, "down", false},
                                 {'k', "up", true},
                                 {'j', "down", true},
                                 {UI_KEY_PAGE_UP, "page-up", true},
                                 {UI_KEY_PAGE_DOWN, "page-down", true},
                                 {' ', "page-down", true}},
                        .run = scroll},
    &(const ui_command){.name = "back",
                        .help = "Close this page",
                        .hint = "back",
                        .keys = {{.key = UI_KEY_ESCAPE}},
                        .run = back},
    NULL,
};

static ds_status set_k(ui_app *app, const char *argument, ds_task *task)
{
    const ds_range range = app->state.options.k;
    const ds_scope *scope = app->model.scope;
    size_t k = app->state.k;
    for (size_t before = 0; k != before;) {
        before = k;
        DS_TRY(ui_choose_number(argument, "K (see --k)", range.low, range.high, &k, task));
        if (!scope || ds_scope_has_k(scope, k)) {
            app->state.k = k;
            return DS_OK;
        }
    }
    return ds_fail(task, DS_EUSAGE, "No run at K=%zu was imported", k);
}

/* Stepping wraps around. */
static ds_status set_run(ui_app *app, const char *argument, ds_task *task)
{
    const size_t k = app->state.k;
    const ds_answer *answer = &app->model.answers[DS_ADMIXTURE][k];
    uint8_t *run = &app->state.runs[k];
    if (answer->state != DS_DONE && *run == 0)
        return ds_fail(task, DS_EUSAGE, "The runs at K=%zu are not ready", k);
    const size_t n = ds_scope_runs(app->model.scope, k);
    const size_t best = answer->result ? ds_ancestry_of(answer->result).best_run + 1 : 0;
    const int step = ui_step_of(argument);
    size_t number = *run ? *run : best;
    if (n == 1)
        return ds_fail(task, DS_EUSAGE, "There is one run at K=%zu", k);
    if (step)
        number = (number - 1 + (step > 0 ? 1 : n - 1)) % n + 1;
    else
        DS_TRY(ui_choose_number(argument, "The run", 1, n, &number, task));
    *run = number == best ? 0 : (uint8_t)number;
    return DS_OK;
}

const ui_command ui_run_command = {
    .name = "run",
    .help = "The previous or next run at this K",
    .hint = "run",
    .keys = {{'{', "previous", false}, {'}', "next", false}},
    .run = set_run,
};

const ui_command ui_k_command = {
    .name = "k",
    .help = "Fewer or more ancestries",
    .hint = "K",
    .keys = {{'[', "previous", false}, {']', "next", false}},
    .setting = true,
    .run = set_k,
};

static ds_status set_order(ui_app *app, const char *argument, ds_task *task)
{
    if (strcmp(argument, "?") == 0)
        return ui_prompt_open(app, "order ", task);
    return ui_choose_grouping(app, argument, &app->state.order, app->state.order_variable, task);
}

const ui_command ui_order_command = {
    .name = "order",
    .help = "Order by population, ancestry or tree; by any variable",
    .hint = "order",
    .keys = {{.key = 'o'}, {'O', "?", false}},
    .usage = "VARIABLE",
    .complete = ui_offer_variables,
    .setting = true,
    .run = set_order,
};

static ds_status set_cut(ui_app *app, const char *argument, ds_task *task)
{
    const size_t most = app->model.scope ? app->model.scope->n_samples : app->state.n_clusters;
    app->state.n_clusters = ds_min(app->state.n_clusters, most);
    return ui_choose_number(argument, "The number of clusters", 1, most, &app->state.n_clusters,
                            task);
}

const ui_command ui_cut_command = {
    .name = "cut",
    .help = "Cut the tree into fewer or more clusters",
    .hint = "cut",
    .keys = {{'<', "previous", false}, {'>', "next", false}},
    .setting = true,
    .run = set_cut,
};
