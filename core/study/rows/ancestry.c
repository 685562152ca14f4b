#include "core/study/rows/rows.h"

#include "core/ancestry/admixture.h"

_Static_assert((int)DS_MAX_K <= (int)DS_MAX_ANCESTRIES, "the kernels take every K");

static ds_status compute_start(const ds_job *job)
{
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    const ds_pca sketch = ds_pca_of(ds_job_input(job, DS_SKETCH));
    ds_view view;
    DS_TRY(ds_job_pruned_view(job, &view));
    return ds_admixture_start(&view, &roles, &sketch, job->request.k, job->scope->options.seed,
                              job->request.run, job->task, job->out);
}

const ds_analysis_row ds_start_row = {
    "start", "admixture", 1, "seed", .list_inputs = ds_on_sketch, .compute = compute_start};

static void on_start(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_fitting(scope, request, inputs);
    ds_need(inputs, scope, DS_START, request.k, request.run);
}

static ds_status compute_fit(const ds_job *job)
{
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    const ds_ancestry start = ds_ancestry_of(ds_job_input(job, DS_START));
    ds_view view;
    DS_TRY(ds_job_pruned_view(job, &view));
    return ds_admixture_fit(&view, &roles, &start, job->task, job->out);
}

static ds_status preview_fit(const ds_job *job)
{
    if (!ds_job_input(job, DS_START))
        return DS_EUNSUPPORTED;
    ds_result_copy_tables(job->out, ds_job_input(job, DS_START));
    return DS_OK;
}

const ds_analysis_row ds_fit_row = {"fit",
                                    "admixture",
                                    1,
                                    "",
                                    .list_inputs = on_start,
                                    .compute = compute_fit,
                                    .preview = preview_fit};

static void on_runs(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    for (size_t run = 0; run < ds_scope_runs(scope, request.k); run++)
        ds_need(inputs, scope, DS_FIT, request.k, run);
    size_t below = request.k - 1;
    while (below >= scope->options.k.low && !ds_scope_has_k(scope, below))
        below--;
    if (below >= scope->options.k.low)
        ds_need(inputs, scope, DS_ADMIXTURE, below, 0);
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

const ds_analysis_row ds_admixture_row = {"admixture",
                                          "admixture",
                                          1,
                                          "",
                                          .list_inputs = on_runs,
                                          .compute = compute_admixture,
                                          .preview = preview_admixture};

static void on_best_run(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_need(inputs, scope, DS_ADMIXTURE, request.k, 0);
    ds_need(inputs, scope, DS_FIT, request.k, request.run - 1);
}

static ds_status compute_other_run(const ds_job *job)
{
    const ds_ancestry run = ds_ancestry_of(ds_job_input(job, DS_FIT));
    const ds_ancestry best = ds_ancestry_of(ds_job_input(job, DS_ADMIXTURE));
    ds_ancestry_add_matched(job->out, &run, &best);
    return DS_OK;
}

const ds_analysis_row ds_other_run_row = {
    "other run",     "admixture", 1, "", .list_inputs = on_best_run, .compute = compute_other_run,
    .is_quick = true};
