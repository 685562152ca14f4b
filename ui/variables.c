#include "ui/variables.h"

#include "core/paint/badmixture.h"
#include "core/pca/pca.h"
#include "core/qc/hardy.h"
#include "core/qc/relations.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A column of at most this many whole numbers, such as a plate, is also a set of groups. */
enum { FEW_LEVELS = 12, MOST_DECIMALS = 6 };

typedef struct {
    ui_model *model;
    const ui_state *state;
    const ds_result *result; /* of the definition's analysis */
    size_t member;           /* which component, ancestry or column */
    size_t n;                /* rows */
    ds_arena *arena;
} request;

typedef enum { SINGLE, EACH_COLUMN, EACH_PC, EACH_ANCESTRY } multiplicity;

typedef struct {
    const char *name, *title;
    multiplicity each;
    ds_analysis analysis;
    int decimals;
    void (*fill)(const request *from, ui_variable *out);
    /* For groups that the model caches, and may drop while this table stays. */
    const ui_groups *(*groups)(const request *from);
} definition;

typedef struct {
    const definition *definition;
    size_t member;
    bool filled;
    ui_variable variable;
} entry;

typedef struct {
    size_t n;
    entry *at;
} table;

static const double *strided(const request *from, const double *values, size_t stride)
{
    double *numbers = DS_NEW(from->arena, double, from->n);
    for (size_t row = 0; numbers && row < from->n; row++)
        numbers[row] = values[row * stride];
    return numbers;
}

static void fill_id(const request *from, ui_variable *out)
{
    const ds_scope *scope = from->model->scope;
    const char **texts = DS_NEW(from->arena, const char *, from->n);
    for (size_t row = 0; texts && row < from->n; row++)
        texts[row] = scope->data->samples.ids.at[scope->samples[row]];
    out->texts = texts;
}

static const ui_groups *populations(const request *from)
{
    return ui_populations(from->model);
}

static int decimals_for(const double *numbers, size_t n)
{
    int decimals = 0;
    double unit = 1;
    for (size_t row = 0; row < n; row++)
        for (; decimals < MOST_DECIMALS &&
               fabs(numbers[row] * unit - round(numbers[row] * unit)) > 1e-6;
             decimals++)
            unit *= 10;
    return decimals;
}

static void fill_column(const request *from, ui_variable *out)
{
    const ds_scope *scope = from->model->scope;
    const ds_column *column = &scope->data->samples.columns[from->member];
    const ds_names *names = &column->values.levels;
    double *numbers = column->numbers ? DS_NEW(from->arena, double, from->n) : NULL;
    const char **texts = DS_NEW(from->arena, const char *, from->n);
    ui_groups *groups = ui_groups_new(from->arena, names->n, from->n);
    if (!groups)
        return;
    for (size_t row = 0; row < from->n; row++) {
        groups->levels[row] = column->values.of[scope->samples[row]];
        texts[row] = ds_factor_label(&column->values, scope->samples[row]);
        if (numbers)
            numbers[row] = column->numbers[scope->samples[row]];
        if (numbers && isnan(numbers[row]))
            groups->levels[row] = DS_NO_LEVEL, texts[row] = NULL;
    }
    for (size_t level = 0; level < names->n; level++)
        groups->keys[level] = (ui_key){names->at[level], ui_color_of(UI_POPULATION, level), 0};
    ui_groups_count(groups, from->n, "missing");
    out->texts = texts;
    out->numbers = numbers;
    out->decimals = numbers ? decimals_for(numbers, from->n) : 0;
    out->groups = !numbers || (out->decimals == 0 && names->n <= FEW_LEVELS) ? groups : NULL;
}

static void fill_call_rate(const request *from, ui_variable *out)
{
    out->numbers = ds_qc_of(from->result).call_rate;
}

static void fill_missingness(const request *from, ui_variable *out)
{
    const double *call_rate = ds_qc_of(from->result).call_rate;
    double *numbers = DS_NEW(from->arena, double, from->n);
    for (size_t row = 0; numbers && row < from->n; row++)
        numbers[row] = 1 - call_rate[row];
    out->numbers = numbers;
}

static void fill_heterozygosity(const request *from, ui_variable *out)
{
    out->numbers = ds_qc_of(from->result).heterozygosity;
}

static void fill_inbreeding(const request *from, ui_variable *out)
{
    out->numbers = ds_hardy_of(from->result).inbreeding;
}

/* Roles with the same word share a level, and those with none are missing. */
static const ui_groups *group_roles(const request *from, const char *(*word)(ds_role role))
{
    const uint8_t *role = ds_roles_of(from->result).role;
    ui_groups *groups = ui_groups_new(from->arena, DS_NO_CALLS + 1, from->n);
    int32_t level_of[DS_NO_CALLS + 1];
    if (!groups)
        return NULL;
    groups->n_keys = 0;
    for (ds_role each = DS_FITTED; each <= DS_NO_CALLS; each++) {
        const size_t n = groups->n_keys;
        if (*word(each) && (n == 0 || strcmp(groups->keys[n - 1].name, word(each)) != 0))
            groups->keys[groups->n_keys++] = (ui_key){word(each), ui_color_of(UI_CLUSTER, n), 0};
        level_of[each] = (int32_t)groups->n_keys - 1;
    }
    for (size_t row = 0; row < from->n; row++)
        groups->levels[row] = level_of[role[row]];
    ui_groups_count(groups, from->n, "none");
    return groups;
}

static const char *reason_of(ds_role role)
{
    return role == DS_RELATIVE    ? "relative"
           : role == DS_DUPLICATE ? "duplicate"
                                  : ds_role_reason(role);
}

static void fill_status(const request *from, ui_variable *out)
{
    out->groups = group_roles(from, ds_role_status);
}

static void fill_reason(const request *from, ui_variable *out)
{
    out->groups = group_roles(from, reason_of);
}

static void fill_pc(const request *from, ui_variable *out)
{
    const ds_pca pca = ds_pca_of(from->result);
    out->numbers = strided(from, pca.scores + from->member, pca.n_axes);
}

static void fill_q(const request *from, ui_variable *out)
{
    const ds_ancestry fit = ds_ancestry_of(from->result);
    out->numbers = strided(from, fit.q + from->member, fit.k);
}

static const ui_groups *ancestries(const request *from)
{
    return ui_ancestries(from->model, from->state->k);
}

static const ui_groups *clusters(const request *from)
{
    return ui_clusters(from->model, from->state->n_clusters);
}

/* Numbered groups can be compared as numbers. */
static void fill_level_numbers(const request *from, ui_variable *out)
{
    double *numbers = out->groups ? DS_NEW(from->arena, double, from->n) : NULL;
    for (size_t row = 0; numbers && row < from->n; row++) {
        const int32_t level = out->groups->levels[row];
        numbers[row] = out->groups->keys[level].color == UI_MUTED ? NAN : (double)level + 1;
    }
    out->numbers = numbers;
}

static void fill_family(const request *from, ui_variable *out)
{
    const ds_relations relations = ds_relations_of(from->result);
    ui_groups *groups = ui_groups_new(from->arena, relations.n_families, from->n);
    ui_digits *names = DS_NEW(from->arena, ui_digits, relations.n_families);
    if (!groups || !names)
        return;
    for (size_t i = 0; i < relations.n_families; i++) {
        snprintf(names[i].text, sizeof names[i].text, "%zu", i + 1);
        groups->keys[i] = (ui_key){names[i].text, ui_color_of(UI_POPULATION, i), 0};
    }
    memcpy(groups->levels, relations.family, from->n * sizeof *groups->levels);
    ui_groups_count(groups, from->n, "none");
    out->groups = groups;
    fill_level_numbers(from, out);
}

/* The share of the palette that the bars put in the wrong donor groups. */
static void fill_residual(const request *from, ui_variable *out)
{
    const ds_badmixture fit = ds_badmixture_of(from->result);
    double *numbers = DS_NEW(from->arena, double, from->n);
    for (size_t row = 0; numbers && row < from->n; row++)
        for (size_t j = 0; j < fit.n_groups; j++)
            numbers[row] += 50 * fabs(fit.residuals[row * fit.n_groups + j]);
    out->numbers = numbers;
}

static const definition definitions[] = {
    {"id", "sample", SINGLE, DS_N_ANALYSES, 0, fill_id, NULL},
    {"pop", "population", SINGLE, DS_N_ANALYSES, 0, NULL, populations},
    {"", "", EACH_COLUMN, DS_N_ANALYSES, 0, fill_column, NULL},
    {"call_rate", "call rate", SINGLE, DS_QC, 3, fill_call_rate, NULL},
    {"missingness", "missingness", SINGLE, DS_QC, 3, fill_missingness, NULL},
    {"heterozygosity", "heterozygosity", SINGLE, DS_QC, 3, fill_heterozygosity, NULL},
    {"inbreeding", "inbreeding F", SINGLE, DS_HARDY, 3, fill_inbreeding, NULL},
    {"status", "status", SINGLE, DS_PANEL, 0, fill_status, NULL},
    {"reason", "reason for not being fitted", SINGLE, DS_PANEL, 0, fill_reason, NULL},
    {"family", "family of close relatives", SINGLE, DS_RELATIONS, 0, fill_family, NULL},
    {"ancestry", "largest ancestry", SINGLE, DS_ADMIXTURE, 0, fill_level_numbers, ancestries},
    {"cluster", "cluster of the tree", SINGLE, DS_TREE, 0, fill_level_numbers, clusters},
    {"residual", "size of residuals (%)", SINGLE, DS_BADMIXTURE, 3, fill_residual, NULL},
    {"q", "ancestry ", EACH_ANCESTRY, DS_ADMIXTURE, 3, fill_q, NULL},
    {"PC", "PC", EACH_PC, DS_PCA, 4, fill_pc, NULL},
};

static ds_request source_of(const definition *self, const ui_state *state)
{
    const bool at_k = self->analysis == DS_ADMIXTURE || self->analysis == DS_BADMIXTURE;
    return (ds_request){self->analysis, at_k ? state->k : 0, 0};
}

static const definition *built_in(const char *name)
{
    for (const definition *self = definitions; self < definitions + DS_COUNT(definitions); self++) {
        const size_t length = strlen(self->name);
        if (self->each == EACH_COLUMN || strncasecmp(name, self->name, length) != 0)
            continue;
        const size_t digits = strspn(name + length, "0123456789");
        if (name[length + digits] == '\0' && (digits > 0) == (self->each != SINGLE))
            return self;
    }
    return NULL;
}

bool ui_variable_source(const ui_state *state, const char *name, ds_request *source)
{
    const definition *self = built_in(name);
    if (!self || self->analysis == DS_N_ANALYSES)
        return false;
    *source = source_of(self, state);
    return true;
}

static size_t n_members(const definition *self, const ui_model *model, const ui_state *state)
{
    const ds_result *pca = ui_model_result(model, DS_PCA, 0);
    if (self->each == EACH_PC)
        return pca ? ds_pca_of(pca).n_axes : model->scope->options.pcs;
    if (self->each == EACH_COLUMN)
        return model->scope->data->samples.n_columns;
    return self->each == EACH_ANCESTRY ? state->k : 1;
}

/* A column that has the name of a result gives way to it. */
static ui_variable describe(const definition *self, const request *from)
{
    ui_variable variable = {.source = source_of(self, from->state), .decimals = self->decimals};
    char *name = DS_NEW(from->arena, char, UI_NAME_SIZE), number[24] = "", at_k[32] = "";
    char *title = DS_NEW(from->arena, char, 2 * (size_t)UI_NAME_SIZE);
    if (!name || !title)
        return variable;
    variable.name = name;
    variable.title = title;
    if (self->each == EACH_COLUMN) {
        const char *own = from->model->scope->data->samples.columns[from->member].name;
        snprintf(name, UI_NAME_SIZE, "%s%s", built_in(own) ? "table." : "", own);
        variable.title = own;
        variable.from_table = true;
        return variable;
    }
    if (self->each != SINGLE)
        snprintf(number, sizeof number, "%zu", from->member + 1);
    if (variable.source.k)
        snprintf(at_k, sizeof at_k, " at K=%zu", variable.source.k);
    snprintf(name, UI_NAME_SIZE, "%s%s", self->name, number);
    snprintf(title, 2 * (size_t)UI_NAME_SIZE, "%s%s%s", self->title, number, at_k);
    return variable;
}

/* Stamps only rise, so the latest changes when any does. */
static ui_cache_key table_key(const ui_model *model, const ui_state *state)
{
    uint64_t latest = 0;
    for (size_t i = 0; i < DS_COUNT(definitions); i++) {
        const ds_request source = source_of(&definitions[i], state);
        if (source.analysis != DS_N_ANALYSES && model->stamps[source.analysis][source.k] > latest)
            latest = model->stamps[source.analysis][source.k];
    }
    return (ui_cache_key){{latest, state->k, state->n_clusters}};
}

ui_cache_key ui_variable_key(ui_model *model, const ui_state *state, const char *name)
{
    ui_cache_key key = table_key(model, state);
    key.of[3] = (uint64_t)ui_variable_find(model, state, name);
    return key;
}

static const table *table_of(ui_model *model, const ui_state *state)
{
    static const table empty;
    ui_cache *cache = ui_model_cache(model, UI_CACHE_VARIABLES, table_key(model, state));
    table *self = cache->value ? NULL : DS_NEW(&cache->arena, table, 1);
    if (!self)
        return cache->value ? cache->value : &empty;
    size_t n = 0;
    for (size_t i = 0; i < DS_COUNT(definitions); i++)
        n += n_members(&definitions[i], model, state);
    self->at = DS_NEW(&cache->arena, entry, n);
    for (size_t i = 0; self->at && i < DS_COUNT(definitions); i++) {
        request from = {.model = model, .state = state, .arena = &cache->arena};
        for (; from.member < n_members(&definitions[i], model, state); from.member++)
            self->at[self->n++] =
                (entry){&definitions[i], from.member, false, describe(&definitions[i], &from)};
    }
    return ui_cache_keep(cache, self) ? self : &empty;
}

size_t ui_variable_count(ui_model *model, const ui_state *state)
{
    return table_of(model, state)->n;
}

const char *ui_variable_name(ui_model *model, const ui_state *state, size_t index)
{
    const table *all = table_of(model, state);
    return index < all->n ? all->at[index].variable.name : "";
}

static ui_variable absent(ui_variable variable, const char *why)
{
    variable.absent = why;
    variable.numbers = NULL;
    variable.groups = NULL;
    variable.texts = NULL;
    return variable;
}

static const ui_variable unknown = {.name = "", .title = "", .source = {DS_N_ANALYSES, 0, 0}};

ui_variable ui_variable_at(ui_model *model, const ui_state *state, size_t index)
{
    const table *all = table_of(model, state);
    if (index >= all->n)
        return absent(unknown, "there is no such variable");
    entry *own = &all->at[index];
    const ds_request source = own->variable.source;
    request from = {.model = model,
                    .state = state,
                    .member = own->member,
                    .n = model->scope->n_samples,
                    .arena = &model->caches[UI_CACHE_VARIABLES].arena};
    if (source.analysis != DS_N_ANALYSES) {
        from.result = ui_model_result(model, source.analysis, source.k);
        if (!from.result)
            return absent(own->variable, ui_model_absence(model, source.analysis, source.k));
    }
    if (own->definition->groups)
        own->variable.groups = own->definition->groups(&from);
    if (!own->filled && own->definition->fill)
        own->definition->fill(&from, &own->variable);
    own->filled = true;
    const ui_variable made = own->variable;
    return made.numbers || made.groups || made.texts ? made : absent(made, "out of memory");
}

int ui_variable_find(ui_model *model, const ui_state *state, const char *name)
{
    const table *all = table_of(model, state);
    int found = -1;
    for (size_t i = 0; i < all->n; i++) {
        const char *own = all->at[i].variable.name;
        if (strcmp(own, name) == 0)
            return (int)i;
        if (found < 0 && strcasecmp(own, name) == 0)
            found = (int)i;
    }
    return found;
}

ui_variable ui_variable_named(ui_model *model, const ui_state *state, const char *name)
{
    const int index = ui_variable_find(model, state, name);
    return ui_variable_at(model, state, index < 0 ? SIZE_MAX : (size_t)index);
}

ui_table_column ui_variable_column(const ui_variable *variable)
{
    return (ui_table_column){.name = variable->name,
                             .texts = variable->texts,
                             .levels = variable->groups ? variable->groups->levels : NULL,
                             .keys = variable->groups ? variable->groups->keys : NULL,
                             .numbers = variable->numbers,
                             .decimals = variable->decimals};
}

const char *ui_variable_text(const ui_variable *variable, size_t row, ui_digits *room)
{
    const ui_table_column column = ui_variable_column(variable);
    return ui_table_text(&column, row, room);
}
