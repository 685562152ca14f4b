#include "ui/groups.h"

#include "core/paint/badmixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ui_groups *ui_groups_new(ds_arena *arena, size_t n_keys, size_t n_samples)
{
    ui_groups *groups = DS_NEW(arena, ui_groups, 1);
    if (groups)
        *groups = (ui_groups){n_keys, DS_NEW(arena, ui_key, n_keys + 1),
                              DS_NEW(arena, int32_t, n_samples)};
    return arena->failed ? NULL : groups;
}

void ui_groups_count(ui_groups *groups, size_t n_samples, const char *rest)
{
    const size_t last = groups->n_keys;
    groups->keys[last] = (ui_key){rest, UI_MUTED, 0};
    for (size_t row = 0; row < n_samples; row++) {
        if (groups->levels[row] < 0)
            groups->levels[row] = (int32_t)last;
        groups->keys[groups->levels[row]].count++;
    }
    groups->n_keys += groups->keys[last].count > 0;
}

static const ui_groups *finish(ui_cache *cache, ui_groups *groups, size_t n_samples,
                               const char *rest)
{
    ui_groups_count(groups, n_samples, rest);
    return ui_cache_keep(cache, groups);
}

static ui_key numbered_key(ds_arena *arena, const char *noun, ui_family family, size_t index)
{
    enum { SIZE = 32 };
    char *name = DS_NEW(arena, char, SIZE);
    if (name)
        snprintf(name, SIZE, "%s %zu", noun, index + 1);
    return (ui_key){name, ui_color_of(family, index), 0};
}

/* Colours go by the whole data set's populations, so that every scope agrees. */
static ui_color population_color(const ui_model *model, size_t level)
{
    const ds_scope *scope = model->scope;
    const ui_named_group *own = ui_group_named(model->groups, scope->pops.levels.at[level]);
    const ds_names *all = &scope->data->samples.pops.levels;
    const int32_t known = ds_names_find(all, scope->pops.levels.at[level]);
    if (own && known < 0)
        return own->color;
    return ui_color_of(UI_POPULATION, known >= 0 ? (size_t)known : all->n + level);
}

const ui_groups *ui_populations(ui_model *model)
{
    const ds_scope *scope = model->scope;
    ui_cache *cache = ui_model_cache(model, UI_CACHE_POPULATIONS, (ui_cache_key){{0}});
    ui_groups *groups =
        cache->value ? NULL : ui_groups_new(&cache->arena, scope->pops.levels.n, scope->n_samples);
    if (!groups)
        return cache->value;
    for (size_t level = 0; level < groups->n_keys; level++)
        groups->keys[level] =
            (ui_key){scope->pops.levels.at[level], population_color(model, level), 0};
    for (size_t row = 0; row < scope->n_samples; row++)
        groups->levels[row] = scope->pops.of[row];
    return finish(cache, groups, scope->n_samples, "no label");
}

ui_key *ui_ancestry_keys(ds_arena *arena, size_t k)
{
    ui_key *keys = DS_NEW(arena, ui_key, k + 1);
    for (size_t j = 0; keys && j < k; j++)
        keys[j] = numbered_key(arena, "ancestry", UI_ANCESTRY, j);
    return keys;
}

const ui_groups *ui_ancestries(ui_model *model, size_t k)
{
    const ds_result *result = ui_model_result(model, DS_ADMIXTURE, k);
    if (!result)
        return NULL;
    const ds_ancestry fit = ds_ancestry_of(result);
    ui_cache *cache = ui_model_cache(model, UI_CACHE_ANCESTRIES,
                                     (ui_cache_key){{model->stamps[DS_ADMIXTURE][k]}});
    ui_groups *groups = cache->value ? NULL : ui_groups_new(&cache->arena, k, fit.n_samples);
    if (!groups)
        return cache->value;
    groups->keys = ui_ancestry_keys(&cache->arena, k);
    if (!groups->keys)
        return NULL;
    for (size_t row = 0; row < fit.n_samples; row++) {
        double largest = 0;
        groups->levels[row] = DS_NO_LEVEL;
        for (size_t j = 0; j < k; j++)
            if (fit.q[row * k + j] > largest)
                largest = fit.q[row * k + j], groups->levels[row] = (int32_t)j;
    }
    return finish(cache, groups, fit.n_samples, fit.imported ? "not in the run" : "no calls");
}

const ui_groups *ui_clusters(ui_model *model, size_t n_clusters)
{
    const ds_result *result = ui_model_result(model, DS_TREE, 0);
    if (!result)
        return NULL;
    const ds_tree tree = ds_tree_of(result);
    n_clusters = ds_min(n_clusters, tree.n_samples);
    ui_cache *cache = ui_model_cache(model, UI_CACHE_CLUSTERS,
                                     (ui_cache_key){{model->stamps[DS_TREE][0], n_clusters}});
    ui_groups *groups =
        cache->value ? NULL : ui_groups_new(&cache->arena, n_clusters, tree.n_samples);
    if (!groups)
        return cache->value;
    for (size_t j = 0; j < n_clusters; j++)
        groups->keys[j] = numbered_key(&cache->arena, "cluster", UI_CLUSTER, j);
    ds_tree_cut(&tree, n_clusters, groups->levels);
    return finish(cache, groups, tree.n_samples, "");
}

/* Clusters of one sample are no donors, so a donor's place is not its cluster's number. */
static size_t cluster_of(const char *name)
{
    return strtoul(name + strcspn(name, "0123456789"), NULL, 10) - 1;
}

const ui_groups *ui_donors(ui_model *model, size_t k)
{
    const ds_result *result = ui_model_result(model, DS_BADMIXTURE, k);
    if (!result)
        return NULL;
    const ds_palettes palettes = ds_palettes_of(result);
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_DONORS, (ui_cache_key){{model->stamps[DS_BADMIXTURE][k]}});
    ui_groups *groups =
        cache->value ? NULL : ui_groups_new(&cache->arena, palettes.n_groups, palettes.n_samples);
    if (!groups)
        return cache->value;
    for (size_t j = 0; j < palettes.n_groups; j++) {
        const char *name = ds_palettes_name(&palettes, j);
        const int32_t level =
            palettes.from_tree ? -1 : ds_names_find(&model->scope->pops.levels, name);
        groups->keys[j] =
            (ui_key){name,
                     level < 0 ? ui_color_of(UI_CLUSTER, palettes.from_tree ? cluster_of(name) : j)
                               : population_color(model, (size_t)level),
                     0};
    }
    for (size_t row = 0; row < palettes.n_samples; row++)
        groups->levels[row] = palettes.group[row];
    return finish(cache, groups, palettes.n_samples, "no group");
}

const ui_groups *ui_groups_by(ui_model *model, const ui_state *state, ui_grouping grouping)
{
    if (grouping == UI_BY_TREE)
        return ui_clusters(model, state->n_clusters);
    return grouping == UI_BY_ANCESTRY ? ui_ancestries(model, state->k) : ui_populations(model);
}

const bool *ui_selected_rows(ui_model *model, const ui_state *state)
{
    if (!state->selection)
        return NULL;
    const ds_scope *scope = model->scope;
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_SELECTED, (ui_cache_key){{(uintptr_t)state->selection}});
    bool *selected = cache->value ? NULL : DS_NEW(&cache->arena, bool, scope->n_samples);
    if (!selected)
        return cache->value;
    for (size_t row = 0; row < scope->n_samples; row++)
        selected[row] = ui_set_has(state->selection, scope->samples[row]);
    return ui_cache_keep(cache, selected);
}
