#include "ui/views/histograms.h"

#include "ui/thresholds.h"
#include "ui/variables.h"

#include <math.h>

static const ui_key fates[UI_N_FATES] = {
    {"removed", UI_WARNING, 0}, {"removed elsewhere", UI_MUTED, 0}, {"kept", UI_ACCENT, 0}};

static double bin_width(const ui_distribution *self)
{
    return fmax(self->step, (self->high - self->low) / UI_BINS);
}

void ui_distribution_add(ui_distribution *self, double value, ui_fate fate)
{
    /* A value on the edge of a bin belongs above it, even if it was rounded to a float. */
    const double bin = (value - self->low) / bin_width(self) + 1e-3;
    const double last = ceil((self->high - self->low) / bin_width(self) - 1e-3) - 1;
    if (!isnan(bin))
        self->counts[(size_t)ds_clamp(bin, 0, last)][fate]++;
}

double ui_call_rate_floor(double least, double threshold)
{
    static const double floors[] = {0.98, 0.96, 0.9, 0.8, 0.6};
    for (size_t i = 0; i < DS_COUNT(floors); i++)
        if (floors[i] < fmin(least, threshold) - 1e-6)
            return floors[i];
    return 0;
}

ui_panel *ui_add_histogram(ui_scene *scene, const ui_state *state, const ui_distribution *values,
                           ui_histogram_form form)
{
    ui_panel *panel = values ? ui_scene_add_panel(scene, 1) : NULL;
    if (!panel)
        return NULL;
    double most = 2;
    for (size_t bin = 0; bin < UI_BINS; bin++)
        most = fmax(most, values->counts[bin][0] + values->counts[bin][1] + values->counts[bin][2]);
    const double span = values->high - values->low;
    const bool logarithmic = form.logarithmic && most > 20;
    scene->flatness = 3.2;
    panel->current = form.current && !state->for_paper;
    /* In cells, the title above the plot has more room than the one beside the numbers. */
    panel->x = (ui_axis){state->for_paper ? form.title : "", values->low,
                         values->high + 1e-6 * span, .logarithmic = false};
    panel->y = (ui_axis){state->for_paper ? form.counted : form.title, logarithmic ? 0.6 : 0,
                         logarithmic ? most * pow(2 * most, 0.14) : 1.14 * most,
                         .logarithmic = logarithmic};
    if (!isnan(form.threshold))
        ui_panel_add(scene, panel,
                     (ui_mark){.kind = UI_RULE,
                               .rule = {true, ds_clamp(form.threshold, values->low, values->high),
                                        form.threshold_name, UI_WARNING}});
    const ui_histogram bars = {values->low, bin_width(values), UI_BINS,
                               UI_N_FATES,  values->counts[0], .series = fates};
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_HISTOGRAM, .histogram = bars});
    return panel;
}

void ui_describe_fates(const char *const names[UI_N_FATES], ui_line *line)
{
    for (size_t fate = UI_N_FATES; fate-- > 0;) {
        if (!names[fate])
            continue;
        ui_line_swatch(line, fates[fate].color);
        ui_line_add(line, UI_MUTED, " %s  ", names[fate]);
    }
}

static ui_fate fate_of(const ui_scene *scene, size_t row)
{
    const ds_role role = scene->role ? scene->role[row] : DS_FITTED;
    return role == DS_FITTED                                 ? UI_KEPT
           : role == DS_LOW_CALL_RATE || role == DS_NO_CALLS ? UI_REMOVED_HERE
                                                             : UI_REMOVED_ELSEWHERE;
}

/* Spans the values, or with a `threshold`, a range of call rates. NULL if there are no values. */
static const ui_distribution *spread(ui_scene *scene, const double *values, const double *threshold)
{
    ui_distribution *self = values ? DS_NEW(&scene->arena, ui_distribution, 1) : NULL;
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; self && row < scene->scope->n_samples; row++)
        low = fmin(low, values[row]), high = fmax(high, values[row]);
    if (!self || !(low <= high))
        return NULL;
    const double margin = fmax(0.03 * (high - low), 0.001);
    self->low = threshold ? ui_call_rate_floor(low, *threshold) : low - margin;
    self->high = threshold ? 1 : high + margin;
    for (size_t row = 0; row < scene->scope->n_samples; row++)
        ui_distribution_add(self, values[row], fate_of(scene, row));
    return self;
}

void ui_add_sample_histograms(ui_model *model, const ui_state *state, ui_scene *scene)
{
    static const char *const variables[] = {"call_rate", "heterozygosity", "inbreeding"};
    static const char *const titles[] = {"Call rate", "Heterozygosity", "Inbreeding F"};
    static const char *const words[UI_N_FATES] = {"poorly called", "otherwise projected", "fitted"};
    const double least = ui_threshold_value(&ui_sample_call_rate, model, state);
    for (size_t i = 0; i < DS_COUNT(variables); i++) {
        const double *values = ui_variable_named(model, state, variables[i]).numbers;
        ui_add_histogram(scene, state, spread(scene, values, i ? NULL : &least),
                         (ui_histogram_form){titles[i], "samples", i ? NAN : least,
                                             ui_scene_text(scene, "%.3g", least),
                                             .logarithmic = i == 0});
    }
    size_t counts[UI_N_FATES] = {0};
    const char *names[UI_N_FATES];
    for (size_t row = 0; row < scene->scope->n_samples; row++)
        counts[fate_of(scene, row)]++;
    for (size_t fate = 0; fate < UI_N_FATES; fate++)
        names[fate] = ui_scene_text(scene, "%s %s", ds_count(counts[fate]).text, words[fate]);
    if (scene->n_panels)
        ui_describe_fates(names, &scene->caption);
}

const size_t *ui_marker_counts(ui_model *model)
{
    const ds_result *result = ui_model_result(model, DS_QC, 0);
    if (!result)
        return NULL;
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_MARKER_COUNTS, (ui_cache_key){{model->stamps[DS_QC][0]}});
    size_t *counts = cache->value ? NULL : DS_NEW(&cache->arena, size_t, DS_N_MARKER_STATUSES);
    if (!counts)
        return cache->value;
    const ds_qc qc = ds_qc_of(result);
    for (size_t j = 0; j < qc.n_markers; j++)
        counts[qc.marker_status[j]]++;
    return ui_cache_keep(cache, counts);
}
