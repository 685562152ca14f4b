/* Filters that judge markers together. Each changes the `status` of markers that had passed. */
#ifndef DS_QC_SCREENS_H
#define DS_QC_SCREENS_H

#include "core/geno/genome.h"
#include "core/qc/qc.h"

#define DS_USUAL_HWE 1e-6

/* Marker j's diploids are counts[j * stride]. With `threshold` NaN it is 1e-6, and nothing goes if
 * so many fail that the cause must be hybrids, clones or polyploidy, which are structure too. */
void ds_screen_excess_hets(const ds_counts *counts, size_t stride, size_t n_markers,
                           double threshold, ds_task *task, uint8_t *status);

/* A locus is the markers within 1 kb of its first. `ordered` is in genome order. */
void ds_screen_loci(const ds_view *ordered, const ds_markers *markers, const float *call_rate,
                    ds_task *task, uint8_t *status);

#endif
