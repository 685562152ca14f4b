/* The sample table of --pops. docs/formats.md gives the rules. */
#ifndef DS_IO_LABELS_H
#define DS_IO_LABELS_H

#include "core/geno/dataset.h"
#include "core/io/input.h"

typedef struct {
    const char *path, *text; /* from ds_read_sheet_file */
    bool shared;             /* with other files, so that rows of other samples are no news */
    bool optional;           /* it need not name any of these samples */
    bool may_lack_ids;       /* it may be a bare list of their populations */
} ds_sample_table;

/* Replaces the samples' populations, adds the table's other columns, and notes what matched. Sets
 * `listed` for each sample that has a row. If none has, nothing changes. */
DS_MUST_CHECK ds_status ds_label_samples(const ds_sample_table *table, ds_dataset *data,
                                         bool *listed, ds_task *task);

/* Notes which of the `kept` samples were left without a population. */
void ds_note_unlabelled(ds_dataset *data, const bool *listed, const bool *kept);

/* Adds a column from a value for each sample, "" for none, unless all are. Returns false without
 * memory. */
DS_MUST_CHECK bool ds_add_column(ds_samples *samples, const char *name, const char *const *values,
                                 bool decimal_commas);

#endif
