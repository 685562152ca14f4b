#include "core/fstats/fst.h"
#include "core/base/sort.h"
#include "ui/figure/page.h"
#include "ui/report/sections.h"

#include <math.h>

enum { MOST_IN_MATRIX = 40, PAIRS_AT_EACH_END = 10 };

static void add_name(ui_report *report, const char *tag, size_t pop)
{
    UI_HTML(report, "<%s>", tag);
    ds_append_markup(report->out, report->model.scope->pops.levels.at[pop]);
    UI_HTML(report, "</%s>", tag);
}

static void add_matrix(ui_report *report, const ds_fst *fst, const uint32_t *order)
{
    const size_t n = fst->n_pops;
    ui_scale scale = {UI_SEQUENTIAL, 0, 1e-9};
    for (size_t i = 0; i < n * n; i++)
        scale.high = fmax(scale.high, fst->fst[i]);
    UI_HTML(report, "<table class=\"fst\">\n<thead><tr><td></td>");
    for (size_t b = 0; b + 1 < n; b++)
        add_name(report, "th", order[b]);
    UI_HTML(report, "</tr></thead>\n");
    for (size_t a = 1; a < n; a++) {
        UI_HTML(report, "<tr>");
        add_name(report, "th", order[a]);
        for (size_t b = 0; b < a; b++) {
            const double value = fst->fst[order[a] * n + order[b]];
            if (isnan(value))
                UI_HTML(report, "<td>–</td>");
            else
                UI_HTML(report, "<td style=\"background:#%06x\" title=\"± %.2g\">%.4f</td>",
                        ui_paper_scale_rgb(&scale, value / 2), fst->se[order[a] * n + order[b]],
                        value);
        }
        UI_HTML(report, "</tr>\n");
    }
}

static void add_extremes(ui_report *report, const ds_fst *fst, uint32_t *pairs)
{
    const size_t n = fst->n_pops;
    size_t n_pairs = 0;
    for (size_t at = 0; at < n * n; at++)
        if (at / n < at % n && !isnan(fst->fst[at]))
            pairs[n_pairs++] = (uint32_t)at;
    ds_sort_by_key(pairs, n_pairs, fst->fst);
    UI_HTML(report, "<table>\n<tr><th colspan=\"2\">The closest and farthest pairs</th><th>Fst</th>"
                    "<th>Standard error</th></tr>\n");
    for (size_t i = 0; i < n_pairs; i++) {
        if (i >= PAIRS_AT_EACH_END && i + PAIRS_AT_EACH_END < n_pairs)
            continue;
        UI_HTML(report, "<tr>");
        add_name(report, "td", pairs[i] / n);
        add_name(report, "td", pairs[i] % n);
        UI_HTML(report, "<td>%.4f</td><td>%.2g</td></tr>\n", fst->fst[pairs[i]], fst->se[pairs[i]]);
    }
}

void ui_report_fst(ui_report *report)
{
    if (!ui_report_result(report, DS_FST))
        return;
    const ds_fst fst = ds_fst_of(ui_report_result(report, DS_FST));
    const ui_groups *pops = ui_populations(&report->model);
    const uint32_t *similar = ui_population_order(&report->model);
    ds_arena arena = {0};
    uint32_t *places = DS_NEW(&arena, uint32_t, fst.n_pops * fst.n_pops);
    report->out->failed |= !pops || !similar || !places;
    if (pops && similar && places) {
        /* The unlabelled have a key, but no Fst. */
        for (size_t i = 0, n = 0; i < pops->n_keys; i++)
            if (similar[i] < fst.n_pops)
                places[n++] = similar[i];
        UI_HTML(report, "<h2>Fst</h2>\n<div class=\"wide\">");
        if (fst.n_pops <= MOST_IN_MATRIX)
            add_matrix(report, &fst, places);
        else
            add_extremes(report, &fst, places);
        UI_HTML(report, "</table></div>\n<p class=\"quiet\">Hudson's Fst between populations. The "
                        "analysis <code>fst</code> writes every pair with its standard error to "
                        "fst.tsv.</p>\n");
    }
    ds_arena_free(&arena);
}
