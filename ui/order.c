/* Orders of populations and of samples: the second half of groups.h. */
#include "ui/groups.h"

#include "core/base/sort.h"
#include "core/paint/badmixture.h"
#include "core/pca/pca.h"
#include "ui/coloring.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Chaining takes time in the square of the populations; more than this go by PC1 alone. */
enum { MOST_CHAINED = 400 };

static uint32_t *identity(ds_arena *arena, size_t n)
{
    uint32_t *order = DS_NEW(arena, uint32_t, n);
    for (size_t i = 0; order && i < n; i++)
        order[i] = (uint32_t)i;
    return order;
}

static double *centres(const ui_groups *groups, const ds_pca *pca, ds_arena *arena)
{
    const size_t m = pca->n_axes;
    double *centre = DS_NEW(arena, double, groups->n_keys *m);
    for (size_t row = 0; centre && row < pca->n_samples; row++) {
        const size_t level = (size_t)groups->levels[row];
        for (size_t j = 0; j < m && !isnan(pca->scores[row * m]); j++)
            centre[level * m + j] += pca->scores[row * m + j] * sqrt(fmax(pca->eigenvalues[j], 0)) /
                                     (double)groups->keys[level].count;
    }
    return centre;
}

/* Grows a chain from the population that is outermost on PC1, always to the nearest one left. */
static void chain(uint32_t *order, size_t n, const double *centre, size_t m)
{
    for (size_t i = 1; i < n; i++) {
        size_t nearest = i;
        double least = INFINITY;
        for (size_t c = i; c < n; c++) {
            double distance = 0;
            for (size_t j = 0; j < m; j++)
                distance += pow(centre[order[c] * m + j] - centre[order[i - 1] * m + j], 2);
            if (distance < least)
                least = distance, nearest = c;
        }
        const uint32_t next = order[nearest];
        order[nearest] = order[i];
        order[i] = next;
    }
}

/* Writes, unless `out` is NULL, what imported results say of a sample, and returns how many numbers
 * that is: its components, or else its palette, or else its ancestries in one run at each K. */
static size_t imported_features(const ds_imports *imports, size_t sample, double *out)
{
    const ds_imported_chunks *chunks = &imports->chunks;
    size_t m = imports->pca.n_axes;
    if (m && out)
        memcpy(out, imports->pca.scores + sample * m, m * sizeof *out);
    if (m)
        return m;
    if (chunks->name && !chunks->sample_of) {
        const double *counts = chunks->counts + sample * chunks->n_donors;
        double total = 0;
        for (size_t d = 0; d < chunks->n_donors; d++)
            total += counts[d];
        for (size_t d = 0; out && d < chunks->n_donors; d++)
            out[d] = log(counts[d] / total + 1e-3);
        return chunks->n_donors;
    }
    for (size_t k = 2; k <= DS_MAX_K; k++) {
        const ds_imported_run *run = ds_imported_run_at(imports, k, 0);
        for (size_t c = 0; out && run && c < k; c++)
            out[m + c] = fmax(run->q[sample * k + c], 0);
        m += run ? k : 0;
    }
    return m;
}

/* Stands in for the sketch, to tell which populations are alike. */
static ds_pca imported_axes(const ds_scope *scope, ds_arena *arena)
{
    const ds_imports *imports = &scope->data->imports;
    const size_t n = scope->n_samples, m = imported_features(imports, 0, NULL);
    double *scores = DS_NEW(arena, double, n *m + 1), *weights = DS_NEW(arena, double, m + 1);
    if (arena->failed)
        return (ds_pca){0};
    for (size_t row = 0; m && row < n; row++)
        imported_features(imports, scope->samples[row], scores + row * m);
    for (size_t j = 0; j < m; j++)
        weights[j] =
            imports->pca.name && imports->pca.eigenvalues[j] > 0 ? imports->pca.eigenvalues[j] : 1;
    return (ds_pca){.n_samples = n, .n_axes = m, .scores = scores, .eigenvalues = weights};
}

const uint32_t *ui_population_order(ui_model *model)
{
    const ui_groups *pops = ui_populations(model);
    const ds_result *sketch = ui_model_result(model, DS_SKETCH, 0);
    ui_cache *cache = ui_model_cache(model, UI_CACHE_POPULATION_ORDER,
                                     (ui_cache_key){{model->stamps[DS_SKETCH][0]}});
    if (cache->value || !pops)
        return cache->value;
    uint32_t *order = identity(&cache->arena, pops->n_keys);
    const ds_pca pca = sketch ? ds_pca_of(sketch) : imported_axes(model->scope, &cache->arena);
    if (pca.n_axes == 0)
        return ui_cache_keep(cache, order);
    const size_t n = model->scope->pops.levels.n;
    const double *centre = centres(pops, &pca, &cache->arena);
    double *along = DS_NEW(&cache->arena, double, pops->n_keys);
    if (cache->arena.failed)
        return NULL;
    for (size_t level = 0; level < n; level++)
        along[level] = centre[level * pca.n_axes];
    ds_sort_by_key(order, n, along);
    if (n <= MOST_CHAINED)
        chain(order, n, centre, pca.n_axes);
    return ui_cache_keep(cache, order);
}

uint32_t *ui_donor_order(ui_model *model, size_t k, ds_arena *arena)
{
    const ds_palettes palettes = ds_palettes_of(ui_model_result(model, DS_BADMIXTURE, k));
    const ds_names *pops = &model->scope->pops.levels;
    const uint32_t *by_population = ui_population_order(model);
    uint32_t *order = identity(arena, palettes.n_groups + 1);
    double *rank = DS_NEW(arena, double, pops->n + 1),
           *place = DS_NEW(arena, double, palettes.n_groups);
    if (arena->failed || !by_population)
        return NULL;
    if (palettes.from_tree)
        return memcpy(order, palettes.order, palettes.n_groups * sizeof *order);
    for (size_t i = 0; i < pops->n; i++)
        rank[by_population[i]] = (double)i;
    for (size_t j = 0; j < palettes.n_groups; j++) {
        const int32_t level = ds_names_find(pops, ds_palettes_name(&palettes, j));
        place[j] = level < 0 ? NAN : rank[level];
    }
    ds_sort_by_key(order, palettes.n_groups, place);
    return order;
}

/* Lists the largest populations of each group. */
static void add_shares(ui_group *groups, const ui_sample_axis *axis, const ui_groups *pops,
                       ds_arena *arena)
{
    size_t *counts = DS_NEW(arena, size_t, pops->n_keys);
    for (ui_group *group = groups; counts && group < groups + axis->n_groups; group++) {
        memset(counts, 0, pops->n_keys * sizeof *counts);
        for (size_t i = 0; i < group->key.count; i++)
            counts[pops->levels[axis->order[group->first + i]]]++;
        while (group->n_shares < UI_MAX_SHARES) {
            size_t largest = 0;
            for (size_t level = 1; level < pops->n_keys; level++)
                if (counts[level] > counts[largest])
                    largest = level;
            if (counts[largest] == 0)
                break;
            const ui_key *key = &pops->keys[largest];
            group->shares[group->n_shares++] = (ui_key){key->name, key->color, counts[largest]};
            counts[largest] = 0;
        }
    }
}

/* An axis with a group for each run of one level in `order`. With `pops`, groups list theirs. */
static const ui_sample_axis *keep_axis(ui_cache *cache, const uint32_t *order, size_t n_samples,
                                       const ui_groups *groups, const ui_groups *pops)
{
    ui_sample_axis *axis = DS_NEW(&cache->arena, ui_sample_axis, 1);
    ui_group *runs = DS_NEW(&cache->arena, ui_group, groups->n_keys);
    if (cache->arena.failed)
        return NULL;
    *axis = (ui_sample_axis){.order = order, .groups = runs};
    for (size_t at = 0; at < n_samples; at += runs[axis->n_groups++].key.count)
        runs[axis->n_groups] =
            (ui_group){.key = groups->keys[groups->levels[order[at]]], .first = at};
    /* The groups' own cache may be dropped while this one stays. */
    for (size_t g = 0; g < axis->n_groups; g++)
        runs[g].key.name = ui_copy_text(&cache->arena, runs[g].key.name);
    if (pops)
        add_shares(runs, axis, pops, &cache->arena);
    return ui_cache_keep(cache, axis);
}

const ui_sample_axis *ui_tree_axis(ui_model *model, size_t n_clusters)
{
    const ui_groups *clusters = ui_clusters(model, n_clusters);
    if (!clusters)
        return NULL;
    ui_cache *cache = ui_model_cache(model, UI_CACHE_TREE_AXIS,
                                     (ui_cache_key){{model->stamps[DS_TREE][0], n_clusters}});
    if (cache->value)
        return cache->value;
    const ds_tree tree = ds_tree_of(ui_model_result(model, DS_TREE, 0));
    return keep_axis(cache, tree.order, tree.n_samples, clusters,
                     ui_has_labels(model) ? ui_populations(model) : NULL);
}

/* The samples group by group, and within each by falling share of the group's main ancestry. */
static uint32_t *sort_samples(const ui_groups *groups, const uint32_t *group_order,
                              const ds_ancestry *fit, size_t n_samples, ds_arena *arena)
{
    const size_t k = fit->k;
    uint32_t *order = DS_NEW(arena, uint32_t, n_samples);
    double *keys = DS_NEW(arena, double, n_samples),
           *sums = DS_NEW(arena, double, groups->n_keys *k + 1);
    size_t *rank = DS_NEW(arena, size_t, groups->n_keys),
           *lead = DS_NEW(arena, size_t, groups->n_keys);
    if (arena->failed)
        return NULL;
    for (size_t row = 0; row < n_samples; row++)
        for (size_t j = 0; j < k; j++)
            sums[(size_t)groups->levels[row] * k + j] += fmax(fit->q[row * k + j], 0);
    for (size_t level = 0; level < groups->n_keys; level++) {
        rank[group_order ? group_order[level] : level] = level;
        for (size_t j = 1; j < k; j++)
            if (sums[level * k + j] > sums[level * k + lead[level]])
                lead[level] = j;
    }
    for (size_t row = 0; row < n_samples; row++) {
        const int32_t level = groups->levels[row];
        keys[row] = 2 * (double)rank[level] - (k ? fmax(fit->q[row * k + lead[level]], 0) : 0);
    }
    ds_order(order, n_samples, keys);
    return order;
}

static int compare_names(const void *left, const void *right, void *groups)
{
    const ui_key *keys = ((const ui_groups *)groups)->keys;
    const ui_key *a = &keys[*(const uint32_t *)left], *b = &keys[*(const uint32_t *)right];
    const int missing = (a->color == UI_MUTED) - (b->color == UI_MUTED);
    return missing ? missing : strverscmp(a->name, b->name);
}

uint32_t *ui_levels_by_name(const ui_groups *groups, ds_arena *arena)
{
    uint32_t *order = identity(arena, groups->n_keys);
    if (order)
        qsort_r(order, groups->n_keys, sizeof *order, compare_names, (void *)groups);
    return order;
}

/* Numbers ascend, in the steps of their colour scale. Other groups go by name. */
static const ui_sample_axis *variable_axis(ui_model *model, const ui_state *state)
{
    const char *name = state->order_variable;
    const ui_coloring coloring = ui_coloring_by(model, state, name, UI_CACHE_ORDER_STEPS);
    if (!coloring.groups)
        return NULL;
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_VARIABLE_AXIS, ui_variable_key(model, state, name));
    if (cache->value)
        return cache->value;
    const size_t n = model->scope->n_samples;
    const ds_result *fitted = ui_model_result(model, DS_ADMIXTURE, state->k);
    const ds_ancestry fit = fitted ? ds_ancestry_of(fitted) : (ds_ancestry){0};
    uint32_t *order =
        coloring.bar.title
            ? identity(&cache->arena, n)
            : sort_samples(coloring.groups, ui_levels_by_name(coloring.groups, &cache->arena), &fit,
                           n, &cache->arena);
    if (order && coloring.bar.title)
        ds_order(order, n, ui_variable_named(model, state, name).numbers);
    return keep_axis(cache, order, n, coloring.groups, NULL);
}

const ui_sample_axis *ui_ordered_axis(ui_model *model, const ui_state *state, bool by_donors)
{
    const ui_sample_axis *asked = state->order == UI_BY_TREE
                                      ? ui_tree_axis(model, state->n_clusters)
                                  : state->order == UI_BY_VARIABLE ? variable_axis(model, state)
                                                                   : NULL;
    if (asked)
        return asked;
    const size_t k = state->k, n = model->scope->n_samples;
    const ds_result *fitted = ui_model_result(model, DS_ADMIXTURE, k);
    const ds_result *painted = by_donors ? ui_model_result(model, DS_BADMIXTURE, k) : NULL;
    const bool donors =
        state->order != UI_BY_ANCESTRY && painted && ds_palettes_of(painted).from_tree;
    const bool ancestry =
        !donors && fitted && (state->order == UI_BY_ANCESTRY || !ui_has_labels(model));
    ui_cache *cache = ui_model_cache(
        model, donors ? UI_CACHE_DONOR_AXIS : UI_CACHE_AXIS,
        (ui_cache_key){{ancestry, model->stamps[DS_ADMIXTURE][k], model->stamps[DS_SKETCH][0],
                        donors ? model->stamps[DS_BADMIXTURE][k] : 0}});
    const ui_groups *groups = donors     ? ui_donors(model, k)
                              : ancestry ? ui_ancestries(model, k)
                                         : ui_populations(model);
    if (cache->value || !groups)
        return cache->value;
    const uint32_t *group_order = donors     ? ui_donor_order(model, k, &cache->arena)
                                  : ancestry ? NULL
                                             : ui_population_order(model);
    const ds_ancestry fit = fitted ? ds_ancestry_of(fitted) : (ds_ancestry){0};
    const uint32_t *order = sort_samples(groups, group_order, &fit, n, &cache->arena);
    return keep_axis(cache, order, n, groups,
                     ancestry && ui_has_labels(model) ? ui_populations(model) : NULL);
}
