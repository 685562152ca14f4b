/* The members of the state that are saved and that undo puts back. To add one, give it a line in
 * members.c. */
#ifndef UI_MEMBERS_H
#define UI_MEMBERS_H

#include "ui/state.h"

typedef enum {
    UI_FLAG,
    UI_BITS,    /* a uint64_t */
    UI_NUMBER,  /* a size_t from `low` to `high` */
    UI_BYTES,   /* an array of uint8_t */
    UI_WORD,    /* an enumeration, which `word` names */
    UI_TEXT,    /* an array of char */
    UI_WINDOWS, /* by view */
    UI_SAMPLE,  /* an int32_t, or -1 */
    UI_SET,
    UI_DRILL,
    UI_GROUPS,
    UI_OPTIONS,
} ui_member_kind;

typedef struct {
    const char *name; /* in the saved file */
    size_t offset, size;
    ui_member_kind kind;
    bool is_step; /* a change to it is a step of the history */
    size_t low, high;
    const char *(*word)(size_t value); /* NULL past the last */
} ui_member;

extern const ui_member ui_members[];
extern const size_t ui_n_members;

bool ui_member_differs(const ui_member *member, const ui_state *a, const ui_state *b);
void ui_member_copy(const ui_member *member, ui_state *to, const ui_state *from);

/* Whether any member differs, or with `steps` any that makes a step. */
bool ui_states_differ(const ui_state *a, const ui_state *b, bool steps);

#endif
