/* Isolating and hiding. The state remembers samples, not groups, so an isolated population can
 * then be coloured by something else. */
#include "ui/app.h"
#include "ui/coloring.h"

#include <string.h>

static ui_visibility visibility_of(const ui_state *state, size_t sample)
{
    if (ui_set_has(state->hidden, sample))
        return UI_HIDDEN;
    return state->isolated && !ui_set_has(state->isolated, sample) ? UI_DIMMED : UI_SHOWN;
}

void ui_apply_visibility(const ui_state *state, ui_scene *scene, ui_points *points)
{
    if (!state->hidden && !state->isolated)
        return;
    const size_t n = points->n_keys;
    int32_t *levels = DS_NEW(&scene->arena, int32_t, scene->scope->n_samples);
    ui_key *keys = DS_NEW(&scene->arena, ui_key, n + 2);
    uint8_t *visibility = DS_NEW(&scene->arena, uint8_t, n + 2);
    if (scene->arena.failed)
        return;
    memcpy(keys, points->keys, n * sizeof *keys);
    memset(visibility, UI_HIDDEN, n + 2);
    keys[n] = (ui_key){"dimmed", UI_FAINT, 0};
    keys[n + 1] = (ui_key){"hidden", UI_FAINT, 0};
    visibility[n] = UI_DIMMED;
    for (size_t row = 0; row < scene->scope->n_samples; row++) {
        const ui_visibility own = visibility_of(state, scene->scope->samples[row]);
        const int32_t level = points->levels[row];
        visibility[level] = (uint8_t)ds_min(visibility[level], own);
        levels[row] = own == UI_SHOWN ? level : (int32_t)n + (own == UI_HIDDEN);
        keys[levels[row]].count += own != UI_SHOWN;
    }
    points->levels = levels;
    points->keys = keys;
    points->n_keys = n + 2;
    scene->visibility = points->visibility = visibility;
}

static const ui_groups *legend_of(ui_app *app, ds_task *task)
{
    const ui_groups *groups =
        app->model.scope ? ui_point_coloring(&app->model, &app->state).groups : NULL;
    if (!groups)
        ds_task_explain(task, "Nothing is plotted yet");
    return groups;
}

static int32_t find_level(const ui_groups *groups, const char *name)
{
    for (size_t level = 0; level < groups->n_keys; level++)
        if (groups->keys[level].count && strcmp(groups->keys[level].name, name) == 0)
            return (int32_t)level;
    return -1;
}

/* `to` and the samples of a level or, if that is negative, of the selection. */
static ds_status add_members(ui_app *app, const ui_groups *groups, int32_t level, const ui_set **to,
                             ds_task *task)
{
    const ds_scope *scope = app->model.scope;
    ui_set *set = ui_set_new(&app->made, scope->data->samples.n);
    if (!set)
        return ds_no_memory(task, "the group");
    for (size_t sample = 0; sample < scope->data->samples.n; sample++)
        if (ui_set_has(*to, sample) || (level < 0 && ui_set_has(app->state.selection, sample)))
            ui_set_add(set, sample);
    for (size_t row = 0; row < scope->n_samples; row++)
        if (groups->levels[row] == level)
            ui_set_add(set, scope->samples[row]);
    *to = set;
    return DS_OK;
}

/* Adds a group of the legend or a population; without a name, the selection or the cursor's group.
 */
static ds_status add_named(ui_app *app, const char *name, const ui_set **to, ds_task *task)
{
    const ui_groups *groups = legend_of(app, task);
    if (!groups)
        return DS_EUSAGE;
    const int32_t row = ui_model_row(&app->model, app->state.cursor);
    if (!name[0] && app->state.selection)
        return add_members(app, groups, -1, to, task);
    if (!name[0] && row == UI_NO_ROW)
        return ds_fail(task, DS_EUSAGE, "Put the cursor on a group first, or select some samples");
    int32_t level = name[0] ? find_level(groups, name) : groups->levels[row];
    if (level >= 0)
        app->state.legend_key = (size_t)level;
    else if ((groups = ui_populations(&app->model)))
        level = find_level(groups, name);
    if (level < 0)
        return ds_fail(task, DS_EUSAGE, "There is no group '%s'", name);
    return add_members(app, groups, level, to, task);
}

static void drop_unseen_cursor(ui_state *state)
{
    if (state->cursor >= 0 && visibility_of(state, (size_t)state->cursor) != UI_SHOWN)
        state->cursor = -1;
}

static ds_status isolate_neighbour(ui_app *app, int step, ds_task *task)
{
    ui_state *state = &app->state;
    const ui_groups *groups = legend_of(app, task);
    if (!groups)
        return DS_EUSAGE;
    const size_t n = groups->n_keys, stride = step > 0 ? 1 : n - 1;
    size_t level = (state->legend_key + (state->isolated || step < 0 ? stride : 0)) % n;
    while (groups->keys[level].count == 0)
        level = (level + stride) % n;
    state->legend_key = level;
    state->isolated = state->hidden = NULL;
    return add_members(app, groups, (int32_t)level, &state->isolated, task);
}

static ds_status isolate(ui_app *app, const char *argument, ds_task *task)
{
    ui_state *state = &app->state;
    const bool was_isolated = state->isolated != NULL;
    if (argument[0] && ui_step_of(argument)) {
        DS_TRY(isolate_neighbour(app, ui_step_of(argument), task));
    } else {
        state->isolated = NULL;
        if (argument[0] || !was_isolated) {
            state->hidden = NULL;
            DS_TRY(add_named(app, argument, &state->isolated, task));
        }
    }
    drop_unseen_cursor(state);
    return DS_OK;
}

static ds_status hide(ui_app *app, const char *argument, ds_task *task)
{
    DS_TRY(add_named(app, argument, &app->state.hidden, task));
    drop_unseen_cursor(&app->state);
    return DS_OK;
}

static ds_status show(ui_app *app, const char *argument, ds_task *task)
{
    if (argument[0])
        return ds_fail(task, DS_EUSAGE, "show takes no argument: it shows everyone");
    app->state.hidden = app->state.isolated = NULL;
    return DS_OK;
}

static bool hides_some(const ui_app *app)
{
    return app->state.hidden || app->state.isolated;
}

static void offer_groups(ui_app *app, ui_completions *completions)
{
    ds_task quiet = {0};
    const ui_groups *groups = legend_of(app, &quiet);
    completions->start = 0;
    for (size_t level = 0; groups && level < groups->n_keys; level++)
        ui_offer(completions, groups->keys[level].name);
    if (groups)
        ui_offer_names(completions, &app->model.scope->pops.levels);
}

static ds_status turn_legend(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"previous", "next", NULL};
    const int way = ui_choose_word(argument, words, 0, task);
    DS_TRY(way < 0 ? DS_EUSAGE : ui_app_draw(app, task));
    const ui_groups *groups = legend_of(app, task);
    const ui_positions page = app->hits.legend;
    if (!groups || page.end - page.first >= groups->n_keys)
        return ds_fail(task, DS_EUSAGE, "The legend has one page");
    if (page.end == 0)
        return ds_fail(task, DS_EUSAGE, "There is no room for a legend. ( and ) show each group");
    app->state.legend_key = (way ? page.end : page.first + groups->n_keys - 1) % groups->n_keys;
    app->state.cursor = -1;
    return DS_OK;
}

/* The group of the axis that has this name, or is the cursor's or beside it; n_groups if none. */
static size_t find_on_axis(const ui_scene *scene, const char *argument)
{
    const ui_sample_axis *axis = &scene->samples;
    const int step = argument[0] ? ui_step_of(argument) : 0;
    for (size_t g = 0; g < axis->n_groups; g++) {
        const ui_group *group = &axis->groups[g];
        if (strcmp(group->key.name, argument) == 0)
            return g;
        for (size_t i = 0; i < group->key.count && ui_step_of(argument); i++)
            if ((int32_t)axis->order[group->first + i] == scene->cursor)
                return (g + (step < 0 ? axis->n_groups - 1 : (size_t)step)) % axis->n_groups;
    }
    return step > 0 ? 0 : axis->n_groups - (step < 0);
}

static ds_status zoom_to_group(ui_state *state, const ui_scene *scene, const char *argument,
                               ds_task *task)
{
    if (!scene->samples.order)
        return ds_fail(task, DS_EUSAGE, "Nothing is plotted yet");
    const size_t found = find_on_axis(scene, argument);
    if (found == scene->samples.n_groups)
        return argument[0] ? ds_fail(task, DS_EUSAGE, "There is no group '%s' here", argument)
                           : ds_fail(task, DS_EUSAGE, "Put the cursor on a group first");
    const ui_group *group = &scene->samples.groups[found];
    const size_t n = scene->scope->n_samples, end = group->first + group->key.count;
    const ui_crop crop = {(double)group->first / (double)n, (double)(n - end) / (double)n};
    ui_crop *shown = &state->windows[state->view].x;
    const bool again = !argument[0] && shown->before == crop.before && shown->after == crop.after;
    *shown = again ? (ui_crop){0} : crop;
    if (argument[0])
        state->cursor = (int32_t)scene->scope->samples[scene->samples.order[group->first]];
    return DS_OK;
}

static ds_status isolate_along(ui_app *app, const char *argument, ds_task *task)
{
    ui_scene scene = {0};
    if (app->model.scope)
        scene = ui_view_scene(app->state.view, &app->model, &app->state, (ui_window){0});
    const ds_status status = zoom_to_group(&app->state, &scene, argument, task);
    ui_scene_free(&scene);
    return status;
}

const ui_command ui_isolate_command = {
    .name = "isolate",
    .help = "Dim all but the selection or this group; each group in turn",
    .hint = "isolate",
    .keys = {{.key = 'i'}, {'(', "previous", false}, {')', "next", false}},
    .usage = "GROUP",
    .complete = offer_groups,
    .run = isolate,
};

const ui_command ui_isolate_along_command = {
    .name = "isolate",
    .help = "Zoom to this group; to each group in turn",
    .hint = "one group",
    .keys = {{.key = 'i'}, {'(', "previous", false}, {')', "next", false}},
    .usage = "GROUP",
    .complete = offer_groups,
    .run = isolate_along,
};

const ui_command ui_hide_command = {
    .name = "hide",
    .help = "Hide the selection or the cursor's group",
    .keys = {{.key = 'I'}},
    .usage = "GROUP",
    .complete = offer_groups,
    .run = hide,
};

const ui_command ui_show_command = {
    .name = "show",
    .help = "Show all that is hidden or dimmed",
    .hint = "show all",
    .keys = {{.key = 'A'}},
    .matters = hides_some,
    .run = show,
};

const ui_command ui_legend_command = {
    .name = "legend",
    .help = "The previous or next page of a long legend",
    .keys = {{UI_KEY_PAGE_UP, "previous", false}, {UI_KEY_PAGE_DOWN, "next", false}},
    .run = turn_legend,
};
