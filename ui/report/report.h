/* report.html: a whole analysis on one page that needs nothing else. */
#ifndef UI_REPORT_REPORT_H
#define UI_REPORT_REPORT_H

#include "core/study/study.h"

/* Appends the page for the results that `scope` has now. Starts no analysis. Lack of memory shows
 * in `out->failed`. */
void ui_report_write(ds_study *study, const ds_scope *scope, ds_text *out);

#endif
