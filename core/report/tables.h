/* The files that results are saved as. docs/commands.md gives their columns. */
#ifndef DS_REPORT_TABLES_H
#define DS_REPORT_TABLES_H

#include "core/report/writer.h"
#include "core/study/study.h"

/* Writes `result`, which belongs to `scope`. Lack of memory shows in `writer->text.failed`. */
typedef void ds_table_fn(ds_writer *writer, const ds_scope *scope, const ds_result *result);

ds_table_fn ds_write_markers;                                         /* DS_HARDY */
ds_table_fn ds_write_pruned;                                          /* DS_PRUNE */
ds_table_fn ds_write_kinship;                                         /* DS_RELATIONS */
ds_table_fn ds_write_scores, ds_write_eigenvalues, ds_write_loadings; /* DS_PCA */
ds_table_fn ds_write_covariates; /* DS_PCA, for PLINK's --covar */
ds_table_fn ds_write_findings;   /* DS_FINDINGS */
ds_table_fn ds_write_distances;  /* DS_DISTANCE */
ds_table_fn ds_write_mds;        /* DS_MDS, as is ds_write_eigenvalues */
ds_table_fn ds_write_q, ds_write_p, ds_write_p_markers, ds_write_ancestry; /* DS_ADMIXTURE */
ds_table_fn ds_write_newick, ds_write_cuts;                                /* DS_TREE */
ds_table_fn ds_write_chunk_counts;                                         /* DS_PAINT */
ds_table_fn ds_write_residuals, ds_write_ancestral_palettes;               /* DS_BADMIXTURE */
ds_table_fn ds_write_fst;                                                  /* DS_FST */

/* A row for each run of a DS_ADMIXTURE result, so that several K can follow one header. */
ds_table_fn ds_write_runs;
#define DS_RUNS_HEADER "k run loglik converged mode cv_error best imported"

/* `qc` may be the DS_HARDY result. `roles` is the DS_PANEL result, or `qc` again where relatives
 * were not looked for. */
void ds_write_samples(ds_writer *writer, const ds_scope *scope, const ds_result *qc,
                      const ds_result *roles);

static inline const char *ds_scope_id(const ds_scope *scope, size_t row)
{
    return scope->data->samples.ids.at[scope->samples[row]];
}

#endif
