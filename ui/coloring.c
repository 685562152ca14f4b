#include "ui/coloring.h"

#include "core/base/sort.h"
#include "ui/app.h"

#include <math.h>
#include <string.h>

/* With this many values, the outermost hundredths do not set the scale. */
enum { FEWEST_TRIMMED = 200 };

typedef struct {
    ui_groups *groups;
    ui_color_bar bar;
} grades;

static ui_scale usual_range(const double *numbers, size_t n_rows, ds_arena *arena)
{
    double *values = DS_NEW(arena, double, n_rows);
    ui_scale whole = {UI_GRADIENT, INFINITY, -INFINITY};
    size_t n = 0;
    for (size_t row = 0; values && row < n_rows; row++) {
        if (!isfinite(numbers[row]))
            continue;
        values[n++] = numbers[row];
        whole.low = numbers[row] < whole.low ? numbers[row] : whole.low;
        whole.high = numbers[row] > whole.high ? numbers[row] : whole.high;
    }
    if (n < FEWEST_TRIMMED)
        return n ? whole : (ui_scale){UI_GRADIENT, 0, 1};
    const ui_scale usual = {UI_GRADIENT, ds_quantile(values, n, 0.01),
                            ds_quantile(values, n, 0.99)};
    return usual.high > usual.low ? usual : whole;
}

/* Widens the scale until every step is a round number, and returns the decimals that those have. A
 * share stays within 1. */
static int round_steps(ui_scale *scale)
{
    const double n = UI_SCALE_STEPS - 1;
    const double rough = (scale->high > scale->low ? scale->high - scale->low : 1) / n;
    const double power = pow(10, floor(log10(rough) + 1e-9));
    const double unit = rough < 3 * power ? power / 2 : power;
    const bool share = scale->low >= 0 && scale->high <= 1;
    const double low = floor(scale->low / unit + 0.5) * unit;
    const double step = fmax(ceil((scale->high - low) / n / unit - 0.05), 1) * unit;
    scale->low = share ? fmin(low, 1 - n * step) : low;
    scale->high = scale->low + n * step;
    int decimals = (int)ds_clamp(-round(log10(power)), 0, 9);
    const double shift = pow(10, decimals);
    return decimals + (fabs(remainder(step * shift, 1)) + fabs(remainder(low * shift, 1)) > 1e-6);
}

static void name_steps(grades *self, int decimals, ds_arena *arena)
{
    const ui_scale *scale = &self->bar.scale;
    ui_digits *names = DS_NEW(arena, ui_digits, UI_SCALE_STEPS);
    for (size_t i = 0; names && i < UI_SCALE_STEPS; i++) {
        const double step = (scale->high - scale->low) / (UI_SCALE_STEPS - 1);
        const double value = scale->low + (double)i * step;
        const char *sign = i == 0 && self->bar.below                    ? "≤"
                           : i + 1 == UI_SCALE_STEPS && self->bar.above ? "≥"
                                                                        : "";
        snprintf(names[i].text, sizeof names[i].text, "%s%.*f", sign, decimals,
                 fabs(value) < 1e-6 * step ? 0 : value);
        self->groups->keys[i] = (ui_key){names[i].text, ui_color_of(UI_GRADIENT, i), 0};
    }
}

static grades *grade(const double *numbers, size_t n, ds_arena *arena)
{
    grades *self = DS_NEW(arena, grades, 1);
    ui_groups *groups = ui_groups_new(arena, UI_SCALE_STEPS, n);
    if (!groups)
        return NULL;
    *self = (grades){groups, {.scale = usual_range(numbers, n, arena)}};
    ui_color_bar *bar = &self->bar;
    const int decimals = round_steps(&bar->scale);
    const double half = (bar->scale.high - bar->scale.low) / (UI_SCALE_STEPS - 1) / 2;
    for (size_t row = 0; row < n; row++) {
        const double value = numbers[row];
        groups->levels[row] = isnan(value)
                                  ? DS_NO_LEVEL
                                  : (int32_t)ui_color_member(ui_scale_color(&bar->scale, value));
        bar->below |= value < bar->scale.low - half;
        bar->above |= value > bar->scale.high + half;
        bar->n_missing += isnan(value) != 0;
    }
    name_steps(self, decimals, arena);
    ui_groups_count(groups, n, "missing");
    return self;
}

ui_coloring ui_coloring_by(ui_model *model, const ui_state *state, const char *name, ui_cache_id id)
{
    const ui_variable variable = ui_variable_named(model, state, name);
    ui_coloring coloring = {.groups = variable.groups, .title = variable.title};
    if (variable.groups || !variable.numbers)
        return coloring;
    ui_cache *cache = ui_model_cache(model, id, ui_variable_key(model, state, name));
    const grades *self = cache->value;
    if (!self)
        self =
            ui_cache_keep(cache, grade(variable.numbers, model->scope->n_samples, &cache->arena));
    if (self) {
        coloring.groups = self->groups;
        coloring.bar = self->bar;
        coloring.bar.title = variable.title;
    }
    return coloring;
}

const char *ui_coloring_name(const ui_state *state)
{
    static const char *const names[] = {"pop", "ancestry", "cluster"};
    return state->coloring == UI_BY_VARIABLE ? state->color_variable : names[state->coloring];
}

ui_coloring ui_point_coloring(ui_model *model, const ui_state *state)
{
    const ui_coloring asked =
        ui_coloring_by(model, state, ui_coloring_name(state), UI_CACHE_COLOR_STEPS);
    return asked.groups ? asked : ui_coloring_by(model, state, "pop", UI_CACHE_COLOR_STEPS);
}

int ui_choose_variable(ui_app *app, const char *name, ds_task *task)
{
    const int index = app->model.scope ? ui_variable_find(&app->model, &app->state, name) : -1;
    if (!app->model.scope)
        ds_task_explain(task, "The data are still being read");
    else if (index < 0)
        ds_task_explain(task, "There is no variable '%s'. Tab lists them", name);
    return index;
}

void ui_offer_variables(ui_app *app, ui_completions *completions)
{
    completions->start = 0;
    for (size_t i = 0; app->model.scope && i < ui_variable_count(&app->model, &app->state); i++)
        ui_offer(completions, ui_variable_name(&app->model, &app->state, i));
}

ds_status ui_choose_grouping(ui_app *app, const char *argument, ui_grouping *grouping,
                             char variable[UI_NAME_SIZE], ds_task *task)
{
    ds_task quiet = {0};
    const int from = *grouping == UI_BY_VARIABLE ? UI_BY_TREE : (int)*grouping;
    const int word = ui_choose_word(argument, ui_grouping_names, from, &quiet);
    if (word >= 0) {
        *grouping = (ui_grouping)word;
        return DS_OK;
    }
    const int index = ui_choose_variable(app, argument, task);
    if (index < 0)
        return DS_EUSAGE;
    const ui_variable chosen = ui_variable_at(&app->model, &app->state, (size_t)index);
    if (!chosen.absent && !chosen.groups && !chosen.numbers)
        return ds_fail(task, DS_EUSAGE, "Every sample has its own %s", chosen.name);
    *grouping = strcmp(chosen.name, "pop") == 0 ? UI_BY_POPULATION : UI_BY_VARIABLE;
    snprintf(variable, UI_NAME_SIZE, "%s", chosen.name);
    return DS_OK;
}

static ds_status set_coloring(ui_app *app, const char *argument, ds_task *task)
{
    if (strcmp(argument, "?") == 0)
        return ui_prompt_open(app, "color ", task);
    app->state.legend_key = 0;
    return ui_choose_grouping(app, argument, &app->state.coloring, app->state.color_variable, task);
}

const ui_command ui_color_command = {
    .name = "color",
    .help = "Colour by population, ancestry or cluster; by any variable",
    .hint = "colour",
    .keys = {{.key = 'c'}, {'C', "?", false}},
    .usage = "VARIABLE",
    .complete = ui_offer_variables,
    .run = set_coloring,
};
