#include "core/io/formats/tgeno.h"

#include "core/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

/* A patch is wide enough to be read a page at a time, and deep enough to fill whole cache lines of
 * the rows. Its pitch is not a power of two, lest a column fall into one set of the cache. */
enum {
    PATCH_WORDS = 16,
    PATCH_SAMPLES = 64 * PATCH_WORDS,
    PATCH_MARKERS = 1 << 14,
    MARKERS_A_WORD = 32,
    PITCH = PATCH_MARKERS / MARKERS_A_WORD + 8,
};

typedef struct {
    const ds_input *input;
    uint64_t start;
    ds_builder *builder;
    size_t n_wanted, n_across, depth;
    const uint32_t *wanted; /* places in the file */
    uint64_t *patches;      /* by slot: `depth` rows of PITCH words */
} tgeno_job;

/* Turns a word of each of `n` samples into their part of 32 rows. Bits are transposed as they lie
 * in the file, which leaves the two bits of each call in planes of their own. */
static void put_column(const tgeno_job *job, const uint64_t *column, size_t n, size_t first_word,
                       size_t first_record)
{
    _Alignas(64) uint64_t tile[64][PATCH_WORDS];
    const size_t n_words = ds_ceil_div(n, 64), words = ds_ceil_div(job->n_wanted, 64);
    if (n < PATCH_SAMPLES)
        memset(tile, 0xff, sizeof tile); /* missing calls pad the rows */
    for (size_t i = 0; i < n; i++)
        tile[i % 64][i / 64] = column[i * PITCH];
    ds_kernels_best()->transpose(tile[0], PATCH_WORDS, tile[0]);
    for (size_t m = 0; m < ds_min(MARKERS_A_WORD, job->builder->n_records - first_record); m++) {
        if (!ds_builder_keeps(job->builder, first_record + m))
            continue;
        const size_t bit = m / 4 * 8 + 6 - m % 4 * 2;
        uint64_t *one = ds_builder_row(job->builder, first_record + m) + first_word;
        for (size_t w = 0; w < n_words; w++) {
            one[w] = tile[bit][w] ^ tile[bit + 1][w];
            one[words + w] = tile[bit + 1][w];
        }
    }
}

static ds_status read_patch(void *context, size_t item, size_t slot, ds_task *task)
{
    const tgeno_job *job = context;
    const size_t n_records = job->builder->n_records, row_bytes = ds_ceil_div(n_records, 4);
    const size_t sample = item / job->n_across * PATCH_SAMPLES;
    const size_t record = item % job->n_across * PATCH_MARKERS;
    const size_t n_samples = ds_min(PATCH_SAMPLES, job->n_wanted - sample);
    const size_t n_markers = ds_min(PATCH_MARKERS, n_records - record);
    uint64_t *patch = job->patches + slot * job->depth * PITCH;
    for (size_t i = 0; i < n_samples; i++) {
        const uint64_t row = job->start + (uint64_t)job->wanted[sample + i] * row_bytes;
        DS_TRY(ds_input_read_at(job->input, row + record / 4, patch + i * PITCH,
                                ds_ceil_div(n_markers, 4), task));
    }
    for (size_t m = 0; m < n_markers; m += MARKERS_A_WORD)
        put_column(job, patch + m / MARKERS_A_WORD, n_samples, sample / 64, record + m);
    return DS_OK;
}

ds_status ds_transpose_tgeno(const ds_input *input, uint64_t start, ds_builder *builder,
                             ds_task *task)
{
    tgeno_job job = {input, start, builder,
                     .n_across = ds_ceil_div(builder->n_records, PATCH_MARKERS)};
    job.wanted = ds_builder_columns(builder, &job.n_wanted);
    job.depth = ds_min(job.n_wanted, PATCH_SAMPLES);
    if (!(job.patches = ds_alloc(ds_slots(task) * job.depth, PITCH * sizeof *job.patches)))
        return ds_no_memory(task, "reading genotypes");
    const size_t n_patches = job.n_across * ds_ceil_div(job.n_wanted, PATCH_SAMPLES);
    const ds_status status = ds_parallel(task, n_patches, read_patch, &job);
    free(job.patches);
    return status;
}
