/* The parts of the screen around the plot. ui_app_draw puts them together. */
#ifndef UI_SCREEN_H
#define UI_SCREEN_H

#include "ui/app.h"

enum { UI_TABS_ROW = 1 };

/* header.c and bars.c: each fills one row. */
void ui_draw_header(ui_app *app, int y);
void ui_draw_tabs(ui_app *app, int y);
void ui_draw_footer(ui_app *app, int y);
int ui_tab_at(const ui_app *app, int x); /* the view whose tab is in that column, or -1 */
void ui_add_progress(const ui_app *app, size_t width, ui_line *line);

/* losses.c: what QC removed, in the top rows of `rect`. Returns the rest. */
ui_rect ui_draw_losses(ui_app *app, ui_rect rect);
void ui_describe_losses(ui_model *model, ui_line *line); /* the same, for a caption */

/* readout.c: who is under the cursor. False if nobody is. */
bool ui_describe_cursor(ui_app *app, ui_line *line);

/* recipe.c: appends the command in rows of `width`. False unless `reproduce` ran in this scope. */
bool ui_write_recipe(ui_app *app, int width, ds_text *out);

/* pages.c: the help, the notes or the recipe. Returns how many rows do not fit. */
int ui_draw_page(ui_app *app, ui_rect area);
/* settings.c: likewise, the options. */
int ui_draw_options(ui_app *app, ui_rect area);

#endif
