/* What the PCA shares with the views that open from it: the scree plot, the loadings and MDS. */
#ifndef UI_VIEWS_AXES_H
#define UI_VIEWS_AXES_H

#include "core/pca/pca.h"
#include "ui/views/view.h"

extern const ui_command ui_scree_command, ui_loadings_command, ui_mds_command, ui_component_command,
    ui_outliers_command;

/* With a single component, both axes show it. */
static inline size_t ui_shown_axis(const ds_pca *pca, size_t axis)
{
    return ds_min(axis, pca->n_axes - 1);
}

void ui_request_components(const ui_state *state, ui_requests *requests);

/* Adds the findings about a component, from 0, to the scene's warnings. */
void ui_warn_of_axis(const ui_model *model, size_t axis, ui_scene *scene);

/* Adds the 95% ellipse about a place, for a covariance as ds_pca_uncertainty has it. */
bool ui_add_ring(double x, double y, const double covariance[3], ui_color color, ui_scene *scene,
                 ui_panel *panel);
/* Adds to a panel of components x and y the 95% ellipse of a projected row; false for any other. */
bool ui_add_ellipse(const ds_result *result, size_t row, size_t x, size_t y, ui_color color,
                    ui_scene *scene, ui_panel *panel);
/* The width and height of that ellipse. */
void ui_describe_ellipse(const ds_result *result, size_t row, size_t x, size_t y, ui_line *line);

#endif
