/* A local file or pipe, seen through a moving window of its decompressed bytes.
 *
 * Plain, gzip, BGZF and zstd files are told apart by content. A stream that stops early is an
 * error and never an end. Reading reports progress within the task's span. */
#ifndef DS_IO_INPUT_H
#define DS_IO_INPUT_H

#include "core/base/pool.h"

/* The most that one line or record may hold. */
enum { DS_MAX_RECORD_BYTES = 1 << 30 };

enum { DS_WINDOW_SLACK = 8 };

typedef struct ds_stream ds_stream;

typedef struct {
    char *path;
    uint64_t size; /* on disk; 0 for a pipe */
    bool seekable; /* an uncompressed regular file, for ds_input_read_at */

    /* The unread bytes are bytes[start..end), then DS_WINDOW_SLACK NULs. Readers advance `start`.
     */
    char *bytes;
    size_t start, end, capacity;
    bool ended; /* nothing follows `end` */

    uint64_t line;       /* the number of the last line read; 0 in binary files */
    size_t no_lf, no_cr; /* the window holds no such byte between `start` and these */
    ds_stream *stream;
} ds_input;

/* Opens `path` and fills the window with its first 64 KiB or more. Refuses empty files and what
 * is plainly not data: web pages, download stubs, workbooks, archives. Close it even on failure. */
DS_MUST_CHECK ds_status ds_input_open(ds_input *input, const char *path, ds_task *task);
void ds_input_close(ds_input *input); /* accepts {0} */

static inline size_t ds_input_unread(const ds_input *input)
{
    return input->end - input->start;
}

/* Whether the unread bytes begin with these. */
bool ds_input_starts_with(const ds_input *input, const char *bytes, size_t length);

/* Brings `wanted` unread bytes into the window, or all that are left. May move the window. */
DS_MUST_CHECK ds_status ds_input_fill(ds_input *input, size_t wanted, ds_task *task);

/* How much to ask for at a time so that every thread has work and the window stays in cache. */
size_t ds_input_batch_bytes(const ds_task *task);

/* ds_parallel for one batch of many: it reports no progress. */
DS_MUST_CHECK ds_status ds_parallel_batch(ds_task *task, size_t n, ds_item_fn fn, void *context);

/* Reads exactly `length` bytes of a seekable input, past the window. Thread-safe. */
DS_MUST_CHECK ds_status ds_input_read_at(const ds_input *input, uint64_t offset, void *bytes,
                                         size_t length, ds_task *task);

/* Fail with DS_EINPUT and a message that begins with the path and, unless it is 0, the line. */
#define ds_bad_line(task, path, line, ...) (ds_explain_at(task, path, line, __VA_ARGS__), DS_EINPUT)
#define ds_bad_file(task, path, ...) ds_bad_line(task, path, 0, __VA_ARGS__)
#define ds_bad_input(task, input, ...) ds_bad_line(task, (input)->path, (input)->line, __VA_ARGS__)
DS_PRINTF(4, 5)
void ds_explain_at(ds_task *task, const char *path, uint64_t line, const char *format, ...);

#endif
