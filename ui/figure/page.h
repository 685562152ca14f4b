/* The sheet that the files of ui/figure draw on. Lengths are in points, and y runs down. */
#ifndef UI_FIGURE_PAGE_H
#define UI_FIGURE_PAGE_H

#include "ui/figure/figure.h"

#include <cairo.h>

typedef struct {
    double x, y, width, height;
} ui_box;

/* Start from {0} and call ui_paper_init. Text can then be measured; drawing needs ui_paper_open. */
typedef struct {
    ui_figure_format format;
    double width, height, dpi;
    cairo_t *cr;
    cairo_t *ruler;   /* only measures */
    cairo_t *vectors; /* `cr` while a layer of pixels stands in for it */
    ui_box layer;
    ds_text *out;
    ds_text svg_text; /* cairo would turn letters into outlines, so these elements are our own */
    ds_text plain;
    ds_arena arena;
    bool lacks_room; /* for some names */
    bool lacks_glyphs, failed;
} ui_paper;

enum { UI_INK = 0x1a1a1a, UI_GREY_INK = 0x5f5f5f, UI_RULE_INK = 0xd4d4d4, UI_WHITE = 0xffffff };

/* page.c */

void ui_paper_init(ui_paper *paper, ui_figure_format format, double dpi);
DS_MUST_CHECK ds_status ui_paper_open(ui_paper *paper, double width, double height, ds_text *out,
                                      ds_task *task);
DS_MUST_CHECK ds_status ui_paper_finish(ui_paper *paper, ds_task *task);
void ui_paper_free(ui_paper *paper);

/* What is drawn between these is kept as pixels, so that a crowd makes no huge file. No text. */
void ui_paper_begin_pixels(ui_paper *paper, ui_box box);
void ui_paper_end_pixels(ui_paper *paper); /* does nothing if none were begun */

void ui_paper_ink(ui_paper *paper, uint32_t rgb);
void ui_paper_fill(ui_paper *paper, ui_box box, uint32_t rgb);
void ui_paper_frame(ui_paper *paper, ui_box box);
void ui_paper_segment(ui_paper *paper, double x0, double y0, double x1,
                      double y1); /* adds a path */
void ui_paper_stroke(ui_paper *paper, uint32_t rgb, double width);

uint32_t ui_paper_rgb(ui_color color);
uint32_t ui_paper_text_rgb(ui_color color); /* dark enough to read */
uint32_t ui_paper_blend(uint32_t from, uint32_t to, double share);
uint32_t ui_paper_scale_rgb(const ui_scale *scale, double value); /* without steps */

/* lettering.c */

typedef struct {
    double size;   /* 0 for the usual 7 */
    uint32_t rgb;  /* 0 is black */
    double anchor; /* 0 starts at the point, 0.5 is centred on it, and 1 ends there */
    double room;   /* longer text ends in an ellipsis; 0 for no limit */
    bool bold;
    bool upward;
} ui_type;

/* Any text is safe. The point is level with the middle of a capital. Both return the width. */
double ui_paper_text(ui_paper *paper, double x, double y, const char *text, ui_type type);
double ui_paper_measure(ui_paper *paper, const char *text, ui_type type);

/* Wraps at the width of `box`, and returns the height. With `draw` false it only measures. */
double ui_paper_line(ui_paper *paper, const ui_line *line, ui_box box, bool draw);

#endif
