#include "ui/members.h"

#include "ui/inspector.h"
#include "ui/ui.h"
#include "ui/views/view.h"

#include <string.h>

static const char *grouping_word(size_t value)
{
    return value == UI_BY_VARIABLE  ? "variable"
           : value < UI_BY_VARIABLE ? ui_grouping_names[value]
                                    : NULL;
}

static const char *points_word(size_t value)
{
    return ui_point_styles[value];
}

static const char *pairs_word(size_t value)
{
    return ui_pair_words[value];
}

static const char *subject_word(size_t value)
{
    return ui_subject_words[value];
}

#define MEMBER(key, member)                                                                        \
    .name = (key), .offset = offsetof(ui_state, member),                                           \
    .size = sizeof(__typeof__(((ui_state *)0)->member))

const ui_member ui_members[] = {
    {MEMBER("options", options), .kind = UI_OPTIONS, .is_step = true},
    {MEMBER("groups", groups), .kind = UI_GROUPS, .is_step = true},
    {MEMBER("drill", drill), .kind = UI_DRILL, .is_step = true},
    {MEMBER("reference", reference), .kind = UI_SET, .is_step = true},
    {MEMBER("selection", selection), .kind = UI_SET, .is_step = true},
    {MEMBER("hidden", hidden), .kind = UI_SET, .is_step = true},
    {MEMBER("isolated", isolated), .kind = UI_SET, .is_step = true},
    {MEMBER("view", view), .kind = UI_WORD, .word = ui_view_name},
    {MEMBER("cursor", cursor), .kind = UI_SAMPLE},
    {MEMBER("zoom", windows), .kind = UI_WINDOWS},
    {MEMBER("k", k), .kind = UI_NUMBER, .low = 1, .high = DS_MAX_K},
    {MEMBER("runs", runs), .kind = UI_BYTES},
    {MEMBER("clusters", n_clusters), .kind = UI_NUMBER, .low = 1, .high = INT32_MAX},
    {MEMBER("x_axis", pc_x), .kind = UI_NUMBER, .high = INT32_MAX},
    {MEMBER("y_axis", pc_y), .kind = UI_NUMBER, .high = INT32_MAX},
    {MEMBER("order", order), .kind = UI_WORD, .word = grouping_word},
    {MEMBER("color", coloring), .kind = UI_WORD, .word = grouping_word},
    {MEMBER("stacked_palettes", stacked_palettes), .kind = UI_FLAG},
    {MEMBER("points", points), .kind = UI_WORD, .word = points_word},
    {MEMBER("color_variable", color_variable), .kind = UI_TEXT},
    {MEMBER("order_variable", order_variable), .kind = UI_TEXT},
    {MEMBER("legend", legend_key), .kind = UI_NUMBER, .high = INT32_MAX},
    {MEMBER("flipped", flipped), .kind = UI_BITS},
    {MEMBER("pairs", pairs), .kind = UI_WORD, .word = pairs_word},
    {MEMBER("column", table.column), .kind = UI_TEXT},
    {MEMBER("sort", table.sort), .kind = UI_TEXT},
    {MEMBER("descending", table.descending), .kind = UI_FLAG},
    {MEMBER("listed", table.listed), .kind = UI_SET, .is_step = true},
    {MEMBER("filter", table.filter), .kind = UI_TEXT, .is_step = true},
    {MEMBER("histograms", table.histograms), .kind = UI_FLAG},
    {MEMBER("families", kin.families), .kind = UI_FLAG},
    {MEMBER("inspecting", inspecting), .kind = UI_FLAG},
    {MEMBER("subject", subject), .kind = UI_WORD, .word = subject_word},
    {MEMBER("split", split), .kind = UI_FLAG},
    {MEMBER("focus_right", focus), .kind = UI_FLAG},
    {MEMBER("left", panes[0]), .kind = UI_WORD, .word = ui_view_name},
    {MEMBER("right", panes[1]), .kind = UI_WORD, .word = ui_view_name},
    {MEMBER("light", light), .kind = UI_FLAG},
};
const size_t ui_n_members = DS_COUNT(ui_members);

bool ui_member_differs(const ui_member *member, const ui_state *a, const ui_state *b)
{
    const char *one = (const char *)a + member->offset, *other = (const char *)b + member->offset;
    if (member->kind == UI_OPTIONS)
        return !ds_options_equal(&a->options, &b->options);
    return (member->kind == UI_TEXT ? strcmp(one, other) : memcmp(one, other, member->size)) != 0;
}

void ui_member_copy(const ui_member *member, ui_state *to, const ui_state *from)
{
    memcpy((char *)to + member->offset, (const char *)from + member->offset, member->size);
}

bool ui_states_differ(const ui_state *a, const ui_state *b, bool steps)
{
    for (const ui_member *member = ui_members; member < ui_members + ui_n_members; member++)
        if ((member->is_step || !steps) && ui_member_differs(member, a, b))
            return true;
    return false;
}
