#include "core/io/load.h"

#include "core/io/axes_file.h"
#include "core/io/format.h"
#include "core/io/formats/hints.h"
#include "core/io/formats/sniff.h"
#include "core/io/join.h"
#include "core/io/merge.h"
#include "core/io/reference.h"
#include "core/io/results/results.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const ds_format *const formats[] = {
    &ds_bed_format,       &ds_vcf_format,        &ds_bcf_format,    &ds_phase_format,
    &ds_pgen_format,      &ds_eigenstrat_format, &ds_packed_format, &ds_tgeno_format,
    &ds_ped_format,       &ds_tped_format,       &ds_raw_format,    &ds_genepop_format,
    &ds_structure_format, &ds_matrix_format};
static const char *const compressions[] = {"", ".gz", ".bgz", ".zst"};

static bool is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

/* Where the extension begins, counting that of a compression as part of it. */
static const char *extension_of(const char *path)
{
    const char *name = ds_base_name(path), *end = name + strlen(name), *last = strrchr(name, '.');
    for (size_t i = 1; last && i < DS_COUNT(compressions); i++)
        if (strcmp(last, compressions[i]) == 0)
            end = last;
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    return dot ? dot : end;
}

static bool has_extension(const char *path, const char *extension)
{
    const char *own = extension_of(path);
    const size_t length = strlen(extension);
    return strncasecmp(own, extension, length) == 0 && (!own[length] || own[length] == '.');
}

/* Looks for path[0..stem) with the extension, compressed or not. Failing that, leaves the plain
 * name in `found`. */
static bool find_file(const char *path, size_t stem, const char *extension, ds_text *found)
{
    for (size_t i = 0; i <= DS_COUNT(compressions); i++) {
        ds_text_clear(found);
        ds_text_append(found, path, stem);
        ds_text_printf(found, "%s%s", extension, compressions[i % DS_COUNT(compressions)]);
        if (is_file(ds_text_string(found)))
            return true;
    }
    return false;
}

static bool find_beside(const char *path, const char *extension, ds_text *found)
{
    return find_file(path, (size_t)(extension_of(path) - path), extension, found);
}

ds_status ds_open_companion(ds_builder *builder, const ds_input *input, const char *extension,
                            ds_task *task, ds_input *companion)
{
    ds_text path = {0};
    ds_status status;
    if (find_beside(input->path, extension, &path))
        status = ds_builder_open(builder, path.bytes, task, companion);
    else
        status = ds_bad_file(task, input->path, "it needs %s beside it, which is missing",
                             ds_base_name(ds_text_string(&path)));
    ds_text_free(&path);
    return status;
}

bool ds_has_companion(const ds_input *input, const char *extension)
{
    ds_text path = {0};
    const bool found = find_beside(input->path, extension, &path);
    ds_text_free(&path);
    return found;
}

ds_status ds_read_companion(const ds_input *input, const char *extension, ds_table_fn read,
                            ds_builder *builder, ds_task *task)
{
    ds_input table = {0};
    ds_status status = ds_open_companion(builder, input, extension, task, &table);
    if (status == DS_OK)
        status = read(&table, builder, task);
    ds_input_close(&table);
    return status;
}

ds_status ds_check_count(const ds_input *input, const char *things, uint64_t held,
                         const char *extension, uint64_t listed, ds_task *task)
{
    if (held == listed)
        return DS_OK;
    return ds_bad_file(
        task, input->path,
        "it holds %s %s, but the %s lists %s. One of the two is truncated, or they do not match",
        ds_count(held).text, things, extension, ds_count(listed).text);
}

void ds_reader_span(ds_task *task, double from, double to)
{
    ds_task_span(task, from, to);
}

/* From a prefix or the name of a companion to the file with the genotypes. */
static const char *genotype_path(const char *path, ds_text *found)
{
    const bool exists = is_file(path);
    const char *wanted = NULL;
    for (size_t f = 0; f < DS_COUNT(formats); f++) {
        const ds_format *format = formats[f];
        if (!exists && find_file(path, strlen(path), format->extension, found))
            return found->bytes;
        for (size_t c = 0; exists && c < DS_COUNT(format->companions); c++) {
            if (!format->companions[c] || !has_extension(path, format->companions[c]))
                continue;
            if (find_beside(path, format->extension, found))
                return found->bytes;
            wanted = wanted ? wanted : format->extension;
        }
    }
    if (wanted)
        find_beside(path, wanted, found);
    return wanted ? ds_text_string(found) : path;
}

/* The place in the table, or past its end. */
static size_t format_of(const ds_input *input)
{
    size_t f = 0;
    for (; f < DS_COUNT(formats); f++)
        if (formats[f]->recognises(input))
            return f;
    for (f = 0; f < DS_COUNT(formats) && !has_extension(input->path, formats[f]->extension);)
        f++;
    return f;
}

static ds_status unknown_format(const char *path, ds_task *task)
{
    ds_text names = {0};
    for (size_t f = 0; f < DS_COUNT(formats); f++)
        ds_text_printf(&names, "%s%s", f ? ", " : "", formats[f]->name);
    const ds_status status = ds_bad_file(
        task, path, "this is not a genotype file in a known format (%s)", ds_text_string(&names));
    ds_text_free(&names);
    return status;
}

/* A file's reader has a task of its own, whose progress is a part of the whole. */
typedef struct {
    ds_task *whole;
    ds_selection selection;
    size_t n_files, n_read;
    struct stat *seen; /* for each file, what was named and what was opened */
} loading;

static void pass_progress(ds_task *task, double fraction)
{
    const loading *load = task->owner;
    if (load->whole->on_progress)
        load->whole->on_progress(load->whole,
                                 ((double)load->n_read + fraction) / (double)load->n_files);
}

static ds_status read_genotypes(ds_builder *builder, const char *path, ds_input *input,
                                ds_task *task)
{
    ds_dataset *data = builder->data;
    DS_TRY(ds_builder_begin_file(builder, path, task));
    ds_task_span(task, 0, 0);
    DS_TRY(ds_builder_open(builder, path, task, input));
    DS_TRY(ds_fill_head(input, task));
    const size_t f = format_of(input);
    if (ds_input_starts_with(input, DS_AXES_MAGIC, strlen(DS_AXES_MAGIC)))
        return ds_bad_file(task, path, "this is a saved reference: name it with --place-on");
    if (f == DS_COUNT(formats))
        return unknown_format(path, task);
    if (!data->name && !(data->name = strdup(ds_base_name(path))))
        return ds_no_memory(task, "file names");
    const ds_format *format = formats[f];
    DS_TRY(ds_follow_layout(builder->source->layout, &format, task));
    ds_dataset_set_format(data, format->name);
    ds_reader_span(task, 0, 1);
    DS_TRY(format->read(input, builder, task));
    return ds_builder_end_file(builder, task);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_ino && a->st_ino == b->st_ino && a->st_dev == b->st_dev;
}

/* "cohort.*" names one file by each of its companions, which is no mistake. */
static ds_status check_repeat(loading *load, const char *named, const char *path, size_t first,
                              bool *is_read, ds_task *task)
{
    struct stat *facts = &load->seen[2 * load->n_read];
    if (stat(named, &facts[0]) != 0)
        facts[0].st_ino = 0;
    if (stat(path, &facts[1]) != 0)
        facts[1].st_ino = 0;
    for (size_t f = 0; f < load->n_read; f++) {
        const struct stat *earlier = &load->seen[2 * f];
        if (!same_file(&facts[1], &earlier[1]))
            continue;
        if (f < first || !facts[0].st_ino || !earlier[0].st_ino || same_file(facts, earlier))
            return ds_bad_file(task, path, "this file is named twice");
        *is_read = true;
    }
    return DS_OK;
}

static ds_status read_file(loading *load, ds_builder *builder, const char *named, size_t first,
                           ds_task *task)
{
    ds_text found = {0};
    ds_input input = {0};
    const char *path = genotype_path(named, &found);
    bool is_read = false;
    ds_status status = check_repeat(load, named, path, first, &is_read, task);
    if (status == DS_OK && !is_read)
        status = read_genotypes(builder, path, &input, task);
    load->n_read++;
    ds_input_close(&input);
    ds_text_free(&found);
    return status;
}

/* Females alone show no sign of an X, so the files are read again for samples of any kind. */
static ds_status judge_by_others(ds_builder *builder, ds_task *task)
{
    ds_builder others = {.source = builder->source, .data = ds_alloc(1, sizeof(ds_dataset))};
    ds_task quiet = {.pool = task->pool, .parent = task};
    ds_status status = others.data ? DS_OK : ds_no_memory(&quiet, "the data set");
    for (size_t p = 0; status == DS_OK && p < builder->paths.n; p++) {
        ds_input input = {0};
        status = read_genotypes(&others, ds_strings_at(&builder->paths, p), &input, &quiet);
        ds_input_close(&input);
    }
    if (status == DS_OK)
        status = ds_chromosomes_judge(&others.chromosomes, others.data, &quiet);
    builder->chromosomes.look_sexual = others.chromosomes.look_sexual;
    if (status != DS_OK)
        ds_task_explain(task, "%s", quiet.message);
    ds_text_free(&quiet.notes);
    ds_dataset_free(others.data);
    ds_builder_free(&others);
    return status;
}

static bool can_be_read_again(const ds_strings *files)
{
    struct stat facts;
    for (size_t f = 0; f < files->n; f++)
        if (stat(ds_strings_at(files, f), &facts) != 0 || !S_ISREG(facts.st_mode))
            return false;
    return true;
}

static ds_status judge_chromosomes(ds_builder *builder, ds_task *task)
{
    const ds_dataset *data = builder->data;
    if (!ds_chromosomes_in_doubt(&builder->chromosomes, builder->source->sex_codes, data))
        return DS_OK;
    DS_TRY(ds_chromosomes_judge(&builder->chromosomes, data, task));
    if (builder->chromosomes.look_sexual || data->geno.n_samples == builder->roster.n)
        return DS_OK;
    if (can_be_read_again(&data->files))
        return judge_by_others(builder, task);
    return ds_bad_file(task, ds_strings_at(&builder->paths, 0),
                       "the samples kept cannot tell what chromosomes 23 to 26 are, and a pipe "
                       "cannot be read again for others. Give --sex-codes sex or --sex-codes "
                       "autosomes");
}

/* Files of the same samples. The caller frees *out, also after a failure. */
static ds_status read_together(loading *load, const char *const *paths, size_t n_paths,
                               ds_task *task, ds_dataset **out)
{
    if (!(*out = ds_alloc(1, sizeof **out)))
        return ds_no_memory(task, "the data set");
    ds_builder builder = {
        .source = load->selection.source, .data = *out, .selection = &load->selection};
    const size_t first = load->n_read;
    ds_status status = DS_OK;
    for (size_t p = 0; status == DS_OK && p < n_paths; p++)
        status = read_file(load, &builder, paths[p], first, task);
    if (status == DS_OK)
        status = judge_chromosomes(&builder, task);
    if (status == DS_OK)
        status = ds_builder_finish(&builder, task);
    ds_builder_free(&builder);
    return status;
}

static ds_status read_all(loading *load, const ds_source *source, ds_task *task, ds_dataset **out)
{
    ds_task_span(task, 0, 0);
    DS_TRY(ds_selection_open(&load->selection, source, task));
    DS_TRY(read_together(load, source->paths, source->n_paths, task, out));
    for (size_t m = 0; m < source->n_merged; m++) {
        ds_dataset *other = NULL;
        ds_status status = read_together(load, &source->merged[m], 1, task, &other);
        ds_task_span(task, 0, 0);
        if (status == DS_OK)
            status = ds_merge(*out, other, ds_strings_at(&other->files, 0), task);
        ds_dataset_free(other);
        DS_TRY(status);
    }
    DS_TRY(ds_selection_finish(&load->selection, *out, task));
    return (*out)->notes.failed ? ds_no_memory(task, "the data set") : DS_OK;
}

static ds_status load_genotypes(const ds_source *source, ds_task *task, ds_dataset **out)
{
    loading load = {.whole = task, .n_files = source->n_paths + source->n_merged};
    if (!(load.seen = ds_alloc(2 * load.n_files, sizeof *load.seen)))
        return ds_no_memory(task, "file names");
    ds_task part = {
        .pool = task->pool, .parent = task, .owner = &load, .on_progress = pass_progress};
    const ds_status status = read_all(&load, source, &part, out);
    if (status != DS_OK)
        ds_task_explain(task, "%s", part.message);
    ds_text_free(&part.notes);
    ds_selection_free(&load.selection);
    free(load.seen);
    return status;
}

static bool is_prefix(const char *path)
{
    ds_text found = {0};
    const bool is = genotype_path(path, &found) != path;
    ds_text_free(&found);
    return is;
}

static ds_status load_with_results(const ds_source *source, ds_results *results, ds_task *task,
                                   ds_dataset **out)
{
    ds_task_span(task, 0, 0);
    DS_TRY(ds_results_find(source, is_prefix, task, results));
    ds_source others = *source;
    others.n_paths = results->n_others;
    others.paths = results->others;
    DS_TRY(others.n_paths ? load_genotypes(&others, task, out)
                          : ds_results_load_samples(results, source, task, out));
    ds_task_span(task, 1, 1);
    DS_TRY(ds_results_attach(results, source, *out, task));
    if (source->place_on)
        return ds_attach_saved_axes(source->place_on, *out, task);
    return source->reference ? ds_mark_reference(source->reference, *out, task) : DS_OK;
}

ds_status ds_load(const ds_source *source, ds_task *task, ds_dataset **out)
{
    if (source->n_paths == 0)
        return ds_fail(task, DS_EUSAGE, "name a genotype file");
    if (source->place_on && source->reference)
        return ds_fail(task, DS_EUSAGE, "give --reference or --place-on, not both");
    ds_dataset *data = NULL;
    ds_results results = {0};
    ds_status status = load_with_results(source, &results, task, &data);
    ds_results_free(&results);
    ds_task_span(task, 0, 1);
    if (status == DS_OK)
        status = ds_task_progress(task, 1);
    if (status == DS_OK)
        *out = data;
    else
        ds_dataset_free(data);
    return status;
}
