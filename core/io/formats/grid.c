#include "core/io/formats/grid.h"

#include "core/io/format.h"
#include "core/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { TILE_COLUMNS = 64 };

ds_status ds_grid_start(ds_grid *grid, size_t n_columns, uint8_t missing, ds_task *task)
{
    if (!ds_alleles_init(&grid->alleles, n_columns, missing, &grid->arena))
        return ds_no_memory(task, "reading genotypes");
    return DS_OK;
}

void ds_grid_free(ds_grid *grid)
{
    ds_arena_free(&grid->arena);
    free(grid->calls.bands);
    free(grid->phase.bands);
    ds_strings_free(&grid->ids);
    ds_strings_free(&grid->chroms);
    free(grid->places);
}

ds_status ds_grid_place(ds_grid *grid, const ds_record *record, ds_task *task)
{
    const size_t n = grid->chroms.n;
    const char *id = record->id ? record->id : ".";
    if (!ds_reserve(&grid->places, &grid->place_capacity, n + 1, sizeof *grid->places) ||
        !ds_strings_add(&grid->chroms, record->chrom, strlen(record->chrom)) ||
        !ds_strings_add(&grid->ids, id, strlen(id)))
        return ds_no_memory(task, "markers");
    grid->places[n] = (ds_place){record->position, record->morgans};
    return DS_OK;
}

/* Shifts the earlier rows down, and puts this one in the highest bits. */
static inline void pack_block(const uint8_t *restrict calls, uint8_t *restrict band)
{
    for (size_t i = 0; i < DS_CELL_BLOCK; i++) {
        const uint8_t call = calls[i];
        const uint8_t high = call < 2 ? 0x80 : 0, low = (call == 0) | (call == DS_MISSING);
        band[i] = (uint8_t)(band[i] >> 2 | high | (low ? 0x40 : 0));
    }
}

static bool add_packed(ds_grid *grid, ds_packed_rows *rows)
{
    const size_t n = grid->alleles.n, band = rows->n_rows / 4;
    if (rows->n_rows % 4 == 0 &&
        (!ds_reserve(&rows->bands, &rows->capacity, band + 1, sizeof *rows->bands) ||
         !(rows->bands[band] = DS_NEW(&grid->arena, uint8_t, ds_round_up(n, TILE_COLUMNS)))))
        return false;
    const uint8_t *calls = grid->alleles.calls;
    uint8_t *bytes = rows->bands[band];
    for (size_t i = 0; i < n; i += DS_CELL_BLOCK)
        pack_block(calls + i, bytes + i);
    rows->n_rows++;
    return true;
}

/* How far the rows of a band still are from their places. */
static unsigned band_shift(const ds_packed_rows *rows, size_t band)
{
    return band == rows->n_rows / 4 ? (unsigned)(8 - rows->n_rows % 4 * 2) : 0;
}

static unsigned packed_call(const ds_packed_rows *rows, size_t row, size_t column)
{
    static const uint8_t calls[] = {2, DS_MISSING, 1, 0};
    return calls[rows->bands[row / 4][column] >> (band_shift(rows, row / 4) + row % 4 * 2) & 3];
}

unsigned ds_grid_call(const ds_grid *grid, size_t row, size_t column)
{
    return packed_call(&grid->calls, row, column);
}

ds_status ds_grid_add_row(ds_grid *grid, ds_task *task)
{
    ds_alleles *alleles = &grid->alleles;
    (grid->counts ? ds_call_counts : ds_call_alleles)(alleles);
    bool added = add_packed(grid, &grid->calls);
    if (added && grid->phased) {
        for (size_t i = 0; i < alleles->n; i++)
            alleles->calls[i] = alleles->a[i] == alleles->second[i];
        added = add_packed(grid, &grid->phase);
    }
    return added ? DS_OK : ds_no_memory(task, "genotypes");
}

ds_status ds_grid_require_snps(const ds_grid *grid, const ds_input *input, const char *advice,
                               ds_task *task)
{
    size_t n_rich = 0;
    for (size_t i = 0; i < grid->alleles.n; i++)
        n_rich += grid->alleles.third[i] != 0;
    if (4 * n_rich <= grid->alleles.n)
        return DS_OK;
    return ds_bad_file(task, input->path,
                       "%s of %s markers have more than two alleles, as microsatellites and "
                       "haplotypes do. Only biallelic SNPs are analysed%s",
                       ds_count(n_rich).text, ds_count(grid->alleles.n).text, advice);
}

static bool counts_first(const ds_grid *grid, size_t column)
{
    const ds_alleles *alleles = &grid->alleles;
    return !grid->counts && alleles->second[column] &&
           alleles->second[column] < alleles->first[column];
}

static ds_status add_record(const ds_grid *grid, size_t column, const ds_input *input,
                            ds_builder *builder, ds_task *task)
{
    const uint8_t first = grid->alleles.first[column], second = grid->alleles.second[column];
    const bool swap = counts_first(grid, column);
    const ds_allele_names names =
        ds_name_alleles(swap ? first : second, swap ? second : first, grid->alleles.third[column]);
    ds_record record = {.counted = names.counted, .other = names.other};
    if (column < grid->ids.n)
        record.id = ds_strings_at(&grid->ids, column);
    if (column < grid->chroms.n) {
        record.chrom = ds_strings_at(&grid->chroms, column);
        record.position = grid->places[column].position;
        record.morgans = grid->places[column].morgans;
    }
    return ds_builder_add_record(builder, input, &record, task);
}

typedef struct {
    const ds_grid *grid;
    ds_builder *builder;
    size_t n_bands, stride;
    uint8_t *tiles; /* for each slot, TILE_COLUMNS rows of a .bed */
} turning;

static void put_flagged(const turning *job, size_t column, size_t slot)
{
    const ds_grid *grid = job->grid;
    const bool swap = counts_first(grid, column);
    uint8_t *calls = ds_builder_calls(job->builder, slot);
    for (size_t i = 0; i < grid->calls.n_rows; i++) {
        unsigned call = packed_call(&grid->calls, i, column);
        if (call == 1 && grid->phased)
            call |= DS_CALL_PHASED |
                    (packed_call(&grid->phase, i, column) != swap ? DS_CALL_FIRST : 0U);
        else if (call != DS_MISSING && swap)
            call = 2 - call;
        if (call != DS_MISSING)
            call |= grid->haploid ? DS_CALL_HAPLOID : DS_CALL_DIPLOID;
        calls[i] = (uint8_t)call;
    }
    ds_builder_put_calls(job->builder, slot, column);
}

static inline void swap_block(uint8_t *bytes)
{
    for (size_t i = 0; i < DS_CELL_BLOCK; i++) {
        const uint8_t homozygous = ~(bytes[i] ^ bytes[i] >> 1) & 0x55;
        bytes[i] ^= (uint8_t)(homozygous + homozygous + homozygous);
    }
}

static ds_status turn_tile(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)task;
    const turning *job = context;
    const ds_grid *grid = job->grid;
    const size_t first = item * TILE_COLUMNS, stride = job->stride;
    const bool flagged = grid->haploid || grid->phased;
    uint8_t *tile = job->tiles + slot * TILE_COLUMNS * stride;
    for (size_t band = 0; !flagged && band < job->n_bands; band++) {
        const uint8_t *bytes = grid->calls.bands[band] + first;
        const unsigned shift = band_shift(&grid->calls, band);
        __builtin_prefetch(grid->calls.bands[ds_min(band + 8, job->n_bands - 1)] + first);
        for (size_t c = 0; c < TILE_COLUMNS; c++)
            tile[c * stride + band] = (uint8_t)(bytes[c] >> shift);
    }
    for (size_t c = 0; c < TILE_COLUMNS && first + c < grid->alleles.n; c++) {
        if (!ds_builder_keeps(job->builder, first + c))
            continue;
        if (flagged) {
            put_flagged(job, first + c, slot);
            continue;
        }
        if (counts_first(grid, first + c))
            for (size_t i = 0; i < stride; i += DS_CELL_BLOCK)
                swap_block(tile + c * stride + i);
        ds_builder_put_bed(job->builder, first + c, tile + c * stride);
    }
    return DS_OK;
}

ds_status ds_grid_finish(const ds_grid *grid, const ds_input *input, ds_builder *builder,
                         ds_task *task)
{
    if (grid->phased)
        DS_TRY(ds_builder_expect_phase(builder, task));
    for (size_t column = 0; column < grid->alleles.n; column++)
        DS_TRY(add_record(grid, column, input, builder, task));
    DS_TRY(ds_builder_make_rows(builder, task));
    turning job = {grid, builder, .n_bands = ds_ceil_div(grid->calls.n_rows, 4)};
    job.stride = ds_round_up(job.n_bands, DS_CELL_BLOCK);
    if (!(job.tiles = ds_alloc(ds_slots(task) * TILE_COLUMNS, job.stride)))
        return ds_no_memory(task, "genotypes");
    ds_reader_span(task, DS_PARSING_SHARE, 1);
    const ds_status status =
        ds_parallel(task, ds_ceil_div(grid->alleles.n, TILE_COLUMNS), turn_tile, &job);
    free(job.tiles);
    return status;
}

ds_status ds_with_grid(ds_grid_reader read, ds_input *input, ds_builder *builder, ds_task *task)
{
    ds_grid grid = {0};
    ds_reader_span(task, 0, DS_PARSING_SHARE);
    const ds_status status = read(&grid, input, builder, task);
    ds_grid_free(&grid);
    return status;
}
