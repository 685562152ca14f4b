/* .Q and .P of ADMIXTURE, fastmixture, fastStructure and sNMF: bare tables of shares. */
#include "core/io/results/file.h"

#include <math.h>
#include <string.h>

/* Two printed decimals can lose this much of a row's sum. */
static bool sums_to_one(double sum, size_t k)
{
    return fabs(sum - 1) <= 0.001 + 0.005 * (double)k;
}

typedef struct {
    bool are_shares;
    size_t n_summing; /* lines that sum to 1 */
} survey;

/* Whole numbers could be genotypes, so there must be a fraction, or else one column of 1.0. */
static survey survey_head(const ds_first_lines *head)
{
    survey found = {0};
    for (size_t line = 0; line < head->n_lines; line++) {
        double sum = 0, value;
        for (size_t c = 0; c < head->n_fields[line]; c++) {
            const char *field = head->fields[line][c];
            if (ds_is_missing_value(field))
                continue;
            if (!ds_parse_number(field, '.', &value) || value < 0 || value > 1)
                return (survey){0};
            found.are_shares |= (value > 0 && value < 1) ||
                                (head->n_fields[line] == 1 && strchr(field, '.') != NULL);
            sum += value;
        }
        found.n_summing += sums_to_one(sum, head->n_fields[line]);
    }
    return found;
}

static bool recognises_q(const ds_first_lines *head)
{
    const survey found = survey_head(head);
    return found.are_shares && 2 * found.n_summing > head->n_lines;
}

static bool recognises_p(const ds_first_lines *head)
{
    return survey_head(head).are_shares;
}

ds_status ds_results_end_q_row(ds_results_file *file, const ds_input *input, ds_task *task)
{
    DS_TRY(ds_results_end_row(file, input, 0, 1, task));
    const size_t k = file->n_cols;
    if (k > DS_MAX_IMPORTED_K)
        return ds_bad_input(task, input, "%zu ancestries are more than the limit of %d", k,
                            DS_MAX_IMPORTED_K);
    double *row = file->cells + (file->n_rows - 1) * k, sum = 0;
    for (size_t c = 0; c < k; c++)
        sum += row[c];
    if (!isnan(sum) && !sums_to_one(sum, k))
        return ds_bad_input(task, input, "the ancestry proportions sum to %g, not 1", sum);
    /* Rows that are right to their last digits stay as given. */
    for (size_t c = 0; fabs(sum - 1) > 1e-4 && c < k; c++)
        row[c] /= sum;
    return DS_OK;
}

static ds_status take_q(ds_results_file *file, const ds_input *input, char *line, ds_task *task)
{
    DS_TRY(ds_results_add_cells(file, input, &line, SIZE_MAX, task));
    return ds_results_end_q_row(file, input, task);
}

static ds_status take_p(ds_results_file *file, const ds_input *input, char *line, ds_task *task)
{
    DS_TRY(ds_results_add_cells(file, input, &line, SIZE_MAX, task));
    return ds_results_end_row(file, input, 0, 1, task);
}

static ds_status read_q(ds_input *input, ds_results_file *file, ds_task *task)
{
    return ds_results_each_line(file, input, take_q, task);
}

static ds_status read_p(ds_input *input, ds_results_file *file, ds_task *task)
{
    return ds_results_each_line(file, input, take_p, task);
}

const ds_results_format ds_q_format = {
    "ancestry proportions", DS_HOLDS_Q, {".Q", ".meanQ"}, recognises_q, read_q};
const ds_results_format ds_p_format = {
    "ancestral frequencies", DS_HOLDS_P, {".P", ".meanP"}, recognises_p, read_p};
