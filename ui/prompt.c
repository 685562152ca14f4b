#include "ui/prompt.h"

#include "ui/app.h"

#include <string.h>

enum { MOST_CANDIDATES = 200 };

ds_status ui_prompt_open(ui_app *app, const char *text, ds_task *task)
{
    if (app->printing)
        return ds_fail(task, DS_EUSAGE, "The command needs an argument");
    ui_prompt *prompt = &app->prompt;
    *prompt = (ui_prompt){.sign = ':'};
    snprintf(prompt->text, sizeof prompt->text, "%s", text);
    prompt->caret = strlen(prompt->text);
    return DS_OK;
}

ds_status ui_prompt_ask(ui_app *app, char sign, const char *command, ds_task *task)
{
    DS_TRY(ui_prompt_open(app, "", task));
    app->prompt.sign = sign;
    snprintf(app->prompt.command, sizeof app->prompt.command, "%s ", command);
    return DS_OK;
}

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

void ui_prompt_press(ui_app *app, int key)
{
    ui_prompt *prompt = &app->prompt;
    ui_app_changed(app);
    if (key == UI_KEY_ENTER) {
        char line[sizeof prompt->command + sizeof prompt->text];
        snprintf(line, sizeof line, "%s%s", prompt->command, prompt->text);
        prompt->sign = 0;
        ui_execute(app, line);
    } else if (key == UI_KEY_ESCAPE || key == UI_KEY_INTERRUPT) {
        prompt->sign = 0;
    } else if (key == UI_KEY_BACKSPACE && prompt->caret > 0) {
        prompt->text[--prompt->caret] = 0;
    } else if (key >= ' ' && key < UI_KEY_BACKSPACE && prompt->caret + 1 < sizeof prompt->text) {
        prompt->text[prompt->caret++] = (char)key;
    }
}

void ui_draw_prompt(ui_app *app, int y)
{
    ui_grid *grid = &app->grid;
    ui_grid_put(grid, 1, y, (uint32_t)app->prompt.sign, ui_ink(UI_ACCENT));
    const int used = ui_grid_text(grid, 2, y, app->width - 4, app->prompt.text, ui_ink(UI_PLAIN));
    ui_grid_put(grid, 2 + used, y, ' ', (ui_style){.reverse = true});
}

const ui_command ui_prompt_command = {
    .name = "command",
    .help = "Type a command",
    .hint = "command",
    .keys = {{.key = ':'}},
    .run = ui_prompt_open,
};
