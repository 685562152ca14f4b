#include "ui/figure/plots.h"

#include <math.h>

enum { MOST_VECTOR_LEAVES = 5000 };

typedef struct {
    const ui_lane *lane;
    const ds_tree *tree;
    const ui_axis *axis;
    ui_box plot;
    double *places;    /* by node, on the sample axis */
    uint32_t *cluster; /* by position */
} branches;

static double y_at(const branches *self, double height)
{
    return self->plot.y +
           self->plot.height * (1 - ds_clamp(ui_axis_share(self->axis, height), 0, 1));
}

static double y_of(const branches *self, size_t node)
{
    const size_t n = self->tree->n_samples;
    return y_at(self, node < n ? 0 : self->tree->height[node - n]);
}

/* The parts of a join that the window shows. */
static void trace_join(ui_paper *paper, const branches *self, size_t merge)
{
    const uint32_t *children = self->tree->children + 2 * merge;
    const double y = y_at(self, self->tree->height[merge]);
    double shown[2];
    for (size_t side = 0; side < 2; side++) {
        const double x = ui_lane_x(self->lane, self->places[children[side]]);
        shown[side] = ds_clamp(x, self->plot.x, self->plot.x + self->plot.width);
        const bool stem = shown[side] == x && y_of(self, children[side]) > y;
        if (side == 0) {
            cairo_move_to(paper->cr, shown[0], stem ? y_of(self, children[0]) : y);
            cairo_line_to(paper->cr, shown[0], y);
            continue;
        }
        if (shown[1] != shown[0] && self->tree->height[merge] <= self->axis->high)
            cairo_line_to(paper->cr, shown[1], y);
        else
            cairo_move_to(paper->cr, shown[1], y);
        if (stem)
            cairo_line_to(paper->cr, x, y_of(self, children[1]));
    }
}

/* A join within a cluster takes its colour. Lines thin out as the leaves crowd. */
static void draw_joins(ui_paper *paper, const branches *self)
{
    const ds_tree *tree = self->tree;
    const size_t n = tree->n_samples;
    const double spacing = ui_lane_x(self->lane, 1) - ui_lane_x(self->lane, 0);
    for (size_t merge = 0; merge + 1 < n; merge++) {
        const size_t node = n + merge, first = tree->first[node], size = tree->size[node];
        const uint32_t *children = tree->children + 2 * merge;
        self->places[node] = (self->places[children[0]] + self->places[children[1]]) / 2;
        if (first >= self->lane->shown.end || first + size <= self->lane->shown.first)
            continue;
        const uint32_t cluster = self->cluster[first];
        const ui_color color = cluster == self->cluster[first + size - 1]
                                   ? self->lane->scene->samples.groups[cluster].key.color
                                   : UI_PLAIN;
        trace_join(paper, self, merge);
        ui_paper_stroke(paper, ui_paper_rgb(color),
                        ds_clamp(0.3 * spacing * sqrt((double)size), 0.25, 0.75));
    }
}

void ui_paper_dendrogram(ui_paper *paper, const ui_lane *lane, const ui_panel *panel, ui_box plot)
{
    const ui_dendrogram *mark = &panel->marks->dendrogram;
    const ui_sample_axis *samples = &lane->scene->samples;
    const size_t n = mark->tree.n_samples;
    const branches self = {lane,
                           &mark->tree,
                           &panel->y,
                           plot,
                           DS_NEW(&paper->arena, double, 2 * n),
                           DS_NEW(&paper->arena, uint32_t, n)};
    if (paper->arena.failed)
        return;
    for (size_t i = 0; i < n; i++)
        self.places[i] = mark->tree.first[i] + 0.5;
    for (uint32_t g = 0; g < samples->n_groups; g++)
        for (size_t i = 0; i < samples->groups[g].key.count; i++)
            self.cluster[samples->groups[g].first + i] = g;
    if (lane->shown.end - lane->shown.first > MOST_VECTOR_LEAVES)
        ui_paper_begin_pixels(paper, plot);
    draw_joins(paper, &self);
    ui_paper_end_pixels(paper);
    if (mark->cut >= panel->y.low && mark->cut <= panel->y.high) {
        const double y = y_at(&self, mark->cut);
        cairo_set_dash(paper->cr, (const double[]){3, 2}, 2, 0);
        ui_paper_segment(paper, plot.x, y, plot.x + plot.width, y);
        ui_paper_stroke(paper, ui_paper_rgb(UI_WARNING), 0.6);
        cairo_set_dash(paper->cr, NULL, 0, 0);
    }
    plot.x -= 3;
    ui_paper_segment(paper, plot.x, plot.y, plot.x, plot.y + plot.height);
    ui_paper_stroke(paper, UI_INK, 0.5);
    ui_paper_y_axis(paper, &panel->y, plot);
}
