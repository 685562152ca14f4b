/* What other programs found for a data set's samples. Every table has a row for each sample, in the
 * data set's order, and that row is NaN if the file lacks the sample. */
#ifndef DS_GENO_IMPORTS_H
#define DS_GENO_IMPORTS_H

#include "core/base/alloc.h"
#include "core/base/text.h"

enum { DS_MAX_IMPORTED_K = 30, DS_MAX_IMPORTED_RUNS = 100 /* at each K */ };

typedef struct {
    const char *name;
    size_t k;
    const double *q;
    double ln_prob; /* STRUCTURE's estimate of ln P(data); NaN from other programs */
    const float *p; /* markers x k: frequency of the counted allele; may be NULL */
} ds_imported_run;

typedef struct {
    const char *name; /* NULL if there is none */
    size_t n_axes;
    const double *scores;
    const double *eigenvalues, *explained; /* by axis; NaN if unknown */
} ds_imported_pca;

typedef struct {
    const char *name; /* NULL if there are none */
    size_t n_donors;
    const double *counts;
    const char *const *donors; /* their text lies end to end */
    /* NULL if the donors are groups. Otherwise each one's sample, or -1 if it is not in the data.
     */
    const int32_t *sample_of;
} ds_imported_chunks;

typedef struct ds_saved_axes ds_saved_axes;

/* {0} holds nothing. */
typedef struct {
    ds_arena arena; /* owns the rest */
    size_t n_runs;
    ds_imported_run *runs; /* in the order of the files */
    ds_imported_pca pca;
    ds_imported_chunks chunks;
    const ds_saved_axes *saved; /* with --place-on; then there is nothing else */
} ds_imports;

size_t ds_imported_runs_at(const ds_imports *imports, size_t k);
/* Of the runs at K, counting from 0; NULL past the last. */
const ds_imported_run *ds_imported_run_at(const ds_imports *imports, size_t k, size_t run);

#endif
