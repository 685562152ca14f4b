#include "core/study/rows/rows.h"

#include "core/cluster/tree.h"
#include "core/paint/badmixture.h"

#include <stdio.h>

enum { FEWEST_TREE_GROUPS = 12 };

static ds_status compute_painting(const ds_job *job)
{
    const ds_view view = ds_job_view(job);
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    return ds_paint_samples(&view, &roles, job->scope->options.mu, job->task, job->out);
}

const ds_analysis_row ds_paint_row = {
    "paint", "painting", 1, "mu", .list_inputs = ds_on_panel, .compute = compute_painting};

/* The request's `k` is the number of groups to take from the tree, or 0 for the labels. */
static void on_groups(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_panel(scope, request, inputs);
    if (request.k)
        ds_need(inputs, scope, DS_TREE, 0, 0);
}

static ds_status donors_from_tree(const ds_job *job, ds_donors *donors)
{
    enum { NAME_SIZE = 32 };
    const ds_tree tree = ds_tree_of(ds_job_input(job, DS_TREE));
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
    const ds_view view = ds_job_view(job);
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    ds_donors donors;
    DS_TRY(ds_job_donors(job, &donors));
    return ds_paint_groups(&view, &roles, &donors, job->scope->options.mu, job->task, job->out);
}

const ds_analysis_row ds_palettes_row = {"palettes",
                                         "painting",
                                         2,
                                         "mu",
                                         .uses_labels = true,
                                         .list_inputs = on_groups,
                                         .compute = compute_palettes};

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
    ds_need(inputs, scope, DS_ADMIXTURE, request.k, request.run);
    if (ds_has_genotypes(scope->data) && !ds_imported_runs_at(&scope->data->imports, request.k))
        ds_need(inputs, scope, DS_PANEL, 0, 0);
    ds_need(inputs, scope, DS_PALETTES,
            can_regroup && !has_donors_for(scope, request.k) ? n_groups : 0, 0);
}

static ds_status compute_badmixture(const ds_job *job)
{
    if (!ds_job_input(job, DS_ADMIXTURE) || !ds_job_input(job, DS_PALETTES))
        return DS_EUNSUPPORTED;
    const ds_ancestry ancestry = ds_ancestry_of(ds_job_input(job, DS_ADMIXTURE));
    const ds_result *panel = ancestry.imported ? NULL : ds_job_input(job, DS_PANEL);
    return ds_badmixture_fit(ds_job_input(job, DS_PALETTES), &ancestry,
                             panel ? ds_roles_of(panel).role : NULL,
                             job->scope->options.drift_correction, job->task, job->out);
}

const ds_analysis_row ds_badmixture_row = {"badmixture",
                                           "residuals",
                                           2,
                                           "drift-correction",
                                           .list_inputs = on_palettes,
                                           .compute = compute_badmixture,
                                           .preview = compute_badmixture,
                                           .is_quick = true};
