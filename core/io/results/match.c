#include "core/io/results/match.h"

#include <math.h>
#include <string.h>

int32_t ds_attachment_find(const ds_attachment *job, const char *id)
{
    if (ds_names_find(&job->results->excluded, id) >= 0)
        return DS_LEFT_OUT;
    const int32_t sample = ds_names_find(&job->data->samples.ids, id);
    return sample >= 0 ? sample : DS_STRANGER;
}

static int32_t find_sample(ds_attachment *job, const ds_results_file *file, size_t row)
{
    const char *id = ds_strings_at(&file->ids, row);
    for (const char *joint = "_:"; file->fids.n && *joint; joint++) {
        ds_text_clear(&job->text);
        ds_text_printf(&job->text, "%s%c%s", ds_strings_at(&file->fids, row), *joint, id);
        const int32_t sample = ds_attachment_find(job, ds_text_string(&job->text));
        if (sample != DS_STRANGER)
            return sample;
    }
    return ds_attachment_find(job, id);
}

/* STRUCTURE cuts labels short, but keeps the order. */
static bool labels_begin_ids(const ds_attachment *job, const ds_results_file *file)
{
    const ds_samples *samples = &job->data->samples;
    bool all =
        file->format == &ds_structure_run_format && file->ids.n == ds_samples_in_files(samples);
    for (size_t i = 0; all && i < samples->n; i++)
        all = ds_structure_label_fits(file, ds_sample_place(samples, i), samples->ids.at[i]);
    return all;
}

static ds_status match_by_id(ds_attachment *job, const ds_results_file *file, int32_t *sample_of)
{
    const ds_samples *samples = &job->data->samples;
    uint64_t *line_of = DS_NEW(&job->scratch, uint64_t, samples->n);
    size_t n_matched = 0, n_strangers = 0, stranger = 0;
    if (!line_of)
        return ds_no_memory(job->task, "results");
    for (size_t row = 0; row < file->n_rows; row++) {
        const int32_t sample = sample_of[row] = find_sample(job, file, row);
        if (sample == DS_STRANGER && n_strangers++ == 0)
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
static bool follows_ids(const ds_attachment *job, size_t n_rows, int32_t *sample_of)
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
static ds_status match_by_order(ds_attachment *job, const ds_results_file *file, int32_t *sample_of)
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
        sample_of[row] = DS_LEFT_OUT;
    for (size_t i = 0; i < samples->n; i++) {
        const size_t row = n == n_all ? ds_sample_place(samples, i) : i;
        if (row < n)
            sample_of[row] = (int32_t)i;
    }
    return DS_OK;
}

ds_status ds_attachment_arrange(ds_attachment *job, const ds_results_file *file, const double **out)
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
