/* Data that were slow to read, kept packed in the cache. */
#ifndef DS_STORE_SNAPSHOT_H
#define DS_STORE_SNAPSHOT_H

#include "core/io/load.h"
#include "core/store/store.h"

/* ds_load, through the cache if `store` is not NULL. A snapshot is used only while every file that
 * it came from, and the list of their namesakes in the same folders, is as it was. It is made when
 * reading took at least `worth_seconds` and several times what reading it back would. Errors: those
 * of ds_load. */
DS_MUST_CHECK ds_status ds_load_cached(const ds_source *source, ds_store *store,
                                       double worth_seconds, ds_task *task, ds_dataset **out);

#endif
