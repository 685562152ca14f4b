/* New lists of samples from old ones. Each returns false without memory; free *out either way. */
#ifndef DS_GENO_SAMPLES_H
#define DS_GENO_SAMPLES_H

#include "core/geno/dataset.h"

/* The `n` samples at these places of `all`. */
DS_MUST_CHECK bool ds_samples_subset(const ds_samples *all, const uint32_t *places, size_t n,
                                     ds_samples *out);

/* Those of `a`, then those of `b`. They must share no ID. Columns of one name become one. */
DS_MUST_CHECK bool ds_samples_stack(const ds_samples *a, const ds_samples *b, ds_samples *out);

/* Adds a column of text with one value for every sample. */
DS_MUST_CHECK bool ds_samples_add_constant(ds_samples *samples, const char *name,
                                           const char *value);

#endif
