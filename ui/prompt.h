/* The line at the foot of the screen where commands are typed. */
#ifndef UI_PROMPT_H
#define UI_PROMPT_H

#include "ui/command.h"
#include "ui/editor.h"

/* Opens the `:` line with `text` typed in, as a command does when its key gives it no argument:
 *     if (!argument[0]) return ui_prompt_open(app, "group ", task);
 * Errors: DS_EUSAGE in a script, where nobody can finish the line. */
ds_status ui_prompt_open(ui_app *app, const char *text, ds_task *task);
/* The same for a line that shows `sign`, such as '/', in place of the name of `command`. What is
 * typed becomes its argument. */
ds_status ui_prompt_ask(ui_app *app, char sign, const char *command, ds_task *task);

/* What could stand at the end of a command's argument. Its `complete` function offers every
 * candidate, and those that do not start with what is typed are dropped. */
struct ui_completions {
    const char *argument; /* as far as the caret */
    size_t n_before;      /* whole words before the one being typed */
    /* Where in `argument` the text to replace starts: at its last word. Set it to 0, before
     * offering, for a name that may hold spaces. */
    size_t start;
    ds_names found;
    size_t n_more; /* matches past the most that are kept */
};

void ui_offer(ui_completions *completions, const char *candidate);
void ui_offer_words(ui_completions *completions, const char *const *words); /* ending with NULL */
void ui_offer_names(ui_completions *completions, const ds_names *names);

/* For the end of `line`, which is borrowed. The caller frees `found`. */
ui_completions ui_complete(ui_app *app, const char *line);

/* The rest is for the screen and the event loop. Start from {0}. */
typedef struct {
    char sign;        /* 0 while closed */
    char command[32]; /* with its space, if the sign stands for one */
    ui_editor line;
    ui_editor typed; /* the line before Tab or the history took over */
    size_t choice;   /* the candidate in the line, from 1; 0 for none */
    size_t recalled; /* likewise, how far back in the history */
    bool full;       /* the last character found no room */
} ui_prompt;

/* While it is open. */
void ui_prompt_press(ui_app *app, int key);
/* Draws the line on row `y`, and its help and candidates above. */
void ui_draw_prompt(ui_app *app, int y);
/* Types a pasted character, opening the line if need be. No character runs anything. */
void ui_prompt_paste(ui_app *app, int code);

extern const ui_command ui_prompt_command;

#endif
