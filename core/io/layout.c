#include "core/io/layout.h"

#include "core/base/alloc.h"
#include "core/io/formats/plink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 32, PAIR_SIZE = 512 };

/* The place in `stems` of the heading, ignoring case, punctuation and an ending such as "ID". */
static size_t rank_heading(const char *heading, const char *const *stems, size_t n_stems)
{
    static const char *const endings[] = {"", "s", "id", "name", "code", "label"};
    char word[WORD_SIZE] = {0};
    for (size_t n = 0; *heading && n + 1 < sizeof word; heading++) {
        const int c = *heading >= 'A' && *heading <= 'Z' ? *heading - 'A' + 'a' : *heading;
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
            word[n++] = (char)c;
    }
    for (size_t s = 0; s < n_stems; s++)
        for (size_t e = 0; e < DS_COUNT(endings); e++)
            if (strncmp(word, stems[s], strlen(stems[s])) == 0 &&
                strcmp(word + strlen(stems[s]), endings[e]) == 0)
                return s;
    return DS_ABSENT;
}

static size_t rank_as_populations(const char *heading)
{
    static const char *const stems[] = {"population", "pop",   "group", "subpopulation", "subpop",
                                        "cluster",    "breed", "deme",  "strata",        "label"};
    return rank_heading(heading, stems, DS_COUNT(stems));
}

bool ds_heads_populations(const char *heading)
{
    return rank_as_populations(heading) != DS_ABSENT;
}

bool ds_heads_ids(const char *heading)
{
    static const char *const stems[] = {"id",   "iid",  "sample",  "individual", "ind",
                                        "indv", "name", "genetic", "poseidon",   "specimen"};
    return rank_heading(heading, stems, DS_COUNT(stems)) != DS_ABSENT;
}

/* A family in the cell before may complete the ID, as in PLINK's cluster files. */
static int32_t sample_at(const ds_sheet *sheet, size_t row, size_t column, const ds_names *ids)
{
    const char *cell = ds_sheet_cell(sheet, row, column);
    const int32_t sample = ds_names_find(ids, cell);
    if (sheet->rows[row].commented && (column > 0 || cell[0] != '#'))
        return -1;
    if (sample >= 0 || column == 0 || !*cell)
        return sample;
    char pair[PAIR_SIZE];
    const int length =
        snprintf(pair, sizeof pair, "%s_%s", ds_sheet_cell(sheet, row, column - 1), cell);
    return length < PAIR_SIZE ? ds_names_find(ids, pair) : -1;
}

/* Counts the samples that the column names, and tells whether a heading above them says "ID". */
static size_t count_matches(const ds_sheet *sheet, size_t column, const ds_names *ids, bool *seen,
                            bool *headed)
{
    size_t n = 0;
    memset(seen, 0, ids->n * sizeof *seen);
    *headed = false;
    for (size_t row = 0; row < sheet->n_rows; row++) {
        if (column >= sheet->rows[row].width)
            continue;
        const int32_t sample = sample_at(sheet, row, column, ids);
        *headed |= n == 0 && ds_heads_ids(ds_sheet_cell(sheet, row, column));
        if (sample >= 0 && !seen[sample]) {
            seen[sample] = true;
            n++;
        }
    }
    return n;
}

/* Of columns that match equally, a headed one wins, or else the last of the first run: FID and IID
 * are often the same. */
static void find_id_column(ds_layout *layout, const ds_names *ids, bool *seen)
{
    bool best_headed = false;
    for (size_t column = 0; column < ds_min(layout->sheet.width, DS_MAX_SHEET_COLUMNS); column++) {
        bool headed;
        const size_t n = count_matches(&layout->sheet, column, ids, seen, &headed);
        const bool wins_tie = headed == best_headed ? column == layout->id_column + 1 : headed;
        if (n > layout->n_matched || (n > 0 && n == layout->n_matched && wins_tie)) {
            layout->n_matched = n;
            layout->id_column = column;
            best_headed = headed;
        }
    }
}

/* Rows count only if some hold more than an ID: any separator cuts out a bare list of IDs. */
static bool match_rows(ds_layout *layout, const ds_names *ids, bool *seen)
{
    const ds_sheet *sheet = &layout->sheet;
    find_id_column(layout, ids, seen);
    if (!(layout->sample_of = ds_alloc(sheet->n_rows, sizeof *layout->sample_of)))
        return false;
    size_t width = 0;
    for (size_t row = 0; row < sheet->n_rows; row++) {
        layout->sample_of[row] = sample_at(sheet, row, layout->id_column, ids);
        if (layout->sample_of[row] < 0 || sheet->rows[row].width < 2)
            continue;
        layout->ragged |= width && width != sheet->rows[row].width;
        width = sheet->rows[row].width;
    }
    layout->n_matched = width ? layout->n_matched : 0;
    return true;
}

/* Whether tabs line the columns up, so that a run of them is one separator. */
static bool is_tab_aligned(const ds_layout *tabbed)
{
    const ds_sheet *sheet = &tabbed->sheet;
    size_t n_cells = 0;
    bool uneven = false, gaps = false;
    for (size_t row = 0; row < sheet->n_rows; row++) {
        if (tabbed->sample_of[row] < 0)
            continue;
        uneven |= n_cells && n_cells != sheet->rows[row].n_cells;
        n_cells = sheet->rows[row].n_cells;
        for (size_t column = 0; column < sheet->rows[row].width; column++)
            gaps |= !*ds_sheet_cell(sheet, row, column);
    }
    return sheet->separator == '\t' && uneven && gaps;
}

static bool find_separator(ds_layout *best, const char *text, const ds_names *ids, bool *seen)
{
    static const char separators[] = {'\t', ';', ',', '|', DS_BLANKS};
    bool complete = true;
    for (size_t s = 0; complete && s < DS_COUNT(separators); s++) {
        const bool blanks = separators[s] == DS_BLANKS;
        if (s > 0 && !blanks && !strchr(text, separators[s]))
            continue;
        ds_layout tried = {0};
        complete =
            ds_sheet_init(&tried.sheet, text, separators[s]) && match_rows(&tried, ids, seen);
        const bool tidier = complete && blanks && tried.n_matched == best->n_matched &&
                            !tried.ragged && is_tab_aligned(best);
        const bool better = s == 0 || tried.n_matched > best->n_matched || tidier;
        ds_layout_free(better ? best : &tried);
        if (better)
            *best = tried;
    }
    return complete;
}

/* How much a row above the first sample looks like the header, and not a title or a stray sample.
 */
static size_t header_score(const ds_layout *layout, size_t row, size_t first_match)
{
    const ds_sheet *sheet = &layout->sheet;
    const ds_row *at = &sheet->rows[row];
    const bool id = ds_heads_ids(ds_sheet_cell(sheet, row, layout->id_column));
    bool pop = false;
    for (size_t column = 0; column < at->width; column++)
        pop |= ds_heads_populations(ds_sheet_cell(sheet, row, column));
    const size_t data_width = sheet->rows[first_match].width;
    const bool prose = at->commented || (sheet->separator == DS_BLANKS && at->width > data_width);
    if (at->width < 2 || (prose && !id))
        return 0;
    return 4 * (size_t)id + 2 * (size_t)pop + (at->width >= data_width);
}

/* A stray sample shares its label with others; a heading does not. */
static bool recurs(const ds_sheet *sheet, size_t row, size_t column)
{
    const char *cell = ds_sheet_cell(sheet, row, column);
    for (size_t other = row + 1; *cell && other < sheet->n_rows; other++)
        if (strcmp(ds_sheet_cell(sheet, other, column), cell) == 0)
            return true;
    return false;
}

static void find_header(ds_layout *layout)
{
    const ds_sheet *sheet = &layout->sheet;
    size_t first = 0, best = 0;
    while (layout->sample_of[first] < 0)
        first++;
    layout->header = DS_ABSENT;
    for (size_t row = 0; row < first; row++) {
        const size_t score = header_score(layout, row, first);
        if (score > best || (score == best && score >= 4)) {
            best = score;
            layout->header = row;
        }
    }
    if (best > 0 && best < 4 && recurs(sheet, layout->header, layout->id_column + 1))
        layout->header = DS_ABSENT;
    if (layout->header == DS_ABSENT)
        return;
    layout->first_row = layout->header + 1;
    layout->header_shift = !ds_heads_ids(ds_layout_heading(layout, layout->id_column)) &&
                           !layout->ragged &&
                           sheet->rows[layout->header].n_cells + 1 == sheet->rows[first].width;
}

static bool has_values(const ds_layout *layout, size_t column)
{
    for (size_t row = 0; row < layout->sheet.n_rows; row++)
        if (layout->sample_of[row] >= 0 && *ds_sheet_cell(&layout->sheet, row, column))
            return true;
    return false;
}

/* An EIGENSOFT .ind file has the sex between the ID and the population. */
static bool holds_sexes(const ds_layout *layout, size_t column)
{
    for (size_t row = 0; row < layout->sheet.n_rows; row++) {
        const char *cell = ds_sheet_cell(&layout->sheet, row, column);
        if (layout->sample_of[row] >= 0 && (strlen(cell) != 1 || !strchr("MFU", cell[0])))
            return false;
    }
    return has_values(layout, column + 1);
}

static bool is_fam(const ds_layout *layout)
{
    const ds_sheet *sheet = &layout->sheet;
    bool fits = layout->header == DS_ABSENT && layout->id_column == 1 &&
                (sheet->width == 5 || sheet->width == 6);
    bool has_founder = false;
    for (size_t row = 0; fits && row < sheet->n_rows; row++) {
        const char *sex = ds_sheet_cell(sheet, row, 4);
        fits = strcmp(sex, "-9") == 0 || ds_is_missing_value(sex) ||
               (strlen(sex) == 1 && strchr("012MF", *sex));
        has_founder |= strcmp(ds_sheet_cell(sheet, row, 2), "0") == 0 &&
                       strcmp(ds_sheet_cell(sheet, row, 3), "0") == 0;
    }
    return fits && has_founder;
}

static bool heads_pedigree(const char *heading)
{
    static const char *const stems[] = {"sex", "gender", "pat", "mat", "father", "mother", "sid"};
    return rank_heading(heading, stems, DS_COUNT(stems)) != DS_ABSENT;
}

/* One that heads a column as populations is a table like any other. */
static bool is_psam(const ds_layout *layout)
{
    const char *first = ds_layout_heading(layout, 0);
    bool has_sex = false;
    for (size_t column = 0; column < layout->sheet.width; column++) {
        has_sex |= strcmp(ds_layout_heading(layout, column), "SEX") == 0;
        if (ds_heads_populations(ds_layout_heading(layout, column)))
            return false;
    }
    return has_sex && (strcmp(first, "#FID") == 0 || strcmp(first, "#IID") == 0);
}

/* The first column past the pedigree that has more than phenotypes, or DS_ABSENT. */
static size_t find_names(const ds_layout *layout)
{
    enum { FAM_PHENOTYPE = 5 };
    const ds_sheet *sheet = &layout->sheet;
    const size_t first = layout->header == DS_ABSENT ? FAM_PHENOTYPE : layout->id_column + 1;
    for (size_t column = first; column < ds_min(sheet->width, DS_MAX_SHEET_COLUMNS); column++) {
        if (heads_pedigree(ds_layout_heading(layout, column)))
            continue;
        for (size_t row = layout->first_row; row < sheet->n_rows; row++)
            if (!ds_is_phenotype(ds_sheet_cell(sheet, row, column)))
                return column;
    }
    return DS_ABSENT;
}

/* Names come first, as when the file is read with its genotypes. Families that are asked for need
 * only average two samples. Returns false without memory. */
static bool find_plink_column(ds_layout *layout)
{
    const ds_sheet *sheet = &layout->sheet;
    layout->pop_column = find_names(layout);
    if (layout->pop_column != DS_ABSENT || layout->id_column == 0)
        return true;
    ds_names families = {0};
    bool complete = true;
    for (size_t row = layout->first_row; complete && row < sheet->n_rows; row++) {
        const char *family = ds_sheet_cell(sheet, row, 0);
        complete = strcmp(family, "0") == 0 || ds_names_add(&families, family) >= 0;
    }
    if (families.n > 0 && families.n <= ds_ceil_div(sheet->n_rows - layout->first_row, 2))
        layout->pop_column = 0;
    ds_names_free(&families);
    return complete;
}

static size_t find_pop_column(const ds_layout *layout)
{
    const size_t width = ds_min(layout->sheet.width, DS_MAX_SHEET_COLUMNS), id = layout->id_column;
    size_t found = DS_ABSENT, best = DS_ABSENT;
    for (size_t column = 0; column < width; column++) {
        const size_t rank = rank_as_populations(ds_layout_heading(layout, column));
        if (column != id && rank < best) {
            best = rank;
            found = column;
        }
    }
    for (size_t column = id + 1; found == DS_ABSENT && column < width; column++)
        if (has_values(layout, column) && !holds_sexes(layout, column) &&
            !(heads_pedigree(ds_layout_heading(layout, column)) && has_values(layout, column + 1)))
            found = column;
    for (size_t column = id; found == DS_ABSENT && column-- > 0;)
        if (has_values(layout, column))
            found = column;
    return found;
}

bool ds_layout_init(ds_layout *layout, const char *text, const ds_samples *samples)
{
    *layout = (ds_layout){0};
    bool *seen = ds_alloc(samples->n, sizeof *seen);
    const bool complete = seen && find_separator(layout, text, &samples->ids, seen);
    free(seen);
    if (!complete || !layout->n_matched)
        return complete;
    find_header(layout);
    layout->is_pedigree = is_fam(layout) || is_psam(layout);
    if (layout->is_pedigree)
        return find_plink_column(layout);
    layout->pop_column = find_pop_column(layout);
    return true;
}

const char *ds_layout_heading(const ds_layout *layout, size_t column)
{
    if (layout->header == DS_ABSENT || column < layout->header_shift)
        return "";
    return ds_sheet_cell(&layout->sheet, layout->header, column - layout->header_shift);
}

void ds_layout_free(ds_layout *layout)
{
    ds_sheet_free(&layout->sheet);
    free(layout->sample_of);
    *layout = (ds_layout){0};
}
