/* Long lines of short cells, read as a byte a cell. Text formats of every kind share this. */
#ifndef DS_IO_FORMATS_CELLS_H
#define DS_IO_FORMATS_CELLS_H

#include "core/io/lines.h"

/* A cell's symbol is its one character, or one of these. */
enum {
    DS_NO_CALL = 0,
    DS_FIRST_CODE = 128, /* of the alleles that are numbers above 9 */
    DS_LONG_ALLELE = 254,
    DS_BAD_CELL = 255,
};

/* Loops over cells work in blocks that compilers turn into vectors. Arrays have this much slack. */
enum { DS_CELL_BLOCK = 16 };

/* Part of a line, which is not cut up. */
typedef struct {
    const char *text;
    size_t length;
} ds_cell;

typedef struct ds_spelling ds_spelling;
struct ds_spelling {
    char separator;  /* may be DS_BLANKS */
    char last_digit; /* lone digits up to this one stand for themselves */
    bool capitals;   /* and so do lone capitals */
    uint8_t (*symbol)(ds_spelling *spelling, ds_cell cell); /* of any other cell */
    const char *expected;                                   /* for messages */
    size_t n_codes;
    uint32_t codes[DS_LONG_ALLELE - DS_FIRST_CODE];
};

/* '0', '1' or '2', also with decimals; the usual words and -1, -9 and 9 for no call. */
ds_spelling ds_count_spelling(char separator);
/* PLINK's alleles. '0' stands for itself. */
ds_spelling ds_letter_spelling(void);
/* Whole numbers; negative ones and NA are no call. */
ds_spelling ds_number_spelling(void);
uint8_t ds_number_symbol(ds_spelling *spelling, uint32_t number);

/* Takes the next cell from the front of *rest, without its padding and outer quotes. Returns false
 * once there is none. */
bool ds_next_cell(ds_cell *rest, char separator, ds_cell *cell);
size_t ds_count_cells(ds_cell rest, char separator);
bool ds_cell_is(ds_cell cell, const char *words); /* one of these, split by spaces, in any case */
bool ds_cell_number(ds_cell cell, double *value);
DS_MUST_CHECK bool ds_add_cell(ds_strings *list, ds_cell cell); /* halves doubled quotes */

static inline ds_cell ds_whole_line(const ds_line *line)
{
    return (ds_cell){line->text, line->length};
}

/* Reads the `n` cells that `rest`, the tail of the last line read, must hold. `before` cells came
 * earlier in the line. `reason` says why there should be so many, as in "as in the header". */
DS_MUST_CHECK ds_status ds_read_cells(const ds_input *input, ds_cell rest, ds_spelling *spelling,
                                      size_t before, size_t n, const char *reason, uint8_t *symbols,
                                      ds_task *task);
DS_MUST_CHECK ds_status ds_wrong_width(const ds_input *input, size_t found, size_t expected,
                                       const char *reason, ds_task *task);

/* Whether the last line read stops at the end of the file, without a line end. */
bool ds_line_is_open(const ds_input *input, const ds_line *line);

/* It begins with '#', and is not a row whose first cell does: "#CHROM", or fastStructure's "# #".
 */
bool ds_is_comment(ds_cell line);
/* The next line that is neither blank nor a comment. */
DS_MUST_CHECK ds_status ds_read_data_line(ds_input *input, ds_task *task, ds_line *line);

#endif
