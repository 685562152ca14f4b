#include "ui/figure/plots.h"

#include <math.h>

enum { MOST_VECTOR_POINTS = 4000, MOST_KEYS_BESIDE = 32 };
/* In drawing order. */
typedef enum { DIMMED, FITTED, PROJECTED, SELECTED, N_LAYERS } layer;

typedef struct {
    ui_paper *paper;
    const ui_scene *scene;
    ui_box plot;
    ui_axis x, y;
    ui_crowd crowd;
    double radius;
} tile;

/* Returns whether the point is within the plot. */
static bool locate(const tile *self, double *x, double *y)
{
    const double across = ui_axis_share(&self->x, *x), up = ui_axis_share(&self->y, *y);
    *x = self->plot.x + across * self->plot.width;
    *y = self->plot.y + (1 - up) * self->plot.height;
    return across >= 0 && across <= 1 && up >= 0 && up <= 1;
}

static layer layer_of(const ui_scene *scene, const ui_points *points, size_t row)
{
    const ui_visibility shown = ui_visibility_of(points->visibility, (size_t)points->levels[row]);
    if (shown != UI_SHOWN)
        return shown == UI_DIMMED ? DIMMED : N_LAYERS;
    return ui_scene_selects(scene, row)    ? SELECTED
           : ui_scene_projects(scene, row) ? PROJECTED
                                           : FITTED;
}

/* Rows come in a scrambled order, so that no group buries another by coming later in the file. */
static void draw_layer(tile *self, const ui_points *points, layer wanted)
{
    const ui_scene *scene = self->scene;
    const uint64_t n = scene->scope->n_samples, prime = 2654435761U;
    for (uint64_t i = 0; i < n; i++) {
        const size_t row = (size_t)(i * prime % n);
        double x = points->x[row * points->stride], y = points->y[row * points->stride];
        if (layer_of(scene, points, row) != wanted || !locate(self, &x, &y))
            continue;
        const bool behind = scene->selected && wanted != SELECTED && !points->graded;
        ui_paper_symbol(self->paper, x, y,
                        (ui_symbol){.color = points->keys[points->levels[row]].color,
                                    .radius = fmax(self->radius, wanted == SELECTED ? 1.3 : 0),
                                    .open = ui_scene_projects(scene, row),
                                    .ringed = wanted == SELECTED,
                                    .fading = wanted == DIMMED ? 0.8
                                              : behind         ? 0.45
                                                               : 0});
        if (wanted != DIMMED)
            ui_crowd_add(&self->crowd, x, y, self->radius * (wanted == SELECTED ? 1.7 : 1.1));
    }
}

static void draw_items(const tile *self, const ui_items *items, bool marked)
{
    for (size_t i = items->n; i-- > 0;) {
        double x = items->x[i * items->stride], y = items->y[i * items->stride];
        if (marked != (items->choice.marked && items->choice.marked[i]) || !locate(self, &x, &y))
            continue;
        ui_paper_symbol(
            self->paper, x, y,
            (ui_symbol){.color = items->levels ? items->keys[items->levels[i]].color : UI_FAINT,
                        .radius = !items->levels    ? 0.9
                                  : items->n > 1000 ? 1.2
                                                    : 2.2,
                        .ringed = marked});
    }
}

static size_t count_symbols(const ui_scene *scene, const ui_panel *panel)
{
    size_t n = 0;
    for (const ui_mark *mark = panel->marks; mark; mark = mark->next)
        n += mark->kind == UI_POINTS  ? scene->scope->n_samples * scene->n_panels
             : mark->kind == UI_ITEMS ? mark->items.n
                                      : 0;
    return n;
}

static void draw_rule(const tile *self, ui_rule rule)
{
    const ui_box plot = self->plot;
    const double share = ui_axis_share(rule.vertical ? &self->x : &self->y, rule.at);
    const double x = plot.x + share * plot.width, y = plot.y + (1 - share) * plot.height;
    if (!(share > 0 && share < 1))
        return;
    if (rule.vertical)
        ui_paper_segment(self->paper, x, plot.y, x, plot.y + plot.height);
    else
        ui_paper_segment(self->paper, plot.x, y, plot.x + plot.width, y);
    ui_paper_stroke(self->paper, rule.name && rule.vertical ? UI_INK : UI_RULE_INK, 0.4);
}

static void name_rule(const tile *self, ui_rule rule)
{
    const ui_box plot = self->plot;
    const double share = ui_axis_share(rule.vertical ? &self->x : &self->y, rule.at);
    const bool ends = !rule.vertical || share > 0.5;
    if (rule.name && share > 0 && share < 1)
        ui_paper_text(self->paper,
                      plot.x + (rule.vertical ? share : 1) * plot.width + (ends ? -3 : 3),
                      rule.vertical ? plot.y + 6 : plot.y + (1 - share) * plot.height - 5,
                      rule.name, (ui_type){.size = 6.5, .rgb = UI_GREY_INK, .anchor = ends});
}

static void draw_cross(tile *self, ui_label label)
{
    const double arm = 2.5;
    if (!locate(self, &label.x, &label.y))
        return;
    ui_paper_segment(self->paper, label.x - arm, label.y, label.x + arm, label.y);
    ui_paper_segment(self->paper, label.x, label.y - arm, label.x, label.y + arm);
    ui_paper_stroke(self->paper, ui_paper_text_rgb(label.key.color), 0.8);
    ui_crowd_add(&self->crowd, label.x, label.y, arm - 1);
}

static void draw_marks(tile *self, const ui_panel *panel)
{
    if (count_symbols(self->scene, panel) > MOST_VECTOR_POINTS)
        ui_paper_begin_pixels(self->paper, self->plot);
    for (const ui_mark *mark = panel->marks; mark; mark = mark->next) {
        if (mark->kind == UI_RULE)
            draw_rule(self, mark->rule);
        for (int marked = 0; mark->kind == UI_ITEMS && marked < 2; marked++)
            draw_items(self, &mark->items, marked);
        if (mark->kind == UI_HISTOGRAM)
            ui_paper_histogram(self->paper, &mark->histogram, &self->x, &self->y, self->plot);
        if (mark->kind == UI_LABEL && mark->label.crossed)
            draw_cross(self, mark->label);
        for (layer each = 0; mark->kind == UI_POINTS && each < N_LAYERS; each++)
            draw_layer(self, &mark->points, each);
    }
    ui_paper_end_pixels(self->paper);
    for (const ui_mark *mark = panel->marks; mark; mark = mark->next) {
        if (mark->kind == UI_RULE)
            name_rule(self, mark->rule);
        if (mark->kind == UI_SERIES)
            ui_paper_series(self->paper, &mark->series, &self->x, &self->y, self->plot);
        if (mark->kind != UI_LABEL)
            continue;
        double x = mark->label.x, y = mark->label.y;
        if (locate(self, &x, &y))
            ui_crowd_name(self->paper, &self->crowd, x, y, &mark->label.key);
    }
}

static tile tile_for(ui_paper *paper, const ui_scene *scene, size_t index)
{
    const ui_window window = index ? (ui_window){0} : scene->window;
    return (tile){paper, scene, .x = ui_axis_cropped(scene->panels[index]->x, window.x),
                  .y = ui_axis_cropped(scene->panels[index]->y, window.y)};
}

/* Returns the first plot. All have the same margins, so that they line up. */
static ui_box draw_tiles(ui_paper *paper, const ui_scene *scene, ui_box box)
{
    const size_t across = ui_scene_tiles_across(scene, box.width / box.height);
    const double width = box.width / (double)across;
    const double height = box.height / (double)ds_ceil_div(scene->n_panels, across);
    double left = 0, top = 2;
    for (size_t i = 0; i < scene->n_panels; i++) {
        const tile self = tile_for(paper, scene, i);
        const ui_line heading = ui_paper_heading(scene->panels[i]);
        left = fmax(left, ui_paper_y_axis_room(paper, &self.y, height - UI_X_AXIS_ROOM));
        top = fmax(top, ui_paper_line(paper, &heading, (ui_box){.width = width - left}, false));
    }
    const ui_box first = {box.x + left, box.y + top, fmax(width - left - 8, 4),
                          fmax(height - top - UI_X_AXIS_ROOM - 2, 4)};
    for (size_t i = 0; i < scene->n_panels; i++) {
        const size_t line = i / across;
        const ui_line heading = ui_paper_heading(scene->panels[i]);
        tile self = tile_for(paper, scene, i);
        self.plot = first;
        self.plot.x += (double)(i % across) * width;
        self.plot.y += (double)line * height;
        self.crowd = ui_crowd_over(paper, self.plot);
        self.radius =
            ds_clamp(0.55 * pow(first.width * first.height / (double)scene->scope->n_samples, 0.25),
                     0.55, 2.6);
        draw_marks(&self, scene->panels[i]);
        ui_paper_frame(paper, self.plot);
        ui_paper_x_axis(paper, &self.x, self.plot);
        ui_paper_y_axis(paper, &self.y, self.plot);
        ui_paper_line(paper, &heading, (ui_box){self.plot.x, self.plot.y - top, first.width, top},
                      true);
    }
    return first;
}

/* A short legend stands beside a wide plot, and any other under it. */
static bool plan_legend(ui_paper *paper, const ui_scene *scene, ui_box box, ui_paper_legend *legend)
{
    *legend = ui_paper_plan_legend(paper, scene, box.width,
                                   fmax(0.4 * box.height, box.height - 0.5 * box.width));
    const bool beside = box.width > 330 && !scene->bar.title &&
                        legend->n_entries <= MOST_KEYS_BESIDE &&
                        (double)legend->n_entries * 9 < box.height - UI_X_AXIS_ROOM;
    if (beside)
        *legend = ui_paper_plan_legend(paper, scene, fmin(legend->column_width, box.width / 3),
                                       box.height);
    return beside;
}

static double natural_height(ui_paper *paper, const ui_scene *scene, double width)
{
    if (scene->flatness > 0)
        return width / scene->flatness;
    ui_paper_legend legend;
    const bool beside = plan_legend(paper, scene, (ui_box){.width = width, .height = 900}, &legend);
    return beside ? fmax(0.72 * width, legend.height + UI_X_AXIS_ROOM + 4)
                  : 0.8 * width + legend.height;
}

static void draw(ui_paper *paper, const ui_scene *scene, ui_box box)
{
    ui_paper_legend legend;
    const bool beside = plan_legend(paper, scene, box, &legend);
    ui_box plots = box;
    plots.width -= scene->bar.title ? UI_COLOR_BAR_ROOM + 12 : beside ? legend.width : 0;
    plots.height -= beside ? 0 : legend.height;
    const ui_box first = draw_tiles(paper, scene, plots);
    if (scene->bar.title)
        ui_paper_color_bar(paper, &scene->bar, 1, "",
                           (ui_box){box.x + plots.width, first.y, 0, fmin(first.height, 130)});
    if (beside)
        ui_paper_draw_legend(paper, &legend, box.x + plots.width, first.y);
    else
        ui_paper_draw_legend(paper, &legend, box.x + (box.width - legend.width) / 2,
                             box.y + plots.height);
}

const ui_paper_plot ui_paper_scatter = {natural_height, draw};
