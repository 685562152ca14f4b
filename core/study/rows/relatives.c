#include "core/study/rows/rows.h"

#include "core/pca/outliers.h"
#include "core/qc/qc.h"
#include "core/qc/relations.h"

#include <math.h>

static ds_status find_pairs(const ds_job *job, double least, ds_result *out)
{
    const ds_view view = ds_job_passed_view(job);
    return ds_kinship_run(&view, ds_qc_of(ds_job_input(job, DS_QC)).frequency, least, job->task,
                          out);
}

static ds_status compute_kinship(const ds_job *job)
{
    return find_pairs(job, NAN, job->out);
}

const ds_analysis_row ds_kinship_row = {
    "kinship", "kinship", 3, "", .list_inputs = ds_on_qc, .compute = compute_kinship};

/* How many pairs are listed must not change who is fitted, so another threshold is another search.
 */
static void on_usual_pairs(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    ds_on_qc(scope, request, inputs);
    if (isnan(scope->options.min_kinship))
        ds_need(inputs, scope, DS_KINSHIP, 0, 0);
}

static ds_status compute_relations(const ds_job *job)
{
    const ds_view view = ds_job_passed_view(job);
    if (ds_job_input(job, DS_KINSHIP))
        return ds_relations_run(&view, ds_job_input(job, DS_KINSHIP), job->task, job->out);
    ds_result *pairs = ds_result_new();
    ds_status status = pairs ? find_pairs(job, job->scope->options.min_kinship, pairs) : DS_OK;
    if (status == DS_OK)
        status = pairs && !pairs->arena.failed ? ds_relations_run(&view, pairs, job->task, job->out)
                                               : ds_no_memory(job->task, "kinship");
    ds_result_release(pairs);
    return status;
}

const ds_analysis_row ds_relations_row = {"relations",
                                          "kinship",
                                          3,
                                          "min-kinship",
                                          .list_inputs = on_usual_pairs,
                                          .compute = compute_relations};

static void on_kinship(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    (scope->options.outliers ? ds_on_pruning : ds_on_qc)(scope, request, inputs);
    if (!scope->options.no_qc)
        ds_need(inputs, scope, DS_KINSHIP, 0, 0);
}

/* Converged components do not depend on the seed, so the panel need not. */
static ds_status mark_outliers(const ds_job *job)
{
    ds_view view;
    DS_TRY(ds_job_pruned_view(job, &view));
    return ds_mark_outliers(&view, job->scope->options.outliers, 1, job->task,
                            ds_result_table(job->out, "role").cells);
}

static ds_status compute_panel(const ds_job *job)
{
    const ds_roles before = ds_roles_of(ds_job_input(job, DS_QC));
    ds_kinship kinship = ds_job_input(job, DS_KINSHIP)
                             ? ds_kinship_of(ds_job_input(job, DS_KINSHIP))
                             : (ds_kinship){0};
    const ds_view passed = ds_job_passed_view(job);
    if (ds_qc_of(ds_job_input(job, DS_QC)).is_sparse)
        kinship.n_pairs = 0; /* there are no axes to project on */
    if (kinship.n_pairs &&
        !ds_spans_enough_for_kinship(&passed, &job->scope->data->markers, job->arena)) {
        kinship.n_pairs = 0;
        ds_note(job->task, "The markers cover too little of the genome to tell relatives from "
                           "samples that share a haplotype, so nobody is projected for kinship.");
    }
    if (job->arena->failed)
        return ds_no_memory(job->task, "the unrelated set");
    DS_TRY(ds_unrelated_set(&before, &kinship, job->task, job->out));
    return job->scope->options.outliers ? mark_outliers(job) : DS_OK;
}

const ds_analysis_row ds_panel_row = {
    "panel", "kinship", 3, "outliers", .list_inputs = on_kinship, .compute = compute_panel};
