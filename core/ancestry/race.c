#include "core/ancestry/race.h"

#include "core/base/sort.h"
#include "core/cluster/kmeans.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define TUNE(name, d) (getenv(name) ? atof(getenv(name)) : (d))

enum { MOST_RUNNERS = 32 };

typedef struct {
    const ds_view *view;
    size_t k, n_axes;
    double *points, *scaled; /* samples x axes */
    double *q;
    int32_t *cluster;
    size_t n_runners, n_sweeps;
    ds_solver *runners[MOST_RUNNERS];
} race;

static ds_status draw_start(const race *r, size_t entry, ds_random *random, ds_task *task)
{
    const size_t n = r->view->n_samples, k = r->k;
    const size_t n_axes =
        ds_min(r->n_axes, k - 1 + (entry ? ds_random_below(random, (size_t)TUNE("EXTRA", 3)) : 0));
    for (size_t a = 0; a < n_axes; a++) {
        const double weight = entry ? exp(TUNE("JIT", 0.3) * ds_random_normal(random)) : 1;
        for (size_t i = 0; i < n; i++)
            r->scaled[i * n_axes + a] = weight * r->points[i * r->n_axes + a];
    }
    const ds_points points = {n, n_axes, n_axes, r->scaled};
    double least = INFINITY, scatter;
    for (int attempt = 0; attempt < (entry ? TUNE("TRY", 1) : 5); attempt++) {
        DS_TRY(ds_kmeans(&points, k, random, task, r->cluster, &scatter));
        const double spread = TUNE("SPREAD", 0.1);
        for (size_t i = 0; scatter < least && i < n * k; i++)
            r->q[i] = spread / (double)k + (r->cluster[i / k] == (int32_t)(i % k) ? 1 - spread : 0);
        least = fmin(least, scatter);
    }
    return DS_OK;
}

static ds_status run_leg(void *context, size_t runner, size_t slot, ds_task *task)
{
    (void)slot;
    const race *r = context;
    for (size_t sweep = 0; sweep < r->n_sweeps; sweep++)
        DS_TRY(ds_solver_sweep(r->runners[runner], task));
    return DS_OK;
}

static int compare_runners(const void *left, const void *right)
{
    const double a = ds_solver_loglik(*(ds_solver *const *)left);
    const double b = ds_solver_loglik(*(ds_solver *const *)right);
    return (a < b) - (a > b);
}

static ds_status run_race(race *r, ds_random *random, ds_task *task)
{
    const size_t n_entries = r->k == 1 ? 1 : (size_t)TUNE("ENTRIES", 8);
    for (; r->n_runners < n_entries; r->n_runners++) {
        DS_TRY(draw_start(r, r->n_runners, random, task));
        if (!(r->runners[r->n_runners] = ds_solver_new(r->view, r->k, r->q, NULL, task)))
            return ds_no_memory(task, "admixture");
    }
    r->n_sweeps = (size_t)TUNE("LEG", 5);
    for (double done = 0; r->n_runners > 1; done = (1 + done) / 2) {
        ds_task_span(task, done, (1 + done) / 2);
        DS_TRY(ds_parallel(task, r->n_runners, run_leg, r));
        qsort(r->runners, r->n_runners, sizeof(ds_solver *), compare_runners);
        if (getenv("V")) {
            for (size_t i = 0; i < r->n_runners; i++)
                fprintf(stderr, " %.0f", ds_solver_loglik(r->runners[i]));
            fprintf(stderr, "\n");
        }
        for (const size_t kept = r->n_runners / 2; r->n_runners > kept;)
            ds_solver_free(r->runners[--r->n_runners]);
    }
    return run_leg(r, 0, 0, task);
}

ds_status ds_race(const ds_view *view, const uint32_t *rows, const ds_pca *sketch, size_t k,
                  ds_random *random, ds_task *task, ds_solver **winner)
{
    const size_t n = view->n_samples, n_axes = sketch->n_axes;
    ds_arena arena = {0};
    race r = {view,
              k,
              n_axes,
              DS_NEW(&arena, double, n *n_axes),
              DS_NEW(&arena, double, n *n_axes),
              DS_NEW(&arena, double, n *k),
              .cluster = DS_NEW(&arena, int32_t, n)};
    for (size_t i = 0; !arena.failed && i < n; i++)
        for (size_t a = 0; a < n_axes; a++)
            r.points[i * n_axes + a] = sketch->scores[rows[i] * n_axes + a] *
                                       pow(sketch->eigenvalues[a], TUNE("POW", 0.25));
    const ds_status status =
        arena.failed ? ds_no_memory(task, "admixture") : run_race(&r, random, task);
    if (status == DS_OK)
        *winner = r.runners[--r.n_runners];
    while (r.n_runners > 0)
        ds_solver_free(r.runners[--r.n_runners]);
    ds_arena_free(&arena);
    return status;
}
