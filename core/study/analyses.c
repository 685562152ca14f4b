#include "core/study/analyses.h"

#include "core/ancestry/admixture.h"
#include "core/cluster/tree.h"
#include "core/cluster/ward.h"
#include "core/fstats/fst.h"
#include "core/paint/badmixture.h"
#include "core/qc/kinship.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "core/study/imported.h"

#include <stdio.h>

_Static_assert((int)DS_MAX_K <= (int)DS_MAX_ANCESTRIES, "the kernels take every K");

enum { SKETCH_AXES = 16, SKETCH_CALLS = 50000000, SKETCH_MARKERS = 4096, FEWEST_TREE_GROUPS = 12 };

/* Inputs */

static void need(ds_inputs *inputs, const ds_scope *scope, ds_analysis analysis, size_t k,
                 size_t run)
{
    inputs->at[inputs->n++] = (ds_input){{analysis, k, run}, scope};
}

static const ds_result *input(const ds_job *job, ds_analysis analysis)
{
    for (size_t i = 0; i < job->inputs->n; i++)
        if (job->inputs->at[i].request.analysis == analysis)
            return job->results[i];
    return NULL;
}

static void on_qc(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    (void)request;
    need(inputs, scope, DS_QC, 0, 0);
}

static void on_parent(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_qc(scope, request, inputs);
    if (scope->parent && !scope->options.no_qc && !scope->parent->options.no_qc)
        need(inputs, scope->parent, DS_PRUNE, 0, 0);
}

static void on_kinship(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_qc(scope, request, inputs);
    if (!scope->options.no_qc)
        need(inputs, scope, DS_KINSHIP, 0, 0);
}

static void on_pruning(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_qc(scope, request, inputs);
    need(inputs, scope, DS_PRUNE, 0, 0);
}

static void on_panel(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_qc(scope, request, inputs);
    need(inputs, scope, DS_PANEL, 0, 0);
}

static void on_both(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_pruning(scope, request, inputs);
    need(inputs, scope, DS_PANEL, 0, 0);
}

static void on_sketch(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_both(scope, request, inputs);
    need(inputs, scope, DS_SKETCH, 0, 0);
}

static void on_start(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_both(scope, request, inputs);
    need(inputs, scope, DS_START, request.k, request.run);
}

static void on_runs(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    for (size_t run = 0; run < ds_scope_runs(scope, request.k); run++)
        need(inputs, scope, DS_FIT, request.k, run);
    size_t below = request.k - 1;
    while (below >= scope->options.k.low && !ds_scope_has_k(scope, below))
        below--;
    if (below >= scope->options.k.low)
        need(inputs, scope, DS_ADMIXTURE, below, 0);
}

static void on_best_run(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    need(inputs, scope, DS_ADMIXTURE, request.k, 0);
    need(inputs, scope, DS_FIT, request.k, request.run - 1);
}

/* The request's `k` is the number of groups to take from the tree, or 0 for the labels. */
static void on_groups(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    on_panel(scope, request, inputs);
    if (request.k)
        need(inputs, scope, DS_TREE, 0, 0);
}

/* Whether more than k populations have two members, without needing memory to count them all. */
static bool has_donors_for(const ds_scope *scope, size_t k)
{
    size_t n_found = 0;
    int32_t found[DS_MAX_K + 1], next_new = 0;
    for (size_t i = 0; i < scope->n_samples && n_found <= k; i++) {
        const int32_t pop = scope->pops.of[i];
        bool counts = pop >= 0 && pop < next_new;
        next_new += pop == next_new;
        for (size_t f = 0; counts && f < n_found; f++)
            counts = found[f] != pop;
        if (counts)
            found[n_found++] = pop;
    }
    return n_found > k;
}

static void on_palettes(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    const size_t n_groups = ds_max(FEWEST_TREE_GROUPS, ds_round_up(request.k + 4, 4));
    const ds_imported_chunks *chunks = &scope->data->imports.chunks;
    const bool can_regroup = ds_has_genotypes(scope->data) && (!chunks->name || chunks->sample_of);
    need(inputs, scope, DS_ADMIXTURE, request.k, request.run);
    need(inputs, scope, DS_PALETTES,
         can_regroup && !has_donors_for(scope, request.k) ? n_groups : 0, 0);
    if (ds_has_genotypes(scope->data) && !ds_imported_runs_at(&scope->data->imports, request.k))
        need(inputs, scope, DS_PANEL, 0, 0);
}

/* Views */

/* The scope's samples and every marker, with ploidy as QC found it. */
static ds_view whole_view(const ds_job *job)
{
    ds_view view = ds_view_all(&job->scope->data->geno);
    view.n_samples = job->scope->n_samples;
    view.samples = job->scope->samples;
    if (input(job, DS_QC))
        view.ploidy = ds_qc_of(input(job, DS_QC)).ploidy;
    return view;
}

static ds_view passed_view(const ds_job *job)
{
    const ds_qc qc = ds_qc_of(input(job, DS_QC));
    ds_view view = whole_view(job);
    view.n_markers = qc.n_passed;
    view.markers = qc.passed;
    return view;
}

static ds_status pruned_view(const ds_job *job, ds_view *view)
{
    const ds_pruned pruned = ds_pruned_of(input(job, DS_PRUNE));
    *view = whole_view(job);
    view->n_markers = pruned.n_markers;
    view->markers = pruned.markers;
    return pruned.n_markers
               ? DS_OK
               : ds_fail(job->task, DS_EUNSUPPORTED, "no marker passes QC; --no-qc uses them all");
}

static ds_status copy_input(const ds_job *job, ds_analysis analysis)
{
    const ds_result *source = input(job, analysis);
    if (source)
        ds_result_copy_tables(job->out, source);
    return source ? DS_OK : DS_EUNSUPPORTED;
}

/* Analyses */

static ds_status compute_qc(const ds_job *job)
{
    const ds_options *o = &job->scope->options;
    const ds_qc_rules rules = {o->no_qc, o->sample_call_rate, o->marker_call_rate, o->maf};
    ds_view view = whole_view(job);
    uint8_t *ploidy = DS_NEW(job->arena, uint8_t, view.n_samples);
    if (!ploidy)
        return ds_no_memory(job->task, "QC");
    for (size_t i = 0; i < view.n_samples; i++)
        ploidy[i] = job->scope->data->samples.ploidy[view.samples[i]];
    view.ploidy = ploidy;
    return ds_qc_run(&view, &rules, job->task, job->out);
}

static ds_status inherit_pruning(const ds_job *job, const ds_qc *qc)
{
    const ds_pruned inherited = ds_pruned_of(input(job, DS_PRUNE));
    uint32_t *kept = DS_NEW(job->arena, uint32_t, inherited.n_markers);
    size_t n_kept = 0;
    if (!kept)
        return ds_no_memory(job->task, "pruning");
    for (size_t j = 0; j < inherited.n_markers; j++)
        if (qc->marker_status[inherited.markers[j]] == DS_MARKER_PASSED)
            kept[n_kept++] = inherited.markers[j];
    ds_pruned_add(job->out, kept, n_kept);
    return DS_OK;
}

static ds_status compute_pruning(const ds_job *job)
{
    const ds_options *options = &job->scope->options;
    const ds_qc qc = ds_qc_of(input(job, DS_QC));
    if (options->no_qc || options->ld_r2 == 1) {
        ds_pruned_add(job->out, qc.passed, qc.n_passed);
        return DS_OK;
    }
    if (input(job, DS_PRUNE))
        return inherit_pruning(job, &qc);
    const ds_view passed = passed_view(job);
    const ds_view view = ds_view_select(&passed, ds_roles_of(input(job, DS_QC)).role,
                                        1U << DS_FITTED, job->arena, NULL);
    if (job->arena->failed)
        return ds_no_memory(job->task, "pruning");
    return ds_prune(&view, &job->scope->data->markers, qc.frequency, options->ld_r2, job->task,
                    job->out);
}

static ds_status compute_kinship(const ds_job *job)
{
    const ds_view view = passed_view(job);
    return ds_kinship_run(&view, ds_qc_of(input(job, DS_QC)).frequency, job->task, job->out);
}

static ds_status compute_panel(const ds_job *job)
{
    const ds_roles before = ds_roles_of(input(job, DS_QC));
    ds_kinship kinship =
        input(job, DS_KINSHIP) ? ds_kinship_of(input(job, DS_KINSHIP)) : (ds_kinship){0};
    const ds_view passed = passed_view(job);
    if (kinship.n_pairs &&
        !ds_spans_enough_for_kinship(&passed, &job->scope->data->markers, job->arena)) {
        kinship.n_pairs = 0;
        ds_note(job->task, "The markers cover too little of the genome to tell relatives from "
                           "samples that share a haplotype, so nobody is projected for kinship.");
    }
    if (job->arena->failed)
        return ds_no_memory(job->task, "the unrelated set");
    return ds_unrelated_set(&before, &kinship, job->task, job->out);
}

static ds_status compute_pca(const ds_job *job)
{
    const bool rough = job->request.analysis == DS_SKETCH;
    const ds_options *options = &job->scope->options;
    const ds_pca_settings settings = {rough ? SKETCH_AXES : options->pcs, options->seed, rough};
    const ds_roles roles = ds_roles_of(input(job, DS_PANEL));
    ds_view view;
    DS_TRY(pruned_view(job, &view));
    if (rough)
        view =
            ds_view_thin(&view, ds_max(SKETCH_MARKERS, SKETCH_CALLS / view.n_samples), job->arena);
    if (job->arena->failed)
        return ds_no_memory(job->task, "PCA");
    return ds_pca_run(&view, &roles, &settings, job->task, job->out);
}

static ds_status preview_pca(const ds_job *job)
{
    if (!input(job, DS_SKETCH))
        return DS_EUNSUPPORTED;
    const ds_pca sketch = ds_pca_of(input(job, DS_SKETCH));
    ds_pca_add_leading(job->out, &sketch, job->scope->options.pcs);
    return DS_OK;
}

static ds_status compute_start(const ds_job *job)
{
    const ds_roles roles = ds_roles_of(input(job, DS_PANEL));
    const ds_pca sketch = ds_pca_of(input(job, DS_SKETCH));
    ds_view view;
    DS_TRY(pruned_view(job, &view));
    return ds_admixture_start(&view, &roles, &sketch, job->request.k, job->scope->options.seed,
                              job->request.run, job->task, job->out);
}

static ds_status compute_fit(const ds_job *job)
{
    const ds_roles roles = ds_roles_of(input(job, DS_PANEL));
    const ds_ancestry start = ds_ancestry_of(input(job, DS_START));
    ds_view view;
    DS_TRY(pruned_view(job, &view));
    return ds_admixture_fit(&view, &roles, &start, job->task, job->out);
}

static ds_status preview_fit(const ds_job *job)
{
    return copy_input(job, DS_START);
}

/* In a preview, a run under way is shown only until one has finished. */
static ds_status choose_run(const ds_job *job, bool preview)
{
    ds_ancestry runs[DS_MAX_RUNS], below = {0};
    size_t n_runs = 0;
    for (size_t i = 0; i < job->inputs->n; i++) {
        if (!job->results[i])
            continue;
        ds_ancestry found = ds_ancestry_of(job->results[i]);
        const bool finished = found.n_markers > 0 || found.imported;
        found.n_markers = preview ? 0 : found.n_markers;
        if (job->inputs->at[i].request.analysis == DS_ADMIXTURE)
            below = found;
        else if (!preview || finished || n_runs == 0)
            runs[n_runs++] = found;
    }
    if (n_runs == 0)
        return DS_EUNSUPPORTED;
    DS_TRY(ds_ancestry_choose(runs, n_runs, below.k ? &below : NULL, job->task, job->out));
    if (!preview && !ds_ancestry_of(job->out).converged)
        ds_note(job->task,
                "The fit at K=%zu was still gaining likelihood when it stopped, as happens "
                "when K is more than the data support.",
                job->request.k);
    return DS_OK;
}

static ds_status compute_admixture(const ds_job *job)
{
    return choose_run(job, false);
}

static ds_status preview_admixture(const ds_job *job)
{
    return choose_run(job, true);
}

static ds_status compute_other_run(const ds_job *job)
{
    const ds_ancestry run = ds_ancestry_of(input(job, DS_FIT));
    const ds_ancestry best = ds_ancestry_of(input(job, DS_ADMIXTURE));
    ds_ancestry_add_matched(job->out, &run, &best);
    return DS_OK;
}

static ds_status compute_tree(const ds_job *job)
{
    ds_view view;
    DS_TRY(pruned_view(job, &view));
    const ds_roles roles = ds_roles_of(input(job, DS_QC));
    const ds_coverage coverage = {roles.role, ds_qc_of(input(job, DS_QC)).call_rate};
    return ds_ward_tree(&view, job->scope->options.no_qc ? NULL : &coverage, job->task, job->out);
}

static ds_status compute_painting(const ds_job *job)
{
    const ds_view view = whole_view(job);
    const ds_roles roles = ds_roles_of(input(job, DS_PANEL));
    return ds_paint_samples(&view, &roles, job->scope->options.mu, job->task, job->out);
}

static ds_status donors_from_tree(const ds_job *job, ds_donors *donors)
{
    enum { NAME_SIZE = 32 };
    const ds_tree tree = ds_tree_of(input(job, DS_TREE));
    const size_t n_groups = ds_min(job->request.k, ds_max(2, tree.n_samples / 2));
    int32_t *cluster = DS_NEW(job->arena, int32_t, tree.n_samples);
    const char **names = DS_NEW(job->arena, const char *, n_groups);
    char *text = DS_NEW(job->arena, char, n_groups *NAME_SIZE);
    if (job->arena->failed)
        return ds_no_memory(job->task, "painting");
    ds_tree_cut(&tree, n_groups, cluster);
    for (size_t g = 0; g < n_groups; g++) {
        names[g] = text + g * NAME_SIZE;
        snprintf(text + g * NAME_SIZE, NAME_SIZE, "cluster %zu", g + 1);
    }
    *donors = (ds_donors){n_groups, cluster, names, true};
    ds_note(job->task,
            "Residuals need more donor groups than K; where the labels give too few, the "
            "groups are the tree's %zu clusters.",
            n_groups);
    return DS_OK;
}

ds_status ds_job_donors(const ds_job *job, ds_donors *donors)
{
    const ds_factor *pops = &job->scope->pops;
    *donors = (ds_donors){pops->levels.n, pops->of, (const char *const *)pops->levels.at, false};
    return job->request.k ? donors_from_tree(job, donors) : DS_OK;
}

static ds_status compute_palettes(const ds_job *job)
{
    const ds_view view = whole_view(job);
    const ds_roles roles = ds_roles_of(input(job, DS_PANEL));
    ds_donors donors;
    DS_TRY(ds_job_donors(job, &donors));
    return ds_paint_groups(&view, &roles, &donors, job->scope->options.mu, job->task, job->out);
}

static ds_status compute_badmixture(const ds_job *job)
{
    if (!input(job, DS_ADMIXTURE) || !input(job, DS_PALETTES))
        return DS_EUNSUPPORTED;
    const ds_ancestry ancestry = ds_ancestry_of(input(job, DS_ADMIXTURE));
    const ds_result *panel = ancestry.imported ? NULL : input(job, DS_PANEL);
    return ds_badmixture_fit(input(job, DS_PALETTES), &ancestry,
                             panel ? ds_roles_of(panel).role : NULL,
                             job->scope->options.drift_correction, job->task, job->out);
}

static ds_status compute_fst(const ds_job *job)
{
    const ds_view view = whole_view(job);
    const ds_roles roles = ds_roles_of(input(job, DS_PANEL));
    int32_t *pop = DS_NEW(job->arena, int32_t, view.n_samples);
    if (!pop)
        return ds_no_memory(job->task, "Fst");
    for (size_t i = 0; i < view.n_samples; i++)
        pop[i] = roles.role[i] == DS_DUPLICATE ? -1 : job->scope->pops.of[i];
    return ds_fst_run(&view, &job->scope->data->markers, pop, job->scope->pops.levels.n, job->task,
                      job->out);
}

const ds_analysis_row ds_analyses[DS_N_ANALYSES] = {
    [DS_QC] = {"qc", "QC", 2, "no-qc sample-call-rate marker-call-rate maf", .compute = compute_qc},
    [DS_PRUNE] = {"prune", "pruning", 2, "no-qc ld-r2", .list_inputs = on_parent,
                  .compute = compute_pruning},
    [DS_KINSHIP] = {"kinship", "kinship", 1, "", .list_inputs = on_qc, .compute = compute_kinship},
    [DS_PANEL] = {"panel", "kinship", 2, "", .list_inputs = on_kinship, .compute = compute_panel},
    [DS_SKETCH] = {"sketch", "pca", 1, "seed", .list_inputs = on_both, .compute = compute_pca},
    [DS_PCA] = {"pca", "pca", 1, "pcs seed", .list_inputs = on_sketch, .compute = compute_pca,
                .preview = preview_pca},
    [DS_START] = {"start", "admixture", 1, "seed", .list_inputs = on_sketch,
                  .compute = compute_start},
    [DS_FIT] = {"fit", "admixture", 1, "", .list_inputs = on_start, .compute = compute_fit,
                .preview = preview_fit},
    [DS_ADMIXTURE] = {"admixture", "admixture", 1, "", .list_inputs = on_runs,
                      .compute = compute_admixture, .preview = preview_admixture},
    [DS_TREE] = {"tree", "tree", 2, "no-qc", .list_inputs = on_pruning, .compute = compute_tree},
    [DS_PAINT] = {"paint", "painting", 1, "mu", .list_inputs = on_panel,
                  .compute = compute_painting},
    [DS_PALETTES] = {"palettes", "painting", 2, "mu", .uses_labels = true, .list_inputs = on_groups,
                     .compute = compute_palettes},
    [DS_BADMIXTURE] = {"badmixture", "residuals", 2, "drift-correction", .list_inputs = on_palettes,
                       .compute = compute_badmixture, .preview = compute_badmixture,
                       .is_quick = true},
    [DS_FST] = {"fst", "Fst", 1, "", .uses_labels = true, .list_inputs = on_panel,
                .compute = compute_fst},
};

const ds_analysis_row *ds_analysis_row_for(const ds_scope *scope, ds_request request)
{
    static const ds_analysis_row other_run = {"other run",
                                              "admixture",
                                              1,
                                              "",
                                              .list_inputs = on_best_run,
                                              .compute = compute_other_run,
                                              .is_quick = true};
    if (request.analysis == DS_ADMIXTURE && request.run)
        return &other_run;
    const ds_analysis_row *imported = ds_imported_row(scope, request);
    return imported ? imported : &ds_analyses[request.analysis];
}

const char *ds_analysis_name(ds_analysis analysis)
{
    return ds_analyses[analysis].name;
}
