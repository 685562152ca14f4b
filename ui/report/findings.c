/* What a reader should know before trusting the figures. Each finding is a function in one list. */
#include "core/findings/findings.h"
#include "core/ancestry/ancestry.h"
#include "core/pca/pca.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "core/report/tables.h"
#include "ui/report/sections.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 200 };

static void list_unfitted(ui_report *report, const ds_roles *roles, const ds_qc *qc)
{
    const ds_scope *scope = report->model.scope;
    size_t n_listed = 0;
    UI_HTML(report, "<details><summary>Who they are</summary><div class=\"wide\"><table>\n<tr>"
                    "<th>Sample</th><th>Population</th><th>Call rate</th><th>Reason</th></tr>\n");
    for (size_t row = 0; row < roles->n_samples; row++) {
        if (roles->role[row] == DS_FITTED || n_listed++ >= MOST_LISTED)
            continue;
        const char *pop = ds_factor_label(&scope->pops, row);
        UI_HTML(report, "<tr><td>");
        ds_append_markup(report->out, ds_scope_id(scope, row));
        UI_HTML(report, "</td><td>");
        ds_append_markup(report->out, pop ? pop : "");
        UI_HTML(report, "</td><td>%.3f</td><td>%s ", qc->call_rate[row],
                ds_role_reason(roles->role[row]));
        if (roles->relative[row] >= 0)
            ds_append_markup(report->out, ds_scope_id(scope, (size_t)roles->relative[row]));
        UI_HTML(report, "</td></tr>\n");
    }
    UI_HTML(report, "</table></div>");
    if (n_listed > MOST_LISTED)
        UI_HTML(report, "<p>These are the first %d; samples.tsv has all.</p>", MOST_LISTED);
    UI_HTML(report, "</details>\n");
}

static void about_samples(ui_report *report)
{
    if (!ui_report_result(report, DS_QC))
        return;
    const ds_qc qc = ds_qc_of(ui_report_result(report, DS_QC));
    const ds_roles roles = ui_model_roles(&report->model);
    size_t with_role[DS_NO_CALLS + 1] = {0};
    for (size_t row = 0; row < roles.n_samples; row++)
        with_role[roles.role[row]]++;
    UI_HTML(report, "<h3>Samples</h3>\n<p>%s of %s samples are fitted.%s</p>\n",
            ds_count(roles.n_fitted).text, ds_count(roles.n_samples).text,
            ui_report_result(report, DS_KINSHIP) ? "" : " Relatives were not looked for.");
    if (roles.n_fitted == roles.n_samples)
        return;
    UI_HTML(report, "<ul>\n");
    for (ds_role role = DS_FITTED + 1; role <= DS_NO_CALLS; role++)
        if (with_role[role])
            UI_HTML(report, "<li>%s %s: %s%s</li>\n", ds_count(with_role[role]).text,
                    ds_role_status(role), ds_role_reason(role),
                    role == DS_RELATIVE || role == DS_DUPLICATE ? " another" : "");
    UI_HTML(report, "</ul>\n");
    list_unfitted(report, &roles, &qc);
}

static void about_markers(ui_report *report)
{
    static const char *const reasons[DS_N_MARKER_STATUSES] = {
        [DS_MARKER_UNCALLED] = "never called",
        [DS_MARKER_LOW_CALL_RATE] = "too seldom called",
        [DS_MARKER_MONOMORPHIC] = "without variation",
        [DS_MARKER_RARE] = "with too rare a minor allele",
        [DS_MARKER_EXCESS_HETS] = "with too many heterozygotes",
        [DS_MARKER_SAME_LOCUS] = "at the locus of another"};
    const ds_result *pruned = ui_report_result(report, DS_PRUNE);
    if (!ui_report_result(report, DS_QC) || report->model.scope->data->imports.saved)
        return;
    const ds_qc qc = ds_qc_of(ui_report_result(report, DS_QC));
    size_t with_status[DS_COUNT(reasons)] = {0};
    for (size_t j = 0; j < qc.n_markers; j++)
        with_status[qc.marker_status[j]]++;
    const size_t n_left = pruned ? ds_pruned_of(pruned).n_markers : qc.n_passed;
    UI_HTML(report, "<h3>Markers</h3>\n<p>%s of %s SNPs are left after filtering.</p>\n<ul>\n",
            ds_count(n_left).text, ds_count(qc.n_markers).text);
    for (size_t status = DS_MARKER_PASSED + 1; status < DS_COUNT(reasons); status++)
        if (with_status[status])
            UI_HTML(report, "<li>%s removed: %s</li>\n", ds_count(with_status[status]).text,
                    reasons[status]);
    if (n_left < qc.n_passed)
        UI_HTML(report, "<li>%s removed: pruned for linkage</li>\n",
                ds_count(qc.n_passed - n_left).text);
    UI_HTML(report, "</ul>\n");
}

static void about_components(ui_report *report)
{
    const ds_result *findings = ui_report_result(report, DS_FINDINGS);
    const ds_result *result = ui_report_result(report, DS_PCA);
    const ds_pca pca = result ? ds_pca_of(result) : (ds_pca){0};
    if (!result || isnan(pca.p[0]))
        return;
    UI_HTML(report,
            "<h3>Components</h3>\n<p>Significant by the Tracy-Widom test: %zu of the first %zu. "
            "LD, relatives and admixture inflate that count.</p>\n",
            ds_pca_count_significant(&pca), pca.n_axes);
    for (size_t i = 0; findings && i < ds_findings_count(findings); i++) {
        UI_HTML(report, "<p class=\"warn\">");
        ds_append_markup(report->out, ds_finding_at(findings, i).message);
        UI_HTML(report, "</p>\n");
    }
}

static void add_fit(ui_report *report, const ds_ancestry *fit)
{
    size_t n_agreeing = 0, n_modes = 1;
    for (size_t run = 0; run < fit->n_runs; run++) {
        n_agreeing += fit->run_mode[run] == fit->run_mode[fit->best_run];
        n_modes = ds_max(n_modes, fit->run_mode[run] + 1);
    }
    UI_HTML(report, "<tr><th>%zu</th><td>%s%s</td><td%s>%s</td>", fit->k,
            fit->loglik < 0 ? "−" : "",
            fit->loglik < 0 ? ds_count((uint64_t)llround(fmin(-fit->loglik, 1e18))).text : "–",
            fit->converged ? "" : " class=\"warn\"",
            fit->imported    ? "imported"
            : fit->converged ? "converged"
                             : "not converged");
    if (n_modes > 1)
        UI_HTML(report, "<td class=\"warn\">%zu of %zu; %zu modes</td>", n_agreeing, fit->n_runs,
                n_modes);
    else
        UI_HTML(report, "<td>%zu&#160;of&#160;%zu</td>", n_agreeing, fit->n_runs);
    UI_HTML(report, "</tr>\n");
}

static void about_fits(ui_report *report)
{
    if (!ui_report_first_k(report, DS_ADMIXTURE))
        return;
    UI_HTML(report, "<h3>Ancestry fits</h3>\n<div class=\"wide\"><table>\n<tr><th>K</th>"
                    "<th>Log-likelihood</th><th>Fit</th><th>Runs agreeing</th></tr>\n");
    for (size_t k = 1; k <= DS_MAX_K; k++) {
        const ds_result *result = ui_model_result(&report->model, DS_ADMIXTURE, k);
        const ds_ancestry fit = result ? ds_ancestry_of(result) : (ds_ancestry){0};
        if (result)
            add_fit(report, &fit);
    }
    UI_HTML(report,
            "</table></div>\n<p class=\"quiet\">Likelihood rises with K, so it does not choose "
            "one. Several modes mean that the bars shown are one of several solutions.</p>\n");
}

/* The caption of the residuals names the group that fits worst. */
static void about_residuals(ui_report *report)
{
    ui_state state = report->state;
    if (!ui_report_first_k(report, DS_BADMIXTURE))
        return;
    UI_HTML(report, "<h3>What the ancestries leave unexplained</h3>\n<ul>\n");
    for (state.k = 1; state.k <= DS_MAX_K; state.k++) {
        if (!ui_model_result(&report->model, DS_BADMIXTURE, state.k))
            continue;
        ui_scene scene = ui_view_scene(UI_RESIDUALS, &report->model, &state, (ui_window){0});
        UI_HTML(report, "<li><b>K=%zu</b> ", state.k);
        for (size_t i = 0; i < scene.caption.n_spans; i++)
            ds_append_markup(report->out, ui_span_text(&scene.caption, &scene.caption.spans[i]));
        UI_HTML(report, "</li>\n");
        ui_scene_free(&scene);
    }
    UI_HTML(report, "</ul>\n<p class=\"quiet\">Each is the largest mean residual of a group, and "
                    "is not tested against chance.</p>\n");
}

static void about_gaps(ui_report *report)
{
    static const ds_analysis analyses[] = {DS_PCA, DS_ADMIXTURE, DS_TREE, DS_BADMIXTURE, DS_FST};
    size_t n_gaps = 0;
    for (size_t i = 0; i < DS_COUNT(analyses); i++) {
        const bool has_any = ui_report_first_k(report, analyses[i]) > 0;
        for (size_t k = 0; k <= DS_MAX_K; k++) {
            const ds_answer *answer = &report->model.answers[analyses[i]][k];
            if (answer->state != DS_FAILED)
                continue;
            UI_HTML(report, "%s<li>%s", n_gaps++ ? "" : "<h3>Not done</h3>\n<ul>\n",
                    ds_analysis_name(analyses[i]));
            if (has_any)
                UI_HTML(report, " at K=%zu", k);
            UI_HTML(report, ": ");
            ds_append_markup(report->out, answer->message);
            UI_HTML(report, "</li>\n");
            if (!has_any)
                break;
        }
    }
    UI_HTML(report, "%s", n_gaps ? "</ul>\n" : "");
}

static void about_notes(ui_report *report)
{
    ds_text notes = {0};
    char *rest = NULL;
    ui_model_notes(&report->model, &notes);
    report->out->failed |= notes.failed;
    if (notes.length) {
        UI_HTML(report, "<h3>Notes</h3>\n<ul class=\"quiet\">\n");
        for (char *line = strtok_r(notes.bytes, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest)) {
            UI_HTML(report, "<li>");
            ds_append_markup(report->out, line);
            UI_HTML(report, "</li>\n");
        }
        UI_HTML(report, "</ul>\n");
    }
    ds_text_free(&notes);
}

void ui_report_findings(ui_report *report)
{
    static void (*const findings[])(ui_report *) = {
        about_samples,   about_markers, about_components, about_fits,
        about_residuals, about_gaps,    about_notes};
    UI_HTML(report, "<h2>Findings</h2>\n");
    for (size_t i = 0; i < DS_COUNT(findings); i++)
        findings[i](report);
}
