#include "core/io/lines.h"

#include "core/base/alloc.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { STEP_BYTES = 1 << 18, SHORT_FIELD = 5 };

/* Remembering the answer keeps the search linear when the byte is rare. */
static size_t find_byte(const ds_input *input, char byte, size_t *known)
{
    *known = ds_max(*known, input->start);
    if (*known < input->end && input->bytes[*known] != byte) {
        const char *found = memchr(input->bytes + *known, byte, input->end - *known);
        *known = found ? (size_t)(found - input->bytes) : input->end;
    }
    return *known;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* Takes the next line that is not blank, if the window holds all of it. */
static bool take_line(ds_input *input, ds_line *line)
{
    while (input->start < input->end) {
        const size_t stop =
            ds_min(find_byte(input, '\n', &input->no_lf), find_byte(input, '\r', &input->no_cr));
        char *text = input->bytes + input->start, *end = input->bytes + stop;
        if (!input->ended && stop + (*end == '\r') >= input->end)
            return false;
        input->start = ds_min(stop + 1 + (end[0] == '\r' && end[1] == '\n'), input->end);
        *end = '\0';
        *line = (ds_line){text, (size_t)(end - text), ++input->line};
        while (is_blank(*text))
            text++;
        if (text < end)
            return true;
    }
    return false;
}

static ds_status next_line(ds_input *input, ds_task *task, ds_line *line)
{
    while (!take_line(input, line)) {
        *line = (ds_line){0};
        if (input->ended)
            break;
        const size_t held = ds_input_unread(input);
        if (held >= DS_MAX_RECORD_BYTES)
            return ds_bad_line(task, input->path, input->line + 1,
                               "the line is longer than the limit of 1 GiB");
        DS_TRY(ds_input_fill(input, ds_min(2 * held + STEP_BYTES, DS_MAX_RECORD_BYTES), task));
    }
    return DS_OK;
}

ds_status ds_read_line(ds_input *input, ds_task *task, ds_line *line)
{
    DS_TRY(next_line(input, task, line));
    if (line->text && strlen(line->text) != line->length)
        return ds_bad_input(task, input, "found binary data where UTF-8 text was expected");
    return DS_OK;
}

ds_status ds_read_lines(ds_input *input, ds_task *task, ds_lines *lines)
{
    ds_line line;
    lines->n = 0;
    DS_TRY(ds_input_fill(input, ds_input_batch_bytes(task), task));
    DS_TRY(next_line(input, task, &line));
    for (bool more = line.text != NULL; more; more = take_line(input, &line)) {
        if (!ds_reserve(&lines->at, &lines->capacity, lines->n + 1, sizeof line))
            return ds_no_memory(task, "reading a file");
        lines->at[lines->n++] = line;
    }
    return DS_OK;
}

static inline char *next_field(char **rest, char separator)
{
    char *field = *rest, *end;
    if (!field)
        return NULL;
    if (separator == DS_BLANKS) {
        while (is_blank(*field))
            field++;
        for (end = field; *end && !is_blank(*end);)
            end++;
        field = end > field ? field : NULL;
    } else {
        /* Most fields are over before a library call would have begun. */
        for (end = field; end - field < SHORT_FIELD && *end && *end != separator;)
            end++;
        end = end - field < SHORT_FIELD ? end : strchrnul(end, separator);
    }
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return field;
}

char *ds_next_field(char **rest, char separator)
{
    return next_field(rest, separator);
}

size_t ds_split(char **rest, char separator, char **fields, size_t room)
{
    size_t n = 0;
    while (n < room && (fields[n] = next_field(rest, separator)))
        n++;
    return n;
}

char *ds_trim(char *text)
{
    static const char no_break[] = "\xc2\xa0";
    while (is_blank(*text) || strncmp(text, no_break, 2) == 0)
        text += is_blank(*text) ? 1 : 2;
    char *end = text + strlen(text);
    while (end > text && (is_blank(end[-1]) || (end - text > 1 && !memcmp(end - 2, no_break, 2))))
        end -= is_blank(end[-1]) ? 1 : 2;
    *end = '\0';
    return text;
}

bool ds_is_missing_value(const char *text)
{
    static const char *const words[] = {"",     "NA", "N/A", "#N/A", "NaN", "null",
                                        "none", ".",  "..",  "-",    "?",   "???"};
    for (size_t i = 0; i < DS_COUNT(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static double read_sign(const char **at)
{
    const char sign = **at;
    *at += sign == '-' || sign == '+';
    return sign == '-' ? -1 : 1;
}

/* Appends digits to *value and counts them. */
static double read_digits(const char **at, double *value)
{
    const char *from = *at;
    for (; **at >= '0' && **at <= '9'; ++*at)
        *value = *value * 10 + (**at - '0');
    return (double)(*at - from);
}

bool ds_parse_number(const char *text, char point, double *value)
{
    double digits = 0, n_decimals = 0, exponent = 0;
    const double sign = read_sign(&text), n_whole = read_digits(&text, &digits);
    if (*text == point) {
        text++;
        n_decimals = read_digits(&text, &digits);
    }
    if (*text == 'e' || *text == 'E') {
        text++;
        const double direction = read_sign(&text);
        if (read_digits(&text, &exponent) == 0)
            return false;
        exponent *= direction;
    }
    exponent -= n_decimals;
    if (exponent != 0)
        digits = exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent);
    if (*text || n_whole + n_decimals == 0 || !isfinite(digits))
        return false;
    *value = sign * digits;
    return true;
}

bool ds_parse_position(const char *text, int64_t *position)
{
    int64_t whole = 0;
    size_t n = 0;
    for (; n < 15 && text[n] >= '0' && text[n] <= '9'; n++)
        whole = 10 * whole + (text[n] - '0');
    double value = (double)whole;
    if ((n == 0 || text[n]) && (!ds_parse_number(text, '.', &value) || value > 1e15))
        return false;
    *position = value > 0 ? (int64_t)value : 0;
    return true;
}
