/* What the parts of the cell renderer share. */
#ifndef UI_PLOT_CANVAS_H
#define UI_PLOT_CANVAS_H

#include "ui/plot/names.h"
#include "ui/plot/render.h"

typedef struct {
    const ui_scene *scene;
    ui_grid *grid;
    ui_hits *hits;
    ui_point_style points; /* never UI_AUTO_POINTS */
    ds_arena arena;
    ui_names *names;
} ui_canvas;

/* Samples of one group that share some columns: many in one column, or one in several. */
typedef struct {
    size_t first, count; /* positions */
    size_t group;
    int x, width;
    bool varied; /* their mean hides a sample that is far from it */
} ui_bin;

typedef struct {
    size_t n;
    ui_bin *at;
    ui_positions shown;
    int x, width;

} ui_bins;

/* Whether a cell can be split between two colours. */
static inline bool ui_has_blocks(const ui_grid *grid)
{
    return !grid->theme.ascii && grid->theme.depth != UI_MONOCHROME;
}

/* The bit of a braille character for a dot, counted from the top left of any cell. */
static inline uint8_t ui_braille_bit(int across, int down)
{
    static const uint8_t bits[4][2] = {{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    return bits[down & 3][across & 1];
}

/* render.c */
void ui_draw_ticks(ui_canvas *canvas, const ui_axis *axis, ui_rect area); /* left of `area` */
int ui_ticks_width(const ui_axis *axis, int height);
int ui_axis_row(const ui_axis *axis, double value, ui_rect area);
void ui_draw_heading(ui_canvas *canvas, const ui_panel *panel, ui_rect row);

/* legend.c: draws the legend if it fits, and returns what is left of `rect`. */
ui_rect ui_draw_legend(ui_canvas *canvas, ui_rect rect);

/* scatter.c */
void ui_draw_scatter(ui_canvas *canvas, const ui_panel *panel, ui_rect rect);
uint32_t ui_point_symbol(const ui_canvas *canvas, ui_color color, bool projected);

/* histogram.c */
void ui_draw_histogram(ui_grid *grid, const ui_histogram *bars, const ui_axis *x, const ui_axis *y,
                       ui_rect area);

/* items.c */
void ui_draw_items(ui_canvas *canvas, const ui_items *items, const ui_axis *x, const ui_axis *y,
                   ui_rect area);

/* series.c: the axes are as cropped. */
void ui_draw_series(ui_canvas *canvas, const ui_series *series, const ui_axis *x, const ui_axis *y,
                    ui_rect area);

/* tiles.c: every scatter panel that there is room for. The hits are those of the first. */
void ui_draw_tiles(ui_canvas *canvas, ui_rect rect);

/* density.c: the fewest samples in a cell of each shade, ascending. */
typedef struct {
    size_t n;
    uint32_t from[3];
} ui_shades;
ui_shades ui_shades_up_to(uint32_t most);
uint32_t ui_shade(const ui_grid *grid, const ui_shades *shades, uint32_t count); /* 0 for none */
void ui_describe_shades(const ui_grid *grid, const ui_shades *shades, ui_line *line);

/* highlight.c: the selection, over placed points, or in the rows above and below a stack. */
void ui_highlight_points(ui_canvas *canvas, const ui_points *points, ui_rect area);
void ui_highlight_columns(ui_canvas *canvas, const ui_bins *bins, int above, int line);

/* table.c */
void ui_draw_table(ui_canvas *canvas, ui_rect rect);

/* stack.c */
void ui_draw_stack(ui_canvas *canvas, ui_rect rect);

/* bins.c: shares out the columns of `area` and records where each sample went. */
ui_bins ui_bin_samples(ui_canvas *canvas, ui_rect area);

/* ruler.c: the groups' line and names below a stack. */
int ui_ruler_height(ui_canvas *canvas, const ui_bins *bins, int most);
void ui_draw_ruler(ui_canvas *canvas, const ui_bins *bins, ui_rect area);

/* columns.c: bars and cells. `aside` is the room to the right of `area`. */
void ui_draw_columns(ui_canvas *canvas, const ui_panel *panel, ui_bins *bins, ui_rect area,
                     ui_rect aside);
void ui_draw_series_names(ui_canvas *canvas, const ui_columns *cells, ui_rect margin);
void ui_draw_scale(ui_canvas *canvas, const ui_columns *cells, ui_rect row);

/* dendrogram.c */
void ui_draw_dendrogram(ui_canvas *canvas, const ui_panel *panel, const ui_bins *bins,
                        ui_rect area);

#endif
