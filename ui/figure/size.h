/* How large a figure is. */
#ifndef UI_FIGURE_SIZE_H
#define UI_FIGURE_SIZE_H

#include "core/base/task.h"

/* Any member that is 0 is chosen to suit the plot. */
typedef struct {
    double width, height; /* in points of 1/72 inch */
    double dpi;           /* of a PNG, and of the crowded layers in an SVG or PDF */
} ui_figure_size;

/* "180x120mm", "7x5in", "18cm" (the height follows) or "auto". Errors of both: DS_EUSAGE. */
DS_MUST_CHECK ds_status ui_figure_set_size(ui_figure_size *size, const char *text, ds_task *task);
DS_MUST_CHECK ds_status ui_figure_set_dpi(ui_figure_size *size, const char *text, ds_task *task);

#endif
