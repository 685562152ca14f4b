/* Unlinked chromosome painting (Lawson et al. 2012): at each SNP, each of a sample's alleles is
 * copied from one haplotype of the other samples. */
#ifndef DS_PAINT_PAINT_H
#define DS_PAINT_PAINT_H

#include "core/geno/view.h"
#include "core/qc/roles.h"

typedef struct {
    size_t n_samples;
    const double *chunks; /* recipient x donor, with a zero diagonal */
} ds_painting;

ds_painting ds_painting_of(const ds_result *result);

/* What each sample copies from each donor group. */
typedef struct {
    size_t n_samples, n_groups;
    const double *share;   /* n_samples x n_groups; rows sum to 1, or are NaN without calls */
    const int32_t *group;  /* each sample's own donor group, or -1 */
    const uint32_t *order; /* the groups with similar ones together, for display */
    bool from_tree;        /* the groups are clusters of the tree, not labels */
    double mu;             /* the miscopying rate; NaN for imported counts */
    const char *names;     /* read with ds_palettes_name */
    size_t name_size;
} ds_palettes;

ds_palettes ds_palettes_of(const ds_result *result);

static inline const char *ds_palettes_name(const ds_palettes *palettes, size_t group)
{
    return palettes->names + group * palettes->name_size;
}

typedef struct {
    size_t n_groups;
    const int32_t *of; /* by sample; -1 for none */
    const char *const *names;
    bool from_tree;
} ds_donors;

/* `mu` is the miscopying rate; NaN takes Watterson's estimate. Duplicates are not donors, and get
 * the row of their twin. Errors of both: DS_EUNSUPPORTED, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_paint_samples(const ds_view *view, const ds_roles *roles, double mu,
                                         ds_task *task, ds_result *out);
/* Groups of one sample are left out, since that sample could not copy from its own. */
DS_MUST_CHECK ds_status ds_paint_groups(const ds_view *view, const ds_roles *roles,
                                        const ds_donors *donors, double mu, ds_task *task,
                                        ds_result *out);

/* Adds the tables of ds_palettes from n_samples x n_groups chunk counts. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_palettes_add(ds_result *out, const double *chunks, size_t n_samples,
                                        const ds_donors *donors, ds_task *task);

#endif
