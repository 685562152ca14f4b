#include "core/study/rows/rows.h"

#include "core/findings/axes.h"
#include "core/pca/mds.h"
#include "core/qc/qc.h"

enum { SKETCH_AXES = 16, SKETCH_CALLS = 50000000, SKETCH_MARKERS = 4096 };

static ds_status compute_pca(const ds_job *job)
{
    const bool rough = job->request.analysis == DS_SKETCH;
    const ds_options *options = &job->scope->options;
    const ds_pca_settings settings = {rough ? SKETCH_AXES : options->pcs, options->seed, rough,
                                      !rough && options->no_stretch,
                                      ds_qc_of(ds_job_input(job, DS_QC)).call_rate};
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    ds_view view;
    DS_TRY(ds_job_pruned_view(job, &view));
    if (ds_qc_of(ds_job_input(job, DS_QC)).is_sparse)
        return ds_pairwise_pca(&view, ds_job_coverage(job, &(ds_coverage){0}), &settings, job->task,
                               job->out);
    if (rough)
        view =
            ds_view_thin(&view, ds_max(SKETCH_MARKERS, SKETCH_CALLS / view.n_samples), job->arena);
    if (job->arena->failed)
        return ds_no_memory(job->task, "PCA");
    return ds_pca_run(&view, &roles, &settings, job->task, job->out);
}

static ds_status preview_pca(const ds_job *job)
{
    if (!ds_job_input(job, DS_SKETCH))
        return DS_EUNSUPPORTED;
    const ds_pca sketch = ds_pca_of(ds_job_input(job, DS_SKETCH));
    ds_pca_add_leading(job->out, &sketch, job->scope->options.pcs);
    return DS_OK;
}

const ds_analysis_row ds_sketch_row = {
    "sketch", "pca", 2, "seed", .list_inputs = ds_on_fitting, .compute = compute_pca};
const ds_analysis_row ds_pca_row = {"pca",
                                    "pca",
                                    2,
                                    "pcs seed no-stretch",
                                    .list_inputs = ds_on_sketch,
                                    .compute = compute_pca,
                                    .preview = preview_pca};

static void on_pca(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_panel(scope, request, inputs);
    ds_need(inputs, scope, DS_PCA, 0, 0);
}

static ds_status compute_findings(const ds_job *job)
{
    const ds_scope *scope = job->scope;
    const ds_result *pca = ds_job_input(job, DS_PCA);
    const ds_sample_facts facts = {ds_roles_of(ds_job_input(job, DS_PANEL)).role, &scope->pops,
                                   ds_qc_of(ds_job_input(job, DS_QC)).call_rate,
                                   &scope->data->samples, scope->samples};
    ds_finding_list list = {0};
    ds_find_driving_regions(pca, &scope->data->markers, job->arena, &list);
    ds_find_artefacts(pca, &facts, job->arena, &list);
    list.words.failed |= job->arena->failed;
    return ds_findings_finish(&list, job->task, job->out);
}

const ds_analysis_row ds_findings_row = {"findings",
                                         "findings",
                                         1,
                                         "",
                                         .uses_labels = true,
                                         .uses_names = true,
                                         .list_inputs = on_pca,
                                         .compute = compute_findings,
                                         .is_quick = true};
