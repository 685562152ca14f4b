/* Related pairs among random ones, over a list of pairs or of families. */
#include "core/base/sort.h"
#include "ui/pick.h"
#include "ui/views/kin_lists.h"

#include <math.h>
#include <string.h>

/* Samples of different populations can lie far below this, and would squeeze the rest. */
static const double LOWEST_SHOWN = -0.1;

static void needs(const ui_state *state, ui_requests *requests)
{
    (void)state;
    ui_request(requests, DS_RELATIONS, 0);
    ui_request(requests, DS_KINSHIP, 0);
    ui_request(requests, DS_PANEL, 0);
}

static const ui_table *list_shown(const ui_kin_lists *lists, const ui_state *state)
{
    return state->kin.families ? &lists->families : &lists->pairs;
}

/* From 1; 0 for none. Another scope may have a shorter list. */
static size_t current_place(const ui_kin_lists *lists, const ui_state *state)
{
    const size_t place = state->kin.current;
    return place <= list_shown(lists, state)->n_rows && !state->for_paper ? place : 0;
}

/* A sample that is selected alone marks all of its pairs. */
static const bool *mark_pairs(const ui_kin_lists *lists, const ui_state *state, ui_scene *scene)
{
    bool *marked = scene->selected ? DS_NEW(&scene->arena, bool, lists->pairs.n_rows) : NULL;
    const int needed = ui_set_count(state->selection) == 1 ? 1 : 2;
    for (size_t at = 0; marked && at < lists->pairs.n_rows; at++)
        marked[at] =
            scene->selected[lists->rows[2 * at]] + scene->selected[lists->rows[2 * at + 1]] >=
            needed;
    return marked;
}

static const bool *mark_families(const ui_kin_lists *lists, ui_scene *scene)
{
    bool *marked = scene->selected ? DS_NEW(&scene->arena, bool, lists->families.n_rows) : NULL;
    for (size_t i = 0; marked && i < lists->families.n_rows; i++)
        marked[i] = true;
    for (size_t row = 0; marked && row < scene->scope->n_samples; row++)
        if (lists->family[row] >= 0)
            marked[lists->family[row]] &= scene->selected[row];
    return marked;
}

static ui_panel *add_panel(ui_scene *scene, ui_axis x, ui_axis y)
{
    static const char *const names[] = {"↑ duplicate", "↑ 1st degree", "↑ 2nd", "↑ 3rd"};
    ui_panel *panel = ui_scene_add_panel(scene, 1);
    if (!panel)
        return NULL;
    panel->x = x;
    panel->y = y;
    panel->y.high += 0.03 * (y.high - y.low);
    /* Each boundary is half the last, and on a long axis the lower ones would run together. */
    size_t n_rules = 1;
    while (n_rules < DS_COUNT(names) && pow(2, -1.5 - (double)n_rules) > (y.high - y.low) / 25)
        n_rules++;
    for (size_t degree = n_rules; degree-- > 0;)
        ui_panel_add(
            scene, panel,
            (ui_mark){.kind = UI_RULE,
                      .rule = {false, pow(2, -1.5 - (double)degree), names[degree], UI_MUTED}});
    return panel;
}

/* Widens the axes to hold the items that are not too low, and counts those. */
static size_t cover(const ui_items *items, double lowest, ui_axis *x, ui_axis *y)
{
    size_t n = 0;
    for (size_t i = 0; i < items->n; i++) {
        const double across = items->x[i * items->stride], up = items->y[i * items->stride];
        if (isnan(across) || !(up >= lowest))
            continue;
        x->high = fmax(x->high, across);
        y->low = fmin(y->low, up - 0.01);
        y->high = fmax(y->high, up + 0.03);
        n++;
    }
    return n;
}

/* The kinship that a tenth of the random pairs exceed; NaN without any. */
static double upper_background(const ds_relations *relations, ds_arena *arena)
{
    double *kinship = DS_NEW(arena, double, relations->n_background);
    size_t n = 0;
    for (size_t i = 0; kinship && i < relations->n_background; i++)
        if (!isnan(relations->background[2 * i + 1]))
            kinship[n++] = relations->background[2 * i + 1];
    return n ? ds_quantile(kinship, n, 0.9) : NAN;
}

/* `keys` gets the number of random pairs in sight. */
static void add_diploids(const ds_relations *relations, ui_items pairs, ui_key *keys,
                         ui_scene *scene)
{
    const ui_items random = {relations->n_background, 2, relations->background,
                             .y = relations->background + 1};
    ui_axis x = {"IBS0", .high = 0.01}, y = {"Kinship", -0.02, .high = 0.39};
    const size_t n_pairs = cover(&pairs, -INFINITY, &x, &y);
    const double upper = upper_background(relations, &scene->arena);
    const size_t n_random = cover(&random, fmin(fmin(LOWEST_SHOWN, upper), y.low), &x, &y);
    if (n_pairs + random.n == 0)
        return;
    x.low = -0.03 * x.high;
    x.high *= 1.15;
    ui_panel *panel = add_panel(scene, x, y);
    if (!panel)
        return;
    keys[UI_RANDOM_PAIR].count = n_random;
    if (n_random < random.n)
        ui_line_add(&panel->heading, UI_MUTED, "%s random pairs lie lower",
                    ds_count(random.n - n_random).text);
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_ITEMS, .items = random});
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_ITEMS, .items = pairs});
}

/* Haploids have no IBS0, and how far to trust their kinship depends on their overlap. */
static void add_haploids(ui_items pairs, ui_scene *scene)
{
    ui_axis x = {"shared SNPs", .high = 1}, y = {"Kinship", -0.02, .high = 0.39};
    cover(&pairs, -INFINITY, &x, &y);
    x.high = pairs.n ? 1.3 * x.high : (double)scene->scope->data->markers.n;
    ui_panel *panel = add_panel(scene, x, y);
    if (!panel)
        return;
    ui_line_add(&panel->heading, UI_MUTED, "of haploids, by mismatch");
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_ITEMS, .items = pairs});
}

static size_t count_projected(const ui_model *model)
{
    const ds_roles roles = ui_model_roles(model);
    size_t n = 0;
    for (size_t row = 0; row < roles.n_samples; row++)
        n += roles.role[row] == DS_RELATIVE || roles.role[row] == DS_DUPLICATE;
    return n;
}

static void add_notes(const ds_result *result, ds_text *out)
{
    if (result)
        ds_text_printf(out, "%s", ds_result_text(result, "notes"));
}

/* What could not be measured, and why relatives are fitted all the same. */
static const char *warning_of(ui_model *model, const ui_kin_lists *lists, ds_arena *arena)
{
    ds_text text = {0};
    const ds_relations relations = ds_relations_of(ui_model_result(model, DS_RELATIONS, 0));
    if (upper_background(&relations, arena) < LOWEST_SHOWN)
        ds_text_printf(&text, "Random pairs lie far below zero, as deep structure, inbreeding or "
                              "missed heterozygotes make them, so relatives may be missed.\n");
    if (lists->pairs.n_rows && count_projected(model) == 0)
        add_notes(ui_model_result(model, DS_PANEL, 0), &text);
    add_notes(ui_model_result(
                  model, isnan(model->scope->options.min_kinship) ? DS_KINSHIP : DS_RELATIONS, 0),
              &text);
    char *copy = text.length ? DS_NEW(arena, char, text.length) : NULL;
    for (size_t i = 0; copy && i + 1 < text.length; i++)
        copy[i] = (char)(text.bytes[i] == '\n' ? ' ' : text.bytes[i]);
    ds_text_free(&text);
    return copy;
}

static void add_caption(ui_model *model, const ui_kin_lists *lists, ui_line *line)
{
    const size_t n = lists->pairs.n_rows, n_families = lists->families.n_rows;
    const double least = model->scope->options.min_kinship;
    if (n == 0)
        ui_line_add(line, UI_PLAIN, "No pair found");
    else
        ui_line_add(line, UI_MUTED, "%s pair%s", ds_count(n).text, n == 1 ? "" : "s");
    if (isnan(least))
        ui_line_add(line, UI_MUTED, " to the 3rd degree");
    else
        ui_line_add(line, UI_MUTED, " above kinship %g", least);
    if (n == 0)
        return;
    if (lists->keys[UI_UNSURE].count)
        ui_line_add(line, UI_MUTED, ", %s uncertain", ds_count(lists->keys[UI_UNSURE].count).text);
    ui_line_add(line, UI_MUTED, " · %s famil%s", ds_count(n_families).text,
                n_families == 1 ? "y" : "ies");
    if (ui_model_result(model, DS_PANEL, 0))
        ui_line_add(line, UI_MUTED, " · %s projected",
                    count_projected(model) ? ds_count(count_projected(model)).text : "nobody");
}

static void add_list(const ui_kin_lists *lists, const ui_state *state, ui_choice pairs,
                     ui_scene *scene)
{
    ui_choice *choice = DS_NEW(&scene->arena, ui_choice, 1);
    if (!choice || list_shown(lists, state)->n_rows == 0)
        return;
    *choice = state->kin.families
                  ? (ui_choice){current_place(lists, state), mark_families(lists, scene), "pick"}
                  : pairs;
    scene->table = *list_shown(lists, state);
    scene->table.items = choice;
    scene->table.current = ds_min(state->kin.column, scene->table.n_columns - 1);
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const ui_kin_lists *lists = ui_kin_lists_of(model);
    ui_key *keys = DS_NEW(&scene->arena, ui_key, UI_N_KIN_KEYS);
    scene->absent = ui_model_absence(model, DS_RELATIONS, 0);
    uint8_t *visibility = DS_NEW(&scene->arena, uint8_t, UI_N_KIN_KEYS);
    if (!lists || !keys || !visibility)
        return;
    const ds_relations relations = ds_relations_of(ui_model_result(model, DS_RELATIONS, 0));
    ui_items pairs = {lists->pairs.n_rows,
                      1,
                      lists->ibs0,
                      lists->kinship,
                      lists->levels,
                      keys,
                      .choice = {.marked = mark_pairs(lists, state, scene)}};
    if (!state->kin.families)
        pairs.choice.current = current_place(lists, state), pairs.choice.command = "pick";
    scene->role = NULL; /* no point is a sample */
    scene->keys = memcpy(keys, lists->keys, sizeof lists->keys);
    scene->n_keys = UI_N_KIN_KEYS;
    scene->flatness = 2;
    add_diploids(&relations, pairs, keys, scene);
    pairs.x = lists->haploid_shared;
    if (lists->n_haploid || scene->n_panels == 0)
        add_haploids(pairs, scene);
    for (size_t key = 0; key < UI_N_KIN_KEYS; key++)
        visibility[key] = keys[key].count ? UI_SHOWN : UI_HIDDEN;
    scene->visibility = visibility;
    add_list(lists, state, pairs.choice, scene);
    add_caption(model, lists, &scene->caption);
    ui_scene_warn(scene, warning_of(model, lists, &scene->arena));
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const ui_kin_lists *lists = ui_kin_lists_of(model);
    if (!lists)
        return;
    size_t n = 0;
    for (size_t end = 0; end < 2 * lists->pairs.n_rows; end++)
        n += lists->rows[end] == row;
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "in %s pair%s", n ? ds_count(n).text : "no", n == 1 ? "" : "s");
    if (current_place(lists, state))
        ui_line_add(line, UI_MUTED, " · row %s of %s", ds_count(state->kin.current).text,
                    ds_count(list_shown(lists, state)->n_rows).text);
}

static ds_status need_lists(ui_app *app, const ui_kin_lists **lists, ds_task *task)
{
    DS_TRY(ui_need_data(app, task));
    *lists = ui_kin_lists_of(&app->model);
    if (!*lists)
        return ds_fail(task, DS_EUSAGE, "No kinship: %s",
                       ui_model_absence(&app->model, DS_RELATIONS, 0));
    if (list_shown(*lists, &app->state)->n_rows == 0)
        return ds_fail(task, DS_EUSAGE, "No %s are listed",
                       app->state.kin.families ? "families" : "pairs");
    return DS_OK;
}

static bool is_in_current(const ui_kin_lists *lists, const ui_kin_state *kin, size_t row)
{
    const size_t at = kin->current - 1;
    return kin->families ? lists->family[row] == (int32_t)at
                         : lists->rows[2 * at] == row || lists->rows[2 * at + 1] == row;
}

/* The cursor goes to the first sample of the row, and so into the other views. */
static ds_status move(ui_app *app, const char *argument, ds_task *task)
{
    const ui_kin_lists *lists;
    DS_TRY(need_lists(app, &lists, task));
    DS_TRY(ui_app_draw(app, task));
    ui_kin_state *kin = &app->state.kin;
    kin->current = current_place(lists, &app->state);
    DS_TRY(ui_choose_place(argument, list_shown(lists, &app->state)->n_rows,
                           (size_t)app->hits.area.height, &kin->current, task));
    size_t row = 0;
    while (!is_in_current(lists, kin, row))
        row++;
    app->state.cursor = (int32_t)app->model.scope->samples[row];
    return DS_OK;
}

static ds_status pick_current(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    const ui_kin_lists *lists;
    DS_TRY(need_lists(app, &lists, task));
    if (argument[0] || !current_place(lists, &app->state))
        DS_TRY(move(app, argument[0] ? argument : "first", task));
    for (size_t row = 0; row < app->model.scope->n_samples; row++)
        picked[row] = is_in_current(lists, &app->state.kin, row);
    return DS_OK;
}

static ds_status pick(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, pick_current, argument, argument[0] ? UI_REPLACE : UI_TOGGLE, task);
}

static ds_status pick_unrelated(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    (void)argument;
    const ds_analysis lacking = ui_model_result(&app->model, DS_KINSHIP, 0) ? DS_PANEL : DS_KINSHIP;
    if (!ui_model_result(&app->model, lacking, 0))
        return ds_fail(task, DS_EUSAGE, "No kinship: %s",
                       ui_model_absence(&app->model, lacking, 0));
    const ds_kinship kinship = ds_kinship_of(ui_model_result(&app->model, DS_KINSHIP, 0));
    const ds_roles roles = ui_model_roles(&app->model);
    if (!ui_mark_unrelated(&kinship, &roles, picked))
        return ds_no_memory(task, "the unrelated set");
    size_t n = 0;
    for (size_t row = 0; row < roles.n_samples; row++)
        n += picked[row];
    ds_note(task, "%s, no two within the second degree. :export FILE.keep saves them",
            ui_samples(n).text);
    return DS_OK;
}

static ds_status select_unrelated(ui_app *app, const char *argument, ds_task *task)
{
    return ui_select_by(app, pick_unrelated, argument, UI_REPLACE, task);
}

static const char *const list_words[] = {"pairs", "families", NULL};

static ds_status choose_list(ui_app *app, const char *argument, ds_task *task)
{
    const int families = ui_choose_word(argument, list_words, app->state.kin.families, task);
    app->state.kin = (ui_kin_state){.families = families > 0};
    const ui_kin_lists *lists;
    return families < 0 ? DS_EUSAGE : families ? need_lists(app, &lists, task) : DS_OK;
}

static ds_status show_columns(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"first", "last", NULL};
    const int last = ui_choose_word(argument, words, app->state.kin.column > 0, task);
    app->state.kin.column = last > 0 ? SIZE_MAX : 0;
    return last < 0 ? DS_EUSAGE : DS_OK;
}

static const ui_command *const commands[] = {
    &(const ui_command){.name = "move",
                        .help = "Move through the list",
                        .hint = "row",
                        .keys = UI_LIST_KEYS,
                        .run = move},
    &(const ui_command){.name = "pick",
                        .help = "Select or unselect the samples of this row; select those of row N",
                        .hint = "select",
                        .keys = {{.key = UI_KEY_SPACE}},
                        .usage = "[N]",
                        .run = pick},
    &(const ui_command){.name = "list",
                        .help = "List pairs or families",
                        .hint = "families",
                        .keys = {{.key = 'f'}},
                        .words = list_words,
                        .run = choose_list},
    &(const ui_command){.name = "unrelated",
                        .help = "Select a set without relatives of the second degree or closer",
                        .hint = "unrelated",
                        .keys = {{.key = 'x'}},
                        .run = select_unrelated},
    &(const ui_command){.name = "columns",
                        .help = "The first or last columns, where not all fit",
                        .keys = {{UI_KEY_LEFT, "first", false},
                                 {UI_KEY_RIGHT, "last", false},
                                 {'h', "first", true},
                                 {'l', "last", true}},
                        .run = show_columns},
    NULL,
};

const ui_view ui_kinship_view = {
    .name = "kinship",
    .title = "Kinship",
    .brief = "Kin",
    .key = '7',
    .guide = "Each point is a pair. Kinship is 0.5 for duplicates, 0.25 for the first degree, and "
             "halves with each further one. IBS0 is the share of SNPs with opposite homozygotes, "
             "which a parent and child never have and siblings do.\n\n"
             "The grey cloud is pairs drawn at random; those from different populations fall below "
             "zero. Believe a relation only if it stands clear of the cloud. An uncertain pair has "
             "too few SNPs to tell.\n\n"
             "Z0, Z1 and Z2 are the shares of the genome with that many alleles identical by "
             "descent. They assume one population; kinship does not.\n\n"
             "Pseudo-haploid pairs have no IBS0. Their kinship comes from their mismatch rate, and "
             "is drawn against the SNPs that they share.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};
