/* Files that hold a row of fixed length for each record. */
#ifndef DS_IO_FORMATS_ROWS_H
#define DS_IO_FORMATS_ROWS_H

#include "core/io/builder.h"

typedef void (*ds_put_row_fn)(ds_builder *builder, size_t slot, size_t record,
                              const uint8_t *bytes);

/* Reads the rows from byte `start` in parallel, and puts those that are kept. */
DS_MUST_CHECK ds_status ds_read_rows(const ds_input *input, uint64_t start, size_t row_bytes,
                                     ds_put_row_fn put, ds_builder *builder, ds_task *task);

#endif
