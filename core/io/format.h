/* What a reader provides. Each format is a file in formats/ and a line of the table in load.c. */
#ifndef DS_IO_FORMAT_H
#define DS_IO_FORMAT_H

#include "core/io/builder.h"

typedef struct {
    const char *name;
    const char *extension;     /* of the file with the genotypes, to find it from a prefix */
    const char *companions[3]; /* extensions of the files beside it, by which it also opens */

    /* Judges by the start of the file, which is in the window. */
    bool (*recognises)(const ds_input *input);
    /* Also gets files with its extension that no format recognises, to say what is wrong. */
    ds_status (*read)(ds_input *input, ds_builder *builder, ds_task *task);
} ds_format;

extern const ds_format ds_bed_format, ds_vcf_format, ds_bcf_format;
extern const ds_format ds_pgen_format, ds_eigenstrat_format, ds_packed_format, ds_tgeno_format;
extern const ds_format ds_phase_format, ds_ped_format, ds_tped_format, ds_raw_format,
    ds_genepop_format, ds_structure_format, ds_matrix_format;

/* Opens the file beside `input` that has this extension, compressed or not. */
DS_MUST_CHECK ds_status ds_open_companion(ds_builder *builder, const ds_input *input,
                                          const char *extension, ds_task *task,
                                          ds_input *companion);
bool ds_has_companion(const ds_input *input, const char *extension);

/* Opens a companion, has `read` read it, and closes it. */
typedef ds_status (*ds_table_fn)(ds_input *table, ds_builder *builder, ds_task *task);
DS_MUST_CHECK ds_status ds_read_companion(const ds_input *input, const char *extension,
                                          ds_table_fn read, ds_builder *builder, ds_task *task);

/* Refuses a file that holds another number of `things` than its companion lists. */
DS_MUST_CHECK ds_status ds_check_count(const ds_input *input, const char *things, uint64_t held,
                                       const char *extension, uint64_t listed, ds_task *task);

/* Sets the task's span to this part of the time that a reader has. */
void ds_reader_span(ds_task *task, double from, double to);

#endif
