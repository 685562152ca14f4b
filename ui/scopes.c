#include "ui/scopes.h"

#include "ui/app.h"

struct ui_known_scope {
    const ui_known_scope *older;
    ui_state state;
    const ds_scope *scope;
};

bool ui_same_scope(const ui_state *a, const ui_state *b)
{
    return a->drill == b->drill && a->groups == b->groups && a->reference == b->reference &&
           ds_options_equal(&a->options, &b->options);
}

static const ds_scope *make_scope(ui_app *app, const ds_dataset *data, const ui_state *state,
                                  const ds_scope *parent)
{
    ds_arena arena = {0};
    uint32_t *samples = DS_NEW(&arena, uint32_t, data->samples.n);
    const char **labels = DS_NEW(&arena, const char *, data->samples.n);
    uint8_t *is_reference = DS_NEW(&arena, uint8_t, data->samples.n);
    size_t n = 0;
    for (size_t sample = 0; !arena.failed && sample < data->samples.n; sample++) {
        if (state->drill && !ui_set_has(state->drill->samples, sample))
            continue;
        const ui_named_group *group = ui_group_holding(state->groups, sample);
        labels[n] = group ? group->name : ds_factor_label(&data->samples.pops, sample);
        is_reference[n] = ui_set_has(state->reference, sample);
        samples[n++] = (uint32_t)sample;
    }
    const ds_scope *scope =
        arena.failed ? NULL
                     : ds_study_scope(app->study, parent, samples, n, labels, &state->options);
    if (scope && state->reference != app->fresh.reference)
        scope = ds_study_scope_with_reference(app->study, scope, is_reference);
    ds_arena_free(&arena);
    return scope;
}

const ds_scope *ui_scope_for(ui_app *app, const ds_dataset *data, const ui_state *state)
{
    for (const ui_known_scope *known = app->scopes; known; known = known->older)
        if (ui_same_scope(&known->state, state))
            return known->scope;
    const ds_scope *parent = NULL;
    if (state->drill) {
        ui_state above = *state;
        above.drill = state->drill->parent;
        if (!(parent = ui_scope_for(app, data, &above)))
            return NULL;
    }
    const ds_scope *scope = make_scope(app, data, state, parent);
    ui_known_scope *known = scope ? DS_NEW(&app->made, ui_known_scope, 1) : NULL;
    if (!known)
        return NULL;
    *known = (ui_known_scope){app->scopes, *state, scope};
    app->scopes = known;
    return scope;
}

static size_t nearest_k(const ds_scope *scope, size_t wanted)
{
    const ds_range range = scope->options.k;
    wanted = ds_max(range.low, ds_min(ds_min(wanted, scope->n_samples), range.high));
    size_t k = wanted;
    for (size_t other = range.low; other <= range.high; other++)
        if (ds_scope_has_k(scope, other) && (other <= wanted || !ds_scope_has_k(scope, k)))
            k = other;
    return k;
}

bool ui_fit_to_scope(ds_arena *arena, const ds_scope *scope, ui_state *state)
{
    state->donor = -1;
    state->k = nearest_k(scope, state->k);
    for (size_t k = 0; k <= DS_MAX_K; k++)
        if (state->runs[k] && state->runs[k] > ds_scope_runs(scope, k))
            state->runs[k] = 0;
    state->n_clusters = ds_min(state->n_clusters, ds_max(scope->n_samples, 2));
    for (int side = 0; side < 2; side++)
        state->split &= !ui_views[state->panes[side]]->n_parts;
    if (!state->drill)
        return true;
    if (state->cursor >= 0 && !ui_set_has(state->drill->samples, (size_t)state->cursor))
        state->cursor = -1;
    return ui_set_narrow(arena, &state->selection, state->drill->samples, true);
}
