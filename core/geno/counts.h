/* Allele counts by sample, and by marker within groups of samples. */
#ifndef DS_GENO_COUNTS_H
#define DS_GENO_COUNTS_H

#include "core/geno/view.h"

/* Groups of a view's samples, in the form that the kernel takes. */
typedef struct {
    size_t n;
    const ds_segment *segments;
    const size_t *starts;
} ds_groups;

/* `group` gives each sample one of `n_groups`, or -1; NULL puts all in one. Test `arena->failed`.
 */
ds_groups ds_groups_new(const int32_t *group, size_t n_samples, size_t n_groups, ds_arena *arena);

/* `out` is the tile's markers x groups. */
void ds_count_groups(const ds_tile *tile, const ds_groups *groups, ds_counts *out);

/* `out` is the view's markers x groups. Errors of both: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_count_markers(const ds_view *view, const int32_t *group, size_t n_groups,
                                         ds_task *task, ds_counts *out);
/* Adds to the counts of each sample. */
DS_MUST_CHECK ds_status ds_count_samples(const ds_view *view, ds_task *task, ds_counts *out);

/* Allele copies, counting one for each haploid call. */
typedef struct {
    double counted, total;
} ds_alleles;

static inline ds_alleles ds_alleles_of(ds_counts diploid, ds_counts haploid)
{
    return (ds_alleles){(double)(diploid.one + diploid.two + haploid.one),
                        (double)(2 * diploid.called + haploid.called)};
}

#endif
