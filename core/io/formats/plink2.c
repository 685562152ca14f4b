#include "core/io/formats/plink2.h"

#include "core/io/formats/plink.h"
#include "core/io/labels.h"
#include "core/io/layout.h"

#include <string.h>

typedef struct {
    size_t n;
    char *at[DS_MAX_SHEET_COLUMNS + 1];
} cells;

/* Finds the line that starts with one of two words, and cuts it up without its '#'. */
static ds_status read_headings(ds_input *input, const char *word, const char *other, ds_task *task,
                               cells *headings)
{
    for (;;) {
        ds_line line;
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text || line.text[0] != '#')
            return ds_bad_input(task, input, "expected the header line, which starts with #%s",
                                word);
        line.text++;
        headings->n = ds_split(&line.text, DS_BLANKS, headings->at, DS_COUNT(headings->at));
        if (headings->n == 0 ||
            (strcmp(headings->at[0], word) != 0 && strcmp(headings->at[0], other) != 0))
            continue;
        if (headings->n > DS_MAX_SHEET_COLUMNS)
            return ds_bad_input(task, input, "more columns than the limit of %s",
                                ds_count(DS_MAX_SHEET_COLUMNS).text);
        return DS_OK;
    }
}

static size_t column_of(const cells *headings, const char *name)
{
    for (size_t c = 0; c < headings->n; c++)
        if (strcmp(headings->at[c], name) == 0)
            return c;
    return DS_ABSENT;
}

/* The first `n` cells of the next line; none at the end of the file. */
static ds_status read_cells(ds_input *input, size_t n, ds_task *task, cells *row)
{
    ds_line line;
    DS_TRY(ds_read_line(input, task, &line));
    row->n = ds_split(&line.text, DS_BLANKS, row->at, n);
    if (row->n && row->n < n)
        return ds_bad_input(task, input, "found %zu columns, fewer than the header names", row->n);
    return DS_OK;
}

typedef struct {
    size_t n_columns, iid, father, mother, pop;
    bool pop_is_phenotype, has_parents;
    ds_strings cells; /* the headings, then the row of each sample */
} psam_table;

static ds_status keep_cells(psam_table *table, const cells *row, ds_task *task)
{
    for (size_t c = 0; c < row->n; c++)
        if (!ds_strings_add(&table->cells, row->at[c], strlen(row->at[c])))
            return ds_no_memory(task, "the sample table");
    return DS_OK;
}

/* A .fam with populations in its sixth column becomes a .psam with them in PHENO1. */
static ds_status read_psam_header(ds_input *input, psam_table *table, ds_task *task)
{
    cells headings;
    DS_TRY(read_headings(input, "IID", "FID", task, &headings));
    *table = (psam_table){headings.n, column_of(&headings, "IID"), column_of(&headings, "PAT"),
                          column_of(&headings, "MAT"), .pop = 0};
    if (table->iid > 1)
        return ds_bad_input(task, input, "the header has no IID column after FID");
    while (table->pop < headings.n && !ds_heads_populations(headings.at[table->pop]))
        table->pop++;
    if ((table->pop_is_phenotype = table->pop == headings.n))
        table->pop = column_of(&headings, "PHENO1");
    return keep_cells(table, &headings, task);
}

static ds_status add_samples(ds_input *input, psam_table *table, ds_builder *builder, ds_task *task)
{
    for (cells row;;) {
        DS_TRY(read_cells(input, table->n_columns, task, &row));
        if (row.n == 0)
            return ds_builder_end_samples(builder, input, task);
        const char *pop = table->pop < row.n ? row.at[table->pop] : "";
        if (table->pop_is_phenotype ? ds_is_phenotype(pop) : ds_is_missing_value(pop))
            pop = NULL;
        table->has_parents |= table->father < row.n && strcmp(row.at[table->father], "0") != 0;
        table->has_parents |= table->mother < row.n && strcmp(row.at[table->mother], "0") != 0;
        DS_TRY(keep_cells(table, &row, task));
        DS_TRY(ds_builder_add_sample(builder, input, table->iid ? row.at[0] : NULL,
                                     row.at[table->iid], pop, task));
    }
}

static ds_status add_columns(const psam_table *table, ds_builder *builder, ds_task *task)
{
    ds_samples *samples = &builder->data->samples;
    const bool has_pops = samples->pops.levels.n > 0;
    ds_arena arena = {0};
    const char **values = DS_NEW(&arena, const char *, samples->n);
    bool complete = !arena.failed;
    for (size_t c = table->iid + 1; complete && c < table->n_columns; c++) {
        if (c == table->father || c == table->mother || (c == table->pop && has_pops))
            continue;
        for (size_t i = 0; i < samples->n; i++) {
            const char *cell = ds_strings_at(&table->cells, (i + 1) * table->n_columns + c);
            values[i] = ds_is_missing_value(cell) || strcmp(cell, "-9") == 0 ? "" : cell;
        }
        complete = ds_add_column(samples, ds_strings_at(&table->cells, c), values, false);
    }
    ds_arena_free(&arena);
    return complete ? DS_OK : ds_no_memory(task, "the sample table");
}

static ds_status read_psam(ds_input *input, psam_table *table, ds_builder *builder, ds_task *task)
{
    DS_TRY(read_psam_header(input, table, task));
    DS_TRY(add_samples(input, table, builder, task));
    DS_TRY(add_columns(table, builder, task));
    if (!builder->data->samples.pops.levels.n)
        return table->iid ? ds_choose_populations(builder, table->has_parents, ".psam", task)
                          : DS_OK;
    if (!builder->source->pops)
        ds_dataset_note(builder->data,
                        "Populations come from the column '%.80s' of the .psam file.",
                        ds_strings_at(&table->cells, table->pop));
    return DS_OK;
}

ds_status ds_read_psam(ds_input *input, ds_builder *builder, ds_task *task)
{
    if (!ds_input_starts_with(input, "#", 1))
        return ds_read_fam(input, builder, task);
    psam_table table = {0};
    const ds_status status = read_psam(input, &table, builder, task);
    ds_strings_free(&table.cells);
    return status;
}

ds_status ds_read_pvar(ds_input *input, ds_builder *builder, ds_task *task)
{
    if (!ds_input_starts_with(input, "#", 1))
        return ds_read_bim(input, builder, task);
    cells row;
    DS_TRY(read_headings(input, "CHROM", "CHROM", task, &row));
    row.n = ds_min(row.n, column_of(&row, "FORMAT"));
    const size_t id = column_of(&row, "ID"), cm = column_of(&row, "CM");
    const size_t position = column_of(&row, "POS");
    const size_t ref = column_of(&row, "REF"), alt = column_of(&row, "ALT");
    const size_t last = ds_max(ds_max(id, position), ds_max(ref, alt));
    if (last == DS_ABSENT)
        return ds_bad_input(task, input, "the header must name POS, ID, REF and ALT");
    for (;;) {
        DS_TRY(read_cells(input, 1 + (cm == DS_ABSENT ? last : ds_max(last, cm)), task, &row));
        if (row.n == 0)
            return DS_OK;
        const ds_record record = {
            .chrom = row.at[0], .id = row.at[id], .counted = row.at[alt], .other = row.at[ref]};
        DS_TRY(ds_add_plink_record(builder, input, record, cm < row.n ? row.at[cm] : NULL,
                                   row.at[position], task));
    }
}
