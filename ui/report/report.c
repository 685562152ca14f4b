#include "ui/report/report.h"

#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "ui/export/export.h"
#include "ui/report/sections.h"

#include <string.h>

static const char STYLE[] =
    "body{font:16px/1.55 system-ui,-apple-system,'Segoe UI',Arial,sans-serif;color:#1c2026;"
    "background:#fff;max-width:58rem;margin:0 auto;padding:2rem 1rem 3rem;overflow-wrap:anywhere}"
    "h1{font-size:1.9rem;line-height:1.2;margin:0}"
    "h2{font-size:1.3rem;margin:2.4rem 0 .8rem;padding-bottom:.3rem;border-bottom:1px solid "
    "#d8dce2}"
    "h3{font-size:1rem;margin:1.4rem 0 .3rem}p,ul{margin:.4rem 0}ul{padding-left:1.3rem}"
    ".quiet,figcaption,dt{color:#5b6470;font-size:.9rem}.warn{color:#a84a00;font-weight:600}"
    "dl{display:grid;grid-template-columns:repeat(auto-fit,minmax(8rem,1fr));gap:.6rem;"
    "margin:1.4rem 0 .8rem}dl div{background:#f3f5f8;border-radius:6px;padding:.6rem .8rem}"
    "dd{margin:0;font-size:1.4rem;font-weight:600}"
    "figure{margin:0}img{display:block;width:100%;height:auto;margin-bottom:.6rem}"
    ".wide{overflow-x:auto}table{border-collapse:collapse;font-size:.88rem;margin:.4rem 0;"
    "font-variant-numeric:tabular-nums;overflow-wrap:normal}"
    "th,td{padding:.25rem .9rem .25rem 0;text-align:left;vertical-align:top;"
    "border-bottom:1px solid #e6e9ed}"
    ".fst th,.fst td{border:1px solid #fff;padding:.25rem .45rem}.fst td{text-align:right}"
    ".fst thead th{writing-mode:vertical-rl;rotate:180deg;vertical-align:middle;white-space:nowrap}"
    "summary{cursor:pointer;color:#1d5fa8}code{font-size:.88em}"
    "@media print{figure{break-inside:avoid}h2,h3{break-after:avoid}}";

static void add_head(ui_report *report, const char *name)
{
    UI_HTML(report, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                    "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\"/>\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                    "img-src data:; style-src 'unsafe-inline'\"/>\n<title>");
    ds_append_markup(report->out, name);
    UI_HTML(report, ": population structure</title>\n<style>%s</style>\n</head>\n<body>\n<h1>",
            STYLE);
    ds_append_markup(report->out, name);
    UI_HTML(report,
            "</h1>\n<p class=\"quiet\">Population structure, by demescope " DS_VERSION "</p>\n");
}

static void add_count(ui_report *report, const char *name, size_t count)
{
    UI_HTML(report, "<div><dt>%s</dt><dd>%s</dd></div>\n", name, ds_count(count).text);
}

static void add_data(ui_report *report, const ds_scope *scope)
{
    const ds_result *qc = ui_report_result(report, DS_QC);
    const ds_result *pruned = ui_report_result(report, DS_PRUNE);
    UI_HTML(report, "<dl>\n");
    add_count(report, "Samples", scope->n_samples);
    add_count(report, "Populations", scope->pops.levels.n);
    if (qc) {
        const double calls = (double)scope->n_samples * (double)scope->data->markers.n;
        add_count(report, "Samples fitted", ui_model_roles(&report->model).n_fitted);
        add_count(report, "SNPs read", scope->data->markers.n);
        if (pruned && !scope->data->imports.saved)
            add_count(report, "SNPs fitted", ds_pruned_of(pruned).n_markers);
        UI_HTML(report, "<div><dt>Missing calls</dt><dd>%.2f%%</dd></div>\n",
                100 * ds_qc_of(qc).missing_calls / calls);
    }
    UI_HTML(report, "</dl>\n<p class=\"quiet\">");
    if (scope->n_samples < scope->data->samples.n)
        UI_HTML(report, "A subset of the %s samples read. ", ds_count(scope->data->samples.n).text);
    const ds_strings *files = &scope->data->files;
    const size_t n_named = files->n > 10 ? 8 : files->n;
    for (size_t i = 0; i < n_named; i++) {
        const char *path = ds_strings_at(files, i);
        UI_HTML(report, i ? ", " : "From ");
        ds_append_markup(report->out, ds_base_name(path));
    }
    if (n_named < files->n)
        UI_HTML(report, " and %zu more files", files->n - n_named);
    UI_HTML(report, ". The command and checksums are in run.json.</p>\n");
}

static const struct {
    ui_view_id view;
    const char *title, *caption;
} figures[] = {
    {UI_PCA, "Principal components",
     "Each point is a sample; open symbols were projected on axes fitted without them. Groups that "
     "overlap here may part on later components. A group between two others may be admixed or just "
     "less drifted, and large groups pull the axes their way."},
    {UI_SCREE, "Scree plot",
     "Each component's share of the variance. Those after the bars level off are mostly noise."},
    {UI_ADMIXTURE, "Admixture",
     "Each bar divides a sample among K ancestries, which keep their colours from one K to the "
     "next. Ancestries are a model's summary: drift, an unsampled source and real admixture can "
     "give the same bars."},
    {UI_TREE_VIEW, "Tree",
     "Ward's clustering of the samples, cut at the dashed line. It is no history, and finds "
     "clusters even along a cline."},
    {UI_RESIDUALS, "Residuals",
     "A sample's palette is what it copies from each donor group, in rows. The residuals are what "
     "mixing the K ancestral palettes leaves unexplained. Their scale follows the data, so speckle "
     "is noise: look for blocks. A group that copies too much from itself has drifted, or has a "
     "source that was not sampled."},
};

/* As an image, an SVG keeps its IDs to itself. */
static void add_figure(ui_report *report, size_t index, const ui_figure *figure)
{
    ds_text svg = {0};
    ds_task task = {0};
    UI_HTML(report, "<h2>%s</h2>\n<figure>", figures[index].title);
    if (ui_figure_draw(figure, UI_SVG, (ui_figure_size){0}, &svg, &task) == DS_OK) {
        UI_HTML(report, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,", figures[index].title);
        ds_append_base64(report->out, svg.bytes, svg.length);
        UI_HTML(report, "\"/>\n");
    } else {
        UI_HTML(report, "<p class=\"warn\">");
        ds_append_markup(report->out, task.message);
        UI_HTML(report, "</p>\n");
    }
    UI_HTML(report, "<figcaption>%s</figcaption></figure>\n", figures[index].caption);
    ds_text_free(&svg);
    ds_text_free(&task.notes);
}

void ui_report_write(ds_study *study, const ds_scope *scope, ds_text *out)
{
    ui_report report = {.state = ui_first_state(scope), .out = out};
    ui_model_refresh(&report.model, study, scope, report.state.runs);
    const size_t first_k = ui_report_first_k(&report, DS_BADMIXTURE);
    if (first_k && !ui_model_result(&report.model, DS_BADMIXTURE, report.state.k))
        report.state.k = first_k;
    add_head(&report, scope->data->name);
    add_data(&report, scope);
    ui_report_findings(&report);
    for (size_t i = 0; i < DS_COUNT(figures); i++) {
        ui_figure figure;
        report.state.view = figures[i].view;
        ui_view_figure(&report.model, &report.state, &figure);
        if (figure.n_parts)
            add_figure(&report, i, &figure);
        ui_figure_free(&figure);
    }
    ui_report_fst(&report);
    ui_report_methods(&report);
    UI_HTML(&report, "</body>\n</html>\n");
    ui_model_free(&report.model);
}
