/* Opening data: the one entry to every reader. */
#ifndef DS_IO_LOAD_H
#define DS_IO_LOAD_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

/* Chromosomes 23 to 26 are PLINK's codes for human X, Y, XY and MT, or another species' autosomes.
 */
typedef enum { DS_CODES_AUTO, DS_CODES_SEX, DS_CODES_AUTOSOMES } ds_sex_codes;

/* What the user named. Unused paths are NULL. */
typedef struct {
    size_t n_paths;
    const char *const *paths; /* genotype files or their prefixes, and other programs' results */
    size_t n_merged;
    const char *const *merged; /* likewise, each with other samples */
    const char *pops, *keep, *remove;
    const char *reference; /* a file, or names split by commas */
    const char *place_on;  /* a saved reference */
    ds_sex_codes sex_codes;
    const char *layout; /* of a STRUCTURE file or a matrix, as --layout takes it */
} ds_source;

/* Reads and checks everything in `source`, reporting progress from 0 to 1. On success the caller
 * owns *out. Errors: DS_EINPUT (naming file, place and cause), DS_EUSAGE (no genotype file),
 * DS_EIO, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_load(const ds_source *source, ds_task *task, ds_dataset **out);

#endif
