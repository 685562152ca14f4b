/* A file that appears under its name only when it is complete. */
#ifndef DS_IO_OUTPUT_H
#define DS_IO_OUTPUT_H

#include "core/base/task.h"

#include <stdio.h>

/* Start from {0}: open, write to `file`, close, publish, and always free. */
typedef struct {
    FILE *file;
    char *path;
    char *temporary; /* a hidden file beside `path`; NULL once published */
} ds_output;

/* Errors of all three: DS_EIO, naming `path` and the cause; DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_output_open(ds_output *output, const char *path, ds_task *task);
/* Fails if any write to `file` failed. */
DS_MUST_CHECK ds_status ds_output_close(ds_output *output, ds_task *task);
/* Gives a closed file its name. Without `replace`, fails if that name is taken. */
DS_MUST_CHECK ds_status ds_output_publish(ds_output *output, bool replace, ds_task *task);

/* Removes the file unless it was published. */
void ds_output_free(ds_output *output);

/* Flushes `file`, and fails with "cannot write `name`" if any write to it failed. */
DS_MUST_CHECK ds_status ds_stream_check(FILE *file, const char *name, ds_task *task);

#endif
