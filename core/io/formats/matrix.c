/* Tables of 0, 1 and 2, as R, pandas, spreadsheets and vcftools --012 write them. */
#include "core/io/format.h"
#include "core/io/formats/hints.h"
#include "core/io/formats/matrix_layout.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    ds_grid *grid; /* its `ids` are the headings of the columns */
    ds_input *input;
    ds_builder *builder;
    ds_matrix_layout layout;
    ds_strings labels[DS_N_ROLES]; /* of the rows */
} matrix;

static bool recognises(const ds_input *input)
{
    const ds_text_kind kind = ds_sniff(input);
    return kind == DS_TEXT_MATRIX || kind == DS_TEXT_STRUCTURE_OR_MATRIX;
}

static ds_status next_row(ds_input *input, ds_task *task, ds_line *line)
{
    do
        DS_TRY(ds_read_data_line(input, task, line));
    while (line->text && ds_is_empty_row(ds_whole_line(line)));
    return DS_OK;
}

static ds_status read_header(matrix *file, ds_task *task)
{
    const ds_matrix_layout *layout = &file->layout;
    ds_line line = {0};
    for (size_t i = 0; i < layout->n_titles + layout->has_header; i++)
        DS_TRY(next_row(file->input, task, &line));
    ds_cell rest = ds_whole_line(&line), cell;
    for (size_t c = layout->header_shift;
         layout->has_header && c < layout->width && ds_next_cell(&rest, layout->separator, &cell);
         c++)
        if (c >= layout->leading && !ds_add_cell(&file->grid->ids, cell))
            return ds_no_memory(task, "a matrix");
    return DS_OK;
}

static ds_status read_row(matrix *file, const ds_line *line, ds_spelling *counts, ds_task *task)
{
    const ds_matrix_layout *layout = &file->layout;
    const char *reason = layout->has_header ? "as in the header" : "as in the first row";
    ds_cell rest = ds_whole_line(line), cell;
    for (size_t c = 0; c < layout->leading; c++) {
        if (!ds_next_cell(&rest, layout->separator, &cell))
            return ds_wrong_width(file->input, c, layout->width, reason, task);
        for (size_t role = 0; role < DS_N_ROLES; role++)
            if (layout->column_of[role] == c + 1 && !ds_add_cell(&file->labels[role], cell))
                return ds_no_memory(task, "a matrix");
    }
    DS_TRY(ds_read_cells(file->input, rest, counts, layout->leading, file->grid->alleles.n, reason,
                         file->grid->alleles.a, task));
    if (ds_line_is_open(file->input, line) && layout->separator != DS_BLANKS &&
        !ds_cell_at(ds_whole_line(line), layout->separator, layout->width - 1).length)
        return ds_bad_input(task, file->input,
                            "the file stops before the last value, so it looks truncated");
    return ds_grid_add_row(file->grid, task);
}

static ds_status read_rows(matrix *file, ds_task *task)
{
    ds_spelling counts = ds_count_spelling(file->layout.separator);
    file->grid->counts = true;
    DS_TRY(ds_grid_start(file->grid, file->layout.width - file->layout.leading, DS_NO_CALL, task));
    for (;;) {
        ds_line line;
        DS_TRY(next_row(file->input, task, &line));
        if (!line.text)
            break;
        DS_TRY(read_row(file, &line, &counts, task));
    }
    if (file->grid->calls.n_rows == 0)
        return ds_bad_file(task, file->input->path, "there are no rows of genotypes");
    return DS_OK;
}

static const char *label(const ds_strings *list, size_t index)
{
    return index < list->n ? ds_strings_at(list, index) : NULL;
}

static ds_status add_samples(const matrix *file, const ds_strings *ids, size_t n, ds_task *task)
{
    const ds_strings *pops = &file->labels[DS_ROLE_POP];
    for (size_t i = 0; i < n; i++) {
        char number[32];
        snprintf(number, sizeof number, "sample%zu", i + 1);
        const char *pop = ids == &file->grid->ids ? NULL : label(pops, i);
        DS_TRY(ds_builder_add_sample(file->builder, &(ds_input){.path = file->input->path}, NULL,
                                     ids->n ? label(ids, i) : number,
                                     pop && !ds_is_missing_value(pop) ? pop : NULL, task));
    }
    if (ids->n == 0)
        ds_dataset_note(file->builder->data, "Samples have no IDs, so they are numbered.");
    return ds_builder_end_samples(file->builder, file->input, task);
}

static ds_status put_markers_in_rows(const matrix *file, ds_task *task)
{
    const ds_grid *grid = file->grid;
    const ds_strings *labels = file->labels;
    const bool spelled = labels[DS_ROLE_COUNTED].n && labels[DS_ROLE_OTHER].n;
    DS_TRY(add_samples(file, &grid->ids, grid->alleles.n, task));
    for (size_t r = 0; r < grid->calls.n_rows; r++) {
        ds_record record = {.chrom = label(&labels[DS_ROLE_CHROM], r),
                            .id = label(&labels[DS_ROLE_NAME], r),
                            .counted = spelled ? label(&labels[DS_ROLE_COUNTED], r) : "2",
                            .other = spelled ? label(&labels[DS_ROLE_OTHER], r) : "1"};
        const char *position = label(&labels[DS_ROLE_POSITION], r);
        if (position && !ds_is_missing_value(position) &&
            !ds_parse_position(position, &record.position))
            return ds_bad_file(task, file->input->path, "'%.40s' of marker %s is not a position",
                               position, ds_count(r + 1).text);
        DS_TRY(ds_builder_add_record(file->builder, file->input, &record, task));
        DS_TRY(ds_builder_make_rows(file->builder, task));
        if (!ds_builder_keeps(file->builder, r))
            continue;
        uint8_t *calls = ds_builder_calls(file->builder, 0);
        for (size_t c = 0; c < grid->alleles.n; c++)
            calls[c] = (uint8_t)ds_grid_call(grid, r, c);
        ds_builder_put_calls(file->builder, 0, r);
    }
    return DS_OK;
}

static ds_status put_samples_in_rows(const matrix *file, ds_task *task)
{
    DS_TRY(add_samples(file, &file->labels[DS_ROLE_NAME], file->grid->calls.n_rows, task));
    memset(file->grid->alleles.second, '2', file->grid->alleles.n);
    memset(file->grid->alleles.first, '1', file->grid->alleles.n);
    return ds_grid_finish(file->grid, file->input, file->builder, task);
}

static ds_status put_oriented(const matrix *file, const ds_hints *hints, ds_task *task)
{
    const char *basis = "as asked";
    ds_orientation rows = hints->markers_in_rows ? DS_ROWS_MARKERS : DS_ROWS_SAMPLES;
    if (!hints->markers_in_rows && !hints->samples_in_rows) {
        basis = "going by the names (--layout changes this)";
        rows = file->layout.orientation;
    }
    if (rows == DS_ROWS_UNKNOWN)
        rows = ds_orient_by_names(&file->labels[DS_ROLE_NAME], &file->grid->ids);
    if (rows == DS_ROWS_UNKNOWN) {
        basis = "going by how the counts vary (--layout changes this)";
        rows = ds_orient_by_calls(file->grid);
    }
    if (rows == DS_ROWS_UNKNOWN)
        return ds_bad_file(task, file->input->path,
                           "it is not clear whether its %s rows are samples or markers. Add "
                           "--layout samples-in-rows or --layout markers-in-rows",
                           ds_count(file->grid->calls.n_rows).text);
    ds_dataset_note(file->builder->data, "Each row is read as a %s, %s.",
                    rows == DS_ROWS_SAMPLES ? "sample" : "marker", basis);
    return rows == DS_ROWS_SAMPLES ? put_samples_in_rows(file, task)
                                   : put_markers_in_rows(file, task);
}

/* Reads the .012.indv into the row names, or the .012.pos into the grid. */
static ds_status read_list(matrix *file, ds_input *list, bool positions, ds_task *task)
{
    for (;;) {
        ds_line line;
        DS_TRY(ds_read_line(list, task, &line));
        if (!line.text)
            return DS_OK;
        if (!positions) {
            if (!ds_add_cell(&file->labels[DS_ROLE_NAME], ds_whole_line(&line)))
                return ds_no_memory(task, "samples");
            continue;
        }
        char *fields[2];
        ds_record record = {0};
        if (ds_split(&line.text, DS_BLANKS, fields, 2) < 2 ||
            !ds_parse_position(fields[1], &record.position))
            return ds_bad_input(task, list, "expected a chromosome and a position");
        record.chrom = fields[0];
        DS_TRY(ds_grid_place(file->grid, &record, task));
    }
}

static ds_status read_beside(matrix *file, const char *extension, bool positions, size_t expected,
                             ds_task *task)
{
    ds_input list = {0};
    ds_status status = ds_open_companion(file->builder, file->input, extension, task, &list);
    if (status == DS_OK)
        status = read_list(file, &list, positions, task);
    const size_t n = positions ? file->grid->ids.n : file->labels[DS_ROLE_NAME].n;
    if (status == DS_OK && n != expected)
        status = ds_bad_file(task, list.path,
                             "it lists %s but the matrix has %s. One of them is truncated, or "
                             "they do not match",
                             ds_count(n).text, ds_count(expected).text);
    ds_input_close(&list);
    return status;
}

/* Its first column only numbers the rows. */
static ds_status read_vcftools(matrix *file, ds_task *task)
{
    file->layout = (ds_matrix_layout){
        .separator = file->layout.separator, .width = file->layout.width, .leading = 1};
    DS_TRY(read_rows(file, task));
    ds_reader_span(task, DS_PARSING_SHARE, DS_PARSING_SHARE);
    DS_TRY(read_beside(file, ".012.indv", false, file->grid->calls.n_rows, task));
    if (ds_has_companion(file->input, ".012.pos"))
        DS_TRY(read_beside(file, ".012.pos", true, file->grid->alleles.n, task));
    return put_samples_in_rows(file, task);
}

static ds_status read_file(matrix *file, ds_task *task)
{
    ds_hints hints;
    DS_TRY(ds_parse_hints(file->builder->source->layout, &hints, task));
    file->layout = ds_infer_matrix(file->input);
    if (file->layout.width < 2)
        return ds_bad_file(task, file->input->path, "this is not a matrix of genotypes");
    if (!file->layout.has_header && ds_has_companion(file->input, ".012.indv"))
        return read_vcftools(file, task);
    if (!file->builder->source->layout && ds_sniff(file->input) == DS_TEXT_STRUCTURE_OR_MATRIX)
        return ds_bad_file(task, file->input->path,
                           "its values could be counts or STRUCTURE's alleles. Add --layout "
                           "samples-in-rows or markers-in-rows for counts, or rows=1 for alleles");
    DS_TRY(read_header(file, task));
    DS_TRY(read_rows(file, task));
    return put_oriented(file, &hints, task);
}

static ds_status fill_grid(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    matrix file = {.grid = grid, .input = input, .builder = builder};
    const ds_status status = read_file(&file, task);
    for (size_t role = 0; role < DS_N_ROLES; role++)
        ds_strings_free(&file.labels[role]);
    return status;
}

static ds_status read_matrix(ds_input *input, ds_builder *builder, ds_task *task)
{
    return ds_with_grid(fill_grid, input, builder, task);
}

const ds_format ds_matrix_format = {
    .name = "0/1/2 matrix",
    .extension = ".012",
    .recognises = recognises,
    .read = read_matrix,
};
