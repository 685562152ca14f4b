#include "core/io/labels.h"

#include "core/io/builder.h"
#include "core/io/examples.h"
#include "core/io/layout.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const ds_sample_table *table;
    ds_dataset *data;
    ds_layout layout;
    size_t *row_of;      /* by sample, or DS_ABSENT */
    const char **values; /* scratch, by sample */
} labelling;

static const char *value_at(const ds_sheet *sheet, size_t row, size_t column)
{
    const char *cell = row == DS_ABSENT ? "" : ds_sheet_cell(sheet, row, column);
    return ds_is_missing_value(cell) ? "" : cell;
}

static void read_values(const labelling *job, size_t column)
{
    for (size_t i = 0; i < job->data->samples.n; i++)
        job->values[i] = value_at(&job->layout.sheet, job->row_of[i], column);
}

/* Where commas could separate thousands, "1,234" alone does not make a comma `certain`. */
static bool parse_numbers(const char *const *values, size_t n, char point, bool certain,
                          double *numbers)
{
    for (size_t i = 0; i < n; i++) {
        const char *value = values[i], *comma = strchr(value, ',');
        numbers[i] = NAN;
        if (*value && !ds_parse_number(value, point, &numbers[i]))
            return false;
        certain |= comma && strlen(comma + 1) != 3;
    }
    return certain;
}

bool ds_add_column(ds_samples *samples, const char *name, const char *const *values,
                   bool decimal_commas)
{
    const size_t n = samples->n;
    size_t n_blank = 0, capacity = samples->n_columns;
    while (n_blank < n && !*values[n_blank])
        n_blank++;
    if (n_blank == n)
        return true;
    if (!ds_reserve(&samples->columns, &capacity, samples->n_columns + 1, sizeof(ds_column)))
        return false;
    ds_column *column = &samples->columns[samples->n_columns++];
    *column = (ds_column){.name = strdup(name), .numbers = ds_alloc(n, sizeof(double))};
    if (!column->name || !column->numbers || !ds_factor_init(&column->values, values, n))
        return false;
    if (!parse_numbers(values, n, '.', true, column->numbers) &&
        !parse_numbers(values, n, ',', decimal_commas, column->numbers)) {
        free(column->numbers);
        column->numbers = NULL;
    }
    return true;
}

static bool add_column(const labelling *job, size_t index)
{
    char numbered[32];
    snprintf(numbered, sizeof numbered, "column %zu", index + 1);
    const char *heading = ds_layout_heading(&job->layout, index);
    read_values(job, index);
    return ds_add_column(&job->data->samples, *heading ? heading : numbered, job->values,
                         job->layout.sheet.separator == ';');
}

/* Drops those of the genotype file's columns that the table has too. */
static void drop_replaced_columns(ds_samples *samples, size_t n_from_genotypes)
{
    size_t n = 0;
    for (size_t c = 0; c < samples->n_columns; c++) {
        ds_column *column = &samples->columns[c];
        bool replaced = false;
        for (size_t later = n_from_genotypes; c < n_from_genotypes && later < samples->n_columns;
             later++)
            replaced |= strcmp(samples->columns[later].name, column->name) == 0;
        if (replaced) {
            free(column->name);
            free(column->numbers);
            ds_factor_free(&column->values);
        } else {
            samples->columns[n++] = *column;
        }
    }
    samples->n_columns = n;
}

/* Any Latin letter with an accent becomes '*', whether it is one character or two. */
static void fold_name(const char *name, ds_text *key)
{
    const char *end = name + strlen(name);
    end -= end > name && end[-1] == '.';
    ds_text_clear(key);
    ds_text_append(key, "", 0);
    uint32_t code;
    for (size_t size; name < end && (size = ds_utf8_decode(name, (size_t)(end - name), &code));
         name += size) {
        const bool is_mark = code >= 0x300 && code < 0x370;
        key->length -= is_mark && key->length;
        if (is_mark || (code >= 0xc0 && code < 0x250) || (code >= 0x1e00 && code < 0x1f00))
            code = '*';
        else if (code >= 0xff01 && code <= 0xff5e) /* full-width ASCII */
            code -= 0xff01 - '!';
        const char ascii = (char)(code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code);
        ds_text_append(key, code < 0x80 ? &ascii : name, code < 0x80 ? 1 : size);
    }
}

/* Names that fold alike are probably slips, but only the user knows. */
static bool note_lookalikes(ds_dataset *data)
{
    const ds_names *names = &data->samples.pops.levels;
    ds_names keys = {0};
    ds_text key = {0};
    ds_examples alike = {0};
    bool complete = true;
    for (size_t p = 0; complete && p < names->n; p++) {
        fold_name(names->at[p], &key);
        const size_t n_before = keys.n;
        complete = !key.failed && ds_names_add(&keys, key.bytes) >= 0;
        if (keys.n == n_before)
            ds_add_example(&alike, names->at[p]);
    }
    ds_note_examples(data, "Warning: populations spelled almost like another, yet kept apart",
                     &alike);
    ds_names_free(&keys);
    ds_text_free(&key);
    return complete;
}

static ds_status set_populations(const labelling *job, size_t column, ds_task *task)
{
    ds_samples *samples = &job->data->samples;
    ds_factor_free(&samples->pops);
    read_values(job, column);
    if (!ds_factor_init(&samples->pops, job->values, samples->n) || !note_lookalikes(job->data))
        return ds_no_memory(task, "labels");
    return DS_OK;
}

void ds_note_unlabelled(ds_dataset *data, const bool *listed, const bool *kept)
{
    const ds_samples *samples = &data->samples;
    ds_examples absent = {0}, blank = {0};
    for (size_t i = 0; i < samples->n; i++)
        if (kept[i] && samples->pops.of[i] == DS_NO_LEVEL)
            ds_add_example(listed[i] ? &blank : &absent, samples->ids.at[i]);
    ds_note_examples(data, "Samples not in the sample table, kept without a population", &absent);
    ds_note_examples(data, "Samples whose population is blank or NA, kept without one", &blank);
}

/* An unquoted separator inside a name would shift or cut the population. */
static ds_status check_widths(const labelling *job, ds_task *task)
{
    const ds_layout *layout = &job->layout;
    const ds_sheet *sheet = &layout->sheet;
    const bool headed = layout->header != DS_ABSENT, blanks = sheet->separator == DS_BLANKS;
    size_t expected = headed ? sheet->rows[layout->header].n_cells + layout->header_shift : 0;
    if (sheet->separator == '\t' || (!headed && !blanks))
        return DS_OK;
    for (size_t row = 0; row < sheet->n_rows; row++) {
        const size_t width = sheet->rows[row].width;
        if (layout->sample_of[row] < 0 || width < 2)
            continue;
        expected = expected ? expected : width;
        if (width > expected || (!headed && width < expected))
            return ds_bad_line(task, job->table->path, sheet->rows[row].line,
                               "found %zu cells where %s has %zu. Put quotes around names that "
                               "hold '%c', or separate the columns with tabs",
                               width, headed ? "the header" : "the first row", expected,
                               sheet->separator);
    }
    return DS_OK;
}

static ds_status assign_rows(const labelling *job, ds_task *task)
{
    const ds_layout *layout = &job->layout;
    const ds_sheet *sheet = &layout->sheet;
    for (size_t row = 0; row < sheet->n_rows; row++) {
        const int32_t sample = layout->sample_of[row];
        if (sample < 0)
            continue;
        const size_t earlier = job->row_of[sample];
        const char *was = value_at(sheet, earlier, layout->pop_column);
        const char *is = value_at(sheet, row, layout->pop_column);
        if (*was && *is && strcmp(was, is) != 0)
            return ds_bad_line(task, job->table->path, sheet->rows[row].line,
                               "sample '%.200s' is listed twice, in conflict: as '%.80s' here and "
                               "as '%.80s' on line %llu",
                               job->data->samples.ids.at[sample], is, was,
                               (unsigned long long)sheet->rows[earlier].line);
        job->row_of[sample] = *was ? earlier : row;
    }
    return DS_OK;
}

static void note_matches(const labelling *job)
{
    const ds_layout *layout = &job->layout;
    const char *heading = ds_layout_heading(layout, layout->pop_column);
    ds_text_printf(&job->data->notes, "The sample table matches %s of %s samples",
                   ds_count(layout->n_matched).text, ds_count(job->data->samples.n).text);
    if (layout->pop_column == DS_ABSENT)
        ds_dataset_note(
            job->data, " but names no populations%s.",
            layout->is_pedigree
                ? ": its families do not group the samples, and its phenotypes are not names"
                : "");
    else if (*heading)
        ds_dataset_note(job->data, "; populations come from its column '%.80s'.", heading);
    else
        ds_dataset_note(job->data, "; populations come from its column %zu.",
                        layout->pop_column + 1);
    ds_examples strays = {0};
    for (size_t row = layout->first_row; row < layout->sheet.n_rows; row++) {
        const char *id = ds_sheet_cell(&layout->sheet, row, layout->id_column);
        if (layout->sample_of[row] < 0 && *id && !layout->sheet.rows[row].commented)
            ds_add_example(&strays, id);
    }
    if (!job->table->shared)
        ds_note_examples(job->data, "Rows of the sample table that match no sample", &strays);
}

static ds_status read_table(const labelling *job, ds_task *task)
{
    const ds_layout *layout = &job->layout;
    ds_samples *samples = &job->data->samples;
    DS_TRY(check_widths(job, task));
    DS_TRY(assign_rows(job, task));
    note_matches(job);
    if (layout->pop_column != DS_ABSENT)
        DS_TRY(set_populations(job, layout->pop_column, task));
    const size_t n_before = samples->n_columns;
    bool complete = true;
    for (size_t column = 0; complete && column < layout->sheet.width; column++)
        if (column != layout->id_column && column != layout->pop_column)
            complete = add_column(job, column);
    if (complete)
        drop_replaced_columns(samples, n_before);
    return complete ? DS_OK : ds_no_memory(task, "the sample table");
}

static ds_status refuse_strangers(const labelling *job, ds_task *task)
{
    const ds_sheet *sheet = &job->layout.sheet;
    const ds_samples *samples = &job->data->samples;
    ds_examples theirs = {0}, ours = {0};
    for (size_t row = sheet->n_rows > 1; row < sheet->n_rows; row++)
        ds_add_example(&theirs, ds_sheet_cell(sheet, row, 0));
    for (size_t i = 0; i < samples->n; i++)
        ds_add_example(&ours, samples->ids.at[i]);
    return ds_bad_file(
        task, job->table->path,
        "none of its rows matches a sample ID. It has %s where the genotypes have %s", theirs.text,
        ours.text);
}

/* With no IDs to go by, make sure that this is a list of populations and not a table of other
 * samples: populations repeat, and IDs do not. */
static ds_status check_list(const labelling *job, ds_task *task)
{
    const ds_sheet *sheet = &job->layout.sheet;
    ds_names distinct = {0};
    size_t n_ids = 0, n_split = 0, n_gapped = 0;
    bool complete = true;
    for (size_t row = 0; complete && row < sheet->n_rows; row++) {
        const char *cell = ds_sheet_cell(sheet, row, 0);
        complete = ds_names_add(&distinct, cell) >= 0;
        n_ids += ds_names_find(&job->data->samples.ids, cell) >= 0;
        n_split += strpbrk(cell, " ,;|") != NULL;
        n_gapped += cell[0] == ',' || cell[0] == ';';
    }
    const bool repeats = 4 * distinct.n <= 3 * sheet->n_rows;
    ds_names_free(&distinct);
    if (!complete)
        return ds_no_memory(task, "labels");
    if (!repeats && 2 * n_ids > sheet->n_rows)
        return ds_bad_file(task, job->table->path,
                           "it lists sample IDs but no populations beside them");
    if (sheet->width > 1 || 2 * n_gapped > sheet->n_rows ||
        (!repeats && 2 * n_split > sheet->n_rows))
        return refuse_strangers(job, task);
    return DS_OK;
}

static ds_status read_list(const labelling *job, ds_task *task)
{
    const ds_sheet *sheet = &job->layout.sheet;
    const size_t n_samples = job->data->samples.n;
    DS_TRY(check_list(job, task));
    size_t n = 0;
    for (size_t row = 0; row < sheet->n_rows; row++) {
        if (sheet->rows[row].commented ||
            (n == 0 && ds_heads_populations(ds_sheet_cell(sheet, row, 0))))
            continue;
        if (n < n_samples)
            job->row_of[n] = row;
        n++;
    }
    if (n != n_samples)
        return ds_bad_file(task, job->table->path,
                           "it has %zu labels for %zu samples. With no column of IDs to match, it "
                           "needs a line for each sample, in order",
                           n, n_samples);
    ds_dataset_note(job->data,
                    "The sample table has no IDs: its labels are taken in sample order.");
    return set_populations(job, 0, task);
}

static ds_status label_samples(labelling *job, const char *text, ds_task *task)
{
    const ds_samples *samples = &job->data->samples;
    const ds_sheet *sheet = &job->layout.sheet;
    if (!job->row_of || !job->values || !ds_layout_init(&job->layout, text, samples))
        return ds_no_memory(task, "the sample table");
    if (sheet->open_quote)
        return ds_bad_line(task, job->table->path, sheet->open_quote,
                           "a quotation mark is never closed");
    if (sheet->width > DS_MAX_SHEET_COLUMNS)
        return ds_bad_file(task, job->table->path, "more columns than the limit of %s",
                           ds_count(DS_MAX_SHEET_COLUMNS).text);
    for (size_t i = 0; i < samples->n; i++)
        job->row_of[i] = DS_ABSENT;
    if (job->layout.n_matched)
        return read_table(job, task);
    ds_task trial = {0};
    if (job->table->optional && (!job->table->may_lack_ids || check_list(job, &trial) != DS_OK))
        return DS_OK;
    return job->table->may_lack_ids ? read_list(job, task) : refuse_strangers(job, task);
}

ds_status ds_label_samples(const ds_sample_table *table, ds_dataset *data, bool *listed,
                           ds_task *task)
{
    ds_arena arena = {0};
    labelling job = {.table = table,
                     .data = data,
                     .row_of = DS_NEW(&arena, size_t, data->samples.n),
                     .values = DS_NEW(&arena, const char *, data->samples.n)};
    const ds_status status = label_samples(&job, table->text, task);
    for (size_t i = 0; status == DS_OK && i < data->samples.n; i++)
        listed[i] = job.row_of[i] != DS_ABSENT;
    ds_layout_free(&job.layout);
    ds_arena_free(&arena);
    return status;
}
