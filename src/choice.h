/* Choosing among names, with a suggestion for a near miss. */
#ifndef SRC_CHOICE_H
#define SRC_CHOICE_H

#include "core/base/task.h"

/* The name at `index`, from 0; NULL past the last. */
typedef const char *cli_names_fn(size_t index);

/* The name that `typed` is most likely a slip for, or NULL if none is close. */
const char *cli_nearest(cli_names_fn *names, const char *typed);

/* Finds `typed`. Otherwise DS_EUSAGE: "`what` takes a, b or c, not 'typed'", with a suggestion. */
DS_MUST_CHECK ds_status cli_choose(cli_names_fn *names, const char *what, const char *typed,
                                   ds_task *task, size_t *index);

/* Appends "a, b or c". */
void cli_list_names(cli_names_fn *names, ds_text *out);

#endif
