/* A line of coloured text that can be copied by value. Start from {0}; what overflows is dropped.
 */
#ifndef UI_PLOT_LINE_H
#define UI_PLOT_LINE_H

#include "ui/plot/color.h"

typedef enum {
    UI_WORDS,
    UI_STRONG_WORDS,
    UI_NAME,   /* users' text, which may be shortened to leave room for the rest */
    UI_SWATCH, /* a sample of the colour, with no text */
} ui_span_kind;

typedef struct {
    ui_span_kind kind;
    ui_color color;
    const char *name; /* borrowed, for UI_NAME */
    size_t start;
} ui_span;

typedef struct {
    size_t n_spans, used;
    ui_span spans[48];
    char text[512];
} ui_line;

DS_PRINTF(3, 4) void ui_line_add(ui_line *line, ui_color color, const char *format, ...);
DS_PRINTF(3, 4) void ui_line_strong(ui_line *line, ui_color color, const char *format, ...);
void ui_line_name(ui_line *line, ui_color color, const char *name);
void ui_line_swatch(ui_line *line, ui_color color);
/* Separates what follows from what the line already holds, if anything. */
void ui_line_break(ui_line *line);

const char *ui_span_text(const ui_line *line, const ui_span *span);

#endif
