#include "core/io/results/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void ds_results_file_free(ds_results_file *file)
{
    free(file->path);
    free(file->name);
    free(file->cells);
    free(file->lines);
    free(file->heading);
    ds_strings_free(&file->ids);
    ds_strings_free(&file->fids);
    ds_strings_free(&file->pops);
    ds_strings_free(&file->names);
    *file = (ds_results_file){0};
}

size_t ds_stem_before(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    const bool packed = dot && (strcmp(dot, ".gz") == 0 || strcmp(dot, ".zst") == 0);
    const size_t length = packed ? (size_t)(dot - path) : strlen(path), tail = strlen(ending);
    return length > tail && strncasecmp(path + length - tail, ending, tail) == 0 ? length - tail
                                                                                 : 0;
}

ds_status ds_results_add_text(ds_strings *list, const char *text, ds_task *task)
{
    return ds_strings_add(list, text, strlen(text)) ? DS_OK : ds_no_memory(task, "results");
}

static ds_status append_number(const ds_input *input, const char *text, double **numbers, size_t *n,
                               size_t *capacity, ds_task *task)
{
    double value = NAN;
    if (!ds_parse_number(text, '.', &value)) {
        if (!ds_is_missing_value(text) && strcasecmp(text + (*text == '-'), "nan") != 0)
            return ds_bad_input(task, input, "found '%.80s' where a number should be", text);
        value = NAN;
    }
    if (!ds_reserve(numbers, capacity, *n + 1, sizeof value))
        return ds_no_memory(task, "results");
    (*numbers)[(*n)++] = value;
    return DS_OK;
}

ds_status ds_results_add_heading(ds_results_file *file, const ds_input *input, const char *number,
                                 ds_task *task)
{
    return append_number(input, number, &file->heading, &file->n_heading, &file->heading_capacity,
                         task);
}

ds_status ds_results_add_cells(ds_results_file *file, const ds_input *input, char **rest,
                               size_t most, ds_task *task)
{
    for (const char *field; most-- > 0 && (field = ds_next_field(rest, DS_BLANKS));)
        DS_TRY(
            append_number(input, field, &file->cells, &file->n_cells, &file->cell_capacity, task));
    return DS_OK;
}

ds_status ds_results_end_row(ds_results_file *file, const ds_input *input, double low, double high,
                             ds_task *task)
{
    const size_t first = file->n_rows * file->n_cols, n = file->n_cells - first;
    if (n == 0)
        return ds_bad_input(task, input, "the row has no numbers");
    if (file->n_cols && n != file->n_cols)
        return ds_bad_input(task, input, "found %zu numbers where %zu were expected%s", n,
                            file->n_cols, n < file->n_cols ? ". Is the file truncated?" : "");
    double *row = file->cells + first;
    bool unknown = false;
    for (size_t c = 0; c < n; c++) {
        if (row[c] < low || row[c] > high)
            return ds_bad_input(task, input, "%g is out of range: values go from %g to %g", row[c],
                                low, high);
        unknown |= isnan(row[c]);
    }
    for (size_t c = 0; unknown && c < n; c++)
        row[c] = NAN;
    if (!ds_reserve(&file->lines, &file->line_capacity, file->n_rows + 1, sizeof *file->lines))
        return ds_no_memory(task, "results");
    file->n_cols = n;
    file->lines[file->n_rows++] = input->line;
    return DS_OK;
}

ds_status ds_results_each_line(ds_results_file *file, ds_input *input, ds_results_line_fn *take,
                               ds_task *task)
{
    for (ds_line line;;) {
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return DS_OK;
        DS_TRY(take(file, input, line.text, task));
    }
}
