/* Files that are written together, with a JSON record that lists them with their checksums.
 *
 * The record is how a later bundle tells demescope's files from the user's: a file is ours only
 * while it is listed and unchanged. Nothing else is ever replaced or moved. */
#ifndef DS_REPORT_BUNDLE_H
#define DS_REPORT_BUNDLE_H

#include "core/base/task.h"

#include <jansson.h>
#include <stdio.h>

enum { DS_RECORD_VERSION = 1 };

typedef struct ds_bundle ds_bundle;

/* Every function that can fail gives DS_EIO, naming the file and the cause, or DS_ENOMEM. */

/* Makes `folder` and its parents, checks that it can be written, and reads the record that an
 * earlier bundle left under `record_name`. The caller frees *out, also after a failure. */
DS_MUST_CHECK ds_status ds_bundle_open(const char *folder, const char *record_name, ds_task *task,
                                       ds_bundle **out);
/* Fails if another process has locked the folder. The lock lasts until the bundle is freed. */
DS_MUST_CHECK ds_status ds_bundle_lock(ds_bundle *bundle, ds_task *task);
/* Discards whatever was not committed, and the folder if it is new and empty. Accepts NULL. */
void ds_bundle_free(ds_bundle *bundle);

/* The file at `path` is an input: even if it is ours, it must stay. */
void ds_bundle_protect(ds_bundle *bundle, const char *path);

/* Fails if `name` is taken by a file that is not ours to replace. Call it before long work. */
DS_MUST_CHECK ds_status ds_bundle_claim(ds_bundle *bundle, const char *name, ds_task *task);

/* Write a file between these two. `about` is what the record says of it besides the checksum: an
 * object or NULL, whose reference is taken. */
DS_MUST_CHECK ds_status ds_bundle_begin(ds_bundle *bundle, const char *name, ds_task *task,
                                        FILE **out);
DS_MUST_CHECK ds_status ds_bundle_end(ds_bundle *bundle, json_t *about, ds_task *task);

/* Whether a file that the `earlier` record lists as `entry` is still true of `record`. */
typedef bool ds_still_valid_fn(const json_t *record, const json_t *earlier, const json_t *entry);

/* Gives every file its name and writes `record`, with the list of files added. Earlier files that
 * were not written again move to a new folder earlier.N, with a note, unless `still_valid` (which
 * may be NULL) says to keep them; the record then gives the command that made them. */
DS_MUST_CHECK ds_status ds_bundle_commit(ds_bundle *bundle, const json_t *record,
                                         ds_still_valid_fn *still_valid, ds_task *task);

#endif
