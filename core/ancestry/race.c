#include "core/ancestry/race.h"

#include "core/cluster/kmeans.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

enum { RUNNERS = 8, ATTEMPTS = 4 * RUNNERS, SWEEPS_A_LEG = 4 };
/* In an ancestry of fewer samples than this, one sample can bend the frequencies enough to hold
 * itself in, so there are maxima that differ by a single sample. */
enum { SMALL_ANCESTRY = 24 };
/* A start gives each sample this much of all ancestries alike, and the rest of its cluster's. */
static const double SPREAD = 0.1;
static const double MINOR = 0.2, PURE = 0.97;

typedef struct {
    const ds_view *view;
    const uint32_t *rows;
    const ds_pca *sketch;
    size_t k;
    ds_random *random;
    double *points, *q, *promise;
    int32_t *cluster;
    size_t n_runners;
    ds_solver *runners[RUNNERS];
} race;

/* Later attempts stray further from the first K - 1 components, and from their natural weights. */
static ds_status draw_clusters(const race *r, size_t attempt, ds_task *task)
{
    const ds_pca *sketch = r->sketch;
    const size_t n = r->view->n_samples;
    const size_t n_axes =
        ds_min(sketch->n_axes, r->k - 1 + ds_random_below(r->random, 1 + attempt / 4));
    for (size_t a = 0; a < n_axes; a++) {
        const double jitter = fmin(1, 0.05 * (double)attempt) * ds_random_normal(r->random);
        const double weight = pow(sketch->eigenvalues[a], 0.25) * exp(jitter);
        for (size_t i = 0; i < n; i++)
            r->points[i * n_axes + a] = weight * sketch->scores[r->rows[i] * sketch->n_axes + a];
    }
    double scatter;
    return ds_kmeans(&(ds_points){n, n_axes, n_axes, r->points}, r->k, r->random, task, r->cluster,
                     &scatter);
}

/* The same for any numbering of the clusters. */
static uint64_t fingerprint(const race *r)
{
    uint64_t sums[DS_MAX_ANCESTRIES] = {0}, print = 0;
    ds_random tags = {0};
    for (size_t i = 0; i < r->view->n_samples; i++)
        sums[r->cluster[i]] += ds_random_bits(&tags);
    for (size_t c = 0; c < r->k; c++)
        print += ds_random_bits(&(ds_random){sums[c]});
    return print;
}

static ds_status enter(race *r, ds_task *task)
{
    if (!(r->runners[r->n_runners] = ds_solver_new(r->view, r->k, r->q, NULL, task)))
        return ds_no_memory(task, "admixture");
    r->n_runners++;
    return DS_OK;
}

/* Fills the field with distinct clusterings. */
static ds_status enter_clusterings(race *r, ds_task *task)
{
    const size_t k = r->k;
    uint64_t prints[RUNNERS] = {0};
    for (size_t attempt = 0; r->n_runners < RUNNERS && attempt < ATTEMPTS; attempt++) {
        DS_TRY(draw_clusters(r, attempt, task));
        prints[r->n_runners] = fingerprint(r);
        size_t twin = 0;
        while (prints[twin] != prints[r->n_runners])
            twin++;
        if (twin < r->n_runners)
            continue;
        for (size_t i = 0; i < r->view->n_samples * k; i++)
            r->q[i] = SPREAD / (double)k + (r->cluster[i / k] == (int32_t)(i % k) ? 1 - SPREAD : 0);
        DS_TRY(enter(r, task));
    }
    return DS_OK;
}

/* Fills the field with copies of the leader, in each of which one mixed sample is made pure. The
 * likeliest to stay so is one that has much of a small ancestry. */
static ds_status enter_variants(race *r, ds_task *task)
{
    const size_t k = r->k, size = r->view->n_samples * k;
    double totals[DS_MAX_ANCESTRIES] = {0};
    ds_solver_q(r->runners[0], r->q);
    for (size_t i = 0; i < size; i++)
        totals[i % k] += r->q[i];
    for (size_t i = 0; i < size; i++) {
        const double luck = exp(0.3 * ds_random_normal(r->random));
        const bool candidate = r->q[i] > MINOR && r->q[i] < PURE && totals[i % k] < SMALL_ANCESTRY;
        r->promise[i] = candidate ? luck * r->q[i] * r->q[i] / totals[i % k] : 0;
    }
    while (r->n_runners < RUNNERS) {
        const size_t best = cblas_idamax((int)size, r->promise, 1);
        if (r->promise[best] == 0)
            break;
        r->promise[best] = 0;
        ds_solver_q(r->runners[0], r->q);
        for (size_t c = 0; c < k; c++)
            r->q[best - best % k + c] = c == best % k;
        DS_TRY(enter(r, task));
    }
    return DS_OK;
}

static ds_status run_leg(void *context, size_t runner, size_t slot, ds_task *task)
{
    (void)slot;
    const race *r = context;
    for (size_t sweep = 0; sweep < SWEEPS_A_LEG; sweep++)
        DS_TRY(ds_solver_sweep(r->runners[runner], task));
    return DS_OK;
}

static int compare_runners(const void *left, const void *right)
{
    const double a = ds_solver_best(*(ds_solver *const *)left);
    const double b = ds_solver_best(*(ds_solver *const *)right);
    return (a < b) - (a > b);
}

/* Halves the field after each leg, down to one. */
static ds_status run_heat(race *r, ds_task *task)
{
    do {
        const double done = 1 - (double)r->n_runners / RUNNERS;
        ds_task_span(task, done, (1 + done) / 2);
        DS_TRY(ds_parallel(task, r->n_runners, run_leg, r));
        qsort(r->runners, r->n_runners, sizeof(ds_solver *), compare_runners);
        for (const size_t kept = ds_ceil_div(r->n_runners, 2); r->n_runners > kept;)
            ds_solver_free(r->runners[--r->n_runners]);
    } while (r->n_runners > 1);
    return DS_OK;
}

static ds_status run_race(race *r, ds_task *task)
{
    DS_TRY(enter_clusterings(r, task));
    DS_TRY(run_heat(r, task));
    DS_TRY(enter_variants(r, task));
    return r->n_runners > 1 ? run_heat(r, task) : DS_OK;
}

ds_status ds_race(const ds_view *view, const uint32_t *rows, const ds_pca *sketch, size_t k,
                  ds_random *random, ds_task *task, ds_solver **winner)
{
    const size_t n = view->n_samples;
    ds_arena arena = {0};
    race r = {view,
              rows,
              sketch,
              k,
              random,
              DS_NEW(&arena, double, n * sketch->n_axes),
              DS_NEW(&arena, double, n *k),
              DS_NEW(&arena, double, n *k),
              .cluster = DS_NEW(&arena, int32_t, n)};
    const ds_status status = arena.failed ? ds_no_memory(task, "admixture") : run_race(&r, task);
    if (status == DS_OK)
        *winner = r.runners[--r.n_runners];
    while (r.n_runners > 0)
        ds_solver_free(r.runners[--r.n_runners]);
    ds_arena_free(&arena);
    return status;
}
