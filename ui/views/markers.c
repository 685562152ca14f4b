/* The filters on markers: a histogram for each of three, over a row for every step. */
#include "core/qc/hardy.h"
#include "core/qc/prune.h"
#include "ui/app.h"
#include "ui/select.h"
#include "ui/thresholds.h"
#include "ui/views/histograms.h"

#include <math.h>

typedef enum { CALL_RATE, FREQUENCY, HARDY, LOCUS, LINKAGE, N_STEPS } step;
enum { N_HISTOGRAMS = HARDY + 1 };

static const struct {
    const char *name;
    const ui_threshold *threshold;
    const char *sign, *why;
} steps[N_STEPS] = {
    {"call rate", &ui_marker_call_rate, "<", "gaps can mimic structure"},
    {"minor allele", &ui_least_maf, "<", "rare, or does not vary"},
    {"Hardy-Weinberg", &ui_least_hwe, "p <", "only excess hets fail"},
    {"one per locus", NULL, "", "a RAD locus counts once"},
    {"linkage", &ui_most_ld, "r2 >", "a region counts once"},
};

static const step step_of[DS_N_MARKER_STATUSES] = {
    [DS_MARKER_PASSED] = N_STEPS,          [DS_MARKER_UNCALLED] = CALL_RATE,
    [DS_MARKER_LOW_CALL_RATE] = CALL_RATE, [DS_MARKER_MONOMORPHIC] = FREQUENCY,
    [DS_MARKER_RARE] = FREQUENCY,          [DS_MARKER_EXCESS_HETS] = HARDY,
    [DS_MARKER_SAME_LOCUS] = LOCUS};

/* The axis of the test, in powers of ten: a bin for each. */
static const double MOST_EXCESS = -12, MOST_DEFICIT = -12 + UI_BINS;

static void needs(const ui_state *state, ui_requests *requests)
{
    (void)state;
    ui_request(requests, DS_HARDY, 0);
    ui_request(requests, DS_PRUNE, 0);
}

/* Negative for an excess of heterozygotes, like F, so that every filter removes on the left. */
static double signed_surprise(double p, double heterozygosity, double frequency)
{
    return copysign(log10(p), 2 * frequency * (1 - frequency) - heterozygosity);
}

/* Frequencies are whole numbers of alleles, so bins of another width would draw a comb. */
static double frequency_step(const ds_qc *qc, const ds_roles *roles)
{
    double n_alleles = 0;
    for (size_t row = 0; row < qc->n_samples; row++)
        n_alleles += roles->role[row] == DS_FITTED ? qc->ploidy[row] : 0;
    return n_alleles > 0 ? ceil(0.5 * n_alleles / UI_BINS) / n_alleles : 0;
}

static const ui_distribution *distributions(ui_model *model, double least_call_rate)
{
    const ds_result *result = ui_model_result(model, DS_HARDY, 0);
    const double floor = ui_call_rate_floor(1, least_call_rate);
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_MARKER_BINS,
                       (ui_cache_key){{model->stamps[DS_HARDY][0], (uint64_t)(100 * floor)}});
    ui_distribution *all =
        cache->value ? NULL : DS_NEW(&cache->arena, ui_distribution, N_HISTOGRAMS);
    if (!all)
        return cache->value;
    const ds_qc qc = ds_qc_of(result);
    const ds_hardy hardy = ds_hardy_of(result);
    const ds_roles roles = ds_roles_of(result);
    double least = 1;
    for (size_t j = 0; j < qc.n_markers; j++)
        least = fmin(least, qc.marker_call_rate[j]);
    all[CALL_RATE].low = ui_call_rate_floor(least, least_call_rate);
    all[CALL_RATE].high = 1;
    all[FREQUENCY].high = 0.5;
    all[FREQUENCY].step = frequency_step(&qc, &roles);
    all[HARDY].low = MOST_EXCESS;
    all[HARDY].high = MOST_DEFICIT;
    for (size_t j = 0; j < qc.n_markers; j++) {
        const double f = qc.frequency[j];
        const double values[N_HISTOGRAMS] = {
            qc.marker_call_rate[j], fmin(f, 1 - f),
            signed_surprise(hardy.p[j], hardy.marker_heterozygosity[j], f)};
        const step failed = step_of[qc.marker_status[j]];
        for (step each = 0; each < (step)N_HISTOGRAMS; each++)
            ui_distribution_add(&all[each], values[each],
                                failed == N_STEPS ? UI_KEPT
                                : failed == each  ? UI_REMOVED_HERE
                                                  : UI_REMOVED_ELSEWHERE);
    }
    return ui_cache_keep(cache, all);
}

static bool is_empty(const ui_distribution *values)
{
    for (size_t bin = 0; bin < UI_BINS; bin++)
        for (size_t fate = 0; fate < UI_N_FATES; fate++)
            if (values->counts[bin][fate] > 0)
                return false;
    return true;
}

static void add_histograms(ui_model *model, const ui_state *state, ui_scene *scene)
{
    static const char *const titles[] = {"Call rate", "Minor allele frequency",
                                         "HWE ← excess  deficit →"};
    const ui_distribution *all =
        distributions(model, ui_threshold_value(&ui_marker_call_rate, model, state));
    for (step each = 0; all && each < (step)N_HISTOGRAMS; each++) {
        const double value = ui_threshold_value(steps[each].threshold, model, state);
        if (!is_empty(&all[each]))
            ui_add_histogram(scene, state, &all[each],
                             (ui_histogram_form){each == HARDY && state->for_paper
                                                     ? "Excess ← HWE log p → deficit"
                                                     : titles[each],
                                                 "markers", each == HARDY ? log10(value) : value,
                                                 ui_scene_text(scene, "%.3g", value),
                                                 each != FREQUENCY, each == state->marker_step});
    }
}

static const char *rule_of(ui_model *model, const ui_state *state, step each, ui_scene *scene)
{
    const ds_result *pruned = ui_model_result(model, DS_PRUNE, 0);
    if (state->options.no_qc)
        return "off";
    if (each == LOCUS)
        return state->options.one_per_locus ? "on" : "off";
    const double value = ui_threshold_value(steps[each].threshold, model, state);
    const bool chosen = ui_threshold_is_auto(steps[each].threshold, state);
    if (each == LINKAGE && chosen && pruned && !isnan(ds_pruned_of(pruned).gap))
        return ui_scene_text(scene, "< %.3g kb auto", ds_pruned_of(pruned).gap / 1000);
    if (each == LINKAGE && pruned && model->scope->parent)
        return "as a step above";
    if (isnan(value))
        return "auto";
    return ui_scene_text(scene, "%s %.3g%s", steps[each].sign, value, chosen ? " auto" : "");
}

/* Left to itself, the filter spares an excess that is common enough to be structure. */
static bool spares_excess(ui_model *model, const ui_state *state)
{
    if (!ui_model_result(model, DS_HARDY, 0) || !ui_threshold_is_auto(&ui_least_hwe, state))
        return false;
    const ui_distribution *all =
        distributions(model, ui_threshold_value(&ui_marker_call_rate, model, state));
    const double line = log10(ui_threshold_value(&ui_least_hwe, model, state));
    double n_spared = 0;
    for (size_t bin = 0; all && MOST_EXCESS + (double)bin + 1 <= line; bin++)
        n_spared += all[HARDY].counts[bin][UI_KEPT];
    return n_spared > 0;
}

/* Where the rule alone would mislead. */
static const char *reason_of(ui_model *model, const ui_state *state, step each)
{
    const ds_result *result = ui_model_result(model, DS_QC, 0);
    const ds_qc qc = result ? ds_qc_of(result) : (ds_qc){0};
    size_t n_diploids = 0;
    for (size_t row = 0; each == HARDY && row < qc.n_samples; row++)
        n_diploids += qc.ploidy[row] == 2 && ds_roles_of(result).role[row] == DS_FITTED;
    if (each == HARDY && result && n_diploids == 0)
        return "no diploids to test";
    if (each == HARDY && spares_excess(model, state))
        return "so many fail that all stay";
    if ((each == FREQUENCY || each == LINKAGE) && qc.is_sparse &&
        ui_threshold_is_auto(steps[each].threshold, state))
        return "too few calls to tell";
    if (each == FREQUENCY && ui_threshold_is_auto(&ui_least_maf, state))
        return "rare, or seen at most once";
    return steps[each].why;
}

typedef struct {
    const char *names[N_STEPS], *rules[N_STEPS], *reasons[N_STEPS];
    const char *removed[N_STEPS], *left[N_STEPS];
    double numbers[N_STEPS];
    uint32_t order[N_STEPS];
    ui_table_column columns[5];
    ui_choice choice;
} step_table;

static void count_steps(ui_model *model, ui_scene *scene, step_table *self)
{
    const size_t *counts = ui_marker_counts(model);
    const ds_result *pruned = ui_model_result(model, DS_PRUNE, 0);
    size_t left = model->scope->data->markers.n;
    for (step each = 0; counts && each < (pruned ? N_STEPS : LINKAGE); each++) {
        size_t removed = each == LINKAGE ? left - ds_pruned_of(pruned).n_markers : 0;
        for (size_t status = 0; status < DS_N_MARKER_STATUSES; status++)
            removed += step_of[status] == each ? counts[status] : 0;
        left -= removed;
        self->removed[each] = ui_scene_text(scene, "%s", ds_count(removed).text);
        self->left[each] = ui_scene_text(scene, "%s", ds_count(left).text);
    }
}

static void add_steps(ui_model *model, const ui_state *state, ui_scene *scene)
{
    step_table *self = DS_NEW(&scene->arena, step_table, 1);
    if (!self)
        return;
    for (step each = 0; each < N_STEPS; each++) {
        self->order[each] = each;
        self->names[each] = steps[each].name;
        self->rules[each] = rule_of(model, state, each, scene);
        self->reasons[each] = reason_of(model, state, each);
    }
    if (!state->nudge.option) /* the counts would be those of the old threshold */
        count_steps(model, scene, self);
    self->columns[0] = (ui_table_column){"filter", .texts = self->names};
    self->columns[1] = (ui_table_column){"threshold", .texts = self->rules};
    self->columns[2] = (ui_table_column){"removed", self->removed, .numbers = self->numbers};
    self->columns[3] = (ui_table_column){"left", self->left, .numbers = self->numbers};
    self->columns[4] = (ui_table_column){"why", self->reasons, .wide = true};
    self->choice = (ui_choice){state->marker_step + 1, .command = "move"};
    scene->table = (ui_table){DS_COUNT(self->columns), self->columns,   N_STEPS, self->order,
                              .items = &self->choice,  .abridged = true};
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    static const char *const names[UI_N_FATES] = {"by this one", "removed by another filter",
                                                  "passed"};
    const ds_result *result = ui_model_result(model, DS_HARDY, 0);
    scene->absent = ui_model_absence(model, DS_HARDY, 0);
    if (model->answers[DS_HARDY][0].state == DS_FAILED || (!result && state->for_paper))
        return;
    add_steps(model, state, scene);
    if (!result) {
        /* An empty panel keeps the table in its place while a new threshold is applied. */
        ui_panel *panel = ui_scene_add_panel(scene, 1);
        if (panel)
            panel->x.title = "", panel->y.title = scene->absent;
        return;
    }
    add_histograms(model, state, scene);
    ui_describe_fates(names, &scene->caption);
    ui_line_add(&scene->caption, UI_MUTED, "· among %s",
                ui_samples(ds_roles_of(result).n_fitted).text);
}

static ds_status choose_step(ui_app *app, const char *argument, ds_task *task)
{
    size_t place = app->state.marker_step + 1;
    DS_TRY(ui_choose_place(argument, N_STEPS, N_STEPS, &place, task));
    app->state.marker_step = place - 1;
    return DS_OK;
}

static ds_status set_one_per_locus(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"off", "on", NULL};
    const int on = ui_choose_word(argument, words, app->state.options.one_per_locus, task);
    app->state.marker_step = LOCUS;
    return on < 0 ? DS_EUSAGE
                  : ui_set_command.run(app, on ? "one-per-locus on" : "one-per-locus off", task);
}

static ds_status move_threshold(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"looser", "stricter", "auto", NULL};
    if (app->state.marker_step != LOCUS)
        return ui_move_threshold(app, steps[app->state.marker_step].threshold, argument, task);
    const int way = ui_choose_word(argument, words, 0, task);
    return way < 0 ? DS_EUSAGE : set_one_per_locus(app, way == 1 ? "on" : "off", task);
}

static const ui_command *const commands[] = {
    &(const ui_command){.name = "move",
                        .help = "Choose a filter",
                        .hint = "filter",
                        .keys = {{UI_KEY_UP, "up", false},
                                 {UI_KEY_DOWN, "down", false},
                                 {'k', "up", true},
                                 {'j', "down", true}},
                        .usage = "up|down|N",
                        .run = choose_step},
    &(const ui_command){.name = UI_THRESHOLD_COMMAND,
                        .help = "Make it looser or stricter, or suit it to the data again",
                        .hint = "threshold",
                        .keys = {{UI_KEY_LEFT, "looser", false},
                                 {UI_KEY_RIGHT, "stricter", false},
                                 {'h', "looser", true},
                                 {'l', "stricter", true},
                                 {'-', "looser", true},
                                 {'+', "stricter", true},
                                 {'=', "auto", true}},
                        .run = move_threshold},
    &(const ui_command){.name = "one-per-locus",
                        .help = "Keep only the best-called SNP of each RAD locus, or all again",
                        .hint = "one per locus",
                        .keys = {{.key = 'o'}},
                        .words = (const char *const[]){"on", "off", NULL},
                        .run = set_one_per_locus},
    NULL,
};

const ui_view ui_markers_view = {
    .name = "markers",
    .title = "Markers",
    .key = '8',
    .guide = "The filters apply from the top of the table down, and each removes what lies left "
             "of its dashed line. Move one, and the analyses start again once the key is still. "
             "An 'auto' threshold suits itself to the data.\n\n"
             "The third histogram is the exact test of Hardy-Weinberg proportions, in powers of "
             "ten: -6 is an excess of heterozygotes with p = 1e-6, and 6 a deficit as unlikely. "
             "Pooled populations give deficits, so those markers stay: they show the structure. An "
             "excess points to a bad assay or collapsed paralogues.\n\n"
             "Call rate and the test are counted on a logarithmic scale, so that a few bad markers "
             "show. The bars at the ends also hold what lies beyond.",
    .commands = commands,
    .needs = needs,
    .build = build,
};
