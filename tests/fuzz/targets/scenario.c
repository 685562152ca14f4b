#include "core/sim/scenario.h"
#include "tests/fuzz/fuzz.h"

static ds_status read_scenario(const char *const *paths, ds_task *task)
{
    ds_scenario *scenario = NULL;
    DS_TRY(ds_scenario_read(paths[0], task, &scenario));
    FUZZ_ASSERT(scenario->n_markers > 0 && scenario->n_samples > 0);
    FUZZ_ASSERT(scenario->k > 0 && scenario->k <= DS_MAX_SIM_ANCESTRIES);
    for (size_t i = 0; i < scenario->n_samples; i++) {
        const ds_sim_sample *sample = &scenario->samples[i];
        FUZZ_ASSERT(sample->pop < scenario->names.n);
        FUZZ_ASSERT(sample->missing >= 0 && sample->missing <= 1);
        FUZZ_ASSERT(sample->origin == DS_FOUNDER || sample->parent[0] < i);
        FUZZ_ASSERT(sample->origin != DS_CHILD || sample->parent[1] < i);
    }
    ds_scenario_free(scenario);
    return DS_OK;
}

const fuzz_target fuzzed = {
    .files = {"x.scenario"},
    .seeds = {FUZZ_SEED(
        "markers 9 # few\nmissing 0.1\nsplit A from root drift 0.1\n"
        "split B from root drift 0.2\npulse C from A 0.4 B 0.6 spread 0.3\n"
        "ancestries A B\nsample A 3\nchild A of 1 2\nduplicate A of 1\nsample C 2\n")},
    .read = read_scenario,
};
