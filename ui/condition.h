/* Conditions on the samples' variables:
 *
 *     call_rate < 0.9 and not (pop in (Han, "South Asian") or id ~ HG00)
 *
 * `~` is "contains", text ignores case, and a bare NA stands for a missing value. A comparison with
 * a missing number holds neither by itself nor under `not`. */
#ifndef UI_CONDITION_H
#define UI_CONDITION_H

#include "ui/app.h"

/* Sets `picked`, by row. Errors: DS_EUSAGE, with near names where there are any; DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_condition_pick(ui_app *app, const char *condition, bool *picked,
                                          ds_task *task);

/* Whether `text` starts with a comparison, so that the word before it names a variable. */
bool ui_starts_comparison(const char *text);

/* Offers what can come next in a condition. */
void ui_complete_condition(ui_app *app, ui_completions *completions);

#endif
