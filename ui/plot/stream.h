/* A grid as text, with escape sequences if its theme has colours. */
#ifndef UI_PLOT_STREAM_H
#define UI_PLOT_STREAM_H

#include "ui/plot/grid.h"

/* Appends each row without its trailing blanks, and a newline. */
void ui_grid_stream(const ui_grid *grid, ds_text *out);

#endif
