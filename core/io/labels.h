/* The sample table of --pops. docs/formats.md gives the rules. */
#ifndef DS_IO_LABELS_H
#define DS_IO_LABELS_H

#include "core/geno/dataset.h"
#include "core/io/input.h"

/* Replaces the samples' populations, keeps the table's other columns, and notes what matched. */
DS_MUST_CHECK ds_status ds_read_labels(ds_input *input, ds_dataset *data, ds_task *task);

#endif
