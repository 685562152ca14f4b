#include "ui/command.h"

#include "core/base/slips.h"
#include "ui/app.h"
#include "ui/thresholds.h"

#include <stdlib.h>
#include <string.h>

void ui_commands_in_force(const ui_app *app, ui_commands lists[UI_N_COMMAND_LISTS])
{
    lists[0] =
        app->state.page == UI_PLOT_PAGE ? ui_views[app->state.view]->commands : ui_page_commands;
    if (app->box.hits && !app->box.pressed)
        lists[0] = ui_box_commands;
    lists[1] = ui_selection_commands;
    lists[2] = ui_global_commands;
}

static const ui_command *find_in(ui_commands list, const char *name, size_t length)
{
    for (; *list; list++)
        if (strlen((*list)->name) == length && memcmp((*list)->name, name, length) == 0)
            return *list;
    return NULL;
}

void ui_commands_known(const ui_app *app, ui_commands lists[UI_N_KNOWN_LISTS])
{
    ui_commands_in_force(app, lists);
    lists[UI_N_COMMAND_LISTS] = ui_views[app->state.view]->commands;
    for (size_t view = 0; view < UI_N_VIEWS; view++)
        lists[UI_N_COMMAND_LISTS + 1 + view] = ui_views[view]->commands;
}

/* Also gives the list that it is in. */
static const ui_command *find_known(const ui_app *app, const char *line, size_t *list)
{
    ui_commands lists[UI_N_KNOWN_LISTS];
    ui_commands_known(app, lists);
    line += strspn(line, " ");
    for (*list = 0; *list < UI_N_KNOWN_LISTS; ++*list) {
        const ui_command *command = find_in(lists[*list], line, strcspn(line, " "));
        /* A view of several parts is no place to show what a command of one of them does. */
        if (command &&
            !(*list > UI_N_COMMAND_LISTS && ui_views[*list - UI_N_COMMAND_LISTS - 1]->n_parts))
            return command;
    }
    return NULL;
}

const ui_command *ui_find_command(const ui_app *app, const char *line, ui_view_id *home)
{
    size_t list;
    const ui_command *command = find_known(app, line, &list);
    if (home)
        *home = command && !command->setting && list > UI_N_COMMAND_LISTS
                    ? (ui_view_id)(list - UI_N_COMMAND_LISTS - 1)
                    : app->state.view;
    return command;
}

void ui_explain_unknown(const ui_app *app, const char *line, ds_task *task)
{
    char typed[80];
    line += strspn(line, " ");
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(line, " "), line);
    ui_commands lists[UI_N_KNOWN_LISTS];
    ui_commands_known(app, lists);
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < UI_N_KNOWN_LISTS; i++) {
        for (ui_commands at = lists[i]; *at; at++) {
            const size_t slips = ds_slips((*at)->name, typed);
            nearest = slips < least ? (*at)->name : nearest;
            least = ds_min(least, slips);
        }
    }
    if (nearest)
        ds_task_explain(task, "There is no command '%s'. Did you mean '%s'?", typed, nearest);
    else
        ds_task_explain(task, "There is no command '%s'", typed);
}

static ds_status dispatch(ui_app *app, const char *line, ds_task *task)
{
    size_t list;
    ui_view_id home;
    const ui_command *command = find_known(app, line, &list);
    if (!command) {
        ui_explain_unknown(app, line, task);
        return DS_EUSAGE;
    }
    if (list > 0 || app->box.pressed)
        app->box = (ui_box){0};
    if (list >= UI_N_COMMAND_LISTS && !command->setting) {
        ui_find_command(app, line, &home);
        ui_go_to_view(&app->state, home);
        app->state.page = UI_PLOT_PAGE;
        ui_app_changed(app);
    }
    line += strspn(line, " ") + strlen(command->name);
    DS_TRY(command->run(app, line + strspn(line, " "), task));
    ui_follow_view(&app->state);
    return DS_OK;
}

ds_status ui_execute(ui_app *app, const char *line)
{
    ui_end_nudge_before(app, line);
    const ui_state before = app->state;
    ds_task task = {0};
    ds_status status = dispatch(app, line, &task);
    /* The next command may come before the next frame, and must find the new scope. */
    if (status == DS_OK && app->model.scope && !ui_same_scope(&before, &app->state))
        status = ui_app_update(app, &task);
    if (status == DS_OK)
        status = ui_undo_record(app, &before, line, &task);
    if (status != DS_OK)
        app->state = before;
    const char *said = status == DS_OK ? ds_text_string(&task.notes) : task.message;
    snprintf(app->message, sizeof app->message, "%.*s", (int)strcspn(said, "\n"), said);
    ds_text_free(&task.notes);
    ui_app_changed(app);
    return status;
}

static const ui_binding *find_binding(const ui_command *command, int key)
{
    for (size_t i = 0; i < DS_COUNT(command->keys) && command->keys[i].key; i++)
        if (command->keys[i].key == key)
            return &command->keys[i];
    return NULL;
}

void ui_press(ui_app *app, int key)
{
    if (app->prompt.sign) {
        ui_prompt_press(app, key);
        return;
    }
    ui_commands lists[UI_N_COMMAND_LISTS];
    ui_commands_in_force(app, lists);
    for (size_t i = 0; i < UI_N_COMMAND_LISTS; i++) {
        for (ui_commands at = lists[i]; *at; at++) {
            const ui_binding *binding = find_binding(*at, key);
            if (!binding)
                continue;
            char line[64];
            snprintf(line, sizeof line, "%s %s", (*at)->name,
                     binding->argument ? binding->argument : "");
            ui_execute(app, line);
            return;
        }
    }
}

static const char *special_key_name(int key)
{
    static const char *const names[] = {
        "←",    "→",    "↑",         "↓",    "Shift-←", "Shift-→", "Shift-↑", "Shift-↓",
        "PgUp", "PgDn", "Shift-Tab", "Home", "End",     "Delete",  "Ctrl-←",  "Ctrl-→"};
    if (key >= UI_KEY_LEFT)
        return names[key - UI_KEY_LEFT];
    return key == UI_KEY_TAB         ? "Tab"
           : key == UI_KEY_ESCAPE    ? "Esc"
           : key == UI_KEY_ENTER     ? "Enter"
           : key == UI_KEY_SPACE     ? "Space"
           : key == UI_KEY_BACKSPACE ? "Backspace"
           : key == UI_KEY_INTERRUPT ? "Ctrl-C"
                                     : NULL;
}

static bool is_arrow(int key)
{
    return key >= UI_KEY_LEFT && key <= UI_KEY_DOWN;
}

void ui_describe_keys(const ui_command *command, bool with_aliases, bool ascii, ds_text *out)
{
    int previous = 0;
    for (size_t i = 0; i < DS_COUNT(command->keys) && command->keys[i].key; i++) {
        const int key = command->keys[i].key;
        const bool shifted = key >= UI_KEY_SHIFT_LEFT && key <= UI_KEY_SHIFT_DOWN;
        if (command->keys[i].alias ? !with_aliases || shifted
                                   : with_aliases && ascii && is_arrow(key))
            continue;
        if (previous && !(is_arrow(previous) && is_arrow(key)))
            ds_text_printf(out, " ");
        if (ascii && is_arrow(key))
            ds_text_printf(out, "%c", "hlkj"[key - UI_KEY_LEFT]);
        else if (special_key_name(key))
            ds_text_printf(out, "%s", special_key_name(key));
        else if (key < ' ')
            ds_text_printf(out, "Ctrl-%c", key + '@');
        else
            ds_text_printf(out, "%c", key);
        previous = key;
    }
}

int ui_step_of(const char *argument)
{
    return strcmp(argument, "previous") == 0 ? -1 : !argument[0] || strcmp(argument, "next") == 0;
}

ds_status ui_choose_number(const char *argument, const char *what, size_t low, size_t high,
                           size_t *value, ds_task *task)
{
    char *end = NULL;
    const long step = ui_step_of(argument);
    const long chosen = step ? (long)*value + step : strtol(argument, &end, 10);
    if ((end && *end) || chosen < (long)low || chosen > (long)high)
        return ds_fail(task, DS_EUSAGE, "%s goes from %zu to %zu", what, low, high);
    *value = (size_t)chosen;
    return DS_OK;
}

int ui_choose_word(const char *argument, const char *const *words, int current, ds_task *task)
{
    int n = 0;
    for (; words[n]; n++)
        if (strcmp(words[n], argument) == 0)
            return n;
    if (ui_step_of(argument) && n > 0)
        return (current + n + ui_step_of(argument)) % n;
    ds_text list = {0};
    for (int i = 0; i < n; i++)
        ds_text_printf(&list, "%s%s", i == 0 ? "" : i + 1 < n ? ", " : " or ", words[i]);
    ds_task_explain(task, "Expected %s, not '%s'", ds_text_string(&list), argument);
    ds_text_free(&list);
    return -1;
}

ds_status ui_choose_place(const char *argument, size_t n, size_t page, size_t *place, ds_task *task)
{
    static const char *const words[] = {"up",    "down", "page-up", "page-down",
                                        "first", "last", NULL};
    if (argument[0] >= '0' && argument[0] <= '9')
        return ui_choose_number(argument, "The row", 1, n, place, task);
    const int way = ui_choose_word(argument, words, 0, task);
    if (way < 0)
        return DS_EUSAGE;
    const size_t stride = way < 2 ? *place > 0 : way < 4 ? page : n;
    const size_t from = *place ? *place - 1 : 0;
    *place = 1 + (way % 2 ? ds_min(from + stride, n - 1) : from - ds_min(stride, from));
    return DS_OK;
}

ds_status ui_choose_view(const char *argument, ui_view_id *view, ds_task *task)
{
    const char *names[UI_N_VIEWS + 1] = {0};
    for (size_t i = 0; i < UI_N_VIEWS; i++)
        names[i] = ui_views[i]->name;
    /* Stepping goes from tab to tab. */
    const bool steps = ui_step_of(argument) != 0;
    int chosen = (int)*view;
    for (int i = 0; i < UI_N_VIEWS; i++)
        chosen = ui_views[i] == ui_views[*view]->under ? i : chosen;
    do
        chosen = ui_choose_word(argument, names, chosen, task);
    while (steps && chosen >= 0 && ui_views[chosen]->under);
    *view = chosen < 0 ? *view : (ui_view_id)chosen;
    return chosen < 0 ? DS_EUSAGE : DS_OK;
}
