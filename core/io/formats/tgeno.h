/* The genotypes of a TGENO file: a row of packed calls for each sample. */
#ifndef DS_IO_FORMATS_TGENO_H
#define DS_IO_FORMATS_TGENO_H

#include "core/io/builder.h"

/* Fills the builder's rows from those that begin at byte `start`, reading only wanted samples. */
DS_MUST_CHECK ds_status ds_transpose_tgeno(const ds_input *input, uint64_t start,
                                           ds_builder *builder, ds_task *task);

#endif
