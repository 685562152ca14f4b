/* PLINK's allele counts, from --recode A or AD: cog-genomics.org/plink/2.0/formats#raw. */
#include "core/io/format.h"
#include "core/io/formats/grid.h"
#include "core/io/formats/plink.h"
#include "core/io/formats/sniff.h"

#include <string.h>

static bool recognises(const ds_input *input)
{
    return ds_sniff(input) == DS_TEXT_RAW;
}

/* Cuts "_A" or "_A(/G)" off a heading, and keeps the alleles. */
static ds_status add_marker(ds_grid *grid, char *heading, ds_task *task)
{
    ds_spelling letters = ds_letter_spelling();
    const size_t column = grid->ids.n;
    char *other = strstr(heading, "(/");
    if (other) {
        *other = '\0';
        other += 2;
        if (strcmp(other, "0)") != 0)
            grid->alleles.first[column] =
                letters.symbol(&letters, (ds_cell){other, strcspn(other, ")")});
    }
    char *counted = strrchr(heading, '_');
    if (counted) {
        *counted++ = '\0';
        grid->alleles.second[column] =
            letters.symbol(&letters, (ds_cell){counted, strlen(counted)});
    }
    return ds_strings_add(&grid->ids, heading, strlen(heading)) ? DS_OK
                                                                : ds_no_memory(task, "markers");
}

/* Sets *step to 2 if a column of heterozygosity follows each count. */
static ds_status read_header(ds_grid *grid, ds_input *input, size_t *step, ds_task *task)
{
    ds_line line;
    DS_TRY(ds_read_data_line(input, task, &line));
    const ds_cell whole = ds_whole_line(&line);
    const size_t width = ds_count_cells(whole, DS_BLANKS);
    if (width <= DS_FAM_COLUMNS || !ds_cell_is(ds_cell_at(whole, DS_BLANKS, 1), "IID"))
        return ds_bad_input(task, input,
                            "expected the header FID IID PAT MAT SEX PHENOTYPE, then variants");
    const ds_cell second = ds_cell_at(whole, DS_BLANKS, DS_FAM_COLUMNS + 1);
    *step = second.length > 4 && !memcmp(second.text + second.length - 4, "_HET", 4) ? 2 : 1;
    DS_TRY(ds_grid_start(grid, (width - DS_FAM_COLUMNS) / *step, DS_NO_CALL, task));
    char *heading;
    for (size_t i = 0;
         grid->ids.n < grid->alleles.n && (heading = ds_next_field(&line.text, DS_BLANKS)); i++)
        if (i >= DS_FAM_COLUMNS && i % *step == 0)
            DS_TRY(add_marker(grid, heading, task));
    return DS_OK;
}

static ds_status fill_grid(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    ds_spelling counts = ds_count_spelling(DS_BLANKS);
    ds_alleles *alleles = &grid->alleles;
    bool has_parents = false;
    size_t step = 1;
    grid->counts = true;
    DS_TRY(read_header(grid, input, &step, task));
    for (;;) {
        ds_line line;
        ds_cell rest;
        DS_TRY(ds_read_data_line(input, task, &line));
        if (!line.text)
            break;
        DS_TRY(ds_add_fam_line(input, &line, builder, &has_parents, &rest, task));
        DS_TRY(ds_read_cells(input, rest, &counts, DS_FAM_COLUMNS, step * alleles->n,
                             "as in the header", step == 2 ? alleles->pairs : alleles->a, task));
        if (step == 2)
            ds_split_pairs(alleles);
        DS_TRY(ds_grid_add_row(grid, task));
    }
    DS_TRY(ds_end_fam(input, builder, has_parents, ".raw", task));
    ds_dataset_note(builder->data,
                    "A .raw file names no chromosomes, so all markers count as autosomal.");
    return ds_grid_finish(grid, input, builder, task);
}

static ds_status read_raw(ds_input *input, ds_builder *builder, ds_task *task)
{
    return ds_with_grid(fill_grid, input, builder, task);
}

const ds_format ds_raw_format = {
    .name = "PLINK raw",
    .extension = ".raw",
    .recognises = recognises,
    .read = read_raw,
};
