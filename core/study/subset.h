/* A scope as a file, so that `run` can repeat a drill-down and the user's groups. After a heading
 * comes a line for each sample of the data, in order: how many steps down it is still present, its
 * ID, and its population. Those that go furthest are analysed. In version 2, which is written only
 * for a reference other than the data's, a star follows the steps of each member of that. */
#ifndef DS_STUDY_SUBSET_H
#define DS_STUDY_SUBSET_H

#include "core/study/study.h"

/* Whether its reference, or its lack of one, differs from what --reference gave. */
bool ds_scope_has_own_reference(const ds_scope *scope);

/* Whether the scope is all of the data with their own labels and reference, so needs no file. */
bool ds_scope_is_whole(const ds_scope *scope);

void ds_subset_format(const ds_scope *scope, ds_text *out);

/* The scope that the file describes, below `whole` and with its options.
 * Errors: DS_EINPUT, DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_subset_read(ds_study *study, const ds_scope *whole, const char *path,
                                       ds_task *task, const ds_scope **out);

#endif
