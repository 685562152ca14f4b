/* Puts the rows of each file in the order of the data set's samples. */
#include "core/io/results/results.h"

#include <math.h>
#include <string.h>

/* Of a row: an .ids file drops its sample, or the data have no such sample. */
enum { LEFT_OUT = -1, STRANGER = -2 };

typedef struct {
    ds_results *results;
    ds_dataset *data;
    ds_arena *kept; /* the data set's */
    ds_arena scratch;
    ds_text text;
    ds_task *task;
} attachment;

static const char *keep_text(attachment *job, const char *text)
{
    char *copy = DS_NEW(job->kept, char, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static int32_t find_id(const attachment *job, const char *id)
{
    if (ds_names_find(&job->results->excluded, id) >= 0)
        return LEFT_OUT;
    const int32_t sample = ds_names_find(&job->data->samples.ids, id);
    return sample >= 0 ? sample : STRANGER;
}

static int32_t find_sample(attachment *job, const ds_results_file *file, size_t row)
{
    const char *id = ds_strings_at(&file->ids, row);
    for (const char *joint = "_:"; file->fids.n && *joint; joint++) {
        ds_text_clear(&job->text);
        ds_text_printf(&job->text, "%s%c%s", ds_strings_at(&file->fids, row), *joint, id);
        const int32_t sample = find_id(job, ds_text_string(&job->text));
        if (sample != STRANGER)
            return sample;
    }
    return find_id(job, id);
}

/* STRUCTURE cuts labels short, but keeps the order. */
static bool labels_begin_ids(const attachment *job, const ds_results_file *file)
{
    const ds_samples *samples = &job->data->samples;
    bool all =
        file->format == &ds_structure_run_format && file->ids.n == ds_samples_in_files(samples);
    for (size_t i = 0; all && i < samples->n; i++)
        all = ds_structure_label_fits(file, ds_sample_place(samples, i), samples->ids.at[i]);
    return all;
}

static ds_status match_by_id(attachment *job, const ds_results_file *file, int32_t *sample_of)
{
    const ds_samples *samples = &job->data->samples;
    uint64_t *line_of = DS_NEW(&job->scratch, uint64_t, samples->n);
    size_t n_matched = 0, n_strangers = 0, stranger = 0;
    if (!line_of)
        return ds_no_memory(job->task, "results");
    for (size_t row = 0; row < file->n_rows; row++) {
        const int32_t sample = sample_of[row] = find_sample(job, file, row);
        if (sample == STRANGER && n_strangers++ == 0)
            stranger = row;
        if (sample < 0)
            continue;
        if (line_of[sample])
            return ds_bad_line(job->task, file->path, file->lines[row],
                               "sample '%.200s' is also on line %llu", samples->ids.at[sample],
                               (unsigned long long)line_of[sample]);
        line_of[sample] = file->lines[row];
        n_matched++;
    }
    if (n_matched == 0)
        return ds_bad_line(job->task, file->path, file->lines[0],
                           "none of its IDs is a sample's. It has '%.80s' where the samples begin "
                           "with '%.80s'",
                           ds_strings_at(&file->ids, 0), samples->ids.at[0]);
    if (n_strangers && !samples->place)
        ds_dataset_note(job->data, "Rows of %s that match no sample: %s (the first is '%.80s').",
                        file->name, ds_count(n_strangers).text,
                        ds_strings_at(&file->ids, stranger));
    size_t absent = 0;
    while (absent < samples->n && line_of[absent])
        absent++;
    if (absent < samples->n)
        ds_dataset_note(job->data, "Samples that %s lacks: %s (the first is '%.80s').", file->name,
                        ds_count(samples->n - n_matched).text, samples->ids.at[absent]);
    return DS_OK;
}

/* Whether the file has a row for each sample of an .ids file, or for each that it includes. */
static bool follows_ids(const attachment *job, size_t n_rows, int32_t *sample_of)
{
    const ds_names *ids = &job->results->ids, *excluded = &job->results->excluded;
    if (excluded->n == 0 || (n_rows != ids->n && n_rows != ids->n - excluded->n))
        return false;
    for (size_t i = 0, row = 0; i < ids->n; i++)
        if (n_rows == ids->n || ds_names_find(excluded, ids->at[i]) < 0)
            sample_of[row++] = ds_names_find(&job->data->samples.ids, ids->at[i]);
    return true;
}

/* The rows are every sample of the files, or else those of an .ids file, or those that were kept.
 */
static ds_status match_by_order(attachment *job, const ds_results_file *file, int32_t *sample_of)
{
    const ds_samples *samples = &job->data->samples;
    const size_t n = file->n_rows, n_all = job->results->n_listed ? job->results->n_listed
                                                                  : ds_samples_in_files(samples);
    if (n != n_all && follows_ids(job, n, sample_of))
        return DS_OK;
    if (n != n_all && (n != samples->n || !samples->place))
        return ds_bad_line(job->task, file->path, file->lines[ds_min(n - 1, n_all)],
                           "it has %zu rows for %zu samples. With no IDs to match, it needs a row "
                           "for each sample, in order",
                           n, n_all);
    for (size_t row = 0; row < n; row++)
        sample_of[row] = LEFT_OUT;
    for (size_t i = 0; i < samples->n; i++) {
        const size_t row = n == n_all ? ds_sample_place(samples, i) : i;
        if (row < n)
            sample_of[row] = (int32_t)i;
    }
    return DS_OK;
}

static ds_status arrange(attachment *job, const ds_results_file *file, const double **out)
{
    const size_t n = job->data->samples.n, width = file->n_cols;
    int32_t *sample_of = DS_NEW(&job->scratch, int32_t, file->n_rows);
    double *table = DS_NEW(job->kept, double, n *width);
    if (!sample_of || !table)
        return ds_no_memory(job->task, "results");
    DS_TRY(file->ids.n && !labels_begin_ids(job, file) ? match_by_id(job, file, sample_of)
                                                       : match_by_order(job, file, sample_of));
    for (size_t i = 0; i < n * width; i++)
        table[i] = NAN;
    bool any = false;
    for (size_t row = 0; row < file->n_rows; row++) {
        if (sample_of[row] < 0)
            continue;
        memcpy(table + (size_t)sample_of[row] * width, file->cells + row * width,
               width * sizeof *table);
        any |= !isnan(file->cells[row * width]);
    }
    *out = table;
    return any ? DS_OK : ds_bad_file(job->task, file->path, "it has no numbers for any sample");
}

static size_t stem_of(const ds_results_file *file)
{
    size_t stem = 0;
    for (const char *const *ending = file->format->endings; *ending && !stem; ending++)
        stem = ds_stem_before(file->path, *ending);
    return stem;
}

/* A .P goes with the .Q of the same name. */
static ds_status attach_frequencies(attachment *job, ds_results_file *file)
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

static ds_status attach_all_frequencies(attachment *job)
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

static ds_status attach_runs(attachment *job)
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
        DS_TRY(arrange(job, file, &run->q));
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

static ds_status attach_pca(attachment *job, const ds_results_file *file)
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
    return arrange(job, file, &pca->scores);
}

/* Donors are samples if most are recipients or in the data, and groups otherwise. */
static bool count_samples(const attachment *job, const ds_results_file *file, size_t *n)
{
    ds_names recipients = {0};
    bool complete = true;
    for (size_t row = 0; complete && row < file->n_rows; row++)
        complete = ds_names_add(&recipients, ds_strings_at(&file->ids, row)) >= 0;
    for (size_t d = 0; d < file->n_cols; d++) {
        const char *donor = ds_strings_at(&file->names, d);
        *n += find_id(job, donor) != STRANGER || ds_names_find(&recipients, donor) >= 0;
    }
    ds_names_free(&recipients);
    return complete;
}

static ds_status attach_chunks(attachment *job, const ds_results_file *file)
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
        const int32_t sample = find_id(job, ds_strings_at(&file->names, d));
        sample_of[d] = sample < 0 ? -1 : sample;
    }
    ds_imported_chunks *chunks = &job->data->imports.chunks;
    *chunks = (ds_imported_chunks){keep_text(job, file->name), m, NULL, donors,
                                   2 * n_samples > m ? sample_of : NULL};
    return arrange(job, file, &chunks->counts);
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

static ds_status attach_all(attachment *job, const char *pops)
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
    attachment job = {results, data, &data->imports.arena, .task = task};
    const ds_status status = results->n_files ? attach_all(&job, source->pops) : DS_OK;
    ds_arena_free(&job.scratch);
    ds_text_free(&job.text);
    return status;
}
