#include "core/ancestry/admixture.h"

#include "core/ancestry/race.h"
#include "core/geno/counts.h"

#include <math.h>
#include <string.h>

/* The race sees at least this many markers, and this many calls. */
enum { RACE_MARKERS = 2048, RACE_CALLS = 2000000 };
enum { THINNED_SWEEPS = 20, MOST_SWEEPS = 400, MOST_PLACING_SWEEPS = 50 };
/* Above the K that the data support, the likelihood creeps up for hundreds of sweeps by fitting
 * noise. Once a fit has read this many calls, it goes on only while its gains keep shrinking. */
static const double PATIENCE_CALLS = 3e9, SHRINKING = 0.6;
enum { PATIENCE_SWEEPS = 8 };
/* A fit stops when its last few sweeps together gain less log-likelihood than this. */
static const double THINNED_GAIN = 10, PLACING_GAIN = 1e-3;
static const double FINAL_GAIN = 0.1, FINAL_GAIN_A_CALL = 2e-9;

typedef struct {
    const ds_view *view;
    const uint8_t *role;
    size_t k;
    ds_view fitted; /* on the markers of the present stage */
    const uint32_t *fitted_rows;
    ds_solver *solver;
    double *q, *part; /* of everyone; of the samples of one solver */
    float *p;
    ds_arena arena;
} fitting;

static ds_status prepare(fitting *f, const ds_roles *roles, ds_task *task)
{
    const size_t n = f->view->n_samples;
    f->role = roles->role;
    f->fitted = ds_view_select(f->view, f->role, 1U << DS_FITTED, &f->arena, &f->fitted_rows);
    f->q = DS_NEW(&f->arena, double, n * f->k);
    f->part = DS_NEW(&f->arena, double, n * f->k);
    f->p = DS_NEW(&f->arena, float, f->view->n_markers * f->k);
    if (f->arena.failed)
        return ds_no_memory(task, "admixture");
    if (f->k > f->fitted.n_samples)
        return ds_fail(task, DS_EUNSUPPORTED, "K=%zu needs %zu samples to fit; there are %zu", f->k,
                       f->k, f->fitted.n_samples);
    for (size_t i = 0; i < n * f->k; i++)
        f->q[i] = 1 / (double)f->k;
    return DS_OK;
}

static ds_solver *start_solver(const fitting *f, const ds_view *view, const uint32_t *rows,
                               const float *p, const ds_task *task)
{
    for (size_t i = 0; i < view->n_samples; i++)
        memcpy(f->part + i * f->k, f->q + rows[i] * f->k, f->k * sizeof(double));
    return ds_solver_new(view, f->k, f->part, p, task);
}

static void collect(const fitting *f, const ds_solver *solver, const uint32_t *rows, size_t n)
{
    ds_solver_q(solver, f->part);
    for (size_t i = 0; i < n; i++)
        memcpy(f->q + rows[i] * f->k, f->part + i * f->k, f->k * sizeof(double));
}

/* `placer` is NULL if there was no memory for it. */
static ds_status settle(ds_solver *placer, size_t most_sweeps, ds_task *task)
{
    if (!placer)
        return ds_no_memory(task, "admixture");
    for (size_t sweep = 0; sweep < most_sweeps && ds_solver_gain(placer) > PLACING_GAIN; sweep++)
        DS_TRY(ds_solver_sweep(placer, task));
    return DS_OK;
}

/* Brings `q` and `p` up to date with the solver, placing the projected samples on its frequencies.
 */
static ds_status gather(const fitting *f, size_t most_sweeps, ds_task *task)
{
    collect(f, f->solver, f->fitted_rows, f->fitted.n_samples);
    ds_solver_p(f->solver, f->p);
    if (f->fitted.n_samples == f->view->n_samples)
        return DS_OK;
    ds_arena arena = {0};
    const uint32_t *rows;
    ds_view others = ds_view_select(f->view, f->role, ~(1U << DS_FITTED), &arena, &rows);
    others.markers = f->fitted.markers;
    others.n_markers = f->fitted.n_markers;
    ds_solver *placer = arena.failed ? NULL : start_solver(f, &others, rows, f->p, task);
    const ds_status status = settle(placer, most_sweeps, task);
    if (status == DS_OK)
        collect(f, placer, rows, others.n_samples);
    ds_solver_free(placer);
    ds_arena_free(&arena);
    return status;
}

static ds_ancestry rough_ancestry(const fitting *f)
{
    return (ds_ancestry){.n_samples = f->view->n_samples, .k = f->k, .q = f->q, .loglik = NAN};
}

static size_t race_markers(const ds_view *view)
{
    return ds_max(RACE_MARKERS, RACE_CALLS / view->n_samples);
}

static ds_status finish(fitting *f, ds_status status)
{
    ds_solver_free(f->solver);
    ds_arena_free(&f->arena);
    return status;
}

ds_status ds_admixture_start(const ds_view *view, const ds_roles *roles, const ds_pca *sketch,
                             size_t k, uint64_t seed, size_t run, ds_task *task, ds_result *out)
{
    fitting f = {.view = view, .k = k};
    ds_random random = ds_random_new(seed, k << 16 | run);
    ds_status status = prepare(&f, roles, task);
    if (status != DS_OK)
        return finish(&f, status);
    f.fitted = ds_view_thin(&f.fitted, race_markers(&f.fitted), &f.arena);
    status = f.arena.failed
                 ? ds_no_memory(task, "admixture")
                 : ds_race(&f.fitted, f.fitted_rows, sketch, k, &random, task, &f.solver);
    if (status == DS_OK)
        status = gather(&f, MOST_PLACING_SWEEPS, task);
    const ds_ancestry start = rough_ancestry(&f);
    if (status == DS_OK)
        ds_ancestry_add(out, &start);
    return finish(&f, status);
}

/* Previews leave the projected samples where the start put them, so that no result depends on how
 * many previews were asked for. */
static void offer_preview(const fitting *f, ds_task *task)
{
    ds_result *preview = task->wants_preview && task->wants_preview(task) ? ds_result_new() : NULL;
    if (!preview)
        return;
    collect(f, f->solver, f->fitted_rows, f->fitted.n_samples);
    const ds_ancestry ancestry = rough_ancestry(f);
    ds_ancestry_add(preview, &ancestry);
    task->on_preview(task, preview);
}

static ds_status climb(fitting *f, size_t most_sweeps, double tolerance, double from, double to,
                       ds_task *task)
{
    ds_solver_free(f->solver);
    f->solver = f->arena.failed ? NULL : start_solver(f, &f->fitted, f->fitted_rows, NULL, task);
    if (!f->solver)
        return ds_no_memory(task, "admixture");
    const double calls = (double)f->fitted.n_samples * (double)f->fitted.n_markers;
    double earlier_gain = INFINITY;
    for (size_t sweep = 0; sweep < most_sweeps && ds_solver_gain(f->solver) > tolerance; sweep++) {
        if (sweep % PATIENCE_SWEEPS == 3) {
            const double gain = ds_solver_gain(f->solver);
            if ((double)sweep * calls > PATIENCE_CALLS && gain > SHRINKING * earlier_gain &&
                gain > 100 * tolerance)
                break;
            earlier_gain = gain;
        }
        const double next = from + (to - from) / 25;
        ds_task_span(task, from, next);
        DS_TRY(ds_solver_sweep(f->solver, task));
        offer_preview(f, task);
        from = next;
    }
    collect(f, f->solver, f->fitted_rows, f->fitted.n_samples);
    return DS_OK;
}

static ds_status fit(fitting *f, ds_task *task, ds_result *out)
{
    const ds_view whole = f->fitted;
    const size_t m = whole.n_markers;
    uint32_t *markers = DS_NEW(&f->arena, uint32_t, m);
    for (size_t share = 16; share > 1; share /= 4) {
        if (m / share < 3 * race_markers(&whole) / 2)
            continue;
        f->fitted = ds_view_thin(&whole, m / share, &f->arena);
        DS_TRY(
            climb(f, THINNED_SWEEPS, THINNED_GAIN, 0.25 / (double)share, 1 / (double)share, task));
    }
    f->fitted = whole;
    const double tolerance =
        fmax(FINAL_GAIN, FINAL_GAIN_A_CALL * (double)m * (double)whole.n_samples);
    DS_TRY(climb(f, MOST_SWEEPS, tolerance, 0.25, 1, task));
    DS_TRY(gather(f, MOST_PLACING_SWEEPS, task));
    for (size_t j = 0; j < m; j++)
        markers[j] = ds_view_marker(&whole, j);
    const ds_ancestry ancestry = {.n_samples = f->view->n_samples,
                                  .k = f->k,
                                  .q = f->q,
                                  .loglik = ds_solver_loglik(f->solver),
                                  .converged = ds_solver_gain(f->solver) <= tolerance,
                                  .n_markers = m,
                                  .markers = markers,
                                  .p = f->p};
    ds_ancestry_add(out, &ancestry);
    return DS_OK;
}

ds_status ds_admixture_fit(const ds_view *view, const ds_roles *roles, const ds_ancestry *start,
                           ds_task *task, ds_result *out)
{
    fitting f = {.view = view, .k = start->k};
    ds_status status = prepare(&f, roles, task);
    if (status == DS_OK) {
        memcpy(f.q, start->q, view->n_samples * f.k * sizeof *f.q);
        status = fit(&f, task, out);
    }
    return finish(&f, status);
}

ds_status ds_admixture_place(const ds_view *view, size_t k, const float *p, ds_task *task,
                             ds_result *out)
{
    const size_t n = view->n_samples;
    fitting f = {0};
    ds_counts *counts = DS_NEW(&f.arena, ds_counts, n);
    f.q = DS_NEW(&f.arena, double, n *k);
    if (f.arena.failed)
        return finish(&f, ds_no_memory(task, "admixture"));
    for (size_t i = 0; i < n * k; i++)
        f.q[i] = 1 / (double)k;
    f.solver = ds_solver_new(view, k, f.q, p, task);
    ds_status status = settle(f.solver, MOST_PLACING_SWEEPS, task);
    if (status == DS_OK)
        status = ds_count_samples(view, task, counts);
    if (status != DS_OK)
        return finish(&f, status);
    ds_solver_q(f.solver, f.q);
    for (size_t i = 0; i < n * k; i++)
        f.q[i] = counts[i / k].called ? f.q[i] : NAN;
    ds_ancestry_add_sole(out, &(ds_ancestry){n, k, f.q, NAN, .converged = true, .imported = true});
    return finish(&f, DS_OK);
}
