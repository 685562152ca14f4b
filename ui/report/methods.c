/* A paragraph that says only what was done, with the values that were used. */
#include "core/ancestry/ancestry.h"
#include "core/geno/saved_axes.h"
#include "core/paint/paint.h"
#include "core/pca/pca.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "ui/report/sections.h"

#include <math.h>
#include <string.h>

static size_t count_role(const ui_report *report, ds_role role)
{
    const ds_roles roles = ui_model_roles(&report->model);
    size_t n = 0;
    for (size_t row = 0; row < roles.n_samples; row++)
        n += roles.role[row] == role;
    return n;
}

static size_t count_markers(const ds_qc *qc, ds_marker_status status)
{
    size_t n = 0;
    for (size_t j = 0; j < qc->n_markers; j++)
        n += qc->marker_status[j] == status;
    return n;
}

static void on_kinship(ui_report *report, const ds_qc *qc)
{
    if (!ui_report_result(report, DS_KINSHIP))
        return;
    const size_t n_kin = count_role(report, DS_RELATIVE) + count_role(report, DS_DUPLICATE);
    const bool diploids = memchr(qc->ploidy, 2, qc->n_samples);
    UI_HTML(report, "Kinship was estimated %s",
            diploids ? "with KING-robust (Manichaikul et al. 2010)" : "");
    if (memchr(qc->ploidy, 1, qc->n_samples))
        UI_HTML(report, "%sfrom mismatch rates against those of unrelated samples",
                diploids ? " or, for pairs with a haploid, " : "");
    UI_HTML(report,
            ", and %s %s set aside as duplicates or relatives of the second degree or closer "
            "(kinship above 0.0884). ",
            ds_count(n_kin).text, n_kin == 1 ? "sample was" : "samples were");
}

static void on_markers(ui_report *report, const ds_qc *qc)
{
    const ds_options *options = &report->model.scope->options;
    if (qc->is_sparse && isnan(options->maf))
        UI_HTML(report, "SNPs needed a call rate of at least %.4g. ", qc->used.marker_call_rate);
    else
        UI_HTML(report,
                "SNPs had to be polymorphic, with a call rate of at least %.4g and a minor allele "
                "frequency of at least %.4g%s. ",
                qc->used.marker_call_rate, qc->used.maf,
                isnan(options->maf) ? ", with that allele seen at least twice" : "");
    const size_t n_failed = count_markers(qc, DS_MARKER_EXCESS_HETS);
    if (options->hwe != 0 && memchr(qc->ploidy, 2, qc->n_samples))
        UI_HTML(report,
                "The exact Hardy-Weinberg test (Wigginton et al. 2005) removed %s for an excess of "
                "heterozygotes (p under %.4g%s). ",
                n_failed ? ds_count(n_failed).text : "none",
                isnan(options->hwe) ? 1e-6 : options->hwe,
                isnan(options->hwe) && !n_failed ? ", unless over 2% fail" : "");
    if (options->one_per_locus)
        UI_HTML(report, "Keeping the best-called SNP of each locus removed %s. ",
                ds_count(count_markers(qc, DS_MARKER_SAME_LOCUS)).text);
    UI_HTML(report, "%s SNPs passed. ", ds_count(qc->n_passed).text);
}

static void on_filters(ui_report *report)
{
    const ds_scope *scope = report->model.scope;
    if (!ui_report_result(report, DS_QC))
        return;
    const ds_qc qc = ds_qc_of(ui_report_result(report, DS_QC));
    UI_HTML(report, "The data were %s samples at %s autosomal biallelic SNPs. ",
            ds_count(qc.n_samples).text, ds_count(qc.n_markers).text);
    if (scope->is_reference)
        UI_HTML(report, "Only a reference of %s samples could be fitted. ",
                ds_count(ui_model_reference_size(&report->model)).text);
    if (scope->options.no_qc) {
        UI_HTML(report, "No sample or SNP was filtered for quality, or pruned. ");
        return;
    }
    if (qc.is_sparse)
        UI_HTML(report, "Calls were too sparse to give allele frequencies, so no sample was set "
                        "aside for its call rate. ");
    else
        UI_HTML(report, "Samples with a call rate under %.4g%s were not used for fitting. ",
                qc.used.sample_call_rate,
                count_role(report, DS_PSEUDO_HAPLOID) ? ", and pseudo-haploids," : "");
    on_kinship(report, &qc);
    UI_HTML(report, "This left %s samples to fit. ",
            ds_count(count_role(report, DS_FITTED) + count_role(report, DS_OUTLIER)).text);
    on_markers(report, &qc);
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
    else if (report->model.scope->options.ld_r2 == 1 ||
             (ui_model_is_sparse(&report->model) && isnan(report->model.scope->options.ld_r2)))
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

static void on_outliers(ui_report *report)
{
    const size_t rounds = report->model.scope->options.outliers;
    if (rounds && ui_report_result(report, DS_PANEL))
        UI_HTML(report,
                "In up to %zu round%s, samples beyond six standard deviations on any of ten "
                "components were set aside as outliers (%s in all). ",
                rounds, rounds == 1 ? "" : "s", ds_count(count_role(report, DS_OUTLIER)).text);
    else if (ui_report_result(report, DS_PCA) && !ui_model_imported(&report->model, DS_PCA, 0))
        UI_HTML(report, "No outliers were removed. ");
}

static void on_pca(ui_report *report)
{
    const ds_scope *scope = report->model.scope;
    const ds_result *result = ui_report_result(report, DS_PCA);
    const ds_roles roles = ui_model_roles(&report->model);
    if (!result)
        return;
    if (ui_model_imported(&report->model, DS_PCA, 0)) {
        say_imported(report, "Principal components", scope->data->imports.pca.name);
        return;
    }
    const ds_pca pca = ds_pca_of(result);
    UI_HTML(report, "The first %zu principal components were computed ", pca.n_axes);
    if (ui_model_is_sparse(&report->model)) {
        UI_HTML(report, "by classical scaling of pairwise mismatch rates. ");
        return;
    }
    UI_HTML(report, "with the normalisation%s of Patterson et al. (2006)",
            isnan(pca.p[0]) ? "" : " and Tracy-Widom tests");
    if (roles.n_fitted < roles.n_samples)
        UI_HTML(report, "; the other samples were projected by least squares, %s",
                scope->options.no_stretch
                    ? "without a correction for shrinkage"
                    : "with a correction for shrinkage (Lee, Zou and Wright 2010)");
    UI_HTML(report, ". ");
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
        on_outliers(report);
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
