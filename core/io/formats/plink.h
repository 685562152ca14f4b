/* The tables that PLINK's formats share. */
#ifndef DS_IO_FORMATS_PLINK_H
#define DS_IO_FORMATS_PLINK_H

#include "core/io/builder.h"

/* Adds and ends the samples of a .fam file, with the populations that it may hold. */
DS_MUST_CHECK ds_status ds_read_fam(ds_input *input, ds_builder *builder, ds_task *task);

/* Adds the records of a .bim file, counting A1. */
DS_MUST_CHECK ds_status ds_read_bim(ds_input *input, ds_builder *builder, ds_task *task);

#endif
