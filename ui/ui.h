/* The terminal interface: the explorer, and its views printed as text. */
#ifndef UI_UI_H
#define UI_UI_H

#include "core/study/study.h"
#include "ui/figure/size.h"

#include <stdio.h>

typedef enum { UI_COLOR_AUTO, UI_COLOR_ALWAYS, UI_COLOR_NEVER } ui_color_mode;

/* {0} suits the terminal. */
typedef struct {
    size_t width, height; /* in cells; 0 takes the terminal's, or a default without one */
    bool ascii;
    ui_color_mode color;
    ui_figure_size figure;
    const char *file;   /* takes the place of ui_plot's stream: see ui/export/export.h */
    const char *script; /* a file of commands to start with, or NULL */
} ui_display;

enum { UI_MIN_WIDTH = 40, UI_MIN_HEIGHT = 12, UI_MAX_SIDE = 1000 };

/* The names that ui_plot takes, from 0; NULL past the last. */
const char *ui_view_name(size_t index);

/* Runs the explorer on the terminal until the user quits, and restores the terminal. It sets
 * the previews and wake of `config` itself. After a signal that ends the program, it dies of that
 * signal. Errors: DS_EUSAGE without a terminal, DS_ENOMEM, and those of ds_load. */
DS_MUST_CHECK ds_status ui_explore(const ds_source *source, const ds_study_config *config,
                                   const ds_options *options, const ui_display *display,
                                   ds_task *task);

/* Waits for the view's final results and prints its drawing on `out`. The notes of loading and of
 * the analyses are added to `task->notes`.
 * Errors: DS_EUSAGE for an unknown view, DS_EIO, and those of loading and of the analyses. */
DS_MUST_CHECK ds_status ui_plot(const char *view, const ds_source *source,
                                const ds_study_config *config, const ds_options *options,
                                const ui_display *display, FILE *out, ds_task *task);

#endif
