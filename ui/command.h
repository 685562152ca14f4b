/* Every action is a named command. Keys, the help and the footer all come from these tables. */
#ifndef UI_COMMAND_H
#define UI_COMMAND_H

#include "core/base/task.h"
#include "ui/input.h"
#include "ui/state.h"

typedef struct ui_app ui_app;
typedef struct ui_completions ui_completions;

typedef struct {
    int key;
    const char *argument; /* may be NULL */
    bool alias;           /* left out of the footer */
} ui_binding;

/* The arrows, with h j k l as their aliases. */
#define UI_DIRECTION_KEYS                                                                          \
    {UI_KEY_LEFT, "left", false}, {UI_KEY_DOWN, "down", false}, {UI_KEY_UP, "up", false},          \
        {UI_KEY_RIGHT, "right", false}, {'h', "left", true}, {'j', "down", true},                  \
        {'k', "up", true},                                                                         \
    {                                                                                              \
        'l', "right", true                                                                         \
    }

typedef struct {
    const char *name;
    const char *help;
    const char *hint; /* its word in the footer; NULL to leave it out */
    ui_binding keys[12];
    const char *usage; /* its argument in the help, as "NAME" or "on|off"; may be NULL */
    /* Tab offers `words`, which end with NULL, and what `complete` does (see prompt.h). With
     * neither, it offers the arguments of the keys. */
    const char *const *words;
    void (*complete)(ui_app *app, ui_completions *completions);
    /* If given, the hint is shown only while this holds, and then before the others. */
    bool (*matters)(const ui_app *app);
    /* It needs neither results nor its view: a script does not wait, and no view is changed. */
    bool setting;
    /* `argument` is "" if there is none. A note is shown. On failure the state is put back. */
    ds_status (*run)(ui_app *app, const char *argument, ds_task *task);
} ui_command;

/* Lists of commands end with NULL. */
typedef const ui_command *const *ui_commands;

/* The lists in force: that of the page or view, which comes first, the selection's and the global
 * one. */
enum { UI_N_COMMAND_LISTS = 3 };
void ui_commands_in_force(const ui_app *app, ui_commands lists[UI_N_COMMAND_LISTS]);

/* All that can be typed: those in force, then the current view's, then each view's in turn. */
enum { UI_N_KNOWN_LISTS = UI_N_COMMAND_LISTS + 1 + UI_N_VIEWS };
void ui_commands_known(const ui_app *app, ui_commands lists[UI_N_KNOWN_LISTS]);
/* The command that `line` names, or NULL. `home`, unless NULL, gets the view to run it in. */
const ui_command *ui_find_command(const ui_app *app, const char *line, ui_view_id *home);
void ui_explain_unknown(const ui_app *app, const char *line, ds_task *task);

/* Runs "name" or "name argument", going to another view if the command belongs there. If it fails,
 * the screen says why. */
ds_status ui_execute(ui_app *app, const char *line);
/* Executes the line that a key stands for, if any. */
void ui_press(ui_app *app, int key);
/* events.c: takes anything from the terminal. */
void ui_handle(ui_app *app, ui_event event);
bool ui_wants_mouse(const ui_app *app);
/* mouse.c: a gesture on the plot. `app->hits` is up to date, and is that of the view pointed at. */
void ui_point(ui_app *app, ui_mouse mouse);

/* Appends the names of a command's keys. Without arrows to draw, h j k l stand for them. */
void ui_describe_keys(const ui_command *command, bool with_aliases, bool ascii, ds_text *out);

/* For `run` functions. An argument is a value, or "next" or "previous" from the current one. */
int ui_step_of(const char *argument); /* 1 for "next" or "", -1 for "previous", otherwise 0 */
DS_MUST_CHECK ds_status ui_choose_number(const char *argument, const char *what, size_t low,
                                         size_t high, size_t *value, ds_task *task);
/* `words` ends with NULL. Stepping wraps around. Returns the index, or -1 with `task` explaining.
 */
int ui_choose_word(const char *argument, const char *const *words, int current, ds_task *task);
/* Moves `place` among `n` rows, from 1 or 0 for none, by the words of UI_LIST_KEYS or to a number.
 */
DS_MUST_CHECK ds_status ui_choose_place(const char *argument, size_t n, size_t page, size_t *place,
                                        ds_task *task);
#define UI_LIST_KEYS                                                                               \
    {                                                                                              \
        {UI_KEY_UP, "up", false}, {UI_KEY_DOWN, "down", false}, {'k', "up", true},                 \
            {'j', "down", true}, {UI_KEY_PAGE_UP, "page-up", true},                                \
            {UI_KEY_PAGE_DOWN, "page-down", true}, {UI_KEY_HOME, "first", true},                   \
        {                                                                                          \
            UI_KEY_END, "last", true                                                               \
        }                                                                                          \
    }
DS_MUST_CHECK ds_status ui_choose_view(const char *argument, ui_view_id *view, ds_task *task);

/* panes.c. Of two views side by side, `state->view` has the focus; ui_follow_view makes it so. */
void ui_follow_view(ui_state *state);
void ui_go_to_view(ui_state *state, ui_view_id view);
bool ui_is_split(const ui_app *app);
extern const ui_command ui_split_command, ui_focus_command, ui_mouse_command, ui_reproduce_command;

extern const ui_command *const ui_selection_commands[];

/* actions.c */
extern const ui_command *const ui_global_commands[];
extern const ui_command *const ui_page_commands[];
extern const ui_command ui_k_command, ui_run_command, ui_order_command, ui_cut_command;

/* navigate.c: for any view. Views with a sample axis take the commands "along" it. */
extern const ui_command ui_move_command, ui_move_along_command, ui_sample_command, ui_zoom_command,
    ui_pan_command, ui_pan_along_command;
/* Puts the cursor on a row, and pans to it. The drawing must be up to date for both of these. */
void ui_go_to(ui_app *app, int32_t row);
/* Zooms so that what is in that cell stays there. */
void ui_zoom_at(ui_app *app, int x, int y, bool in);

#endif
