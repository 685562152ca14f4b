#include "core/geno/counts.h"

ds_groups ds_groups_new(const int32_t *group, size_t n_samples, size_t n_groups, ds_arena *arena)
{
    ds_segment *segments = DS_NEW(arena, ds_segment, n_samples);
    size_t *starts = DS_NEW(arena, size_t, n_groups + 1);
    size_t *ends = DS_NEW(arena, size_t, n_groups);
    if (arena->failed)
        return (ds_groups){0};
    /* First `ends` holds one more than the last word seen in each group. */
    for (size_t i = 0; i < n_samples; i++) {
        const int32_t g = group ? group[i] : 0;
        if (g >= 0 && ends[g] != i / 64 + 1) {
            ends[g] = i / 64 + 1;
            starts[g + 1]++;
        }
    }
    for (size_t g = 0; g < n_groups; g++) {
        starts[g + 1] += starts[g];
        ends[g] = starts[g];
    }
    for (size_t i = 0; i < n_samples; i++) {
        const int32_t g = group ? group[i] : 0;
        if (g < 0)
            continue;
        if (ends[g] == starts[g] || segments[ends[g] - 1].word != i / 64)
            segments[ends[g]++].word = i / 64;
        segments[ends[g] - 1].mask |= (uint64_t)1 << i % 64;
    }
    return (ds_groups){n_groups, segments, starts};
}

void ds_count_groups(const ds_tile *tile, const ds_groups *groups, ds_counts *out)
{
    ds_kernels_best()->count_groups(tile, groups->segments, groups->starts, groups->n, out);
}

typedef struct {
    const ds_view *view;
    ds_reader *reader;
    ds_groups groups;
    size_t n_stripes;
    ds_counts *out;
} counting;

static ds_status count_marker_stripe(void *context, size_t stripe, size_t slot, ds_task *task)
{
    (void)task;
    const counting *job = context;
    const size_t end = ds_stripe_start(job->view, stripe + 1, job->n_stripes);
    for (size_t j = ds_stripe_start(job->view, stripe, job->n_stripes); j < end; j += DS_TILE)
        ds_count_groups(ds_read(job->reader, slot, j), &job->groups, job->out + j * job->groups.n);
    return DS_OK;
}

ds_status ds_count_markers(const ds_view *view, const int32_t *group, size_t n_groups,
                           ds_task *task, ds_counts *out)
{
    ds_arena arena = {0};
    counting job = {view, ds_reader_new(view, task, &arena),
                    ds_groups_new(group, view->n_samples, n_groups, &arena), ds_stripes(view, 0),
                    out};
    const ds_status status = arena.failed
                                 ? ds_no_memory(task, "allele counts")
                                 : ds_parallel(task, job.n_stripes, count_marker_stripe, &job);
    ds_arena_free(&arena);
    return status;
}

/* Whole numbers add up the same in any order, so these are kept by slot. */
static ds_status count_sample_stripe(void *context, size_t stripe, size_t slot, ds_task *task)
{
    (void)task;
    const counting *job = context;
    const size_t end = ds_stripe_start(job->view, stripe + 1, job->n_stripes);
    for (size_t j = ds_stripe_start(job->view, stripe, job->n_stripes); j < end; j += DS_TILE) {
        ds_read(job->reader, slot, j);
        ds_kernels_best()->count_samples(ds_read_transposed(job->reader, slot),
                                         job->out + slot * job->view->n_samples);
    }
    return DS_OK;
}

ds_status ds_count_samples(const ds_view *view, ds_task *task, ds_counts *out)
{
    ds_arena arena = {0};
    const size_t n = view->n_samples;
    counting job = {.view = view,
                    .reader = ds_reader_new(view, task, &arena),
                    .n_stripes = ds_stripes(view, 0),
                    .out = DS_NEW(&arena, ds_counts, ds_slots(task) * n)};
    const ds_status status = arena.failed
                                 ? ds_no_memory(task, "call rates")
                                 : ds_parallel(task, job.n_stripes, count_sample_stripe, &job);
    for (size_t i = 0; status == DS_OK && i < ds_slots(task) * n; i++) {
        out[i % n].called += job.out[i].called;
        out[i % n].one += job.out[i].one;
        out[i % n].two += job.out[i].two;
    }
    ds_arena_free(&arena);
    return status;
}
