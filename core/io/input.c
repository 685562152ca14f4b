#include "core/io/input.h"

#include "core/base/alloc.h"
#include "core/io/stream.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { HEAD_BYTES = 1 << 16 };

void ds_explain_at(ds_task *task, const char *path, uint64_t line, const char *format, ...)
{
    char cause[DS_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line)
        ds_task_explain(task, "%s, line %llu: %s", path, (unsigned long long)line, cause);
    else
        ds_task_explain(task, "%s: %s", path, cause);
}

bool ds_input_starts_with(const ds_input *input, const char *bytes, size_t length)
{
    return ds_input_unread(input) >= length &&
           memcmp(input->bytes + input->start, bytes, length) == 0;
}

/* Why the file cannot be data of any kind, or NULL. */
static const char *objection(const ds_input *input)
{
    static const char workbook[] =
        "this is an Excel workbook or a zip archive. Save the sheet as CSV UTF-8, or unpack it";
    static const char wide[] = "the text is UTF-16, not UTF-8. Save it again as UTF-8";
    static const char packed[] = "only gzip, bgzip and zstd compression is read. Unpack it first";
    static const struct {
        const char *magic, *cause;
    } signs[] = {
        {"version https://git-lfs",
         "this is a Git LFS pointer, not the data. Fetch the file with 'git lfs pull'"},
        {"PK\x03\x04", workbook},
        {"\xd0\xcf\x11\xe0", workbook},
        {"\xff\xfe", wide},
        {"\xfe\xff", wide},
        {"BZh91AY", packed},
        {"\xfd\x37zXZ", packed},
    };
    for (size_t i = 0; i < DS_COUNT(signs); i++)
        if (ds_input_starts_with(input, signs[i].magic, strlen(signs[i].magic)))
            return signs[i].cause;
    const char *text = input->bytes + input->start;
    text += strspn(text, " \t\r\n");
    if (input->ended && text == input->bytes + input->end)
        return "the file is empty";
    if (strncasecmp(text, "<!doctype html", 14) == 0 || strncasecmp(text, "<html", 5) == 0)
        return "this is an HTML web page, not data. The download probably failed or needs a login";
    if (input->end > 262 && memcmp(input->bytes + 257, "ustar", 6) == 0)
        return "this is a tar archive. Unpack it first";
    return NULL;
}

ds_status ds_input_open(ds_input *input, const char *path, ds_task *task)
{
    *input = (ds_input){.path = strdup(path)};
    if (!input->path)
        return ds_no_memory(task, "reading a file");
    DS_TRY(ds_stream_open(input, task));
    DS_TRY(ds_input_fill(input, HEAD_BYTES, task));
    if (ds_input_starts_with(input, "\xef\xbb\xbf", 3))
        input->start += 3;
    const char *cause = objection(input);
    return cause ? ds_bad_file(task, path, "%s", cause) : DS_OK;
}

void ds_input_close(ds_input *input)
{
    ds_stream_close(input->stream);
    free(input->bytes);
    free(input->path);
    *input = (ds_input){0};
}

ds_status ds_input_fill(ds_input *input, size_t wanted, ds_task *task)
{
    if (input->ended || ds_input_unread(input) >= wanted)
        return DS_OK;
    const size_t limit = wanted + DS_STREAM_ROOM;
    if (!ds_reserve(&input->bytes, &input->capacity, limit + DS_WINDOW_SLACK, 1))
        return ds_no_memory(task, "reading a file");
    memmove(input->bytes, input->bytes + input->start, ds_input_unread(input));
    input->end -= input->start;
    input->start = input->no_lf = input->no_cr = 0;
    while (!input->ended && input->end < wanted)
        DS_TRY(ds_stream_read(input, limit - input->end, task));
    memset(input->bytes + input->end, 0, DS_WINDOW_SLACK);
    return DS_OK;
}

size_t ds_input_batch_bytes(const ds_task *task)
{
    return ds_min(ds_slots(task), 32) << 21;
}

ds_status ds_parallel_batch(ds_task *task, size_t n, ds_item_fn fn, void *context)
{
    ds_task quiet = {.pool = task->pool, .parent = task};
    const ds_status status = ds_parallel(&quiet, n, fn, context);
    return status == DS_OK ? DS_OK : ds_fail(task, status, "%s", quiet.message);
}

ds_status ds_input_read_at(const ds_input *input, uint64_t offset, void *bytes, size_t length,
                           ds_task *task)
{
    for (size_t done = 0; done < length;) {
        const ssize_t got = pread(ds_stream_descriptor(input->stream), (char *)bytes + done,
                                  length - done, (off_t)(offset + done));
        if (got == 0)
            return ds_bad_file(task, input->path, "the file is truncated at byte %s",
                               ds_count(offset + done).text);
        if (got < 0 && errno != EINTR)
            return ds_fail(task, DS_EIO, "cannot read %s: %s", input->path, strerror(errno));
        done += got > 0 ? (size_t)got : 0;
    }
    return DS_OK;
}
