#include "core/pca/covariance.h"

#include "core/base/random.h"
#include "core/geno/counts.h"
#include "core/geno/product.h"
#include "core/pca/eigen.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

_Static_assert((int)DS_EIGEN_BLOCK == (int)DS_LANES, "a block is one panel of the kernels");

enum { ROWS_AN_ITEM = 128 };
/* The rounding of ds_gram averages out over much data. Below this it would not, and time is no
 * matter. */
static const double EXACT_PRODUCTS = 2e9;

static void normalise(const ds_counts *counts, ds_covariance *covariance, ds_values *values)
{
    for (size_t j = 0; j < covariance->view->n_markers; j++) {
        const ds_counts c = counts[j];
        const double mean = (double)(c.one + c.two) / c.called;
        if (!(mean > 0 && mean < 2))
            continue;
        const double scale = 1 / sqrt(mean / 2 * (1 - mean / 2));
        const uint32_t with[3] = {c.called - c.one, c.one - c.two, c.two};
        for (size_t g = 0; g < 3; g++) {
            const double x = ((double)g - mean) * scale;
            values[j].of[g] = (float)x;
            covariance->trace += with[g] * x * x;
        }
        covariance->n_varying++;
    }
}

static ds_status form_exactly(ds_covariance *covariance, ds_arena *arena, ds_task *task,
                              float *matrix)
{
    const size_t n = covariance->view->n_samples;
    double *in = DS_NEW(arena, double, n *DS_LANES), *out = DS_NEW(arena, double, n *DS_LANES);
    if (arena->failed)
        return ds_no_memory(task, "PCA");
    for (size_t first = 0; first < n; first += DS_LANES) {
        for (size_t at = 0; at < n * DS_LANES; at++)
            in[at] = at / DS_LANES == first + at % DS_LANES;
        DS_TRY(ds_covariance_apply(covariance, in, task, out));
        for (size_t row = first; row < ds_min(first + DS_LANES, n); row++)
            for (size_t i = 0; i < n; i++)
                matrix[row * n + i] = (float)out[i * DS_LANES + row - first];
    }
    return DS_OK;
}

ds_status ds_covariance_init(ds_covariance *covariance, const ds_view *view, bool form_matrix,
                             ds_arena *arena, ds_task *task)
{
    const size_t n = view->n_samples;
    const double from = task->span_from, to = task->span_to;
    ds_counts *counts = DS_NEW(arena, ds_counts, view->n_markers);
    ds_values *values = DS_NEW(arena, ds_values, ds_round_up(view->n_markers, DS_GRAM_DEPTH));
    float *matrix = form_matrix ? DS_NEW(arena, float, n *n) : NULL;
    *covariance = (ds_covariance){
        view, values, .thin = DS_NEW(arena, float, 2 * ds_round_up(n, DS_TILE) * DS_LANES)};
    if (arena->failed)
        return ds_no_memory(task, "PCA");
    ds_task_span(task, from, from);
    DS_TRY(ds_count_markers(view, NULL, 1, task, counts));
    normalise(counts, covariance, values);
    ds_task_span(task, from, to);
    if (!matrix)
        return DS_OK;
    const bool small = (double)(n * n) * (double)view->n_markers <= EXACT_PRODUCTS;
    DS_TRY(small ? form_exactly(covariance, arena, task, matrix)
                 : ds_gram(view, values, task, matrix));
    covariance->matrix = matrix;
    covariance->trace = 0; /* the matrix's own, so that its rounding cancels in ratios */
    for (size_t i = 0; i < n; i++)
        covariance->trace += matrix[i * n + i];
    return DS_OK;
}

static void fill_transposed_product(void *context, const ds_factors *f)
{
    const ds_covariance *covariance = context;
    memcpy(f->values, covariance->values + f->first, DS_TILE * sizeof *f->values);
    ds_kernels_best()->multiply_markers(f->tile, f->values, covariance->thin, f->thin);
}

static ds_status multiply_rows(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const ds_covariance *c = context;
    const size_t n = c->view->n_samples, first = item * ROWS_AN_ITEM;
    float *out = c->thin + (ds_round_up(n, DS_TILE) + first) * DS_LANES;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)ds_min(ROWS_AN_ITEM, n - first),
                DS_LANES, (int)n, 1, c->matrix + first * n, (int)n, c->thin, DS_LANES, 0, out,
                DS_LANES);
    return DS_OK;
}

ds_status ds_covariance_apply(void *context, const double *in, ds_task *task, double *out)
{
    ds_covariance *c = context;
    const size_t n = c->view->n_samples;
    for (size_t i = 0; i < n * DS_LANES; i++)
        c->thin[i] = (float)in[i];
    if (!c->matrix)
        return ds_multiply(c->view, DS_LANES, 1, fill_transposed_product, c, task, out);
    DS_TRY(ds_parallel(task, ds_ceil_div(n, ROWS_AN_ITEM), multiply_rows, c));
    for (size_t i = 0; i < n * DS_LANES; i++)
        out[i] = c->thin[ds_round_up(n, DS_TILE) * DS_LANES + i];
    return DS_OK;
}

/* Takes from each column its mean and its part along the vectors. */
static void deflate(double *block, size_t n, const double *vectors, size_t k)
{
    for (size_t b = 0; b < DS_LANES; b++) {
        double mean = 0;
        for (size_t i = 0; i < n; i++)
            mean += block[i * DS_LANES + b] / (double)n;
        for (size_t i = 0; i < n; i++)
            block[i * DS_LANES + b] -= mean;
        for (size_t v = 0; v < k; v++)
            cblas_daxpy((int)n, -cblas_ddot((int)n, block + b, DS_LANES, vectors + v, (int)k),
                        vectors + v, (int)k, block + b, DS_LANES);
    }
}

ds_status ds_covariance_norm(ds_covariance *covariance, size_t k, const double *values,
                             const double *vectors, uint64_t seed, ds_task *task,
                             double *sum_of_squares)
{
    const size_t n = covariance->view->n_samples;
    *sum_of_squares = 0;
    if (covariance->matrix) {
        for (const float *row = covariance->matrix; row < covariance->matrix + n * n; row += n)
            *sum_of_squares += cblas_dsdot((int)n, row, 1, row, 1);
        return DS_OK;
    }
    /* The mean of the remaining eigenvalues is known, so only their variance is estimated. */
    ds_arena arena = {0};
    const int size = (int)(n * DS_LANES);
    double *in = DS_NEW(&arena, double, 2 * n * DS_LANES);
    if (!in)
        return ds_no_memory(task, "PCA");
    double *out = in + size, mean = covariance->trace;
    const double rest = (double)(n - 1 - k);
    ds_random random = ds_random_new(seed, 1);
    for (int i = 0; i < size; i++)
        in[i] = ds_random_bits(&random) & 1 ? 1 : -1;
    deflate(in, n, vectors, k);
    const ds_status status = ds_covariance_apply(covariance, in, task, out);
    for (size_t v = 0; v < k; v++) {
        mean -= values[v];
        *sum_of_squares += values[v] * values[v];
    }
    mean /= rest;
    cblas_daxpy(size, -mean, in, 1, out, 1);
    *sum_of_squares +=
        rest * (mean * mean + cblas_ddot(size, out, 1, out, 1) / cblas_ddot(size, in, 1, in, 1));
    ds_arena_free(&arena);
    return status;
}
