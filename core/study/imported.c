#include "core/study/imported.h"

#include "core/ancestry/ancestry.h"
#include "core/geno/saved_axes.h"
#include "core/pca/pca.h"
#include "core/study/rows/rows.h"

#include <math.h>
#include <string.h>

_Static_assert((int)DS_MAX_IMPORTED_K <= (int)DS_MAX_K &&
                   (int)DS_MAX_IMPORTED_RUNS <= (int)DS_MAX_RUNS,
               "the graph takes whatever was imported");

/* The scope's rows of a table that has one for each sample of the data. */
static double *rows_of(const ds_job *job, const double *table, size_t width)
{
    double *rows = DS_NEW(job->arena, double, job->scope->n_samples *width);
    for (size_t i = 0; rows && i < job->scope->n_samples; i++)
        memcpy(rows + i * width, table + job->scope->samples[i] * width, width * sizeof *rows);
    return rows;
}

/* Ancestry */

static void list_run(const ds_scope *scope, ds_request request, ds_spans *content)
{
    const ds_dataset *data = scope->data;
    const ds_imported_run *run = ds_imported_run_at(&data->imports, request.k, request.run);
    *content = (ds_spans){{{run->q, data->samples.n * run->k * sizeof *run->q},
                           {&run->ln_prob, sizeof run->ln_prob},
                           {run->p, run->p ? data->markers.n * run->k * sizeof *run->p : 0}}};
}

static ds_status take_run(const ds_job *job)
{
    const ds_dataset *data = job->scope->data;
    const ds_imported_run *run =
        ds_imported_run_at(&data->imports, job->request.k, job->request.run);
    const size_t n_markers = run->p ? data->markers.n : 0;
    uint32_t *markers = DS_NEW(job->arena, uint32_t, n_markers + 1);
    const double *q = rows_of(job, run->q, run->k);
    if (job->arena->failed)
        return ds_no_memory(job->task, "imported results");
    for (size_t j = 0; j < n_markers; j++)
        markers[j] = (uint32_t)j;
    ds_ancestry_add(job->out,
                    &(ds_ancestry){job->scope->n_samples, run->k, q, run->ln_prob,
                                   .converged = true, .imported = true, .n_markers = n_markers,
                                   .markers = markers, .p = run->p});
    return DS_OK;
}

/* Components */

static void list_pca(const ds_scope *scope, ds_request request, ds_spans *content)
{
    (void)request;
    const ds_imported_pca *pca = &scope->data->imports.pca;
    const size_t row = pca->n_axes * sizeof(double);
    *content = (ds_spans){{{pca->scores, scope->data->samples.n * row},
                           {pca->eigenvalues, row},
                           {pca->explained, row}}};
}

static ds_status take_pca(const ds_job *job)
{
    const ds_imported_pca *pca = &job->scope->data->imports.pca;
    const double *scores = rows_of(job, pca->scores, pca->n_axes);
    double *untested = DS_NEW(job->arena, double, pca->n_axes);
    if (job->arena->failed)
        return ds_no_memory(job->task, "imported results");
    for (size_t a = 0; a < pca->n_axes; a++)
        untested[a] = NAN;
    ds_pca_add_leading(job->out,
                       &(ds_pca){job->scope->n_samples, pca->n_axes, scores, pca->eigenvalues,
                                 pca->explained, untested, untested},
                       pca->n_axes);
    return DS_OK;
}

/* Palettes */

static void list_chunks(const ds_scope *scope, ds_request request, ds_spans *content)
{
    (void)request;
    const ds_imported_chunks *chunks = &scope->data->imports.chunks;
    const size_t m = chunks->n_donors;
    const char *last = chunks->donors[m - 1];
    *content =
        (ds_spans){{{chunks->counts, scope->data->samples.n * m * sizeof(double)},
                    {chunks->donors[0], (size_t)(last - chunks->donors[0]) + strlen(last)},
                    {chunks->sample_of, chunks->sample_of ? m * sizeof *chunks->sample_of : 0}}};
}

static void on_tree(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    if (request.k)
        inputs->at[inputs->n++] = (ds_input){{.analysis = DS_TREE}, scope};
}

/* A sample's own group is the column that bears the name of its population. */
static ds_status take_groups(const ds_job *job, const ds_imported_chunks *chunks)
{
    const ds_scope *scope = job->scope;
    const double *counts = rows_of(job, chunks->counts, chunks->n_donors);
    int32_t *own = DS_NEW(job->arena, int32_t, scope->n_samples);
    size_t n_without = 0;
    if (job->arena->failed)
        return ds_no_memory(job->task, "palettes");
    for (size_t i = 0; i < scope->n_samples; i++) {
        const char *label = ds_factor_label(&scope->pops, i);
        own[i] = label ? (int32_t)chunks->n_donors - 1 : -1;
        while (own[i] >= 0 && strcmp(chunks->donors[own[i]], label) != 0)
            own[i]--;
        n_without += own[i] < 0;
    }
    if (n_without == scope->n_samples)
        ds_note(job->task,
                "No sample's population is a donor group of %s, so drift cannot be told or "
                "corrected. Its .ids file, as --pops, would give them.",
                chunks->name);
    const ds_donors donors = {chunks->n_donors, own, chunks->donors, false};
    return ds_palettes_add(job->out, counts, scope->n_samples, &donors, job->task);
}

/* Numbers the groups that have a donor, and gives each donor and each row its column or -1. */
static size_t number_groups(const ds_job *job, const ds_donors *groups, int32_t *column_of_donor,
                            int32_t *column_of_row, const char **names)
{
    const ds_scope *scope = job->scope;
    const ds_imported_chunks *chunks = &scope->data->imports.chunks;
    /* Both hold one more than the number, so that 0 is none. */
    int32_t *group = DS_NEW(job->arena, int32_t, scope->data->samples.n);
    int32_t *column = DS_NEW(job->arena, int32_t, groups->n_groups + 1), n = 0;
    if (job->arena->failed)
        return 0;
    for (size_t i = 0; i < scope->n_samples; i++)
        group[scope->samples[i]] = groups->of[i] + 1;
    for (size_t d = 0; d < chunks->n_donors; d++) {
        const int32_t g = chunks->sample_of[d] < 0 ? 0 : group[chunks->sample_of[d]];
        if (g && !column[g]) {
            names[n] = groups->names[g - 1];
            column[g] = ++n;
        }
        column_of_donor[d] = column[g] - 1;
    }
    for (size_t i = 0; i < scope->n_samples; i++)
        column_of_row[i] = column[groups->of[i] + 1] - 1;
    return (size_t)n;
}

static ds_status sum_donors(const ds_job *job, const ds_imported_chunks *chunks)
{
    const size_t n = job->scope->n_samples, m = chunks->n_donors;
    ds_donors groups;
    DS_TRY(ds_job_donors(job, &groups));
    int32_t *column = DS_NEW(job->arena, int32_t, m), *own = DS_NEW(job->arena, int32_t, n);
    const char **names = DS_NEW(job->arena, const char *, m);
    const size_t width = number_groups(job, &groups, column, own, names);
    double *sums = DS_NEW(job->arena, double, n *width + 1);
    if (job->arena->failed)
        return ds_no_memory(job->task, "palettes");
    if (width < 2)
        return ds_fail(job->task, DS_EUNSUPPORTED,
                       "%s has a column for each sample, and residuals need donor groups: give "
                       "their populations, such as the .ids file, with --pops",
                       chunks->name);
    size_t n_unused = 0;
    for (size_t d = 0; d < m; d++)
        n_unused += column[d] < 0;
    for (size_t i = 0; i < n; i++)
        for (size_t d = 0; d < m; d++)
            if (column[d] >= 0)
                sums[i * width + (size_t)column[d]] +=
                    chunks->counts[job->scope->samples[i] * m + d];
    if (n_unused)
        ds_note(job->task, "Donors of %s that are in no group here, and so in no palette: %s.",
                chunks->name, ds_count(n_unused).text);
    return ds_palettes_add(job->out, sums, n, &(ds_donors){width, own, names, groups.from_tree},
                           job->task);
}

static ds_status take_chunks(const ds_job *job)
{
    const ds_imported_chunks *chunks = &job->scope->data->imports.chunks;
    return chunks->sample_of ? sum_donors(job, chunks) : take_groups(job, chunks);
}

/* Without genotypes */

static ds_status name_missing_file(const ds_job *job)
{
    static const char *const needs[DS_N_ANALYSES] = {
        [DS_FIT] = "ancestry needs a .Q file, STRUCTURE's output or genotypes",
        [DS_PCA] = "PCA needs an .evec or .eigenvec file, or genotypes",
        [DS_PALETTES] = "residuals need ChromoPainter's .chunkcounts.out, or genotypes",
        [DS_TREE] = "the tree needs genotypes, such as a .bed or VCF file",
    };
    const ds_analysis analysis = job->request.analysis;
    if (analysis == DS_FIT && job->scope->data->imports.n_runs)
        return ds_fail(job->task, DS_EUNSUPPORTED, "no run at K=%zu was imported", job->request.k);
    return ds_fail(job->task, DS_EUNSUPPORTED, "%s",
                   needs[analysis] ? needs[analysis]
                                   : "it needs genotypes, such as a .bed or VCF file");
}

const ds_analysis_row *ds_imported_row(const ds_scope *scope, ds_request request)
{
    static const ds_analysis_row
        run = {"imported fit",           "admixture",     1, "", .compute = take_run,
               .list_content = list_run, .is_quick = true},
        pca = {"imported pca", "pca", 1, "", .compute = take_pca, .list_content = list_pca},
        chunks = {"imported palettes",
                  "palettes",
                  1,
                  "",
                  .uses_labels = true,
                  .list_inputs = on_tree,
                  .compute = take_chunks,
                  .list_content = list_chunks},
        missing = {"missing", "results", 1, "", .compute = name_missing_file, .is_quick = true};
    const ds_imports *imports = &scope->data->imports;
    const ds_analysis analysis = request.analysis;
    if (analysis == DS_FIT && ds_imported_run_at(imports, request.k, request.run))
        return &run;
    if (analysis == DS_PCA && imports->pca.name)
        return &pca;
    if (analysis == DS_PALETTES && imports->chunks.name)
        return &chunks;
    const bool is_derived = analysis == DS_ADMIXTURE || analysis == DS_BADMIXTURE;
    return is_derived || ds_has_genotypes(scope->data) ? NULL : &missing;
}

bool ds_scope_has_k(const ds_scope *scope, size_t k)
{
    const ds_dataset *data = scope->data;
    if (data->imports.saved)
        return ds_shape_has_k(data->imports.saved->shape, k);
    return ds_has_genotypes(data) || ds_imported_runs_at(&data->imports, k) > 0;
}

size_t ds_scope_runs(const ds_scope *scope, size_t k)
{
    const size_t n = ds_imported_runs_at(&scope->data->imports, k);
    return n ? n : scope->data->imports.saved ? 1 : scope->options.runs;
}

ds_options ds_options_for(const ds_dataset *data, const ds_options *options)
{
    ds_options suited = *options;
    for (size_t r = 0; !options->k_given && r < data->imports.n_runs; r++) {
        const size_t k = data->imports.runs[r].k;
        suited.k = (ds_range){r ? ds_min(suited.k.low, k) : k, r ? ds_max(suited.k.high, k) : k};
    }
    const uint32_t ks = data->imports.saved ? data->imports.saved->shape.ks : 0;
    if (ks && !options->k_given)
        suited.k = (ds_range){(size_t)__builtin_ctz(ks), (size_t)(31 - __builtin_clz(ks))};
    return suited;
}
