#include "core/io/formats/structure_layout.h"

#include <math.h>
#include <string.h>

enum { MOST_GUESSED = 10, MARKERS_TO_SEE = 2000 };

static uint8_t symbol_at(const ds_structure_rows *rows, size_t row, size_t column)
{
    return ds_structure_row(rows, row)[column];
}

static bool same_id(const ds_structure_rows *rows, size_t a, size_t b)
{
    return strcmp(ds_structure_text(rows, a, 0), ds_structure_text(rows, b, 0)) == 0;
}

static bool has_paired_ids(const ds_structure_rows *rows)
{
    size_t n_pairs = 0;
    for (size_t r = 1; r < rows->n_rows; r++)
        n_pairs += same_id(rows, r - 1, r);
    return n_pairs && 4 * n_pairs >= rows->n_rows;
}

static size_t count_in_column(const ds_structure_rows *rows, size_t column, uint8_t symbol)
{
    size_t n = 0;
    for (size_t r = 0; r < rows->n_rows; r++)
        n += symbol_at(rows, r, column) == symbol;
    return n;
}

static bool has_heterozygote(const ds_structure_rows *rows, size_t column)
{
    for (size_t r = 1; r < rows->n_rows; r += 2)
        if (symbol_at(rows, r - 1, column) != symbol_at(rows, r, column))
            return true;
    return false;
}

/* Whether two columns of one-row data cannot be a SNP: they hold more than two values, or differ
 * in nearly every sample, or the first runs in blocks as populations do. */
static bool are_labels(const ds_structure_rows *rows, size_t column)
{
    bool seen[UINT8_MAX + 1] = {[DS_NO_CALL] = true, ['0'] = true};
    size_t n_values = 0, n_differ = 0, n_changes = 0, run = 0, shortest = SIZE_MAX;
    for (size_t r = 0; r < rows->n_rows; r++) {
        const uint8_t *pair = ds_structure_row(rows, r) + column;
        for (size_t k = 0; k < 2; k++) {
            n_values += !seen[pair[k]];
            seen[pair[k]] = true;
        }
        n_differ += pair[0] != pair[1];
        if (r && pair[0] != symbol_at(rows, r - 1, column)) {
            n_changes++;
            shortest = ds_min(shortest, run);
            run = 0;
        }
        run++;
    }
    return n_values > 2 || (rows->n_rows >= 10 && n_differ == rows->n_rows) ||
           (n_changes == 1 && ds_min(shortest, run) >= 5);
}

/* The columns that must precede the markers. */
static size_t least_leading(const ds_structure_rows *rows)
{
    size_t leading = ds_max(rows->spaced_column, 1);
    for (size_t c = leading; c < rows->n_texts; c++)
        if (2 * count_in_column(rows, c, DS_BAD_CELL) > rows->n_rows)
            leading = c + 1;
    return leading;
}

static ds_status guess_leading(const ds_structure_rows *rows, size_t step, ds_hints *layout,
                               ds_task *task)
{
    size_t least = least_leading(rows);
    least += (rows->width - least) % step;
    const size_t most = ds_min(MOST_GUESSED, rows->width - step);
    size_t leading = least;
    if (!rows->spaced_column && layout->ploidy == 2)
        while (leading <= most &&
               (step == 2 ? are_labels(rows, leading) : !has_heterozygote(rows, leading)))
            leading += step;
    if (!rows->spaced_column && step == 1 && (leading > most || layout->ploidy == 1))
        return ds_bad_file(task, rows->input->path,
                           "with no marker names and no heterozygotes at first, it is not clear "
                           "where the markers begin. Count the columns before them, as in "
                           "--layout leading=2");
    layout->leading = (int)(leading > most ? least : leading);
    return DS_OK;
}

/* The two alleles of a sample go missing together, and agree more often than those of neighbouring
 * markers. The latter shows only over some hundreds of markers. */
static bool columns_pair_up(const ds_structure_rows *rows, size_t leading)
{
    const size_t end = ds_min(rows->width, leading + 2 * MARKERS_TO_SEE);
    size_t n_halves = 0, n_whole = 0;
    double n = 0, sum = 0, squares = 0;
    for (size_t c = leading; c + 2 < end; c += 2) {
        double excess = 0;
        for (size_t r = 0; r < rows->n_rows; r++) {
            const uint8_t *at = ds_structure_row(rows, r) + c;
            excess += (at[0] == at[1]) - 0.5 * ((at[0] == at[2]) + (at[1] == at[2]));
            n_halves += (at[0] == DS_NO_CALL) != (at[1] == DS_NO_CALL);
            n_whole += at[0] == DS_NO_CALL && at[1] == DS_NO_CALL;
        }
        n++;
        sum += excess;
        squares += excess * excess;
    }
    return n_halves <= n_whole + 2 && (n < 300 || sum >= 2 * sqrt(squares));
}

/* Programs fill the column even when they know no populations: with one value, or one a sample. */
static bool holds_populations(const ds_structure_rows *rows, size_t n_samples)
{
    ds_names seen = {0};
    for (size_t r = 0; r < rows->n_rows; r++)
        if (ds_names_add(&seen, ds_structure_text(rows, r, 1)) < 0)
            break;
    const size_t n = seen.n;
    ds_names_free(&seen);
    return n > 1 && (n < n_samples || n_samples < 4);
}

/* Where no code is negative, 0 is an allele or the missing code. Each marker votes: 0 beside two
 * other alleles is missing, and 0 in a heterozygote is an allele. */
static int guess_missing(const ds_structure_rows *rows, const ds_hints *layout)
{
    const size_t step = (size_t)(layout->ploidy / layout->rows), leading = (size_t)layout->leading;
    const size_t apart = layout->rows == 2 ? rows->width : step - 1;
    for (size_t r = 0; r < rows->n_rows; r++)
        if (memchr(ds_structure_row(rows, r) + leading, DS_NO_CALL, rows->width - leading))
            return -9;
    long votes = 0;
    for (size_t m = 0; m < ds_min(layout->n_markers, MARKERS_TO_SEE); m++) {
        uint8_t other = 0;
        bool zero = false, mixed = false, two_others = false;
        for (size_t r = 0; r < rows->n_rows; r += (size_t)layout->rows) {
            const uint8_t *at = ds_structure_row(rows, r) + leading + m * step;
            mixed |= (at[0] == '0') != (at[apart] == '0');
            zero |= at[0] == '0';
            if (at[0] == '0' || at[apart] == '0')
                continue;
            other = other ? other : at[0];
            two_others |= at[0] != other || at[apart] != other;
        }
        votes += two_others ? zero || mixed : -mixed;
    }
    return votes > 0 ? 0 : -9;
}

static ds_status check_pairs(const ds_structure_rows *rows, bool by_id, ds_task *task)
{
    for (size_t r = 0; r < rows->n_rows; r += 2)
        if (r + 1 == rows->n_rows || (by_id && !same_id(rows, r, r + 1)))
            return ds_bad_file(task, rows->input->path,
                               "sample '%.200s' has one row where the others have two%s",
                               ds_structure_text(rows, r, 0),
                               r + 1 == rows->n_rows ? ". The file looks truncated" : "");
    return DS_OK;
}

ds_status ds_infer_structure(const ds_structure_rows *rows, ds_hints *layout, ds_task *task)
{
    const char *path = rows->input->path;
    const bool rows_said = layout->rows != DS_UNSAID;
    if (layout->ploidy == DS_UNSAID)
        layout->ploidy = 2;
    if (!rows_said)
        layout->rows = layout->ploidy == 2 && has_paired_ids(rows) ? 2 : 1;
    if (layout->rows == 2)
        DS_TRY(check_pairs(rows, !rows_said, task));
    const size_t step = (size_t)(layout->ploidy / layout->rows), needed = step * rows->n_named;
    if (layout->leading == DS_UNSAID && needed && needed <= rows->width)
        layout->leading = (int)ds_min(rows->width - needed, DS_MAX_LEADING + 1);
    else if (layout->leading == DS_UNSAID)
        DS_TRY(guess_leading(rows, step, layout, task));
    const size_t leading = (size_t)layout->leading;
    if (!rows_said && step == 2 && (needed > rows->width || !columns_pair_up(rows, leading)))
        return ds_bad_file(task, path,
                           "its IDs do not repeat, yet its columns are not pairs of alleles. Say "
                           "what it is with --layout rows=2, ploidy=1, rows=1 or, for counts, "
                           "samples-in-rows");
    if (leading > rows->n_texts || leading >= rows->width || (rows->width - leading) % step ||
        (needed && needed + leading != rows->width))
        return ds_bad_file(task, path,
                           "its %s columns do not fit %zu for each marker after the leading ones, "
                           "or the row of marker names. See --layout",
                           ds_count(rows->width).text, step);
    layout->n_markers = (rows->width - leading) / step;
    layout->n_samples = rows->n_rows / (size_t)layout->rows;
    if (layout->pop > layout->leading)
        return ds_bad_file(task, path, "the population column must be among the %zu leading ones",
                           leading);
    if (layout->pop == DS_UNSAID)
        layout->pop = leading > 1 && holds_populations(rows, layout->n_samples) ? 2 : 0;
    if (layout->missing == DS_UNSAID)
        layout->missing = guess_missing(rows, layout);
    return DS_OK;
}
