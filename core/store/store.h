/* The cache folder. Several processes may share one.
 *
 *     entries/KEY.entry   what can be computed again: bounded, and the least recently used go first
 *     saved/              what the user made: never removed
 *
 * Both are private to the user. An entry appears whole or not at all, and ends with a checksum. */
#ifndef DS_STORE_STORE_H
#define DS_STORE_STORE_H

#include "core/base/task.h"
#include "core/store/key.h"

#include <stdio.h>

#define DS_DEFAULT_CACHE_BYTES ((uint64_t)2 << 30)

typedef struct ds_store ds_store;

/* Makes the folders as needed. `folder` NULL means $XDG_CACHE_HOME/demescope, or
 * ~/.cache/demescope. Errors: DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_store_open(const char *folder, uint64_t most_bytes, ds_task *task,
                                      ds_store **out);
void ds_store_free(ds_store *store); /* accepts NULL */

const char *ds_store_saved_folder(const ds_store *store);

/* An entry being written or read. One function can describe a layout in both directions. */
typedef struct {
    bool reading;
    bool failed; /* after which nothing more is moved */
    FILE *file;
    uint64_t left; /* bytes: of the entry when reading, of the allowance when writing */
    ds_key checksum;
} ds_entry;

void ds_entry_move(ds_entry *entry, void *bytes, size_t length);
/* Moves the number of items to come. One that the entry has no room for fails and is read as 0, so
 * damage never causes a huge allocation. */
size_t ds_entry_count(ds_entry *entry, size_t count, size_t item_size);

typedef void (*ds_layout)(ds_entry *entry, void *object);

/* False if the entry is absent, damaged or of another version; `object` may then be half filled. */
bool ds_store_read(ds_store *store, ds_key key, ds_layout layout, void *object);

/* Skips an object that would take over half of the cache. Not thread-safe.
 * Errors: DS_EIO, DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_store_write(ds_store *store, ds_key key, ds_layout layout,
                                       const void *object, ds_task *task);

/* The layout of a ds_result, which must be new when it is read into. */
void ds_result_layout(ds_entry *entry, void *result);

#endif
