/* Groups' names, shortened so that they stay apart: England_MBA beside England_LBA is En…MBA. */
#ifndef UI_PLOT_NAMES_H
#define UI_PLOT_NAMES_H

#include "ui/plot/grid.h"
#include "ui/plot/scene.h"

typedef struct ui_names ui_names;

/* Those of the scene's populations, legend, sample axis and heatmaps. NULL without memory. */
ui_names *ui_names_new(const ui_scene *scene, ds_arena *arena);

/* The fewest cells in which a name cannot be taken for another. */
int ui_name_room(ui_names *names, const char *name);
/* As ui_grid_text. */
int ui_draw_name(ui_names *names, ui_grid *grid, ui_rect row, const char *name, ui_style style);
/* A click on these cells selects the group, as does one on a name drawn here. */
void ui_link_group(ui_grid *grid, ui_rect rect, const char *name);

#endif
