#include "core/geno/product.h"

#include <math.h>

typedef struct {
    const ds_view *view;
    ds_reader *reader;
    size_t n_columns, n_panels, n_terms, n_stripes, sum_size;
    ds_factors_fn fill;
    void *context;
    float *thin, *sums;
    double *out;
} product;

static ds_status multiply_stripe(void *context, size_t stripe, size_t slot, ds_task *task)
{
    const product *job = context;
    ds_values values[DS_TILE] = {0};
    ds_factors factors = {.slot = slot,
                          .values = values,
                          .thin = job->thin + slot * job->n_panels * DS_TILE * DS_LANES};
    const size_t end = ds_stripe_start(job->view, stripe + 1, job->n_stripes);
    for (size_t j = ds_stripe_start(job->view, stripe, job->n_stripes); j < end; j += DS_TILE) {
        DS_TRY(ds_task_progress(task, 0));
        factors.tile = ds_read(job->reader, slot, j);
        factors.first = j;
        for (factors.term = 0; factors.term < job->n_terms; factors.term++) {
            job->fill(job->context, &factors);
            ds_kernels_best()->multiply_samples(factors.tile, values, factors.thin, job->n_panels,
                                                job->sums + stripe * job->sum_size);
        }
    }
    return DS_OK;
}

static ds_status add_stripes(void *context, size_t word, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const product *job = context;
    const size_t first = word * DS_TILE, n = ds_min(DS_TILE, job->view->n_samples - first);
    for (size_t panel = 0; panel < job->n_panels; panel++) {
        float *sum = job->sums + panel * (job->sum_size / job->n_panels) + first * DS_LANES;
        for (size_t stripe = 1; stripe < job->n_stripes; stripe++)
            ds_kernels_best()->add_floats(sum + stripe * job->sum_size, n * DS_LANES, sum);
        for (size_t i = 0; i < n; i++)
            for (size_t c = panel * DS_LANES; c < ds_min((panel + 1) * DS_LANES, job->n_columns);
                 c++)
                job->out[(first + i) * job->n_columns + c] = sum[i * DS_LANES + c % DS_LANES];
    }
    return DS_OK;
}

ds_status ds_multiply(const ds_view *view, size_t n_columns, size_t n_terms, ds_factors_fn fill,
                      void *context, ds_task *task, double *out)
{
    ds_arena arena = {0};
    const size_t words = ds_ceil_div(view->n_samples, DS_TILE);
    product job = {view,
                   ds_reader_new(view, task, &arena),
                   n_columns,
                   ds_ceil_div(n_columns, DS_LANES),
                   n_terms,
                   .fill = fill,
                   .context = context,
                   .out = out};
    job.sum_size = job.n_panels * words * DS_TILE * DS_LANES;
    job.n_stripes = ds_stripes(view, job.sum_size * sizeof(float));
    job.thin = DS_NEW(&arena, float, ds_slots(task) * job.n_panels * DS_TILE * DS_LANES);
    job.sums = DS_NEW(&arena, float, job.n_stripes *job.sum_size);
    ds_status status = arena.failed ? ds_no_memory(task, "a matrix product")
                                    : ds_parallel(task, job.n_stripes, multiply_stripe, &job);
    ds_task_span(task, task->span_to, task->span_to);
    if (status == DS_OK)
        status = ds_parallel(task, words, add_stripes, &job);
    ds_arena_free(&arena);
    return status;
}

/* Panels are filled several at a time, so that each square of the sum is fetched less often. */
enum { PANELS = 4, SQUARE = DS_GRAM_SIDE * DS_GRAM_SIDE, TILES_A_PANEL = DS_GRAM_DEPTH / DS_TILE };

typedef struct {
    const ds_view *view;
    ds_reader *reader;
    const ds_values *values;
    size_t n_sides, panel_size, first, n_panels;
    float scales[PANELS];
    uint32_t *panels;
    float *squares; /* the lower triangle, square by square */
    float *out;
} gram;

/* The largest scale at which no sum of products over a panel can pass 31 bits. */
static float panel_scale(const ds_values *values)
{
    double sum = 1e-9, top = 1e-9;
    for (size_t j = 0; j < DS_GRAM_DEPTH; j++) {
        const float *of = values[j].of;
        const double largest = fmaxf(fabsf(of[0]), fmaxf(fabsf(of[1]), fabsf(of[2])));
        sum += largest * largest;
        top = fmax(top, largest);
    }
    return (float)fmin(0.99 * sqrt(INT32_MAX / sum), 0.99 * INT16_MAX / top);
}

static ds_status fill_gram_tile(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)task;
    const gram *job = context;
    const size_t first = job->first + item * DS_TILE, panel = item / TILES_A_PANEL;
    ds_kernels_best()->gram_fill(ds_read(job->reader, slot, first), job->values + first,
                                 job->scales[panel], item % TILES_A_PANEL * DS_TILE,
                                 job->panels + panel * job->panel_size);
    return DS_OK;
}

static float *square_at(const gram *job, size_t row, size_t column)
{
    return job->squares + (row * (row + 1) / 2 + column) * SQUARE;
}

static ds_status add_gram_row(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const gram *job = context;
    const size_t row = job->n_sides - 1 - item;
    for (size_t panel = 0; panel < job->n_panels; panel++) {
        const float factor = 1 / (job->scales[panel] * job->scales[panel]);
        for (size_t column = 0; column <= row; column++)
            ds_kernels_best()->gram_add(job->panels + panel * job->panel_size,
                                        column * DS_GRAM_SIDE, row * DS_GRAM_SIDE, factor,
                                        square_at(job, row, column));
    }
    return DS_OK;
}

static ds_status unpack_gram_row(void *context, size_t side, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const gram *job = context;
    const size_t n = job->view->n_samples;
    for (size_t i = side * DS_GRAM_SIDE; i < ds_min((side + 1) * DS_GRAM_SIDE, n); i++) {
        for (size_t j = 0; j < n; j++) {
            const size_t high = ds_max(i, j), low = ds_min(i, j);
            job->out[i * n + j] = square_at(
                job, high / DS_GRAM_SIDE,
                low / DS_GRAM_SIDE)[low % DS_GRAM_SIDE * DS_GRAM_SIDE + high % DS_GRAM_SIDE];
        }
    }
    return DS_OK;
}

static ds_status sum_gram(gram *job, ds_task *task)
{
    const size_t m = job->view->n_markers;
    const double from = task->span_from, span = task->span_to - from;
    for (; job->first < m; job->first += (size_t)PANELS * DS_GRAM_DEPTH) {
        job->n_panels = ds_min(PANELS, ds_ceil_div(m - job->first, DS_GRAM_DEPTH));
        for (size_t panel = 0; panel < job->n_panels; panel++)
            job->scales[panel] = panel_scale(job->values + job->first + panel * DS_GRAM_DEPTH);
        const double done = from + span * (double)job->first / (double)m;
        ds_task_span(task, done, done);
        DS_TRY(ds_parallel(task, job->n_panels * TILES_A_PANEL, fill_gram_tile, job));
        DS_TRY(ds_parallel(task, job->n_sides, add_gram_row, job));
    }
    return ds_parallel(task, job->n_sides, unpack_gram_row, job);
}

ds_status ds_gram(const ds_view *view, const ds_values *values, ds_task *task, float *out)
{
    ds_arena arena = {0};
    gram job = {view,
                ds_reader_new(view, task, &arena),
                values,
                ds_ceil_div(view->n_samples, DS_GRAM_SIDE),
                ds_round_up(view->n_samples, DS_TILE) * DS_GRAM_DEPTH / 2,
                .out = out};
    job.panels = DS_NEW(&arena, uint32_t, PANELS * job.panel_size);
    job.squares = DS_NEW(&arena, float, job.n_sides *(job.n_sides + 1) / 2 * SQUARE);
    const ds_status status =
        arena.failed ? ds_no_memory(task, "the relationship matrix") : sum_gram(&job, task);
    ds_arena_free(&arena);
    return status;
}
