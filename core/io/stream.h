/* Decompression, for input.c alone. */
#ifndef DS_IO_STREAM_H
#define DS_IO_STREAM_H

#include "core/io/input.h"

/* Opens `input->path`, and sets its `stream`, `size` and `seekable`. */
DS_MUST_CHECK ds_status ds_stream_open(ds_input *input, ds_task *task);
void ds_stream_close(ds_stream *stream); /* accepts NULL */
int ds_stream_descriptor(const ds_stream *stream);

/* The least room that ds_stream_read needs: one BGZF block. */
enum { DS_STREAM_ROOM = 1 << 16 };

/* Adds what it can to the end of the window, up to `room` bytes, or sets `ended`. */
DS_MUST_CHECK ds_status ds_stream_read(ds_input *input, size_t room, ds_task *task);

#endif
