/* Names and alleles as other programs can read them. For the writers. */
#ifndef DS_IO_SPELLING_H
#define DS_IO_SPELLING_H

#include "core/base/task.h"
#include "core/geno/dataset.h"

#include <stdio.h>

typedef struct {
    const char *forbidden; /* bytes that become underscores */
    const char *reserved;  /* a name that gets one before it, as does any that starts with '#' */
    size_t longest;        /* in bytes; 0 for no limit */
} ds_name_rules;

/* Each of `names` as the rules allow, with a number after it if it is taken. Notes changes to
 * `what`, unless that is NULL. The caller frees *out, also after a failure. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_spell_names(const ds_name_rules *rules, const ds_names *names,
                                       const char *what, ds_task *task, ds_names *out);

/* Every marker's ID, or chromosome:position where it has none, all distinct. Likewise. */
DS_MUST_CHECK ds_status ds_spell_marker_ids(const ds_name_rules *rules, const ds_markers *markers,
                                            ds_task *task, ds_names *out);

/* A table for --pops, with the IDs spelled by these rules. */
DS_MUST_CHECK ds_status ds_write_populations(const ds_dataset *data, const ds_name_rules *rules,
                                             FILE *file, ds_task *task);

/* Appends a name that need not be distinct, with underscores for spaces. */
void ds_append_word(ds_text *line, const char *name);
void ds_append_whole(ds_text *line, uint64_t number);

typedef struct {
    char counted, other;
} ds_alleles;

/* An unknown allele is '0' if nobody carries it. Otherwise it is a digit, as no base is. */
ds_alleles ds_spell_alleles(const ds_dataset *data, size_t marker);

#endif
