/* The explorer without a terminal, on a small cohort made for the test. */
#ifndef TESTS_UI_FIXTURE_H
#define TESTS_UI_FIXTURE_H

#include "tests/support/program.h"
#include "ui/app.h"

typedef struct {
    test_path genotypes, labels;
} cohort_files;

/* Samples s0, s1... come from four well separated sources in turn, except that the last repeats s0.
 * Sample i has label i % n_labels; with no labels the table is not written. */
cohort_files write_cohort(size_t n_samples, const char *const *labels, size_t n_labels);

extern const char *const four_labels[4];

/* The functions below work on this. */
extern ui_app app;

/* Opens that cohort at K=2 to 4, in 80x24 cells and 256 colours, and waits for every result. */
void open_cohort(size_t n_samples, const char *const *labels, size_t n_labels);
void open_files(cohort_files written, bool labelled);
/* With four_labels and these columns: `depth` falls by 0.5 to 0 and is missing for s7, `site` is
 * site11, site10 and site9 in turn, `plate` is 1 or 2, and `status` is "case". */
void open_with_columns(size_t n_samples);
void show_in(int width, int height, ui_theme theme);
/* These wait for results and draw. */
void execute(const char *line); /* must succeed */
void press(const char *keys);

const char *screen_text(void); /* valid until the next call */
/* The first cell of the first place, on row `from_y` or below, where ASCII `text` stands. */
ui_rect find_text(const char *text, int from_y);
const ui_cell *cell_at(int x, int y);

#endif
