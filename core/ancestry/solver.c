#include "core/ancestry/solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* From a frequency of one half the first Newton step is a least-squares fit; two more settle it. */
enum { FIRST_STEPS = 3 };
/* Hessians cost as much as the rest of a sweep and change slowly, so after the first few sweeps of
 * a streak they are reused for a period. A streak that ends early shortens the period. */
enum { FRESH_SWEEPS = 3, LONGEST_PERIOD = 4 };
enum { WINDOW = 8 };

struct ds_solver {
    ds_arena arena;
    ds_view view;
    const ds_kernels *kernels;
    ds_reader *reader;
    size_t k, words, n_stripes;
    size_t block, hessian_block; /* floats in a block of parameters, and of their Hessian */
    bool fixed_p;
    float *weights, *q, *q_previous, *p, *p_previous, *p_hessian;
    /* For each stripe; the sums over stripes replace those of the first. */
    ds_likelihoods *likelihoods;
    float *gradients, *hessians;
    double *word_loglik;

    size_t n_sweeps, streak; /* the streak is of sweeps since the likelihood last fell */
    size_t period;
    bool fresh;
    float momentum;
    double loglik, best[WINDOW + 1]; /* the best so far after each of the last sweeps */
};

static size_t blocked(size_t row, size_t c, size_t k)
{
    return (row / DS_TILE * k + c) * DS_TILE + row % DS_TILE;
}

static void set_start(ds_solver *s, const double *q, const float *p)
{
    const size_t k = s->k, n = s->view.n_samples, m = s->view.n_markers;
    for (size_t i = 0; i < s->words * DS_TILE; i++) {
        s->weights[i] = i < n ? (float)ds_view_ploidy(&s->view, i) / 2 : 0;
        for (size_t c = 0; c < k; c++)
            s->q[blocked(i, c, k)] = (float)(i < n ? q[i * k + c] : 1 / (double)k);
    }
    for (size_t j = 0; j < ds_round_up(m, DS_TILE); j++)
        for (size_t c = 0; c < k; c++)
            s->p[blocked(j, c, k)] = p && j < m ? p[j * k + c] : 0.5F;
}

ds_solver *ds_solver_new(const ds_view *view, size_t k, const double *q, const float *p,
                         const ds_task *task)
{
    ds_solver *s = ds_alloc(1, sizeof *s);
    if (!s)
        return NULL;
    *s = (ds_solver){.view = *view,
                     .kernels = ds_kernels_best(),
                     .k = k,
                     .words = ds_ceil_div(view->n_samples, DS_TILE),
                     .block = k * DS_TILE,
                     .hessian_block = ds_hessian_rows(k) * DS_TILE,
                     .fixed_p = p != NULL,
                     .period = LONGEST_PERIOD,
                     .loglik = -INFINITY};
    const size_t n_tiles = ds_view_tiles(view), n_moving = p ? 0 : n_tiles;
    s->n_stripes = ds_stripes(view, s->words * (s->block + s->hessian_block) * sizeof(float));
    s->reader = ds_reader_new(view, task, &s->arena);
    s->weights = DS_NEW(&s->arena, float, s->words *DS_TILE);
    s->q = DS_NEW(&s->arena, float, s->words * s->block);
    s->q_previous = DS_NEW(&s->arena, float, s->words * s->block);
    s->p = DS_NEW(&s->arena, float, n_tiles * s->block);
    s->p_previous = DS_NEW(&s->arena, float, n_moving * s->block);
    s->p_hessian = DS_NEW(&s->arena, float, n_moving * s->hessian_block);
    s->likelihoods = DS_NEW(&s->arena, ds_likelihoods, s->n_stripes * s->words);
    s->gradients = DS_NEW(&s->arena, float, s->n_stripes * s->words * s->block);
    s->hessians = DS_NEW(&s->arena, float, s->n_stripes * s->words * s->hessian_block);
    s->word_loglik = DS_NEW(&s->arena, double, s->words);
    if (s->arena.failed) {
        ds_solver_free(s);
        return NULL;
    }
    set_start(s, q, p);
    return s;
}

void ds_solver_free(ds_solver *solver)
{
    if (solver)
        ds_arena_free(&solver->arena);
    free(solver);
}

static ds_status step_samples(void *context, size_t word, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const ds_solver *s = context;
    float *q = s->q + word * s->block;
    if (s->n_sweeps > 0)
        s->kernels->admix_step(s->k, s->hessians + word * s->hessian_block,
                               s->gradients + word * s->block, q);
    s->kernels->admix_coast(s->k, s->momentum, true, s->q_previous + word * s->block, q);
    return DS_OK;
}

static void step_markers(const ds_solver *s, size_t tile, size_t slot)
{
    const ds_tile *transposed = ds_read_transposed(s->reader, slot);
    float *p = s->p + tile * s->block;
    s->kernels->admix_coast(s->k, s->momentum, false, s->p_previous + tile * s->block, p);
    for (int step = 0; step < (s->n_sweeps ? 1 : FIRST_STEPS); step++)
        s->kernels->admix_markers(transposed, s->k, s->q, s->weights, s->fresh,
                                  s->p_hessian + tile * s->hessian_block, p);
}

static ds_status sweep_stripe(void *context, size_t stripe, size_t slot, ds_task *task)
{
    const ds_solver *s = context;
    ds_likelihoods *likelihoods = s->likelihoods + stripe * s->words;
    float *gradient = s->gradients + stripe * s->words * s->block;
    float *hessian = s->fresh ? s->hessians + stripe * s->words * s->hessian_block : NULL;
    memset(gradient, 0, s->words * s->block * sizeof(float));
    if (hessian)
        memset(hessian, 0, s->words * s->hessian_block * sizeof(float));
    for (size_t w = 0; w < s->words; w++) {
        for (size_t lane = 0; lane < DS_TILE; lane++) {
            likelihoods[w].mantissa[lane] = 1;
            likelihoods[w].exponent[lane] = 0;
        }
    }
    const size_t end = ds_stripe_start(&s->view, stripe + 1, s->n_stripes);
    for (size_t j = ds_stripe_start(&s->view, stripe, s->n_stripes); j < end; j += DS_TILE) {
        DS_TRY(ds_task_progress(task, 0));
        const ds_tile *tile = ds_read(s->reader, slot, j);
        if (!s->fixed_p)
            step_markers(s, j / DS_TILE, slot);
        s->kernels->admix_samples(tile, s->k, s->q, s->p + j * s->k, likelihoods, gradient,
                                  hessian);
    }
    return DS_OK;
}

static ds_status add_stripes(void *context, size_t word, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const ds_solver *s = context;
    double mantissa[DS_TILE], exponent[DS_TILE] = {0};
    for (size_t lane = 0; lane < DS_TILE; lane++)
        mantissa[lane] = 1;
    for (size_t at = word; at < s->n_stripes * s->words; at += s->words) {
        for (size_t lane = 0; lane < DS_TILE; lane++) {
            mantissa[lane] *= s->likelihoods[at].mantissa[lane];
            exponent[lane] += s->likelihoods[at].exponent[lane];
        }
        if (at != word)
            s->kernels->add_floats(s->gradients + at * s->block, s->block,
                                   s->gradients + word * s->block);
        if (at != word && s->fresh)
            s->kernels->add_floats(s->hessians + at * s->hessian_block, s->hessian_block,
                                   s->hessians + word * s->hessian_block);
    }
    double loglik = 0;
    for (size_t lane = 0; lane < DS_TILE; lane++)
        loglik +=
            s->weights[word * DS_TILE + lane] * (log(mantissa[lane]) + M_LN2 * exponent[lane]);
    s->word_loglik[word] = loglik;
    return DS_OK;
}

ds_status ds_solver_sweep(ds_solver *solver, ds_task *task)
{
    ds_solver *s = solver;
    s->momentum = s->fixed_p ? 0 : (float)s->streak / (float)(s->streak + 2);
    s->fresh = s->fixed_p || s->streak < FRESH_SWEEPS || s->streak % s->period == 0;
    const double from = task->span_from, to = task->span_to;
    ds_task_span(task, from, from);
    DS_TRY(ds_parallel(task, s->words, step_samples, s));
    ds_task_span(task, from, to);
    DS_TRY(ds_parallel(task, s->n_stripes, sweep_stripe, s));
    ds_task_span(task, to, to);
    DS_TRY(ds_parallel(task, s->words, add_stripes, s));

    double loglik = 0;
    for (size_t w = 0; w < s->words; w++)
        loglik += s->word_loglik[w];
    if (loglik < s->loglik && !s->fresh && s->streak < 2 * s->period)
        s->period /= 2;
    s->streak = s->n_sweeps > 0 && loglik >= s->loglik ? s->streak + 1 : 0;
    s->loglik = loglik;
    memmove(s->best + 1, s->best, WINDOW * sizeof *s->best);
    s->best[0] = s->n_sweeps++ ? fmax(loglik, s->best[1]) : loglik;
    return DS_OK;
}

double ds_solver_loglik(const ds_solver *solver)
{
    return solver->loglik;
}

double ds_solver_best(const ds_solver *solver)
{
    return solver->best[0];
}

double ds_solver_gain(const ds_solver *solver)
{
    const size_t window = solver->fixed_p ? 1 : WINDOW;
    const double *best = solver->best;
    return solver->n_sweeps > window ? fmax(best[0] - best[window], best[0] - solver->loglik)
                                     : INFINITY;
}

void ds_solver_q(const ds_solver *solver, double *q)
{
    const size_t k = solver->k;
    for (size_t i = 0; i < solver->view.n_samples; i++) {
        double total = 0;
        for (size_t c = 0; c < k; c++)
            total += solver->q[blocked(i, c, k)];
        for (size_t c = 0; c < k; c++)
            q[i * k + c] = solver->q[blocked(i, c, k)] / total;
    }
}

void ds_solver_p(const ds_solver *solver, float *p)
{
    for (size_t j = 0; j < solver->view.n_markers; j++)
        for (size_t c = 0; c < solver->k; c++)
            p[j * solver->k + c] = solver->p[blocked(j, c, solver->k)];
}
