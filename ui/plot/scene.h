/* A plot described once, in data coordinates, for any renderer.
 *
 * A scene is one scatter panel or a grid of them, a stack of panels over a shared axis of samples,
 * or a table, which may stand under scatter panels. Arrays "by row" have an entry for each sample
 * of the scope, which is how marks know their samples. Scenes borrow from results and caches; what
 * a view makes for one scene goes in its arena. */
#ifndef UI_PLOT_SCENE_H
#define UI_PLOT_SCENE_H

#include "core/cluster/tree.h"
#include "core/qc/roles.h"
#include "core/study/study.h"
#include "ui/plot/line.h"

enum { UI_NO_ROW = -1, UI_MAX_PANELS = DS_MAX_K + 2, UI_MAX_SHARES = 6, UI_MAX_WARNINGS = 16 };

/* The part of an axis that is shown, as the shares cut off its ends: {0} is all of it. */
typedef struct {
    double before, after;
} ui_crop;

typedef struct {
    ui_crop x, y;
} ui_window;

static inline double ui_crop_span(ui_crop crop)
{
    return 1 - crop.before - crop.after;
}

/* Positions `first` to `end` - 1 on an axis of samples. */
typedef struct {
    size_t first, end;
} ui_positions;

ui_positions ui_crop_positions(ui_crop crop, size_t n_samples); /* never empty */

typedef struct {
    double value;
    char text[16];
} ui_tick;

typedef struct {
    const char *title;
    double low, high; /* the whole range, before the window crops it */
    bool logarithmic;
    bool flipped;   /* `high` is on the left or at the bottom */
    size_t n_names; /* on an axis across, these ascending places stand instead of numbers */
    const ui_tick *names;
} ui_axis;

ui_axis ui_axis_cropped(ui_axis axis, ui_crop crop);
double ui_axis_share(const ui_axis *axis, double value); /* from the left or the bottom */

enum { UI_MAX_TICKS = 24 };

/* Round values within the axis, about `wanted` of them. Returns how many. */
size_t ui_axis_ticks(const ui_axis *axis, int wanted, ui_tick ticks[UI_MAX_TICKS]);

/* Those of the axis's names that do not touch where `letters` span it. Returns how many. */
size_t ui_axis_names(const ui_axis *axis, double letters, ui_tick ticks[UI_MAX_TICKS]);

/* The smallest of 1, 2 or 5 times a power of ten that is at least x > 0. */
double ui_round_number(double x);

/* A named colour: a legend entry, a share of a group or a series of a matrix. */
typedef struct {
    const char *name;
    ui_color color;
    size_t count; /* of samples; 0 if that has no meaning */
} ui_key;

typedef struct {
    ui_key key; /* its `count` samples start at position `first` */
    size_t first;
    size_t n_shares; /* what it is made of, largest first, if that is to be shown */
    ui_key shares[UI_MAX_SHARES];
} ui_group;

/* Groups follow each other and cover every position. Renderers never average across them. */
typedef struct {
    const uint32_t *order; /* the row at each position */
    size_t n_groups;
    const ui_group *groups;
} ui_sample_axis;

enum { UI_KEPT_MEANS = 256 };

/* Room in which a renderer may keep a large matrix's column means between frames. Start from {0}
 * and drop it with the matrix. */
typedef struct {
    uint64_t of[UI_KEPT_MEANS]; /* a hash of the rows */
    double *values;             /* UI_KEPT_MEANS x n_series */
} ui_kept_means;

/* A number for each row and series. A row of NaN is missing. */
typedef struct {
    const double *values;  /* rows x n_series */
    const int32_t *levels; /* instead of `values`: each row is wholly of this series */
    size_t n_series;
    const ui_key *series;
    const uint32_t *order; /* the series from the top down; NULL for their own order */
    ui_kept_means *kept;   /* may be NULL */
} ui_matrix;

static inline size_t ui_matrix_series(const ui_matrix *matrix, size_t place)
{
    return matrix->order ? matrix->order[place] : place;
}

typedef enum {
    UI_POINTS,
    UI_SERIES,
    UI_LABEL,
    UI_RULE,
    UI_BARS,  /* each sample's series stacked to fill the panel */
    UI_CELLS, /* a heatmap with a band for each series */
    UI_TREE,
    UI_HISTOGRAM,
    UI_ITEMS,
} ui_mark_kind;

/* Dimmed samples are faint marks behind the rest, which cannot be pointed at. */
typedef enum { UI_SHOWN, UI_DIMMED, UI_HIDDEN } ui_visibility;

/* With `graded`, the first UI_SCALE_STEPS keys are the steps of the scene's colour bar, and any
 * other is for missing values. */
typedef struct {
    const double *x, *y; /* row i is at x[i * stride], y[i * stride]; NaN has no place */
    size_t stride;
    const int32_t *levels; /* by row: its entry in `keys` */
    size_t n_keys;
    const ui_key *keys;
    const uint8_t *visibility; /* ui_visibility by key; NULL shows all */
    bool graded;
} ui_points;

static inline ui_visibility ui_visibility_of(const uint8_t *visibility, size_t key)
{
    return visibility ? (ui_visibility)visibility[key] : UI_SHOWN;
}

/* The user's place among things that are not samples, such as pairs. */
typedef struct {
    size_t current;      /* counted from 1; 0 for none */
    const bool *marked;  /* may be NULL */
    const char *command; /* a click runs it with the number of the item; may be NULL */
} ui_choice;

/* Points that are not samples. Where they meet, a marked one wins, and then the first. */
typedef struct {
    size_t n, stride;
    const double *x, *y;
    const int32_t *levels; /* entries of `keys`; NULL for a faint background */
    const ui_key *keys;
    ui_choice choice;
} ui_items;

/* Places that are not samples. A curve joins them; stems are bars from the bottom, 1 apart. */
typedef struct {
    enum { UI_DOTS, UI_CURVE, UI_STEMS } form;
    size_t n;
    const double *x, *y;
    ui_color color;
    const ui_color *colors;   /* one each, instead; UI_WARNING is never covered by another */
    const char *const *notes; /* for UI_STEMS: a few ASCII signs above each */
} ui_series;

static inline ui_color ui_series_color(const ui_series *series, size_t i)
{
    return series->colors ? series->colors[i] : series->color;
}

/* Stands in for the legend where colours are steps of a scale. */
typedef struct {
    const char *title; /* NULL if there is none */
    ui_scale scale;
    bool below, above; /* some values lie beyond that end */
    size_t n_missing;  /* samples drawn in UI_MUTED */
} ui_color_bar;

/* By row. Its text is the first of `texts`, `levels` and `numbers` that it has. */
typedef struct {
    const char *name;
    const char *const *texts;
    const int32_t *levels;
    const ui_key *keys;
    const double *numbers; /* if it has these, it is set flush right */
    int decimals;
    bool wide;  /* the last column, which takes what room is left */
    int sorted; /* 1 if the rows ascend by it, -1 if they descend */
} ui_table_column;

/* Room for a number as text. */
typedef struct {
    char text[32];
} ui_digits;

const char *ui_table_text(const ui_table_column *column, size_t row,
                          ui_digits *room); /* NULL if missing */

/* The first column names the rows, and stays in sight. */
typedef struct {
    size_t n_columns; /* 0 if the scene is no table */
    const ui_table_column *columns;
    size_t n_rows;
    const uint32_t *order;  /* the rows listed, from the top */
    size_t current;         /* the column that the user is working with */
    const ui_choice *items; /* if given, the rows are not samples, and are listed in their order */
    bool abridged;          /* the view's result has the full table, which is the one exported */
} ui_table;

typedef struct {
    double x, y; /* what is named: the text goes wherever there is room nearby */
    ui_key key;
    bool crossed; /* no sample lies there, so a cross marks the place */
} ui_label;

typedef struct {
    bool vertical;
    double at;
    const char *name; /* a named rule is a threshold, which is drawn however small the plot */
    ui_color color;   /* of a named rule */
} ui_rule;

/* Bars over a numeric axis, which rise from the bottom of the panel. Series stack, first lowest. */
typedef struct {
    double from, step; /* bar i covers from + i * step to from + (i + 1) * step */
    size_t n_bars, n_series;
    const double *heights; /* n_bars x n_series */
    const ui_key *series;
    bool spaced; /* with gaps, for bars that are not bins of one scale */
} ui_histogram;

typedef struct {
    ui_matrix matrix;
    ui_scale scale;   /* for UI_CELLS */
    const char *unit; /* follows the numbers of the scale */
    double per_unit;  /* which are values times this */
    int32_t picked;   /* for UI_CELLS: the series that the cursor reads, or -1 */
    /* Further columns beside the samples, with the same series and scale. */
    const char *aside_title;
    size_t n_aside;
    const double *aside; /* n_aside x n_series */
    const ui_key *aside_keys;
} ui_columns;

/* The leaves are in the order of the sample axis, whose groups are the clusters below the cut. */
typedef struct {
    ds_tree tree;
    double cut;
} ui_dendrogram;

typedef struct ui_mark {
    ui_mark_kind kind;
    struct ui_mark *next;
    union {
        ui_points points;
        ui_series series;
        ui_label label;
        ui_rule rule;
        ui_columns columns; /* UI_BARS and UI_CELLS */
        ui_dendrogram dendrogram;
        ui_histogram histogram;
        ui_items items;
    };
} ui_mark;

/* Where room is short, extras are left out first, then all but the essential. */
typedef enum { UI_ESSENTIAL, UI_USUAL, UI_EXTRA } ui_priority;

typedef struct {
    const char *name; /* beside the panel; may be NULL */
    ui_line heading;
    const char *caveat; /* "preview": always shown in some form; NULL for a sound result */
    const char *absent; /* why there are no marks */
    double weight;      /* its share of the height */
    bool current;       /* the one that the user is working with */
    ui_priority priority;
    ui_axis x, y;   /* `x` is unused over a sample axis, and `y` by bars and cells */
    ui_mark *marks; /* in drawing order; over a sample axis, at most one */
} ui_panel;

/* Start from {0}. If `arena.failed` is set, the scene is incomplete and must not be drawn. */
typedef struct {
    ds_arena arena;
    const ds_scope *scope;
    const uint8_t *role;  /* ds_role by row; NULL while unknown */
    int32_t cursor;       /* a row, or UI_NO_ROW */
    const bool *selected; /* by row; NULL if nobody is */
    ui_window window;

    const char *absent; /* why there are no panels */
    double flatness;    /* on paper, the width of scatter panels over their height; 0 for usual */
    ui_line caption;
    size_t n_warnings; /* sentences on why this plot may mislead */
    const char *warnings[UI_MAX_WARNINGS];
    ui_sample_axis samples; /* `order` is NULL in a scatter plot */
    size_t n_panels;
    ui_panel *panels[UI_MAX_PANELS];
    size_t n_keys; /* the legend */
    const ui_key *keys;
    const uint8_t *visibility; /* ui_visibility by key of the legend; may be NULL */
    size_t key_in_sight;       /* a legend of several pages shows the one with this key */
    ui_color_bar bar;
    ui_table table;
} ui_scene;

/* Several scatter panels are tiled in reading order, each with its own axes, and only the first is
 * cropped by the window. This is how many go across a room `aspect` times as wide as it is tall. */
size_t ui_scene_tiles_across(const ui_scene *scene, double aspect);

static inline bool ui_scene_projects(const ui_scene *scene, size_t row)
{
    return scene->role && scene->role[row] != DS_FITTED;
}

static inline bool ui_scene_selects(const ui_scene *scene, size_t row)
{
    return scene->selected && scene->selected[row];
}

static inline bool ui_table_marks(const ui_scene *scene, size_t row)
{
    const ui_choice *items = scene->table.items;
    return items ? items->marked && items->marked[row] : ui_scene_selects(scene, row);
}

bool ui_panel_has(const ui_panel *panel, ui_mark_kind kind);
ui_panel *ui_scene_add_panel(ui_scene *scene, double weight); /* NULL without room */
void ui_panel_add(ui_scene *scene, ui_panel *panel, ui_mark mark);
void ui_scene_warn(ui_scene *scene, const char *sentence); /* borrowed; may be NULL */
/* Text that lives as long as the scene. */
DS_PRINTF(2, 3) const char *ui_scene_text(ui_scene *scene, const char *format, ...);
void ui_scene_free(ui_scene *scene);

#endif
