#include "src/cli.h"

#include "core/base/pool.h"
#include "core/io/writers.h"
#include "core/report/bundle.h"
#include "src/batch.h"
#include "src/choice.h"
#include "src/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const cli_call *call;
    const ds_genotype_writer *writer;
    char *folder;
    const char *name; /* of the file with the genotypes */
    ds_bundle *bundle;
    cli_batch batch;
    json_t *record;
} job;

typedef struct {
    char text[2 * NAME_MAX];
} file_name;

static file_name name_of(const job *convert, const ds_written_file *file)
{
    const ds_written_file *first = convert->writer->files;
    const size_t stem = strlen(convert->name) - strlen(first->extension);
    file_name name;
    snprintf(name.text, sizeof name.text, "%.*s%.20s", (int)ds_min(stem, NAME_MAX), convert->name,
             file == first ? convert->name + stem : file->extension);
    return name;
}

static ds_status unknown_extension(const char *path, ds_task *task)
{
    ds_text known = {0};
    cli_list_names(ds_writer_extension, &known);
    ds_task_explain(task, "-o chooses the format by its ending, which must be %s, unlike '%.200s'",
                    ds_text_string(&known), path);
    ds_text_free(&known);
    return DS_EUSAGE;
}

static ds_status claim_files(const job *convert, ds_task *task)
{
    for (const ds_written_file *file = convert->writer->files; file->extension; file++)
        DS_TRY(ds_bundle_claim(convert->bundle, name_of(convert, file).text, task));
    return DS_OK;
}

/* Before any reading, so that a name that is taken costs no wait. */
static ds_status prepare_files(job *convert, ds_task *task)
{
    const char *path = convert->call->out;
    convert->name = ds_base_name(path);
    if (!(convert->writer = ds_writer_for(convert->name)))
        return unknown_extension(path, task);
    if (!(convert->folder = strndup(path, (size_t)(convert->name - path))))
        return ds_no_memory(task, "a file name");
    file_name record;
    snprintf(record.text, sizeof record.text, "%.*s.json", NAME_MAX, convert->name);
    DS_TRY(ds_bundle_open(convert->folder, record.text, task, &convert->bundle));
    return claim_files(convert, task);
}

static ds_status read_and_write(job *convert, ds_task *task)
{
    const cli_call *call = convert->call;
    DS_TRY(prepare_files(convert, task));
    DS_TRY(cli_batch_open(call, task, &convert->batch));
    const ds_dataset *data = convert->batch.scope->data;
    if (!ds_has_genotypes(data))
        return ds_fail(task, DS_EINPUT, "%s holds results, and no genotypes to convert",
                       data->name);
    for (size_t f = 0; f < data->files.n; f++)
        ds_bundle_protect(convert->bundle, ds_strings_at(&data->files, f));
    DS_TRY(claim_files(convert, task));
    if (!(convert->record = cli_record(call)))
        return ds_no_memory(task, "the record");
    task->pool = ds_pool_new(ds_thread_count(call->config.threads));
    cli_hold_signals(task);
    for (const ds_written_file *file = convert->writer->files; file->extension; file++) {
        if (file->only_populations && data->samples.pops.levels.n == 0)
            continue;
        FILE *stream = NULL;
        DS_TRY(ds_bundle_begin(convert->bundle, name_of(convert, file).text, task, &stream));
        DS_TRY(file->write(data, stream, task));
        DS_TRY(ds_bundle_end(convert->bundle, NULL, task));
    }
    DS_TRY(ds_bundle_commit(convert->bundle, convert->record, NULL, task));
    ds_note(task, "Wrote %s samples and %s SNPs to %s.", ds_count(data->samples.n).text,
            ds_count(data->markers.n).text, call->out);
    return DS_OK;
}

ds_status cli_convert(const cli_call *call, ds_task *task)
{
    job convert = {.call = call};
    const ds_status status = read_and_write(&convert, task);
    ds_pool_free(task->pool);
    task->pool = NULL;
    json_decref(convert.record);
    ds_study_free(convert.batch.study);
    ds_bundle_free(convert.bundle);
    free(convert.folder);
    return status;
}
