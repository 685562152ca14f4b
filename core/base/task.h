/* A task carries what long work needs: threads, cancellation, progress, notes and the error. */
#ifndef DS_BASE_TASK_H
#define DS_BASE_TASK_H

#include "core/base/text.h"

#include <stdatomic.h>

typedef struct ds_pool ds_pool;
typedef struct ds_result ds_result;
typedef struct ds_task ds_task;

enum { DS_MESSAGE_SIZE = 1024 };

/* {0} is a task that runs on the calling thread and reports to nobody. Only `cancelled` may be
 * touched from another thread. Messages and notes can hold users' text as read: show them through
 * ds_text_append_plain. */
struct ds_task {
    ds_pool *pool;
    const ds_task *parent; /* its cancellation counts too */
    atomic_bool cancelled;

    void *owner;
    void (*on_progress)(ds_task *task, double fraction);
    bool (*wants_preview)(ds_task *task);
    void (*on_preview)(ds_task *task, ds_result *preview); /* takes the reference */
    double span_from, span_to;

    ds_text notes; /* a line each; the task's owner frees them */
    char message[DS_MESSAGE_SIZE];
};

/* Records why the work failed, and is `status`. A macro so that analysers see the value. */
#define ds_fail(task, status, ...) (ds_task_explain(task, __VA_ARGS__), (ds_status)(status))
#define ds_no_memory(task, what) ds_fail(task, DS_ENOMEM, "not enough memory for %s", what)
DS_PRINTF(2, 3) void ds_task_explain(ds_task *task, const char *format, ...);

/* Something the user should know that is not an error: one sentence, no newline. */
DS_PRINTF(2, 3) void ds_note(ds_task *task, const char *format, ...);

/* Says that the next step covers this part of the whole job. ds_parallel reports within it. */
void ds_task_span(ds_task *task, double from, double to);

/* Reports `fraction` of the current span done. Errors: DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_task_progress(ds_task *task, double fraction);

/* Seconds on a monotonic clock. */
double ds_now(void);

#endif
