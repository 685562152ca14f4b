/* The nearest-neighbour chain (Murtagh 1983): follow nearest neighbours until two are each other's,
 * and merge those. Quadratic in time, and the same tree as merging the closest pair each time. */
#include "core/cluster/ward.h"

#include "core/cluster/tree.h"

#include <math.h>

typedef struct {
    float *triangle;
    size_t n_active;
    uint32_t *active; /* ascending; a cluster goes by the number of one of its samples */
    uint32_t *chain, *joined;
    double *size, *level, *height;
} clustering;

static float *between(const clustering *c, size_t a, size_t b)
{
    return c->triangle + ds_pair_index(a, b);
}

/* A tie goes to the lower number, as in R. */
static uint32_t nearest(const clustering *c, uint32_t a)
{
    uint32_t best = a;
    float least = INFINITY;
    for (size_t i = 0; i < c->n_active; i++) {
        const uint32_t b = c->active[i];
        if (b != a && *between(c, a, b) < least) {
            least = *between(c, a, b);
            best = b;
        }
    }
    return best;
}

/* The merged cluster takes the higher number, whose distances lie mostly in one row. */
static void merge(clustering *c, uint32_t gone, uint32_t kept, size_t step)
{
    const double d = *between(c, gone, kept), both = c->size[gone] + c->size[kept];
    size_t n = 0;
    for (size_t i = 0; i < c->n_active; i++) {
        const uint32_t other = c->active[i];
        if (other == gone)
            continue;
        c->active[n++] = other;
        if (other == kept)
            continue;
        const double size = c->size[other];
        const float to_gone = *between(c, gone, other), to_kept = *between(c, kept, other);
        const float merged = (float)(((c->size[gone] + size) * to_gone +
                                      (c->size[kept] + size) * to_kept - size * d) /
                                     (both + size));
        /* The chain relies on a merge bringing nobody nearer, which rounding must not undo. */
        const float nearer = to_gone < to_kept ? to_gone : to_kept;
        *between(c, kept, other) = merged > nearer ? merged : nearer;
    }
    c->n_active = n;
    c->size[kept] = both;
    /* Rounding must not put a merge below one that it rests on. */
    c->height[step] = c->level[kept] = fmax(d, fmax(c->level[gone], c->level[kept]));
    c->joined[2 * step] = gone;
    c->joined[2 * step + 1] = kept;
}

static ds_status merge_all(clustering *c, ds_task *task)
{
    const size_t n = c->n_active;
    for (uint32_t i = 0; i < n; i++) {
        c->active[i] = i;
        c->size[i] = 1;
    }
    for (size_t step = 0, length = 0; step + 1 < n; step++) {
        if (step % 64 == 0)
            DS_TRY(ds_task_progress(task, (double)step / (double)n));
        if (length < 2) {
            c->chain[0] = c->active[c->n_active - 1];
            c->chain[1] = nearest(c, c->chain[0]);
            length = 2;
        }
        for (uint32_t next; (next = nearest(c, c->chain[length - 1])) != c->chain[length - 2];)
            c->chain[length++] = next;
        const uint32_t a = c->chain[--length], b = c->chain[--length];
        merge(c, a < b ? a : b, a < b ? b : a, step);
    }
    return DS_OK;
}

ds_status ds_ward(float *triangle, size_t n_samples, ds_task *task, ds_result *out)
{
    const size_t n = n_samples;
    ds_arena arena = {0};
    clustering c = {triangle,
                    n,
                    DS_NEW(&arena, uint32_t, n),
                    DS_NEW(&arena, uint32_t, n + 1),
                    DS_NEW(&arena, uint32_t, 2 * n),
                    DS_NEW(&arena, double, n),
                    DS_NEW(&arena, double, n),
                    DS_NEW(&arena, double, n)};
    ds_status status = arena.failed ? ds_no_memory(task, "the tree") : merge_all(&c, task);
    if (status == DS_OK)
        status = ds_tree_add(out, n, c.joined, c.height, task);
    ds_arena_free(&arena);
    return status;
}

ds_status ds_ward_tree(const ds_view *view, const ds_coverage *coverage, ds_task *task,
                       ds_result *out)
{
    const size_t n = view->n_samples;
    if (n < 2 || n > DS_MAX_TREE_SAMPLES)
        return ds_fail(task, DS_EUNSUPPORTED, "a tree needs 2 to %s samples; there are %s",
                       ds_count(DS_MAX_TREE_SAMPLES).text, ds_count(n).text);
    ds_arena arena = {0};
    float *triangle = DS_NEW(&arena, float, ds_triangle_index(n, 0));
    ds_task_span(task, 0, 0.85);
    ds_status status = triangle ? ds_fair_distances(view, coverage, task, triangle)
                                : ds_no_memory(task, "the distances between all samples");
    ds_task_span(task, 0.85, 1);
    if (status == DS_OK)
        status = ds_ward(triangle, n, task, out);
    ds_arena_free(&arena);
    return status;
}
