#include "core/io/formats/sniff.h"

#include <string.h>

enum { CELLS_TO_SEE = 2000, MAX_HEAD_BYTES = 1 << 26, MIN_TABLE_WIDTH = 3, PED_COLUMNS = 6 };

/* The window's next whole line that is not blank. */
static bool peek_line(const ds_input *input, size_t *at, ds_cell *line)
{
    *at += strspn(input->bytes + *at, "\r\n");
    *line = (ds_cell){input->bytes + *at, strcspn(input->bytes + *at, "\r\n")};
    *at += line->length;
    return line->length && (input->bytes[*at] || (input->ended && *at == input->end));
}

bool ds_is_empty_row(ds_cell line)
{
    return strspn(line.text, ",;|\t \"") >= line.length;
}

static bool holds(ds_cell cell, char c)
{
    return memchr(cell.text, c, cell.length) != NULL;
}

static size_t count_byte(ds_cell cell, char c)
{
    size_t n = 0;
    for (size_t i = 0; i < ds_min(cell.length, CELLS_TO_SEE); i++)
        n += cell.text[i] == c;
    return n;
}

static char guess_separator(ds_cell line)
{
    const size_t n_tabs = count_byte(line, '\t'), n_spaces = count_byte(line, ' ');
    char best = DS_BLANKS;
    size_t most = ds_max(n_tabs, n_spaces / 3);
    /* Commas come last, and need a lead, since they may be decimal. */
    for (const char *c = ";|,"; *c; c++) {
        const size_t n = count_byte(line, *c);
        if (n > most + (*c == ',' && best != DS_BLANKS) + (*c == ',' && n_tabs)) {
            best = *c;
            most = n;
        }
    }
    return best;
}

ds_head ds_peek_head(const ds_input *input)
{
    ds_head head = {.separator = DS_BLANKS};
    ds_cell line, longest = {"", 0};
    for (size_t at = input->start; head.n < DS_HEAD_LINES && peek_line(input, &at, &line);) {
        if (ds_is_comment(line) || ds_is_empty_row(line))
            continue;
        longest = head.n < 2 || 2 * line.length > longest.length ? line : longest;
        head.lines[head.n++] = line;
    }
    head.separator = guess_separator(longest);
    return head;
}

ds_status ds_fill_head(ds_input *input, ds_task *task)
{
    while (!input->ended && ds_input_unread(input) < MAX_HEAD_BYTES &&
           strlen(input->bytes + input->start) == ds_input_unread(input) &&
           ds_peek_head(input).n < DS_HEAD_LINES)
        DS_TRY(ds_input_fill(input, 2 * ds_input_unread(input) + 1, task));
    return DS_OK;
}

ds_cell ds_cell_at(ds_cell line, char separator, size_t column)
{
    ds_cell cell;
    while (ds_next_cell(&line, separator, &cell))
        if (column-- == 0)
            return cell;
    return (ds_cell){"", 0};
}

bool ds_same_cell(ds_cell a, ds_cell b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static ds_cell word(const ds_head *head, size_t line, size_t column)
{
    return ds_cell_at(head->lines[line], DS_BLANKS, column);
}

static bool is_number(ds_cell cell)
{
    double value;
    return ds_cell_number(cell, &value);
}

static bool is_phase(const ds_head *head)
{
    size_t n = 0;
    while (n < head->n && n < 3 && is_number(word(head, n, 0)) && !word(head, n, 1).length)
        n++;
    return n >= 2 && n < head->n && ds_cell_is(word(head, n, 0), "P");
}

bool ds_is_pop_line(ds_cell line)
{
    return ds_cell_is(ds_cell_at(line, DS_BLANKS, 0), "pop") && !holds(line, ',') &&
           !ds_cell_at(line, DS_BLANKS, 4).length;
}

static bool is_genepop(const ds_input *input)
{
    size_t n_lines = 0;
    bool only_names = true, after_pop = false;
    ds_cell line;
    for (size_t at = input->start; peek_line(input, &at, &line); n_lines++) {
        if (after_pop && holds(line, ','))
            return true;
        after_pop = n_lines && ds_is_pop_line(line);
        only_names &=
            n_lines == 0 || (line.length < 200 && !ds_cell_at(line, DS_BLANKS, 1).length &&
                             !ds_cell_at(line, guess_separator(line), 1).length);
    }
    /* A list of loci can outlast the window. */
    return only_names && !input->ended && n_lines > DS_HEAD_LINES;
}

/* What the cells past the leading columns hold. */
typedef struct {
    size_t n, letters, digits[3], missing;
    size_t numbers, fractions; /* other than those: small and whole, as alleles are, or not whole */
    size_t lone_zeros;         /* runs of odd length, which missing pairs of alleles never make */
} census;

static void count_line(census *seen, ds_cell line, char separator, size_t skip)
{
    ds_spelling counts = ds_count_spelling(separator);
    size_t run = 0;
    bool whole_run = false;
    ds_cell cell;
    for (size_t i = 0; i < CELLS_TO_SEE && ds_next_cell(&line, separator, &cell); i++) {
        if (i < skip)
            continue;
        const uint8_t symbol = counts.symbol(&counts, cell);
        seen->n++;
        if (symbol == DS_NO_CALL)
            seen->missing++;
        else if (symbol != DS_BAD_CELL)
            seen->digits[symbol - '0']++;
        else if (is_number(cell) && holds(cell, '.'))
            seen->fractions++;
        else if (is_number(cell))
            seen->numbers += cell.length <= 3;
        else
            seen->letters += cell.length <= 2 && strspn(cell.text, "ACGTBDINacgtn") >= cell.length;
        seen->lone_zeros += symbol != '0' && whole_run && run % 2;
        whole_run |= symbol != '0';
        run = symbol == '0' ? run + 1 : 0;
    }
}

static size_t n_counts(const census *seen)
{
    return seen->digits[0] + seen->digits[1] + seen->digits[2] + seen->missing;
}

static bool has_distinct(const ds_head *head, size_t column)
{
    size_t n_repeats = 0;
    for (size_t i = 1; i < head->n; i++)
        n_repeats += ds_same_cell(word(head, i, column), word(head, i - 1, column));
    return 4 * n_repeats < head->n;
}

/* With alleles as numbers, only the columns before them tell PLINK's files from STRUCTURE's. */
static ds_text_kind plink_kind(const ds_head *head, const census *seen)
{
    size_t n_sexed = 0, n_founders = 0, n_placed = 0, n_far = 0;
    for (size_t i = 0; i < head->n; i++) {
        n_sexed += ds_cell_is(word(head, i, 4), "0 1 2 -9 NA M F U");
        n_founders += ds_cell_is(word(head, i, 2), "0") && ds_cell_is(word(head, i, 3), "0");
        n_placed += is_number(word(head, i, 2)) && is_number(word(head, i, 3));
        n_far += word(head, i, 3).length > 3 && !is_number(word(head, i, 1));
    }
    if (seen->letters > seen->numbers + seen->digits[1] + seen->digits[2])
        return n_sexed == head->n && n_far < head->n ? DS_TEXT_PED
               : 2 * n_placed > head->n              ? DS_TEXT_TPED
               : 2 * n_sexed > head->n               ? DS_TEXT_PED
                                                     : DS_TEXT_UNKNOWN;
    if (n_placed == head->n && 2 * n_far > head->n)
        return DS_TEXT_TPED;
    const bool paired = 10 * seen->lone_zeros <= seen->digits[0];
    return paired && n_sexed == head->n && 4 * n_founders > head->n && has_distinct(head, 1) &&
                   word(head, 0, PED_COLUMNS).length
               ? DS_TEXT_PED
               : DS_TEXT_UNKNOWN;
}

static bool has_paired_rows(const ds_head *head)
{
    size_t n_pairs = 0;
    for (size_t i = 1; i < head->n; i++) {
        const ds_cell id = word(head, i, 0);
        if (!ds_same_cell(id, word(head, i - 1, 0)))
            continue;
        if (ds_cell_is(id, "0 NA -9") || (i > 1 && ds_same_cell(id, word(head, i - 2, 0))))
            return false;
        n_pairs++;
    }
    return n_pairs && 2 * n_pairs + 3 >= head->n;
}

static ds_text_kind table_kind(const ds_head *head, const census *seen)
{
    const size_t top = ds_count_cells(head->lines[0], DS_BLANKS);
    const size_t width = ds_count_cells(head->lines[head->n / 2], DS_BLANKS);
    const ds_cell last = word(head, 0, top - 1);
    const bool named = !is_number(last) && !ds_cell_is(last, "NA NaN");
    const bool all_three = seen->digits[0] && seen->digits[1] && seen->digits[2];
    if (has_paired_rows(head))
        return DS_TEXT_STRUCTURE;
    if (named && top + 1 >= width && 2 * n_counts(seen) > seen->n &&
        (seen->lone_zeros || width < 2 * PED_COLUMNS))
        return DS_TEXT_MATRIX;
    if (10 * seen->numbers > seen->n)
        return DS_TEXT_STRUCTURE;
    if (all_three && 10 * seen->lone_zeros > seen->digits[0] / 10)
        return DS_TEXT_MATRIX;
    if (seen->digits[1] && seen->digits[2] && !seen->lone_zeros)
        return DS_TEXT_STRUCTURE;
    if (named && 2 * top < width && width <= 2 * top + DS_MAX_LEADING)
        return DS_TEXT_STRUCTURE;
    return (named && top + 1 >= width) || !seen->digits[1] ? DS_TEXT_MATRIX
                                                           : DS_TEXT_STRUCTURE_OR_MATRIX;
}

static bool is_named_for_plink(const char *path)
{
    const char *name = ds_base_name(path);
    const size_t n_parts = ds_count_cells((ds_cell){name, strlen(name)}, '.');
    bool named = false;
    for (size_t i = 1; i < n_parts; i++) {
        const ds_cell part = ds_cell_at((ds_cell){name, strlen(name)}, '.', i);
        named = ds_cell_is(part, "ped tped bed") || (named && ds_cell_is(part, "gz bgz zst"));
    }
    return named;
}

ds_text_kind ds_sniff(const ds_input *input)
{
    const ds_head head = ds_peek_head(input);
    if (head.n == 0)
        return DS_TEXT_UNKNOWN;
    if (is_phase(&head))
        return DS_TEXT_PHASE;
    if (ds_cell_is(word(&head, 0, 0), "FID") && ds_cell_is(word(&head, 0, 2), "PAT") &&
        ds_cell_is(word(&head, 0, 5), "PHENOTYPE"))
        return DS_TEXT_RAW;
    if (is_genepop(input))
        return DS_TEXT_GENEPOP;
    const size_t from = ds_min(head.n / 2, 3);
    size_t width = 0;
    for (ds_cell rest = head.lines[from], cell;
         width < 2 * DS_MAX_LEADING && ds_next_cell(&rest, head.separator, &cell);)
        width++;
    census seen = {0};
    for (size_t i = from; i < head.n; i++)
        count_line(&seen, head.lines[i], head.separator, ds_max(width / 2, 1));
    if (width < MIN_TABLE_WIDTH)
        return DS_TEXT_UNKNOWN;
    if (head.separator != DS_BLANKS)
        return 2 * (n_counts(&seen) + seen.numbers + seen.fractions) > seen.n &&
                       n_counts(&seen) > seen.missing
                   ? DS_TEXT_MATRIX
                   : DS_TEXT_UNKNOWN;
    const ds_text_kind kind = width > PED_COLUMNS ? plink_kind(&head, &seen) : DS_TEXT_UNKNOWN;
    /* Numbered alleles can leave only the name to go by, which load.c tries last. */
    if (kind == DS_TEXT_UNKNOWN && (head.n < 2 || is_named_for_plink(input->path)))
        return kind;
    if (kind != DS_TEXT_UNKNOWN || 10 * (n_counts(&seen) + seen.numbers) < 9 * seen.n)
        return kind;
    return table_kind(&head, &seen);
}
