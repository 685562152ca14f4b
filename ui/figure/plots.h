/* The pieces of a figure. Each plot has a natural height, and also fits a box of any other. */
#ifndef UI_FIGURE_PLOTS_H
#define UI_FIGURE_PLOTS_H

#include "ui/figure/page.h"

/* guides.c: axes, symbols and colour scales */

enum { UI_X_AXIS_ROOM = 24, UI_COLOR_BAR_ROOM = 40 };

/* Ticks and the title, outside the bottom or left edge of `plot`. */
void ui_paper_x_axis(ui_paper *paper, const ui_axis *axis, ui_box plot);
void ui_paper_y_axis(ui_paper *paper, const ui_axis *axis, ui_box plot);
double ui_paper_y_axis_room(ui_paper *paper, const ui_axis *axis, double height);

typedef struct {
    ui_color color; /* also gives the shape, so that a group keeps it from figure to figure */
    double radius;
    bool open, ringed;
    double fading; /* from 0 to 1 */
} ui_symbol;

void ui_paper_symbol(ui_paper *paper, double x, double y, ui_symbol symbol);

/* Upright at the left of `box`, with its values times `per_unit`. */
void ui_paper_color_bar(ui_paper *paper, const ui_color_bar *bar, double per_unit, const char *unit,
                        ui_box box);

/* series.c: the axes are as cropped. */
void ui_paper_series(ui_paper *paper, const ui_series *series, const ui_axis *x, const ui_axis *y,
                     ui_box plot);

/* legend.c */

typedef struct {
    size_t n_entries, n_meanings, n_rows, n_columns;
    struct ui_legend_entry *entries;
    double column_width, width, height;
} ui_paper_legend;

/* The scene's keys, and what its open and ringed symbols mean, in at most this room. */
ui_paper_legend ui_paper_plan_legend(ui_paper *paper, const ui_scene *scene, double width,
                                     double height);
void ui_paper_draw_legend(ui_paper *paper, const ui_paper_legend *legend, double x, double y);

/* labels.c: names set among points */

typedef struct {
    ui_box plot;
    size_t across, down;
    uint8_t *taken; /* small squares; NULL without memory */
} ui_crowd;

ui_crowd ui_crowd_over(ui_paper *paper, ui_box plot);
void ui_crowd_add(ui_crowd *crowd, double x, double y, double radius);
/* Names the point if there is free room near it. */
void ui_crowd_name(ui_paper *paper, ui_crowd *crowd, double x, double y, const ui_key *key);

/* histogram.c */

void ui_paper_histogram(ui_paper *paper, const ui_histogram *bars, const ui_axis *x,
                        const ui_axis *y, ui_box plot);

/* columns.c and dendrogram.c: marks over the sample axis */

typedef struct {
    const ui_scene *scene;
    ui_positions shown;
    double x, width;
} ui_lane;

static inline double ui_lane_x(const ui_lane *lane, double position)
{
    return lane->x + lane->width * (position - (double)lane->shown.first) /
                         (double)(lane->shown.end - lane->shown.first);
}

/* `first` is not below `end` if the group is out of sight. */
static inline ui_positions ui_lane_part(const ui_lane *lane, const ui_group *group)
{
    return (ui_positions){ds_max(group->first, lane->shown.first),
                          ds_min(group->first + group->key.count, lane->shown.end)};
}

void ui_paper_columns(ui_paper *paper, const ui_lane *lane, const ui_mark *mark, ui_box plot);
void ui_paper_aside(ui_paper *paper, const ui_mark *mark, ui_box box);
void ui_paper_dendrogram(ui_paper *paper, const ui_lane *lane, const ui_panel *panel, ui_box plot);

/* groups.c: the names of the groups under the sample axis */

double ui_paper_groups_room(ui_paper *paper, const ui_lane *lane, double most);
void ui_paper_groups(ui_paper *paper, const ui_lane *lane, double y, double room);

/* scatter.c, stack.c and table.c */

typedef struct {
    double (*height)(ui_paper *paper, const ui_scene *scene, double width);
    void (*draw)(ui_paper *paper, const ui_scene *scene, ui_box box);
} ui_paper_plot;

extern const ui_paper_plot ui_paper_scatter, ui_paper_stack, ui_paper_table;
extern const ui_paper_plot ui_paper_scatter_and_table;

/* A panel's caveat and heading as one line. In figure.c. */
ui_line ui_paper_heading(const ui_panel *panel);

#endif
