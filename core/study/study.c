#include "core/study/study.h"

#include "core/base/pool.h"
#include "core/study/worker.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

static const char NO_MEMORY[] = "not enough memory";

static void free_parts(ds_study *study)
{
    ds_pool_free(study->pool);
    ds_store_free(study->store);
    ds_graph_free(&study->graph);
    ds_dataset_free(study->data);
    ds_text_free(&study->reading_task.notes);
    pthread_cond_destroy(&study->changed);
    pthread_mutex_destroy(&study->lock);
    free(study->wanted);
    free(study);
}

ds_status ds_study_open(const ds_source *source, const ds_study_config *config, ds_task *task,
                        ds_study **out)
{
    ds_study *study = ds_alloc(1, sizeof *study);
    if (!study)
        return ds_no_memory(task, "the analysis");
    study->source = source;
    study->config = *config;
    if (config->cache &&
        ds_store_open(config->cache_folder,
                      config->cache_bytes ? config->cache_bytes : DS_DEFAULT_CACHE_BYTES,
                      &study->store_task, &study->store) != DS_OK)
        study->store = NULL;
    study->reading = DS_RUNNING;
    study->generation = 1;
    study->activity = (ds_activity){.busy = true, .label = "reading"};
    pthread_mutex_init(&study->lock, NULL);
    pthread_cond_init(&study->changed, NULL);
    if (pthread_create(&study->worker, NULL, ds_worker_main, study) != 0) {
        free_parts(study);
        return ds_fail(task, DS_ENOMEM, "cannot start a thread for the analysis");
    }
    *out = study;
    return DS_OK;
}

/* Under the lock. */
static void stop_running(ds_study *study, bool wanted_too)
{
    for (const ds_node *node = study->graph.newest; node; node = node->older)
        if (node->task && (wanted_too || node->wanted != study->generation))
            atomic_store(&node->task->cancelled, true);
}

/* Has the worker look again at what is wanted, and lets go of the lock. */
static void rouse(ds_study *study)
{
    study->idle = false;
    pthread_cond_broadcast(&study->changed);
    pthread_mutex_unlock(&study->lock);
}

void ds_study_cancel(ds_study *study)
{
    pthread_mutex_lock(&study->lock);
    study->activity.paused = true;
    atomic_store(&study->reading_task.cancelled, true);
    stop_running(study, true);
    pthread_mutex_unlock(&study->lock);
}

void ds_study_resume(ds_study *study)
{
    pthread_mutex_lock(&study->lock);
    study->activity.paused = false;
    rouse(study);
}

void ds_study_free(ds_study *study)
{
    if (!study)
        return;
    ds_study_cancel(study);
    pthread_mutex_lock(&study->lock);
    study->closing = true;
    rouse(study);
    pthread_join(study->worker, NULL);
    free_parts(study);
}

const char *ds_study_saved_folder(const ds_study *study)
{
    return study->store ? ds_store_saved_folder(study->store) : NULL;
}

ds_answer ds_study_data(ds_study *study, const ds_dataset **data)
{
    pthread_mutex_lock(&study->lock);
    const ds_answer answer = {
        study->reading,         NULL,
        study->reading_status,  study->reading == DS_FAILED ? study->reading_task.message : "",
        study->reading_seconds, false};
    if (study->reading == DS_DONE)
        *data = study->data;
    pthread_mutex_unlock(&study->lock);
    return answer;
}

const ds_scope *ds_study_scope(ds_study *study, const ds_scope *parent, const uint32_t *samples,
                               size_t n_samples, const char *const *labels,
                               const ds_options *options)
{
    pthread_mutex_lock(&study->lock);
    const ds_scope wanted = {study->data, parent, samples ? n_samples : study->data->samples.n,
                             samples, .options = *options};
    const ds_scope *scope = ds_graph_add_scope(&study->graph, &wanted, labels, study->data_key);
    pthread_mutex_unlock(&study->lock);
    return scope;
}

const ds_scope *ds_study_scope_with_reference(ds_study *study, const ds_scope *scope,
                                              const uint8_t *is_reference)
{
    ds_arena arena = {0};
    const char **labels = DS_NEW(&arena, const char *, scope->n_samples);
    ds_scope wanted = *scope;
    wanted.is_reference = is_reference ? is_reference : DS_NEW(&arena, uint8_t, scope->n_samples);
    for (size_t i = 0; labels && i < scope->n_samples; i++)
        labels[i] = ds_factor_label(&scope->pops, i);
    pthread_mutex_lock(&study->lock);
    const ds_scope *made =
        arena.failed ? NULL : ds_graph_add_scope(&study->graph, &wanted, labels, study->data_key);
    pthread_mutex_unlock(&study->lock);
    ds_arena_free(&arena);
    return made;
}

static bool enlist(ds_study *study, ds_node *node, bool visible)
{
    if (!node)
        return false;
    if (node->wanted == study->generation)
        return true;
    for (size_t i = 0; i < node->n_inputs; i++)
        if (!enlist(study, node->inputs[i], visible))
            return false;
    if (!ds_reserve(&study->wanted, &study->wanted_capacity, study->n_wanted + 1,
                    sizeof(ds_node *)))
        return false;
    node->wanted = study->generation;
    node->visible = visible;
    study->wanted[study->n_wanted++] = node;
    return true;
}

bool ds_study_want(ds_study *study, const ds_scope *scope, const ds_request *requests,
                   size_t n_requests, size_t n_visible)
{
    pthread_mutex_lock(&study->lock);
    study->generation++;
    study->n_wanted = 0;
    bool complete = true;
    for (size_t i = 0; complete && i < n_requests; i++)
        complete = enlist(study, ds_graph_node(&study->graph, scope, requests[i]), i < n_visible);
    stop_running(study, false);
    /* The caller sees the study as busy from now, not from when the worker wakes. */
    for (size_t i = 0; !study->activity.paused && i < study->n_wanted; i++)
        study->activity.busy |= study->wanted[i]->state == DS_WAITING;
    rouse(study);
    return complete;
}

static ds_answer answer_of(const ds_node *node)
{
    if (!node)
        return (ds_answer){.state = DS_FAILED, .status = DS_ENOMEM, .message = NO_MEMORY};
    const char *message = node->message ? node->message : node->state == DS_FAILED ? NO_MEMORY : "";
    return (ds_answer){node->state,   ds_result_retain(node->result),
                       node->status,  message,
                       node->seconds, node->cached};
}

ds_answer ds_study_peek(ds_study *study, const ds_scope *scope, ds_request request)
{
    pthread_mutex_lock(&study->lock);
    const ds_answer answer = answer_of(ds_graph_node(&study->graph, scope, request));
    pthread_mutex_unlock(&study->lock);
    return answer;
}

ds_activity ds_study_activity(ds_study *study)
{
    pthread_mutex_lock(&study->lock);
    const ds_activity activity = study->activity;
    pthread_mutex_unlock(&study->lock);
    return activity;
}

bool ds_study_wait(ds_study *study, double seconds)
{
    const double end = ds_now() + fmin(seconds, 1e9);
    const struct timespec deadline = {(time_t)end, (long)((end - floor(end)) * 1e9)};
    pthread_mutex_lock(&study->lock);
    while (!study->idle &&
           pthread_cond_clockwait(&study->changed, &study->lock, CLOCK_MONOTONIC, &deadline) == 0) {
    }
    const bool idle = study->idle;
    pthread_mutex_unlock(&study->lock);
    return idle;
}

void ds_study_each_done(ds_study *study,
                        void (*visit)(void *context, ds_request request, const ds_answer *answer),
                        void *context)
{
    /* Only the calling thread changes the list, so `visit` can run outside the lock. */
    for (size_t i = 0; i < study->n_wanted; i++) {
        pthread_mutex_lock(&study->lock);
        const ds_answer answer = answer_of(study->wanted[i]);
        pthread_mutex_unlock(&study->lock);
        if (answer.state == DS_DONE)
            visit(context, study->wanted[i]->request, &answer);
        ds_result_release(answer.result);
    }
}
