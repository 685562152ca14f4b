/* The tables that PLINK's formats share. */
#ifndef DS_IO_FORMATS_PLINK_H
#define DS_IO_FORMATS_PLINK_H

#include "core/io/builder.h"
#include "core/io/formats/cells.h"

enum { DS_FAM_COLUMNS = 6 };

/* Adds and ends the samples of a .fam file, with the populations that it may hold. */
DS_MUST_CHECK ds_status ds_read_fam(ds_input *input, ds_builder *builder, ds_task *task);

/* The same in steps, for lines that begin with the columns of a .fam and go on with `rest`. */
DS_MUST_CHECK ds_status ds_add_fam_line(const ds_input *input, const ds_line *line,
                                        ds_builder *builder, bool *has_parents, ds_cell *rest,
                                        ds_task *task);
DS_MUST_CHECK ds_status ds_end_fam(const ds_input *input, ds_builder *builder, bool has_parents,
                                   const char *extension, ds_task *task);

/* Fills all but the alleles from chromosome, ID, perhaps cM, and position. */
DS_MUST_CHECK ds_status ds_parse_map(const ds_input *input, char *const *fields, bool has_distance,
                                     ds_record *record, ds_task *task);

/* Adds the records of a .bim file, counting A1. */
DS_MUST_CHECK ds_status ds_read_bim(ds_input *input, ds_builder *builder, ds_task *task);

/* Whether a cell of the phenotype column is one, and not the name of a population. */
bool ds_is_phenotype(const char *text);

/* After the last sample: takes the families as populations if they group the samples. */
DS_MUST_CHECK ds_status ds_choose_populations(ds_builder *builder, bool has_parents,
                                              const char *extension, ds_task *task);

/* Adds a record whose place is still text. `centimorgans` may be NULL. */
DS_MUST_CHECK ds_status ds_add_plink_record(ds_builder *builder, const ds_input *input,
                                            ds_record record, const char *centimorgans,
                                            const char *position, ds_task *task);

#endif
