/* What could stand before the caret. */
#include "ui/app.h"

#include <string.h>

enum { MOST_CANDIDATES = 200 };

void ui_offer(ui_completions *completions, const char *candidate)
{
    const char *typed = completions->argument + completions->start;
    if (strncasecmp(candidate, typed, strlen(typed)) != 0)
        return;
    if (completions->found.n >= MOST_CANDIDATES || ds_names_add(&completions->found, candidate) < 0)
        completions->n_more++;
}

void ui_offer_words(ui_completions *completions, const char *const *words)
{
    for (; *words; words++)
        ui_offer(completions, *words);
}

void ui_offer_names(ui_completions *completions, const ds_names *names)
{
    for (size_t i = 0; i < names->n; i++)
        ui_offer(completions, names->at[i]);
}

static void offer_commands(const ui_app *app, ui_completions *completions)
{
    ui_commands lists[UI_N_KNOWN_LISTS];
    ui_commands_known(app, lists);
    for (size_t i = 0; i < UI_N_KNOWN_LISTS; i++)
        for (ui_commands at = lists[i]; *at; at++)
            ui_offer(completions, (*at)->name);
}

static void offer_arguments(ui_app *app, const ui_command *command, ui_completions *completions)
{
    if (command->words && completions->n_before == 0)
        ui_offer_words(completions, command->words);
    if (command->complete && app->model.scope)
        command->complete(app, completions);
    if (command->words || command->complete || completions->n_before > 0)
        return;
    for (size_t i = 0; i < DS_COUNT(command->keys); i++)
        if (command->keys[i].argument && command->keys[i].argument[0])
            ui_offer(completions, command->keys[i].argument);
}

ui_completions ui_complete(ui_app *app, const char *line)
{
    line += strspn(line, " ");
    const char *name_end = line + strcspn(line, " ");
    ui_completions completions = {.argument = *name_end ? name_end + strspn(name_end, " ") : line};
    for (size_t i = 0; completions.argument[i]; i++) {
        if (completions.argument[i] == ' ') {
            completions.n_before += i > completions.start;
            completions.start = i + 1;
        }
    }
    const ui_command *command = ui_find_command(app, line, NULL);
    if (!*name_end)
        offer_commands(app, &completions);
    else if (command)
        offer_arguments(app, command, &completions);
    return completions;
}
