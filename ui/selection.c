#include "ui/selection.h"

#include "ui/app.h"

#include <string.h>

const char *const ui_select_modes[] = {"only", "add", "remove", "within", "toggle", NULL};

ui_set *ui_set_new(ds_arena *arena, size_t n_samples)
{
    const size_t n_words = ds_ceil_div(n_samples, 64);
    ui_set *set = ds_arena_alloc(arena, 1, sizeof *set + n_words * sizeof *set->bits);
    if (set)
        set->n_words = n_words;
    return set;
}

void ui_set_add(ui_set *set, size_t sample)
{
    set->count += !ui_set_has(set, sample);
    set->bits[sample / 64] |= UINT64_C(1) << sample % 64;
}

bool ui_set_narrow(ds_arena *arena, const ui_set **set, const ui_set *other, bool inside)
{
    const ui_set *old = *set;
    const uint64_t flip = inside ? 0 : UINT64_MAX;
    size_t count = 0;
    for (size_t i = 0; old && i < old->n_words; i++)
        count += (size_t)__builtin_popcountll(old->bits[i] & (other->bits[i] ^ flip));
    if (!old || count == old->count)
        return true;
    ui_set *rest = count ? ui_set_new(arena, 64 * old->n_words) : NULL;
    if (count && !rest)
        return false;
    for (size_t i = 0; rest && i < old->n_words; i++)
        rest->bits[i] = old->bits[i] & (other->bits[i] ^ flip);
    if (rest)
        rest->count = count;
    *set = rest;
    return true;
}

size_t ui_drill_depth(const ui_drill *drill)
{
    size_t depth = 0;
    for (; drill; drill = drill->parent)
        depth++;
    return depth;
}

ui_named_groups *ui_named_groups_new(ds_arena *arena, size_t room)
{
    return ds_arena_alloc(arena, 1, sizeof(ui_named_groups) + room * sizeof(ui_named_group));
}

ui_color ui_new_group_color(const ds_dataset *data, const ui_named_groups *groups, const char *name)
{
    const ds_names *pops = &data->samples.pops.levels;
    const int32_t known = ds_names_find(pops, name);
    size_t member = known >= 0 ? (size_t)known : pops->n;
    for (size_t i = 0; known < 0 && i < groups->n; i++)
        member = ds_max(member, ui_color_member(groups->at[i].color) + 1);
    return ui_color_of(UI_POPULATION, member);
}

const ui_named_group *ui_group_named(const ui_named_groups *groups, const char *name)
{
    for (size_t i = 0; i < ui_group_count(groups); i++)
        if (strcmp(groups->at[i].name, name) == 0)
            return &groups->at[i];
    return NULL;
}

const ui_named_group *ui_group_holding(const ui_named_groups *groups, size_t sample)
{
    for (size_t i = 0; i < ui_group_count(groups); i++)
        if (ui_set_has(groups->at[i].samples, sample))
            return &groups->at[i];
    return NULL;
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

ds_status ui_need_data(const ui_app *app, ds_task *task)
{
    return app->model.scope ? DS_OK : ds_fail(task, DS_EUSAGE, "The data are still being read");
}

ds_status ui_need_selection(const ui_app *app, ds_task *task)
{
    if (app->state.selection)
        return DS_OK;
    return ds_fail(task, DS_EUSAGE, "Select some samples first: Space, s, b, / or the mouse");
}

bool ui_has_selection(const ui_app *app)
{
    return app->state.selection != NULL;
}

ui_samples_text ui_samples(size_t n)
{
    ui_samples_text out;
    snprintf(out.text, sizeof out.text, "%s sample%s", ds_count(n).text, n == 1 ? "" : "s");
    return out;
}

static const char *copy_bytes(ds_arena *arena, const char *bytes, size_t length)
{
    char *copy = DS_NEW(arena, char, length + 1);
    return copy ? memcpy(copy, bytes, length) : NULL;
}

const char *ui_copy_text(ds_arena *arena, const char *text)
{
    return copy_bytes(arena, text, strlen(text));
}

const char *ui_copy_name(ds_arena *arena, const char *typed)
{
    size_t length = strlen(typed);
    while (length > 0 && typed[length - 1] == ' ')
        length--;
    const size_t quoted = length >= 2 && strchr("\"'", typed[0]) && typed[length - 1] == typed[0];
    return copy_bytes(arena, typed + quoted, length - 2 * quoted);
}
