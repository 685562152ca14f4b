/* Writing a large file whose pieces are composed in parallel. */
#ifndef DS_IO_CHUNKS_H
#define DS_IO_CHUNKS_H

#include "core/base/pool.h"

#include <stdio.h>

/* Appends piece number `chunk` to `out`, setting its `failed` without memory. */
typedef void ds_compose_fn(void *context, size_t chunk, size_t slot, ds_text *out);

/* Writes the pieces in order. Errors of writing stay in the stream and errno.
 * Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_write_chunks(FILE *file, size_t n, ds_compose_fn *compose, void *context,
                                        ds_task *task);

/* How many rows of this size make a piece that stays in cache. */
size_t ds_rows_in_chunk(size_t row_bytes);

/* Room for `length` more bytes, and 64 of slack, to fill before raising `length`. Or NULL. */
char *ds_text_room(ds_text *text, size_t length);

#endif
