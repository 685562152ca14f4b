/* --reference: the samples that are fitted, on whom all others are projected. */
#ifndef DS_IO_REFERENCE_H
#define DS_IO_REFERENCE_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

/* `list` is a file like that of --keep or, if no file has that name, names split by commas. Sets
 * data->samples.is_reference. Errors: DS_EINPUT if a name matches nothing, DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_mark_reference(const char *list, ds_dataset *data, ds_task *task);

#endif
