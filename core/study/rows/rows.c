#include "core/study/rows/rows.h"

#include "core/qc/prune.h"
#include "core/qc/qc.h"

void ds_need(ds_inputs *inputs, const ds_scope *scope, ds_analysis analysis, size_t k, size_t run)
{
    inputs->at[inputs->n++] = (ds_input){{analysis, k, run}, scope};
}

void ds_on_qc(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    (void)request;
    ds_need(inputs, scope, DS_QC, 0, 0);
}

void ds_on_pruning(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_qc(scope, request, inputs);
    ds_need(inputs, scope, DS_PRUNE, 0, 0);
}

void ds_on_panel(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_qc(scope, request, inputs);
    ds_need(inputs, scope, DS_PANEL, 0, 0);
}

void ds_on_fitting(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_pruning(scope, request, inputs);
    ds_need(inputs, scope, DS_PANEL, 0, 0);
}

void ds_on_sketch(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_fitting(scope, request, inputs);
    ds_need(inputs, scope, DS_SKETCH, 0, 0);
}

const ds_result *ds_job_input(const ds_job *job, ds_analysis analysis)
{
    for (size_t i = 0; i < job->inputs->n; i++)
        if (job->inputs->at[i].request.analysis == analysis)
            return job->results[i];
    return NULL;
}

ds_view ds_job_view(const ds_job *job)
{
    ds_view view = ds_view_all(&job->scope->data->geno);
    view.n_samples = job->scope->n_samples;
    view.samples = job->scope->samples;
    if (ds_job_input(job, DS_QC))
        view.ploidy = ds_qc_of(ds_job_input(job, DS_QC)).ploidy;
    return view;
}

ds_view ds_job_passed_view(const ds_job *job)
{
    const ds_qc qc = ds_qc_of(ds_job_input(job, DS_QC));
    ds_view view = ds_job_view(job);
    view.n_markers = qc.n_passed;
    view.markers = qc.passed;
    return view;
}

ds_status ds_job_pruned_view(const ds_job *job, ds_view *view)
{
    const ds_pruned pruned = ds_pruned_of(ds_job_input(job, DS_PRUNE));
    *view = ds_job_view(job);
    view->n_markers = pruned.n_markers;
    view->markers = pruned.markers;
    return pruned.n_markers
               ? DS_OK
               : ds_fail(job->task, DS_EUNSUPPORTED, "no marker passes QC; --no-qc uses them all");
}

const ds_coverage *ds_job_coverage(const ds_job *job, ds_coverage *room)
{
    const ds_result *result = ds_job_input(job, DS_QC);
    const ds_qc qc = ds_qc_of(result);
    *room = (ds_coverage){ds_roles_of(result).role, qc.call_rate, qc.is_sparse};
    return job->scope->options.no_qc ? NULL : room;
}
