#include "core/io/formats/rows.h"

#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 18 };

typedef struct {
    const ds_input *input;
    uint64_t start;
    size_t row_bytes, chunk_rows;
    ds_put_row_fn put;
    ds_builder *builder;
    uint8_t *buffers; /* a chunk for each slot */
} rows_job;

static ds_status read_chunk(void *context, size_t item, size_t slot, ds_task *task)
{
    const rows_job *job = context;
    const size_t first = item * job->chunk_rows;
    const size_t n = ds_min(job->chunk_rows, job->builder->n_records - first);
    uint8_t *bytes = job->buffers + slot * job->chunk_rows * job->row_bytes;
    DS_TRY(ds_input_read_at(job->input, job->start + (uint64_t)first * job->row_bytes, bytes,
                            n * job->row_bytes, task));
    for (size_t r = 0; r < n; r++)
        if (ds_builder_keeps(job->builder, first + r))
            job->put(job->builder, slot, first + r, bytes + r * job->row_bytes);
    return DS_OK;
}

ds_status ds_read_rows(const ds_input *input, uint64_t start, size_t row_bytes, ds_put_row_fn put,
                       ds_builder *builder, ds_task *task)
{
    const size_t chunk_rows = ds_ceil_div(CHUNK_BYTES, row_bytes);
    rows_job job = {input,
                    start,
                    row_bytes,
                    chunk_rows,
                    put,
                    builder,
                    .buffers = ds_alloc(ds_slots(task), chunk_rows * row_bytes)};
    if (!job.buffers)
        return ds_no_memory(task, "reading genotypes");
    const ds_status status =
        ds_parallel(task, ds_ceil_div(builder->n_records, chunk_rows), read_chunk, &job);
    free(job.buffers);
    return status;
}
