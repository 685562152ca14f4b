/* A study of all the samples, or of --subset, for commands without a screen. */
#ifndef SRC_BATCH_H
#define SRC_BATCH_H

#include "src/cli.h"

#include <jansson.h>

typedef struct {
    ds_study *study;
    const ds_scope *scope;
    double reading_seconds;
} cli_batch;

/* Reads the data and prints its notes. The caller frees `batch->study`, also after a failure.
 * Errors: those of ds_load. */
DS_MUST_CHECK ds_status cli_batch_open(const cli_call *call, ds_task *task, cli_batch *batch);

/* After cli_wait: the finished result, which the caller releases, or the reason there is none. */
DS_MUST_CHECK ds_status cli_batch_result(const cli_batch *batch, ds_request request, ds_task *task,
                                         const ds_result **out);

/* The start of a record: the program's version and the command's words. NULL without memory. */
json_t *cli_record(const cli_call *call);

#endif
