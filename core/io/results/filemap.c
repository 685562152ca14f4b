/* pong's file map: a run's ID, its K and the path of its .Q, with tabs between. */
#include "core/io/results/file.h"

#include <string.h>

static bool recognises(const ds_first_lines *head)
{
    size_t line = 0;
    while (line + 1 < head->n_lines && head->fields[line][0][0] == '#')
        line++;
    const size_t n = head->n_fields[line];
    if (n < 3 || !strchr(head->text, '\t'))
        return false;
    const char *k = head->fields[line][1], *path = head->fields[line][n - 1];
    double number;
    return strlen(k) <= 2 && strspn(k, "0123456789") == strlen(k) &&
           (ds_stem_before(path, "Q") || ds_stem_before(path, "_f") ||
            (n == 3 && strpbrk(path, "./") && !ds_parse_number(path, '.', &number))) &&
           (n == 3 || strlen(path) > 2);
}

static ds_status take_run(ds_results_file *file, const ds_input *input, char *line, ds_task *task)
{
    char *fields[4];
    line = ds_trim(line);
    if (*line == '#' || !*line)
        return DS_OK;
    if (ds_split(&line, '\t', fields, DS_COUNT(fields)) != 3)
        return ds_bad_input(task, input, "expected a run's ID, K and path, with tabs between");
    DS_TRY(ds_results_add_text(&file->ids, ds_trim(fields[0]), task));
    DS_TRY(ds_results_add_text(&file->names, ds_trim(fields[2]), task));
    DS_TRY(ds_results_add_cells(file, input, &fields[1], 1, task));
    return ds_results_end_row(file, input, 1, DS_MAX_IMPORTED_K, task);
}

static ds_status read_map(ds_input *input, ds_results_file *file, ds_task *task)
{
    return ds_results_each_line(file, input, take_run, task);
}

const ds_results_format ds_filemap_format = {
    "pong file map", DS_HOLDS_PATHS, {"filemap"}, recognises, read_map};
