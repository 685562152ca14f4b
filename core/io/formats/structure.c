/* The input of STRUCTURE 2.3 (its manual, section 2), as many programs write it. */
#include "core/io/format.h"
#include "core/io/formats/grid.h"
#include "core/io/formats/structure_layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_ROWS = 3 };

typedef struct {
    ds_input *input;
    ds_structure_rows rows;
    ds_strings names;
    size_t n_header_rows;
} structure_file;

static bool recognises(const ds_input *input)
{
    return ds_sniff(input) == DS_TEXT_STRUCTURE;
}

/* Names are words, or numbers that never repeat. */
static bool are_names(ds_cell line, size_t n, bool narrow)
{
    double value, previous = -1;
    size_t n_words = 0, n_rises = 0;
    for (ds_cell cell; ds_next_cell(&line, DS_BLANKS, &cell);) {
        const bool number = ds_cell_number(cell, &value);
        n_words += !number && !ds_cell_is(cell, "NA");
        n_rises += number && value > previous;
        previous = number ? value : previous;
    }
    return narrow ? 4 * (n_words + n_rises) > 3 * n
                  : 2 * n_words > n && n_words + 1 >= ds_min(n, DS_MAX_LEADING);
}

/* Takes the row if it holds marker names or map distances, which begin with -1. */
static ds_status read_header(structure_file *file, ds_cell line, bool *taken, ds_task *task)
{
    ds_structure_rows *rows = &file->rows;
    const size_t n = ds_count_cells(line, DS_BLANKS);
    double first = 0;
    const bool distances = ds_cell_number(ds_cell_at(line, DS_BLANKS, 0), &first) && first == -1;
    const bool names = !file->n_header_rows && !distances && are_names(line, n, n < rows->width);
    *taken = names || (n < rows->width && (distances || n == rows->n_named));
    if (!*taken)
        return DS_OK;
    file->n_header_rows++;
    const bool heads_labels =
        ds_cell_is(ds_cell_at(line, DS_BLANKS, 0), "id ind sample label pop name individual");
    if (n < rows->width && !heads_labels)
        rows->n_named = n;
    for (ds_cell cell; names && ds_next_cell(&line, DS_BLANKS, &cell);)
        if (!ds_add_cell(&file->names, cell))
            return ds_no_memory(task, "markers");
    return DS_OK;
}

static ds_status read_row(structure_file *file, ds_cell rest, ds_task *task)
{
    static const char reason[] = "as in the other rows";
    ds_structure_rows *rows = &file->rows;
    if (!ds_reserve(&rows->symbols, &rows->capacity, (rows->n_rows + 1) * rows->width, 1))
        return ds_no_memory(task, "genotypes");
    uint8_t *symbols = rows->symbols + rows->n_rows++ * rows->width;
    for (size_t c = 0; c < rows->n_texts; c++) {
        ds_cell cell;
        if (c && rest.text && strncmp(rest.text + strspn(rest.text, " "), "\t\t", 2) == 0)
            rows->spaced_column = c;
        if (!ds_next_cell(&rest, DS_BLANKS, &cell))
            return ds_wrong_width(file->input, c, rows->width, reason, task);
        if (!ds_add_cell(&rows->texts, cell))
            return ds_no_memory(task, "samples");
        symbols[c] = DS_NO_CALL;
    }
    return ds_read_cells(file->input, rest, &rows->numbers, rows->n_texts,
                         rows->width - rows->n_texts, reason, symbols + rows->n_texts, task);
}

/* From right to left, so that numbered IDs cannot use up the codes of alleles. */
static void spell_texts(ds_structure_rows *rows)
{
    for (size_t c = rows->n_texts; c-- > 0;)
        for (size_t r = 0; r < rows->n_rows; r++) {
            const char *text = ds_structure_text(rows, r, c);
            rows->symbols[r * rows->width + c] =
                rows->numbers.symbol(&rows->numbers, (ds_cell){text, strlen(text)});
        }
}

static ds_status read_rows(structure_file *file, ds_task *task)
{
    ds_structure_rows *rows = &file->rows;
    const ds_head head = ds_peek_head(file->input);
    for (size_t i = 0; i < ds_min(head.n, MAX_HEADER_ROWS + 1); i++)
        rows->width = ds_max(rows->width, ds_count_cells(head.lines[i], DS_BLANKS));
    if (rows->width < 2)
        return ds_bad_file(task, file->input->path, "there are no rows of alleles");
    rows->n_texts = ds_min(rows->width, DS_MAX_LEADING);
    for (;;) {
        ds_line line;
        bool header = false;
        DS_TRY(ds_read_data_line(file->input, task, &line));
        if (!line.text)
            break;
        if (rows->n_rows == 0 && file->n_header_rows < MAX_HEADER_ROWS)
            DS_TRY(read_header(file, ds_whole_line(&line), &header, task));
        if (!header)
            DS_TRY(read_row(file, ds_whole_line(&line), task));
    }
    spell_texts(rows);
    return rows->n_rows ? DS_OK : ds_bad_file(task, file->input->path, "there are no samples");
}

/* A folder's mainparams may be meant for another file, so its numbers must fit. */
static bool use_mainparams(const ds_structure_rows *rows, ds_hints *layout)
{
    ds_hints said;
    ds_read_mainparams(rows->input, &said);
    if (!said.structure || said.n_samples * (size_t)said.rows != rows->n_rows ||
        (size_t)said.leading + said.n_markers * (size_t)(said.ploidy / said.rows) != rows->width)
        return false;
    *layout = said;
    return true;
}

static ds_status add_sample(const ds_structure_rows *rows, const ds_hints *layout, size_t sample,
                            ds_builder *builder, ds_task *task)
{
    const size_t row = sample * (size_t)layout->rows;
    for (size_t r = row; r < row + (size_t)layout->rows; r++)
        for (size_t c = (size_t)layout->leading; c < rows->n_texts; c++)
            if (ds_structure_row(rows, r)[c] == DS_BAD_CELL)
                return ds_bad_file(task, rows->input->path,
                                   "'%.40s' in column %zu of sample '%.200s' is not %s",
                                   ds_structure_text(rows, r, c), c + 1,
                                   ds_structure_text(rows, r, 0), rows->numbers.expected);
    char number[32];
    snprintf(number, sizeof number, "sample%zu", sample + 1);
    const bool labelled = layout->leading > 0 && layout->pop != 1 &&
                          strcmp(ds_structure_text(rows, row, 0), "#") != 0;
    return ds_builder_add_sample(
        builder, rows->input, NULL, labelled ? ds_structure_text(rows, row, 0) : number,
        layout->pop ? ds_structure_text(rows, row, (size_t)layout->pop - 1) : NULL, task);
}

static ds_status add_calls(ds_grid *grid, ds_structure_rows *rows, const ds_hints *layout,
                           ds_builder *builder, ds_task *task)
{
    ds_alleles *alleles = &grid->alleles;
    const size_t n = layout->n_markers;
    const uint8_t missing = layout->missing < 0
                                ? DS_NO_CALL
                                : ds_number_symbol(&rows->numbers, (uint32_t)layout->missing);
    DS_TRY(ds_grid_start(grid, n, missing, task));
    grid->haploid = layout->ploidy == 1;
    for (size_t i = 0; i < layout->n_samples; i++) {
        DS_TRY(add_sample(rows, layout, i, builder, task));
        const uint8_t *row = ds_structure_row(rows, i * (size_t)layout->rows) + layout->leading;
        if (layout->rows < layout->ploidy) {
            memcpy(alleles->pairs, row, 2 * n);
            ds_split_pairs(alleles);
        } else {
            memcpy(alleles->a, row, n);
            memcpy(alleles->b, grid->haploid ? row : row + rows->width, n);
        }
        DS_TRY(ds_grid_add_row(grid, task));
    }
    return DS_OK;
}

/* A row that also heads the leading columns, or names both columns of a marker, ends in step. */
static ds_status name_markers(ds_grid *grid, const ds_strings *names, ds_task *task)
{
    const size_t n = grid->alleles.n, step = names->n >= 2 * n ? 2 : 1;
    for (size_t m = 0; names->n >= n && m < n; m++) {
        const char *name = ds_strings_at(names, names->n - step * (n - m));
        if (!ds_strings_add(&grid->ids, name, strlen(name)))
            return ds_no_memory(task, "markers");
    }
    return DS_OK;
}

static ds_status read_file(structure_file *file, ds_grid *grid, ds_builder *builder, ds_task *task)
{
    ds_hints layout;
    DS_TRY(ds_parse_hints(builder->source->layout, &layout, task));
    DS_TRY(read_rows(file, task));
    const char *basis = layout.structure                       ? "as --layout says or implies"
                        : use_mainparams(&file->rows, &layout) ? "as mainparams says"
                                                               : "a guess; --layout changes it";
    DS_TRY(ds_infer_structure(&file->rows, &layout, task));
    DS_TRY(add_calls(grid, &file->rows, &layout, builder, task));
    DS_TRY(ds_grid_require_snps(
        grid, file->input, ". If these are SNPs, give their layout or missing code with --layout",
        task));
    DS_TRY(ds_builder_end_samples(builder, file->input, task));
    DS_TRY(name_markers(grid, &file->names, task));
    ds_dataset_note(
        builder->data, "Read with %s a sample, markers from column %d, %s and %d for missing (%s).",
        layout.rows == 2 ? "two rows" : "one row", layout.leading + 1,
        layout.pop ? "populations before them" : "no populations", layout.missing, basis);
    return ds_grid_finish(grid, file->input, builder, task);
}

static ds_status fill_grid(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    structure_file file = {input, .rows = {input, .numbers = ds_number_spelling()}};
    const ds_status status = read_file(&file, grid, builder, task);
    free(file.rows.symbols);
    ds_strings_free(&file.rows.texts);
    ds_strings_free(&file.names);
    return status;
}

static ds_status read_structure(ds_input *input, ds_builder *builder, ds_task *task)
{
    return ds_with_grid(fill_grid, input, builder, task);
}

const ds_format ds_structure_format = {
    .name = "STRUCTURE",
    .extension = ".str",
    .recognises = recognises,
    .read = read_structure,
};
