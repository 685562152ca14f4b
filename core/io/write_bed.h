/* Writing PLINK 1 binary files. Errors of writing stay in the stream. */
#ifndef DS_IO_WRITE_BED_H
#define DS_IO_WRITE_BED_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

#include <stdio.h>

/* Errors of all three: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_write_bed(const ds_dataset *data, FILE *file, ds_task *task);
/* The counted allele is the first. Here and in the .fam, spaces in names become underscores. */
DS_MUST_CHECK ds_status ds_write_bim(const ds_dataset *data, FILE *file, ds_task *task);
/* The family is the population, or 0. */
DS_MUST_CHECK ds_status ds_write_fam(const ds_dataset *data, FILE *file, ds_task *task);

#endif
