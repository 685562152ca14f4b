#include "core/report/tables.h"

#include "core/ancestry/ancestry.h"
#include "core/cluster/distance.h"
#include "core/cluster/tree.h"
#include "core/findings/findings.h"
#include "core/fstats/fst.h"
#include "core/paint/badmixture.h"
#include "core/pca/pca.h"
#include "core/qc/hardy.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "core/qc/relations.h"

#include <math.h>
#include <stdlib.h>

static void put_header(ds_writer *writer, const char *names)
{
    ds_put_names(writer, names);
    ds_end_row(writer);
}

static void put_sample(ds_writer *writer, const ds_scope *scope, size_t row)
{
    ds_put_text(writer, ds_scope_id(scope, row));
    ds_put_text(writer, ds_factor_label(&scope->pops, row));
}

/* The cells id, chrom and pos. */
static void put_marker(ds_writer *writer, const ds_markers *markers, size_t marker)
{
    ds_put_text(writer, ds_strings_at(&markers->ids, marker));
    ds_put_text(writer, markers->chroms.at[markers->at[marker].chrom]);
    ds_put_whole(writer, (uint64_t)markers->at[marker].position);
}

static void put_allele(ds_writer *writer, char allele)
{
    ds_put_text(writer, allele ? (char[]){allele, '\0'} : NULL);
}

static void end_row_with(ds_writer *writer, void (*put)(ds_writer *, double), const double *values,
                         size_t n)
{
    for (size_t i = 0; i < n; i++)
        put(writer, values[i]);
    ds_end_row(writer);
}

/* Ends the header, then gives each sample its row of `values`. */
static void put_sample_rows(ds_writer *writer, const ds_scope *scope,
                            void (*put)(ds_writer *, double), const double *values, size_t n_cols)
{
    ds_end_row(writer);
    for (size_t i = 0; i < scope->n_samples; i++) {
        put_sample(writer, scope, i);
        end_row_with(writer, put, values + i * n_cols, n_cols);
    }
}

void ds_write_samples(ds_writer *writer, const ds_scope *scope, const ds_result *qc,
                      const ds_result *roles)
{
    put_header(writer, "id pop call_rate heterozygosity ploidy status reason inbreeding");
    for (size_t i = 0; !qc && i < scope->n_samples; i++) {
        put_sample(writer, scope, i);
        ds_put_names(writer, "NA NA NA NA");
        ds_put_text(writer, "no genotypes");
        ds_put_names(writer, "NA");
        ds_end_row(writer);
    }
    if (!qc)
        return;
    const ds_qc quality = ds_qc_of(qc);
    const ds_roles panel = ds_roles_of(roles);
    const double *inbreeding = ds_hardy_of(qc).inbreeding;
    ds_text reason = {0};
    for (size_t i = 0; i < scope->n_samples; i++) {
        ds_text_clear(&reason);
        ds_text_printf(&reason, "%s", ds_role_reason(panel.role[i]));
        if (panel.relative[i] >= 0)
            ds_text_printf(&reason, " %s", ds_scope_id(scope, (size_t)panel.relative[i]));
        writer->text.failed |= reason.failed;
        put_sample(writer, scope, i);
        ds_put_fixed(writer, quality.call_rate[i]);
        ds_put_fixed(writer, quality.heterozygosity[i]);
        ds_put_whole(writer, quality.ploidy[i]);
        ds_put_names(writer, ds_role_status(panel.role[i]));
        ds_put_text(writer, reason.length ? reason.bytes : NULL);
        ds_put_fixed(writer, inbreeding ? inbreeding[i] : NAN);
        ds_end_row(writer);
    }
    ds_text_free(&reason);
}

void ds_write_markers(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_qc qc = ds_qc_of(result);
    const ds_hardy hardy = ds_hardy_of(result);
    const ds_markers *markers = &scope->data->markers;
    put_header(writer, "id chrom pos allele freq call_rate hwe_p status heterozygosity");
    for (size_t j = 0; j < qc.n_markers; j++) {
        put_marker(writer, markers, j);
        put_allele(writer, markers->at[j].counted);
        ds_put_fixed(writer, qc.frequency[j]);
        ds_put_fixed(writer, qc.marker_call_rate[j]);
        ds_put_number(writer, hardy.p[j]);
        ds_put_names(writer, ds_marker_status_name(qc.marker_status[j]));
        ds_put_fixed(writer, hardy.marker_heterozygosity[j]);
        ds_end_row(writer);
    }
}

void ds_write_pruned(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_pruned pruned = ds_pruned_of(result);
    for (size_t j = 0; j < pruned.n_markers; j++) {
        ds_put_text(writer, ds_strings_at(&scope->data->markers.ids, pruned.markers[j]));
        ds_end_row(writer);
    }
}

void ds_write_kinship(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_kinship kin = ds_kinship_of(result);
    const ds_relations relations = ds_relations_of(result);
    put_header(writer, "id1 id2 kinship ibs0 degree relation z0 z1 z2 pi_hat snps method family");
    for (size_t i = 0; i < kin.n_pairs; i++) {
        ds_put_text(writer, ds_scope_id(scope, kin.pairs[2 * i]));
        ds_put_text(writer, ds_scope_id(scope, kin.pairs[2 * i + 1]));
        ds_put_number(writer, kin.kinship[i]);
        ds_put_number(writer, kin.ibs0[i]);
        ds_put_whole(writer, ds_kinship_degree(kin.kinship[i]));
        ds_put_text(writer, ds_relation_name(relations.relation[i]));
        for (size_t z = 0; z < 3; z++)
            ds_put_fixed(writer, relations.ibd[3 * i + z]);
        ds_put_fixed(writer, ds_pi_hat(relations.ibd + 3 * i));
        ds_put_whole(writer, kin.shared[i]);
        ds_put_names(writer, kin.from_mismatch[i] ? "mismatch" : "king");
        const int32_t family = relations.family[kin.pairs[2 * i]];
        ds_put_number(writer, family >= 0 && family == relations.family[kin.pairs[2 * i + 1]]
                                  ? family + 1.0
                                  : NAN);
        ds_end_row(writer);
    }
}

void ds_write_scores(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_pca pca = ds_pca_of(result);
    ds_put_names(writer, "id pop");
    ds_put_series(writer, "PC", 1, pca.n_axes);
    put_sample_rows(writer, scope, ds_put_number, pca.scores, pca.n_axes);
}

/* Names are exactly as read, since PLINK knows no quoting. It takes family 0 for none. */
void ds_write_covariates(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_samples *samples = &scope->data->samples;
    const ds_pca pca = ds_pca_of(result);
    ds_put_names(writer, "#FID IID");
    ds_put_series(writer, "PC", 1, pca.n_axes);
    ds_end_row(writer);
    for (size_t i = 0; i < scope->n_samples; i++) {
        const uint32_t sample = scope->samples[i];
        ds_text_append_plain(&writer->text,
                             samples->fids.n ? ds_strings_at(&samples->fids, sample) : "0");
        ds_text_append(&writer->text, "\t", 1);
        ds_text_append_plain(&writer->text, ds_sample_iid(samples, sample));
        writer->in_row = true;
        end_row_with(writer, ds_put_number, pca.scores + i * pca.n_axes, pca.n_axes);
    }
}

void ds_write_mds(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_pca mds = ds_pca_of(result);
    ds_put_names(writer, "id pop");
    ds_put_series(writer, "C", 1, mds.n_axes);
    put_sample_rows(writer, scope, ds_put_number, mds.scores, mds.n_axes);
}

void ds_write_loadings(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_pca_model model = ds_pca_model_of(result);
    ds_put_names(writer, "id chrom pos allele");
    ds_put_series(writer, "PC", 1, model.axes.n_axes);
    ds_end_row(writer);
    for (size_t j = 0; j < model.n_markers; j++) {
        put_marker(writer, &scope->data->markers, model.markers[j]);
        put_allele(writer, scope->data->markers.at[model.markers[j]].counted);
        for (size_t a = 0; a < model.axes.n_axes; a++)
            ds_put_fixed(writer, model.axes.loadings[j * model.axes.n_axes + a] *
                                     sqrt((double)model.n_markers));
        ds_end_row(writer);
    }
}

void ds_write_distances(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const float *triangle = ds_distances_of(result);
    ds_put_names(writer, "id pop");
    for (size_t j = 0; j < scope->n_samples; j++)
        ds_put_text(writer, ds_scope_id(scope, j));
    ds_end_row(writer);
    for (size_t i = 0; i < scope->n_samples; i++) {
        put_sample(writer, scope, i);
        for (size_t j = 0; j < scope->n_samples; j++)
            ds_put_fixed(writer, i == j ? 0 : triangle[ds_pair_index(i, j)]);
        ds_end_row(writer);
    }
}

void ds_write_findings(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    (void)scope;
    put_header(writer, "kind k subject statistic z message pc");
    for (size_t i = 0; i < ds_findings_count(result); i++) {
        const ds_finding finding = ds_finding_at(result, i);
        ds_put_names(writer, finding.kind);
        ds_put_number(writer, finding.k ? (double)finding.k : NAN);
        ds_put_text(writer, finding.subject);
        ds_put_number(writer, finding.statistic);
        ds_put_number(writer, finding.z);
        ds_put_text(writer, finding.message);
        ds_put_number(writer, finding.axis ? (double)finding.axis : NAN);
        ds_end_row(writer);
    }
}

void ds_write_eigenvalues(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    (void)scope;
    const ds_pca pca = ds_pca_of(result);
    put_header(writer, "pc eigenvalue explained tw p");
    for (size_t a = 0; a < pca.n_axes; a++) {
        const double row[] = {pca.eigenvalues[a], pca.explained[a], pca.tw[a], pca.p[a]};
        ds_put_whole(writer, a + 1);
        end_row_with(writer, ds_put_number, row, DS_COUNT(row));
    }
}

void ds_write_q(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_ancestry fit = ds_ancestry_of(result);
    writer->separator = ' ';
    for (size_t i = 0; i < scope->n_samples; i++)
        end_row_with(writer, ds_put_fixed, fit.q + i * fit.k, fit.k);
}

/* ADMIXTURE gives the frequency of the second allele of a .bim, the one that is not counted. */
void ds_write_p(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    (void)scope;
    const ds_ancestry fit = ds_ancestry_of(result);
    writer->separator = ' ';
    for (size_t j = 0; j < fit.n_markers; j++) {
        for (size_t c = 0; c < fit.k; c++)
            ds_put_fixed(writer, 1.0 - fit.p[j * fit.k + c]);
        ds_end_row(writer);
    }
}

void ds_write_p_markers(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_ancestry fit = ds_ancestry_of(result);
    const ds_markers *markers = &scope->data->markers;
    put_header(writer, "id chrom pos allele other");
    for (size_t j = 0; j < fit.n_markers; j++) {
        put_marker(writer, markers, fit.markers[j]);
        put_allele(writer, markers->at[fit.markers[j]].other);
        put_allele(writer, markers->at[fit.markers[j]].counted);
        ds_end_row(writer);
    }
}

void ds_write_ancestry(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_ancestry fit = ds_ancestry_of(result);
    ds_put_names(writer, "id pop");
    ds_put_series(writer, "q", 1, fit.k);
    put_sample_rows(writer, scope, ds_put_fixed, fit.q, fit.k);
}

void ds_write_runs(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_ancestry fit = ds_ancestry_of(result);
    for (size_t run = 0; run < fit.n_runs; run++) {
        const ds_imported_run *source = ds_imported_run_at(&scope->data->imports, fit.k, run);
        ds_put_whole(writer, fit.k);
        ds_put_whole(writer, run + 1);
        ds_put_fixed(writer, fit.run_loglik[run]);
        ds_put_names(writer, source ? "NA" : fit.run_converged[run] ? "true" : "false");
        ds_put_whole(writer, fit.run_mode[run] + 1);
        ds_put_text(writer, NULL);
        ds_put_names(writer, run == fit.best_run ? "true" : "false");
        ds_put_text(writer, source ? source->name : NULL);
        ds_end_row(writer);
    }
}

void ds_write_cuts(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_tree tree = ds_tree_of(result);
    const size_t n = tree.n_samples, most = ds_min(n, DS_MAX_K);
    int32_t *clusters = ds_alloc((most + 1) * n, sizeof *clusters);
    if (!clusters) {
        writer->text.failed = true;
        return;
    }
    for (size_t k = 2; k <= most; k++)
        ds_tree_cut(&tree, k, clusters + k * n);
    ds_put_names(writer, "id pop");
    ds_put_series(writer, "k", 2, most);
    ds_end_row(writer);
    for (size_t i = 0; i < n; i++) {
        put_sample(writer, scope, i);
        for (size_t k = 2; k <= most; k++)
            ds_put_whole(writer, (uint64_t)clusters[k * n + i] + 1);
        ds_end_row(writer);
    }
    free(clusters);
}

void ds_write_chunk_counts(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_painting painting = ds_painting_of(result);
    const size_t n = painting.n_samples;
    writer->separator = ' ';
    ds_put_names(writer, "Recipient");
    for (size_t i = 0; i < n; i++)
        ds_put_text(writer, ds_scope_id(scope, i));
    ds_end_row(writer);
    for (size_t i = 0; i < n; i++) {
        ds_put_text(writer, ds_scope_id(scope, i));
        end_row_with(writer, ds_put_fixed, painting.chunks + i * n, n);
    }
}

static void put_donor_groups(ds_writer *writer, const ds_result *result)
{
    const ds_palettes palettes = ds_palettes_of(result);
    for (size_t g = 0; g < palettes.n_groups; g++)
        ds_put_text(writer, ds_palettes_name(&palettes, g));
}

void ds_write_residuals(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_badmixture fit = ds_badmixture_of(result);
    ds_put_names(writer, "id pop");
    put_donor_groups(writer, result);
    put_sample_rows(writer, scope, ds_put_number, fit.residuals, fit.n_groups);
}

void ds_write_ancestral_palettes(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    (void)scope;
    const ds_badmixture fit = ds_badmixture_of(result);
    ds_put_names(writer, "ancestry");
    put_donor_groups(writer, result);
    ds_end_row(writer);
    for (size_t c = 0; c < fit.k; c++) {
        ds_put_series(writer, "q", c + 1, c + 1);
        end_row_with(writer, ds_put_number, fit.ancestral + c * fit.n_groups, fit.n_groups);
    }
}

void ds_write_fst(ds_writer *writer, const ds_scope *scope, const ds_result *result)
{
    const ds_fst fst = ds_fst_of(result);
    put_header(writer, "a b f2 fst se snps");
    for (size_t a = 0; a < fst.n_pops; a++) {
        for (size_t b = a + 1; b < fst.n_pops; b++) {
            const size_t at = a * fst.n_pops + b;
            const double row[] = {fst.f2[at], fst.fst[at], fst.se[at], fst.snps[at]};
            ds_put_text(writer, scope->pops.levels.at[a]);
            ds_put_text(writer, scope->pops.levels.at[b]);
            end_row_with(writer, ds_put_number, row, DS_COUNT(row));
        }
    }
}
