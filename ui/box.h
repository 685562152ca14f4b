/* A box being drawn over a plot, with the keys or the mouse. Over a sample axis it is a range. */
#ifndef UI_BOX_H
#define UI_BOX_H

#include "ui/command.h"
#include "ui/plot/hits.h"

/* Start from {0}. */
typedef struct {
    const ui_hits *hits; /* of the plot that it lies on; NULL if there is no box */
    int from_x, from_y;
    int x, y;     /* the corner that moves */
    bool pressed; /* the button is down, and has not moved: this may yet be a click */
    bool dragged;
} ui_box;

/* In force, in place of the view's, while there is a box. */
extern const ui_command *const ui_box_commands[];

void ui_box_move_to(ui_box *box, int x, int y); /* stays on the plot */

/* Draws the box, if any, and says in `status` what it holds. */
void ui_draw_box(ui_app *app, ui_line *status);

#endif
