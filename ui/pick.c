#include "ui/pick.h"

#include "ui/variables.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

ds_status ui_select_by(ui_app *app, ui_picker *picker, const char *argument, ui_select_mode mode,
                       ds_task *task)
{
    DS_TRY(ui_need_data(app, task));
    bool *picked = ds_alloc(app->model.scope->n_samples, sizeof *picked);
    ds_status status =
        picked ? picker(app, argument, picked, task) : ds_no_memory(task, "the selection");
    if (status == DS_OK)
        status = ui_select_rows(app, picked, mode, task);
    free(picked);
    return status;
}

static ds_status need_cursor(const ui_app *app, size_t *row, ds_task *task)
{
    const int32_t cursor = ui_model_row(&app->model, app->state.cursor);
    if (cursor == UI_NO_ROW)
        return ds_fail(task, DS_EUSAGE, "Move the cursor to a sample first, with the arrows");
    *row = (size_t)cursor;
    return DS_OK;
}

ds_status ui_pick_cursor(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    (void)argument;
    size_t row;
    DS_TRY(need_cursor(app, &row, task));
    picked[row] = true;
    return DS_OK;
}

/* The scene is about to go, and its names with it. */
static ui_key copy_key(ui_key key, ds_arena *arena)
{
    key.name = ui_copy_text(arena, key.name);
    return key;
}

static ui_groups *axis_groups(const ui_sample_axis *axis, size_t n, ds_arena *arena)
{
    ui_groups *groups = ui_groups_new(arena, axis->n_groups, n);
    for (size_t g = 0; groups && g < axis->n_groups; g++) {
        groups->keys[g] = copy_key(axis->groups[g].key, arena);
        for (size_t i = 0; i < groups->keys[g].count; i++)
            groups->levels[axis->order[axis->groups[g].first + i]] = (int32_t)g;
    }
    return groups;
}

static ui_groups *point_groups(const ui_points *points, size_t n, ds_arena *arena)
{
    ui_groups *groups = ui_groups_new(arena, points->n_keys, n);
    for (size_t level = 0; groups && level < points->n_keys; level++)
        groups->keys[level] = copy_key(points->keys[level], arena);
    if (groups)
        memcpy(groups->levels, points->levels, n * sizeof *groups->levels);
    return groups;
}

const ui_groups *ui_shown_groups(ui_app *app, ds_arena *arena)
{
    const ui_view *view = ui_views[app->state.view];
    const ui_view_id id = view->n_parts ? view->parts[0] : app->state.view;
    const size_t n = app->model.scope->n_samples;
    if (!ui_views[id]->build)
        return ui_populations(&app->model);
    ui_state unhidden = app->state;
    unhidden.hidden = unhidden.isolated = NULL;
    ui_scene scene = ui_view_scene(id, &app->model, &unhidden, (ui_window){0});
    const ui_groups *groups = NULL;
    const bool sound = !scene.arena.failed && scene.n_panels > 0;
    if (sound && scene.samples.order)
        groups = axis_groups(&scene.samples, n, arena);
    for (const ui_mark *mark = sound ? scene.panels[0]->marks : NULL; mark; mark = mark->next)
        if (mark->kind == UI_POINTS && mark->points.levels)
            groups = point_groups(&mark->points, n, arena);
    ui_scene_free(&scene);
    return groups && !arena->failed ? groups : ui_populations(&app->model);
}

static void pick_level(const ui_app *app, const ui_groups *groups, size_t level, bool *picked,
                       ds_task *task)
{
    for (size_t row = 0; row < app->model.scope->n_samples; row++)
        picked[row] = groups->levels[row] == (int32_t)level;
    ds_note(task, "%s: %s", groups->keys[level].name, ui_samples(groups->keys[level].count).text);
}

static int find_level(const ui_groups *groups, const char *name)
{
    int found = -1;
    for (size_t level = 0; groups && level < groups->n_keys; level++) {
        if (strcmp(groups->keys[level].name, name) == 0)
            return (int)level;
        if (strcasecmp(groups->keys[level].name, name) == 0)
            found = (int)level;
    }
    return found;
}

static ds_status pick_named(ui_app *app, const ui_groups *groups, const char *name, bool *picked,
                            ds_task *task)
{
    int level = find_level(groups, name);
    for (size_t i = 0; level < 0 && i < ui_variable_count(&app->model, &app->state); i++) {
        groups = ui_variable_at(&app->model, &app->state, i).groups;
        level = find_level(groups, name);
    }
    if (level < 0 || !groups)
        return ds_fail(task, DS_EUSAGE, "There is no group '%s'", name);
    pick_level(app, groups, (size_t)level, picked, task);
    return DS_OK;
}

ds_status ui_pick_group(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    ds_arena arena = {0};
    const ui_groups *groups = ui_shown_groups(app, &arena);
    size_t row = 0;
    const ds_status status = !groups       ? ds_no_memory(task, "the groups")
                             : argument[0] ? pick_named(app, groups, argument, picked, task)
                                           : need_cursor(app, &row, task);
    if (status == DS_OK && !argument[0])
        pick_level(app, groups, (size_t)groups->levels[row], picked, task);
    ds_arena_free(&arena);
    return status;
}

/* The level that holds everyone selected, or -1. */
static int selected_level(const ui_app *app, const ui_groups *groups)
{
    const ds_scope *scope = app->model.scope;
    int level = -1;
    for (size_t row = 0; row < scope->n_samples; row++) {
        if (!ui_set_has(app->state.selection, scope->samples[row]))
            continue;
        if (level >= 0 && level != groups->levels[row])
            return -1;
        level = groups->levels[row];
    }
    return level;
}

ds_status ui_pick_legend(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    const int step = ui_step_of(argument);
    if (step == 0)
        return ui_pick_group(app, argument, picked, task);
    ds_arena arena = {0};
    const ui_groups *groups = ui_shown_groups(app, &arena);
    if (groups) {
        const int n = (int)groups->n_keys;
        int level = selected_level(app, groups);
        level += level < 0 && step < 0;
        do
            level = (level + step + n) % n;
        while (groups->keys[level].count == 0);
        pick_level(app, groups, (size_t)level, picked, task);
    }
    ds_arena_free(&arena);
    return groups ? DS_OK : ds_no_memory(task, "the groups");
}

/* The lowest node that holds the selection and somebody else. A cursor outside it starts anew. */
static ds_status widen(const ui_app *app, const ds_tree *tree, size_t *node, ds_task *task)
{
    const uint32_t *samples = app->model.scope->samples;
    const int32_t pointed = app->state.cursor;
    const ui_set *selection = app->state.selection;
    const size_t n = tree->n_samples;
    size_t cursor = n, low = n, high = 0;
    if (!selection || (pointed >= 0 && !ui_set_has(selection, (size_t)pointed))) {
        DS_TRY(need_cursor(app, &cursor, task));
        selection = NULL;
    }
    for (size_t at = 0; at < n; at++)
        if (tree->order[at] == cursor || ui_set_has(selection, samples[tree->order[at]]))
            low = ds_min(low, at), high = at;
    for (*node = n; *node < 2 * n - 2; ++*node)
        if (tree->first[*node] <= low && high < tree->first[*node] + tree->size[*node] &&
            tree->size[*node] > ui_set_count(selection))
            return DS_OK;
    return ds_fail(task, DS_EUSAGE, "The only wider clade is the whole tree");
}

ds_status ui_pick_clade(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    const ds_result *result = ui_model_result(&app->model, DS_TREE, 0);
    if (!result)
        return ds_fail(task, DS_EUSAGE, "There is no tree: %s",
                       ui_model_absence(&app->model, DS_TREE, 0));
    const ds_tree tree = ds_tree_of(result);
    size_t node = 0;
    DS_TRY(argument[0]
               ? ui_choose_number(argument, "The node", 0, 2 * tree.n_samples - 2, &node, task)
               : widen(app, &tree, &node, task));
    for (size_t i = 0; i < tree.size[node]; i++)
        picked[tree.order[tree.first[node] + i]] = true;
    ds_note(task, "A clade of %s. a widens it, and u narrows it again",
            ui_samples(tree.size[node]).text);
    return DS_OK;
}

static size_t match(ui_app *app, const char *text, bool whole, bool *picked)
{
    size_t n_matches = 0;
    ui_digits room;
    for (size_t i = 0; i < ui_variable_count(&app->model, &app->state); i++) {
        ds_request source;
        if (ui_variable_source(&app->state, ui_variable_name(&app->model, &app->state, i), &source))
            continue;
        const ui_variable variable = ui_variable_at(&app->model, &app->state, i);
        /* Part of a number is nothing to look for. */
        for (size_t row = 0; row < app->model.scope->n_samples && (whole || !variable.numbers);
             row++) {
            const char *own = picked[row] ? NULL : ui_variable_text(&variable, row, &room);
            if (own && (whole ? strcasecmp(own, text) == 0 : strcasestr(own, text) != NULL))
                picked[row] = true, n_matches++;
        }
    }
    return n_matches;
}

ds_status ui_pick_match(ui_app *app, const char *argument, bool *picked, ds_task *task)
{
    if (match(app, argument, true, picked) || match(app, argument, false, picked))
        return DS_OK;
    return ds_fail(task, DS_EUSAGE, "No ID, population or column%s has '%s'",
                   app->state.drill ? " in this drill-down" : "", argument);
}
