/* PLINK's text genotypes, a line a sample: cog-genomics.org/plink/1.9/formats#ped. */
#include "core/io/format.h"
#include "core/io/formats/grid.h"
#include "core/io/formats/plink.h"
#include "core/io/formats/sniff.h"

#include <stdio.h>

enum { MAP_COLUMNS = 4 };

static bool recognises(const ds_input *input)
{
    return ds_sniff(input) == DS_TEXT_PED;
}

/* A .bim serves as a map too. */
static ds_status read_map(ds_grid *grid, ds_input *map, ds_task *task)
{
    for (size_t n_columns = 0;;) {
        ds_line line;
        DS_TRY(ds_read_data_line(map, task, &line));
        if (!line.text)
            return n_columns ? DS_OK : ds_bad_file(task, map->path, "there are no variants");
        char *fields[MAP_COLUMNS];
        const size_t n = ds_split(&line.text, DS_BLANKS, fields, MAP_COLUMNS);
        n_columns = n_columns ? n_columns : ds_max(n, MAP_COLUMNS - 1);
        if (n != n_columns)
            return ds_wrong_width(map, n, n_columns, "for chromosome, ID, perhaps cM, and position",
                                  task);
        ds_record record;
        DS_TRY(ds_parse_map(map, fields, n == MAP_COLUMNS, &record, task));
        DS_TRY(ds_grid_place(grid, &record, task));
    }
}

/* Both alleles in one cell, as from --recode compound-genotypes. */
static bool is_compound(ds_cell rest, size_t n_markers)
{
    size_t n_double = 0, n = 0;
    for (ds_cell cell; n <= n_markers && ds_next_cell(&rest, DS_BLANKS, &cell); n++)
        n_double += cell.length == 2;
    return 2 * n_double > n;
}

static ds_status read_compound(ds_alleles *alleles, const ds_input *input, ds_cell rest,
                               const char *reason, ds_task *task)
{
    ds_spelling letters = ds_letter_spelling();
    uint8_t symbols[UINT8_MAX + 1];
    for (size_t c = 0; c < sizeof symbols; c++)
        symbols[c] = letters.symbol(&letters, (ds_cell){&(char){(char)c}, 1});
    size_t n = 0;
    for (ds_cell cell; ds_next_cell(&rest, DS_BLANKS, &cell); n++) {
        if (cell.length != 2 && !ds_cell_is(cell, "0"))
            return ds_bad_input(task, input, "'%.*s' in column %s is not a pair of alleles%s",
                                (int)ds_min(cell.length, 40), cell.text,
                                ds_count(DS_FAM_COLUMNS + n + 1).text,
                                rest.text ? "" : ". The line looks truncated");
        if (n < alleles->n) {
            alleles->a[n] = symbols[(uint8_t)cell.text[0]];
            alleles->b[n] = symbols[(uint8_t)cell.text[cell.length - 1]];
        }
    }
    if (n != alleles->n)
        return ds_wrong_width(input, DS_FAM_COLUMNS + n, DS_FAM_COLUMNS + alleles->n, reason, task);
    return DS_OK;
}

static ds_status read_samples(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    ds_alleles *alleles = &grid->alleles;
    ds_spelling letters = ds_letter_spelling();
    char reason[80];
    snprintf(reason, sizeof reason, "for the %s variants of the .map", ds_count(alleles->n).text);
    for (bool has_parents = false, compound = false;;) {
        ds_line line;
        ds_cell rest;
        DS_TRY(ds_read_data_line(input, task, &line));
        if (!line.text)
            return ds_end_fam(input, builder, has_parents, ".ped", task);
        DS_TRY(ds_add_fam_line(input, &line, builder, &has_parents, &rest, task));
        compound = grid->calls.n_rows ? compound : is_compound(rest, alleles->n);
        if (compound) {
            DS_TRY(read_compound(alleles, input, rest, reason, task));
        } else {
            DS_TRY(ds_read_cells(input, rest, &letters, DS_FAM_COLUMNS, 2 * alleles->n, reason,
                                 alleles->pairs, task));
            ds_split_pairs(alleles);
        }
        DS_TRY(ds_grid_add_row(grid, task));
    }
}

static ds_status fill_grid(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    ds_input map = {0};
    ds_task quiet = {.pool = task->pool, .parent = task};
    ds_status status = ds_open_companion(builder, input, ".map", &quiet, &map);
    if (status == DS_OK)
        status = read_map(grid, &map, &quiet);
    ds_input_close(&map);
    if (status != DS_OK)
        return ds_fail(task, status, "%s", quiet.message);
    DS_TRY(ds_grid_start(grid, grid->ids.n, '0', task));
    DS_TRY(read_samples(grid, input, builder, task));
    DS_TRY(ds_grid_require_snps(grid, input, "", task));
    return ds_grid_finish(grid, input, builder, task);
}

static ds_status read_ped(ds_input *input, ds_builder *builder, ds_task *task)
{
    return ds_with_grid(fill_grid, input, builder, task);
}

const ds_format ds_ped_format = {
    .name = "PLINK ped",
    .extension = ".ped",
    .companions = {".map"},
    .recognises = recognises,
    .read = read_ped,
};
