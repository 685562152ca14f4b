/* A reference that was fitted earlier, on the markers that it shares with a data set. */
#ifndef DS_GENO_SAVED_AXES_H
#define DS_GENO_SAVED_AXES_H

#include "core/geno/imports.h"

/* The rows of `facts`. */
typedef enum {
    DS_AXIS_EIGENVALUE,
    DS_AXIS_EXPLAINED,
    DS_AXIS_TW,
    DS_AXIS_P,
    DS_AXIS_SINGULAR,
    DS_AXIS_SHRINKAGE,
    DS_N_AXIS_FACTS,
} ds_axis_fact;

/* Ancestries at several K lie side by side, the smallest K first. */
typedef struct {
    size_t n_axes;
    uint32_t ks; /* bit K is set for each K that was saved */
} ds_axes_shape;

static inline bool ds_shape_has_k(ds_axes_shape shape, size_t k)
{
    return k <= DS_MAX_IMPORTED_K && shape.ks >> k & 1;
}

/* The ancestries at every K below this one. */
static inline size_t ds_ancestries_below(ds_axes_shape shape, size_t k)
{
    size_t n = 0;
    for (size_t each = 1; each < k; each++)
        n += ds_shape_has_k(shape, each) ? each : 0;
    return n;
}

typedef struct {
    const char *name;
    size_t n_samples;
    const double *centre;     /* by axis */
    const double *covariance; /* of axes a >= b at a * (a + 1) / 2 + b */
    const double *ancestry;   /* mean proportions; those of K begin at ds_ancestries_below */
} ds_saved_population;

/* Lives in the arena of the imports. Numbers of markers are of the data set's counted allele. */
struct ds_saved_axes {
    const char *name; /* of the file, without its folder */
    ds_axes_shape shape;
    size_t n_fitted;
    const double *facts; /* DS_N_AXIS_FACTS x n_axes */
    size_t n_pops;
    const ds_saved_population *pops;

    size_t n_markers, n_in_file;
    const uint32_t *markers; /* indices into the data set */
    /* `n_numbers` in all: markers x 3 values of 0, 1 and 2 copies, then markers x n_axes loadings,
     * then markers x K frequencies for each K. */
    const float *numbers;
    size_t n_numbers;
};

static inline const double *ds_saved_fact(const ds_saved_axes *saved, ds_axis_fact fact)
{
    return saved->facts + fact * saved->shape.n_axes;
}

/* Where the frequencies at K begin among `numbers`. */
static inline size_t ds_saved_frequencies_at(const ds_saved_axes *saved, size_t k)
{
    return saved->n_markers * (3 + saved->shape.n_axes + ds_ancestries_below(saved->shape, k));
}

#endif
