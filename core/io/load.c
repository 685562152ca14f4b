#include "core/io/load.h"

#include "core/io/format.h"
#include "core/io/labels.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const ds_format *const formats[] = {&ds_bed_format, &ds_vcf_format, &ds_bcf_format};
static const char *const compressions[] = {"", ".gz", ".bgz", ".zst"};
static const double READING_SHARE = 0.98;

static bool is_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode);
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Where the extension begins, counting that of a compression as part of it. */
static const char *extension_of(const char *path)
{
    const char *name = base_name(path), *end = name + strlen(name), *last = strrchr(name, '.');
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
                             base_name(ds_text_string(&path)));
    ds_text_free(&path);
    return status;
}

void ds_reader_span(ds_task *task, double from, double to)
{
    ds_task_span(task, READING_SHARE * from, READING_SHARE * to);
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

/* The sample table is opened first, so that a slip in its name costs no wait. */
static ds_status read_all(ds_builder *builder, const char *path, ds_input *genotypes,
                          ds_input *labels, ds_task *task)
{
    ds_dataset *data = builder->data;
    ds_task_span(task, 0, 0);
    DS_TRY(ds_builder_open(builder, path, task, genotypes));
    if (builder->source->pops)
        DS_TRY(ds_builder_open(builder, builder->source->pops, task, labels));
    const size_t f = format_of(genotypes);
    if (f == DS_COUNT(formats))
        return unknown_format(path, task);
    data->format = formats[f]->name;
    ds_reader_span(task, 0, 1);
    DS_TRY(formats[f]->read(genotypes, builder, task));
    DS_TRY(ds_builder_finish(builder, path, task));
    ds_task_span(task, READING_SHARE, 1);
    if (builder->source->pops)
        DS_TRY(ds_read_labels(labels, data, task));
    if (!(data->name = strdup(base_name(path))) || data->notes.failed)
        return ds_no_memory(task, "the data set");
    return ds_task_progress(task, 1);
}

ds_status ds_load(const ds_source *source, ds_task *task, ds_dataset **out)
{
    if (source->n_paths != 1)
        return ds_fail(task, DS_EUSAGE, "name one genotype file, not %zu", source->n_paths);
    ds_builder builder = {.source = source, .data = ds_alloc(1, sizeof(ds_dataset))};
    if (!builder.data)
        return ds_no_memory(task, "the data set");
    ds_text found = {0};
    ds_input genotypes = {0}, labels = {0};
    const ds_status status =
        read_all(&builder, genotype_path(source->paths[0], &found), &genotypes, &labels, task);
    if (status == DS_OK)
        *out = builder.data;
    else
        ds_dataset_free(builder.data);
    ds_input_close(&genotypes);
    ds_input_close(&labels);
    ds_text_free(&found);
    ds_builder_free(&builder);
    return status;
}
