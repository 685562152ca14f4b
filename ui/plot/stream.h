/* A grid as text, with escape sequences if its theme has colours. */
#ifndef UI_PLOT_STREAM_H
#define UI_PLOT_STREAM_H

#include "ui/plot/grid.h"

/* Appends each row without its trailing blanks, and a newline. */
void ui_grid_stream(const ui_grid *grid, ds_text *out);

/* Appends what turns an ANSI terminal's screen from `shown` into `grid`, and makes `shown` a copy.
 * A `shown` without rows stands for a blank screen. Changes end with the cursor at home.
 * Returns false without memory. */
DS_MUST_CHECK bool ui_grid_stream_changes(const ui_grid *grid, ui_grid *shown, ds_text *out);

void ui_append_code(ds_text *out, uint32_t code); /* one character, as UTF-8 */

#endif
