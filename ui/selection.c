#include "ui/selection.h"

#include "ui/app.h"

ui_set *ui_set_new(ds_arena *arena, size_t n_samples)
{
    return ds_arena_alloc(arena, 1, sizeof(ui_set) + ds_ceil_div(n_samples, 64) * sizeof(uint64_t));
}

void ui_set_add(ui_set *set, size_t sample)
{
    set->count += !ui_set_has(set, sample);
    set->bits[sample / 64] |= UINT64_C(1) << sample % 64;
}

static bool combine(ui_select_mode mode, bool selected, bool picked)
{
    switch (mode) {
    case UI_ADD:
        return selected || picked;
    case UI_REMOVE:
        return selected && !picked;
    case UI_NARROW:
        return selected && picked;
    default:
        return picked;
    }
}

ds_status ui_select_rows(ui_app *app, const bool *picked, ui_select_mode mode, ds_task *task)
{
    const ds_scope *scope = app->model.scope;
    const ui_set *old = app->state.selection;
    if (mode == UI_TOGGLE) {
        mode = UI_REMOVE;
        for (size_t row = 0; row < scope->n_samples; row++)
            if (picked[row] && !ui_set_has(old, scope->samples[row]))
                mode = UI_ADD;
    }
    ui_set *set = ui_set_new(&app->made, scope->data->samples.n);
    if (!set)
        return ds_no_memory(task, "the selection");
    bool changed = false;
    for (size_t row = 0; row < scope->n_samples; row++) {
        const bool selected = ui_set_has(old, scope->samples[row]);
        const bool stays = combine(mode, selected, picked[row]);
        if (stays)
            ui_set_add(set, scope->samples[row]);
        changed |= stays != selected;
    }
    if (changed)
        app->state.selection = set->count ? set : NULL;
    return DS_OK;
}
