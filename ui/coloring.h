/* Variables as colours, and the commands that choose what points are coloured by and which show. */
#ifndef UI_COLORING_H
#define UI_COLORING_H

#include "ui/command.h"
#include "ui/variables.h"

typedef struct {
    const ui_groups *groups; /* NULL while the variable is absent, or if it is only text */
    const char *title;
    ui_color_bar bar; /* with a title if the groups are the steps of a scale */
} ui_coloring;

/* A variable's own groups, or else its numbers in steps, which are kept in cache `id`. */
ui_coloring ui_coloring_by(ui_model *model, const ui_state *state, const char *name,
                           ui_cache_id id);

/* What the state asks of points, or their populations until that is possible. */
ui_coloring ui_point_coloring(ui_model *model, const ui_state *state);
const char *ui_coloring_name(const ui_state *state); /* of the variable asked for */

/* For `run` functions: takes a word of ui_grouping_names, a step through them or a variable. */
DS_MUST_CHECK ds_status ui_choose_grouping(ui_app *app, const char *argument, ui_grouping *grouping,
                                           char variable[UI_NAME_SIZE], ds_task *task);
/* The index of a variable, or -1 with `task` explaining. */
int ui_choose_variable(ui_app *app, const char *name, ds_task *task);
void ui_offer_variables(ui_app *app, ui_completions *completions);

extern const ui_command ui_color_command;

/* visibility.c: gives hidden and dimmed samples keys of their own in `points`, and marks in the
 * scene's legend the groups that have nobody left. */
void ui_apply_visibility(const ui_state *state, ui_scene *scene, ui_points *points);
extern const ui_command ui_isolate_command, ui_isolate_along_command, ui_hide_command,
    ui_show_command, ui_legend_command;

#endif
