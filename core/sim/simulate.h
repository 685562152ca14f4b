/* Genotypes from a scenario, with the truth behind them. Markers are unlinked. */
#ifndef DS_SIM_SIMULATE_H
#define DS_SIM_SIMULATE_H

#include "core/geno/dataset.h"
#include "core/sim/scenario.h"

typedef struct {
    ds_dataset *data;
    size_t k;
    double *q; /* samples x k: the ancestry of the alleles that each sample really drew */
} ds_simulation;

/* The same scenario and seed give the same cohort at any thread count. The caller frees *out, also
 * after a failure. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_simulate(const ds_scenario *scenario, uint64_t seed, ds_task *task,
                                    ds_simulation *out);
void ds_simulation_free(ds_simulation *simulation);

#endif
