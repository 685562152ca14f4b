#include "core/io/name_list.h"

#include "core/base/alloc.h"
#include "core/base/slips.h"
#include "core/io/examples.h"
#include "core/io/layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KNOWN = 100000, PAIR_SIZE = 512 };

/* How a row of several cells names a sample, in order of preference. */
typedef enum { FAMILY_AND_ID, SECOND_CELL, FIRST_CELL } row_form;

/* One way to cut up the list. */
typedef struct {
    const ds_samples *samples;
    ds_sheet sheet;
    row_form form;
    size_t n_samples, n_pops, n_either; /* rows that name only the one, only the other, or both */
} reading;

typedef struct {
    int32_t sample, pop; /* -1 for none */
} meaning;

static int32_t find_pair(const ds_samples *samples, const char *fid, const char *iid)
{
    const int32_t sample = ds_names_find(&samples->ids, iid);
    if (sample >= 0 && samples->fids.n &&
        strcmp(ds_strings_at(&samples->fids, (size_t)sample), fid) == 0)
        return sample;
    char pair[PAIR_SIZE];
    const int length = snprintf(pair, sizeof pair, "%s_%s", fid, iid);
    return length < PAIR_SIZE ? ds_names_find(&samples->ids, pair) : -1;
}

static meaning meaning_of(const reading *way, size_t row)
{
    const ds_samples *samples = way->samples;
    const char *first = ds_sheet_cell(&way->sheet, row, 0);
    const char *second = ds_sheet_cell(&way->sheet, row, 1);
    if (way->sheet.rows[row].commented && first[0] != '#')
        return (meaning){-1, -1};
    if (way->sheet.rows[row].width == 1)
        return (meaning){ds_names_find(&samples->ids, first),
                         ds_names_find(&samples->pops.levels, first)};
    if (way->sheet.rows[row].commented && way->form == SECOND_CELL)
        return (meaning){-1, -1};
    if (way->form == FAMILY_AND_ID)
        return (meaning){find_pair(samples, first, second), -1};
    return (meaning){ds_names_find(&samples->ids, way->form == FIRST_CELL ? first : second), -1};
}

static size_t n_matching(const reading *way)
{
    return way->n_samples + way->n_pops + way->n_either;
}

static reading count_rows(reading way, row_form form)
{
    way.form = form;
    for (size_t row = 0; row < way.sheet.n_rows; row++) {
        const meaning found = meaning_of(&way, row);
        way.n_samples += found.sample >= 0 && found.pop < 0;
        way.n_pops += found.sample < 0 && found.pop >= 0;
        way.n_either += found.sample >= 0 && found.pop >= 0;
    }
    return way;
}

/* Families that match are meant: ignoring them would name more samples, but the wrong ones. */
static reading choose_form(reading way)
{
    const reading pairs = count_rows(way, FAMILY_AND_ID);
    for (size_t row = 0; row < way.sheet.n_rows; row++)
        if (way.sheet.rows[row].width > 1 && meaning_of(&pairs, row).sample >= 0)
            return pairs;
    const reading second = count_rows(way, SECOND_CELL), first = count_rows(way, FIRST_CELL);
    return n_matching(&first) > n_matching(&second) ? first : second;
}

static bool choose_reading(const char *text, const ds_samples *samples, reading *best)
{
    static const char separators[] = {'\t', ';', ',', DS_BLANKS};
    bool complete = true;
    for (size_t s = 0; complete && s < DS_COUNT(separators); s++) {
        if (s > 0 && !strchr(text, separators[s]))
            continue;
        reading tried = {.samples = samples};
        if ((complete = ds_sheet_init(&tried.sheet, text, separators[s])))
            tried = choose_form(tried);
        const bool better = s == 0 || n_matching(&tried) > n_matching(best);
        ds_sheet_free(better ? &best->sheet : &tried.sheet);
        if (better)
            *best = tried;
    }
    return complete;
}

static bool is_whole_population(const ds_samples *samples, meaning found)
{
    for (size_t i = 0; i < samples->n; i++)
        if ((samples->pops.of[i] == found.pop) != (i == (size_t)found.sample))
            return false;
    return true;
}

/* A name of both a sample and a population is of the same kind as the list's other names. */
static ds_status mark_rows(const reading *way, const char *path, bool *named, bool *pop_named,
                           ds_task *task)
{
    const bool of_one_kind = (way->n_samples > 0) != (way->n_pops > 0);
    for (size_t row = 0; row < way->sheet.n_rows; row++) {
        const meaning found = meaning_of(way, row);
        const bool either = found.sample >= 0 && found.pop >= 0;
        if (either && !of_one_kind && !is_whole_population(way->samples, found))
            return ds_bad_line(task, path, way->sheet.rows[row].line,
                               "'%.80s' is both a sample and a population. List samples only",
                               ds_sheet_cell(&way->sheet, row, 0));
        if (found.pop >= 0 && (!either || way->n_samples == 0))
            pop_named[found.pop] = true;
        else if (found.sample >= 0)
            named[found.sample] = true;
    }
    return DS_OK;
}

static bool is_heading(const ds_sheet *sheet, size_t row)
{
    const char *cell = ds_sheet_cell(sheet, row, 0);
    return row == 0 &&
           (ds_heads_ids(cell) || ds_heads_populations(cell) || strncmp(cell, "FID", 3) == 0);
}

static void spell_entry(const ds_sheet *sheet, size_t row, ds_text *entry)
{
    ds_text_clear(entry);
    for (size_t column = 0; column < sheet->rows[row].width; column++)
        ds_text_printf(entry, "%s%s", column ? " " : "", ds_sheet_cell(sheet, row, column));
}

static bool add_known(ds_names *known, const ds_names *names)
{
    for (size_t i = 0; i < ds_min(names->n, MOST_KNOWN); i++)
        if (ds_names_add(known, names->at[i]) < 0)
            return false;
    return true;
}

/* Entries are told apart by line, since each file may cut the list differently. */
static bool track_misses(ds_name_list *list, const reading *way)
{
    ds_text entry = {0};
    bool complete = true;
    for (size_t row = 0; complete && row < way->sheet.n_rows; row++) {
        const ds_row *at = &way->sheet.rows[row];
        const meaning found = meaning_of(way, row);
        list->matched[at->line] |= found.sample >= 0 || found.pop >= 0;
        if (list->matched[at->line] || at->commented || is_heading(&way->sheet, row))
            continue;
        spell_entry(&way->sheet, row, &entry);
        complete = !entry.failed && ds_strings_add(&list->missed, entry.bytes, entry.length);
    }
    ds_text_free(&entry);
    return complete &&
           (list->missed.n == 0 || (add_known(&list->known, &way->samples->pops.levels) &&
                                    add_known(&list->known, &way->samples->ids)));
}

static ds_status start_matching(ds_name_list *list, const char *path, ds_task *task)
{
    list->path = path;
    list->matched = ds_alloc(list->text.length + 2, sizeof *list->matched);
    return list->matched && !list->text.failed ? DS_OK : ds_no_memory(task, "a list of samples");
}

ds_status ds_name_list_read(ds_name_list *list, const char *path, ds_task *task)
{
    DS_TRY(ds_read_sheet_file(path, task, &list->text));
    return start_matching(list, path, task);
}

ds_status ds_name_list_split(ds_name_list *list, const char *origin, const char *names,
                             ds_task *task)
{
    for (const char *at = names; *at; at++)
        ds_text_append(&list->text, *at == ',' ? "\n" : at, 1);
    return start_matching(list, origin, task);
}

ds_status ds_name_list_match(ds_name_list *list, const ds_samples *samples, bool *named, size_t *n,
                             ds_task *task)
{
    reading way = {0};
    bool *pop_named = ds_alloc(samples->pops.levels.n, sizeof *pop_named);
    memset(named, 0, samples->n * sizeof *named);
    ds_strings_free(&list->missed);
    ds_status status;
    if (!pop_named || !choose_reading(ds_text_string(&list->text), samples, &way) ||
        !track_misses(list, &way))
        status = ds_no_memory(task, "a list of samples");
    else if (way.sheet.open_quote)
        status =
            ds_bad_line(task, list->path, way.sheet.open_quote, "a quotation mark is never closed");
    else
        status = mark_rows(&way, list->path, named, pop_named, task);
    *n = 0;
    for (size_t i = 0; status == DS_OK && i < samples->n; i++) {
        named[i] |= samples->pops.of[i] != DS_NO_LEVEL && pop_named[samples->pops.of[i]];
        *n += named[i];
    }
    list->n_named += *n;
    free(pop_named);
    ds_sheet_free(&way.sheet);
    return status;
}

static const char *nearest(const ds_names *known, const char *typed)
{
    const char *best = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < known->n; i++) {
        const size_t slips = ds_slips(known->at[i], typed);
        best = slips < least ? known->at[i] : best;
        least = ds_min(least, slips);
    }
    return best;
}

ds_examples ds_name_list_misses(const ds_name_list *list)
{
    ds_examples misses = {0};
    for (size_t i = 0; i < list->missed.n; i++) {
        const char *entry = ds_strings_at(&list->missed, i);
        ds_add_slip(&misses, entry, i < DS_N_EXAMPLES ? nearest(&list->known, entry) : NULL);
    }
    return misses;
}

void ds_name_list_free(ds_name_list *list)
{
    ds_text_free(&list->text);
    free(list->matched);
    ds_strings_free(&list->missed);
    ds_names_free(&list->known);
}
