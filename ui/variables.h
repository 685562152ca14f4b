/* Everything known of each sample, as one table of named values by row: for conditions, colours,
 * orders, the samples view and the inspector. To add one, give it a line in variables.c. */
#ifndef UI_VARIABLES_H
#define UI_VARIABLES_H

#include "ui/groups.h"

/* It has `numbers`, `groups`, both (`cluster`, or a column of a few whole numbers) or only `texts`
 * (`id`), or none of them while `absent`. Valid until the model is refreshed or K or the cut
 * change. */
typedef struct {
    const char *name;  /* shorter than UI_NAME_SIZE */
    const char *title; /* "largest ancestry at K=3" */
    ds_request source; /* the result that it rests on; `analysis` is DS_N_ANALYSES for none */
    const char *absent;
    const double *numbers; /* NaN where missing */
    const ui_groups *groups;
    const char *const *texts;
    int decimals;    /* that its numbers are shown with */
    bool from_table; /* a column of the user's sample table */
} ui_variable;

/* The model must have a scope. Values are made when first asked for, and cached. */
size_t ui_variable_count(ui_model *model, const ui_state *state);
const char *ui_variable_name(ui_model *model, const ui_state *state, size_t index);
ui_variable ui_variable_at(ui_model *model, const ui_state *state, size_t index);

/* The index of a name, in any case of letters, or -1. */
int ui_variable_find(ui_model *model, const ui_state *state, const char *name);
/* `absent` says so if there is none of that name. */
ui_variable ui_variable_named(ui_model *model, const ui_state *state, const char *name);
/* The result that a name would rest on, if any. It needs no data. */
bool ui_variable_source(const ui_state *state, const char *name, ds_request *source);

/* For what is derived from a variable. The last two words are free. */
ui_cache_key ui_variable_key(ui_model *model, const ui_state *state, const char *name);

ui_table_column ui_variable_column(const ui_variable *variable);
/* A value as the user's file or the legend has it; NULL where it is missing. */
const char *ui_variable_text(const ui_variable *variable, size_t row, ui_digits *room);

#endif
