/* One thread runs the analyses, each spreading its loops over the pool. When something more urgent
 * is wanted, the running analysis makes way at its next report of progress: the urgent one runs
 * inside that call, and the first then goes on with nothing lost. */
#include "core/study/worker.h"

#include "core/base/pool.h"
#include "core/store/snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const double WAKE_SECONDS = 0.1;
/* Previews take at most about this share of the worker's time. */
static const double PREVIEW_SHARE = 0.1;
/* Data that take this long to read are kept in the cache. */
static const double SNAPSHOT_SECONDS = 0.15;
enum { MOST_NESTED = 4 };
/* Enough to yield to the screen, yet not to starve beside other people's jobs. */
enum { NICENESS = 5 };

/* Visible work comes before other work, and within each a rough fit at every K before any long one.
 * Further runs come last. */
typedef enum {
    VISIBLE_QUICK,
    VISIBLE_FIT,
    HIDDEN_QUICK,
    HIDDEN_FIT,
    VISIBLE_RERUN,
    HIDDEN_RERUN,
    UNWANTED
} urgency;

typedef struct frame {
    ds_study *study;
    ds_node *node; /* NULL while reading */
    const struct frame *outer;
    size_t depth;
    uint64_t generation; /* of the wanted list when last looked at */
    double last_wake, next_preview, lent_seconds;
} frame;

static void wake(const ds_study *study)
{
    if (study->config.wake)
        study->config.wake(study->config.context);
}

static urgency urgency_of(const ds_study *study, const ds_node *node)
{
    if (node->wanted != study->generation)
        return UNWANTED;
    if (node->request.run > 0 && !node->row->is_quick)
        return node->visible ? VISIBLE_RERUN : HIDDEN_RERUN;
    if (node->request.analysis == DS_FIT && !node->row->is_quick)
        return node->visible ? VISIBLE_FIT : HIDDEN_FIT;
    return node->visible ? VISIBLE_QUICK : HIDDEN_QUICK;
}

/* The first input without a result. If it has failed, that is the cause to report: which of several
 * failed first in time is chance. */
static const ds_node *missing_input(const ds_node *node)
{
    for (size_t i = 0; i < node->n_inputs; i++)
        if (node->inputs[i]->state != DS_DONE)
            return node->inputs[i];
    return NULL;
}

static bool is_ready(const ds_node *node)
{
    const ds_node *missing = missing_input(node);
    return node->state == DS_WAITING && (!missing || missing->state == DS_FAILED);
}

/* The most urgent node that can run, if it is more urgent than `limit`. Under the lock. */
static ds_node *next_node(const ds_study *study, urgency limit)
{
    ds_node *best = NULL;
    for (size_t i = 0; !study->activity.paused && !study->closing && i < study->n_wanted; i++) {
        if (urgency_of(study, study->wanted[i]) < limit && is_ready(study->wanted[i])) {
            best = study->wanted[i];
            limit = urgency_of(study, best);
        }
    }
    return best;
}

/* Takes the reference. Under the lock. */
static void set_result(ds_study *study, ds_node *node, const ds_result *result)
{
    ds_result_release(node->result);
    node->result = result;
    node->changed = ++study->clock;
}

/* Takes the node's result from the cache if it is there. Under the lock, which it lets go of. */
static bool recall(ds_study *study, ds_node *node)
{
    node->looked_up = true;
    if (!study->store)
        return false;
    const double start = ds_now();
    pthread_mutex_unlock(&study->lock);
    ds_result *result = ds_result_new();
    const bool found = result && ds_store_read(study->store, node->key, ds_result_layout, result);
    pthread_mutex_lock(&study->lock);
    if (!found) {
        ds_result_release(result);
        return false;
    }
    node->state = DS_DONE;
    node->cached = true;
    node->seconds = ds_now() - start;
    set_result(study, node, result);
    return true;
}

/* Under the lock. True if anything was found. The list may be replaced on the way. */
static bool recall_wanted(ds_study *study)
{
    bool found = false;
    for (size_t i = 0; !study->closing && i < study->n_wanted; i++)
        if (!study->wanted[i]->looked_up && study->wanted[i]->state == DS_WAITING)
            found |= recall(study, study->wanted[i]);
    return found;
}

static void note_cache_failure(const ds_study *study, ds_text *notes)
{
    ds_text_printf(notes, "Results are not kept for next time: %s.\n", study->store_task.message);
}

/* Outside the lock. A failure to store is not the result's, but its notes are the way to the user.
 */
static void remember(ds_study *study, const ds_node *node, ds_result *result, ds_text *notes)
{
    if (!study->store || study->store_task.message[0] ||
        ds_store_write(study->store, node->key, ds_result_layout, result, &study->store_task) ==
            DS_OK)
        return;
    note_cache_failure(study, notes);
    ds_result_set_text(result, "notes", ds_text_string(notes));
}

/* Runs `method` on the node's inputs as they stand. Called under the lock, which it lets go of
 * meanwhile; only this thread changes results, so the inputs stay put. */
static ds_status call(ds_study *study, const ds_node *node, ds_status (*method)(const ds_job *),
                      ds_task *task, ds_result **out)
{
    ds_inputs inputs = {.n = node->n_inputs};
    const ds_result *results[DS_MAX_INPUTS];
    for (size_t i = 0; i < node->n_inputs; i++) {
        inputs.at[i] = (ds_input){node->inputs[i]->request, node->inputs[i]->scope};
        results[i] = node->inputs[i]->result;
    }
    pthread_mutex_unlock(&study->lock);
    ds_arena arena = {0};
    const ds_job job = {node->scope, node->request, &inputs,        results,
                        task,        &arena,        ds_result_new()};
    ds_status status = job.out ? method(&job) : ds_no_memory(task, "a result");
    if (status == DS_OK)
        ds_result_set_text(job.out, "notes", ds_text_string(&task->notes));
    if (status == DS_OK && (job.out->arena.failed || task->notes.failed))
        status = ds_no_memory(task, "a result");
    if (status == DS_OK && node->state == DS_RUNNING)
        remember(study, node, job.out, &task->notes);
    if (status != DS_OK)
        ds_result_release(job.out);
    *out = status == DS_OK ? job.out : NULL;
    ds_arena_free(&arena);
    ds_text_free(&task->notes);
    pthread_mutex_lock(&study->lock);
    return status;
}

static bool is_stale(const ds_node *node)
{
    bool stale = false;
    for (size_t i = 0; i < node->n_inputs; i++)
        stale |= node->inputs[i]->changed > node->changed;
    return stale && node->state == DS_WAITING && node->row->preview;
}

/* Under the lock. The list may be replaced on the way; the next call then catches up. */
static void refresh_previews(ds_study *study)
{
    for (size_t i = 0; study->config.previews && !study->closing && i < study->n_wanted; i++) {
        ds_node *node = study->wanted[i];
        if (!is_stale(node))
            continue;
        ds_task task = {0};
        ds_result *preview;
        if (call(study, node, node->row->preview, &task, &preview) == DS_OK)
            set_result(study, node, preview);
    }
}

static void show_activity(ds_study *study, const ds_node *node, double fraction)
{
    ds_activity *activity = &study->activity;
    const char *label = node ? node->row->label : "reading";
    activity->busy = true;
    activity->fraction = ds_clamp(fraction, 0, 1);
    if (node && node->request.k && node->request.analysis != DS_PALETTES)
        snprintf(activity->label, sizeof activity->label, "%s K=%zu", label, node->request.k);
    else
        snprintf(activity->label, sizeof activity->label, "%s", label);
}

static void run_node(ds_study *study, ds_node *node, const frame *outer);

/* Under the lock. If the work that made way is the more urgent again, this gives up its turn. */
static void make_way(frame *f)
{
    ds_study *study = f->study;
    const double start = ds_now();
    recall_wanted(study);
    refresh_previews(study);
    for (const frame *outer = f->outer; outer; outer = outer->outer)
        if (urgency_of(study, outer->node) < urgency_of(study, f->node))
            atomic_store(&f->node->task->cancelled, true);
    while (f->depth < MOST_NESTED && !atomic_load(&f->node->task->cancelled)) {
        const urgency own = urgency_of(study, f->node);
        ds_node *urgent = next_node(study, own < HIDDEN_QUICK ? own : HIDDEN_QUICK);
        if (!urgent)
            break;
        run_node(study, urgent, f);
    }
    f->lent_seconds += ds_now() - start;
}

static void on_progress(ds_task *task, double fraction)
{
    frame *f = task->owner;
    ds_study *study = f->study;
    const bool due = ds_now() - f->last_wake >= WAKE_SECONDS;
    pthread_mutex_lock(&study->lock);
    if (f->node && f->generation != study->generation) {
        f->generation = study->generation;
        make_way(f);
    }
    if (due)
        show_activity(study, f->node, fraction);
    pthread_mutex_unlock(&study->lock);
    if (due) {
        f->last_wake = ds_now();
        wake(study);
    }
}

static bool wants_preview(ds_task *task)
{
    const frame *f = task->owner;
    return f->study->config.previews && f->node->request.run == 0 && ds_now() >= f->next_preview;
}

static void on_preview(ds_task *task, ds_result *preview)
{
    frame *f = task->owner;
    const double start = ds_now();
    if (preview->arena.failed) {
        ds_result_release(preview);
        return;
    }
    pthread_mutex_lock(&f->study->lock);
    set_result(f->study, f->node, preview);
    refresh_previews(f->study);
    pthread_mutex_unlock(&f->study->lock);
    f->last_wake = ds_now();
    f->next_preview = f->last_wake + WAKE_SECONDS + (f->last_wake - start) / PREVIEW_SHARE;
    wake(f->study);
}

/* Under the lock. */
static void run_node(ds_study *study, ds_node *node, const frame *outer)
{
    if (recall(study, node)) /* another process may have made it since the last look */
        return;
    const double start = ds_now();
    frame f = {study,
               node,
               outer,
               outer ? outer->depth + 1 : 0,
               study->generation,
               start,
               start + WAKE_SECONDS,
               0};
    ds_task task = {.pool = study->pool,
                    .cancelled = study->activity.paused || node->wanted != study->generation,
                    .owner = &f,
                    .on_progress = on_progress,
                    .wants_preview = wants_preview,
                    .on_preview = on_preview,
                    .span_to = 1};
    const ds_node *cause = missing_input(node);
    ds_result *result = NULL;
    node->state = DS_RUNNING;
    node->task = &task;
    show_activity(study, node, 0);
    node->status = cause ? ds_fail(&task, cause->status, "%s", cause->message ? cause->message : "")
                         : call(study, node, node->row->compute, &task, &result);
    node->task = NULL;
    node->seconds = ds_now() - start - f.lent_seconds;
    node->state = node->status == DS_OK           ? DS_DONE
                  : node->status == DS_ECANCELLED ? DS_WAITING
                                                  : DS_FAILED;
    if (node->state == DS_FAILED)
        node->message = strdup(task.message);
    if (node->state != DS_WAITING)
        set_result(study, node, result);
    refresh_previews(study);
    pthread_mutex_unlock(&study->lock);
    wake(study);
    pthread_mutex_lock(&study->lock);
}

static void read_data(ds_study *study)
{
    const double start = ds_now();
    frame f = {.study = study, .last_wake = start};
    ds_task *task = &study->reading_task;
    task->pool = study->pool;
    task->owner = &f;
    task->on_progress = on_progress;
    ds_task_span(task, 0, 1);
    ds_dataset *data = NULL;
    const ds_status status =
        ds_load_cached(study->source, study->store, SNAPSHOT_SECONDS, task, &data);
    const ds_key key = status == DS_OK ? ds_data_key(data) : (ds_key){0};
    task->owner = NULL;
    if (status == DS_OK && study->store_task.message[0])
        note_cache_failure(study, &data->notes);
    pthread_mutex_lock(&study->lock);
    study->data = data;
    study->data_key = key;
    study->reading_status = status;
    study->reading_seconds = ds_now() - start;
    study->reading = status == DS_OK ? DS_DONE : DS_FAILED;
    pthread_mutex_unlock(&study->lock);
}

/* Previews mean a screen, whose thread should come first. On Linux, niceness belongs to a thread
 * and passes to those that it starts. Without a pool, loops run on this thread alone. */
static void start_threads(ds_study *study)
{
    if (study->config.previews)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    const size_t n_threads = study->config.threads;
    study->pool = ds_pool_new(ds_thread_count(n_threads));
}

void *ds_worker_main(void *study)
{
    ds_study *s = study;
    start_threads(s);
    read_data(s);
    pthread_mutex_lock(&s->lock);
    while (!s->closing) {
        const uint64_t clock = s->clock;
        s->idle = false;
        if (recall_wanted(s)) {
            pthread_mutex_unlock(&s->lock);
            wake(s);
            pthread_mutex_lock(&s->lock);
        }
        refresh_previews(s);
        ds_node *node = next_node(s, UNWANTED);
        if (node) {
            run_node(s, node, NULL);
            continue;
        }
        const bool news = s->activity.busy || s->clock != clock;
        s->idle = true;
        s->activity.busy = false;
        pthread_cond_broadcast(&s->changed);
        pthread_mutex_unlock(&s->lock);
        if (news)
            wake(s);
        pthread_mutex_lock(&s->lock);
        while (s->idle && !s->closing)
            pthread_cond_wait(&s->changed, &s->lock);
    }
    pthread_mutex_unlock(&s->lock);
    return NULL;
}
