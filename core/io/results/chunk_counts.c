/* ChromoPainter's .chunkcounts.out: perhaps a #Cfactor line, a header of donors, and a row for each
 * recipient. */
#include "core/io/results/file.h"

#include <string.h>

static const char TAG[] = "Recipient";
static const double MOST_CHUNKS = 1e15;

static bool recognises(const ds_first_lines *head)
{
    const char *first = head->fields[0][0];
    return strcmp(first, "#Cfactor") == 0 || strcmp(first, TAG) == 0;
}

static ds_status take_header(ds_results_file *file, const ds_input *input, char *line,
                             ds_task *task)
{
    const char *field = ds_next_field(&line, DS_BLANKS);
    const bool tagged = field && strcmp(field, TAG) == 0;
    ds_names distinct = {0};
    ds_status status = DS_OK;
    while (tagged && status == DS_OK && (field = ds_next_field(&line, DS_BLANKS))) {
        status = ds_results_add_text(&file->names, field, task);
        if (ds_names_add(&distinct, field) < 0)
            status = ds_no_memory(task, "results");
        else if (distinct.n < file->names.n)
            status = ds_bad_input(task, input, "donor '%.200s' is listed twice", field);
    }
    ds_names_free(&distinct);
    file->n_cols = file->names.n;
    if (status == DS_OK && file->n_cols < 2)
        return ds_bad_input(task, input, "expected '%s' and the names of two donors or more", TAG);
    return status;
}

static ds_status take_line(ds_results_file *file, const ds_input *input, char *line, ds_task *task)
{
    if (file->n_cols == 0)
        return *line == '#' ? DS_OK : take_header(file, input, line, task);
    const char *id = ds_next_field(&line, DS_BLANKS);
    DS_TRY(ds_results_add_cells(file, input, &line, SIZE_MAX, task));
    DS_TRY(ds_results_end_row(file, input, 0, MOST_CHUNKS, task));
    return ds_results_add_text(&file->ids, id ? id : "", task);
}

static ds_status read_counts(ds_input *input, ds_results_file *file, ds_task *task)
{
    return ds_results_each_line(file, input, take_line, task);
}

const ds_results_format ds_chunk_counts_format = {
    "ChromoPainter chunk counts", DS_HOLDS_CHUNKS, {".chunkcounts.out"}, recognises, read_counts};
