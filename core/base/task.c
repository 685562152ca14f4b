#include "core/base/task.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

void ds_task_explain(ds_task *task, const char *format, ...)
{
    char message[DS_MESSAGE_SIZE]; /* the arguments may quote the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(task->message, message, strlen(message) + 1);
}

void ds_note(ds_task *task, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(&task->notes, format, arguments);
    va_end(arguments);
    ds_text_append(&task->notes, "\n", 1);
}

void ds_task_span(ds_task *task, double from, double to)
{
    task->span_from = from;
    task->span_to = to;
}

ds_status ds_task_progress(ds_task *task, double fraction)
{
    if (task->on_progress)
        task->on_progress(task, task->span_from + fraction * (task->span_to - task->span_from));
    for (const ds_task *t = task; t; t = t->parent)
        if (atomic_load_explicit(&t->cancelled, memory_order_relaxed))
            return ds_fail(task, DS_ECANCELLED, "cancelled");
    return DS_OK;
}

double ds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
