#include "core/io/formats/cells.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static const char *past_quotes(const char *at, const char *end)
{
    while (at < end && *at == '"') {
        const char *closing = memchr(at + 1, '"', (size_t)(end - at - 1));
        if (!closing)
            break;
        at = closing + 1;
    }
    return at;
}

bool ds_next_cell(ds_cell *rest, char separator, ds_cell *cell)
{
    if (!rest->text)
        return false;
    const char *from = rest->text, *end = from + rest->length;
    while (from < end && is_padding(*from, separator))
        from++;
    if (from == end && separator == DS_BLANKS)
        return false;
    const char *to = past_quotes(from, end);
    while (to < end && *to != separator && (separator != DS_BLANKS || *to != '\t'))
        to++;
    *rest = to < end ? (ds_cell){to + 1, (size_t)(end - to - 1)} : (ds_cell){0};
    while (to > from && is_padding(to[-1], separator))
        to--;
    const bool quoted = to - from > 1 && *from == '"' && to[-1] == '"';
    *cell = (ds_cell){from + quoted, (size_t)(to - from) - 2 * (size_t)quoted};
    return true;
}

size_t ds_count_cells(ds_cell rest, char separator)
{
    size_t n = 0;
    for (ds_cell cell; ds_next_cell(&rest, separator, &cell);)
        n++;
    return n;
}

bool ds_cell_is(ds_cell cell, const char *words)
{
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = (size_t)(strchrnul(words, ' ') - words);
        if (length == cell.length && strncasecmp(words, cell.text, length) == 0)
            return true;
    }
    return false;
}

bool ds_cell_number(ds_cell cell, double *value)
{
    char text[40] = {0};
    if (cell.length == 0 || cell.length >= sizeof text)
        return false;
    memcpy(text, cell.text, cell.length);
    return ds_parse_number(text, '.', value);
}

bool ds_add_cell(ds_strings *list, ds_cell cell)
{
    if (!memchr(cell.text, '"', cell.length))
        return ds_strings_add(list, cell.text, cell.length);
    ds_text text = {0};
    for (size_t i = 0; i < cell.length; i++) {
        ds_text_append(&text, cell.text + i, 1);
        i += cell.text[i] == '"' && i + 1 < cell.length && cell.text[i + 1] == '"';
    }
    const bool added = !text.failed && ds_strings_add(list, text.bytes, text.length);
    ds_text_free(&text);
    return added;
}

static uint8_t count_symbol(ds_spelling *spelling, ds_cell cell)
{
    (void)spelling;
    if (cell.length > 2 && (cell.text[1] == '.' || cell.text[1] == ',') &&
        strspn(cell.text + 2, "0") >= cell.length - 2)
        cell.length = 1;
    if (cell.length == 1 && *cell.text >= '0' && *cell.text <= '2')
        return (uint8_t)*cell.text;
    if (cell.length == 0 ||
        ds_cell_is(cell, "NA -1 -9 9 NaN . - ? N/A #N/A <NA> null none -1.0 -9.0"))
        return DS_NO_CALL;
    double value; /* NumPy writes 1.000000000000000000e+00 */
    const bool whole = cell.length > 3 && ds_cell_number(cell, &value) && value >= 0 &&
                       value < 2.5 && fabs(value - round(value)) < 1e-9;
    return whole ? (uint8_t)('0' + lround(value)) : DS_BAD_CELL;
}

ds_spelling ds_count_spelling(char separator)
{
    return (ds_spelling){.separator = separator,
                         .last_digit = '2',
                         .symbol = count_symbol,
                         .expected = "a genotype value (0, 1, 2 or NA). Dosages and higher ploidy "
                                     "are not read"};
}

static uint8_t letter_symbol(ds_spelling *spelling, ds_cell cell)
{
    (void)spelling;
    if (cell.length == 0 || ds_cell_is(cell, "N . - ? NA -9"))
        return DS_NO_CALL;
    const uint8_t c = (uint8_t)*cell.text;
    if (cell.length > 1 || c < '!' || c > '~')
        return DS_LONG_ALLELE;
    return c >= 'a' && c <= 'z' ? (uint8_t)(c - 'a' + 'A') : c;
}

ds_spelling ds_letter_spelling(void)
{
    return (ds_spelling){.separator = DS_BLANKS,
                         .last_digit = '9',
                         .capitals = true,
                         .symbol = letter_symbol,
                         .expected = "an allele"};
}

uint8_t ds_number_symbol(ds_spelling *spelling, uint32_t number)
{
    if (number < 10)
        return (uint8_t)('0' + number);
    size_t code = 0;
    while (code < spelling->n_codes && spelling->codes[code] != number)
        code++;
    if (code == spelling->n_codes && code < DS_COUNT(spelling->codes))
        spelling->codes[spelling->n_codes++] = number;
    return (uint8_t)(DS_FIRST_CODE + code);
}

static uint8_t number_symbol(ds_spelling *spelling, ds_cell cell)
{
    double value;
    if (!ds_cell_number(cell, &value))
        return ds_cell_is(cell, "NA") ? DS_NO_CALL : DS_BAD_CELL;
    if (value < 0)
        return DS_NO_CALL;
    return value < 1e9 && value == (uint32_t)value ? ds_number_symbol(spelling, (uint32_t)value)
                                                   : DS_BAD_CELL;
}

ds_spelling ds_number_spelling(void)
{
    return (ds_spelling){.separator = DS_BLANKS,
                         .last_digit = '9',
                         .symbol = number_symbol,
                         .expected = "an allele (a whole number)"};
}

/* Copies a block of cells as if each were one character and a separator. Returns how many were,
 * before the first that needs a closer look. */
static inline size_t read_block(const uint8_t *restrict text, uint8_t separator, uint8_t also,
                                uint8_t n_digits, uint8_t n_capitals, uint8_t *restrict symbols)
{
    uint8_t odd[DS_CELL_BLOCK];
    for (size_t i = 0; i < DS_CELL_BLOCK; i++) {
        const uint8_t c = text[2 * i], next = text[2 * i + 1];
        const uint8_t digit = (uint8_t)(c - '0') < n_digits;
        const uint8_t capital = ((uint8_t)(c - 'A') < n_capitals) & (c != 'N');
        odd[i] = (uint8_t)(((digit | capital) & ((next == separator) | (next == also))) ^ 1);
        symbols[i] = c;
    }
    uint64_t halves[2];
    memcpy(halves, odd, sizeof halves);
    return halves[0] | halves[1] ? (size_t)((uint8_t *)memchr(odd, 1, sizeof odd) - odd)
                                 : DS_CELL_BLOCK;
}

/* Reads up to `n` plain cells, and returns how many. */
static size_t read_plain(ds_cell *rest, const ds_spelling *spelling, size_t n, uint8_t *symbols)
{
    const uint8_t separator = (uint8_t)spelling->separator;
    const uint8_t also = separator == DS_BLANKS ? '\t' : separator;
    const uint8_t n_digits = (uint8_t)(spelling->last_digit - '0' + 1);
    const uint8_t n_capitals = spelling->capitals ? 26 : 0;
    const uint8_t *text = (const uint8_t *)rest->text;
    const size_t limit = ds_min(n, rest->length / 2);
    size_t done = 0;
    while (done + DS_CELL_BLOCK <= limit) {
        const size_t got =
            read_block(text + 2 * done, separator, also, n_digits, n_capitals, symbols + done);
        if (got < DS_CELL_BLOCK) {
            done += got;
            break;
        }
        done += DS_CELL_BLOCK;
    }
    if (done)
        *rest = (ds_cell){rest->text + 2 * done, rest->length - 2 * done};
    return done;
}

ds_status ds_wrong_width(const ds_input *input, size_t found, size_t expected, const char *reason,
                         ds_task *task)
{
    const bool cut = found < expected && input->ended && ds_input_unread(input) == 0;
    return ds_bad_input(task, input, "found %s columns but expected %s, %s%s", ds_count(found).text,
                        ds_count(expected).text, reason, cut ? ". The file looks truncated" : "");
}

ds_status ds_read_cells(const ds_input *input, ds_cell rest, ds_spelling *spelling, size_t before,
                        size_t n, const char *reason, uint8_t *symbols, ds_task *task)
{
    size_t done = 0, extra = 0;
    ds_cell cell;
    while ((done += read_plain(&rest, spelling, n - done, symbols + done)) < n) {
        if (!ds_next_cell(&rest, spelling->separator, &cell))
            return ds_wrong_width(input, before + done, before + n, reason, task);
        if ((symbols[done++] = spelling->symbol(spelling, cell)) != DS_BAD_CELL)
            continue;
        if (!rest.text && done < n)
            return ds_wrong_width(input, before + done, before + n, reason, task);
        return ds_bad_input(task, input, "'%.*s' in column %s is not %s",
                            (int)ds_min(cell.length, 40), cell.text, ds_count(before + done).text,
                            spelling->expected);
    }
    for (size_t i = 1; ds_next_cell(&rest, spelling->separator, &cell); i++)
        extra = cell.length ? i : extra;
    return extra ? ds_wrong_width(input, before + n + extra, before + n, reason, task) : DS_OK;
}

bool ds_line_is_open(const ds_input *input, const ds_line *line)
{
    return input->ended && line->text + line->length == input->bytes + input->end;
}

bool ds_is_comment(ds_cell line)
{
    enum { ROW_CELLS = 6, ROW_WORDS = 40 };
    if (line.text[0] != '#')
        return false;
    if (line.length > 3 && (!memcmp(line.text, "# # ", 4) || !memcmp(line.text, "#\t#\t", 4)))
        return false;
    return line.length < 2 || line.text[1] == ' ' || line.text[1] == '#' ||
           (ds_count_cells(line, '\t') < ROW_CELLS && ds_count_cells(line, ',') < ROW_CELLS &&
            ds_count_cells(line, ';') < ROW_CELLS && ds_count_cells(line, DS_BLANKS) < ROW_WORDS);
}

ds_status ds_read_data_line(ds_input *input, ds_task *task, ds_line *line)
{
    do
        DS_TRY(ds_read_line(input, task, line));
    while (line->text && ds_is_comment(ds_whole_line(line)));
    return DS_OK;
}
