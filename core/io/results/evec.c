/* smartpca's .evec: a line of eigenvalues, then an ID, components and a population on each line. */
#include "core/io/results/file.h"

#include <string.h>

static const char TAG[] = "#eigvals:";
static const double LARGEST_SCORE = 1e9;

static bool recognises(const ds_first_lines *head)
{
    return strcmp(head->fields[0][0], TAG) == 0;
}

/* From PLINK files, smartpca writes IDs as FID:IID, and the phenotype as the population. */
static ds_status take_sample(ds_results_file *file, const ds_input *input, char *line,
                             ds_task *task)
{
    char *id = ds_next_field(&line, DS_BLANKS), *colon = id ? strchr(id, ':') : NULL, *last[2];
    DS_TRY(ds_results_add_cells(file, input, &line, file->n_cols, task));
    DS_TRY(ds_results_end_row(file, input, -LARGEST_SCORE, LARGEST_SCORE, task));
    if (!id || ds_split(&line, DS_BLANKS, last, DS_COUNT(last)) != 1)
        return ds_bad_input(task, input, "expected an ID, %zu components and a population",
                            file->n_cols);
    const bool paired = colon && colon > id && colon[1];
    if (paired)
        *colon = '\0';
    DS_TRY(ds_results_add_text(&file->fids, paired ? id : "", task));
    DS_TRY(ds_results_add_text(&file->ids, paired ? colon + 1 : id, task));
    return ds_results_add_text(&file->pops, strcmp(last[0], "???") == 0 ? "" : last[0], task);
}

static ds_status read_evec(ds_input *input, ds_results_file *file, ds_task *task)
{
    ds_line line;
    DS_TRY(ds_read_line(input, task, &line));
    const char *field = line.text ? ds_next_field(&line.text, DS_BLANKS) : NULL;
    const bool tagged = field && strcmp(field, TAG) == 0;
    while (tagged && (field = ds_next_field(&line.text, DS_BLANKS)))
        DS_TRY(ds_results_add_heading(file, input, field, task));
    if (file->n_heading == 0)
        return ds_bad_input(task, input, "expected '%s' and the eigenvalues", TAG);
    file->n_cols = file->n_heading;
    return ds_results_each_line(file, input, take_sample, task);
}

const ds_results_format ds_evec_format = {
    "smartpca evec", DS_HOLDS_SCORES, {".evec"}, recognises, read_evec};
