/* The greedy rule of PLINK's --king-cutoff: remove the partner of a sample with one relative left,
 * and failing that the sample with the most. */
#include "core/qc/kinship.h"
#include "core/qc/pairs.h"

#include <math.h>
#include <string.h>

/* With few markers chance makes kinship, so a pair must also stand this many errors above 0.
 * Pairs from mismatch rates passed a test of their own to be listed. */
static const double CERTAIN_ERRORS = 5;

typedef struct {
    const ds_roles *before;
    const ds_kinship *kinship;
    size_t *starts, *edges; /* the pairs of sample i are edges[starts[i]..starts[i + 1]) */
    size_t *degree;
    uint8_t *role;
} family_graph;

bool ds_kinship_is_sure(const ds_kinship *kinship, size_t pair, unsigned degree)
{
    return ds_kinship_degree(kinship->kinship[pair]) <= degree &&
           kinship->kinship[pair] >
               kinship->error[pair] *
                   (kinship->from_mismatch[pair] ? DS_SUPPORT_ERRORS : CERTAIN_ERRORS);
}

static size_t partner(const family_graph *g, size_t pair, size_t sample)
{
    return g->kinship->pairs[2 * pair] + g->kinship->pairs[2 * pair + 1] - sample;
}

static void list_edges(const family_graph *g)
{
    const size_t n_ends = 2 * g->kinship->n_pairs;
    for (size_t end = 0; end < n_ends; end++)
        g->starts[g->kinship->pairs[end] + 1]++;
    for (size_t i = 0; i < g->before->n_samples; i++)
        g->starts[i + 1] += g->starts[i];
    for (size_t end = 0; end < n_ends; end++) {
        const uint32_t i = g->kinship->pairs[end];
        g->edges[g->starts[i] + g->degree[i]++] = end / 2;
    }
}

/* The fitted sample closest to `i` within `degree`, as a pair; SIZE_MAX if there is none. Sets how
 * many there are. */
static size_t closest_fitted(const family_graph *g, size_t i, unsigned degree, size_t *count)
{
    size_t closest = SIZE_MAX;
    *count = 0;
    for (const size_t *pair = g->edges + g->starts[i]; pair < g->edges + g->starts[i + 1]; pair++) {
        if (g->role[partner(g, *pair, i)] != DS_FITTED ||
            !ds_kinship_is_sure(g->kinship, *pair, degree))
            continue;
        ++*count;
        if (closest == SIZE_MAX || g->kinship->kinship[*pair] > g->kinship->kinship[closest])
            closest = *pair;
    }
    return closest;
}

static void remove_sample(const family_graph *g, size_t i, unsigned degree)
{
    g->role[i] = degree == 0 ? DS_DUPLICATE : DS_RELATIVE;
    g->degree[i] = 0;
    for (size_t e = g->starts[i]; e < g->starts[i + 1]; e++) {
        const size_t other = partner(g, g->edges[e], i);
        if (g->role[other] == DS_FITTED && ds_kinship_is_sure(g->kinship, g->edges[e], degree))
            g->degree[other]--;
    }
}

/* Removes fitted samples until none is within `degree` of another. Returns how many. */
static size_t separate(const family_graph *g, unsigned degree)
{
    const size_t n = g->before->n_samples;
    size_t n_removed = 0, count;
    for (size_t i = 0; i < n; i++) {
        closest_fitted(g, i, degree, &count);
        g->degree[i] = g->role[i] == DS_FITTED ? count : 0;
    }
    for (;;) {
        const size_t before = n_removed;
        size_t busiest = 0;
        for (size_t i = 0; i < n; i++) {
            if (g->degree[i] == 1) {
                remove_sample(g, partner(g, closest_fitted(g, i, degree, &count), i), degree);
                n_removed++;
            }
            busiest = g->degree[i] > g->degree[busiest] ? i : busiest;
        }
        if (n_removed > before)
            continue;
        if (g->degree[busiest] == 0)
            break;
        remove_sample(g, busiest, degree);
        n_removed++;
    }
    /* Someone whose relatives all went later can come back. */
    for (size_t i = 0; i < n; i++) {
        if (g->role[i] == (degree ? DS_RELATIVE : DS_DUPLICATE) &&
            closest_fitted(g, i, degree, &count) == SIZE_MAX) {
            g->role[i] = DS_FITTED;
            n_removed--;
        }
    }
    return n_removed;
}

static void name_relatives(const family_graph *g, ds_role role, int32_t *relative)
{
    size_t count;
    for (size_t i = 0; i < g->before->n_samples; i++)
        if (g->role[i] == role)
            relative[i] = (int32_t)partner(g, closest_fitted(g, i, 2, &count), i);
}

static void sum_relatedness(const family_graph *g, double *relatedness)
{
    for (size_t end = 0; end < 2 * g->kinship->n_pairs; end++) {
        const uint32_t i = g->kinship->pairs[end];
        if (g->role[i] != DS_FITTED && g->role[partner(g, end / 2, i)] == DS_FITTED &&
            ds_kinship_is_sure(g->kinship, end / 2, 3))
            relatedness[i] = fmin(1, relatedness[i] + 2 * g->kinship->kinship[end / 2]);
    }
}

static void choose(const family_graph *g, int32_t *relative, ds_task *task)
{
    const size_t n = g->before->n_samples;
    memcpy(g->role, g->before->role, n);
    memcpy(relative, g->before->relative, n * sizeof *relative);
    list_edges(g);
    const size_t n_duplicates = separate(g, 0), n_distinct = g->before->n_fitted - n_duplicates;
    name_relatives(g, DS_DUPLICATE, relative);
    if (n_duplicates)
        ds_note(task, "%s %s projected: duplicate of another.", ds_count(n_duplicates).text,
                n_duplicates == 1 ? "sample is" : "samples are");
    const size_t n_relatives = separate(g, 2);
    if (n_distinct - n_relatives < DS_ENOUGH_SAMPLES && 3 * n_relatives > n_distinct) {
        for (size_t i = 0; i < n; i++)
            g->role[i] = g->role[i] == DS_RELATIVE ? DS_FITTED : g->role[i];
        ds_note(task,
                "Only %zu samples are unrelated, so relatives are fitted too; families may "
                "look like populations.",
                n_distinct - n_relatives);
    } else if (n_relatives) {
        name_relatives(g, DS_RELATIVE, relative);
        ds_note(task, "%s %s projected: second-degree or closer relative of another.",
                ds_count(n_relatives).text, n_relatives == 1 ? "sample is" : "samples are");
    }
}

ds_status ds_unrelated_set(const ds_roles *before, const ds_kinship *kinship, ds_task *task,
                           ds_result *out)
{
    const size_t n = before->n_samples;
    ds_arena arena = {0};
    const family_graph g = {before,
                            kinship,
                            DS_NEW(&arena, size_t, n + 1),
                            DS_NEW(&arena, size_t, 2 * kinship->n_pairs),
                            DS_NEW(&arena, size_t, n),
                            DS_NEW(&arena, uint8_t, n)};
    int32_t *relative = DS_NEW(&arena, int32_t, n);
    if (!arena.failed) {
        choose(&g, relative, task);
        ds_roles_add(out, g.role, n);
    }
    const bool failed = arena.failed || out->arena.failed;
    if (!failed) {
        memcpy(ds_result_table(out, "relative").cells, relative, n * sizeof *relative);
        sum_relatedness(&g, ds_result_table(out, "relatedness").cells);
    }
    ds_arena_free(&arena);
    return failed ? ds_no_memory(task, "the unrelated set") : DS_OK;
}
