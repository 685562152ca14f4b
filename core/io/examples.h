/* A count with its first few cases, for notes and refusals. */
#ifndef DS_IO_EXAMPLES_H
#define DS_IO_EXAMPLES_H

#include "core/geno/dataset.h"

enum { DS_N_EXAMPLES = 3 };

/* Start from {0}. */
typedef struct {
    size_t n;
    char text[DS_N_EXAMPLES * 192];
} ds_examples;

void ds_add_example(ds_examples *list, const char *name);
/* `meant` is the name that this one may be a slip for, or NULL. */
void ds_add_slip(ds_examples *list, const char *name, const char *meant);

/* "`what`: 5 ('a', 'b', 'c', ...).", unless there are none. */
void ds_note_examples(ds_dataset *data, const char *what, const ds_examples *list);

#endif
