/* A grid of character cells: what curses shows, `plot` prints and tests read. Drawing is clipped
 * to the grid, text is made safe here, and an ASCII theme replaces every other character. */
#ifndef UI_PLOT_GRID_H
#define UI_PLOT_GRID_H

#include "core/base/text.h"
#include "ui/plot/line.h"

typedef struct {
    int x, y, width, height;
} ui_rect;

static inline bool ui_rect_has(ui_rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

static inline int ui_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int ui_max(int a, int b)
{
    return a > b ? a : b;
}

static inline int ui_clamp(int x, int low, int high)
{
    return ui_max(low, ui_min(x, high));
}

typedef struct {
    ui_color ink, paper;
    bool bold, reverse;
} ui_style;

static inline ui_style ui_ink(ui_color ink)
{
    return (ui_style){.ink = ink};
}

typedef struct {
    uint32_t code;   /* 0 in the right half of a wide character */
    uint32_t accent; /* a combining character, or 0 */
    ui_style style;
} ui_cell;

typedef struct {
    ui_rect rect;
    size_t start; /* of its command in `commands` */
} ui_link;

/* Start from {0} with a theme. */
typedef struct {
    ui_theme theme;
    int width, height;
    ui_cell *cells;
    size_t capacity;
    ds_text scratch;
    ui_link *links;
    size_t n_links, link_capacity;
    ds_text commands;
} ui_grid;

/* Sets the size and blanks every cell. Returns false without memory. */
DS_MUST_CHECK bool ui_grid_reset(ui_grid *grid, int width, int height);
void ui_grid_free(ui_grid *grid);

ui_cell *ui_grid_at(const ui_grid *grid, int x, int y); /* NULL outside */

/* Gives cells a command for a click to run. The last link over a cell counts; NULL if it has none.
 */
DS_PRINTF(3, 4) void ui_grid_link(ui_grid *grid, ui_rect rect, const char *format, ...);
const char *ui_grid_link_at(const ui_grid *grid, int x, int y);

/* These take characters one cell wide. */
void ui_grid_put(ui_grid *grid, int x, int y, uint32_t code, ui_style style);
void ui_grid_fill(ui_grid *grid, ui_rect rect, uint32_t code, ui_style style);

/* Draw in at most `room` cells, ending with an ellipsis if cut short, and return the cells used. */
int ui_grid_text(ui_grid *grid, int x, int y, int room, const char *text, ui_style style);
int ui_grid_line(ui_grid *grid, int x, int y, int room, const ui_line *line);
/* As ui_grid_text, at the right end of the room. */
int ui_grid_text_right(ui_grid *grid, int x, int y, int room, const char *text, ui_style style);

int ui_text_width(ui_grid *grid, const char *text);
int ui_line_width(ui_grid *grid, const ui_line *line);

/* Draws `text` broken at spaces and newlines, without its first `skip` rows, as far as `area`
 * goes. Returns how many rows all of it takes. */
int ui_grid_paragraph(ui_grid *grid, ui_rect area, int skip, const char *text, ui_style style);

/* What stands for a colour in a filled area where there are no colours. */
uint32_t ui_pattern(ui_color color);
/* Fills cells with a colour, or with its pattern. */
void ui_grid_paint(ui_grid *grid, ui_rect rect, ui_color color);

#endif
