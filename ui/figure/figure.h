/* Draws scenes as a figure for print. */
#ifndef UI_FIGURE_FIGURE_H
#define UI_FIGURE_FIGURE_H

#include "ui/figure/size.h"
#include "ui/plot/scene.h"

typedef enum { UI_SVG, UI_PDF, UI_PNG } ui_figure_format;

enum { UI_MAX_FIGURE_PARTS = 8 };

/* Several parts are lettered and titled. The first two stand side by side. */
typedef struct {
    size_t n_parts;
    ui_scene scenes[UI_MAX_FIGURE_PARTS];
    const char *titles[UI_MAX_FIGURE_PARTS];
} ui_figure;

/* Appends the bytes of the file. A note says what had no room or no glyph.
 * Errors: DS_EUSAGE for too many pixels, DS_ENOMEM, DS_EIO if cairo fails. */
DS_MUST_CHECK ds_status ui_figure_draw(const ui_figure *figure, ui_figure_format format,
                                       ui_figure_size size, ds_text *out, ds_task *task);

void ui_figure_free(ui_figure *figure);

#endif
