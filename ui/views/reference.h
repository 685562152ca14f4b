/* What views show of a saved reference. Each of these does nothing without one. */
#ifndef UI_VIEWS_REFERENCE_H
#define UI_VIEWS_REFERENCE_H

#include "ui/plot/scene.h"

/* Widens the range of an axis to take in the reference populations. */
void ui_reference_extent(const ds_scope *scope, size_t axis, double *low, double *high);

/* Draws the ellipse that holds 95% of each, unless they are too many to tell apart. */
void ui_ring_reference(ui_scene *scene, ui_panel *panel, size_t x, size_t y);

/* Marks and names each reference population on the components `x` and `y`. */
void ui_add_reference(ui_scene *scene, ui_panel *panel, size_t x, size_t y);

/* For each ancestry at K, the population that has most of it. */
void ui_name_ancestries(const ds_scope *scope, size_t k, ui_line *line);

/* Says what the samples were placed on. Returns whether there is a reference. */
bool ui_describe_reference(const ds_scope *scope, ui_line *line);

#endif
