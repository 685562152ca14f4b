/* A view turns results and the state into a scene. It knows nothing of cells or terminals. */
#ifndef UI_VIEWS_VIEW_H
#define UI_VIEWS_VIEW_H

#include "core/report/tables.h"
#include "ui/command.h"
#include "ui/groups.h"

enum { UI_MAX_REQUESTS = 2 * DS_MAX_K + 8 };

/* Most urgent first, and each once. */
typedef struct {
    size_t n;
    ds_request at[UI_MAX_REQUESTS];
} ui_requests;

void ui_request(ui_requests *requests, ds_analysis analysis, size_t k);

typedef struct ui_view {
    const char *name, *title;
    const char *brief; /* its tab where room is short; NULL for the title */
    char key;          /* the digit that opens it */
    const char *guide; /* how to read it, in paragraphs */
    ui_commands commands;
    /* The view whose tab it shares, or NULL. Then it is computed only while it is shown. */
    const struct ui_view *under;
    ds_table_fn
        *write; /* its numbers, from the first request; NULL for that analysis's usual table */
    /* The first request is the one that the view cannot do without. */
    void (*needs)(const ui_state *state, ui_requests *requests);
    /* Adds panels, or sets `scene->absent`. The scene's scope, roles and cursor are already set. */
    void (*build)(ui_model *model, const ui_state *state, ui_scene *scene);
    /* Adds what the view knows of the sample at the cursor. NULL if it shows no samples. */
    void (*describe)(ui_model *model, const ui_state *state, size_t row, ui_line *line);
    /* Instead of `build`: other views to tile. The cursor moves in the first. */
    size_t n_parts;
    const ui_view_id *parts;
} ui_view;

extern const ui_view ui_overview_view, ui_pca_view, ui_admixture_view, ui_tree_view,
    ui_residuals_view, ui_kinship_view, ui_markers_view, ui_samples_view, ui_scree_view,
    ui_loadings_view, ui_mds_view;
extern const ui_view *const ui_views[UI_N_VIEWS];
extern const char *const ui_grouping_names[], *const ui_point_styles[], *const ui_pair_words[];

/* The scene of a view without parts. The caller frees it. */
ui_scene ui_view_scene(ui_view_id view, ui_model *model, const ui_state *state, ui_window window);

/* Shared by views. */

/* Request what a variable, or the order of the sample axis, rests on. */
void ui_request_variable(ui_requests *requests, const ui_state *state, const char *name);
void ui_request_order(ui_requests *requests, const ui_state *state);
/* A panel of ancestry bars, named for K. `q` may be NULL. */
ui_panel *ui_add_ancestry_panel(ui_scene *scene, const double *q, size_t k, double weight);
/* A strip of each column's populations, if there are labels. */
ui_panel *ui_add_population_panel(ui_model *model, ui_scene *scene, double weight);
/* A sample's ancestries of at least 1%. */
void ui_describe_ancestry(const double *q, size_t k, ui_line *line);
void ui_describe_order(ui_model *model, const ui_state *state, ui_line *line);

#endif
