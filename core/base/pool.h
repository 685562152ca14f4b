/* The one threading mechanism: a loop whose items spread over a pool. */
#ifndef DS_BASE_POOL_H
#define DS_BASE_POOL_H

#include "core/base/task.h"

enum { DS_MAX_THREADS = 1024 };

/* `asked`, or for 0 the processors that affinity and the cgroup's quota let this process use. */
size_t ds_thread_count(size_t asked);

/* `n_threads` counts the caller of ds_parallel. Makes BLAS single-threaded, since our threads call
 * it. NULL when there is no memory; with too few system threads the pool is merely smaller. */
ds_pool *ds_pool_new(size_t n_threads);
void ds_pool_free(ds_pool *pool); /* accepts NULL */

/* The bound on `slot` below: allocate this many scratch areas. */
size_t ds_slots(const ds_task *task);

/* One item of a loop. No two items of that loop run at once with the same `slot`. Failures go to
 * `task`, which is the item's own; it takes no notes. */
typedef ds_status (*ds_item_fn)(void *context, size_t item, size_t slot, ds_task *task);

/* Runs items 0..n-1, starting them in order, and reports progress within the task's span. Loops
 * may nest. If items fail, gives the status and message of the lowest. For results that do not
 * depend on the thread count, accumulate by item and never by slot. */
DS_MUST_CHECK ds_status ds_parallel(ds_task *task, size_t n, ds_item_fn fn, void *context);

#endif
