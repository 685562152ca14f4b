#include "core/ancestry/ancestry.h"

#include "core/ancestry/assign.h"
#include "core/base/sort.h"

#include <math.h>

/* pong's threshold (Behr et al. 2016). */
static const double SAME_MODE = 0.97;

ds_ancestry ds_ancestry_of(const ds_result *result)
{
    const ds_table q = ds_result_table(result, "q"), p = ds_result_table(result, "p");
    const ds_table run_loglik = ds_result_table(result, "run_loglik");
    return (ds_ancestry){.n_samples = q.rows,
                         .k = q.cols,
                         .q = q.cells,
                         .loglik = ds_result_number(result, "loglik"),
                         .converged = ds_result_number(result, "converged") > 0,
                         .imported = ds_result_number(result, "imported") > 0,
                         .n_markers = p.rows,
                         .markers = ds_result_table(result, "markers").cells,
                         .p = p.cells,
                         .n_runs = run_loglik.rows,
                         .best_run =
                             run_loglik.rows ? (size_t)ds_result_number(result, "best_run") : 0,
                         .run_loglik = run_loglik.cells,
                         .run_converged = ds_result_table(result, "run_converged").cells,
                         .run_mode = ds_result_table(result, "run_mode").cells};
}

/* Column c of the tables is column source[c] of the run. */
static void add_reordered(ds_result *out, const ds_ancestry *run, const size_t *source)
{
    const size_t k = run->k;
    double *q = ds_result_add(out, "q", DS_F64, run->n_samples, k);
    float *p = ds_result_add(out, "p", DS_F32, run->n_markers, k);
    for (size_t i = 0; q && i < run->n_samples; i++)
        for (size_t c = 0; c < k; c++)
            q[i * k + c] = run->q[i * k + source[c]];
    for (size_t j = 0; p && j < run->n_markers; j++)
        for (size_t c = 0; c < k; c++)
            p[j * k + c] = run->p[j * k + source[c]];
    ds_result_copy(out, "markers", DS_U32, run->n_markers, 1, run->markers);
    ds_result_set_number(out, "loglik", run->loglik);
    ds_result_set_number(out, "converged", run->converged);
    ds_result_set_number(out, "imported", run->imported);
}

void ds_ancestry_add(ds_result *out, const ds_ancestry *run)
{
    size_t source[DS_MAX_ANCESTRIES];
    for (size_t c = 0; c < DS_MAX_ANCESTRIES; c++)
        source[c] = c;
    add_reordered(out, run, source);
}

void ds_ancestry_add_sole(ds_result *out, const ds_ancestry *run)
{
    ds_ancestry_add(out, run);
    ds_result_set_number(out, "run_loglik", run->loglik);
    ds_result_copy(out, "run_converged", DS_U8, 1, 1, &(uint8_t){run->converged});
    ds_result_add(out, "run_mode", DS_U32, 1, 1);
    ds_result_set_number(out, "best_run", 0);
}

/* The squared distance between two columns, and how many samples have either ancestry. */
static double column_gap(const ds_ancestry *a, size_t c, const ds_ancestry *b, size_t d,
                         size_t *n_involved)
{
    double gap = 0;
    *n_involved = 0;
    for (size_t i = 0; i < a->n_samples; i++) {
        const double x = a->q[i * a->k + c], y = b->q[i * b->k + d];
        gap += isnan(x + y) ? 0 : (x - y) * (x - y);
        *n_involved += x + y >= 0.1 / (double)b->k;
    }
    return gap;
}

/* Gives each column of `a` the nearest of `b`, and returns their mean similarity as pong has it. */
static double match_columns(const ds_ancestry *a, const ds_ancestry *b, size_t *column_of)
{
    double cost[DS_MAX_ANCESTRIES * DS_MAX_ANCESTRIES] = {0}, similarity = 0;
    size_t n_involved;
    for (size_t c = 0; c < a->k; c++)
        for (size_t d = 0; d < b->k; d++)
            cost[c * b->k + d] = column_gap(a, c, b, d, &n_involved);
    ds_assign(cost, a->k, b->k, column_of);
    for (size_t c = 0; c < a->k; c++) {
        const double gap = column_gap(a, c, b, column_of[c], &n_involved);
        similarity += 1 - sqrt(gap / (2 * (double)ds_max(n_involved, 1)));
    }
    return similarity / (double)a->k;
}

/* Columns that continue nothing go in the order of their samples in the file. */
static void order_columns(const ds_ancestry *run, const ds_ancestry *below, size_t *source)
{
    double place[DS_MAX_ANCESTRIES] = {0};
    size_t column_of[DS_MAX_ANCESTRIES] = {0};
    uint32_t order[DS_MAX_ANCESTRIES];
    for (size_t c = 0; c < run->k; c++) {
        double total = 1e-300;
        for (size_t i = 0; i < run->n_samples; i++) {
            const double share = isnan(run->q[i * run->k + c]) ? 0 : run->q[i * run->k + c];
            total += share;
            place[c] += share * (double)i;
        }
        place[c] /= total;
    }
    if (below)
        match_columns(below, run, column_of);
    for (size_t c = 0; below && c < below->k; c++)
        place[column_of[c]] = (double)c - (double)below->k;
    ds_order(order, run->k, place);
    for (size_t c = 0; c < run->k; c++)
        source[c] = order[c];
}

void ds_ancestry_add_matched(ds_result *out, const ds_ancestry *run, const ds_ancestry *best)
{
    size_t source[DS_MAX_ANCESTRIES] = {0};
    match_columns(best, run, source);
    add_reordered(out, run, source);
    ds_result_copy(out, "run_loglik", DS_F64, best->n_runs, 1, best->run_loglik);
    ds_result_copy(out, "run_converged", DS_U8, best->n_runs, 1, best->run_converged);
    ds_result_copy(out, "run_mode", DS_U32, best->n_runs, 1, best->run_mode);
    ds_result_set_number(out, "best_run", (double)best->best_run);
}

/* Keys that put first the run that agrees with most others; of those, the most similar to all. */
static ds_status rank_by_agreement(const ds_ancestry *runs, size_t n_runs, ds_task *task,
                                   double *keys)
{
    size_t columns[DS_MAX_ANCESTRIES] = {0};
    for (size_t a = 0; a < n_runs; a++) {
        keys[a] = 0;
        DS_TRY(ds_task_progress(task, (double)(a * a) / (double)(n_runs * n_runs)));
        for (size_t b = 0; b < a; b++) {
            const double similarity = match_columns(&runs[b], &runs[a], columns);
            const double credit = (similarity > SAME_MODE) + similarity / (double)n_runs;
            keys[a] -= credit;
            keys[b] -= credit;
        }
    }
    return DS_OK;
}

ds_status ds_ancestry_choose(const ds_ancestry *runs, size_t n_runs, const ds_ancestry *below,
                             ds_task *task, ds_result *out)
{
    ds_arena arena = {0};
    uint32_t *rank = DS_NEW(&arena, uint32_t, n_runs), *founders = DS_NEW(&arena, uint32_t, n_runs);
    double *keys = DS_NEW(&arena, double, n_runs);
    double *loglik = ds_result_add(out, "run_loglik", DS_F64, n_runs, 1);
    uint8_t *converged = ds_result_add(out, "run_converged", DS_U8, n_runs, 1);
    uint32_t *mode = ds_result_add(out, "run_mode", DS_U32, n_runs, 1);
    if (arena.failed || out->arena.failed) {
        ds_arena_free(&arena);
        return ds_no_memory(task, "aligning runs");
    }
    bool unranked = false;
    for (size_t r = 0; r < n_runs; r++) {
        unranked |= runs[r].imported && isnan(runs[r].loglik);
        loglik[r] = runs[r].loglik;
        converged[r] = runs[r].converged;
        keys[r] = -runs[r].loglik;
    }
    if (unranked && rank_by_agreement(runs, n_runs, task, keys) != DS_OK) {
        ds_arena_free(&arena);
        return DS_ECANCELLED;
    }
    ds_order(rank, n_runs, keys);
    size_t columns[DS_MAX_ANCESTRIES] = {0};
    for (uint32_t r = 0, n_modes = 0; r < n_runs; r++) {
        uint32_t m = 0;
        while (m < n_modes &&
               match_columns(&runs[founders[m]], &runs[rank[r]], columns) <= SAME_MODE)
            m++;
        if (m == n_modes)
            founders[n_modes++] = rank[r];
        mode[rank[r]] = m;
    }
    order_columns(&runs[rank[0]], below, columns);
    add_reordered(out, &runs[rank[0]], columns);
    ds_result_set_number(out, "best_run", rank[0]);
    ds_arena_free(&arena);
    return DS_OK;
}
