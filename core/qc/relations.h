/* What is shown of related pairs beyond their kinship. */
#ifndef DS_QC_RELATIONS_H
#define DS_QC_RELATIONS_H

#include "core/qc/kinship.h"

/* The result also holds the pairs, for ds_kinship_of. */
typedef struct {
    /* Pairs x 3: the shares of the genome with 0, 1 and 2 alleles identical by descent, as PLINK's
     * --genome estimates them. It assumes one population. NaN for pairs with a haploid. */
    const double *ibd;
    const uint8_t *relation; /* by pair: ds_relation */
    size_t n_families;
    const int32_t *family; /* by sample: -1, or its group of sure relatives, largest first */
    size_t n_background; /* pairs of diploids drawn at random, to show what unrelated looks like */
    const double *background; /* x 2: IBS0, kinship */
} ds_relations;

ds_relations ds_relations_of(const ds_result *result);

typedef enum {
    DS_SAME,
    DS_PARENT_CHILD,
    DS_SIBLINGS,
    DS_FIRST_DEGREE, /* either of those two: haploids do not tell them apart */
    DS_SECOND_DEGREE,
    DS_THIRD_DEGREE,
    DS_UNRELATED,
} ds_relation;

const char *ds_relation_name(ds_relation relation); /* "parent-child" */

static inline double ds_pi_hat(const double *ibd)
{
    return ibd[2] + ibd[1] / 2;
}

/* `kinship` is a result over the same view. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_relations_run(const ds_view *view, const ds_result *kinship,
                                         ds_task *task, ds_result *out);

#endif
