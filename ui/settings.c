/* The options of the analyses: changing them, and the page that lists them. */
#include "core/base/slips.h"
#include "ui/screen.h"

#include <string.h>

static ds_status unknown_option(const char *name, ds_task *task)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < ds_n_options; i++)
        if (ds_slips(ds_option_table[i].name, name) < least)
            least = ds_slips(nearest = ds_option_table[i].name, name);
    if (nearest)
        return ds_fail(task, DS_EUSAGE, "There is no option '%s'. Did you mean '%s'?", name,
                       nearest);
    return ds_fail(task, DS_EUSAGE, "There is no option '%s'. :set alone lists them", name);
}

static ds_status show_options(ui_app *app)
{
    app->state.page = app->state.page == UI_OPTIONS_PAGE ? UI_PLOT_PAGE : UI_OPTIONS_PAGE;
    app->state.scroll = 0;
    return DS_OK;
}

/* Takes the name as the command line or a table's header spells it, and returns the rest. */
static const char *take_name(const char *argument, char name[UI_NAME_SIZE])
{
    argument += strspn(argument, "-");
    const size_t length = strcspn(argument, " =");
    snprintf(name, UI_NAME_SIZE, "%.*s", (int)length, argument);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return argument + length + strspn(argument + length, " =");
}

static ds_status set(ui_app *app, const char *argument, ds_task *task)
{
    char name[UI_NAME_SIZE], value[UI_LINE_SIZE];
    if (!argument[0])
        return show_options(app);
    DS_TRY(ui_need_data(app, task));
    size_t length = (size_t)snprintf(value, sizeof value, "%s", take_name(argument, name));
    for (length = ds_min(length, sizeof value - 1); length > 0 && value[length - 1] == ' ';)
        value[--length] = '\0';
    const ds_option *option = ds_option_find(name);
    if (!option)
        return unknown_option(name, task);
    ds_text was = {0}, now = {0};
    ds_option_format(option, &app->state.options, &was);
    ds_status status = DS_OK;
    if (value[0] || option->kind == DS_FLAG)
        status = ds_option_set(option, value[0] ? value : NULL, &app->state.options, task);
    ds_option_format(option, &app->state.options, &now);
    if (strcmp(ds_text_string(&was), ds_text_string(&now)) == 0)
        ds_note(task, "%s is %s", name, ds_text_string(&now));
    else
        ds_note(task, "%s is now %s; it was %s", name, ds_text_string(&now), ds_text_string(&was));
    ds_text_free(&was);
    ds_text_free(&now);
    return status;
}

static void complete_set(ui_app *app, ui_completions *completions)
{
    (void)app;
    char name[UI_NAME_SIZE];
    take_name(completions->argument, name);
    const ds_option *option = completions->n_before == 1 ? ds_option_find(name) : NULL;
    for (size_t i = 0; completions->n_before == 0 && i < ds_n_options; i++)
        ui_offer(completions, ds_option_table[i].name);
    if (option && option->kind == DS_FLAG)
        ui_offer_words(completions, (const char *const[]){"on", "off", NULL});
    else if (option && option->kind == DS_SHARE)
        ui_offer(completions, "auto");
}

/* Returns the rows that it takes, whether or not `area` has them. */
static int draw_option(ui_app *app, const ds_option *option, ui_rect area)
{
    enum { NAMES = 18, VALUES = 7 };
    const ds_options defaults = ds_options_default();
    const bool changed = !ds_option_equal(option, &app->state.options, &defaults);
    ds_text value = {0};
    ds_option_format(option, &app->state.options, &value);
    const int width = ui_text_width(&app->grid, ds_text_string(&value));
    const int indent = ui_min(NAMES + ui_max(VALUES, width + 1), area.width - 8);
    if (area.height > 0) {
        ui_grid_text(&app->grid, area.x, area.y, NAMES, option->name, ui_ink(UI_ACCENT));
        ui_grid_text(&app->grid, area.x + NAMES, area.y, indent - NAMES, ds_text_string(&value),
                     (ui_style){.ink = changed ? UI_WARNING : UI_PLAIN, .bold = changed});
    }
    ds_text_free(&value);
    const ui_rect rest = {area.x + indent, area.y, area.width - indent, ui_max(area.height, 0)};
    return ui_grid_paragraph(&app->grid, rest, 0, option->help, ui_ink(UI_MUTED));
}

/* It scrolls by options, for as long as the last is out of sight. */
int ui_draw_options(ui_app *app, ui_rect area)
{
    const size_t first = ds_min((size_t)app->state.scroll, ds_n_options - 1);
    ui_rect rest = {area.x + 1, area.y + 3, area.width - 2, area.height - 3};
    ui_line title = {0};
    ui_line_strong(&title, UI_PLAIN, "Options  ");
    ui_line_add(&title, UI_ACCENT, ":set NAME VALUE");
    ui_line_add(&title, UI_MUTED, " recomputes only what depends on it");
    ui_grid_line(&app->grid, rest.x, area.y + 1, rest.width, &title);
    for (size_t i = first; i < ds_n_options; i++) {
        const int rows = draw_option(app, &ds_option_table[i], rest);
        rest.y += rows;
        rest.height -= rows;
    }
    return (int)(rest.height < 0 ? ds_n_options - 1 : first);
}

const ui_command ui_set_command = {
    .name = "set",
    .help = "Change an option of the analyses, or list them",
    .usage = "[OPTION VALUE]",
    .complete = complete_set,
    .setting = true,
    .run = set,
};
