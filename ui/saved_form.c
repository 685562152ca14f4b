#include "ui/saved_form.h"

#include "ui/scopes.h"
#include "ui/ui.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

json_t *ui_json_text(const char *text)
{
    json_t *plain = strchr(text, '%') ? NULL : json_string(text);
    if (plain)
        return plain;
    ds_text escaped = {0};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        ds_text_printf(&escaped, *at == '%' || *at > 127 ? "%%%02X" : "%c", *at);
    json_t *value = escaped.failed ? NULL : json_string(ds_text_string(&escaped));
    ds_text_free(&escaped);
    return value;
}

/* The text of a string, valid while it and `room` are; NULL for another value or without memory. */
static const char *text_of(const json_t *value, ds_text *room)
{
    const char *at = json_string_value(value);
    if (!at || !strchr(at, '%'))
        return at;
    for (ds_text_clear(room); *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        ds_text_append(room, &byte, 1);
    }
    return room->failed ? NULL : ds_text_string(room);
}

typedef struct {
    const ds_dataset *data;
    ds_arena *arena;
    ds_text room;
} reader;

static bool read_sample(reader *self, const json_t *value, int32_t *sample)
{
    const char *id = text_of(value, &self->room);
    *sample = id ? ds_names_find(&self->data->samples.ids, id) : -1;
    return id != NULL;
}

static bool read_set(reader *self, const json_t *list, const ui_set **out)
{
    ui_set *set = json_is_array(list) ? ui_set_new(self->arena, self->data->samples.n) : NULL;
    for (size_t i = 0; set && i < json_array_size(list); i++) {
        int32_t sample;
        if (!read_sample(self, json_array_get(list, i), &sample))
            return false;
        if (sample >= 0)
            ui_set_add(set, (size_t)sample);
    }
    *out = ui_set_count(set) ? set : NULL;
    return set != NULL;
}

static bool read_named_set(reader *self, const json_t *entry, const char **name, const ui_set **set)
{
    const char *text = text_of(json_object_get(entry, "name"), &self->room);
    *name = text && text[0] ? ui_copy_text(self->arena, text) : NULL;
    return *name && read_set(self, json_object_get(entry, "samples"), set);
}

/* It ends above a step that has too few samples left. */
static bool read_drill(reader *self, const json_t *list, const ui_drill **out)
{
    bool ended = false;
    *out = NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        ui_drill *step = DS_NEW(self->arena, ui_drill, 1);
        if (!step || i == UI_DEEPEST_DRILL ||
            !read_named_set(self, json_array_get(list, i), &step->name, &step->samples) ||
            (*out && !ui_set_narrow(self->arena, &step->samples, (*out)->samples, true)))
            return false;
        step->parent = *out;
        ended |= ui_set_count(step->samples) < UI_FEWEST_SAMPLES;
        *out = ended ? *out : step;
    }
    return json_is_array(list);
}

static bool read_number(const json_t *value, size_t low, size_t high, size_t *out)
{
    const json_int_t number = json_integer_value(value);
    *out = (size_t)number;
    return json_is_integer(value) && number >= 0 && *out >= low && *out <= high;
}

/* A changed label file may have given the colour to one of its populations. */
static bool read_color(const reader *self, const json_t *entry, const ui_named_groups *groups,
                       ui_named_group *group)
{
    const bool of_tree = json_is_true(json_object_get(entry, "cluster"));
    size_t member;
    if (!read_number(json_object_get(entry, "color"), 0, 1 << 20, &member))
        return false;
    group->color = !of_tree && member < self->data->samples.pops.levels.n
                       ? ui_new_group_color(self->data, groups, group->name)
                       : ui_color_of(of_tree ? UI_CLUSTER : UI_POPULATION, member);
    return true;
}

static bool read_groups(reader *self, const json_t *list, const ui_named_groups **out)
{
    ui_named_groups *groups = ui_named_groups_new(self->arena, json_array_size(list));
    for (size_t i = 0; groups && i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        ui_named_group group;
        if (!read_named_set(self, entry, &group.name, &group.samples) ||
            !read_color(self, entry, groups, &group) || ui_group_named(groups, group.name))
            return false;
        const ui_set *own = group.samples;
        for (size_t j = 0; j < groups->n; j++)
            if (!ui_set_narrow(self->arena, &own, groups->at[j].samples, false) ||
                own != group.samples)
                return false;
        if (group.samples)
            groups->at[groups->n++] = group;
    }
    *out = ui_group_count(groups) ? groups : NULL;
    return groups && json_is_array(list);
}

static bool read_options(const json_t *object, ds_options *options)
{
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        const json_t *value = json_object_get(object, option->name);
        ds_options changed = *options;
        ds_task quiet = {0};
        if (value && (!json_is_string(value) ||
                      ds_option_set(option, json_string_value(value), &changed, &quiet) != DS_OK))
            return false;
        if (!ds_option_given(option, options))
            *options = changed;
    }
    return json_is_object(object);
}

static bool is_sound(ui_crop crop)
{
    const double slack = 1e-9;
    return crop.before > -slack && crop.after > -slack && ui_crop_span(crop) > slack;
}

static bool read_windows(const json_t *object, ui_window *windows)
{
    for (size_t view = 0; view < UI_N_VIEWS; view++) {
        json_t *value = json_object_get(object, ui_view_name(view));
        ui_window *own = &windows[view];
        if (value && (json_unpack(value, "[FFFF!]", &own->x.before, &own->x.after, &own->y.before,
                                  &own->y.after) != 0 ||
                      !is_sound(own->x) || !is_sound(own->y)))
            return false;
    }
    return json_is_object(object);
}

/* Bytes by their place, or the places of set bits, from 1. */
static bool read_list(const ui_member *member, const json_t *list, void *field)
{
    memset(field, 0, member->size);
    for (size_t i = 0, number; i < json_array_size(list); i++) {
        const bool bits = member->kind == UI_BITS;
        if (!read_number(json_array_get(list, i), bits, bits ? 64 : UINT8_MAX, &number))
            return false;
        if (bits)
            *(uint64_t *)field |= UINT64_C(1) << (number - 1);
        else if (i < member->size)
            ((uint8_t *)field)[i] = (uint8_t)number;
    }
    return json_is_array(list);
}

/* A word that only a later release knows leaves the member as it is. */
static bool read_word(const ui_member *member, const char *text, unsigned *field)
{
    for (unsigned i = 0; text && member->word(i); i++)
        if (strcmp(member->word(i), text) == 0)
            *field = i;
    return text != NULL;
}

static bool read_member(reader *self, const ui_member *member, const json_t *value, void *field)
{
    const char *text = text_of(value, &self->room);
    switch (member->kind) {
    case UI_FLAG:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value);
    case UI_NUMBER:
        return read_number(value, member->low, member->high, field);
    case UI_BYTES:
    case UI_BITS:
        return read_list(member, value, field);
    case UI_WORD:
        return read_word(member, text, field);
    case UI_TEXT:
        return text && (size_t)snprintf(field, member->size, "%s", text) < member->size;
    case UI_WINDOWS:
        return read_windows(value, field);
    case UI_SAMPLE:
        return read_sample(self, value, field);
    case UI_SET:
        return read_set(self, value, field);
    case UI_DRILL:
        return read_drill(self, value, field);
    case UI_GROUPS:
        return read_groups(self, value, field);
    case UI_OPTIONS:
        return read_options(value, field);
    }
    return false;
}

bool ui_read_members(const json_t *object, const ds_dataset *data, ds_arena *arena, ui_state *state)
{
    reader self = {data, arena, {0}};
    const ui_set *given = state->reference;
    bool sound = json_is_object(object);
    for (const ui_member *member = ui_members; sound && member < ui_members + ui_n_members;
         member++) {
        const json_t *value = json_object_get(object, member->name);
        sound = !value || read_member(&self, member, value, (char *)state + member->offset);
    }
    /* The command line wins, and too few samples may be left of a saved one. */
    if (data->samples.is_reference || ui_set_count(state->reference) < UI_FEWEST_SAMPLES)
        state->reference = given;
    ds_text_free(&self.room);
    return sound;
}

/* Takes over both references. NULL, for want of memory, carries through. */
static json_t *append(json_t *list, json_t *value)
{
    if (json_array_append_new(list, value) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *write_set(const ds_dataset *data, const ui_set *set)
{
    json_t *list = json_array();
    for (size_t sample = 0; list && sample < data->samples.n; sample++)
        if (ui_set_has(set, sample))
            list = append(list, ui_json_text(data->samples.ids.at[sample]));
    return list;
}

static json_t *write_drill(const ds_dataset *data, const ui_drill *drill)
{
    if (!drill)
        return json_array();
    return append(write_drill(data, drill->parent),
                  json_pack("{so so}", "name", ui_json_text(drill->name), "samples",
                            write_set(data, drill->samples)));
}

static json_t *write_windows(const ui_window *windows)
{
    json_t *object = json_object();
    for (size_t view = 0; view < UI_N_VIEWS; view++) {
        const ui_window *own = &windows[view];
        if (ui_crop_span(own->x) < 1 || ui_crop_span(own->y) < 1)
            json_object_set_new(
                object, ui_view_name(view),
                json_pack("[ffff]", own->x.before, own->x.after, own->y.before, own->y.after));
    }
    return object;
}

static json_t *write_list(const ui_member *member, const void *field)
{
    json_t *list = json_array();
    for (size_t i = 0; member->kind == UI_BYTES && i < member->size; i++)
        list = append(list, json_integer(((const uint8_t *)field)[i]));
    for (int i = 0; member->kind == UI_BITS && i < 64; i++)
        if (*(const uint64_t *)field >> i & 1)
            list = append(list, json_integer(i + 1));
    return list;
}

static json_t *write_options(const json_t *old, const ui_change *change)
{
    json_t *object = old ? json_deep_copy(old) : json_object();
    ds_text value = {0};
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        if (ds_option_equal(option, &change->before->options, &change->now->options))
            continue;
        ds_text_clear(&value);
        ds_option_format(option, &change->now->options, &value);
        if (ds_option_equal(option, &change->fresh->options, &change->now->options))
            json_object_del(object, option->name);
        else
            json_object_set_new(object, option->name, json_string(ds_text_string(&value)));
    }
    ds_text_free(&value);
    return object;
}

static const char *group_of(const ui_state *state, size_t sample)
{
    const ui_named_group *group = ui_group_holding(state->groups, sample);
    return group ? group->name : "";
}

/* The IDs of a saved group that the change has not moved. */
static json_t *unmoved(const json_t *entry, const ui_change *change, const ui_set *moved,
                       bool *clashed)
{
    const json_t *ids = json_object_get(entry, "samples");
    reader self = {.data = change->data};
    ds_text room = {0};
    const char *name = text_of(json_object_get(entry, "name"), &room);
    json_t *list = name ? json_array() : NULL;
    for (size_t i = 0; list && i < json_array_size(ids); i++) {
        int32_t sample;
        read_sample(&self, json_array_get(ids, i), &sample);
        if (sample < 0 || !ui_set_has(moved, (size_t)sample))
            list = append(list, json_incref(json_array_get(ids, i)));
        else
            *clashed |= strcmp(name, group_of(change->before, (size_t)sample)) != 0 &&
                        strcmp(name, group_of(change->now, (size_t)sample)) != 0;
    }
    ds_text_free(&self.room);
    ds_text_free(&room);
    return list;
}

/* Adds the samples that moved into `group` to its entry, which is made if need be. */
static json_t *add_arrivals(json_t *list, const ds_dataset *data, const ui_named_group *group,
                            const ui_set *arrivals)
{
    json_t *name = ui_json_text(group->name), *ids = write_set(data, arrivals), *entry = NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), "name"), name))
            entry = json_array_get(list, i);
    if (!entry)
        return append(list, json_pack("{so sI sb so}", "name", name, "color",
                                      (json_int_t)ui_color_member(group->color), "cluster",
                                      ui_color_family(group->color) == UI_CLUSTER, "samples", ids));
    const bool added = json_array_extend(json_object_get(entry, "samples"), ids) == 0;
    json_decref(name);
    json_decref(ids);
    if (!added)
        json_decref(list);
    return added ? list : NULL;
}

static json_t *write_groups(const json_t *old, const ui_change *change, bool *clashed)
{
    const ds_dataset *data = change->data;
    const ui_named_groups *groups = change->now->groups;
    ds_arena arena = {0};
    ui_set *moved = ui_set_new(&arena, data->samples.n);
    json_t *list = moved ? json_array() : NULL;
    for (size_t sample = 0; moved && sample < data->samples.n; sample++)
        if (strcmp(group_of(change->before, sample), group_of(change->now, sample)) != 0)
            ui_set_add(moved, sample);
    for (size_t i = 0; list && i < json_array_size(old); i++) {
        json_t *entry = json_copy(json_array_get(old, i));
        if (json_object_set_new(entry, "samples", unmoved(entry, change, moved, clashed)) != 0)
            list = append(list, NULL);
        else if (json_array_size(json_object_get(entry, "samples")))
            list = append(list, json_incref(entry));
        json_decref(entry);
    }
    for (size_t i = 0; list && i < ui_group_count(groups); i++) {
        const ui_set *arrivals = groups->at[i].samples;
        if (!ui_set_narrow(&arena, &arrivals, moved, true))
            list = append(list, NULL);
        else if (arrivals)
            list = add_arrivals(list, data, &groups->at[i], arrivals);
    }
    ds_arena_free(&arena);
    return list;
}

static json_t *write_member(const ui_member *member, const json_t *old, const ui_change *change,
                            bool *clashed)
{
    const void *field = (const char *)change->now + member->offset;
    switch (member->kind) {
    case UI_FLAG:
        return json_boolean(*(const bool *)field);
    case UI_NUMBER:
        return json_integer((json_int_t) * (const size_t *)field);
    case UI_BYTES:
    case UI_BITS:
        return write_list(member, field);
    case UI_WORD:
        return json_string(member->word(*(const unsigned *)field));
    case UI_TEXT:
        return ui_json_text(field);
    case UI_WINDOWS:
        return write_windows(field);
    case UI_SAMPLE:
        return ui_json_text(change->data->samples.ids.at[*(const int32_t *)field]);
    case UI_SET:
        return write_set(change->data, *(const ui_set *const *)field);
    case UI_DRILL:
        return write_drill(change->data, *(const ui_drill *const *)field);
    case UI_GROUPS:
        return write_groups(old, change, clashed);
    case UI_OPTIONS:
        return write_options(old, change);
    }
    return NULL;
}

bool ui_write_members(json_t *object, const ui_change *change, bool *clashed)
{
    for (const ui_member *member = ui_members; member < ui_members + ui_n_members; member++) {
        const bool merges = member->kind == UI_GROUPS || member->kind == UI_OPTIONS;
        const json_t *old = json_object_get(object, member->name);
        if (!ui_member_differs(member, change->before, change->now))
            continue;
        if (!merges && !ui_member_differs(member, change->fresh, change->now))
            json_object_del(object, member->name);
        else if (json_object_set_new(object, member->name,
                                     write_member(member, old, change, clashed)) != 0)
            return false;
    }
    return true;
}
