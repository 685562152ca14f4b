/* Everything known of the sample at the cursor, of its group or of the selection. */
#ifndef UI_INSPECTOR_H
#define UI_INSPECTOR_H

#include "ui/app.h"

/* A line of what the inspector says: a title, or a label with words or a bar after it. */
typedef struct {
    bool starts_section;
    const char *label; /* may be NULL */
    ui_color label_color;
    const double *shares; /* of `k` ancestries, drawn as a bar before the words */
    size_t k;
    ui_line words;
} ui_fact;

enum { UI_MOST_FACTS = 160 };

/* Start from {0}, and free the arena. */
typedef struct {
    ds_arena arena;
    size_t n;
    ui_fact *at[UI_MOST_FACTS];
    ui_fact spare; /* takes what there is no room for */
} ui_facts;

/* facts.c */
void ui_gather_facts(ui_model *model, const ui_state *state, ui_facts *facts);

int ui_inspector_width(const ui_app *app); /* that it takes from the plot */
/* If it is open and there is room, draws it on the right of `body`. Returns what is left. */
ui_rect ui_draw_inspector_beside(ui_app *app, ui_rect body);
/* Returns how many rows do not fit. */
int ui_draw_inspector_page(ui_app *app, ui_rect area);

extern const char *const ui_subject_words[]; /* by ui_subject, and then NULL */
extern const ui_command ui_inspect_command;

#endif
