/* What the user makes of the samples: the selection, drill-downs and groups.
 *
 * These values are immutable and live in the app's `made` arena until it closes, so states share
 * them by pointer. They count samples of the data set, not rows, and so outlast any scope. */
#ifndef UI_SELECTION_H
#define UI_SELECTION_H

#include "core/study/study.h"
#include "ui/plot/color.h"

typedef struct ui_app ui_app;

/* NULL is the empty set. */
typedef struct {
    size_t count;
    uint64_t bits[];
} ui_set;

static inline bool ui_set_has(const ui_set *set, size_t sample)
{
    return set && set->bits[sample / 64] >> sample % 64 & 1;
}

static inline size_t ui_set_count(const ui_set *set)
{
    return set ? set->count : 0;
}

/* An empty set with room for a data set's samples, to be filled; NULL without memory. */
ui_set *ui_set_new(ds_arena *arena, size_t n_samples);
void ui_set_add(ui_set *set, size_t sample);

/* One step down: some of the samples of the step before. NULL stands for all of the data. */
typedef struct ui_drill {
    const struct ui_drill *parent;
    const char *name; /* for the breadcrumb */
    const ui_set *samples;
} ui_drill;

typedef struct {
    const char *name;
    ui_color color;
    const ui_set *samples;
} ui_named_group;

/* Groups share no sample, and replace the populations of those they hold. NULL is none. */
typedef struct {
    size_t n;
    ui_named_group at[];
} ui_named_groups;

typedef enum { UI_REPLACE, UI_ADD, UI_REMOVE, UI_NARROW, UI_TOGGLE } ui_select_mode;

/* Changes the selection by the rows of the scope that `picked` marks. UI_TOGGLE removes them if
 * all are selected, and otherwise adds them. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_select_rows(ui_app *app, const bool *picked, ui_select_mode mode,
                                       ds_task *task);

#endif
