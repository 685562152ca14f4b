/* The user's own populations: a named selection, or the clusters of the tree. */
#include "ui/app.h"

#include <string.h>

/* A copy of the groups with room for `n_more`, and without the samples of `taken`. */
static ui_named_groups *copy_without(ui_app *app, const ui_set *taken, size_t n_more)
{
    const ui_named_groups *old = app->state.groups;
    ui_named_groups *groups = ui_named_groups_new(&app->made, ui_group_count(old) + n_more);
    for (size_t i = 0; groups && i < ui_group_count(old); i++) {
        ui_named_group group = old->at[i];
        if (!ui_set_narrow(&app->made, &group.samples, taken, false))
            return NULL;
        if (group.samples)
            groups->at[groups->n++] = group;
    }
    return groups;
}

static void use_groups(ui_state *state, const ui_named_groups *groups)
{
    state->groups = ui_group_count(groups) ? groups : NULL;
    if (state->groups)
        state->coloring = UI_BY_POPULATION;
}

static ds_status name_group(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(ui_need_selection(app, task));
    if (!argument[0])
        return ui_prompt_open(app, "group ", task);
    const size_t n_samples = app->model.scope->data->samples.n;
    const ui_set *selection = app->state.selection;
    const char *name = ui_copy_name(&app->made, argument);
    const ui_named_group *old = name ? ui_group_named(app->state.groups, name) : NULL;
    ui_set *samples = ui_set_new(&app->made, n_samples);
    if (!name || !samples)
        return ds_no_memory(task, "the group");
    if (!name[0] || strlen(name) >= UI_NAME_SIZE)
        return ds_fail(task, DS_EUSAGE, "A group's name takes 1 to %d bytes", UI_NAME_SIZE - 1);
    for (size_t sample = 0; sample < n_samples; sample++)
        if (ui_set_has(selection, sample) || (old && ui_set_has(old->samples, sample)))
            ui_set_add(samples, sample);
    ui_named_groups *groups = copy_without(app, samples, 1);
    if (!groups)
        return ds_no_memory(task, "the group");
    const ui_color color =
        old ? old->color : ui_new_group_color(app->model.scope->data, groups, name);
    groups->at[groups->n++] = (ui_named_group){name, color, samples};
    const bool joins = old || ds_names_find(&app->model.scope->pops.levels, name) >= 0;
    ds_note(task, "%s %s '%s'", ui_samples(selection->count).text,
            joins ? "moved to the population" : "now in a new population,", name);
    use_groups(&app->state, groups);
    app->state.selection = NULL;
    return DS_OK;
}

/* Names taken by samples outside the drill-down get a further number, lest the two be merged. */
static void name_clusters(const ui_app *app, const ui_named_groups *others, const char *prefix,
                          size_t n, const char **names, ds_arena *arena)
{
    const ds_names *pops = &app->model.scope->data->samples.pops.levels;
    bool taken = true;
    for (size_t round = 1; taken && !arena->failed; round++) {
        taken = false;
        for (size_t j = 0; j < n && !taken; j++) {
            char name[2 * UI_NAME_SIZE];
            if (round == 1)
                snprintf(name, sizeof name, "%.40s %zu", prefix, j + 1);
            else
                snprintf(name, sizeof name, "%.40s %zu.%zu", prefix, round, j + 1);
            names[j] = ui_copy_text(arena, name);
            taken = ui_group_named(others, name) || ds_names_find(pops, name) >= 0;
        }
    }
}

static ds_status adopt(ui_app *app, const char *argument, ds_task *task)
{
    enum { MOST_CLUSTERS = 500 };
    DS_TRY(ui_need_data(app, task));
    const ds_scope *scope = app->model.scope;
    const ui_groups *clusters = ui_clusters(&app->model, app->state.n_clusters);
    if (!clusters)
        return ds_fail(task, DS_EUSAGE, "There is no tree: %s",
                       ui_model_absence(&app->model, DS_TREE, 0));
    const size_t n = clusters->n_keys;
    if (n > MOST_CLUSTERS)
        return ds_fail(task, DS_EUSAGE, "At most %d clusters can be populations", MOST_CLUSTERS);
    const ui_drill *drill = app->state.drill;
    ui_named_groups *groups =
        drill ? copy_without(app, drill->samples, n) : ui_named_groups_new(&app->made, n);
    const char *prefix = ui_copy_name(&app->made, argument[0] ? argument : "cluster");
    const char *names[MOST_CLUSTERS] = {0};
    if (!groups || !prefix)
        return ds_no_memory(task, "the groups");
    name_clusters(app, groups, prefix, n, names, &app->made);
    /* Clusters keep the tree's colours unless an earlier cut has them. In a drill-down they skip
     * whole turns of the palette, to leave the letters of the populations outside it. */
    const size_t unused = ui_color_member(ui_new_group_color(scope->data, groups, ""));
    const size_t first = drill ? ds_round_up(unused, UI_CLUSTER_COLORS) : 0;
    bool own_colors = true;
    for (size_t i = 0; i < groups->n; i++)
        own_colors &= ui_color_family(groups->at[i].color) != UI_CLUSTER;
    for (size_t j = 0; j < n; j++) {
        ui_set *samples = ui_set_new(&app->made, scope->data->samples.n);
        if (!samples || !names[j])
            return ds_no_memory(task, "the groups");
        for (size_t row = 0; row < scope->n_samples; row++)
            if (clusters->levels[row] == (int32_t)j)
                ui_set_add(samples, scope->samples[row]);
        const ui_color color = own_colors ? ui_color_of(UI_CLUSTER, first + j)
                                          : ui_new_group_color(scope->data, groups, names[j]);
        groups->at[groups->n++] = (ui_named_group){names[j], color, samples};
    }
    if (app->state.groups)
        DS_TRY(ui_save_copy(app, "clusters replaced your groups", task));
    use_groups(&app->state, groups);
    ds_note(task, "The %zu clusters are now the populations. u takes that back", n);
    return DS_OK;
}

static ds_status ungroup(ui_app *app, const char *argument, ds_task *task)
{
    const ui_named_groups *old = app->state.groups;
    if (!old)
        return ds_fail(task, DS_EUSAGE, "The populations are already those of the file");
    if (!argument[0]) {
        DS_TRY(ui_save_copy(app, "you removed all your groups", task));
        app->state.groups = NULL;
        ds_note(task, "Back to the file's labels. u brings back your groups");
        return DS_OK;
    }
    const char *name = ui_copy_name(&app->made, argument);
    const ui_named_group *group = name ? ui_group_named(old, name) : NULL;
    if (!group)
        return ds_fail(task, DS_EUSAGE, "You have made no group '%s'", argument);
    const ui_named_groups *groups = copy_without(app, group->samples, 0);
    if (!groups)
        return ds_no_memory(task, "the groups");
    app->state.groups = groups->n ? groups : NULL;
    ds_note(task, "%s back under the file's labels", ui_samples(group->samples->count).text);
    return DS_OK;
}

static void offer_groups(ui_app *app, ui_completions *completions)
{
    completions->start = 0;
    for (size_t i = 0; i < ui_group_count(app->state.groups); i++)
        ui_offer(completions, app->state.groups->at[i].name);
}

static void offer_populations(ui_app *app, ui_completions *completions)
{
    completions->start = 0;
    if (app->model.scope)
        ui_offer_names(completions, &app->model.scope->pops.levels);
}

static bool shows_cut(const ui_app *app)
{
    return app->state.view == UI_TREE_VIEW && !app->state.selection && app->state.cursor < 0;
}

const ui_command ui_group_command = {
    .name = "group",
    .help = "Put the selection in a new or old population",
    .hint = "group",
    .keys = {{.key = 'G'}},
    .usage = "NAME",
    .complete = offer_populations,
    .matters = ui_has_selection,
    .setting = true,
    .run = name_group,
};

const ui_command ui_adopt_command = {
    .name = "adopt",
    .help = "Make the tree's clusters the populations",
    .hint = "adopt",
    .keys = {{.key = 'P'}},
    .usage = "[PREFIX]",
    .matters = shows_cut,
    .run = adopt,
};

const ui_command ui_ungroup_command = {
    .name = "ungroup",
    .help = "Return a group, or all, to the file's labels",
    .usage = "[NAME]",
    .complete = offer_groups,
    .setting = true,
    .run = ungroup,
};
