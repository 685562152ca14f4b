#include "core/io/sheet.h"

#include "core/base/alloc.h"

#include <stdlib.h>
#include <string.h>

static bool is_utf8(const ds_line *line)
{
    uint32_t code;
    for (size_t at = 0, size; at < line->length; at += size)
        if ((size = ds_utf8_decode(line->text + at, line->length - at, &code)) == 0)
            return false;
    return true;
}

ds_status ds_read_sheet_text(ds_input *input, ds_task *task, ds_text *text)
{
    for (uint64_t number = 1;;) {
        ds_line line;
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return text->failed ? ds_no_memory(task, "a table") : DS_OK;
        if (!is_utf8(&line))
            return ds_bad_input(task, input,
                                "the text is not UTF-8. Save it again with that encoding (in "
                                "Excel, as CSV UTF-8)");
        if (text->length + line.length + (line.number - number) > DS_MAX_SHEET_BYTES)
            return ds_bad_file(task, input->path, "the table is larger than the limit of 256 MiB");
        for (; number < line.number; number++)
            ds_text_append(text, "\n", 1);
        ds_text_append(text, line.text, line.length);
    }
}

ds_status ds_read_sheet_file(const char *path, ds_task *task, ds_text *text)
{
    ds_input input = {0};
    ds_status status = ds_input_open(&input, path, task);
    if (status == DS_OK)
        status = ds_read_sheet_text(&input, task, text);
    ds_input_close(&input);
    return status;
}

typedef struct {
    const char *at;
    uint64_t line;
    const char *stops, *padding; /* the bytes that end a cell, and those skipped before one */
    ds_text cell;
} scanner;

/* Returns false if the text ends first. */
static bool scan_quoted(scanner *scan)
{
    for (scan->at++;; scan->at++) {
        const size_t length = strcspn(scan->at, "\"\n");
        ds_text_append(&scan->cell, scan->at, length);
        scan->at += length;
        if (!*scan->at)
            return false;
        if (*scan->at == '"' && *++scan->at != '"')
            return true;
        scan->line += *scan->at == '\n';
        ds_text_append(&scan->cell, *scan->at == '\n' ? " " : "\"", 1);
    }
}

static bool add_cell(ds_sheet *sheet, ds_row *row, scanner *scan)
{
    ds_text_clear(&scan->cell);
    scan->at += strspn(scan->at, scan->padding);
    const uint64_t line = scan->line;
    if (*scan->at == '"' && !scan_quoted(scan))
        sheet->open_quote = line;
    const size_t length = strcspn(scan->at, scan->stops);
    ds_text_append(&scan->cell, scan->at, length);
    scan->at += length;
    if (scan->cell.failed)
        return false;
    const char *cell = ds_trim(scan->cell.bytes);
    row->n_cells++;
    row->width = *cell ? row->n_cells : row->width;
    return ds_strings_add(&sheet->cells, cell, strlen(cell));
}

static bool add_row(ds_sheet *sheet, scanner *scan)
{
    ds_row row = {.first_cell = sheet->cells.n, .line = scan->line, .commented = *scan->at == '#'};
    if (row.commented && scan->at[1] == ' ')
        scan->at += 2;
    for (bool more = true; more; scan->at += *scan->at != '\0') {
        if (!add_cell(sheet, &row, scan))
            return false;
        more = *scan->at && *scan->at != '\n';
    }
    scan->line++;
    if (row.width == 0)
        return true;
    if (!ds_reserve(&sheet->rows, &sheet->capacity, sheet->n_rows + 1, sizeof row))
        return false;
    sheet->rows[sheet->n_rows++] = row;
    sheet->width = ds_max(sheet->width, row.width);
    return true;
}

bool ds_sheet_init(ds_sheet *sheet, const char *text, char separator)
{
    *sheet = (ds_sheet){.separator = separator};
    const bool blanks = separator == DS_BLANKS;
    const char stops[] = {separator, '\n', blanks ? '\t' : '\0', '\0'};
    scanner scan = {.at = text, .line = 1, .stops = stops, .padding = blanks ? " \t" : " "};
    bool complete = true;
    while (complete && *scan.at)
        complete = add_row(sheet, &scan);
    ds_text_free(&scan.cell);
    return complete;
}

const char *ds_sheet_cell(const ds_sheet *sheet, size_t row, size_t column)
{
    const ds_row *at = &sheet->rows[row];
    return column < at->n_cells ? ds_strings_at(&sheet->cells, at->first_cell + column) : "";
}

void ds_sheet_free(ds_sheet *sheet)
{
    free(sheet->rows);
    ds_strings_free(&sheet->cells);
    *sheet = (ds_sheet){0};
}
