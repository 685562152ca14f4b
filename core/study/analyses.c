#include "core/study/analyses.h"

#include "core/study/imported.h"
#include "core/study/rows/rows.h"

static const ds_analysis_row *const rows[DS_N_ANALYSES] = {
    [DS_QC] = &ds_qc_row,
    [DS_HARDY] = &ds_hardy_row,
    [DS_PRUNE] = &ds_prune_row,
    [DS_KINSHIP] = &ds_kinship_row,
    [DS_RELATIONS] = &ds_relations_row,
    [DS_PANEL] = &ds_panel_row,
    [DS_SKETCH] = &ds_sketch_row,
    [DS_PCA] = &ds_pca_row,
    [DS_FINDINGS] = &ds_findings_row,
    [DS_START] = &ds_start_row,
    [DS_FIT] = &ds_fit_row,
    [DS_ADMIXTURE] = &ds_admixture_row,
    [DS_TREE] = &ds_tree_row,
    [DS_DISTANCE] = &ds_distance_row,
    [DS_MDS] = &ds_mds_row,
    [DS_PAINT] = &ds_paint_row,
    [DS_PALETTES] = &ds_palettes_row,
    [DS_BADMIXTURE] = &ds_badmixture_row,
    [DS_FST] = &ds_fst_row,
};

const ds_analysis_row *ds_analysis_row_for(const ds_scope *scope, ds_request request)
{
    const ds_analysis_row *placed =
        scope->data->imports.saved ? ds_placed_row(scope, request) : NULL;
    if (placed)
        return placed;
    if (request.analysis == DS_ADMIXTURE && request.run)
        return &ds_other_run_row;
    const ds_analysis_row *imported = ds_imported_row(scope, request);
    return imported ? imported : rows[request.analysis];
}

const char *ds_analysis_name(ds_analysis analysis)
{
    return rows[analysis]->name;
}
