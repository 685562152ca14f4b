/* The rows of the table of analyses, a file for each family, and what they share. */
#ifndef DS_STUDY_ROWS_ROWS_H
#define DS_STUDY_ROWS_ROWS_H

#include "core/cluster/distance.h"
#include "core/paint/paint.h"
#include "core/study/analyses.h"

extern const ds_analysis_row ds_qc_row, ds_hardy_row, ds_prune_row;
extern const ds_analysis_row ds_kinship_row, ds_relations_row, ds_panel_row;
extern const ds_analysis_row ds_sketch_row, ds_pca_row, ds_findings_row;
extern const ds_analysis_row ds_start_row, ds_fit_row, ds_admixture_row, ds_other_run_row;
extern const ds_analysis_row ds_tree_row, ds_distance_row, ds_mds_row;
extern const ds_analysis_row ds_paint_row, ds_palettes_row, ds_badmixture_row, ds_fst_row;

enum { DS_QC_VERSION = 3 };
#define DS_QC_OPTIONS "no-qc sample-call-rate marker-call-rate maf hwe one-per-locus"

/* The row that stands in when the data are placed on a saved reference; NULL for the usual one. */
const ds_analysis_row *ds_placed_row(const ds_scope *scope, ds_request request);

void ds_need(ds_inputs *inputs, const ds_scope *scope, ds_analysis analysis, size_t k, size_t run);

/* Common lists of inputs. Each has QC; fitting takes the pruning and the panel; the sketch, all. */
typedef void ds_inputs_fn(const ds_scope *scope, ds_request request, ds_inputs *inputs);
ds_inputs_fn ds_on_qc, ds_on_pruning, ds_on_panel, ds_on_fitting, ds_on_sketch;

/* The first input of that analysis; NULL if there is none. */
const ds_result *ds_job_input(const ds_job *job, ds_analysis analysis);

/* The scope's samples, with ploidy as QC found it: on every marker, on those that passed QC, and on
 * those that pruning kept. Errors: DS_EUNSUPPORTED if it kept none. */
ds_view ds_job_view(const ds_job *job);
ds_view ds_job_passed_view(const ds_job *job);
DS_MUST_CHECK ds_status ds_job_pruned_view(const ds_job *job, ds_view *view);

/* What distances should allow for, made in `room`; NULL without QC. */
const ds_coverage *ds_job_coverage(const ds_job *job, ds_coverage *room);

/* The donor groups of a job of DS_PALETTES. */
DS_MUST_CHECK ds_status ds_job_donors(const ds_job *job, ds_donors *donors);

#endif
