/* The tables that EIGENSOFT's formats share. */
#ifndef DS_IO_FORMATS_EIGENSOFT_H
#define DS_IO_FORMATS_EIGENSOFT_H

#include "core/io/builder.h"

/* Of the IDs in order, as packed files store them. */
typedef struct {
    uint32_t samples, records;
} ds_id_hashes;

/* Adds the samples of the .ind and the records of the .snp that lie beside `genotypes`, and leaves
 * the task's span to the genotypes. */
DS_MUST_CHECK ds_status ds_read_eigensoft_tables(const ds_input *genotypes, ds_builder *builder,
                                                 ds_task *task, ds_id_hashes *hashes);

#endif
