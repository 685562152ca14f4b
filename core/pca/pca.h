/* Principal components with smartpca's normalisation (Patterson et al. 2006). */
#ifndef DS_PCA_PCA_H
#define DS_PCA_PCA_H

#include "core/pca/project.h"
#include "core/qc/roles.h"

typedef struct {
    size_t n_samples, n_axes;
    /* n_samples x n_axes. Each axis has unit length over the fitted samples. NaN for a sample that
     * has too few calls to be placed. */
    const double *scores;
    const double *eigenvalues; /* descending; all of them would sum to the fitted samples less 1 */
    const double *explained;   /* share of the total variance */
    const double *tw, *p;      /* Tracy-Widom statistic and its upper tail; NaN where undefined */
} ds_pca;

ds_pca ds_pca_of(const ds_result *result);

/* The components before the first whose p is not under 0.05. */
size_t ds_pca_count_significant(const ds_pca *pca);

/* The fit itself. It has no markers in previews, imported results and MDS. */
typedef struct {
    size_t n_markers;
    const uint32_t *markers; /* indices into the data set, for the rows of `axes` */
    ds_axes axes;
    const double *shrinkage; /* by axis: an unrelated sample's projected scores are divided by it */
} ds_pca_model;

ds_pca_model ds_pca_model_of(const ds_result *result);

/* The variance on axis x, the covariance, and the variance on axis y, of a projected sample about
 * where it would be if fully called. False for any other sample. */
bool ds_pca_uncertainty(const ds_result *result, size_t row, size_t x, size_t y,
                        double covariance[3]);

/* Adds the tables of `pca`, cut to at most `n_axes`. */
void ds_pca_add_leading(ds_result *out, const ds_pca *pca, size_t n_axes);

typedef struct {
    size_t n_axes; /* fewer are given if the data have fewer */
    uint64_t seed;
    bool rough;              /* a few iterations only */
    bool keep_shrinkage;     /* leave projected samples where least squares puts them */
    const double *call_rate; /* by sample; unless NULL, sparse fitted samples are placed likewise */
} ds_pca_settings;

/* Fits the samples whose role is DS_FITTED and projects the rest.
 * Errors: DS_EUNSUPPORTED, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_pca_run(const ds_view *view, const ds_roles *roles,
                                   const ds_pca_settings *settings, ds_task *task, ds_result *out);

/* Projects every sample on an earlier fit, whose rows are the view's markers. Without a shrinkage
 * they stay where least squares puts them. `spectrum` needs no scores. Errors: as ds_project. */
DS_MUST_CHECK ds_status ds_pca_place(const ds_view *view, const ds_roles *roles,
                                     const ds_pca_model *model, const ds_pca *spectrum,
                                     ds_task *task, ds_result *out);

#endif
