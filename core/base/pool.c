#include "core/base/pool.h"

#include "core/base/alloc.h"

#include <cblas.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* Sweeps over small data last under a millisecond, so threads spin this long before they sleep. */
static const double SPIN_SECONDS = 200e-6;

typedef struct loop {
    struct loop *older;
    ds_task *task;
    ds_item_fn fn;
    void *context;
    size_t n;
    atomic_size_t next, n_helpers;
    size_t failed_item; /* this and the rest are under the pool's lock */
    ds_status status;
    char message[DS_MESSAGE_SIZE];
} loop;

struct ds_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    loop *newest;
    atomic_size_t n_posts, n_started;
    bool closing;
    size_t n_helpers;
    pthread_t helpers[];
};

static size_t cgroup_quota(void)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return SIZE_MAX;
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    const size_t quota = rest ? strtoul(line, &rest, 10) : 0;
    const size_t period = quota ? strtoul(rest, NULL, 10) : 0;
    return period ? ds_ceil_div(quota, period) : SIZE_MAX;
}

size_t ds_thread_count(size_t asked)
{
    if (asked)
        return asked;
    cpu_set_t set;
    const size_t allowed = sched_getaffinity(0, sizeof set, &set) ? 1 : (size_t)CPU_COUNT(&set);
    return ds_min(ds_min(allowed, cgroup_quota()), DS_MAX_THREADS);
}

static void record_failure(ds_pool *pool, loop *work, size_t item, ds_status status,
                           const char *message)
{
    if (pool)
        pthread_mutex_lock(&pool->lock);
    if (item < work->failed_item) {
        work->failed_item = item;
        work->status = status;
        snprintf(work->message, sizeof work->message, "%s", message);
    }
    atomic_store(&work->next, work->n);
    if (pool)
        pthread_mutex_unlock(&pool->lock);
}

/* Slot 0 is the loop's owner. A helper leaves early when a newer loop is posted. */
static void run_items(ds_pool *pool, loop *work, size_t slot, size_t posts_seen)
{
    ds_task own = {.pool = pool, .parent = work->task};
    ds_task *reporter = slot == 0 ? work->task : &own;
    while (slot == 0 || atomic_load(&pool->n_posts) == posts_seen) {
        const size_t item = atomic_fetch_add(&work->next, 1);
        if (item >= work->n)
            break;
        ds_status status = ds_task_progress(reporter, (double)item / (double)work->n);
        if (status != DS_OK)
            record_failure(pool, work, item, status, reporter->message);
        else if ((status = work->fn(work->context, item, slot, &own)) != DS_OK)
            record_failure(pool, work, item, status, own.message);
    }
    ds_text_free(&own.notes);
}

static bool spin_while(const atomic_size_t *counter, size_t value)
{
    for (const double start = ds_now(); ds_now() - start < SPIN_SECONDS; sched_yield())
        if (atomic_load(counter) != value)
            return true;
    return false;
}

static void *help(void *argument)
{
    ds_pool *pool = argument;
    const size_t slot = atomic_fetch_add(&pool->n_started, 1) + 1;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        const size_t posts = atomic_load(&pool->n_posts);
        loop *work = pool->newest;
        while (work && atomic_load(&work->next) >= work->n)
            work = work->older;
        if (work)
            atomic_fetch_add(&work->n_helpers, 1);
        pthread_mutex_unlock(&pool->lock);
        if (work)
            run_items(pool, work, slot, posts);
        else
            spin_while(&pool->n_posts, posts);
        pthread_mutex_lock(&pool->lock);
        if (work) {
            if (atomic_fetch_sub(&work->n_helpers, 1) == 1)
                pthread_cond_broadcast(&pool->left);
        } else if (atomic_load(&pool->n_posts) == posts && !pool->closing) {
            pthread_cond_wait(&pool->posted, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

ds_pool *ds_pool_new(size_t n_threads)
{
    ds_pool *pool = ds_alloc(1, sizeof *pool + n_threads * sizeof(pthread_t));
    if (!pool)
        return NULL;
    openblas_set_num_threads(1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->left, NULL);
    while (pool->n_helpers + 1 < n_threads &&
           pthread_create(&pool->helpers[pool->n_helpers], NULL, help, pool) == 0)
        pool->n_helpers++;
    return pool;
}

void ds_pool_free(ds_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->n_helpers; i++)
        pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->left);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t ds_slots(const ds_task *task)
{
    return task->pool ? task->pool->n_helpers + 1 : 1;
}

static void post(ds_pool *pool, loop *work)
{
    pthread_mutex_lock(&pool->lock);
    work->older = pool->newest;
    pool->newest = work;
    atomic_fetch_add(&pool->n_posts, 1);
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
}

static void withdraw(ds_pool *pool, loop *work)
{
    for (size_t busy; (busy = atomic_load(&work->n_helpers)) > 0;)
        if (!spin_while(&work->n_helpers, busy))
            break;
    pthread_mutex_lock(&pool->lock);
    loop **link = &pool->newest;
    while (*link != work)
        link = &(*link)->older;
    *link = work->older;
    while (atomic_load(&work->n_helpers) > 0)
        pthread_cond_wait(&pool->left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

ds_status ds_parallel(ds_task *task, size_t n, ds_item_fn fn, void *context)
{
    loop work = {.task = task, .fn = fn, .context = context, .n = n, .failed_item = SIZE_MAX};
    const bool shared = n > 1 && ds_slots(task) > 1;
    if (shared)
        post(task->pool, &work);
    run_items(task->pool, &work, 0, 0);
    if (shared)
        withdraw(task->pool, &work);
    return work.status == DS_OK ? DS_OK : ds_fail(task, work.status, "%s", work.message);
}
