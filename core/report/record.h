/* Pieces of the JSON records that say how files were made. Each returns NULL without memory. */
#ifndef DS_REPORT_RECORD_H
#define DS_REPORT_RECORD_H

#include "core/study/options.h"

#include <jansson.h>

/* Users' text, through ds_text_append_plain. */
json_t *ds_json_text(const char *raw);

/* Sets "bytes" and "xxh3" (64 bits, as `xxhsum -H3` prints) of `entry` from the file at `path`.
 * Returns false, setting neither, unless that is a regular file that could be read. */
bool ds_json_add_checksum(json_t *entry, const char *path);

/* An array of {path, bytes, xxh3}. A pipe has only its path. */
json_t *ds_json_files(const ds_strings *paths);

/* Every option of ds_option_table by name. */
json_t *ds_json_options(const ds_options *options);

#endif
