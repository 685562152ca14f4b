/* Writes rows of cells quickly, to a stream or to memory, the same in every locale. */
#ifndef DS_REPORT_WRITER_H
#define DS_REPORT_WRITER_H

#include "core/base/text.h"

#include <stdio.h>

/* With {0}, everything stays in `text`. With `file` set, `text` is a buffer: end with
 * ds_writer_flush. Either way test `text.failed` at the end, and free `text`. */
typedef struct {
    FILE *file;
    ds_text text;
    char separator; /* between cells; 0 means a tab */
    bool in_row;
} ds_writer;

/* Each of these adds one cell. A number that is not finite, and NULL text, are written as NA. */

/* Users' text. Control characters become '?'. What a spreadsheet would run as a formula gets a
 * leading apostrophe. In rows split by spaces, spaces become underscores. A cell that holds a
 * double quote or the separator is quoted as in RFC 4180. */
void ds_put_text(ds_writer *writer, const char *text);
void ds_put_whole(ds_writer *writer, uint64_t value);
void ds_put_fixed(ds_writer *writer, double value);  /* six decimals */
void ds_put_number(ds_writer *writer, double value); /* eight significant digits */

/* Cells that the program names, split by spaces: "id pop call_rate". */
void ds_put_names(ds_writer *writer, const char *names);
/* A cell for each number from `first` to `last`: PC1, PC2... */
void ds_put_series(ds_writer *writer, const char *prefix, size_t first, size_t last);

void ds_end_row(ds_writer *writer);
void ds_writer_flush(ds_writer *writer); /* errors stay in the stream */

/* Appends the digits of ds_put_number. */
void ds_append_number(ds_text *text, double value);

#endif
