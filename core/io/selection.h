/* What --pops, --keep and --remove make of the samples of a file, before its genotypes are read. */
#ifndef DS_IO_SELECTION_H
#define DS_IO_SELECTION_H

#include "core/io/load.h"
#include "core/io/name_list.h"

/* Start from {0}. It serves the data and then each file that is merged with them. */
typedef struct {
    const ds_source *source;
    ds_text table;
    ds_name_list keep, remove;
    size_t n_applied, n_labelled;
} ds_selection;

/* Reads the three files, so that a slip in a name costs no wait. */
DS_MUST_CHECK ds_status ds_selection_open(ds_selection *selection, const ds_source *source,
                                          ds_task *task);

/* Labels data->samples, which came from `path`, and sets `kept` for each. Refuses to keep nobody.
 */
DS_MUST_CHECK ds_status ds_selection_apply(ds_selection *selection, const char *path,
                                           ds_dataset *data, bool *kept, ds_task *task);

/* After the last file: lists the three among the data's files, and notes what matched nothing. */
DS_MUST_CHECK ds_status ds_selection_finish(const ds_selection *selection, ds_dataset *data,
                                            ds_task *task);
void ds_selection_free(ds_selection *selection);

#endif
