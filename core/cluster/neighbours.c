#include "core/cluster/neighbours.h"

/* Leaves in the planes where each sample differs from sample `row`, at markers that both have. */
static void compare_with(ds_tile *tile, size_t row)
{
    for (size_t marker = 0; marker < tile->n_markers; marker++) {
        uint64_t *restrict one = tile->one + marker * tile->stride;
        uint64_t *restrict two = tile->two + marker * tile->stride;
        uint64_t *restrict called = tile->called + marker * tile->stride;
        const uint64_t own_one = 0 - (one[row / 64] >> row % 64 & 1);
        const uint64_t own_two = 0 - (two[row / 64] >> row % 64 & 1);
        const uint64_t own_called = 0 - (called[row / 64] >> row % 64 & 1);
        for (size_t word = 0; word < tile->words; word++) {
            called[word] &= own_called;
            one[word] = (one[word] ^ own_one) & called[word];
            two[word] = (two[word] ^ own_two) & called[word];
        }
    }
}

static void offer(ds_neighbours *nearest, uint32_t row, double distance)
{
    size_t at = nearest->n;
    nearest->n += nearest->n < DS_MOST_NEIGHBOURS;
    for (; at > 0 && distance < nearest->distance[at - 1]; at--) {
        if (at < DS_MOST_NEIGHBOURS) {
            nearest->rows[at] = nearest->rows[at - 1];
            nearest->distance[at] = nearest->distance[at - 1];
        }
    }
    if (at < DS_MOST_NEIGHBOURS) {
        nearest->rows[at] = row;
        nearest->distance[at] = distance;
    }
}

ds_status ds_neighbours_of(const ds_view *view, size_t row, ds_task *task, ds_neighbours *out)
{
    ds_arena arena = {0};
    ds_reader *reader = ds_reader_new(view, task, &arena);
    ds_counts *counts = DS_NEW(&arena, ds_counts, view->n_samples);
    if (arena.failed) {
        ds_arena_free(&arena);
        return ds_no_memory(task, "neighbours");
    }
    for (size_t first = 0; first < view->n_markers; first += DS_TILE) {
        compare_with(ds_read(reader, 0, first), row);
        ds_kernels_best()->count_samples(ds_read_transposed(reader, 0), counts);
    }
    size_t most = 1;
    counts[row].called = 0;
    for (size_t i = 0; i < view->n_samples; i++)
        most = ds_max(most, counts[i].called);
    *out = (ds_neighbours){0};
    for (size_t i = 0; i < view->n_samples; i++)
        if (2 * (size_t)counts[i].called >= most)
            offer(out, (uint32_t)i, (double)(counts[i].one + counts[i].two) / counts[i].called);
    ds_arena_free(&arena);
    return DS_OK;
}
