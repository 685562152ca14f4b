/* Panels over a shared axis of samples. */
#include "core/report/tables.h"
#include "ui/figure/plots.h"

#include <math.h>

static const double GAP = 4, STRIP = 8, FLAG = 7, LEAST_PITCH = 4.6;

typedef bool flag_fn(const ui_scene *scene, size_t row);

/* Lines of ticks under the panels. */
static const struct {
    const char *name;
    flag_fn *holds;
    uint32_t rgb;
} flags[] = {{"selected", ui_scene_selects, 0}, {"projected", ui_scene_projects, 0x8a8a8a}};

typedef struct {
    ui_lane lane;
    double left, aside;
    double heads[UI_MAX_PANELS], heights[UI_MAX_PANELS];
    double fixed, flexible; /* all the heights, by whether they give way */
    bool flagged[DS_COUNT(flags)];
    double ids, names;
    ui_paper_legend legend;
} layout;

static bool is_kind(const ui_panel *panel, ui_mark_kind kind)
{
    return panel->marks && panel->marks->kind == kind;
}

static const ui_columns *columns_of(const ui_panel *panel)
{
    return is_kind(panel, UI_BARS) || is_kind(panel, UI_CELLS) ? &panel->marks->columns : NULL;
}

static bool is_strip(const ui_panel *panel)
{
    return !panel->marks || (is_kind(panel, UI_BARS) && columns_of(panel)->matrix.levels);
}

static double natural_panel_height(const ui_panel *panel)
{
    if (is_strip(panel))
        return STRIP;
    if (is_kind(panel, UI_TREE))
        return 190;
    const double n = (double)columns_of(panel)->matrix.n_series;
    if (is_kind(panel, UI_CELLS))
        return ds_clamp(n * ds_clamp(170 / n, 5.2, 10), 60, 1100);
    return columns_of(panel)->n_aside ? 90 : 40;
}

static double left_room(ui_paper *paper, const ui_panel *panel, double most)
{
    if (is_kind(panel, UI_TREE))
        return ui_paper_y_axis_room(paper, &panel->y, 190) + 3;
    double widest = panel->name ? ui_paper_measure(paper, panel->name, (ui_type){0}) : 0;
    for (size_t j = 0; is_kind(panel, UI_CELLS) && j < columns_of(panel)->matrix.n_series; j++)
        widest = fmax(widest, ui_paper_measure(paper, columns_of(panel)->matrix.series[j].name,
                                               (ui_type){.size = 6.5, .room = most}));
    return widest + 4;
}

static void plan_across(ui_paper *paper, const ui_scene *scene, ui_box box, layout *self)
{
    const ui_positions shown = ui_crop_positions(scene->window.x, scene->scope->n_samples);
    double right = 2;
    for (size_t i = 0; i < scene->n_panels; i++) {
        const ui_columns *columns = columns_of(scene->panels[i]);
        self->left = fmax(self->left, left_room(paper, scene->panels[i], fmin(90, box.width / 5)));
        if (columns && columns->n_aside)
            self->aside = fmin(fmax(28, 4 * (double)columns->n_aside), box.width / 8) + GAP;
        if (is_kind(scene->panels[i], UI_CELLS))
            right = UI_COLOR_BAR_ROOM;
    }
    for (size_t f = 0; f < DS_COUNT(flags); f++) {
        for (size_t at = shown.first; at < shown.end; at++)
            self->flagged[f] |= flags[f].holds(scene, scene->samples.order[at]);
        self->left = fmax(self->left, self->flagged[f] ? 30 : 0);
    }
    self->lane = (ui_lane){scene, shown, box.x + self->left,
                           fmax(box.width - self->left - self->aside - right, 10)};
}

/* What text may still take of the height. */
static double spare(const layout *self, ui_box box)
{
    return fmax(0.2 * box.height, box.height - self->fixed - 0.45 * self->flexible);
}

static ui_type id_type(const ui_lane *lane, double room)
{
    const double pitch = lane->width / (double)(lane->shown.end - lane->shown.first);
    return (ui_type){
        .size = fmin(6, pitch), .rgb = UI_INK, .anchor = 1, .room = room, .upward = true};
}

/* The leaves of a tree, and samples that were zoomed in on, are named if all can be. */
static double ids_room(ui_paper *paper, const ui_lane *lane, double most)
{
    const ui_scene *scene = lane->scene;
    const ui_type type = id_type(lane, most);
    double longest = 0;
    if (type.size < LEAST_PITCH ||
        (!is_kind(scene->panels[0], UI_TREE) && ui_crop_span(scene->window.x) == 1))
        return 0;
    for (size_t at = lane->shown.first; at < lane->shown.end; at++)
        longest = fmax(
            longest,
            ui_paper_measure(paper, ds_scope_id(scene->scope, scene->samples.order[at]), type));
    return longest + 3;
}

static layout plan(ui_paper *paper, const ui_scene *scene, ui_box box)
{
    layout self = {0};
    plan_across(paper, scene, box, &self);
    for (size_t i = 0; i < scene->n_panels; i++) {
        const ui_line heading = ui_paper_heading(scene->panels[i]);
        self.heads[i] = ui_paper_line(paper, &heading, (ui_box){.width = self.lane.width}, false) +
                        (i == 0                       ? 0
                         : is_strip(scene->panels[i]) ? 1.5
                                                      : GAP);
        self.heights[i] = natural_panel_height(scene->panels[i]);
        self.fixed += self.heads[i];
        *(is_strip(scene->panels[i]) ? &self.fixed : &self.flexible) += self.heights[i];
    }
    for (size_t f = 0; f < DS_COUNT(flags); f++)
        self.fixed += self.flagged[f] ? FLAG : 0;
    self.ids = ids_room(paper, &self.lane, fmin(70, spare(&self, box)));
    self.fixed += self.ids;
    self.names = ui_paper_groups_room(paper, &self.lane, fmin(110, spare(&self, box)));
    self.fixed += self.names;
    self.legend = ui_paper_plan_legend(paper, scene, self.lane.width, spare(&self, box));
    self.fixed += self.legend.n_entries ? self.legend.height + GAP : 0;
    return self;
}

static double natural_height(ui_paper *paper, const ui_scene *scene, double width)
{
    const layout self = plan(paper, scene, (ui_box){.width = width, .height = 4000});
    return self.fixed + fmax(self.flexible, 70);
}

static void draw_borders(ui_paper *paper, const ui_lane *lane, ui_box plot)
{
    const ui_sample_axis *axis = &lane->scene->samples;
    const double spacing = plot.width / (double)axis->n_groups;
    for (size_t g = 1; g < axis->n_groups && spacing > 1.5; g++) {
        const size_t first = axis->groups[g].first;
        const double x = ui_lane_x(lane, (double)first);
        if (first > lane->shown.first && first < lane->shown.end)
            ui_paper_segment(paper, x, plot.y, x, plot.y + plot.height);
    }
    ui_paper_stroke(paper, UI_INK, ds_clamp(spacing / 40, 0.15, 0.45));
}

static void draw_series_names(ui_paper *paper, const ui_matrix *matrix, ui_box plot, double room)
{
    const double band = plot.height / (double)matrix->n_series;
    const size_t stride = (size_t)ceil(LEAST_PITCH / band);
    const ui_type type = {
        .size = fmin(6.5, band * (double)stride), .rgb = UI_INK, .anchor = 1, .room = room};
    paper->lacks_room |= stride > 1;
    for (size_t place = 0; place < matrix->n_series; place += stride) {
        const double y = plot.y + ((double)place + 0.5) * band;
        ui_paper_segment(paper, plot.x - 1.5, y, plot.x, y);
        ui_paper_stroke(paper, UI_INK, 0.3);
        ui_paper_text(paper, plot.x - 3, y, matrix->series[ui_matrix_series(matrix, place)].name,
                      type);
    }
}

static void draw_panel(ui_paper *paper, const layout *self, const ui_panel *panel, ui_box plot)
{
    const ui_columns *columns = columns_of(panel);
    const double right = plot.x + plot.width + GAP, middle = plot.y + plot.height / 2;
    if (panel->name)
        ui_paper_text(paper, plot.x - 3, middle, panel->name, (ui_type){.anchor = 1});
    if (!panel->marks && panel->absent)
        ui_paper_text(paper, plot.x, middle, panel->absent,
                      (ui_type){.size = 6.5, .rgb = UI_GREY_INK, .room = plot.width});
    if (is_kind(panel, UI_TREE))
        ui_paper_dendrogram(paper, &self->lane, panel, plot);
    if (!columns)
        return;
    ui_paper_columns(paper, &self->lane, panel->marks, plot);
    draw_borders(paper, &self->lane, plot);
    if (columns->n_aside)
        ui_paper_aside(paper, panel->marks,
                       (ui_box){right, plot.y, self->aside - GAP, plot.height});
    if (!is_kind(panel, UI_CELLS))
        return;
    draw_series_names(paper, &columns->matrix, plot, self->left - 3);
    const ui_color_bar bar = {.scale = columns->scale, .below = true, .above = true};
    ui_paper_color_bar(paper, &bar, columns->per_unit, columns->unit,
                       (ui_box){right + self->aside, plot.y, 0, fmin(plot.height, 90)});
}

/* Runs of flagged samples, none too thin to see. */
static void draw_flag(ui_paper *paper, const ui_lane *lane, size_t flag, double y)
{
    double from = NAN, to = NAN;
    ui_paper_fill(paper, (ui_box){lane->x, y + 1.5, lane->width, FLAG - 2.5}, 0xf1f1f1);
    for (size_t at = lane->shown.first; at <= lane->shown.end; at++) {
        const bool last = at == lane->shown.end;
        if (!last && !flags[flag].holds(lane->scene, lane->scene->samples.order[at]))
            continue;
        const double x = ui_lane_x(lane, (double)at);
        if (!isnan(from) && (last || x > to + 0.01)) {
            ui_paper_fill(paper, (ui_box){from, y + 1.5, to - from, FLAG - 2.5}, flags[flag].rgb);
            from = NAN;
        }
        from = isnan(from) ? x : from;
        to = fmax(ui_lane_x(lane, (double)at + 1), from + 0.35);
    }
    ui_paper_text(paper, lane->x - 3, y + FLAG / 2, flags[flag].name,
                  (ui_type){.size = 6, .rgb = UI_GREY_INK, .anchor = 1});
}

static void draw(ui_paper *paper, const ui_scene *scene, ui_box box)
{
    const layout self = plan(paper, scene, box);
    const ui_lane *lane = &self.lane;
    const double stretch = (box.height - self.fixed) / fmax(self.flexible, 1);
    double y = box.y;
    paper->lacks_room |= stretch < 0.1;
    for (size_t i = 0; i < scene->n_panels; i++) {
        const ui_panel *panel = scene->panels[i];
        const ui_line heading = ui_paper_heading(panel);
        const double height = self.heights[i] * (is_strip(panel) ? 1 : fmax(stretch, 0.1));
        ui_paper_line(paper, &heading,
                      (ui_box){lane->x, y + (i ? GAP - 0.5 : -0.5), lane->width, 0}, true);
        y += self.heads[i];
        draw_panel(paper, &self, panel, (ui_box){lane->x, y, lane->width, height});
        y += height;
    }
    for (size_t f = 0; f < DS_COUNT(flags); f++) {
        if (self.flagged[f])
            draw_flag(paper, lane, f, y);
        y += self.flagged[f] ? FLAG : 0;
    }
    for (size_t at = lane->shown.first; self.ids > 0 && at < lane->shown.end; at++)
        ui_paper_text(paper, ui_lane_x(lane, (double)at + 0.5), y + 2,
                      ds_scope_id(scene->scope, scene->samples.order[at]),
                      id_type(lane, self.ids - 3));
    y += self.ids;
    ui_paper_groups(paper, lane, y, self.names);
    ui_paper_draw_legend(paper, &self.legend, lane->x, y + self.names + GAP);
}

const ui_paper_plot ui_paper_stack = {natural_height, draw};
