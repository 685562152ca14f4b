#include "core/io/stream.h"

#include "core/base/alloc.h"

#include <errno.h>
#include <fcntl.h>
#include <htslib/hts_endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

enum { RAW_BYTES = 1 << 22, FIRST_READ = 1 << 16, MAX_BLOCKS = 1024, BGZF_HEADER = 18 };

typedef enum { PLAIN, GZIP, BGZF, ZSTD } compression;

typedef struct {
    const uint8_t *packed;
    char *text;
    size_t packed_length, length;
} bgzf_block;

struct ds_stream {
    const char *path;
    int descriptor;
    compression kind;
    bool may_end; /* what was decoded so far is a whole file */

    uint8_t *raw; /* raw[start..end) is read but not decoded */
    size_t start, end, capacity;
    uint64_t n_read;
    bool drained;

    z_stream gzip;
    ZSTD_DStream *zstd;
    struct libdeflate_decompressor *inflaters[DS_MAX_THREADS];
    bgzf_block blocks[MAX_BLOCKS];
};

static ds_status read_fully(ds_stream *stream, void *bytes, size_t room, ds_task *task, size_t *end)
{
    for (size_t done = 0; done < room && !stream->drained;) {
        const ssize_t got = read(stream->descriptor, (char *)bytes + done, room - done);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return ds_fail(task, DS_EIO, "cannot read %s: %s", stream->path, strerror(errno));
        stream->drained = got == 0;
        stream->n_read += (size_t)got;
        done += (size_t)got;
        *end += (size_t)got;
    }
    return DS_OK;
}

/* Afterwards the raw buffer holds a whole BGZF block, unless the file has ended. */
static ds_status top_up(ds_stream *stream, ds_task *task)
{
    const size_t left = stream->end - stream->start;
    if (left >= DS_STREAM_ROOM)
        return DS_OK;
    memmove(stream->raw, stream->raw + stream->start, left);
    stream->start = 0;
    stream->end = left;
    const size_t room = stream->n_read ? stream->capacity - left : FIRST_READ;
    return read_fully(stream, stream->raw + left, room, task, &stream->end);
}

static uint64_t raw_offset(const ds_stream *stream, const uint8_t *at)
{
    return stream->n_read - (uint64_t)(stream->raw + stream->end - at);
}

static ds_status damaged(const ds_stream *stream, const uint8_t *at, ds_task *task)
{
    return ds_bad_file(task, stream->path, "the compressed data are damaged near byte %s",
                       ds_count(raw_offset(stream, at)).text);
}

static ds_status truncated(const ds_stream *stream, ds_task *task)
{
    return ds_bad_file(task, stream->path,
                       "the file is truncated: its compressed data stop at byte %s without an "
                       "end-of-file mark. Copy or download it again",
                       ds_count(stream->n_read).text);
}

/* SAM specification, section 4.1: a gzip member whose one extra field gives its size. */
static bool is_bgzf(const uint8_t *at, size_t length)
{
    return length >= BGZF_HEADER && memcmp(at, "\x1f\x8b\x08\x04", 4) == 0 &&
           memcmp(at + 10, "\x06\0BC\x02\0", 6) == 0;
}

static compression compression_of(const uint8_t *at, size_t length)
{
    if (is_bgzf(at, length))
        return BGZF;
    if (length >= 2 && at[0] == 0x1f && at[1] == 0x8b)
        return GZIP;
    const uint32_t magic = length >= 4 ? le_to_u32(at) : 0;
    const bool skippable = (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
    return magic == ZSTD_MAGICNUMBER || skippable ? ZSTD : PLAIN;
}

static ds_status inflate_block(void *context, size_t item, size_t slot, ds_task *task)
{
    ds_stream *stream = context;
    const bgzf_block *block = &stream->blocks[item];
    if (!stream->inflaters[slot] && !(stream->inflaters[slot] = libdeflate_alloc_decompressor()))
        return ds_no_memory(task, "decompression");
    if (libdeflate_gzip_decompress(stream->inflaters[slot], block->packed, block->packed_length,
                                   block->text, block->length, NULL) != LIBDEFLATE_SUCCESS)
        return damaged(stream, block->packed, task);
    return DS_OK;
}

static ds_status read_bgzf(ds_input *input, size_t room, ds_task *task)
{
    ds_stream *stream = input->stream;
    if (!is_bgzf(stream->raw + stream->start, stream->end - stream->start)) {
        stream->kind = GZIP; /* plain members may have been appended */
        return DS_OK;
    }
    size_t n = 0;
    for (; n < MAX_BLOCKS; n++) {
        const uint8_t *at = stream->raw + stream->start;
        const size_t left = stream->end - stream->start;
        if (!is_bgzf(at, left) || le_to_u16(at + 16) >= left)
            break;
        const size_t packed_length = (size_t)le_to_u16(at + 16) + 1;
        if (packed_length < BGZF_HEADER + 8)
            return damaged(stream, at, task);
        const size_t length = le_to_u32(at + packed_length - 4);
        if (length > DS_STREAM_ROOM)
            return damaged(stream, at, task);
        if (length > room)
            break;
        stream->blocks[n] = (bgzf_block){at, input->bytes + input->end, packed_length, length};
        stream->start += packed_length;
        stream->may_end = length == 0;
        input->end += length;
        room -= length;
    }
    return n ? ds_parallel_batch(task, n, inflate_block, stream) : truncated(stream, task);
}

static ds_status read_gzip(ds_input *input, size_t room, ds_task *task)
{
    ds_stream *stream = input->stream;
    z_stream *gzip = &stream->gzip;
    if (!gzip->state && inflateInit2(gzip, MAX_WBITS + 16) != Z_OK)
        return ds_no_memory(task, "decompression");
    gzip->next_in = stream->raw + stream->start;
    gzip->avail_in = (uInt)(stream->end - stream->start);
    gzip->next_out = (Bytef *)input->bytes + input->end;
    gzip->avail_out = (uInt)room;
    const int outcome = inflate(gzip, Z_NO_FLUSH);
    stream->start = stream->end - gzip->avail_in;
    input->end += room - gzip->avail_out;
    stream->may_end = outcome == Z_STREAM_END;
    if (outcome == Z_OK || (outcome == Z_STREAM_END && inflateReset(gzip) == Z_OK))
        return DS_OK;
    if (outcome == Z_MEM_ERROR)
        return ds_no_memory(task, "decompression");
    return outcome == Z_BUF_ERROR ? truncated(stream, task) : damaged(stream, gzip->next_in, task);
}

static ds_status read_zstd(ds_input *input, size_t room, ds_task *task)
{
    ds_stream *stream = input->stream;
    if (!stream->zstd && !(stream->zstd = ZSTD_createDStream()))
        return ds_no_memory(task, "decompression");
    ZSTD_inBuffer from = {stream->raw, stream->end, stream->start};
    ZSTD_outBuffer to = {input->bytes + input->end, room, 0};
    const size_t outcome = ZSTD_decompressStream(stream->zstd, &to, &from);
    if (ZSTD_isError(outcome))
        return damaged(stream, stream->raw + from.pos, task);
    if (from.pos == stream->start && to.pos == 0)
        return truncated(stream, task);
    stream->start = from.pos;
    stream->may_end = outcome == 0;
    input->end += to.pos;
    return DS_OK;
}

static ds_status read_plain(ds_input *input, size_t room, ds_task *task)
{
    ds_stream *stream = input->stream;
    const size_t held = ds_min(room, stream->end - stream->start);
    memcpy(input->bytes + input->end, stream->raw + stream->start, held);
    stream->start += held;
    input->end += held;
    return read_fully(stream, input->bytes + input->end, room - held, task, &input->end);
}

ds_status ds_stream_read(ds_input *input, size_t room, ds_task *task)
{
    static ds_status (*const readers[])(ds_input *, size_t, ds_task *) = {
        [PLAIN] = read_plain, [GZIP] = read_gzip, [BGZF] = read_bgzf, [ZSTD] = read_zstd};
    ds_stream *stream = input->stream;
    if (stream->kind != PLAIN)
        DS_TRY(top_up(stream, task));
    if (stream->drained && stream->start == stream->end) {
        input->ended = stream->may_end;
        if (input->ended)
            return DS_OK;
        if (stream->kind == BGZF)
            return truncated(stream, task);
    }
    DS_TRY(readers[stream->kind](input, room, task));
    const double done = (double)raw_offset(stream, stream->raw + stream->start);
    return ds_task_progress(task, input->size ? ds_clamp(done / (double)input->size, 0, 1) : 0);
}

ds_status ds_stream_open(ds_input *input, ds_task *task)
{
    ds_stream *stream = input->stream = ds_alloc(1, sizeof *stream);
    if (!stream)
        return ds_no_memory(task, "reading a file");
    stream->path = input->path;
    stream->descriptor = open(input->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat facts;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &facts) != 0)
        return ds_fail(task, DS_EIO, "cannot open %s: %s", input->path, strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return ds_bad_file(task, input->path, "this is a folder; name a file in it");
    stream->capacity =
        S_ISREG(facts.st_mode) && facts.st_size < FIRST_READ ? FIRST_READ : RAW_BYTES;
    if (!(stream->raw = ds_alloc(stream->capacity, 1)))
        return ds_no_memory(task, "reading a file");
    DS_TRY(top_up(stream, task));
    stream->kind = compression_of(stream->raw, stream->end);
    stream->may_end = stream->kind == PLAIN;
    input->size = S_ISREG(facts.st_mode) ? (uint64_t)facts.st_size : 0;
    input->seekable = S_ISREG(facts.st_mode) && stream->kind == PLAIN;
    return DS_OK;
}

int ds_stream_descriptor(const ds_stream *stream)
{
    return stream->descriptor;
}

void ds_stream_close(ds_stream *stream)
{
    if (!stream)
        return;
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    for (size_t i = 0; i < DS_MAX_THREADS; i++)
        libdeflate_free_decompressor(stream->inflaters[i]);
    inflateEnd(&stream->gzip);
    ZSTD_freeDStream(stream->zstd);
    free(stream->raw);
    free(stream);
}
