/* The _f report of STRUCTURE 2.3. A row of its table of individuals is
 *
 *     number [label] (% missing) [population] : [r] q1 ... qK [intervals] */
#include "core/io/results/file.h"

#include <string.h>

enum { LONGEST_LABEL = 11 };

static bool recognises(const ds_first_lines *head)
{
    return strstr(head->text, "STRUCTURE by Pritchard") != NULL;
}

typedef struct {
    double n_individuals, k;
    bool has_labels, has_pops, has_rates;
} layout;

/* Reads lines such as "704 individuals". */
static void take_count(char *line, layout *found)
{
    char *words[4];
    const size_t n = ds_split(&line, DS_BLANKS, words, DS_COUNT(words));
    double number;
    if (n < 2 || !ds_parse_number(words[0], '.', &number))
        return;
    if (n == 2 && strcmp(words[1], "individuals") == 0)
        found->n_individuals = number;
    if (n == 3 && strcmp(words[1], "populations") == 0 && strcmp(words[2], "assumed") == 0)
        found->k = number;
}

static ds_status read_preamble(ds_input *input, ds_results_file *file, layout *found, ds_task *task)
{
    for (ds_line line;;) {
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return ds_bad_input(task, input,
                                "the file ends before STRUCTURE's 'Inferred ancestry of "
                                "individuals'. Is it truncated?");
        if (strstr(line.text, "Probability of being from assumed population"))
            return ds_bad_input(task, input,
                                "this run used USEPOPINFO, so it lists probabilities of "
                                "assignment and not ancestry proportions");
        if (strstr(line.text, "(%Miss)")) {
            found->has_labels = strstr(line.text, "Label") != NULL;
            found->has_pops = strstr(line.text, "Pop") != NULL;
            found->has_rates = strstr(line.text, "Ind's r") != NULL;
            return DS_OK;
        }
        char *equals = strchr(line.text, '=');
        if (equals && strstr(line.text, "Estimated Ln Prob of Data"))
            DS_TRY(ds_results_add_heading(file, input, ds_trim(equals + 1), task));
        else
            take_count(line.text, found);
    }
}

static ds_status take_individual(ds_results_file *file, const ds_input *input, const layout *form,
                                 char *line, ds_task *task)
{
    char *words[6];
    const size_t colon = 2 + (size_t)form->has_labels + (size_t)form->has_pops,
                 n = colon + 1 + (size_t)form->has_rates;
    if (ds_split(&line, DS_BLANKS, words, n) != n || strcmp(words[colon], ":") != 0)
        return ds_bad_input(task, input, "expected the row of individual %zu of %.0f",
                            file->n_rows + 1, form->n_individuals);
    if (form->has_labels)
        DS_TRY(ds_results_add_text(&file->ids, words[1], task));
    if (form->has_pops)
        DS_TRY(ds_results_add_text(&file->pops, words[colon - 1], task));
    DS_TRY(ds_results_add_cells(file, input, &line, file->n_cols, task));
    return ds_results_end_q_row(file, input, task);
}

/* STRUCTURE cuts labels short, so they can repeat. Those get their row's number after a '#'. */
static ds_status number_repeats(ds_results_file *file, ds_task *task)
{
    ds_names seen = {0};
    ds_strings ids = {0};
    ds_text id = {0};
    bool complete = true;
    for (size_t row = 0; complete && row < file->ids.n; row++) {
        const char *label = ds_strings_at(&file->ids, row);
        ds_text_clear(&id);
        ds_text_printf(&id, "%s", label);
        if (ds_names_find(&seen, label) >= 0)
            ds_text_printf(&id, "#%zu", row + 1);
        complete = !id.failed && ds_names_add(&seen, label) >= 0 &&
                   ds_strings_add(&ids, id.bytes, id.length);
    }
    ds_strings_free(&file->ids);
    file->ids = ids;
    ds_names_free(&seen);
    ds_text_free(&id);
    return complete ? DS_OK : ds_no_memory(task, "results");
}

bool ds_structure_label_fits(const ds_results_file *file, size_t row, const char *id)
{
    const char *label = ds_strings_at(&file->ids, row);
    const size_t length = strcspn(label, "#");
    return strcmp(label, id) == 0 || (length >= LONGEST_LABEL && strncmp(label, id, length) == 0);
}

static ds_status read_run(ds_input *input, ds_results_file *file, ds_task *task)
{
    layout form = {0};
    DS_TRY(read_preamble(input, file, &form, task));
    if (form.n_individuals < 1 || form.k < 1 || form.k > DS_MAX_IMPORTED_K)
        return ds_bad_input(task, input,
                            "the run parameters above must give the individuals, and 1 to %d "
                            "populations assumed",
                            DS_MAX_IMPORTED_K);
    file->n_cols = (size_t)form.k;
    for (ds_line line; (double)file->n_rows < form.n_individuals;) {
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return ds_bad_input(task, input, "the file is truncated after %zu of %.0f individuals",
                                file->n_rows, form.n_individuals);
        DS_TRY(take_individual(file, input, &form, line.text, task));
    }
    return number_repeats(file, task);
}

const ds_results_format ds_structure_run_format = {
    "STRUCTURE output", DS_HOLDS_Q, {NULL}, recognises, read_run};
