/* What the user's environment says about characters and colours. */
#ifndef UI_DISPLAY_H
#define UI_DISPLAY_H

#include "ui/plot/color.h"
#include "ui/ui.h"

/* Sets the locale's character type, and tells whether only ASCII may be drawn. */
bool ui_display_is_ascii(const ui_display *display);

/* Whether to use colour on an output that has it. */
bool ui_display_wants_color(const ui_display *display);

/* For a terminal whose entry has this many colours. COLORTERM may promise more. */
ui_depth ui_display_depth(const ui_display *display, int n_colors);

#endif
