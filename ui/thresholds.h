/* Thresholds that keys move. A held key moves only `state.nudge`; once it is still, or another
 * command comes, one `set` makes that an option, and so one step to undo and one new analysis. */
#ifndef UI_THRESHOLDS_H
#define UI_THRESHOLDS_H

#include "ui/command.h"
#include "ui/model.h"

#define UI_THRESHOLD_COMMAND "threshold"

typedef struct {
    const char *option;
    size_t n_stops;
    const double *stops; /* from the loosest to the strictest */
} ui_threshold;

extern const ui_threshold ui_sample_call_rate, ui_marker_call_rate, ui_least_maf, ui_least_hwe,
    ui_most_ld;

/* As it is being moved, as set, or as chosen for the data. NaN while unknown, or without QC. */
double ui_threshold_value(const ui_threshold *threshold, const ui_model *model,
                          const ui_state *state);
bool ui_threshold_is_auto(const ui_threshold *threshold, const ui_state *state);

/* `argument` is "looser", "stricter" or "auto". Errors: DS_EUSAGE. */
DS_MUST_CHECK ds_status ui_move_threshold(ui_app *app, const ui_threshold *threshold,
                                          const char *argument, ds_task *task);

void ui_end_nudge_before(ui_app *app, const char *line); /* unless that moves it further */
void ui_end_nudge_if_still(ui_app *app);

#endif
