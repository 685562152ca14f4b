/* Works out the header, the leading columns and the orientation of a matrix of 0, 1 and 2. */
#ifndef DS_IO_FORMATS_MATRIX_LAYOUT_H
#define DS_IO_FORMATS_MATRIX_LAYOUT_H

#include "core/io/formats/grid.h"
#include "core/io/formats/sniff.h"

typedef enum { DS_ROWS_UNKNOWN, DS_ROWS_SAMPLES, DS_ROWS_MARKERS } ds_orientation;

typedef enum {
    DS_ROLE_NAME,
    DS_ROLE_POP,
    DS_ROLE_CHROM,
    DS_ROLE_POSITION,
    DS_ROLE_COUNTED,
    DS_ROLE_OTHER,
    DS_N_ROLES,
} ds_column_role;

typedef struct {
    char separator;
    size_t n_titles; /* lines above the table */
    bool has_header;
    size_t header_shift; /* 1 if row names have no heading, as from R */
    size_t width, leading;
    size_t column_of[DS_N_ROLES]; /* from 1; 0 if there is none */
    ds_orientation orientation;   /* as far as the headings tell */
} ds_matrix_layout;

/* From the first lines in the window. `width` is 0 if they hold no table. */
ds_matrix_layout ds_infer_matrix(const ds_input *input);

ds_orientation ds_orient_by_names(const ds_strings *rows, const ds_strings *columns);
/* Markers differ in their mean count far more than samples do. */
ds_orientation ds_orient_by_calls(const ds_grid *grid);

#endif
