/* The sections of the report. Each appends HTML, or nothing if it has nothing to say. */
#ifndef UI_REPORT_SECTIONS_H
#define UI_REPORT_SECTIONS_H

#include "core/report/markup.h"
#include "ui/views/view.h"

typedef struct {
    ui_model model;
    ui_state state;
    ds_text *out;
} ui_report;

void ui_report_findings(ui_report *report);
void ui_report_fst(ui_report *report);
void ui_report_methods(ui_report *report);

/* Markup and numbers only: users' text goes through ds_append_markup. */
#define UI_HTML(report, ...) ds_text_printf((report)->out, __VA_ARGS__)

static inline const ds_result *ui_report_result(const ui_report *report, ds_analysis analysis)
{
    return ui_model_result(&report->model, analysis, 0);
}

/* The least K with a result, or 0. */
static inline size_t ui_report_first_k(const ui_report *report, ds_analysis analysis)
{
    for (size_t k = 1; k <= DS_MAX_K; k++)
        if (ui_model_result(&report->model, analysis, k))
            return k;
    return 0;
}

#endif
