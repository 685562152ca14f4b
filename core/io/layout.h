/* Works out how a sample table is laid out, from which of its cells are sample IDs. */
#ifndef DS_IO_LAYOUT_H
#define DS_IO_LAYOUT_H

#include "core/geno/dataset.h"
#include "core/io/sheet.h"

#define DS_ABSENT SIZE_MAX

typedef struct {
    ds_sheet sheet;
    size_t n_matched;             /* samples; with none, only `sheet` is set, cut at tabs */
    int32_t *sample_of;           /* by row; -1 if none */
    size_t id_column, pop_column; /* the latter may be DS_ABSENT */
    size_t header, first_row;     /* the former may be DS_ABSENT */
    size_t header_shift;          /* 1 if row names have no heading, as from R */
    bool is_pedigree;             /* a .fam or a .psam */
    bool ragged;                  /* the samples' rows differ in length */
} ds_layout;

/* Returns false without memory; free the layout either way. */
DS_MUST_CHECK bool ds_layout_init(ds_layout *layout, const char *text, const ds_samples *samples);
const char *ds_layout_heading(const ds_layout *layout, size_t column); /* "" if none */
void ds_layout_free(ds_layout *layout);

/* Whether the heading is "pop", "Group name" or the like. */
bool ds_heads_populations(const char *heading);
/* Whether it is "ID", "Sample name" or the like. */
bool ds_heads_ids(const char *heading);

#endif
