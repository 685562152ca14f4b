/* What --layout, or STRUCTURE's mainparams, says of a table that does not describe itself. */
#ifndef DS_IO_FORMATS_HINTS_H
#define DS_IO_FORMATS_HINTS_H

#include "core/io/format.h"

enum { DS_UNSAID = -1000 };

typedef struct {
    bool structure;                          /* one of the next five was said */
    int rows, ploidy, leading, pop, missing; /* or DS_UNSAID */
    bool samples_in_rows, markers_in_rows;
    size_t n_samples, n_markers; /* from mainparams only */
} ds_hints;

/* `text` may be NULL. Errors: DS_EUSAGE. */
DS_MUST_CHECK ds_status ds_parse_hints(const char *text, ds_hints *hints, ds_task *task);

/* STRUCTURE files and matrices can look alike, so the hints choose between the two. */
DS_MUST_CHECK ds_status ds_follow_layout(const char *text, const ds_format **format, ds_task *task);

/* Reads the mainparams in the folder of `input`; `structure` stays false if there is none that can
 * be read. */
void ds_read_mainparams(const ds_input *input, ds_hints *hints);

#endif
