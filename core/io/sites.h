/* Markers in the order of their sites, to find those of one site in several files.
 *
 * A site is a chromosome, with or without "chr" and leading zeros, and a position. A marker with no
 * position has its ID for a site, and with neither it has none. */
#ifndef DS_IO_SITES_H
#define DS_IO_SITES_H

#include "core/geno/dataset.h"

typedef struct {
    int64_t position;
    int32_t sequence; /* the place of the chromosome or ID among the `sequences` */
    uint32_t marker;
} ds_site;

typedef struct {
    size_t n;
    ds_site *at; /* the caller frees it */
} ds_sites;

/* Lists made with the same `sequences` can be compared. Returns false without memory. */
DS_MUST_CHECK bool ds_sites_init(ds_sites *sites, const ds_markers *markers, ds_names *sequences);

/* Below, at or above 0. */
int ds_site_order(const ds_site *a, const ds_site *b);

/* How many markers from `first` on are at its site. */
size_t ds_site_run(const ds_sites *sites, size_t first);

/* Whether they have the same two alleles, in either order. */
bool ds_same_alleles(const ds_marker *a, const ds_marker *b);

#endif
