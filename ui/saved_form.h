/* The state as JSON, with samples named by ID. docs/saved-state.md describes it. */
#ifndef UI_SAVED_FORM_H
#define UI_SAVED_FORM_H

#include "ui/members.h"

#include <jansson.h>

/* Sets in `state` the members that `object` has, leaving out samples that the data lack and options
 * that were given. What they point to goes in `arena`. False if `object` is malformed, or if the
 * arena failed. */
DS_MUST_CHECK bool ui_read_members(const json_t *object, const ds_dataset *data, ds_arena *arena,
                                   ui_state *state);

/* Three states, as a save sees them. */
typedef struct {
    const ds_dataset *data;
    const ui_state *fresh; /* what needs no saving */
    const ui_state *before, *now;
} ui_change;

/* Makes in `object` the change from `before` to `now`, and touches nothing else: samples that the
 * data lack keep their groups. Sets `clashed` if that took a sample out of a group that `before`
 * did not know it to be in. Returns false without memory. */
DS_MUST_CHECK bool ui_write_members(json_t *object, const ui_change *change, bool *clashed);

/* JSON holds only UTF-8, so other bytes, and '%', are written as in a URL. NULL without memory. */
json_t *ui_json_text(const char *text);

#endif
