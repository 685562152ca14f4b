/* Where a drawing put each sample. The cursor, zoom and pointing work from this in every view. */
#ifndef UI_PLOT_HITS_H
#define UI_PLOT_HITS_H

#include "ui/plot/grid.h"
#include "ui/plot/scene.h"

typedef struct {
    bool placed;
    int x, y;   /* its cell, outside `area` if the window hides it; y is area.y on a sample axis */
    float u, v; /* shares along the whole x and y axes */
    int reach;  /* on a sample axis, the columns that it covers on each side of x */
} ui_spot;

/* Start from {0}. */
typedef struct {
    size_t n, capacity; /* n is 0 if nothing was drawn */
    ui_spot *spots;     /* by row */
    ui_rect area;
    size_t n_hidden_groups; /* for which a sample axis had no column */
    bool columns;           /* a sample axis: each sample has a whole column */
    ui_positions legend;    /* the keys on the page of it that was drawn */
    ui_positions listed;    /* the rows of a table, where each has a whole line; otherwise {0} */
} ui_hits;

DS_MUST_CHECK bool ui_hits_reset(ui_hits *hits, size_t n_samples);
void ui_hits_free(ui_hits *hits);

bool ui_hits_shows(const ui_hits *hits, int32_t row);
/* Whether the sample is drawn within these cells. */
bool ui_hits_within(const ui_hits *hits, size_t row, ui_rect cells);

/* These return UI_NO_ROW if there is none. */
int32_t ui_hits_nearest(const ui_hits *hits, int x, int y);
/* The sample in the next occupied cell from `row`, in the direction of dx or dy, which is 1 or -1.
 */
int32_t ui_hits_step(const ui_hits *hits, int32_t row, int dx, int dy);
/* The sample after (1) or before (-1) `row`: along a sample axis, or else within its cell. */
int32_t ui_hits_sibling(const ui_hits *hits, int32_t row, int direction);

/* Multiplies the span shown, to no less than `least`, and centres it near `centre`. */
void ui_crop_zoom(ui_crop *crop, double factor, double centre, double least);
void ui_crop_pan(ui_crop *crop, double spans);
/* Pans so that `share` is well inside. */
void ui_crop_reveal(ui_crop *crop, double share);

#endif
