/* Who the samples are when there are no genotypes to say. */
#include "core/geno/samples.h"
#include "core/io/join.h"
#include "core/io/layout.h"
#include "core/io/results/results.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool is_one_of(const char *path, const char *const *endings)
{
    while (*endings && !ds_stem_before(path, *endings))
        endings++;
    return *endings != NULL;
}

static size_t count_distinct(const ds_sheet *sheet, size_t column)
{
    ds_names distinct = {0};
    for (size_t row = 0; row < sheet->n_rows; row++)
        if (*ds_sheet_cell(sheet, row, column))
            ds_names_add(&distinct, ds_sheet_cell(sheet, row, column));
    const size_t n = distinct.n;
    ds_names_free(&distinct);
    return n;
}

/* The first column with a value of its own in every row, or the second if a header or the format
 * makes it the IID. */
static size_t find_ids(const ds_sheet *sheet, const char *path)
{
    if (sheet->width < 2)
        return DS_ABSENT;
    size_t column = ds_stem_before(path, ".fam") || strcmp(ds_sheet_cell(sheet, 0, 1), "IID") == 0;
    while (column < ds_min(sheet->width, 3) && count_distinct(sheet, column) < sheet->n_rows)
        column++;
    return column < ds_min(sheet->width, 3) ? column : DS_ABSENT;
}

/* ChromoPainter's: ID, population, and 1 to include the sample or 0. */
static bool is_ids_file(const ds_sheet *sheet)
{
    for (size_t row = 0; row < sheet->n_rows; row++) {
        const char *flag = ds_sheet_cell(sheet, row, 2);
        if (sheet->width != 3 || (strcmp(flag, "0") != 0 && strcmp(flag, "1") != 0))
            return false;
    }
    return true;
}

/* A population may be called "Pop" too, but then it recurs. */
static bool is_header(const ds_sheet *sheet, size_t row, size_t column)
{
    const char *next = ds_sheet_cell(sheet, row, column + 1);
    bool heads_pops = ds_heads_populations(next);
    for (size_t other = row + 1; heads_pops && other < sheet->n_rows; other++)
        heads_pops = strcmp(ds_sheet_cell(sheet, other, column + 1), next) != 0;
    return heads_pops || ds_heads_ids(ds_sheet_cell(sheet, row, column));
}

static ds_status list_samples(ds_results *results, const ds_sheet *sheet, const char *path,
                              ds_results_file *table, bool *in_data_order, ds_task *task)
{
    const size_t column = find_ids(sheet, path);
    const bool has_flags =
        (ds_stem_before(path, ".ids") || ds_results_first(results, DS_HOLDS_CHUNKS)) &&
        is_ids_file(sheet);
    *in_data_order =
        has_flags || is_one_of(path, (const char *const[]){".ids", ".fam", ".ind", ".psam", NULL});
    for (size_t row = 0; column != DS_ABSENT && row < sheet->n_rows; row++) {
        const char *id = ds_sheet_cell(sheet, row, column);
        if (sheet->rows[row].commented || (table->n_rows == 0 && is_header(sheet, row, column)))
            continue;
        DS_TRY(ds_results_add_text(&table->ids, id, task));
        table->n_rows++;
        const bool excluded = *ds_sheet_cell(sheet, row, 2) == '0';
        if (has_flags && (ds_names_add(&results->ids, id) < 0 ||
                          (excluded && ds_names_add(&results->excluded, id) < 0)))
            return ds_no_memory(task, "results");
    }
    return DS_OK;
}

ds_status ds_results_read_roster(ds_results *results, const char *path, ds_results_file *table,
                                 bool *in_data_order, ds_task *task)
{
    struct stat facts;
    *in_data_order = false;
    if (!path || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return DS_OK;
    ds_text text = {0};
    ds_sheet sheet = {0};
    ds_status status = ds_read_sheet_file(path, task, &text);
    const char *separator = "\t;, "; /* the last is DS_BLANKS */
    while (separator[1] && !strchr(ds_text_string(&text), *separator))
        separator++;
    if (status == DS_OK)
        status = ds_sheet_init(&sheet, ds_text_string(&text), *separator)
                     ? list_samples(results, &sheet, path, table, in_data_order, task)
                     : ds_no_memory(task, "the sample table");
    ds_sheet_free(&sheet);
    ds_text_free(&text);
    return status;
}

static const char *entry(const ds_strings *list, size_t row)
{
    return list->n ? ds_strings_at(list, row) : "";
}

/* PLINK's families are populations only if they group the samples. */
static const ds_strings *populations_of(const ds_results_file *file)
{
    ds_names families = {0};
    for (size_t row = 0; file->pops.n == 0 && row < file->fids.n; row++)
        ds_names_add(&families, entry(&file->fids, row));
    const bool grouped = families.n > 1 && 4 * families.n <= file->n_rows;
    ds_names_free(&families);
    return grouped ? &file->fids : &file->pops;
}

typedef struct {
    ds_results *results;
    ds_builder *builder;
    ds_names known; /* IDs that earlier files gave */
    ds_input place; /* for the builder's messages */
} enrolment;

/* The samples of `file` that no earlier one had. A file without IDs numbers them. */
static ds_status enrol(enrolment *job, const ds_results_file *file, ds_task *task)
{
    const ds_strings *pops = populations_of(file);
    const size_t n_known = job->known.n;
    for (size_t row = 0; row < file->n_rows; row++) {
        char number[32];
        snprintf(number, sizeof number, "sample%zu", row + 1);
        const char *id = file->ids.n ? entry(&file->ids, row) : number;
        const int32_t seen = ds_names_add(&job->known, id);
        if (seen < 0)
            return ds_no_memory(task, "samples");
        if ((size_t)seen < n_known || ds_names_find(&job->results->excluded, id) >= 0)
            continue;
        DS_TRY(ds_builder_add_sample(job->builder, &job->place, entry(&file->fids, row), id,
                                     entry(pops, row), task));
    }
    return DS_OK;
}

/* The file whose samples the rows of `bare`, a .Q, stand for. A table that a person made may be in
 * any order, so it comes after the programs' own lists. */
static const ds_results_file *list_for(const ds_results *results, const ds_results_file *bare,
                                       const ds_results_file *table, bool in_data_order)
{
    if (table->n_rows && in_data_order)
        return table;
    for (size_t f = 0; f < results->n_files; f++) {
        const ds_results_file *file = &results->files[f];
        if (file->ids.n == bare->n_rows && file->format->contents != DS_HOLDS_PATHS)
            return file;
    }
    return table->n_rows ? table : bare;
}

static bool has_samples(const ds_results_file *file)
{
    return file->ids.n && file->format->contents != DS_HOLDS_PATHS;
}

/* Whether the table has in full the labels that STRUCTURE cut short. */
static bool completes(const ds_results_file *table, const ds_results_file *file)
{
    bool all = file->format == &ds_structure_run_format && file->ids.n == table->n_rows;
    for (size_t row = 0; all && row < table->n_rows; row++)
        all = ds_structure_label_fits(file, row, entry(&table->ids, row));
    return all;
}

static ds_status enrol_all(enrolment *job, const ds_results_file *table, bool in_data_order,
                           ds_task *task)
{
    ds_results *results = job->results;
    const ds_results_file *bare = NULL;
    for (size_t f = results->n_files; f-- > 0;)
        if (results->files[f].format->contents == DS_HOLDS_Q && results->files[f].ids.n == 0)
            bare = &results->files[f];
    if (bare) {
        const ds_results_file *list = list_for(results, bare, table, in_data_order);
        job->place.path = list->path ? list->path : bare->path;
        if (list != bare)
            ds_text_printf(&results->notes,
                           "The rows of .Q files are taken to be the samples of %s, in order.\n",
                           list == table ? "--pops" : list->name);
        DS_TRY(enrol(job, list, task));
        results->n_listed = job->builder->n_samples;
        if (list == bare)
            return DS_OK;
    }
    for (size_t f = 0; f < results->n_files; f++) {
        if (has_samples(&results->files[f])) {
            job->place.path = job->place.path ? job->place.path : results->files[f].path;
            DS_TRY(enrol(job, completes(table, &results->files[f]) ? table : &results->files[f],
                         task));
        }
    }
    if (job->known.n == 0)
        return ds_bad_file(task, results->files[0].path,
                           "%s alone cannot be shown. Name the .Q or the eigenvectors too",
                           results->files[0].format->name);
    return DS_OK;
}

static ds_status add_samples(ds_results *results, ds_builder *builder, ds_task *task)
{
    enrolment job = {.results = results, .builder = builder};
    ds_results_file table = {0};
    bool in_data_order;
    ds_status status =
        ds_results_read_roster(results, builder->source->pops, &table, &in_data_order, task);
    if (status == DS_OK)
        status = enrol_all(&job, &table, in_data_order, task);
    if (status == DS_OK)
        status = ds_builder_end_samples(builder, &job.place, task);
    ds_results_file_free(&table);
    ds_names_free(&job.known);
    return status;
}

static ds_status select_samples(ds_builder *builder, const char *path, ds_task *task)
{
    ds_dataset *data = builder->data;
    bool *kept = DS_NEW(&builder->arena, bool, data->samples.n);
    uint32_t *places = DS_NEW(&builder->arena, uint32_t, data->samples.n), n = 0;
    if (builder->arena.failed)
        return ds_no_memory(task, "samples");
    memset(data->samples.ploidy, 2, data->samples.n);
    DS_TRY(ds_selection_open(builder->selection, builder->source, task));
    DS_TRY(ds_selection_apply(builder->selection, path, data, kept, task));
    for (uint32_t i = 0; i < data->samples.n; i++)
        if (kept[i])
            places[n++] = i;
    ds_geno_init(&data->geno, n);
    if (n < data->samples.n) {
        builder->roster = data->samples;
        data->samples = (ds_samples){0};
        if (!ds_samples_subset(&builder->roster, places, n, &data->samples))
            return ds_no_memory(task, "samples");
    }
    return ds_selection_finish(builder->selection, data, task);
}

static ds_status name_data(const ds_results *results, ds_dataset *data, ds_task *task)
{
    const char *path = results->first, *end = path + strlen(path);
    while (end > path + 1 && end[-1] == '/')
        end--;
    const char *slash = memrchr(path, '/', (size_t)(end - path)), *name = slash ? slash + 1 : path;
    ds_dataset_set_format(data, results->files[0].format->name);
    data->name = strndup(name, (size_t)(end - name));
    return data->name ? DS_OK : ds_no_memory(task, "the data set");
}

ds_status ds_results_load_samples(ds_results *results, const ds_source *source, ds_task *task,
                                  ds_dataset **out)
{
    if (source->n_merged)
        return ds_fail(task, DS_EUSAGE,
                       "--merge needs genotypes to merge with, and %s holds results",
                       results->first);
    if (!(*out = ds_alloc(1, sizeof **out)))
        return ds_no_memory(task, "the data set");
    DS_TRY(name_data(results, *out, task));
    ds_selection selection = {0};
    ds_builder builder = {.source = source, .data = *out, .selection = &selection};
    ds_status status = add_samples(results, &builder, task);
    if (status == DS_OK)
        status = select_samples(&builder, results->first, task);
    ds_builder_free(&builder);
    ds_selection_free(&selection);
    return status;
}
