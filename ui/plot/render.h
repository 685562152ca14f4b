/* Draws a scene in character cells. */
#ifndef UI_PLOT_RENDER_H
#define UI_PLOT_RENDER_H

#include "ui/plot/hits.h"

/* How points are drawn. Braille places them more finely; symbols are easier to see;
 * density is braille with shading where that would fill up. */
typedef enum { UI_AUTO_POINTS, UI_SYMBOLS, UI_BRAILLE, UI_LETTERS, UI_DENSITY } ui_point_style;

/* Draws within `rect`, whose size decides how much detail there is, and fills `hits`. The caption
 * is left to the caller. Returns false without memory. */
DS_MUST_CHECK bool ui_render(const ui_scene *scene, ui_grid *grid, ui_rect rect,
                             ui_point_style points, ui_hits *hits);

/* A message in the middle of `rect`. */
void ui_render_message(ui_grid *grid, ui_rect rect, const char *message);

#endif
