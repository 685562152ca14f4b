#include "ui/thresholds.h"

#include "core/qc/prune.h"
#include "core/qc/screens.h"
#include "ui/app.h"
#include "ui/select.h"

#include <math.h>
#include <string.h>

/* Longer than a keyboard waits before it repeats a key. */
static const double STILL_SECONDS = 0.7;

static const double call_rates[] = {0,    0.05, 0.1,  0.2,  0.3,   0.4,   0.5,  0.6,
                                    0.7,  0.75, 0.8,  0.85, 0.9,   0.92,  0.94, 0.95,
                                    0.96, 0.97, 0.98, 0.99, 0.995, 0.999, 1};
static const double frequencies[] = {0,    0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04,
                                     0.05, 0.075, 0.1,   0.15,  0.2,  0.25, 0.3,  0.4};
static const double chances[] = {0, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05};
static const double correlations[] = {1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05};

const ui_threshold ui_sample_call_rate = {"sample-call-rate", DS_COUNT(call_rates), call_rates};
const ui_threshold ui_marker_call_rate = {"marker-call-rate", DS_COUNT(call_rates), call_rates};
const ui_threshold ui_least_maf = {"maf", DS_COUNT(frequencies), frequencies};
const ui_threshold ui_least_hwe = {"hwe", DS_COUNT(chances), chances};
const ui_threshold ui_most_ld = {"ld-r2", DS_COUNT(correlations), correlations};

static double as_asked(const ui_threshold *threshold, const ui_state *state)
{
    double value = state->nudge.value;
    if (state->nudge.option != threshold->option)
        memcpy(&value, (const char *)&state->options + ds_option_find(threshold->option)->offset,
               sizeof value);
    return value;
}

static double as_chosen(const ui_threshold *threshold, const ui_model *model)
{
    const ds_result *qc = ui_model_result(model, DS_QC, 0);
    const ds_result *pruned = ui_model_result(model, DS_PRUNE, 0);
    if (threshold == &ui_least_hwe)
        return DS_USUAL_HWE;
    if (threshold == &ui_most_ld)
        return pruned ? ds_pruned_of(pruned).r2 : NAN;
    if (!qc)
        return NAN;
    const ds_qc_rules used = ds_qc_of(qc).used;
    return threshold == &ui_sample_call_rate   ? used.sample_call_rate
           : threshold == &ui_marker_call_rate ? used.marker_call_rate
                                               : used.maf;
}

bool ui_threshold_is_auto(const ui_threshold *threshold, const ui_state *state)
{
    return isnan(as_asked(threshold, state));
}

double ui_threshold_value(const ui_threshold *threshold, const ui_model *model,
                          const ui_state *state)
{
    if (state->options.no_qc)
        return NAN;
    return ui_threshold_is_auto(threshold, state) ? as_chosen(threshold, model)
                                                  : as_asked(threshold, state);
}

/* The nearest stop beyond `value`, or `value` itself at the end. */
static double next_stop(const ui_threshold *threshold, double value, bool stricter)
{
    const size_t n = threshold->n_stops;
    const bool rising = stricter == (threshold->stops[0] < threshold->stops[1]);
    for (size_t i = 0; i < n; i++) {
        const double stop = threshold->stops[stricter ? i : n - 1 - i];
        if (rising ? stop > value * (1 + 1e-6) : stop < value * (1 - 1e-6))
            return stop;
    }
    return value;
}

static ui_digits spell(double value)
{
    ui_digits digits = {"auto"};
    if (!isnan(value))
        snprintf(digits.text, sizeof digits.text, "%g", value);
    return digits;
}

ds_status ui_move_threshold(ui_app *app, const ui_threshold *threshold, const char *argument,
                            ds_task *task)
{
    enum { LOOSER, STRICTER, AUTO };
    static const char *const words[] = {"looser", "stricter", "auto", NULL};
    const int way = ui_choose_word(argument, words, LOOSER, task);
    DS_TRY(way < 0 ? DS_EUSAGE : ui_need_data(app, task));
    if (app->state.options.no_qc)
        return ds_fail(task, DS_EUSAGE, "QC is off. ':set no-qc off' turns it on");
    double value = ui_threshold_value(threshold, &app->model, &app->state);
    if (isnan(value) && threshold == &ui_most_ld && ui_model_result(&app->model, DS_PRUNE, 0))
        value = 0.25; /* none was measured: either key starts near the usual one */
    if (isnan(value) && way != AUTO)
        return ds_fail(
            task, DS_EUSAGE, "There is no threshold to move: %s",
            ui_model_absence(&app->model, threshold == &ui_most_ld ? DS_PRUNE : DS_QC, 0));
    value = way == AUTO ? NAN : next_stop(threshold, value, way == STRICTER);
    if (app->at_keyboard) {
        app->state.nudge = (ui_nudge){threshold->option, value};
        app->nudged_at = ds_now();
        return DS_OK;
    }
    char setting[UI_LINE_SIZE];
    snprintf(setting, sizeof setting, "%s %s", threshold->option, spell(value).text);
    return ui_set_command.run(app, setting, task);
}

static void end_nudge(ui_app *app)
{
    char line[UI_LINE_SIZE];
    snprintf(line, sizeof line, "set %s %s", app->state.nudge.option,
             spell(app->state.nudge.value).text);
    app->state.nudge = (ui_nudge){0};
    ui_execute(app, line);
}

void ui_end_nudge_before(ui_app *app, const char *line)
{
    if (app->state.nudge.option &&
        (!app->at_keyboard ||
         strncmp(line, UI_THRESHOLD_COMMAND, strlen(UI_THRESHOLD_COMMAND)) != 0))
        end_nudge(app);
}

void ui_end_nudge_if_still(ui_app *app)
{
    if (app->state.nudge.option && ds_now() - app->nudged_at >= STILL_SECONDS)
        end_nudge(app);
}
