/* Works out what the rows and columns of a STRUCTURE file mean. docs/formats.md gives the rules. */
#ifndef DS_IO_FORMATS_STRUCTURE_LAYOUT_H
#define DS_IO_FORMATS_STRUCTURE_LAYOUT_H

#include "core/base/alloc.h"
#include "core/io/formats/hints.h"
#include "core/io/formats/sniff.h"

/* The rows of samples, all held since any of them may decide the layout. */
typedef struct {
    const ds_input *input;
    size_t n_rows, width, capacity;
    uint8_t *symbols;     /* by row; DS_BAD_CELL for words, which only the first columns have */
    size_t n_texts;       /* that many first columns are also kept as text */
    ds_strings texts;     /* by row */
    size_t n_named;       /* markers, according to the rows above; 0 if they do not say */
    size_t spaced_column; /* the one that follows empty columns, as from ipyrad; or 0 */
    ds_spelling numbers;
} ds_structure_rows;

static inline const uint8_t *ds_structure_row(const ds_structure_rows *rows, size_t row)
{
    return rows->symbols + row * rows->width;
}

static inline const char *ds_structure_text(const ds_structure_rows *rows, size_t row,
                                            size_t column)
{
    return ds_strings_at(&rows->texts, row * rows->n_texts + column);
}

/* Fills in what `layout` leaves unsaid, with its counts, or says why it cannot. */
DS_MUST_CHECK ds_status ds_infer_structure(const ds_structure_rows *rows, ds_hints *layout,
                                           ds_task *task);

#endif
