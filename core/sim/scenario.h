/* A history of populations and who is sampled from it. docs/commands.md gives the language. */
#ifndef DS_SIM_SCENARIO_H
#define DS_SIM_SCENARIO_H

#include "core/base/task.h"

enum {
    DS_MAX_SOURCES = 8,
    DS_MAX_SIM_ANCESTRIES = 30,
    DS_MAX_SIM_POPS = 1000,
    DS_MAX_SIM_SAMPLES = 1000000,
    DS_MAX_SIM_MARKERS = 50000000,
};

/* Population 0 is the root, which has no sources. Sources come before what descends from them. */
typedef struct {
    size_t n_sources; /* 1 after a split; more after a pulse of admixture */
    size_t source[DS_MAX_SOURCES];
    double share[DS_MAX_SOURCES];
    double drift;  /* after a split: Balding and Nichols's F */
    double spread; /* after a pulse: a share s varies among samples by spread * sqrt(s (1 - s)) */
    size_t n_samples;
    size_t line;
} ds_sim_pop;

typedef enum { DS_FOUNDER, DS_CHILD, DS_COPY } ds_sim_origin;

typedef struct {
    size_t pop, number; /* the number within its population, from 1 */
    ds_sim_origin origin;
    size_t parent[2]; /* earlier samples of the same population; a copy has the first only */
    double missing;   /* the chance that a call is missing */
} ds_sim_sample;

typedef struct {
    size_t n_markers;
    ds_names names; /* of the populations */
    ds_sim_pop pops[DS_MAX_SIM_POPS];
    size_t n_samples, capacity;
    ds_sim_sample *samples;

    /* True ancestry is reported from k populations. */
    size_t k;
    size_t ancestor[DS_MAX_SIM_ANCESTRIES];
    double ancestry[DS_MAX_SIM_POPS][DS_MAX_SIM_ANCESTRIES]; /* expected; sums to 1 if sampled */
} ds_scenario;

/* On success the caller owns *out.
 * Errors: DS_EINPUT (naming the line and the cause), DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_scenario_read(const char *path, ds_task *task, ds_scenario **out);
void ds_scenario_free(ds_scenario *scenario); /* accepts NULL */

#endif
