#include "core/study/rows/rows.h"

#include "core/qc/hardy.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"

#include <math.h>

static ds_status compute_qc(const ds_job *job)
{
    const ds_options *o = &job->scope->options;
    const ds_qc_rules rules = {o->no_qc,
                               o->sample_call_rate,
                               o->marker_call_rate,
                               o->maf,
                               o->hwe,
                               o->one_per_locus ? &job->scope->data->markers : NULL,
                               job->scope->is_reference};
    ds_view view = ds_job_view(job);
    uint8_t *ploidy = DS_NEW(job->arena, uint8_t, view.n_samples);
    if (!ploidy)
        return ds_no_memory(job->task, "QC");
    for (size_t i = 0; i < view.n_samples; i++)
        ploidy[i] = job->scope->data->samples.ploidy[view.samples[i]];
    view.ploidy = ploidy;
    return ds_qc_run(&view, &rules, job->task, job->out);
}

const ds_analysis_row ds_qc_row = {
    "qc", "QC", DS_QC_VERSION, DS_QC_OPTIONS, .uses_reference = true, .compute = compute_qc};

static ds_status compute_hardy(const ds_job *job)
{
    const ds_view view = ds_job_view(job);
    const ds_qc qc = ds_qc_of(ds_job_input(job, DS_QC));
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_QC));
    ds_result_copy_tables(job->out, ds_job_input(job, DS_QC));
    return ds_hardy_run(&view, &qc, &roles, job->task, job->out);
}

const ds_analysis_row ds_hardy_row = {"hardy", "Hardy-Weinberg",        1,
                                      "",      .list_inputs = ds_on_qc, .compute = compute_hardy};

static void on_parent(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_qc(scope, request, inputs);
    if (scope->parent && !scope->options.no_qc && !scope->parent->options.no_qc)
        ds_need(inputs, scope->parent, DS_PRUNE, 0, 0);
}

static ds_status inherit_pruning(const ds_job *job, const ds_qc *qc)
{
    const ds_pruned inherited = ds_pruned_of(ds_job_input(job, DS_PRUNE));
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
    const ds_qc qc = ds_qc_of(ds_job_input(job, DS_QC));
    if (options->no_qc || options->ld_r2 == 1 || (qc.is_sparse && isnan(options->ld_r2))) {
        ds_pruned_add(job->out, qc.passed, qc.n_passed);
        return DS_OK;
    }
    if (ds_job_input(job, DS_PRUNE))
        return inherit_pruning(job, &qc);
    const ds_view passed = ds_job_passed_view(job);
    const ds_view view = ds_view_select(&passed, ds_roles_of(ds_job_input(job, DS_QC)).role,
                                        1U << DS_FITTED, job->arena, NULL);
    if (job->arena->failed)
        return ds_no_memory(job->task, "pruning");
    DS_TRY(ds_prune(&view, &job->scope->data->markers, qc.frequency, options->ld_r2, job->task,
                    job->out));
    if (job->scope->data->imports
            .saved) /* placing uses every shared marker, so they would mislead */
        ds_text_clear(&job->task->notes);
    return DS_OK;
}

const ds_analysis_row ds_prune_row = {
    "prune", "pruning", 3, "no-qc ld-r2", .list_inputs = on_parent, .compute = compute_pruning};
