/* PLINK's .eigenvec, with PLINK 2's header or without, and lists of eigenvalues. */
#include "core/io/results/file.h"

#include <math.h>
#include <string.h>

static const double LARGEST = 1e9;

static bool begins_header(const char *field)
{
    return strcmp(field, "#FID") == 0 || strcmp(field, "FID") == 0 || strcmp(field, "#IID") == 0;
}

/* Without a header: two IDs, then parts of unit vectors, of which some are negative fractions. */
static bool recognises(const ds_first_lines *head)
{
    for (size_t c = 1; begins_header(head->fields[0][0]) && c < ds_min(head->n_fields[0], 4); c++)
        if (strcmp(head->fields[0][c], "PC1") == 0)
            return true;
    bool negative = false;
    for (size_t line = 0; line < head->n_lines; line++) {
        for (size_t c = 2; c < head->n_fields[line]; c++) {
            double value;
            if (!ds_parse_number(head->fields[line][c], '.', &value) || fabs(value) > 1)
                return false;
            negative |= value < 0 && value > -1;
        }
    }
    return negative;
}

typedef struct {
    size_t n_ids; /* the columns before the components */
    bool has_fid;
} layout;

static ds_status take_header(ds_results_file *file, const ds_input *input, char *line, layout *form,
                             ds_task *task)
{
    *form = (layout){.has_fid = strncmp(line, "#IID", 4) != 0};
    for (const char *field; (field = ds_next_field(&line, DS_BLANKS));)
        ++*(file->n_cols || strcmp(field, "PC1") == 0 ? &file->n_cols : &form->n_ids);
    if (file->n_cols == 0 || form->n_ids > 3 || form->n_ids < 1 + (size_t)form->has_fid)
        return ds_bad_input(task, input, "expected a header of FID, IID, PC1, PC2 and so on");
    return DS_OK;
}

static ds_status take_sample(ds_results_file *file, const ds_input *input, char *line, layout form,
                             ds_task *task)
{
    char *ids[3];
    if (ds_split(&line, DS_BLANKS, ids, form.n_ids) != form.n_ids)
        return ds_bad_input(task, input, "expected a sample's IDs and components");
    DS_TRY(ds_results_add_cells(file, input, &line, SIZE_MAX, task));
    DS_TRY(ds_results_end_row(file, input, -LARGEST, LARGEST, task));
    if (form.has_fid)
        DS_TRY(ds_results_add_text(&file->fids, ids[0], task));
    return ds_results_add_text(&file->ids, ids[form.has_fid], task);
}

static ds_status read_vectors(ds_input *input, ds_results_file *file, ds_task *task)
{
    layout form = {2, true};
    for (bool first = true;; first = false) {
        ds_line line;
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return DS_OK;
        if (first && (line.text[0] == '#' || strstr(line.text, "PC1") != NULL) &&
            strstr(line.text, "IID") != NULL)
            DS_TRY(take_header(file, input, line.text, &form, task));
        else
            DS_TRY(take_sample(file, input, line.text, form, task));
    }
}

/* One falling column that begins above 1. */
static bool recognises_values(const ds_first_lines *head)
{
    double before = INFINITY, value;
    for (size_t line = 0; line < head->n_lines; line++) {
        if (head->n_fields[line] != 1 || !ds_parse_number(head->fields[line][0], '.', &value) ||
            value > before || (line == 0 && (value <= 1 || !strchr(head->fields[0][0], '.'))))
            return false;
        before = value;
    }
    return head->n_lines > 1;
}

static ds_status take_value(ds_results_file *file, const ds_input *input, char *line, ds_task *task)
{
    DS_TRY(ds_results_add_cells(file, input, &line, SIZE_MAX, task));
    return ds_results_end_row(file, input, -LARGEST, LARGEST, task);
}

static ds_status read_values(ds_input *input, ds_results_file *file, ds_task *task)
{
    file->n_cols = 1;
    return ds_results_each_line(file, input, take_value, task);
}

const ds_results_format ds_eigenvec_format = {
    "PLINK eigenvec", DS_HOLDS_SCORES, {".eigenvec"}, recognises, read_vectors};
const ds_results_format ds_eigenvalues_format = {
    "eigenvalues", DS_HOLDS_EIGENVALUES, {".eigenval", ".eval"}, recognises_values, read_values};
