/* Everything that the user can change, as one value: a copy is a snapshot. It points only to
 * what never changes and lasts as long as the app. What is saved is listed in members.c. */
#ifndef UI_STATE_H
#define UI_STATE_H

#include "ui/plot/render.h"
#include "ui/selection.h"

typedef enum {
    UI_OVERVIEW,
    UI_PCA,
    UI_ADMIXTURE,
    UI_TREE_VIEW,
    UI_RESIDUALS,
    UI_KINSHIP,
    UI_MARKERS,
    UI_SAMPLES,
    UI_SCREE,
    UI_LOADINGS,
    UI_MDS,
    UI_N_VIEWS
} ui_view_id;
enum { UI_NAME_SIZE = 64 }; /* of a variable */
typedef enum {
    UI_PLOT_PAGE,
    UI_HELP_PAGE,
    UI_NOTES_PAGE,
    UI_RECIPE_PAGE,
    UI_OPTIONS_PAGE,
    UI_INSPECTOR_PAGE
} ui_page;
typedef enum { UI_BY_POPULATION, UI_BY_ANCESTRY, UI_BY_TREE, UI_BY_VARIABLE } ui_grouping;
typedef enum { UI_ONE_PAIR, UI_SUCCESSIVE_PAIRS, UI_ALL_PAIRS } ui_pairs;
typedef enum { UI_OF_SAMPLE, UI_OF_GROUP, UI_OF_SELECTION } ui_subject;

/* Of the samples view. */
typedef struct {
    char column[UI_NAME_SIZE], sort[UI_NAME_SIZE]; /* variables; "" for the first, and for none */
    bool descending;
    const ui_set *listed; /* who met `filter` when it was given; NULL lists all */
    char filter[128];
    bool histograms; /* stand above the table */
} ui_table_state;

/* Of the kinship view. */
typedef struct {
    bool families;  /* are listed instead of pairs */
    size_t current; /* in that list, from 1; 0 for none */
    size_t column;  /* that is kept in sight */
} ui_kin_state;

/* A threshold that is still being moved, and is not yet among the options. */
typedef struct {
    const char *option; /* NULL if there is none */
    double value;
} ui_nudge;

typedef struct {
    /* These four make the scope. */
    ds_options options;
    const ui_drill *drill;
    const ui_named_groups *groups;
    const ui_set *reference; /* only these are fitted; NULL if anyone may be */

    const ui_set *selection; /* within the scope */
    ui_view_id view;
    ui_page page;
    int scroll;     /* of the help or notes */
    int32_t cursor; /* a sample of the data set, the same in every view; -1 for none */
    ui_window windows[UI_N_VIEWS];
    bool split, focus; /* two views side by side, and the right one has the focus */
    ui_view_id panes[2];

    size_t k;
    uint8_t runs[DS_MAX_K + 1]; /* shown at each K, from 1; 0 for the best */
    size_t n_clusters;
    size_t pc_x, pc_y;     /* from 0 */
    int32_t donor;         /* the donor group that the cursor reads; -1 for the sample's own */
    ui_grouping order;     /* of the sample axis */
    ui_grouping coloring;  /* of points */
    bool stacked_palettes; /* instead of a heatmap */
    ui_point_style points;
    bool light;
    bool for_paper; /* only in the copy that a figure is built from: no K is singled out */

    char color_variable[UI_NAME_SIZE], order_variable[UI_NAME_SIZE]; /* for UI_BY_VARIABLE */
    const ui_set *hidden, *isolated; /* of points; those outside `isolated` are dimmed */
    size_t legend_key;               /* the legend shows its page, unless there is a cursor */
    uint64_t flipped;                /* a bit for each component, from PC1 */
    ui_pairs pairs;
    ui_table_state table;
    ui_kin_state kin;
    size_t marker_step; /* the filter that the keys of the markers view move */
    ui_nudge nudge;
    bool inspecting; /* beside the plot, if there is room */
    ui_subject subject;
} ui_state;

#endif
