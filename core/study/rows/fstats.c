#include "core/study/rows/rows.h"

#include "core/fstats/fst.h"

static ds_status compute_fst(const ds_job *job)
{
    const ds_view view = ds_job_view(job);
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    int32_t *pop = DS_NEW(job->arena, int32_t, view.n_samples);
    if (!pop)
        return ds_no_memory(job->task, "Fst");
    for (size_t i = 0; i < view.n_samples; i++)
        pop[i] = roles.role[i] == DS_DUPLICATE ? -1 : job->scope->pops.of[i];
    return ds_fst_run(&view, &job->scope->data->markers, pop, job->scope->pops.levels.n, job->task,
                      job->out);
}

const ds_analysis_row ds_fst_row = {
    "fst", "Fst", 1, "", .uses_labels = true, .list_inputs = ds_on_panel, .compute = compute_fst};
