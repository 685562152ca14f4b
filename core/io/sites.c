#include "core/io/sites.h"

#include "core/base/alloc.h"
#include "core/io/chromosomes.h"

#include <stdlib.h>
#include <string.h>

int ds_site_order(const ds_site *a, const ds_site *b)
{
    if (a->sequence != b->sequence)
        return a->sequence < b->sequence ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static int by_site_and_marker(const void *left, const void *right)
{
    const ds_site *a = left, *b = right;
    const int order = ds_site_order(a, b);
    return order ? order : (a->marker > b->marker) - (a->marker < b->marker);
}

/* The tab keeps IDs apart from chromosomes. */
static int32_t sequence_of_id(const char *id, ds_names *sequences, ds_text *key)
{
    ds_text_clear(key);
    ds_text_printf(key, "\t%s", id);
    return key->failed ? -1 : ds_names_add(sequences, key->bytes);
}

static bool list_sites(ds_sites *sites, const ds_markers *markers, const int32_t *sequence_of,
                       ds_names *sequences)
{
    ds_text key = {0};
    bool complete = true;
    for (size_t m = 0; complete && m < markers->n; m++) {
        const ds_marker *marker = &markers->at[m];
        ds_site site = {marker->position, sequence_of[marker->chrom], (uint32_t)m};
        if (marker->position == 0) {
            const char *id = ds_strings_at(&markers->ids, m);
            if (strcmp(id, ".") == 0)
                continue;
            complete = (site.sequence = sequence_of_id(id, sequences, &key)) >= 0;
        }
        sites->at[sites->n++] = site;
    }
    ds_text_free(&key);
    return complete;
}

bool ds_sites_init(ds_sites *sites, const ds_markers *markers, ds_names *sequences)
{
    *sites = (ds_sites){.at = ds_alloc(markers->n, sizeof *sites->at)};
    int32_t *sequence_of = ds_alloc(markers->chroms.n, sizeof *sequence_of);
    bool complete = sites->at && sequence_of;
    for (size_t c = 0; complete && c < markers->chroms.n; c++) {
        const char *name = ds_chromosome_stem(markers->chroms.at[c]);
        complete = (sequence_of[c] = ds_names_add(sequences, name + strspn(name, "0"))) >= 0;
    }
    complete = complete && list_sites(sites, markers, sequence_of, sequences);
    free(sequence_of);
    bool sorted = true;
    for (size_t s = 1; complete && sorted && s < sites->n; s++)
        sorted = ds_site_order(&sites->at[s - 1], &sites->at[s]) <= 0;
    if (!sorted)
        qsort(sites->at, sites->n, sizeof *sites->at, by_site_and_marker);
    return complete;
}

size_t ds_site_run(const ds_sites *sites, size_t first)
{
    size_t end = first + 1;
    while (end < sites->n && ds_site_order(&sites->at[first], &sites->at[end]) == 0)
        end++;
    return end - first;
}

bool ds_same_alleles(const ds_marker *a, const ds_marker *b)
{
    return (a->counted == b->counted && a->other == b->other) ||
           (a->counted == b->other && a->other == b->counted);
}
