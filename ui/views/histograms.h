/* Histograms of what QC keeps and removes, for the markers and samples views. */
#ifndef UI_VIEWS_HISTOGRAMS_H
#define UI_VIEWS_HISTOGRAMS_H

#include "core/qc/qc.h"
#include "ui/views/view.h"

enum { UI_BINS = 40 };
/* From the bottom of a bar up. */
typedef enum { UI_REMOVED_HERE, UI_REMOVED_ELSEWHERE, UI_KEPT, UI_N_FATES } ui_fate;

/* Start with `low` and `high`. Values beyond them count in the bin at that end. */
typedef struct {
    double low, high;
    double step; /* the width of a bin, if they are to reach beyond `high`; otherwise 0 */
    double counts[UI_BINS][UI_N_FATES];
} ui_distribution;

void ui_distribution_add(ui_distribution *self, double value, ui_fate fate); /* skips NaN */
/* A round number at or below both, from which call rates can be drawn up to 1. */
double ui_call_rate_floor(double least, double threshold);

typedef struct {
    const char *title, *counted; /* "Call rate", "markers" */
    double threshold;            /* NaN for none */
    const char *threshold_name;
    bool logarithmic, current;
} ui_histogram_form;

/* Borrows `values`. Returns NULL without memory. */
ui_panel *ui_add_histogram(ui_scene *scene, const ui_state *state, const ui_distribution *values,
                           ui_histogram_form form);
/* The key to the colours: a name or NULL for each fate. */
void ui_describe_fates(const char *const names[UI_N_FATES], ui_line *line);

/* Call rate, heterozygosity and inbreeding, with a caption. */
void ui_add_sample_histograms(ui_model *model, const ui_state *state, ui_scene *scene);

/* How many markers have each ds_marker_status; NULL until QC is done. */
const size_t *ui_marker_counts(ui_model *model);

#endif
