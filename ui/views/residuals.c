#include "core/base/sort.h"
#include "core/paint/badmixture.h"
#include "ui/app.h"
#include "ui/coloring.h"

#include <math.h>

/* The scales are set from at most this many values. */
enum { MOST_SAMPLED = 20000 };

/* What is drawn of one fit. Unlinked palettes differ little, and mostly show how large each donor
 * group is, so the heatmap gives each share relative to its mean over the samples. */
typedef struct {
    ds_badmixture fit;
    ds_palettes palettes;
    const uint32_t *order;
    double *relative, *relative_ancestral;
    ui_kept_means *kept; /* for the relative palettes, then for the residuals */
    ui_scale relative_scale, residual_scale;
    const uint8_t *role;             /* NULL if all count as fitted */
    size_t worst_group, worst_donor; /* whose mean residual stands out most from its noise */
    double worst;
} figure;

static void needs(const ui_state *state, ui_requests *requests)
{
    ui_request(requests, DS_BADMIXTURE, state->k);
    ui_request_order(requests, state);
}

/* Projected samples are often noisy, so they are drawn but decide nothing. */
static bool is_fitted(const figure *self, size_t row)
{
    return (!self->role || self->role[row] == DS_FITTED) &&
           !isnan(self->fit.residuals[row * self->fit.n_groups]);
}

/* A round number that few fitted samples' values times `sign` exceed, so that one pair of relatives
 * cannot set the scale. A sign of 0 takes magnitudes. */
static double usual_limit(const figure *self, const double *values, int sign, ds_arena *arena)
{
    const size_t m = self->fit.n_groups, n = self->fit.n_samples * m,
                 n_tried = ds_min(n, MOST_SAMPLED);
    double *sizes = DS_NEW(arena, double, n_tried);
    size_t n_taken = 0;
    for (size_t i = 0; sizes && i < n_tried; i++) {
        const size_t at = n == n_tried ? i : i * 2654435761U % n;
        if (is_fitted(self, at / m))
            sizes[n_taken++] = fmax(sign ? sign * values[at] : fabs(values[at]), 0);
    }
    const double limit = fmax(n_taken ? ds_quantile(sizes, n_taken, sign ? 0.96 : 0.99) : 0, 1e-9);
    const double step = pow(10, floor(log10(limit)));
    return ceil(limit / step) * step;
}

static void relate_to_means(figure *self, ds_arena *arena)
{
    const size_t n = self->fit.n_samples, m = self->fit.n_groups;
    double *mean = DS_NEW(arena, double, m), n_painted = 0;
    self->relative = DS_NEW(arena, double, n *m);
    self->relative_ancestral = DS_NEW(arena, double, self->fit.k *m);
    if (arena->failed)
        return;
    for (const double *row = self->palettes.share; row < self->palettes.share + n * m; row += m) {
        n_painted += !isnan(row[0]);
        for (size_t j = 0; j < m && !isnan(row[0]); j++)
            mean[j] += row[j];
    }
    for (size_t j = 0; j < m; j++)
        mean[j] = mean[j] > 0 ? mean[j] / n_painted : 1;
    for (size_t row = 0; row < n; row++)
        for (size_t j = 0; j < m; j++)
            self->relative[row * m + j] = self->palettes.share[row * m + j] / mean[j] - 1;
    for (size_t i = 0; i < self->fit.k * m; i++)
        self->relative_ancestral[i] = self->fit.ancestral[i] / mean[i % m] - 1;
    self->relative_scale = (ui_scale){UI_SEQUENTIAL, -usual_limit(self, self->relative, -1, arena),
                                      usual_limit(self, self->relative, 1, arena)};
}

/* The worst mean is the largest once what chance would give one of so many is taken off. A small
 * group's own spread is too uncertain, so it is never taken to be less than that within all. */
static void find_worst(figure *self, const ui_groups *donors, ds_arena *arena)
{
    const size_t m = self->fit.n_groups;
    double *mean = DS_NEW(arena, double, m *m), *squares = DS_NEW(arena, double, m *m);
    double *count = DS_NEW(arena, double, m), *pooled = DS_NEW(arena, double, m), freedom = 0;
    for (size_t row = 0; !arena->failed && row < self->fit.n_samples; row++) {
        const size_t group = (size_t)donors->levels[row];
        if (group >= m || !is_fitted(self, row))
            continue;
        freedom += ++count[group] > 1;
        for (size_t j = 0; j < m; j++) {
            const double off = self->fit.residuals[row * m + j] - mean[group * m + j];
            const double square = off * off * (1 - 1 / count[group]);
            mean[group * m + j] += off / count[group];
            squares[group * m + j] += square;
            pooled[j] += square;
        }
    }
    const double z = sqrt(2 * log(20.0 * (double)(m * m)));
    double largest = 0;
    for (size_t i = 0; !arena->failed && i < m * m; i++) {
        const double n = count[i / m];
        if (n < 2)
            continue;
        const double variance = fmax(squares[i] / (n - 1), pooled[i % m] / freedom);
        const double excess = fabs(mean[i]) - z * sqrt(variance / n);
        if (excess > largest)
            largest = excess, self->worst = mean[i], self->worst_group = i / m,
            self->worst_donor = i % m;
    }
}

static const figure *figure_at(ui_model *model, size_t k)
{
    const ui_groups *donors = ui_donors(model, k);
    if (!donors)
        return NULL;
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_PALETTES,
                       (ui_cache_key){{model->stamps[DS_BADMIXTURE][k], model->stamps[DS_SKETCH][0],
                                       model->stamps[DS_PANEL][0]}});
    figure *self = cache->value ? NULL : DS_NEW(&cache->arena, figure, 1);
    if (!self)
        return cache->value;
    const ds_result *result = ui_model_result(model, DS_BADMIXTURE, k);
    self->fit = ds_badmixture_of(result);
    self->palettes = ds_palettes_of(result);
    const ds_result *panel = ui_model_result(model, DS_PANEL, 0);
    self->role =
        panel && !ui_model_imported(model, DS_BADMIXTURE, k) ? ds_roles_of(panel).role : NULL;
    self->order = ui_donor_order(model, k, &cache->arena);
    self->kept = DS_NEW(&cache->arena, ui_kept_means, 2);
    for (size_t i = 0; self->kept && i < 2; i++)
        self->kept[i].values = DS_NEW(&cache->arena, double, UI_KEPT_MEANS * self->fit.n_groups);
    relate_to_means(self, &cache->arena);
    find_worst(self, donors, &cache->arena);
    const double limit = usual_limit(self, self->fit.residuals, 0, &cache->arena);
    self->residual_scale = (ui_scale){UI_DIVERGING, -limit, limit};
    return ui_cache_keep(cache, self->order ? self : NULL);
}

static int32_t picked_donor(const figure *self, const ui_state *state, int32_t row)
{
    if (state->donor >= 0 && (size_t)state->donor < self->fit.n_groups)
        return state->donor;
    return row == UI_NO_ROW ? -1 : self->palettes.group[row];
}

static void add_palettes(ui_scene *scene, const figure *self, ui_columns columns, bool stacked)
{
    ui_panel *panel = ui_scene_add_panel(scene, stacked ? 0.6 : 0.8);
    if (!panel)
        return;
    panel->priority = UI_USUAL;
    ui_line_add(&panel->heading, UI_PLAIN, "Palettes");
    ui_line_add(&panel->heading, UI_MUTED,
                stacked ? ": share copied from each group" : " against the mean");
    columns.matrix.values = stacked ? self->palettes.share : self->relative;
    columns.matrix.kept = stacked ? NULL : &self->kept[0];
    columns.scale = self->relative_scale;
    columns.aside_title = "Ancestral";
    columns.n_aside = self->fit.k;
    columns.aside = stacked ? self->fit.ancestral : self->relative_ancestral;
    columns.aside_keys = ui_ancestry_keys(&scene->arena, self->fit.k);
    ui_panel_add(scene, panel, (ui_mark){.kind = stacked ? UI_BARS : UI_CELLS, .columns = columns});
}

static void add_residuals(ui_scene *scene, const figure *self, ui_columns columns)
{
    ui_panel *panel = ui_scene_add_panel(scene, 1.4);
    if (!panel)
        return;
    panel->current = true;
    ui_line_add(&panel->heading, UI_PLAIN, "Residuals");
    ui_line_add(&panel->heading, UI_MUTED, ": observed − predicted");
    columns.matrix.values = self->fit.residuals;
    columns.matrix.kept = &self->kept[1];
    columns.scale = self->residual_scale;
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_CELLS, .columns = columns});
}

static void add_caption(const figure *self, const ui_key *keys, ui_line *line)
{
    if (self->palettes.from_tree)
        ui_line_add(line, UI_WARNING, "Donors from the tree");
    ui_line_break(line);
    if (self->worst == 0 && keys[self->worst_group].count == 0) {
        ui_line_add(line, UI_WARNING,
                    "Give each sample's donor group with --pops to compare groups");
        return;
    }
    if (self->worst == 0) {
        ui_line_add(line, UI_MUTED, "No group's residuals stand out from the spread within it");
        return;
    }
    ui_line_add(line, UI_MUTED, "Worst fit: ");
    ui_line_name(line, keys[self->worst_group].color, keys[self->worst_group].name);
    ui_line_add(line, UI_MUTED, " copies %.2g%% %s from ", 100 * fabs(self->worst),
                self->worst > 0 ? "more" : "less");
    if (self->worst_donor == self->worst_group)
        ui_line_add(line, UI_MUTED, "itself");
    else
        ui_line_name(line, keys[self->worst_donor].color, keys[self->worst_donor].name);
    ui_line_add(line, UI_MUTED,
                self->palettes.from_tree ? " than predicted" : " than the bars predict");
}

static void describe_sources(const ui_model *model, const ui_state *state, ui_line *line)
{
    const bool bars = ui_model_imported(model, DS_ADMIXTURE, state->k),
               palettes = ui_model_imported(model, DS_BADMIXTURE, state->k);
    if (state->runs[state->k])
        ui_line_add(line, UI_WARNING, "run %u  ", (unsigned)state->runs[state->k]);
    if (bars)
        ui_line_add(line, UI_MUTED, palettes ? "imported, as are the palettes" : "imported");
    else if (palettes)
        ui_line_add(line, UI_MUTED, "fitted here; the palettes are imported");
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const figure *self = figure_at(model, state->k);
    const ui_sample_axis *axis = self ? ui_ordered_axis(model, state, true) : NULL;
    ui_panel *bars = axis ? ui_add_ancestry_panel(scene, self->fit.q, state->k, 0.4) : NULL;
    scene->absent = ui_model_absence(model, DS_BADMIXTURE, state->k);
    if (!bars)
        return;
    const ui_key *keys = ui_donors(model, state->k)->keys;
    const ui_columns columns = {
        .matrix = {.n_series = self->fit.n_groups, .series = keys, .order = self->order},
        .unit = "%",
        .per_unit = 100,
        .picked = picked_donor(self, state, scene->cursor)};
    scene->samples = *axis;
    bars->caveat = ui_model_caveat(model, DS_BADMIXTURE, state->k);
    ui_line_add(&bars->heading, UI_PLAIN, "Ancestry  ");
    if (scene->cursor == UI_NO_ROW)
        describe_sources(model, state, &bars->heading);
    if (scene->cursor != UI_NO_ROW)
        ui_describe_ancestry(self->fit.q + (size_t)scene->cursor * state->k, state->k,
                             &bars->heading);
    add_palettes(scene, self, columns, state->stacked_palettes);
    add_residuals(scene, self, columns);
    ui_panel *strip =
        self->palettes.from_tree || axis->groups[0].n_shares || state->order == UI_BY_VARIABLE
            ? ui_add_population_panel(model, scene, 0.1)
            : NULL;
    if (strip)
        strip->priority = UI_EXTRA;
    add_caption(self, keys, &scene->caption);
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const figure *self = figure_at(model, state->k);
    const int32_t donor = self ? picked_donor(self, state, (int32_t)row) : -1;
    const size_t at = donor < 0 ? 0 : row * self->fit.n_groups + (size_t)donor;
    if (donor < 0 || isnan(self->fit.residuals[at]))
        return;
    const ui_key *key = &ui_donors(model, state->k)->keys[donor];
    ui_line_break(line);
    ui_line_add(line, UI_PLAIN, "copies %.2f%% from ", 100 * self->palettes.share[at]);
    ui_line_name(line, key->color, key->name);
    ui_line_add(line, UI_PLAIN, ", residual %+.3f%%", 100 * self->fit.residuals[at]);
}

static ds_status set_donor(ui_app *app, const char *argument, ds_task *task)
{
    const figure *self = app->model.scope ? figure_at(&app->model, app->state.k) : NULL;
    if (!self)
        return ds_fail(task, DS_EUSAGE, "There are no residuals yet");
    const int32_t donor =
        picked_donor(self, &app->state, ui_model_row(&app->model, app->state.cursor));
    size_t number = ui_step_of(argument) < 0 ? self->fit.n_groups + 1 : 0;
    for (size_t place = 0; place < self->fit.n_groups; place++)
        if ((int32_t)self->order[place] == donor)
            number = place + 1;
    DS_TRY(ui_choose_number(argument, "The donor group", 1, self->fit.n_groups, &number, task));
    app->state.donor = (int32_t)self->order[number - 1];
    return DS_OK;
}

static ds_status set_palettes(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"heatmap", "bars", NULL};
    const int form = ui_choose_word(argument, words, app->state.stacked_palettes, task);
    app->state.stacked_palettes = form == 1;
    return form < 0 ? DS_EUSAGE : DS_OK;
}

static const ui_command *const commands[] = {
    &ui_move_along_command,
    &(const ui_command){.name = "donor",
                        .help = "The donor group that the cursor reads",
                        .hint = "donor",
                        .keys = {{UI_KEY_UP, "previous", false},
                                 {UI_KEY_DOWN, "next", false},
                                 {'k', "previous", true},
                                 {'j', "next", true}},
                        .run = set_donor},
    &ui_k_command,
    &ui_order_command,
    &ui_zoom_command,
    &ui_isolate_along_command,
    &(const ui_command){.name = "palettes",
                        .help = "Palettes as a heatmap or as stacked bars",
                        .hint = "palettes",
                        .keys = {{.key = 'p'}},
                        .run = set_palettes},
    &ui_run_command,
    &ui_sample_command,
    &ui_pan_along_command,
    NULL,
};

const ui_view ui_residuals_view = {
    .name = "residuals",
    .title = "Residuals",
    .brief = "Resid",
    .key = '4',
    .guide = "Can the bars be read as mixing? A sample's palette is the share of its genome that "
             "it copies from each donor group. If samples were mixtures of K ancestors, their "
             "palettes would be the same mixtures of the K ancestral palettes, on the right.\n\n"
             "The residuals are what that leaves unexplained: warm (or + #) for more copying than "
             "predicted, cool (or - =) for less. Speckle is noise, and the scale follows the data, "
             "so look for blocks.\n\n"
             "A group that copies too much from itself has drifted, or has a source that was not "
             "sampled. Blocks that fade at a higher K were structure that K was too small for.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};
