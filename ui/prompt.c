#include "ui/prompt.h"

#include "ui/app.h"

#include <string.h>

typedef struct {
    char text[sizeof(ui_prompt){0}.command + UI_LINE_SIZE];
} command_line;

static command_line line_of(const ui_prompt *prompt, const char *text, size_t length)
{
    command_line line;
    snprintf(line.text, sizeof line.text, "%s%.*s", prompt->command, (int)length, text);
    return line;
}

ds_status ui_prompt_open(ui_app *app, const char *text, ds_task *task)
{
    if (app->script.playing)
        return ds_fail(task, DS_EUSAGE, "The command needs an argument");
    app->prompt = (ui_prompt){.sign = ':'};
    ui_editor_replace(&app->prompt.line, 0, text);
    app->prompt.typed = app->prompt.line;
    ui_history_load(&app->history, ds_study_saved_folder(app->study));
    return DS_OK;
}

ds_status ui_prompt_ask(ui_app *app, char sign, const char *command, ds_task *task)
{
    DS_TRY(ui_prompt_open(app, "", task));
    app->prompt.sign = sign;
    snprintf(app->prompt.command, sizeof app->prompt.command, "%s ", command);
    return DS_OK;
}

/* The line as it stands is the one to complete, and to look for in the history. */
static void take_as_typed(ui_prompt *prompt)
{
    prompt->typed = prompt->line;
    prompt->choice = prompt->recalled = 0;
}

static void enter(ui_app *app)
{
    ui_prompt *prompt = &app->prompt;
    const char *text = prompt->line.text;
    command_line entry;
    snprintf(entry.text, sizeof entry.text, "%c%s", prompt->sign, text);
    prompt->sign = 0;
    if (!text[strspn(text, " ")])
        return;
    ui_history_add(&app->history, ds_study_saved_folder(app->study), entry.text);
    size_t length = strlen(text);
    while (text[length - 1] == ' ')
        length--;
    ui_execute(app, line_of(prompt, text, length).text);
}

/* Steps back (1) or forward (-1) through the earlier lines that start as the typed one does. */
static void recall(ui_app *app, int step)
{
    ui_prompt *prompt = &app->prompt;
    const ds_strings *lines = &app->history.lines;
    if (prompt->choice)
        take_as_typed(prompt);
    const char *typed = prompt->typed.text;
    for (size_t age = prompt->recalled + (size_t)step; age >= 1 && age <= lines->n;
         age += (size_t)step) {
        const char *entry = ds_strings_at(lines, lines->n - age);
        ui_editor found = {0};
        if (entry[0] == prompt->sign && strncmp(entry + 1, typed, strlen(typed)) == 0 &&
            strcmp(entry + 1, prompt->line.text) != 0 && ui_editor_replace(&found, 0, entry + 1)) {
            prompt->line = found;
            prompt->recalled = age;
            return;
        }
    }
    if (step < 0) {
        prompt->line = prompt->typed;
        prompt->recalled = 0;
    }
}

/* The length of what all the candidates start with, in whole characters. */
static size_t shared_length(const ds_names *found)
{
    const char *first = found->at[0];
    size_t length = strlen(first);
    for (size_t i = 1; i < found->n; i++) {
        size_t same = 0;
        while (same < length && found->at[i][same] == first[same])
            same++;
        length = same;
    }
    while (length > 0 && (first[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* Types what is certain; if nothing is, steps through the candidates. */
static void complete(ui_app *app, int step)
{
    ui_prompt *prompt = &app->prompt;
    if (prompt->recalled)
        take_as_typed(prompt);
    const command_line stem = line_of(prompt, prompt->typed.text, prompt->typed.caret);
    ui_completions offers = ui_complete(app, stem.text);
    const size_t n = offers.found.n, n_typed = strlen(offers.argument + offers.start);
    if (n == 0)
        return;
    const size_t shared = offers.n_more ? 0 : shared_length(&offers.found);
    const bool certain = n == 1 || shared > n_typed;
    /* Between the last and the first comes the text as it was typed. */
    const size_t choice = certain ? 1 : (prompt->choice + (step > 0 ? 1 : n)) % (n + 1);
    char text[UI_LINE_SIZE + 2];
    snprintf(text, sizeof text, "%.*s%s", certain ? (int)shared : UI_LINE_SIZE,
             choice ? offers.found.at[choice - 1] : offers.argument + offers.start,
             n == 1 && !strchr(stem.text, ' ') ? " " : "");
    prompt->line = prompt->typed;
    ui_editor_replace(&prompt->line, prompt->line.caret - n_typed, text);
    prompt->choice = choice;
    if (certain)
        take_as_typed(prompt);
    ds_names_free(&offers.found);
}

void ui_prompt_press(ui_app *app, int key)
{
    ui_prompt *prompt = &app->prompt;
    ui_app_changed(app);
    app->message[0] = 0;
    if (key == UI_KEY_ENTER) {
        enter(app);
    } else if (key == UI_KEY_ESCAPE || key == UI_KEY_INTERRUPT || key == UI_CTRL('G') ||
               (key == UI_KEY_BACKSPACE && !prompt->line.text[0])) {
        prompt->sign = 0;
    } else if (key == UI_KEY_TAB || key == UI_KEY_BACK_TAB) {
        complete(app, key == UI_KEY_TAB ? 1 : -1);
    } else if (key == UI_KEY_UP || key == UI_CTRL('P')) {
        recall(app, 1);
    } else if (key == UI_KEY_DOWN || key == UI_CTRL('N')) {
        recall(app, -1);
    } else {
        prompt->full = !ui_editor_press(&prompt->line, key);
        take_as_typed(prompt);
    }
}

void ui_prompt_paste(ui_app *app, int code)
{
    ds_task task = {0};
    if (!app->prompt.sign && ui_prompt_open(app, "", &task) != DS_OK)
        return;
    ui_app_changed(app);
    if (code == UI_KEY_ENTER || code == UI_KEY_TAB)
        code = ' ';
    const bool repeats_sign = code == app->prompt.sign && !app->prompt.line.text[0];
    if (code >= ' ' && code != UI_KEY_BACKSPACE && !repeats_sign)
        ui_prompt_press(app, code);
}

/* Starts far enough along to show the chosen one. */
static void draw_candidates(ui_grid *grid, int y, const ui_completions *offers, size_t choice)
{
    enum { GAP = 2, COUNT_WIDTH = 14 };
    const ds_names *found = &offers->found;
    const int room = grid->width - 2 - COUNT_WIDTH;
    size_t first = 0, i = 0;
    for (int used = 0; i < choice && i < found->n; i++) {
        const int width = ui_text_width(grid, found->at[i]) + GAP;
        first = used + width > room ? i : first;
        used = first == i ? width : used + width;
    }
    int x = 1;
    for (i = first; i < found->n; i++) {
        if (i > first && x - 1 + ui_text_width(grid, found->at[i]) + GAP > room)
            break;
        const ui_style style = {.ink = UI_ACCENT, .reverse = i + 1 == choice};
        x += GAP + ui_grid_text(grid, x, y, room, found->at[i], style);
    }
    ui_line more = {0};
    ui_line_add(&more, UI_MUTED, "%s more", ds_count(found->n - i + offers->n_more).text);
    if (i < found->n)
        ui_grid_line(grid, x, y, grid->width - x, &more);
}

static void describe_line(const ui_app *app, bool has_candidates, ui_line *line)
{
    const ui_prompt *prompt = &app->prompt;
    const command_line whole = line_of(prompt, prompt->line.text, UI_LINE_SIZE);
    const ui_command *command = ui_find_command(app, whole.text, NULL);
    if (prompt->full) {
        ui_line_add(line, UI_WARNING, "The line is full");
    } else if (command) {
        ui_line_strong(line, UI_PLAIN, "%s%s%s", command->name, command->usage ? " " : "",
                       command->usage ? command->usage : "");
        ui_line_add(line, UI_MUTED, "  %s", command->help);
    } else if (has_candidates) {
        ui_line_add(line, UI_MUTED, "Tab completes · ↑ recalls · Enter runs · Esc closes");
    } else {
        ds_task task = {0};
        ui_explain_unknown(app, whole.text, &task);
        ui_line_add(line, UI_WARNING, "%s", task.message);
    }
}

void ui_draw_prompt(ui_app *app, int y)
{
    const ui_prompt *prompt = &app->prompt;
    const ui_editor *basis = prompt->choice ? &prompt->typed : &prompt->line;
    const command_line stem = line_of(prompt, basis->text, basis->caret);
    ui_completions offers = ui_complete(app, stem.text);
    ui_grid *grid = &app->grid;
    const int top = y - 1 - (offers.found.n > 0);
    ui_line help = {0};
    describe_line(app, offers.found.n > 0, &help);
    ui_grid_fill(grid, (ui_rect){0, top, grid->width, y + 1 - top}, ' ', ui_ink(UI_PLAIN));
    ui_grid_line(grid, 1, top, grid->width - 2, &help);
    draw_candidates(grid, y - 1, &offers, prompt->choice);
    ui_grid_put(grid, 1, y, (uint32_t)prompt->sign, (ui_style){.ink = UI_ACCENT, .bold = true});
    ui_editor_draw(&prompt->line, grid, (ui_rect){2, y, grid->width - 3, 1});
    ds_names_free(&offers.found);
}

const ui_command ui_prompt_command = {
    .name = "command",
    .help = "Type a command; Tab completes it",
    .hint = "command",
    .keys = {{.key = ':'}},
    .setting = true,
    .run = ui_prompt_open,
};
