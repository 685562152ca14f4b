/* Which chromosomes are autosomes. For the builder. */
#ifndef DS_IO_CHROMOSOMES_H
#define DS_IO_CHROMOSOMES_H

#include "core/io/load.h"

/* Start from {0}. */
typedef struct {
    ds_text last_name; /* records come in runs, so the last answer is kept */
    int32_t last_number;
    bool last_is_autosome;
    bool past_26;             /* a chromosome is numbered above PLINK's codes */
    bool has_eigensoft_codes; /* 90 and 91 may be MT and XY */
    bool look_sexual;         /* set by ds_chromosomes_judge */
    ds_names set_aside;
    size_t n_set_aside;
} ds_chromosomes;

const char *ds_chromosome_stem(const char *name);     /* without "chr" */
unsigned long ds_chromosome_number(const char *name); /* 0 unless the stem is one */

/* Sets *number to the place of `name` in `autosomes`, adding it if need be, or to -1 if the record
 * is not an autosomal SNP. Returns false without memory. */
DS_MUST_CHECK bool ds_chromosomes_place(ds_chromosomes *seen, const char *name, bool is_snp,
                                        ds_names *autosomes, int32_t *number);

/* Once the genotypes are in: whether only they can tell what 23 to 26 are, and what they tell. */
bool ds_chromosomes_in_doubt(const ds_chromosomes *seen, ds_sex_codes reading,
                             const ds_dataset *data);
DS_MUST_CHECK ds_status ds_chromosomes_judge(ds_chromosomes *seen, const ds_dataset *data,
                                             ds_task *task);

/* Then removes them if they are sex chromosomes, and notes all that was set aside. */
DS_MUST_CHECK ds_status ds_chromosomes_settle(const ds_chromosomes *seen, ds_sex_codes reading,
                                              ds_dataset *data, ds_task *task);
void ds_chromosomes_free(ds_chromosomes *seen);

#endif
