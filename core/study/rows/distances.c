#include "core/study/rows/rows.h"

#include "core/cluster/ward.h"
#include "core/pca/mds.h"

static ds_status compute_tree(const ds_job *job)
{
    ds_view view;
    DS_TRY(ds_job_pruned_view(job, &view));
    return ds_ward_tree(&view, ds_job_coverage(job, &(ds_coverage){0}), job->task, job->out);
}

const ds_analysis_row ds_tree_row = {
    "tree", "tree", 2, "no-qc", .list_inputs = ds_on_pruning, .compute = compute_tree};

static ds_status compute_distances(const ds_job *job)
{
    ds_view view;
    DS_TRY(ds_job_pruned_view(job, &view));
    const size_t n_pairs = ds_triangle_index(view.n_samples, 0);
    if (view.n_samples > DS_MAX_MDS_SAMPLES)
        return ds_fail(job->task, DS_EUNSUPPORTED,
                       "the table of distances and MDS are limited to %s samples; there are %s",
                       ds_count(DS_MAX_MDS_SAMPLES).text, ds_count(view.n_samples).text);
    float *triangle = ds_result_add(job->out, "triangle", DS_F32, n_pairs, 1);
    if (!triangle)
        return ds_no_memory(job->task, "the distances between all samples");
    DS_TRY(ds_fair_distances(&view, ds_job_coverage(job, &(ds_coverage){0}), job->task, triangle));
    for (size_t i = 0; i < n_pairs; i++)
        triangle[i] /= 2;
    return DS_OK;
}

const ds_analysis_row ds_distance_row = {"distance",
                                         "distances",
                                         1,
                                         "no-qc",
                                         .list_inputs = ds_on_pruning,
                                         .compute = compute_distances};

static void on_distances(const ds_scope *scope, ds_request request, ds_inputs *inputs)
{
    (void)request;
    ds_need(inputs, scope, DS_DISTANCE, 0, 0);
}

static ds_status compute_mds(const ds_job *job)
{
    const ds_options *options = &job->scope->options;
    return ds_mds(ds_distances_of(ds_job_input(job, DS_DISTANCE)), job->scope->n_samples,
                  options->pcs, options->seed, job->task, job->out);
}

const ds_analysis_row ds_mds_row = {
    "mds", "MDS", 1, "pcs seed", .list_inputs = on_distances, .compute = compute_mds};
