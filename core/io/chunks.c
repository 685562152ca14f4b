#include "core/io/chunks.h"

#include "core/base/alloc.h"
#include "core/io/input.h"

#include <errno.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 1 << 18, CHUNKS_PER_SLOT = 4, SLACK = 64 };

/* While one half of `texts` is composed, the other is written. */
typedef struct {
    FILE *file;
    ds_compose_fn *compose;
    void *context;
    ds_text *composing, *writing;
    size_t first, n_to_write;
    int error;
} relay;

static ds_status take_turn(void *context, size_t item, size_t slot, ds_task *task)
{
    relay *job = context;
    if (item > 0) {
        ds_text *text = &job->composing[item - 1];
        ds_text_clear(text);
        job->compose(job->context, job->first + item - 1, slot, text);
        return text->failed ? ds_no_memory(task, "writing a file") : DS_OK;
    }
    for (size_t c = 0; c < job->n_to_write && !job->error; c++) {
        const ds_text *text = &job->writing[c];
        if (text->length && fwrite(text->bytes, 1, text->length, job->file) != text->length)
            job->error = errno ? errno : EIO;
    }
    return DS_OK;
}

ds_status ds_write_chunks(FILE *file, size_t n, ds_compose_fn *compose, void *context,
                          ds_task *task)
{
    const size_t batch = CHUNKS_PER_SLOT * ds_slots(task);
    ds_text *texts = ds_alloc(2 * batch, sizeof *texts);
    if (!texts)
        return ds_no_memory(task, "writing a file");
    relay job = {file, compose, context, .composing = texts, .writing = texts + batch};
    ds_status status = DS_OK;
    while (status == DS_OK && !job.error && (job.first < n || job.n_to_write)) {
        const size_t n_new = ds_min(batch, n - job.first);
        status = ds_parallel_batch(task, 1 + n_new, take_turn, &job);
        ds_text *composed = job.composing;
        job.composing = job.writing;
        job.writing = composed;
        job.first += job.n_to_write = n_new;
        if (status == DS_OK)
            status = ds_task_progress(task, (double)job.first / (double)n);
    }
    for (size_t t = 0; t < 2 * batch; t++)
        ds_text_free(&texts[t]);
    free(texts);
    errno = job.error;
    return status;
}

size_t ds_rows_in_chunk(size_t row_bytes)
{
    return ds_ceil_div(CHUNK_BYTES, row_bytes);
}

char *ds_text_room(ds_text *text, size_t length)
{
    text->failed = text->failed ||
                   !ds_reserve(&text->bytes, &text->capacity, text->length + length + SLACK, 1);
    return text->failed ? NULL : text->bytes + text->length;
}
