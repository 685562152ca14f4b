#include "core/sim/simulate.h"

#include "core/base/alloc.h"
#include "core/base/pool.h"
#include "core/base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Every chromosome is 120 Mb long, at 1 cM a megabase. */
enum { N_CHROMOSOMES = 22, CHROMOSOME_BASES = 120000000, BLOCK_MARKERS = 64 };

/* An allele is its state in the lowest bit, and above that which source it came from. */
typedef uint8_t allele;

typedef struct {
    double *frequency; /* by population */
    allele *alleles;   /* two a sample */
    uint8_t *calls;
    uint32_t *drawn; /* samples x DS_MAX_SOURCES: alleles from each source */
} scratch;

typedef struct {
    const ds_scenario *scenario;
    uint64_t seed;
    ds_geno *geno;
    double *bounds; /* samples x DS_MAX_SOURCES: an admixed founder's shares, accumulated */
    scratch *slots;
} engine;

/* Dirichlet, with the concentration that gives the population's spread. */
static void draw_shares(const ds_sim_pop *pop, ds_random *random, double *bounds)
{
    const bool varies = pop->spread > 1e-6;
    const double concentration = varies ? 1 / (pop->spread * pop->spread) - 1 : 0;
    double total = 0;
    for (size_t s = 0; s < pop->n_sources; s++) {
        const double share = pop->share[s];
        total += varies && share > 0 ? ds_random_gamma(random, concentration * share) : share;
        bounds[s] = total;
    }
    for (size_t s = 0; s < pop->n_sources; s++)
        bounds[s] /= total;
}

/* Balding and Nichols (1995): mean p and variance F p (1 - p). */
static double drifted(double p, double drift, ds_random *random)
{
    if (drift < 1e-9 || p <= 1e-12 || p >= 1 - 1e-12)
        return p;
    const double concentration = (1 - drift) / drift;
    return ds_random_beta(random, p * concentration, (1 - p) * concentration);
}

static void draw_frequencies(const ds_scenario *scenario, ds_random *random, double *frequency)
{
    frequency[0] = 0.05 + 0.9 * ds_random_uniform(random);
    for (size_t p = 1; p < scenario->names.n; p++) {
        const ds_sim_pop *pop = &scenario->pops[p];
        double mean = 0;
        for (size_t s = 0; s < pop->n_sources; s++)
            mean += pop->share[s] * frequency[pop->source[s]];
        frequency[p] = drifted(mean, pop->drift, random);
    }
}

static allele draw_allele(const engine *sim, const scratch *work, size_t i, size_t side,
                          ds_random *random)
{
    const ds_sim_sample *sample = &sim->scenario->samples[i];
    if (sample->origin == DS_COPY)
        return work->alleles[2 * sample->parent[0] + side];
    if (sample->origin == DS_CHILD)
        return work->alleles[2 * sample->parent[side] + (ds_random_bits(random) & 1)];
    const ds_sim_pop *pop = &sim->scenario->pops[sample->pop];
    if (pop->n_sources < 2)
        return ds_random_uniform(random) < work->frequency[sample->pop];
    const double where = ds_random_uniform(random);
    unsigned s = 0;
    for (size_t below = 0; below + 1 < pop->n_sources; below++)
        s += where >= sim->bounds[i * DS_MAX_SOURCES + below];
    return (allele)(s << 1 | (ds_random_uniform(random) < work->frequency[pop->source[s]]));
}

static void draw_marker(const engine *sim, const scratch *work, size_t marker)
{
    const ds_scenario *scenario = sim->scenario;
    ds_random random = ds_random_new(sim->seed, marker + 1);
    draw_frequencies(scenario, &random, work->frequency);
    for (size_t i = 0; i < scenario->n_samples; i++) {
        unsigned copies = 0;
        for (size_t side = 0; side < 2; side++) {
            const allele drawn = draw_allele(sim, work, i, side, &random);
            work->alleles[2 * i + side] = drawn;
            work->drawn[i * DS_MAX_SOURCES + (drawn >> 1)]++;
            copies += drawn & 1U;
        }
        const bool missing = ds_random_uniform(&random) < scenario->samples[i].missing;
        work->calls[i] = (uint8_t)(missing ? DS_MISSING : copies);
    }
    ds_row_from_calls(ds_geno_row(sim->geno, marker), work->calls, scenario->n_samples);
}

static ds_status draw_block(void *context, size_t block, size_t slot, ds_task *task)
{
    (void)task;
    const engine *sim = context;
    const size_t end = ds_min((block + 1) * BLOCK_MARKERS, sim->scenario->n_markers);
    for (size_t marker = block * BLOCK_MARKERS; marker < end; marker++)
        draw_marker(sim, &sim->slots[slot], marker);
    return DS_OK;
}

static bool is_ancestor(const ds_scenario *scenario, size_t pop)
{
    for (size_t c = 0; c < scenario->k; c++)
        if (scenario->ancestor[c] == pop)
            return true;
    return false;
}

/* Counts are whole numbers, so adding them by slot does not depend on the threads. */
static void realise_ancestry(const engine *sim, size_t n_slots, double *q)
{
    const ds_scenario *scenario = sim->scenario;
    for (size_t i = 0; i < scenario->n_samples; i++, q += scenario->k) {
        const size_t own = scenario->samples[i].pop;
        const ds_sim_pop *pop = &scenario->pops[own];
        const bool by_source = pop->n_sources > 1 && !is_ancestor(scenario, own);
        for (size_t s = 0; s < DS_MAX_SOURCES; s++) {
            double count = 0;
            for (size_t slot = 0; slot < n_slots; slot++)
                count += sim->slots[slot].drawn[i * DS_MAX_SOURCES + s];
            const double *ancestry = scenario->ancestry[by_source ? pop->source[s] : own];
            for (size_t c = 0; c < scenario->k; c++)
                q[c] += ancestry[c] * count / (2 * (double)scenario->n_markers);
        }
    }
}

static ds_status draw_genotypes(const ds_scenario *scenario, uint64_t seed, ds_task *task,
                                ds_simulation *out)
{
    const size_t n = scenario->n_samples, n_slots = ds_slots(task);
    ds_arena arena = {0};
    engine sim = {scenario, seed, &out->data->geno, DS_NEW(&arena, double, (n * DS_MAX_SOURCES)),
                  DS_NEW(&arena, scratch, n_slots)};
    for (size_t slot = 0; !arena.failed && slot < n_slots; slot++)
        sim.slots[slot] =
            (scratch){DS_NEW(&arena, double, scenario->names.n), DS_NEW(&arena, allele, 2 * n),
                      DS_NEW(&arena, uint8_t, n), DS_NEW(&arena, uint32_t, DS_MAX_SOURCES * n)};
    if (arena.failed) {
        ds_arena_free(&arena);
        return ds_no_memory(task, "the simulation");
    }
    ds_random random = ds_random_new(seed, 0);
    for (size_t i = 0; i < n; i++)
        draw_shares(&scenario->pops[scenario->samples[i].pop], &random,
                    sim.bounds + i * DS_MAX_SOURCES);
    const ds_status status =
        ds_parallel(task, ds_ceil_div(scenario->n_markers, BLOCK_MARKERS), draw_block, &sim);
    realise_ancestry(&sim, n_slots, out->q);
    ds_arena_free(&arena);
    return status;
}

static bool name_samples(const ds_scenario *scenario, ds_samples *samples)
{
    const size_t n = samples->n = scenario->n_samples;
    const char **labels = ds_alloc(n, sizeof *labels);
    bool complete = labels && (samples->ploidy = ds_alloc(n, 1));
    for (size_t i = 0; complete && i < n; i++) {
        char id[64];
        labels[i] = scenario->names.at[scenario->samples[i].pop];
        snprintf(id, sizeof id, "%s-%02zu", labels[i], scenario->samples[i].number);
        samples->ploidy[i] = 2;
        complete = ds_names_add(&samples->ids, id) >= 0;
    }
    complete = complete && ds_factor_init(&samples->pops, labels, n);
    free(labels);
    return complete;
}

static bool place_markers(size_t n, ds_markers *markers)
{
    const size_t each = ds_ceil_div(n, N_CHROMOSOMES);
    bool complete = (markers->at = ds_alloc(n, sizeof *markers->at)) != NULL;
    markers->n = markers->capacity = n;
    for (size_t j = 0; complete && j < n; j++) {
        char name[32];
        if (j % each == 0) {
            snprintf(name, sizeof name, "%zu", j / each + 1);
            complete = ds_names_add(&markers->chroms, name) >= 0;
        }
        const int64_t position = (int64_t)((j % each + 1) * (CHROMOSOME_BASES / each));
        markers->at[j] = (ds_marker){.position = position,
                                     .morgans = (float)((double)position * 1e-8),
                                     .chrom = (int32_t)(j / each),
                                     .counted = 'A',
                                     .other = 'G'};
        const size_t length = (size_t)snprintf(name, sizeof name, "m%zu", j + 1);
        complete = complete && ds_strings_add(&markers->ids, name, length);
    }
    return complete;
}

ds_status ds_simulate(const ds_scenario *scenario, uint64_t seed, ds_task *task, ds_simulation *out)
{
    const size_t n = scenario->n_samples;
    *out = (ds_simulation){ds_alloc(1, sizeof *out->data), scenario->k,
                           ds_alloc(n * scenario->k, sizeof *out->q)};
    ds_dataset *data = out->data;
    if (!data || !out->q || !(data->name = strdup("simulated")))
        return ds_no_memory(task, "the simulation");
    ds_dataset_set_format(data, "simulated");
    ds_geno_init(&data->geno, n);
    /* Pages are granted before they exist, so too large a cohort would end in a kill. */
    const double bytes = 16.0 * (double)data->geno.words * (double)scenario->n_markers;
    if (bytes > (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE))
        return ds_fail(task, DS_ENOMEM, "%s samples by %s markers need %.0f GB, more than there is",
                       ds_count(n).text, ds_count(scenario->n_markers).text, bytes / 1e9);
    if (!ds_geno_resize(&data->geno, scenario->n_markers) ||
        !name_samples(scenario, &data->samples) ||
        !place_markers(scenario->n_markers, &data->markers))
        return ds_no_memory(task, "the simulated genotypes");
    return draw_genotypes(scenario, seed, task, out);
}

void ds_simulation_free(ds_simulation *simulation)
{
    ds_dataset_free(simulation->data);
    free(simulation->q);
    *simulation = (ds_simulation){0};
}
