/* A paragraph that says only what was done, with the values that were used. */
#include "core/ancestry/ancestry.h"
#include "core/geno/saved_axes.h"
#include "core/paint/paint.h"
#include "core/pca/pca.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "ui/report/sections.h"

#include <math.h>

static void on_filters(ui_report *report)
{
    const ds_scope *scope = report->model.scope;
    if (!ui_report_result(report, DS_QC))
        return;
    const ds_qc qc = ds_qc_of(ui_report_result(report, DS_QC));
    const ds_roles roles = ui_model_roles(&report->model);
    UI_HTML(report, "The data were %s samples at %s autosomal biallelic SNPs. ",
            ds_count(qc.n_samples).text, ds_count(qc.n_markers).text);
    if (scope->options.no_qc) {
        UI_HTML(report, "No sample or SNP was filtered or pruned. ");
        return;
    }
    UI_HTML(report, "Samples with a call rate under %.4g", qc.used.sample_call_rate);
    bool haploids = false;
    for (size_t row = 0; row < roles.n_samples; row++)
        haploids |= roles.role[row] == DS_PSEUDO_HAPLOID;
    UI_HTML(report, "%s were not used for fitting. ", haploids ? ", and pseudo-haploids," : "");
    if (ui_report_result(report, DS_KINSHIP)) {
        size_t n_kin = 0;
        for (size_t row = 0; row < roles.n_samples; row++)
            n_kin += roles.role[row] == DS_RELATIVE || roles.role[row] == DS_DUPLICATE;
        UI_HTML(report,
                "Kinship was estimated with KING-robust (Manichaikul et al. 2010), and %s %s set "
                "aside as duplicates or relatives of the second degree or closer (kinship above "
                "0.0884). ",
                ds_count(n_kin).text, n_kin == 1 ? "sample was" : "samples were");
    }
    UI_HTML(report,
            "This left %s samples to fit. Polymorphic SNPs with a call rate of at least %.4g and a "
            "minor allele frequency of at least %.4g%s were kept (%s). ",
            ds_count(roles.n_fitted).text, qc.used.marker_call_rate, qc.used.maf,
            isnan(scope->options.maf) ? ", with that allele seen at least twice," : "",
            ds_count(qc.n_passed).text);
}

static void on_pruning(ui_report *report)
{
    const ds_result *result = ui_report_result(report, DS_PRUNE);
    if (!result || report->model.scope->options.no_qc)
        return;
    const ds_pruned pruned = ds_pruned_of(result);
    const ds_count_text left = ds_count(pruned.n_markers);
    if (pruned.gap > 0)
        UI_HTML(report, "Thinning to one SNP in %.0f kb left %s. ", pruned.gap / 1000, left.text);
    else if (!isnan(pruned.r2))
        UI_HTML(report, "Pruning at r² above %.4g, in windows of 50 SNPs moved by 5, left %s. ",
                pruned.r2, left.text);
    else if (report->model.scope->options.ld_r2 == 1)
        UI_HTML(report, "They were not pruned. ");
    else
        UI_HTML(report, "Of these, the %s that pruning had kept in all the samples were used. ",
                left.text);
}

static void say_imported(ui_report *report, const char *what, const char *name)
{
    UI_HTML(report, "%s were imported from ", what);
    ds_append_markup(report->out, name);
    UI_HTML(report, ". ");
}

static void on_pca(ui_report *report)
{
    const ds_result *result = ui_report_result(report, DS_PCA);
    const ds_roles roles = ui_model_roles(&report->model);
    if (result && ui_model_imported(&report->model, DS_PCA, 0))
        say_imported(report, "Principal components", report->model.scope->data->imports.pca.name);
    else if (result)
        UI_HTML(report,
                "The first %zu principal components were computed with the normalisation of "
                "Patterson et al. (2006), without removing outliers%s. ",
                ds_pca_of(result).n_axes,
                roles.n_fitted < roles.n_samples
                    ? "; the other samples were projected by least squares, with a correction for "
                      "shrinkage (Lee, Zou and Wright 2010)"
                    : "");
}

/* Appends `before` and the values of K, if any were imported, or any fitted. */
static bool list_ks(ui_report *report, const char *before, bool imported)
{
    size_t n = 0;
    for (size_t k = 1; k <= DS_MAX_K; k++)
        if (ui_model_result(&report->model, DS_ADMIXTURE, k) &&
            ui_model_imported(&report->model, DS_ADMIXTURE, k) == imported)
            UI_HTML(report, "%s%zu", n++ ? ", " : before, k);
    return n > 0;
}

static void on_admixture(ui_report *report)
{
    const ds_options *options = &report->model.scope->options;
    if (list_ks(report, "Ancestry proportions at K = ", true))
        UI_HTML(report, " were imported, and their columns aligned. ");
    if (list_ks(report, "The admixture model of Alexander et al. (2009) was fitted at K = ", false))
        UI_HTML(report, ", with %zu run%s at each (seed %zu)%s. ", options->runs,
                options->runs == 1 ? "" : "s", options->seed,
                options->runs == 1 ? ""
                                   : "; the likeliest run is shown, and runs more similar than "
                                     "0.97 (Behr et al. 2016) count as one mode");
}

static void on_placing(ui_report *report)
{
    const ds_scope *scope = report->model.scope;
    const ds_saved_axes *saved = scope->data->imports.saved;
    UI_HTML(report, "No sample was fitted. All were placed on the saved reference ");
    ds_append_markup(report->out, saved->name);
    UI_HTML(report, " (%s samples), by the %s of its %s SNPs whose sites and alleles matched. ",
            ds_count(saved->n_fitted).text, ds_count(saved->n_markers).text,
            ds_count(saved->n_in_file).text);
    if (ui_report_result(report, DS_PCA))
        UI_HTML(report, "They were projected on its principal components by least squares%s. ",
                scope->options.no_stretch
                    ? ""
                    : ", with a correction for shrinkage (Lee, Zou and Wright 2010)");
    if (list_ks(report, "Ancestry proportions at K = ", false))
        UI_HTML(report, " were fitted to its ancestral frequencies, with the model of Alexander et "
                        "al. (2009). ");
}

static void on_residuals(ui_report *report)
{
    const ds_scope *scope = report->model.scope;
    const size_t k = report->state.k;
    const ds_result *result = ui_model_result(&report->model, DS_BADMIXTURE, k);
    if (!result)
        return;
    const ds_palettes palettes = ds_palettes_of(result);
    if (ui_model_imported(&report->model, DS_BADMIXTURE, k))
        say_imported(report, "Chunk counts", scope->data->imports.chunks.name);
    else
        UI_HTML(report,
                "Samples were painted on all SNPs with the unlinked model of Lawson et al. (2012), "
                "at a miscopying rate of %.4g%s. ",
                palettes.mu, isnan(scope->options.mu) ? " (Watterson's estimate)" : "");
    UI_HTML(report,
            "Palettes were compared with those that the ancestries predict, by badMIXTURE's "
            "method (Lawson, van Dorp and Falush 2018), %s its correction for drift; at K = %zu "
            "the donors were %zu %s. ",
            scope->options.drift_correction ? "with" : "without", k, palettes.n_groups,
            palettes.from_tree ? "clusters of the tree" : "groups");
}

static void add_options(ui_report *report)
{
    UI_HTML(report, "<p class=\"quiet\">Options:");
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        UI_HTML(report, "%s <code>%s=", option > ds_option_table ? "," : "", option->name);
        ds_option_format(option, &report->model.scope->options, report->out);
        UI_HTML(report, "</code>");
    }
    UI_HTML(report, "</p>\n");
}

void ui_report_methods(ui_report *report)
{
    UI_HTML(report, "<h2>Methods</h2>\n<p>Population structure was analysed with demescope %s. ",
            DS_VERSION);
    if (report->model.scope->data->imports.saved) {
        on_placing(report);
    } else {
        on_filters(report);
        on_pruning(report);
        on_pca(report);
        on_admixture(report);
    }
    if (ui_report_result(report, DS_TREE))
        UI_HTML(report, "Samples were clustered by Ward's method on allele-sharing distances (Gao "
                        "and Starmer 2008). ");
    on_residuals(report);
    if (ui_report_result(report, DS_FST))
        UI_HTML(report, "Fst is Hudson's ratio of sums over all SNPs, without duplicate samples, "
                        "with standard errors from a block jackknife.");
    UI_HTML(report, "</p>\n");
    add_options(report);
}
