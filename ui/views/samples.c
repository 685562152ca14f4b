#include "core/base/sort.h"
#include "ui/app.h"
#include "ui/coloring.h"
#include "ui/condition.h"
#include "ui/thresholds.h"
#include "ui/views/histograms.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t n;
    uint32_t *order;
} listing;

static void needs(const ui_state *state, ui_requests *requests)
{
    static const char *const names[] = {"call_rate", "status", "inbreeding", "family",
                                        "PC1",       "q1",     "cluster",    "residual"};
    for (size_t i = 0; i < DS_COUNT(names); i++)
        ui_request_variable(requests, state, names[i]);
}

static int compare_texts(const void *left, const void *right, void *texts)
{
    const char *const *all = texts;
    return strverscmp(all[*(const uint32_t *)left], all[*(const uint32_t *)right]);
}

/* A number by row that sorts as the variable does; NaN where it is missing. */
static double *sort_keys(const ui_variable *variable, size_t n, ds_arena *arena)
{
    const ui_groups *groups = variable->groups;
    const size_t n_ranked = groups ? groups->n_keys : n;
    double *keys = DS_NEW(arena, double, n), *rank = DS_NEW(arena, double, n_ranked);
    uint32_t *order = groups ? ui_levels_by_name(groups, arena) : DS_NEW(arena, uint32_t, n);
    if (arena->failed)
        return NULL;
    if (variable->numbers)
        return memcpy(keys, variable->numbers, n * sizeof *keys);
    for (size_t row = 0; !groups && row < n; row++)
        order[row] = (uint32_t)row;
    if (!groups)
        qsort_r(order, n, sizeof *order, compare_texts, (void *)variable->texts);
    for (size_t i = 0; i < n_ranked; i++)
        rank[order[i]] = groups && groups->keys[order[i]].color == UI_MUTED ? NAN : (double)i;
    for (size_t row = 0; row < n; row++)
        keys[row] = rank[groups ? (size_t)groups->levels[row] : row];
    return keys;
}

static const listing *list_rows(ui_model *model, const ui_state *state)
{
    const ds_scope *scope = model->scope;
    const ui_variable by = ui_variable_named(model, state, state->table.sort);
    ui_cache_key key = ui_variable_key(model, state, state->table.sort);
    /* A column of the sample table stays in order while results arrive. */
    key.of[0] = by.source.analysis == DS_N_ANALYSES ? 0 : key.of[0];
    key.of[4] = state->table.descending;
    key.of[5] = (uintptr_t)state->table.listed;
    ui_cache *cache = ui_model_cache(model, UI_CACHE_LISTING, key);
    listing *self = cache->value ? NULL : DS_NEW(&cache->arena, listing, 1);
    if (!self)
        return cache->value;
    self->order = DS_NEW(&cache->arena, uint32_t, scope->n_samples);
    double *keys = by.absent ? NULL : sort_keys(&by, scope->n_samples, &cache->arena);
    if (cache->arena.failed)
        return NULL;
    for (size_t row = 0; keys && state->table.descending && row < scope->n_samples; row++)
        keys[row] = -keys[row];
    if (keys)
        ds_order(self->order, scope->n_samples, keys);
    for (uint32_t at = 0; at < scope->n_samples; at++) {
        const uint32_t row = keys ? self->order[at] : at;
        if (!state->table.listed || ui_set_has(state->table.listed, scope->samples[row]))
            self->order[self->n++] = row;
    }
    return ui_cache_keep(cache, self);
}

/* What the data can never give has no column. */
static bool is_listed(const ui_model *model, const ui_variable *variable)
{
    const ds_request source = variable->source;
    if (source.analysis == DS_N_ANALYSES)
        return ui_has_labels(model) || strcmp(variable->name, "pop") != 0;
    return model->answers[source.analysis][source.k].state != DS_FAILED;
}

static void explain(const ui_variable *variable, ui_line *line)
{
    const char *meaning = variable->absent ? variable->absent : variable->title;
    if (variable->source.analysis == DS_N_ANALYSES || strcmp(variable->name, meaning) == 0)
        return;
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "%s: %s", variable->name, meaning);
}

static void add_caption(ui_model *model, const ui_state *state, const ui_table *table,
                        ui_line *line)
{
    const ui_variable current =
        ui_variable_named(model, state, table->columns[table->current].name);
    if (state->table.listed) {
        ui_line_add(line, UI_WARNING, "%s of %s where %s", ds_count(table->n_rows).text,
                    ds_count(model->scope->n_samples).text, state->table.filter);
    } else {
        ui_line_add(line, UI_MUTED, "%s samples", ds_count(table->n_rows).text);
    }
    if (state->table.sort[0])
        ui_line_add(line, UI_MUTED, " by %s %s", state->table.descending ? "falling" : "rising",
                    state->table.sort);
    explain(&current, line);
    for (size_t i = 0; i < table->n_columns; i++) {
        const ds_request source = ui_variable_named(model, state, table->columns[i].name).source;
        const char *caveat = source.analysis == DS_N_ANALYSES
                                 ? NULL
                                 : ui_model_caveat(model, source.analysis, source.k);
        if (caveat) {
            ui_line_break(line);
            ui_line_add(line, UI_WARNING, "%s: %s", ds_analysis_name(source.analysis), caveat);
            break;
        }
    }
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const listing *rows = list_rows(model, state);
    const size_t n = ui_variable_count(model, state);
    ui_table_column *columns = DS_NEW(&scene->arena, ui_table_column, n);
    scene->absent = "out of memory";
    if (!rows || !columns || n == 0)
        return;
    ui_table *table = &scene->table;
    *table = (ui_table){.columns = columns, .n_rows = rows->n, .order = rows->order};
    for (size_t i = 0; i < n; i++) {
        const ui_variable variable = ui_variable_at(model, state, i);
        if (!is_listed(model, &variable))
            continue;
        if (strcmp(variable.name, state->table.column) == 0)
            table->current = table->n_columns;
        ui_table_column *column = &columns[table->n_columns++];
        *column = ui_variable_column(&variable);
        if (strcmp(variable.name, state->table.sort) == 0)
            column->sorted = state->table.descending ? -1 : 1;
    }
    if (state->table.histograms)
        ui_add_sample_histograms(model, state, scene);
    if (!scene->n_panels || (!state->for_paper && state->table.listed))
        add_caption(model, state, table, &scene->caption);
}

static const char *current_column(const ui_state *state)
{
    return state->table.column[0] ? state->table.column : "id";
}

static size_t place_of(const listing *rows, int32_t row)
{
    size_t at = 0;
    while (at < rows->n && (int32_t)rows->order[at] != row)
        at++;
    return at;
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const listing *rows = list_rows(model, state);
    const ui_variable current = ui_variable_named(model, state, current_column(state));
    const size_t at = rows ? place_of(rows, (int32_t)row) : 0;
    ui_line_break(line);
    if (rows && at < rows->n)
        ui_line_add(line, UI_MUTED, "row %s of %s", ds_count(at + 1).text, ds_count(rows->n).text);
    else
        ui_line_add(line, UI_MUTED, "not among those");
    if (state->table.listed)
        ui_line_add(line, UI_WARNING, " where %s", state->table.filter);
    explain(&current, line);
}

static ds_status move_down(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(ui_app_draw(app, task));
    const listing *rows = app->model.scope ? list_rows(&app->model, &app->state) : NULL;
    if (!rows || rows->n == 0)
        return ds_fail(task, DS_EUSAGE, "Nobody is listed");
    const size_t at = place_of(rows, ui_model_row(&app->model, app->state.cursor));
    size_t place = at < rows->n ? at + 1 : 0;
    DS_TRY(ui_choose_place(argument, rows->n, (size_t)app->hits.area.height, &place, task));
    app->state.cursor = (int32_t)app->model.scope->samples[rows->order[place - 1]];
    return DS_OK;
}

static ds_status set_column(ui_app *app, const char *argument, ds_task *task)
{
    ui_model *model = &app->model;
    ui_state *state = &app->state;
    const int step = model->scope ? ui_step_of(argument) : 0;
    int index = step ? ui_max(ui_variable_find(model, state, current_column(state)), 0)
                     : ui_choose_variable(app, argument, task);
    if (index < 0)
        return DS_EUSAGE;
    for (index += step; index >= 0 && (size_t)index < ui_variable_count(model, state);
         index += step) {
        const ui_variable variable = ui_variable_at(model, state, (size_t)index);
        if (is_listed(model, &variable)) {
            snprintf(state->table.column, sizeof state->table.column, "%s", variable.name);
            break;
        }
        if (step == 0)
            return ds_fail(task, DS_EUSAGE, "These data give no %s", variable.name);
    }
    return DS_OK;
}

/* Without a name, the current column rises, then falls, then gives way to the order of the data. */
static ds_status sort(ui_app *app, const char *argument, ds_task *task)
{
    ui_table_state *table = &app->state.table;
    const bool descending = argument[0] == '-';
    if (argument[0])
        DS_TRY(set_column(app, argument + descending, task));
    const char *column = current_column(&app->state);
    const bool again = !argument[0] && strcmp(table->sort, column) == 0;
    snprintf(table->sort, sizeof table->sort, "%s", again && table->descending ? "" : column);
    table->descending = again ? !table->descending : descending;
    app->state.cursor = -1;
    return DS_OK;
}

static ds_status list_matches(ui_app *app, const char *condition, bool *picked, ds_task *task)
{
    const ds_scope *scope = app->model.scope;
    ui_set *set = ui_set_new(&app->made, scope->data->samples.n);
    if (!set || !picked)
        return ds_no_memory(task, "the filter");
    DS_TRY(ui_condition_pick(app, condition, picked, task));
    for (size_t row = 0; row < scope->n_samples; row++)
        if (picked[row])
            ui_set_add(set, scope->samples[row]);
    app->state.table.listed = set;
    return set->count ? DS_OK : ds_fail(task, DS_EUSAGE, "No sample has %s", condition);
}

static ds_status filter(ui_app *app, const char *argument, ds_task *task)
{
    ui_table_state *table = &app->state.table;
    if (!argument[0])
        return ui_prompt_open(app, "filter ", task);
    if (!app->model.scope)
        return ds_fail(task, DS_EUSAGE, "The data are still being read");
    snprintf(table->filter, sizeof table->filter, "%s", argument);
    app->state.cursor = -1;
    if (strcmp(argument, "selected") == 0) {
        table->listed = app->state.selection;
        return table->listed ? DS_OK : ds_fail(task, DS_EUSAGE, "Nobody is selected");
    }
    bool *picked = ds_alloc(app->model.scope->n_samples, sizeof *picked);
    const ds_status status = list_matches(app, argument, picked, task);
    free(picked);
    return status;
}

static ds_status unfilter(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    app->state.table.listed = NULL;
    return DS_OK;
}

static bool is_filtered(const ui_app *app)
{
    return app->state.table.listed != NULL;
}

static ds_status color_pca(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument;
    app->state.view = UI_PCA;
    return ui_color_command.run(app, current_column(&app->state), task);
}

static ds_status show_histograms(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"off", "on", NULL};
    const int on = ui_choose_word(argument, words, app->state.table.histograms, task);
    app->state.table.histograms = on > 0;
    return on < 0 ? DS_EUSAGE : DS_OK;
}

static ds_status move_threshold(ui_app *app, const char *argument, ds_task *task)
{
    app->state.table.histograms = true;
    return ui_move_threshold(app, &ui_sample_call_rate, argument, task);
}

static bool has_histograms(const ui_app *app)
{
    return app->state.table.histograms;
}

static const ui_command *const commands[] = {
    &(const ui_command){.name = "move",
                        .help = "Move by a row, by a page, or to an end",
                        .hint = "row",
                        .keys = UI_LIST_KEYS,
                        .run = move_down},
    &(const ui_command){.name = "column",
                        .help = "The previous or next column",
                        .hint = "column",
                        .keys = {{UI_KEY_LEFT, "previous", false},
                                 {UI_KEY_RIGHT, "next", false},
                                 {'h', "previous", true},
                                 {'l', "next", true}},
                        .usage = "VARIABLE",
                        .complete = ui_offer_variables,
                        .run = set_column},
    &(const ui_command){.name = "histograms",
                        .help = "Histograms of call rate, heterozygosity and inbreeding",
                        .hint = "histograms",
                        .keys = {{.key = 'g'}},
                        .words = (const char *const[]){"on", "off", NULL},
                        .run = show_histograms},
    &(const ui_command){
        .name = UI_THRESHOLD_COMMAND,
        .help = "Move the call rate below which samples are projected",
        .hint = "threshold",
        .keys = {{'-', "looser", false}, {'+', "stricter", false}, {'=', "auto", true}},
        .matters = has_histograms,
        .run = move_threshold},
    &(const ui_command){.name = "sort",
                        .help = "Sort by this column: rising, falling, or as read",
                        .hint = "sort",
                        .keys = {{.key = 'o'}},
                        .usage = "[-]VARIABLE",
                        .complete = ui_offer_variables,
                        .run = sort},
    &(const ui_command){.name = "filter",
                        .help = "List only those that meet a condition; or the selection",
                        .hint = "filter",
                        .keys = {{.key = 'f'}, {'F', "selected", true}},
                        .usage = "CONDITION",
                        .complete = ui_complete_condition,
                        .run = filter},
    &(const ui_command){.name = "show",
                        .help = "List everyone again",
                        .hint = "show all",
                        .keys = {{.key = 'A'}},
                        .matters = is_filtered,
                        .run = unfilter},
    &(const ui_command){.name = "color-pca",
                        .help = "Colour the PCA by this column",
                        .hint = "colour the PCA",
                        .keys = {{.key = 'c'}},
                        .run = color_pca},
    &ui_k_command,
    &ui_cut_command,
    &ui_sample_command,
    NULL,
};

const ui_view ui_samples_view = {
    .name = "samples",
    .title = "Samples",
    .key = '9',
    .guide = "A row for each sample, with the columns of your sample table and what the analyses "
             "found. Any of these names can colour the PCA, order the bars or stand in a "
             "condition, such as call_rate < 0.9.\n\n"
             "Sort by call rate, heterozygosity and residual to find the odd ones. A sample with "
             "high heterozygosity may be contaminated or admixed; one with low, inbred or poorly "
             "covered. Inbreeding F compares it with that of one pooled population, so structure "
             "raises it too.\n\n"
             "A dot is a missing value, or one that is not computed yet. A star marks a selected "
             "sample.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};
