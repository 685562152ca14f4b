/* --merge: other samples on the markers that they share. docs/formats.md gives the rules. */
#ifndef DS_IO_MERGE_H
#define DS_IO_MERGE_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

/* Adds the samples of `other`, which came from `path`, to `data`, and drops the markers that they
 * do not share. `other` is left fit only to be freed, as is `data` after a failure.
 * Errors: DS_EINPUT, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_merge(ds_dataset *data, ds_dataset *other, const char *path,
                                 ds_task *task);

#endif
