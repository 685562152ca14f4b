/* A table as a spreadsheet or a person saves it: UTF-8, RFC 4180 quoting, rows of any length. */
#ifndef DS_IO_SHEET_H
#define DS_IO_SHEET_H

#include "core/io/lines.h"

enum { DS_MAX_SHEET_BYTES = 1 << 28, DS_MAX_SHEET_COLUMNS = 1000 };

typedef struct {
    size_t first_cell, n_cells;
    size_t width; /* up to the last cell that is not empty */
    uint64_t line;
    bool commented; /* began with '#' */
} ds_row;

/* Rows with no text are left out; cells are trimmed, and line breaks in them become spaces. */
typedef struct {
    char separator;
    size_t n_rows, capacity, width;
    ds_row *rows;
    ds_strings cells;
    uint64_t open_quote; /* the line of a quote that is never closed, or 0 */
} ds_sheet;

/* The rest of the input with LF line ends, to cut up as often as need be. Refuses what is not UTF-8
 * or is too large. */
DS_MUST_CHECK ds_status ds_read_sheet_text(ds_input *input, ds_task *task, ds_text *text);
DS_MUST_CHECK ds_status ds_read_sheet_file(const char *path, ds_task *task, ds_text *text);

/* `separator` may be DS_BLANKS. Returns false without memory; free the sheet either way. */
DS_MUST_CHECK bool ds_sheet_init(ds_sheet *sheet, const char *text, char separator);
const char *ds_sheet_cell(const ds_sheet *sheet, size_t row, size_t column); /* "" if absent */
void ds_sheet_free(ds_sheet *sheet);

#endif
