/* The formats that genotypes can be written in. Each is a write_*.c and a line of the table. */
#ifndef DS_IO_WRITERS_H
#define DS_IO_WRITERS_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

#include <stdio.h>

/* Errors of writing stay in the stream. Notes say what the format could not hold as it was.
 * Errors: DS_ENOMEM, DS_ECANCELLED. */
typedef ds_status ds_write_fn(const ds_dataset *data, FILE *file, ds_task *task);

typedef struct {
    const char *extension;
    ds_write_fn *write;
    bool only_populations; /* so it is not written if there are none */
} ds_written_file;

/* The first file has the genotypes, and its extension chooses the format. */
typedef struct {
    ds_written_file files[4]; /* end at one without an extension */
} ds_genotype_writer;

/* The writer for the end of `path`, in any case, or NULL. */
const ds_genotype_writer *ds_writer_for(const char *path);
const char *ds_writer_extension(size_t index); /* NULL past the last */

ds_write_fn ds_write_vcf, ds_write_vcf_gz, ds_write_vcf_pops;
ds_write_fn ds_write_geno, ds_write_snp, ds_write_ind;
ds_write_fn ds_write_structure, ds_write_structure_pops;

#endif
