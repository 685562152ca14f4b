/* The lists of --keep and --remove. docs/formats.md gives the rules. */
#ifndef DS_IO_NAME_LIST_H
#define DS_IO_NAME_LIST_H

#include "core/base/task.h"
#include "core/io/examples.h"

/* Start from {0}. One list may be matched with the samples of several files. */
typedef struct {
    const char *path;
    ds_text text;
    bool *matched;     /* by line */
    ds_strings missed; /* the entries that no file has matched */
    ds_names known;    /* what they might have meant */
    size_t n_named;    /* samples, over all files */
} ds_name_list;

/* `path` must outlast the list. */
DS_MUST_CHECK ds_status ds_name_list_read(ds_name_list *list, const char *path, ds_task *task);

/* From names split by commas. `origin` stands for the path in messages. */
DS_MUST_CHECK ds_status ds_name_list_split(ds_name_list *list, const char *origin,
                                           const char *names, ds_task *task);

/* Sets `named` for every sample, and counts those that are in *n. */
DS_MUST_CHECK ds_status ds_name_list_match(ds_name_list *list, const ds_samples *samples,
                                           bool *named, size_t *n, ds_task *task);

/* The entries that have matched nothing, with near names. */
ds_examples ds_name_list_misses(const ds_name_list *list);
void ds_name_list_free(ds_name_list *list);

#endif
