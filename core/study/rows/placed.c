/* With a saved reference nobody is fitted: these rows stand in for the fits. */
#include "core/study/rows/rows.h"

#include "core/ancestry/admixture.h"
#include "core/geno/saved_axes.h"

static void list_reference(const ds_scope *scope, ds_request request, ds_spans *content)
{
    (void)request;
    const ds_saved_axes *saved = scope->data->imports.saved;
    *content = (ds_spans){{{saved->facts, DS_N_AXIS_FACTS * saved->shape.n_axes * sizeof(double)},
                           {saved->markers, saved->n_markers * sizeof *saved->markers},
                           {saved->numbers, saved->n_numbers * sizeof *saved->numbers}}};
}

/* Every shared marker, whatever QC makes of it among the new samples. */
static ds_view shared_view(const ds_job *job)
{
    ds_view view = ds_job_view(job);
    view.n_markers = job->scope->data->imports.saved->n_markers;
    view.markers = job->scope->data->imports.saved->markers;
    return view;
}

/* The notes tell whom and what a fit would leave out, which is not so here. */
static ds_status compute_qc(const ds_job *job)
{
    const ds_status status = ds_qc_row.compute(job);
    ds_text_clear(&job->task->notes);
    return status;
}

static ds_status compute_panel(const ds_job *job)
{
    const ds_roles before = ds_roles_of(ds_job_input(job, DS_QC));
    uint8_t *role = DS_NEW(job->arena, uint8_t, before.n_samples);
    if (!role)
        return ds_no_memory(job->task, "projection");
    for (size_t i = 0; i < before.n_samples; i++)
        role[i] = before.role[i] == DS_NO_CALLS ? DS_NO_CALLS : DS_NOT_REFERENCE;
    ds_roles_add(job->out, role, before.n_samples);
    return DS_OK;
}

static ds_status compute_scores(const ds_job *job)
{
    const ds_saved_axes *saved = job->scope->data->imports.saved;
    const ds_view view = shared_view(job);
    const size_t k = saved->shape.n_axes;
    const ds_pca_model model = {
        .axes = {k, (const ds_values *)saved->numbers, saved->numbers + 3 * saved->n_markers,
                 ds_saved_fact(saved, DS_AXIS_SINGULAR)},
        .shrinkage =
            job->scope->options.no_stretch ? NULL : ds_saved_fact(saved, DS_AXIS_SHRINKAGE)};
    const ds_pca spectrum = {.n_axes = k,
                             .eigenvalues = ds_saved_fact(saved, DS_AXIS_EIGENVALUE),
                             .explained = ds_saved_fact(saved, DS_AXIS_EXPLAINED),
                             .tw = ds_saved_fact(saved, DS_AXIS_TW),
                             .p = ds_saved_fact(saved, DS_AXIS_P)};
    const ds_roles roles = ds_roles_of(ds_job_input(job, DS_PANEL));
    return ds_pca_place(&view, &roles, &model, &spectrum, job->task, job->out);
}

static ds_status compute_ancestry(const ds_job *job)
{
    const ds_saved_axes *saved = job->scope->data->imports.saved;
    const ds_view view = shared_view(job);
    const size_t k = job->request.k;
    return ds_admixture_place(&view, k, saved->numbers + ds_saved_frequencies_at(saved, k),
                              job->task, job->out);
}

static ds_status refuse(const ds_job *job)
{
    if (job->request.analysis == DS_ADMIXTURE && !job->scope->data->imports.saved->shape.ks)
        return ds_fail(job->task, DS_EUNSUPPORTED,
                       "the reference was saved without ancestries; run --only axes,admixture "
                       "saves them");
    if (job->request.analysis == DS_ADMIXTURE)
        return ds_fail(job->task, DS_EUNSUPPORTED,
                       "the reference was saved without ancestries at K=%zu", job->request.k);
    return ds_fail(job->task, DS_EUNSUPPORTED,
                   "it needs fitted samples, and with --place-on all are projected");
}

const ds_analysis_row *ds_placed_row(const ds_scope *scope, ds_request request)
{
    static const ds_analysis_row
        qc = {"placed qc",          "QC", DS_QC_VERSION, DS_QC_OPTIONS, .uses_reference = true,
              .compute = compute_qc},
        panel = {"placed panel", "QC", 1, "", .list_inputs = ds_on_qc, .compute = compute_panel},
        pca = {"placed pca",
               "pca",
               1,
               "no-stretch",
               .list_inputs = ds_on_panel,
               .compute = compute_scores,
               .list_content = list_reference},
        ancestry = {"placed admixture",
                    "admixture",
                    1,
                    "",
                    .list_inputs = ds_on_qc,
                    .compute = compute_ancestry,
                    .list_content = list_reference},
        unfitted = {"unfitted", "results", 1, "", .compute = refuse, .is_quick = true};
    static const ds_analysis_row *const rows[DS_N_ANALYSES] = {
        [DS_QC] = &qc,           [DS_PANEL] = &panel,       [DS_PCA] = &pca,
        [DS_SKETCH] = &unfitted, [DS_START] = &unfitted,    [DS_FIT] = &unfitted,
        [DS_PAINT] = &unfitted,  [DS_PALETTES] = &unfitted, [DS_BADMIXTURE] = &unfitted,
        [DS_FST] = &unfitted,    [DS_ADMIXTURE] = &unfitted};
    if (request.analysis == DS_ADMIXTURE && ds_scope_has_k(scope, request.k))
        return &ancestry;
    return rows[request.analysis];
}
