#include "core/cluster/distance.h"

#include "core/base/sort.h"
#include "core/geno/pairs.h"
#include "core/qc/roles.h"

#include <math.h>
#include <string.h>

/* PLINK prints half of this distance to six places. Ward's tree can turn on a tie in the last one,
 * so the same rounding is what gives the tree that PLINK and R give. */
static const double STEP = 2e-6;

typedef struct {
    bool ploidy_neutral;
    float *triangle;
    atomic_size_t n_unknown;
} measuring;

static ds_status store(void *context, size_t row, size_t column, size_t n,
                       const ds_pair_row *counts, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    measuring *job = context;
    float *out = job->triangle + ds_triangle_index(row, column);
    for (size_t j = 0; j < n; j++) {
        double sum = counts->differences[j];
        if (job->ploidy_neutral) {
            const double one_het = sum - 2.0 * counts->opposite[j];
            sum += (counts->row_hets[j] + counts->column_hets[j] - one_het) / 2;
        }
        out[j] = (float)(STEP * rint(sum / (STEP * counts->called[j])));
        if (counts->called[j] == 0)
            atomic_fetch_add(&job->n_unknown, 1);
    }
    return DS_OK;
}

ds_status ds_distances(const ds_view *view, bool ploidy_neutral, ds_task *task, float *triangle)
{
    measuring job = {ploidy_neutral, triangle, 0};
    DS_TRY(ds_pairs_each(view, ploidy_neutral, store, &job, task));
    const size_t n_pairs = ds_triangle_index(view->n_samples, 0),
                 n_unknown = atomic_load(&job.n_unknown);
    if (n_unknown == 0)
        return DS_OK;
    double sum = 0;
    for (size_t i = 0; i < n_pairs; i++)
        sum += isnan(triangle[i]) ? 0 : triangle[i];
    for (size_t i = 0; i < n_pairs; i++)
        if (isnan(triangle[i]))
            triangle[i] = (float)(sum / (double)ds_max(n_pairs - n_unknown, 1));
    ds_note(task,
            "%s pairs of samples share no called marker; the tree gives them the mean distance.",
            ds_count(n_unknown).text);
    return DS_OK;
}

enum { STAND_INS = 10 };
/* A pair's own distance and its stand-ins' count equally when it shares this many markers. */
static const double EVEN_OVERLAP = 5000;

typedef struct {
    uint32_t sample, nearest[STAND_INS];
} sparse_sample;

static void steady(const ds_view *view, const double *call_rate, const sparse_sample *sparse,
                   size_t n_sparse, size_t n_stand_ins, float *triangle)
{
    for (const sparse_sample *a = sparse; a < sparse + n_sparse; a++) {
        for (const sparse_sample *b = sparse; b < a; b++) {
            double expected = 0;
            for (size_t s = 0; s < n_stand_ins; s++)
                expected += triangle[ds_pair_index(a->sample, b->nearest[s])] +
                            triangle[ds_pair_index(b->sample, a->nearest[s])];
            expected /= 2 * (double)n_stand_ins;
            const double overlap =
                (double)view->n_markers * call_rate[a->sample] * call_rate[b->sample];
            float *distance = &triangle[ds_pair_index(a->sample, b->sample)];
            *distance =
                (float)((overlap * *distance + EVEN_OVERLAP * expected) / (overlap + EVEN_OVERLAP));
        }
    }
}

static ds_status steady_sparse(const ds_view *view, const ds_coverage *coverage, ds_task *task,
                               float *triangle)
{
    const size_t n = view->n_samples;
    ds_arena arena = {0};
    uint32_t *fitted = DS_NEW(&arena, uint32_t, n);
    sparse_sample *sparse = DS_NEW(&arena, sparse_sample, n);
    double *keys = DS_NEW(&arena, double, n), best_rate = 0;
    size_t n_fitted = 0, n_sparse = 0;
    for (uint32_t i = 0; !arena.failed && i < n; i++) {
        best_rate = fmax(best_rate, coverage->call_rate[i]);
        if (coverage->role[i] == DS_FITTED)
            fitted[n_fitted++] = i;
    }
    const size_t n_stand_ins = ds_min(STAND_INS, ds_ceil_div(n_fitted, 4));
    for (uint32_t i = 0; n_fitted && i < n; i++) {
        if (coverage->role[i] == DS_FITTED || coverage->call_rate[i] > best_rate / 2)
            continue;
        for (size_t f = 0; f < n_fitted; f++)
            keys[fitted[f]] = triangle[ds_pair_index(i, fitted[f])];
        ds_sort_by_key(fitted, n_fitted, keys);
        memcpy(sparse[n_sparse].nearest, fitted, n_stand_ins * sizeof *fitted);
        sparse[n_sparse++].sample = i;
    }
    steady(view, coverage->call_rate, sparse, n_sparse, n_stand_ins, triangle);
    const bool failed = arena.failed;
    ds_arena_free(&arena);
    return failed ? ds_no_memory(task, "distances") : DS_OK;
}

/* Empirical Bayes: each distance keeps the share of its gap from the mean that is not expected to
 * be noise. `call_rate` is over all markers, so it gives each pair's overlap before any were left
 * out. */
static void shrink_to_mean(const ds_view *view, const double *call_rate, float *triangle)
{
    enum { ROUNDS = 8 };
    const size_t n = view->n_samples;
    double mean = 0.5, signal = 1e-4;
    for (int round = 0; round <= ROUNDS; round++) {
        double weights = 1e-300, sum = 0, squared_weights = 1e-300, excess = 0;
        for (size_t i = 1, at = 0; i < n; i++) {
            for (size_t j = 0; j < i; j++, at++) {
                const double overlap = (double)view->geno->n_markers * call_rate[i] * call_rate[j];
                const double noise = mean * (2 - mean) / fmax(overlap, 1e-3),
                             gap = triangle[at] - mean;
                const double weight = signal / (signal + noise);
                weights += weight;
                sum += weight * triangle[at];
                squared_weights += weight * weight;
                excess += weight * weight * fmax(gap * gap - noise, gap * gap / 4);
                if (round == ROUNDS)
                    triangle[at] = (float)(mean + weight * gap);
            }
        }
        signal = round ? excess / squared_weights + 1e-12 : signal;
        mean = sum / weights;
    }
}

ds_status ds_fair_distances(const ds_view *view, const ds_coverage *coverage, ds_task *task,
                            float *triangle)
{
    const size_t n = view->n_samples;
    const bool mixed =
        coverage && view->ploidy && memchr(view->ploidy, 1, n) && memchr(view->ploidy, 2, n);
    if (mixed)
        ds_note(task, "Samples differ in ploidy, so distances compare one random allele of each.");
    DS_TRY(ds_distances(view, mixed, task, triangle));
    if (coverage && coverage->is_sparse)
        shrink_to_mean(view, coverage->call_rate, triangle);
    return coverage && !coverage->is_sparse ? steady_sparse(view, coverage, task, triangle) : DS_OK;
}
