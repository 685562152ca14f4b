/* The builder's side that readers do not see: several files of the same samples become one data
 * set. Each file is begun, read and ended; then the whole is finished. */
#ifndef DS_IO_JOIN_H
#define DS_IO_JOIN_H

#include "core/io/builder.h"

DS_MUST_CHECK ds_status ds_builder_begin_file(ds_builder *builder, const char *path, ds_task *task);
/* Decides where each sample of the file goes, unless that is done. Populations are final by now. */
DS_MUST_CHECK ds_status ds_builder_place_samples(ds_builder *builder, ds_task *task);
DS_MUST_CHECK ds_status ds_builder_end_file(ds_builder *builder, ds_task *task);

/* Settles ploidy, phase and sex chromosomes, and notes what was left out. */
DS_MUST_CHECK ds_status ds_builder_finish(ds_builder *builder, ds_task *task);
void ds_builder_free(ds_builder *builder); /* leaves `data` */

#endif
