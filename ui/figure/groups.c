#include "core/base/sort.h"
#include "ui/figure/plots.h"

#include <math.h>

static const double LEADER = 8, FLAT_ROOM = 12, LEAST_PITCH = 5.4, USUAL_PITCH = 7.3;

typedef struct {
    const ui_group *group;
    double middle, width;
} name;

typedef struct {
    size_t n;
    name *at; /* from the left */
    double pitch, longest;
    bool flat, incomplete;
} names;

static ui_type type_of(const names *list)
{
    return (ui_type){.size = list->flat ? 7 : list->pitch / 1.06, .rgb = UI_INK};
}

/* The largest groups keep their names. */
static void keep_largest(ui_paper *paper, names *list, size_t most)
{
    double *sizes = DS_NEW(&paper->arena, double, list->n);
    uint32_t *order = DS_NEW(&paper->arena, uint32_t, list->n);
    if (paper->arena.failed)
        return;
    for (size_t i = 0; i < list->n; i++)
        sizes[i] = -(double)list->at[i].group->key.count;
    ds_order(order, list->n, sizes);
    for (size_t i = most; i < list->n; i++)
        sizes[order[i]] = 0;
    size_t n_kept = 0;
    for (size_t i = 0; i < list->n; i++)
        if (sizes[i] < 0)
            list->at[n_kept++] = list->at[i];
    list->n = n_kept;
    list->incomplete = true;
}

static names plan(ui_paper *paper, const ui_lane *lane)
{
    const ui_sample_axis *axis = &lane->scene->samples;
    names list = {.at = DS_NEW(&paper->arena, name, axis->n_groups), .flat = true};
    for (size_t g = 0; list.at && g < axis->n_groups; g++) {
        const ui_positions part = ui_lane_part(lane, &axis->groups[g]);
        const double left = ui_lane_x(lane, (double)part.first),
                     right = ui_lane_x(lane, (double)part.end);
        if (part.first < part.end)
            list.at[list.n++] = (name){&axis->groups[g], (left + right) / 2, right - left};
    }
    const size_t most = (size_t)fmax(1, lane->width / LEAST_PITCH);
    if (list.n > most)
        keep_largest(paper, &list, most);
    list.pitch = fmin(USUAL_PITCH, lane->width / (double)ds_max(list.n, 1));
    double end = lane->x - 12;
    for (size_t i = 0; i < list.n; i++) {
        const double length = ui_paper_measure(paper, list.at[i].group->key.name, (ui_type){0});
        list.flat &= list.at[i].middle - length / 2 > end + 3;
        end = list.at[i].middle + length / 2;
        list.longest = fmax(list.longest, length);
    }
    list.flat &= end < lane->x + lane->width + 4 && !list.incomplete;
    list.longest *= type_of(&list).size / 7;
    return list;
}

double ui_paper_groups_room(ui_paper *paper, const ui_lane *lane, double most)
{
    const names list = plan(paper, lane);
    return list.flat ? FLAT_ROOM : fmax(FLAT_ROOM + 8, fmin(most, LEADER + 3 + list.longest));
}

/* Places a pitch apart that are nearest to the groups' middles: less i pitches they must ascend,
 * which pooling adjacent violators solves. */
static void spread(const names *list, const ui_lane *lane, double *places, size_t *pooled)
{
    size_t n_pools = 0;
    for (size_t i = 0; i < list->n; i++) {
        double mean = list->at[i].middle - (double)i * list->pitch;
        size_t count = 1;
        for (; n_pools > 0 && places[n_pools - 1] > mean; count += pooled[--n_pools])
            mean = (mean * (double)count + places[n_pools - 1] * (double)pooled[n_pools - 1]) /
                   (double)(count + pooled[n_pools - 1]);
        places[n_pools] = mean;
        pooled[n_pools++] = count;
    }
    const double low = lane->x + 1,
                 high = lane->x + lane->width - (double)(list->n - 1) * list->pitch;
    for (size_t i = list->n; n_pools-- > 0;) {
        const double mean = ds_clamp(places[n_pools], low, high);
        for (size_t left = pooled[n_pools]; left > 0; left--, i--)
            places[i - 1] = mean + (double)(i - 1) * list->pitch;
    }
}

void ui_paper_groups(ui_paper *paper, const ui_lane *lane, double y, double room)
{
    const names list = plan(paper, lane);
    double *places = DS_NEW(&paper->arena, double, list.n);
    size_t *pooled = DS_NEW(&paper->arena, size_t, list.n);
    if (paper->arena.failed)
        return;
    paper->lacks_room |= list.incomplete;
    spread(&list, lane, places, pooled);
    ui_type type = type_of(&list);
    type.upward = !list.flat;
    type.anchor = list.flat ? 0.5 : 1;
    type.room = list.flat ? 0 : room - LEADER - 2;
    for (size_t i = 0; i < list.n; i++) {
        const name *each = &list.at[i];
        if (ui_color_family(each->group->key.color) == UI_CLUSTER)
            type.rgb = ui_paper_text_rgb(each->group->key.color);
        if (list.flat) {
            ui_paper_text(paper, each->middle, y + 6.5, each->group->key.name, type);
            continue;
        }
        ui_paper_segment(paper, each->middle, y, each->middle, y + 1.5);
        cairo_line_to(paper->cr, places[i], y + LEADER - 1.5);
        cairo_line_to(paper->cr, places[i], y + LEADER);
        ui_paper_stroke(paper, UI_GREY_INK, 0.3);
        ui_paper_text(paper, places[i], y + LEADER + 1.5, each->group->key.name, type);
    }
}
