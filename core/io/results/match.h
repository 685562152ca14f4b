/* Puts the rows of a file of results in the order of the data set's samples. */
#ifndef DS_IO_RESULTS_MATCH_H
#define DS_IO_RESULTS_MATCH_H

#include "core/io/results/results.h"

/* Of a row: an .ids file drops its sample, or the data have no such sample. */
enum { DS_LEFT_OUT = -1, DS_STRANGER = -2 };

typedef struct {
    ds_results *results;
    ds_dataset *data;
    ds_arena *kept; /* the data set's */
    ds_arena scratch;
    ds_text text;
    ds_task *task;
} ds_attachment;

/* The sample, or one of the two values above. */
int32_t ds_attachment_find(const ds_attachment *job, const char *id);

/* A table in `kept` with a row for each sample, which is NaN if the file lacks it. */
DS_MUST_CHECK ds_status ds_attachment_arrange(ds_attachment *job, const ds_results_file *file,
                                              const double **out);

#endif
