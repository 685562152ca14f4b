/* Text: lines of any length that end in LF, CRLF, CR or nothing, their fields, and numbers. */
#ifndef DS_IO_LINES_H
#define DS_IO_LINES_H

#include "core/io/input.h"

/* Lies in the input's window, so it may be cut up and lasts until the window next moves. */
typedef struct {
    char *text; /* NUL-terminated, without the line end */
    size_t length;
    uint64_t number;
} ds_line;

/* The next line that is not blank; `text` is NULL at the end of the file. Refuses binary data. */
DS_MUST_CHECK ds_status ds_read_line(ds_input *input, ds_task *task, ds_line *line);

/* Start from {0}; free `at`. */
typedef struct {
    size_t n, capacity;
    ds_line *at;
} ds_lines;

/* The next few megabytes of lines that are not blank, to parse in parallel; none at the end of the
 * file. For speed they are not searched for NUL bytes. */
DS_MUST_CHECK ds_status ds_read_lines(ds_input *input, ds_task *task, ds_lines *lines);

/* As a separator: any run of spaces and tabs, ignored at either end of the line. */
enum { DS_BLANKS = ' ' };

/* Cuts the next field off *rest and returns it; NULL once there are no more. */
char *ds_next_field(char **rest, char separator);

/* Cuts up to `room` fields off *rest, and returns how many there were. */
size_t ds_split(char **rest, char separator, char **fields, size_t room);

/* Cuts spaces, no-break spaces and tabs off both ends. */
char *ds_trim(char *text);

/* Whether the text is empty or a usual word for "no value", such as NA. */
bool ds_is_missing_value(const char *text);

/* Reads all of `text` as a finite decimal number, in any locale. `point` is '.' or ','. */
bool ds_parse_number(const char *text, char point, double *value);

/* Base pairs, also as R writes them (1e+05). PLINK's negative positions give 0, for unknown. */
bool ds_parse_position(const char *text, int64_t *position);

#endif
