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
    size_t count, n_words;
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
/* Leaves in `*set` those inside `other`, or those outside it. Returns false without memory. */
DS_MUST_CHECK bool ui_set_narrow(ds_arena *arena, const ui_set **set, const ui_set *other,
                                 bool inside);

/* One step down: some of the samples of the step before. NULL stands for all of the data. */
typedef struct ui_drill {
    const struct ui_drill *parent;
    const char *name; /* for the breadcrumb */
    const ui_set *samples;
} ui_drill;

enum { UI_DEEPEST_DRILL = 100 };
size_t ui_drill_depth(const ui_drill *drill);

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

static inline size_t ui_group_count(const ui_named_groups *groups)
{
    return groups ? groups->n : 0;
}

ui_named_groups *ui_named_groups_new(ds_arena *arena, size_t room); /* NULL without memory */
/* A population of the file keeps its colour. Another gets one that is not in use, nor its letter.
 */
ui_color ui_new_group_color(const ds_dataset *data, const ui_named_groups *groups,
                            const char *name);
/* These return NULL if there is none. */
const ui_named_group *ui_group_named(const ui_named_groups *groups, const char *name);
const ui_named_group *ui_group_holding(const ui_named_groups *groups, size_t sample);

typedef enum { UI_REPLACE, UI_ADD, UI_REMOVE, UI_NARROW, UI_TOGGLE } ui_select_mode;
extern const char *const ui_select_modes[]; /* their words, ending with NULL */

/* Changes the selection by the rows of the scope that `picked` marks. UI_TOGGLE removes them if
 * all are selected, and otherwise adds them. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ui_select_rows(ui_app *app, const bool *picked, ui_select_mode mode,
                                       ds_task *task);

/* For commands. Errors: DS_EUSAGE, saying what to do. */
DS_MUST_CHECK ds_status ui_need_data(const ui_app *app, ds_task *task);
DS_MUST_CHECK ds_status ui_need_selection(const ui_app *app, ds_task *task);
bool ui_has_selection(const ui_app *app);

/* "1 sample" or "2,500 samples". */
typedef struct {
    char text[40];
} ui_samples_text;
ui_samples_text ui_samples(size_t n);

/* These return NULL without memory. A name loses its outer spaces and quotes. */
const char *ui_copy_text(ds_arena *arena, const char *text);
const char *ui_copy_name(ds_arena *arena, const char *typed);

#endif
