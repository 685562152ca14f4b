/* Tells apart the text formats that have no signature, by the shape of their first lines. */
#ifndef DS_IO_FORMATS_SNIFF_H
#define DS_IO_FORMATS_SNIFF_H

#include "core/io/formats/cells.h"

typedef enum {
    DS_TEXT_UNKNOWN,
    DS_TEXT_PHASE,
    DS_TEXT_RAW,
    DS_TEXT_GENEPOP,
    DS_TEXT_PED,
    DS_TEXT_TPED,
    DS_TEXT_STRUCTURE,
    DS_TEXT_MATRIX,
    DS_TEXT_STRUCTURE_OR_MATRIX,
} ds_text_kind;

enum { DS_HEAD_LINES = 12, DS_MAX_LEADING = 16 };

/* The first whole lines in the window, less blank lines, comments and empty rows of a sheet. */
typedef struct {
    size_t n;
    ds_cell lines[DS_HEAD_LINES];
    char separator; /* ',', ';', '|' or DS_BLANKS */
} ds_head;

/* Brings the first lines into the window, however long, unless the file is binary. */
DS_MUST_CHECK ds_status ds_fill_head(ds_input *input, ds_task *task);
ds_head ds_peek_head(const ds_input *input);
ds_text_kind ds_sniff(const ds_input *input);

/* The cell in that column, or an empty one. */
ds_cell ds_cell_at(ds_cell line, char separator, size_t column);
bool ds_same_cell(ds_cell a, ds_cell b);
bool ds_is_empty_row(ds_cell line);
/* Whether it is the line that starts a population in Genepop. */
bool ds_is_pop_line(ds_cell line);

#endif
