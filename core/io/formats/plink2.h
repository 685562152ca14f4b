/* PLINK 2's tables, whose columns are named in a line that starts with '#'. Without that line they
 * are a .fam and a .bim. */
#ifndef DS_IO_FORMATS_PLINK2_H
#define DS_IO_FORMATS_PLINK2_H

#include "core/io/builder.h"

/* Adds and ends the samples, with their populations and further columns. */
DS_MUST_CHECK ds_status ds_read_psam(ds_input *input, ds_builder *builder, ds_task *task);

/* Adds the records, counting ALT. */
DS_MUST_CHECK ds_status ds_read_pvar(ds_input *input, ds_builder *builder, ds_task *task);

#endif
