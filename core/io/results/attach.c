/* Turns the files into the data set's imports. */
#include "core/io/results/match.h"

#include <math.h>
#include <string.h>

static const char *keep_text(ds_attachment *job, const char *text)
{
    char *copy = DS_NEW(job->kept, char, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static size_t stem_of(const ds_results_file *file)
{
    size_t stem = 0;
    for (const char *const *ending = file->format->endings; *ending && !stem; ending++)
        stem = ds_stem_before(file->path, *ending);
    return stem;
}

/* A .P goes with the .Q of the same name. */
static ds_status attach_frequencies(ds_attachment *job, ds_results_file *file)
{
    const ds_results_file *q = job->results->files, *end = q + job->results->n_files;
    const size_t stem = stem_of(file);
    ds_imported_run *run = job->data->imports.runs;
    for (; q < end; run += q++->format->contents == DS_HOLDS_Q)
        if (q->format == &ds_q_format && stem && stem_of(q) == stem &&
            memcmp(q->path, file->path, stem) == 0)
            break;
    if (q == end)
        return ds_bad_file(job->task, file->path,
                           "its rows do not sum to 1, so it is taken for a .P file, but the .Q of "
                           "the same name was not given");
    DS_TRY(ds_results_read(job->results, file, job->task));
    return ds_results_attach_p(file, q->n_rows == job->data->samples.n, job->data, run, job->task);
}

static ds_status attach_all_frequencies(ds_attachment *job)
{
    for (size_t f = 0; f < job->results->n_files; f++) {
        ds_results_file *file = &job->results->files[f];
        if (file->format != &ds_p_format)
            continue;
        if (!ds_has_genotypes(job->data) && stem_of(file)) {
            ds_dataset_note(job->data, "Without genotypes, .P files are not used.");
            break;
        }
        const ds_status status = attach_frequencies(job, file);
        if (status == DS_EINPUT && file->from_folder)
            ds_dataset_note(job->data, "Skipped %s%s", job->task->message,
                            strchr(job->task->message, '?') ? "" : ".");
        else
            DS_TRY(status);
        ds_results_file_free(file);
        file->format = &ds_p_format;
    }
    return DS_OK;
}

static ds_status attach_runs(ds_attachment *job)
{
    ds_imports *imports = &job->data->imports;
    if (!(imports->runs = DS_NEW(job->kept, ds_imported_run, job->results->n_files)))
        return ds_no_memory(job->task, "results");
    for (size_t f = 0; f < job->results->n_files; f++) {
        const ds_results_file *file = &job->results->files[f];
        if (file->format->contents != DS_HOLDS_Q)
            continue;
        if (ds_imported_runs_at(imports, file->n_cols) == DS_MAX_IMPORTED_RUNS)
            return ds_bad_file(job->task, file->path, "more runs at K=%zu than the limit of %d",
                               file->n_cols, DS_MAX_IMPORTED_RUNS);
        ds_imported_run *run = &imports->runs[imports->n_runs++];
        *run = (ds_imported_run){keep_text(job, file->name), file->n_cols,
                                 .ln_prob = file->n_heading ? file->heading[0] : NAN};
        DS_TRY(ds_attachment_arrange(job, file, &run->q));
    }
    return attach_all_frequencies(job);
}

/* A list holds every eigenvalue if it is as long as the samples, or if it sums to one less than its
 * length, as smartpca's does when some samples were only projected. */
static double trace_of(const ds_results_file *values, const ds_results_file *vectors)
{
    const double n = (double)values->n_rows;
    double sum = 0;
    for (size_t i = 0; i < values->n_rows; i++)
        sum += values->cells[i];
    const bool scaled = vectors->format == &ds_evec_format && values->n_rows > vectors->n_cols &&
                        fabs(sum - (n - 1)) < 0.01;
    return sum > 0 && (scaled || values->n_rows >= vectors->n_rows) ? sum : NAN;
}

static ds_status attach_pca(ds_attachment *job, const ds_results_file *file)
{
    const ds_results_file *values = ds_results_first(job->results, DS_HOLDS_EIGENVALUES);
    const size_t m = file->n_cols;
    double *eigenvalues = DS_NEW(job->kept, double, m), *explained = DS_NEW(job->kept, double, m);
    if (!eigenvalues || !explained)
        return ds_no_memory(job->task, "results");
    const double trace = values ? trace_of(values, file) : NAN;
    for (size_t a = 0; a < m; a++) {
        const double headed = a < file->n_heading ? file->heading[a] : NAN;
        eigenvalues[a] = values && a < values->n_rows ? values->cells[a] : headed;
        explained[a] = eigenvalues[a] / trace;
        if (values && fabs(eigenvalues[a] - headed) > 0.001)
            return ds_bad_line(job->task, values->path, values->lines[a],
                               "the eigenvalue is %g, but %s has %g: they are not of one run",
                               eigenvalues[a], file->name, headed);
    }
    if (isnan(trace))
        ds_dataset_note(job->data,
                        "The variance that %s explains is unknown: that takes every eigenvalue, "
                        "as in smartpca's .eval.",
                        file->name);
    ds_imported_pca *pca = &job->data->imports.pca;
    *pca = (ds_imported_pca){keep_text(job, file->name), m, NULL, eigenvalues, explained};
    return ds_attachment_arrange(job, file, &pca->scores);
}

/* Donors are samples if most are recipients or in the data, and groups otherwise. */
static bool count_samples(const ds_attachment *job, const ds_results_file *file, size_t *n)
{
    ds_names recipients = {0};
    bool complete = true;
    for (size_t row = 0; complete && row < file->n_rows; row++)
        complete = ds_names_add(&recipients, ds_strings_at(&file->ids, row)) >= 0;
    for (size_t d = 0; d < file->n_cols; d++) {
        const char *donor = ds_strings_at(&file->names, d);
        *n +=
            ds_attachment_find(job, donor) != DS_STRANGER || ds_names_find(&recipients, donor) >= 0;
    }
    ds_names_free(&recipients);
    return complete;
}

static ds_status attach_chunks(ds_attachment *job, const ds_results_file *file)
{
    const size_t m = file->n_cols;
    const char **donors = DS_NEW(job->kept, const char *, m);
    int32_t *sample_of = DS_NEW(job->kept, int32_t, m);
    size_t n_samples = 0, size = 0;
    for (size_t d = 0; d < m; d++)
        size += strlen(ds_strings_at(&file->names, d)) + 1;
    char *text = DS_NEW(job->kept, char, size);
    if (job->kept->failed || !count_samples(job, file, &n_samples))
        return ds_no_memory(job->task, "results");
    for (size_t d = 0; d < m; d++) {
        donors[d] = text;
        text = stpcpy(text, ds_strings_at(&file->names, d)) + 1;
        const int32_t sample = ds_attachment_find(job, ds_strings_at(&file->names, d));
        sample_of[d] = sample < 0 ? -1 : sample;
    }
    ds_imported_chunks *chunks = &job->data->imports.chunks;
    *chunks = (ds_imported_chunks){keep_text(job, file->name), m, NULL, donors,
                                   2 * n_samples > m ? sample_of : NULL};
    return ds_attachment_arrange(job, file, &chunks->counts);
}

static ds_status refuse_seconds(const ds_results *results, ds_task *task)
{
    for (size_t f = 0; f < results->n_files; f++) {
        const ds_results_file *file = &results->files[f];
        const ds_contents contents = file->format->contents;
        const ds_results_file *first = ds_results_first(results, contents);
        if (contents == DS_HOLDS_EIGENVALUES && !ds_results_first(results, DS_HOLDS_SCORES))
            return ds_bad_file(task, file->path, "eigenvalues need their .evec or .eigenvec");
        if (first != file && (contents == DS_HOLDS_SCORES || contents == DS_HOLDS_CHUNKS ||
                              contents == DS_HOLDS_EIGENVALUES))
            return ds_bad_file(task, file->path,
                               "only one file of its kind opens at a time, and %.400s is another",
                               first->path);
    }
    return DS_OK;
}

/* With genotypes, nothing has yet looked for an .ids file's third column. */
static ds_status find_excluded(ds_results *results, const char *pops, ds_task *task)
{
    ds_results_file table = {0};
    bool in_data_order;
    const ds_status status = ds_results_read_roster(results, pops, &table, &in_data_order, task);
    ds_results_file_free(&table);
    return status;
}

static ds_status attach_all(ds_attachment *job, const char *pops)
{
    ds_results *results = job->results;
    const ds_results_file *scores = ds_results_first(results, DS_HOLDS_SCORES),
                          *chunks = ds_results_first(results, DS_HOLDS_CHUNKS);
    DS_TRY(refuse_seconds(results, job->task));
    if (ds_has_genotypes(job->data))
        DS_TRY(find_excluded(results, pops, job->task));
    ds_text_printf(&job->data->notes, "%s", ds_text_string(&results->notes));
    if (results->excluded.n)
        ds_dataset_note(job->data, "Samples that --pops marks with 0, and so does not include: %s.",
                        ds_count(results->excluded.n).text);
    DS_TRY(attach_runs(job));
    if (scores)
        DS_TRY(attach_pca(job, scores));
    if (chunks)
        DS_TRY(attach_chunks(job, chunks));
    for (size_t i = 0; i < results->paths.n; i++)
        DS_TRY(
            ds_results_add_text(&job->data->files, ds_strings_at(&results->paths, i), job->task));
    const bool failed = job->kept->failed || job->text.failed || results->notes.failed;
    return failed ? ds_no_memory(job->task, "results") : DS_OK;
}

ds_status ds_results_attach(ds_results *results, const ds_source *source, ds_dataset *data,
                            ds_task *task)
{
    ds_attachment job = {results, data, &data->imports.arena, .task = task};
    const ds_status status = results->n_files ? attach_all(&job, source->pops) : DS_OK;
    ds_arena_free(&job.scratch);
    ds_text_free(&job.text);
    return status;
}
