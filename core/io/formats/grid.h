/* Calls that arrive a sample at a time wait here, two bits each, until the builder can take them a
 * marker at a time. */
#ifndef DS_IO_FORMATS_GRID_H
#define DS_IO_FORMATS_GRID_H

#include "core/io/builder.h"
#include "core/io/formats/alleles.h"

/* Of a reader's time; ds_grid_finish takes the rest. */
#define DS_PARSING_SHARE 0.9

typedef struct {
    size_t n_rows, capacity;
    uint8_t **bands; /* four rows each, a byte a column, in PLINK 1's code */
} ds_packed_rows;

typedef struct {
    int64_t position;
    float morgans;
} ds_place;

/* Start from {0}. */
typedef struct {
    ds_arena arena;
    ds_alleles alleles; /* of the columns */
    ds_packed_rows calls, phase;
    bool haploid, phased;
    bool counts; /* the file gives counts of `alleles.second`, and does not spell alleles */

    /* The markers, each list empty if the file does not say. */
    ds_strings ids, chroms;
    ds_place *places;
    size_t place_capacity;
} ds_grid;

DS_MUST_CHECK ds_status ds_grid_start(ds_grid *grid, size_t n_columns, uint8_t missing,
                                      ds_task *task);
void ds_grid_free(ds_grid *grid);

/* Adds a marker's chromosome, place and ID. */
DS_MUST_CHECK ds_status ds_grid_place(ds_grid *grid, const ds_record *record, ds_task *task);

/* Adds a row from `alleles.a` and `alleles.b`, or from the counts in `alleles.a`. */
DS_MUST_CHECK ds_status ds_grid_add_row(ds_grid *grid, ds_task *task);
unsigned ds_grid_call(const ds_grid *grid, size_t row, size_t column);

/* Refuses a file in which many markers have more than two alleles. `advice` ends the message. */
DS_MUST_CHECK ds_status ds_grid_require_snps(const ds_grid *grid, const ds_input *input,
                                             const char *advice, ds_task *task);

/* Adds the columns as records, and puts their calls; the rows are the builder's samples. Of spelled
 * alleles, the later in the alphabet is counted. */
DS_MUST_CHECK ds_status ds_grid_finish(const ds_grid *grid, const ds_input *input,
                                       ds_builder *builder, ds_task *task);

/* Runs a reader that needs a grid. */
typedef ds_status (*ds_grid_reader)(ds_grid *grid, ds_input *input, ds_builder *builder,
                                    ds_task *task);
DS_MUST_CHECK ds_status ds_with_grid(ds_grid_reader read, ds_input *input, ds_builder *builder,
                                     ds_task *task);

#endif
