/* What the inspector says. A sample is a group of one, with more to say about its kin. */
#include "ui/inspector.h"

#include "core/ancestry/ancestry.h"
#include "core/base/sort.h"
#include "core/cluster/neighbours.h"
#include "core/paint/badmixture.h"
#include "core/pca/pca.h"
#include "core/qc/kinship.h"
#include "core/qc/qc.h"
#include "ui/variables.h"

#include <math.h>
#include <string.h>

/* Neighbours follow the cursor, so they get about this many calls, but no fewer markers. */
enum { NEIGHBOUR_CALLS = 32000000, FEWEST_MARKERS = 1024 };
enum { MOST_LISTED = 5, MOST_COLUMNS = 60, SHOWN_PCS = 2 };

typedef struct {
    ui_model *model;
    const ui_state *state;
    ui_facts *facts;
    bool single;
    size_t n;
    uint32_t *rows;
    bool *member; /* by row */
} subject;

static ui_fact *add_fact(const subject *self, const char *label)
{
    ui_facts *facts = self->facts;
    ui_fact *fact = facts->n < UI_MOST_FACTS ? DS_NEW(&facts->arena, ui_fact, 1) : NULL;
    if (!fact)
        return &facts->spare;
    fact->label = label;
    fact->label_color = UI_MUTED;
    return facts->at[facts->n++] = fact;
}

static ui_line *add_section(const subject *self, const char *title)
{
    ui_fact *fact = add_fact(self, NULL);
    fact->starts_section = true;
    ui_line_strong(&fact->words, UI_ACCENT, "%s", title);
    return &fact->words;
}

static const char *id_at(const subject *self, size_t row)
{
    const ds_scope *scope = self->model->scope;
    return scope->data->samples.ids.at[scope->samples[row]];
}

/* A line that starts with a sample's ID. */
static ui_line *add_sample(const subject *self, size_t row)
{
    ui_fact *fact = add_fact(self, id_at(self, row));
    fact->label_color = UI_PLAIN;
    return &fact->words;
}

static void name_population(const subject *self, size_t row, ui_line *line)
{
    const ui_groups *pops = ui_has_labels(self->model) ? ui_populations(self->model) : NULL;
    if (pops)
        ui_line_name(line, pops->keys[pops->levels[row]].color, pops->keys[pops->levels[row]].name);
}

static void describe_numbers(const subject *self, const ui_variable *variable, ui_line *line)
{
    double sum = 0, n = 0, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < self->n; i++) {
        const double value = variable->numbers[self->rows[i]];
        if (!isnan(value))
            sum += value, n++, low = value < low ? value : low, high = value > high ? value : high;
    }
    const double size = fmax(-low, high);
    const int decimals = size >= 10 ? 1
                         : size > 0 ? (int)ds_clamp(1 - floor(log10(size)), 3, 9)
                                    : 0;
    if (n == 0)
        ui_line_add(line, UI_FAINT, "missing");
    else
        ui_line_add(line, UI_PLAIN, "%.*f", decimals, sum / n);
    if (high > low)
        ui_line_add(line, UI_MUTED, " %.*f to %.*f", decimals, low, decimals, high);
}

/* The commonest levels, on a line each. */
static void add_levels(const subject *self, const char *label, const ui_groups *groups, size_t most)
{
    size_t *counts = DS_NEW(&self->facts->arena, size_t, groups->n_keys), left = self->n;
    for (size_t i = 0; counts && i < self->n; i++)
        counts[groups->levels[self->rows[i]]]++;
    for (size_t shown = 0; counts && left > 0 && shown < most; shown++) {
        size_t level = 0;
        for (size_t other = 1; other < groups->n_keys; other++)
            level = counts[other] > counts[level] ? other : level;
        ui_line *line = &add_fact(self, shown ? "" : label)->words;
        if (counts[level] < self->n)
            ui_line_add(line, UI_MUTED, "%s ", ds_count(counts[level]).text);
        ui_line_name(line, groups->keys[level].color, groups->keys[level].name);
        left -= counts[level];
        counts[level] = 0;
        if (left > 0 && shown + 1 == most)
            ui_line_add(line, UI_MUTED, " +%s", ds_count(left).text);
    }
}

static void add_variable(const subject *self, const ui_variable *variable)
{
    ui_digits room;
    if (variable->absent)
        return;
    if (variable->groups) {
        add_levels(self, variable->name, variable->groups, variable->from_table ? 2 : 4);
        return;
    }
    ui_line *line = &add_fact(self, variable->name)->words;
    const char *text = self->single ? ui_variable_text(variable, self->rows[0], &room) : NULL;
    if (text)
        ui_line_add(line, UI_PLAIN, "%s", text);
    else
        describe_numbers(self, variable, line);
}

static void add_named(const subject *self, const char *name)
{
    const ui_variable variable = ui_variable_named(self->model, self->state, name);
    add_variable(self, &variable);
}

static void add_columns(const subject *self)
{
    const size_t first = (size_t)ui_variable_find(self->model, self->state, "pop") + 1;
    if (ui_has_labels(self->model))
        add_named(self, "pop");
    for (size_t i = 0; i < ds_min(self->model->scope->data->samples.n_columns, MOST_COLUMNS); i++) {
        const ui_variable column = ui_variable_at(self->model, self->state, first + i);
        add_variable(self, &column);
    }
    add_named(self, "cluster");
    for (size_t axis = 0; axis < SHOWN_PCS; axis++) {
        char name[32];
        snprintf(name, sizeof name, "PC%zu", (axis ? self->state->pc_y : self->state->pc_x) + 1);
        add_named(self, name);
    }
}

static void add_reasons(const subject *self, const ds_roles *roles)
{
    subject unfitted = *self;
    unfitted.rows = DS_NEW(&self->facts->arena, uint32_t, self->n);
    unfitted.n = 0;
    for (size_t i = 0; unfitted.rows && i < self->n; i++)
        if (roles->role[self->rows[i]] != DS_FITTED)
            unfitted.rows[unfitted.n++] = self->rows[i];
    add_named(&unfitted, "reason");
}

static void add_quality(const subject *self)
{
    const ds_roles roles = ui_model_roles(self->model);
    if (!roles.role || !ui_model_result(self->model, DS_QC, 0))
        return;
    add_section(self, "Quality");
    size_t n_fitted = 0;
    for (size_t i = 0; i < self->n; i++)
        n_fitted += roles.role[self->rows[i]] == DS_FITTED;
    add_named(self, "status");
    if (self->single && n_fitted == 0) {
        const size_t row = self->rows[0];
        ui_line *line = &add_fact(self, NULL)->words;
        ui_line_add(line, UI_WARNING, "  because: %s ", ds_role_reason(roles.role[row]));
        if (roles.role[row] >= DS_RELATIVE && roles.relative[row] >= 0)
            ui_line_name(line, UI_WARNING, id_at(self, (size_t)roles.relative[row]));
    } else if (n_fitted < self->n) {
        add_reasons(self, &roles);
    }
    add_named(self, "call_rate");
    add_named(self, "heterozygosity");
    add_named(self, "inbreeding");
    const ui_variable family = ui_variable_named(self->model, self->state, "family");
    bool has_family = false;
    for (size_t i = 0; family.numbers && i < self->n; i++)
        has_family |= !isnan(family.numbers[self->rows[i]]);
    if (has_family)
        add_variable(self, &family);
}

/* Over the members whose row is not missing; NULL if all are. */
static double *mean_row(const subject *self, const double *matrix, size_t width)
{
    double *mean = DS_NEW(&self->facts->arena, double, width), n = 0;
    for (size_t i = 0; mean && i < self->n; i++) {
        const double *row = matrix + self->rows[i] * width;
        n += !isnan(row[0]);
        for (size_t j = 0; j < width && !isnan(row[0]); j++)
            mean[j] += row[j];
    }
    for (size_t j = 0; n > 0 && j < width; j++)
        mean[j] /= n;
    return n > 0 ? mean : NULL;
}

/* The places of `values` by falling size; NULL without memory. */
static uint32_t *largest_first(const subject *self, const double *values, size_t n)
{
    double *keys = DS_NEW(&self->facts->arena, double, n);
    uint32_t *order = DS_NEW(&self->facts->arena, uint32_t, n);
    if (!keys || !order)
        return NULL;
    for (size_t j = 0; j < n; j++)
        keys[j] = -fabs(values[j]);
    ds_order(order, n, keys);
    return order;
}

static void add_ancestry(const subject *self)
{
    bool titled = false;
    for (size_t k = 1; k <= DS_MAX_K; k++) {
        const ds_result *result = ui_model_result(self->model, DS_ADMIXTURE, k);
        const double *q = result ? mean_row(self, ds_ancestry_of(result).q, k) : NULL;
        const uint32_t *order = q ? largest_first(self, q, k) : NULL;
        ui_digits *label = DS_NEW(&self->facts->arena, ui_digits, 1);
        if (!order || !label)
            continue;
        if (!titled)
            add_section(self, self->single ? "Ancestry" : "Mean ancestry");
        titled = true;
        snprintf(label->text, sizeof label->text, "K=%zu", k);
        ui_fact *fact = add_fact(self, label->text);
        fact->label_color = k == self->state->k ? UI_ACCENT : UI_MUTED;
        fact->shares = q;
        fact->k = k;
        const char *caveat = ui_model_caveat(self->model, DS_ADMIXTURE, k);
        for (size_t j = 0; j < ds_min(k, caveat ? 1 : 3) && q[order[j]] >= 0.005; j++) {
            ui_line_add(&fact->words, UI_PLAIN, "%s", j ? "  " : "");
            ui_line_swatch(&fact->words, ui_color_of(UI_ANCESTRY, order[j]));
            ui_line_add(&fact->words, UI_PLAIN, " %2.0f%%", 100 * q[order[j]]);
        }
        if (caveat)
            ui_line_add(&fact->words, UI_WARNING, " %s", caveat);
    }
}

typedef struct {
    ds_neighbours nearest;
    size_t n_markers;
} neighbourhood;

static const neighbourhood *neighbours_of(ui_model *model, size_t row)
{
    const ds_result *result = ui_model_result(model, DS_QC, 0);
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_NEIGHBOURS, (ui_cache_key){{model->stamps[DS_QC][0], row}});
    neighbourhood *found = cache->value || !result ? NULL : DS_NEW(&cache->arena, neighbourhood, 1);
    if (!found)
        return cache->value;
    const ds_qc qc = ds_qc_of(result);
    const ds_scope *scope = model->scope;
    const size_t n_all = scope->data->samples.n;
    const ds_view passed = {.geno = &scope->data->geno,
                            .n_samples = scope->n_samples,
                            .samples = scope->n_samples < n_all ? scope->samples : NULL,
                            .n_markers = qc.n_passed,
                            .markers = qc.passed};
    const ds_view view =
        ds_view_thin(&passed, ds_max(NEIGHBOUR_CALLS / n_all, FEWEST_MARKERS), &cache->arena);
    ds_task task = {0};
    found->n_markers = view.n_markers;
    if (cache->arena.failed || ds_neighbours_of(&view, row, &task, &found->nearest) != DS_OK)
        return NULL;
    return ui_cache_keep(cache, found);
}

static void add_neighbours(const subject *self)
{
    const neighbourhood *found = neighbours_of(self->model, self->rows[0]);
    if (!found || found->nearest.n == 0)
        return;
    ui_line_add(add_section(self, "Nearest"), UI_MUTED, " by distance at %s SNPs",
                ds_count(found->n_markers).text);
    for (size_t i = 0; i < ds_min(found->nearest.n, MOST_LISTED); i++) {
        ui_line *line = add_sample(self, found->nearest.rows[i]);
        ui_line_add(line, UI_PLAIN, "%.3f  ", found->nearest.distance[i]);
        name_population(self, found->nearest.rows[i], line);
    }
}

/* Each population's mean among those outside the subject, from the subject's own. */
static void add_nearest_populations(const subject *self)
{
    const ds_result *result = ui_model_result(self->model, DS_PCA, 0);
    const ui_groups *pops = ui_has_labels(self->model) ? ui_populations(self->model) : NULL;
    if (!result || !pops)
        return;
    const ds_pca pca = ds_pca_of(result);
    const size_t m = pca.n_axes;
    ds_arena *arena = &self->facts->arena;
    const double *own = mean_row(self, pca.scores, m);
    double *sums = DS_NEW(arena, double, pops->n_keys *m), *n = DS_NEW(arena, double, pops->n_keys);
    double *squares = DS_NEW(arena, double, pops->n_keys);
    uint32_t *order = DS_NEW(arena, uint32_t, pops->n_keys);
    if (!own || arena->failed)
        return;
    for (size_t row = 0; row < pca.n_samples; row++) {
        if (self->member[row] || isnan(pca.scores[row * m]))
            continue;
        n[pops->levels[row]]++;
        for (size_t j = 0; j < m; j++)
            sums[(size_t)pops->levels[row] * m + j] += pca.scores[row * m + j];
    }
    for (size_t i = 0; i < pops->n_keys * m; i++)
        squares[i / m] += pow(n[i / m] > 0 ? sums[i] / n[i / m] - own[i % m] : NAN, 2) *
                          (pca.eigenvalues[i % m] > 0 ? pca.eigenvalues[i % m] : 1);
    ds_order(order, pops->n_keys, squares);
    for (size_t i = 0; i < ds_min(pops->n_keys, MOST_LISTED) && !isnan(squares[order[i]]); i++) {
        if (i == 0)
            ui_line_add(add_section(self, "Nearest"), UI_MUTED, " populations on %zu PCs", m);
        ui_line *line = &add_fact(self, NULL)->words;
        ui_line_add(line, UI_PLAIN, "%.3f  ", sqrt(squares[order[i]]));
        ui_line_name(line, pops->keys[order[i]].color, pops->keys[order[i]].name);
    }
}

static void describe_pair(const subject *self, const ds_kinship *kin, size_t pair)
{
    static const char *const degrees[] = {"duplicate", "1st degree", "2nd degree", "3rd degree",
                                          "distant"};
    const uint32_t *rows = kin->pairs + 2 * pair;
    const size_t other = self->member[rows[0]];
    const char *degree = degrees[ds_kinship_degree(kin->kinship[pair])];
    ui_line *line = add_sample(self, rows[self->single ? other : !other]);
    if (self->single) {
        ui_line_add(line, UI_PLAIN, "%.3f  %s", kin->kinship[pair], degree);
        return;
    }
    ui_line_add(line, UI_MUTED, "%.*s ", (int)strcspn(degree, " "), degree);
    ui_line_name(line, UI_PLAIN, id_at(self, rows[other]));
}

static void add_relatives(const subject *self)
{
    const ds_result *result = ui_model_result(self->model, DS_KINSHIP, 0);
    if (!result)
        return;
    const ds_kinship kin = ds_kinship_of(result);
    uint32_t *found = DS_NEW(&self->facts->arena, uint32_t, kin.n_pairs + 1);
    size_t n = 0;
    for (size_t pair = 0; found && pair < kin.n_pairs; pair++)
        if (self->member[kin.pairs[2 * pair]] || self->member[kin.pairs[2 * pair + 1]])
            found[n++] = (uint32_t)pair;
    const ds_result *qc = ui_model_result(self->model, DS_QC, 0);
    ui_line *title = add_section(self, "Relatives");
    if (n == 0) {
        const bool haploid = self->single && qc && ds_qc_of(qc).ploidy[self->rows[0]] == 1;
        ui_line_add(title, UI_MUTED, haploid ? " unknown for haploid calls" : " none found");
        return;
    }
    ui_line_add(title, UI_MUTED, " %s%s", ds_count(n).text,
                self->single ? ", with kinship"
                : n == 1     ? " pair"
                             : " pairs");
    ds_sort_by_key(found, n, kin.kinship);
    for (size_t i = 0; i < ds_min(n, MOST_LISTED); i++)
        describe_pair(self, &kin, found[n - 1 - i]);
}

static void add_residuals(const subject *self)
{
    const size_t k = self->state->k;
    const ui_groups *donors = ui_donors(self->model, k);
    if (!donors)
        return;
    const ds_badmixture fit = ds_badmixture_of(ui_model_result(self->model, DS_BADMIXTURE, k));
    const double *mean = mean_row(self, fit.residuals, fit.n_groups);
    const uint32_t *order = mean ? largest_first(self, mean, fit.n_groups) : NULL;
    if (!order)
        return;
    ui_line_add(add_section(self, self->single ? "Residuals" : "Mean residuals"), UI_MUTED,
                " at K=%zu", k);
    for (size_t i = 0; i < ds_min(fit.n_groups, 3); i++) {
        ui_line *line = &add_fact(self, NULL)->words;
        ui_line_add(line, UI_PLAIN, "%.3f%%", 100 * fabs(mean[order[i]]));
        ui_line_add(line, UI_MUTED, " %s from ", mean[order[i]] > 0 ? "more" : "less");
        ui_line_name(line, donors->keys[order[i]].color, donors->keys[order[i]].name);
    }
}

/* Without labels, a sample's group is its largest ancestry. Returns the subject's name. */
static const char *find_members(subject *self)
{
    const ds_scope *scope = self->model->scope;
    const ui_state *state = self->state;
    const int32_t cursor = ui_model_row(self->model, state->cursor);
    const bool selection =
        state->selection && (state->subject == UI_OF_SELECTION || cursor == UI_NO_ROW);
    if (!selection && cursor == UI_NO_ROW)
        return NULL;
    const ui_groups *groups = selection || state->subject != UI_OF_GROUP ? NULL
                              : ui_has_labels(self->model) ? ui_populations(self->model)
                                                           : ui_ancestries(self->model, state->k);
    for (size_t row = 0; row < scope->n_samples; row++) {
        self->member[row] = selection ? ui_set_has(state->selection, scope->samples[row])
                            : groups  ? groups->levels[row] == groups->levels[cursor]
                                      : row == (size_t)cursor;
        if (self->member[row])
            self->rows[self->n++] = (uint32_t)row;
    }
    self->single = !selection && !groups;
    return selection ? "Selection"
           : groups  ? groups->keys[groups->levels[cursor]].name
                     : id_at(self, (size_t)cursor);
}

void ui_gather_facts(ui_model *model, const ui_state *state, ui_facts *facts)
{
    subject self = {.model = model,
                    .state = state,
                    .facts = facts,
                    .rows = DS_NEW(&facts->arena, uint32_t, model->scope->n_samples),
                    .member = DS_NEW(&facts->arena, bool, model->scope->n_samples)};
    const char *name = facts->arena.failed ? NULL : find_members(&self);
    ui_line *title = add_section(&self, name ? name : "Inspector");
    if (self.n == 0) {
        ui_line_add(&add_fact(&self, NULL)->words, UI_MUTED, "Move the cursor to a sample.");
        return;
    }
    if (self.single)
        ui_line_add(title, UI_MUTED, " (v: its group)");
    else
        ui_line_add(title, UI_MUTED, " %s sample%s", ds_count(self.n).text,
                    self.n == 1 ? "" : "s: mean, range");
    add_columns(&self);
    add_quality(&self);
    add_ancestry(&self);
    if (self.single && ds_has_genotypes(model->scope->data))
        add_neighbours(&self);
    else
        add_nearest_populations(&self);
    add_relatives(&self);
    add_residuals(&self);
}
