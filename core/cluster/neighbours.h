/* One sample's nearest neighbours, by the allele-sharing distance of distance.h. */
#ifndef DS_CLUSTER_NEIGHBOURS_H
#define DS_CLUSTER_NEIGHBOURS_H

#include "core/geno/view.h"

enum { DS_MOST_NEIGHBOURS = 6 };

/* Nearest first. */
typedef struct {
    size_t n;
    uint32_t rows[DS_MOST_NEIGHBOURS];
    double distance[DS_MOST_NEIGHBOURS];
} ds_neighbours;

/* Of sample `row` of the view, in one pass on the calling thread. A sample that shares fewer than
 * half as many calls with it as the best does is passed over, since chance would bring some of
 * those near. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_neighbours_of(const ds_view *view, size_t row, ds_task *task,
                                         ds_neighbours *out);

#endif
