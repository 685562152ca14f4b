#include "src/cli.h"

#include "core/report/axes.h"
#include "core/report/record.h"
#include "src/console.h"
#include "src/outputs.h"
#include "src/process.h"
#include "src/run_record.h"
#include "ui/report/report.h"

static const char SAMPLES_FILE[] = "samples.tsv";

typedef struct {
    const cli_call *call;
    ds_bundle *bundle;
    cli_batch batch;
    json_t *record;
    ds_text failed; /* the analyses that make this run fail */
} job;

static bool is_chosen(const job *run, size_t output)
{
    return run->call->only ? run->call->only >> output & 1 : cli_outputs[output].by_default;
}

/* An analysis without a K has the one value 0. */
static ds_range range_of(const job *run, const cli_output *output)
{
    const ds_options *options = run->batch.scope ? &run->batch.scope->options : &run->call->options;
    return output->each_k ? options->k : (ds_range){0, 0};
}

static ds_status claim_files(job *run, ds_task *task)
{
    for (size_t i = 0; i < CLI_N_OUTPUTS; i++) {
        const ds_range range = range_of(run, &cli_outputs[i]);
        for (const cli_file *file = cli_outputs[i].files; is_chosen(run, i) && file->name; file++)
            for (size_t k = cli_file_has_k(file) ? range.low : range.high; k <= range.high; k++)
                DS_TRY(ds_bundle_claim(run->bundle, cli_file_name_at(file, k).text, task));
    }
    return ds_bundle_claim(run->bundle, SAMPLES_FILE, task);
}

static ds_status prepare_folder(job *run, ds_task *task)
{
    const ds_source *source = &run->call->source;
    DS_TRY(ds_bundle_open(run->call->out, "run.json", task, &run->bundle));
    DS_TRY(ds_bundle_lock(run->bundle, task));
    ds_bundle_protect(run->bundle, source->pops);
    ds_bundle_protect(run->bundle, source->keep);
    ds_bundle_protect(run->bundle, source->remove);
    ds_bundle_protect(run->bundle, run->call->subset);
    for (size_t i = 0; i < source->n_paths; i++)
        ds_bundle_protect(run->bundle, source->paths[i]);
    return claim_files(run, task);
}

/* Imported results bring their own K, and files that the user did not name. */
static ds_status allow_for_imports(job *run, ds_task *task)
{
    const ds_dataset *data = run->batch.scope->data;
    for (size_t f = 0; f < data->files.n; f++)
        ds_bundle_protect(run->bundle, ds_strings_at(&data->files, f));
    return data->imports.n_runs || data->imports.saved ? claim_files(run, task) : DS_OK;
}

static ds_status start_analyses(job *run, ds_task *task)
{
    ds_request requests[4 + CLI_N_OUTPUTS * DS_MAX_K] = {{.analysis = DS_QC}};
    size_t n = 1;
    if (!run->call->only) /* for the inbreeding of samples.tsv */
        requests[n++] = (ds_request){.analysis = DS_HARDY};
    if (run->call->source.place_on) /* so that samples.tsv says that all are projected */
        requests[n++] = (ds_request){.analysis = DS_PANEL};
    for (size_t i = 0; i < CLI_N_OUTPUTS; i++) {
        const cli_output *output = &cli_outputs[i];
        const ds_range range = range_of(run, output);
        const bool for_report = output->by_default && run->call->only == 1U << CLI_REPORT;
        if (!is_chosen(run, i) && !for_report)
            continue;
        for (size_t k = range.low; k <= range.high; k++)
            requests[n++] = (ds_request){.analysis = output->analysis, .k = k};
        if (output->analysis == DS_RELATIONS) /* so that samples.tsv names the relatives */
            requests[n++] = (ds_request){.analysis = DS_PANEL};
    }
    if (!ds_study_want(run->batch.study, run->batch.scope, requests, n, 0))
        return ds_no_memory(task, "the list of analyses");
    return DS_OK;
}

static ds_status begin_file(job *run, const char *name, ds_writer *writer, ds_task *task)
{
    DS_TRY(ds_task_progress(task, 0));
    return ds_bundle_begin(run->bundle, name, task, &writer->file);
}

static ds_status end_file(job *run, ds_writer *writer, size_t k, ds_task *task)
{
    ds_writer_flush(writer);
    const bool failed = writer->text.failed;
    ds_text_free(&writer->text);
    if (failed)
        return ds_no_memory(task, "writing the results");
    json_t *range = json_object_get(json_object_get(run->record, "options"), "k");
    return ds_bundle_end(run->bundle,
                         k ? json_pack("{si sO}", "k", (int)k, "k_range", range) : NULL, task);
}

static ds_status write_samples(job *run, ds_task *task)
{
    const ds_result *qc = NULL, *panel = NULL;
    if (ds_has_genotypes(run->batch.scope->data) &&
        cli_batch_result(&run->batch, (ds_request){.analysis = DS_HARDY}, task, &qc) != DS_OK)
        DS_TRY(cli_batch_result(&run->batch, (ds_request){.analysis = DS_QC}, task, &qc));
    const bool knows_relatives =
        cli_batch_result(&run->batch, (ds_request){.analysis = DS_PANEL}, task, &panel) == DS_OK;
    ds_writer writer = {0};
    ds_status status = begin_file(run, SAMPLES_FILE, &writer, task);
    if (status == DS_OK) {
        ds_write_samples(&writer, run->batch.scope, qc, knows_relatives ? panel : qc);
        status = end_file(run, &writer, 0, task);
    }
    ds_result_release(panel);
    ds_result_release(qc);
    return status;
}

/* `results` is by K, with NULL where there is none. */
static ds_status write_file(job *run, const cli_file *file, const ds_result *const *results,
                            ds_range range, ds_task *task)
{
    for (size_t k = range.low; k <= range.high; k++) {
        if (!results[k] || (file->applies && !file->applies(results[k])))
            continue;
        ds_writer writer = {0};
        DS_TRY(begin_file(run, cli_file_name_at(file, k).text, &writer, task));
        if (file->header) {
            ds_put_names(&writer, file->header);
            ds_end_row(&writer);
        }
        for (size_t each = k; each <= (file->header ? range.high : k); each++)
            if (results[each])
                file->write(&writer, run->batch.scope, results[each]);
        DS_TRY(end_file(run, &writer, cli_file_has_k(file) ? k : 0, task));
        if (!cli_file_has_k(file))
            break;
    }
    return DS_OK;
}

static void report_missing(job *run, const cli_output *output, size_t k, bool is_error,
                           const char *why)
{
    ds_text what = {0}, line = {0};
    ds_text_printf(&what, "%s", output->name);
    if (k)
        ds_text_printf(&what, " at K=%zu", k);
    ds_text_printf(&line, "%s%s: %s", is_error ? "" : "Skipped ", ds_text_string(&what), why);
    if (is_error) {
        cli_print_error(ds_text_string(&line));
        ds_text_printf(&run->failed, "%s%s", run->failed.length ? ", " : "", ds_text_string(&what));
    } else {
        cli_print_notes(ds_text_string(&line), NULL);
    }
    json_array_append_new(json_object_get(run->record, "not_done"),
                          ds_json_text(ds_text_string(&line)));
    ds_text_free(&what);
    ds_text_free(&line);
}

/* What the data cannot support is an error only if the user asked for it by name. */
static void explain_gaps(job *run, const cli_output *output, ds_range range, bool has_any)
{
    const bool demanded = run->call->only && (!has_any || run->call->options.k_given);
    for (size_t k = range.low; k <= range.high; k++) {
        const ds_result *result = NULL;
        ds_task why = {0};
        const ds_request request = {.analysis = output->analysis, .k = k};
        const ds_status status = cli_batch_result(&run->batch, request, &why, &result);
        ds_result_release(result);
        if (status == DS_OK)
            continue;
        report_missing(run, output, has_any ? k : 0, demanded || status != DS_EUNSUPPORTED,
                       why.message);
        if (!has_any)
            break;
    }
}

static ds_status write_output(job *run, const cli_output *output, ds_task *task)
{
    const ds_range range = range_of(run, output);
    const ds_result *results[DS_MAX_K + 1] = {0};
    bool has_any = false;
    for (size_t k = range.low; k <= range.high; k++) {
        const ds_request request = {.analysis = output->analysis, .k = k};
        has_any |= cli_batch_result(&run->batch, request, task, &results[k]) == DS_OK;
    }
    explain_gaps(run, output, range, has_any);
    ds_status status = DS_OK;
    for (const cli_file *file = output->files; status == DS_OK && file->name; file++)
        status = write_file(run, file, results, range, task);
    for (size_t k = range.low; k <= range.high; k++)
        ds_result_release(results[k]);
    return status;
}

static ds_status write_report(job *run, ds_task *task)
{
    ds_writer writer = {0};
    DS_TRY(begin_file(run, cli_outputs[CLI_REPORT].files[0].name, &writer, task));
    ui_report_write(run->batch.study, run->batch.scope, &writer.text);
    return end_file(run, &writer, 0, task);
}

static ds_status write_axes_file(job *run, const ds_result *pca, ds_task *task)
{
    const ds_scope *scope = run->batch.scope;
    const ds_result *fits[DS_MAX_K + 1] = {0};
    ds_writer writer = {0};
    DS_TRY(begin_file(run, cli_outputs[CLI_AXES].files[0].name, &writer, task));
    for (size_t k = scope->options.k.low; k <= scope->options.k.high; k++)
        if (cli_batch_result(&run->batch, (ds_request){DS_ADMIXTURE, k, 0}, task, &fits[k]) !=
            DS_OK)
            fits[k] = NULL;
    ds_write_axes(&writer, scope, pca, fits);
    for (size_t k = 0; k <= DS_MAX_K; k++)
        ds_result_release(fits[k]);
    return end_file(run, &writer, 0, task);
}

static ds_status write_axes(job *run, ds_task *task)
{
    const ds_result *pca = NULL;
    ds_task why = {0};
    const char *obstacle =
        cli_batch_result(&run->batch, (ds_request){.analysis = DS_PCA}, &why, &pca) == DS_OK
            ? ds_axes_obstacle(run->batch.scope, pca)
            : why.message;
    if (obstacle)
        report_missing(run, &cli_outputs[CLI_AXES], 0, true, obstacle);
    const ds_status status = obstacle ? DS_OK : write_axes_file(run, pca, task);
    ds_result_release(pca);
    return status;
}

static ds_status analyse_and_write(job *run, ds_task *task)
{
    DS_TRY(prepare_folder(run, task));
    DS_TRY(cli_batch_open(run->call, task, &run->batch));
    DS_TRY(allow_for_imports(run, task));
    DS_TRY(start_analyses(run, task));
    if (!(run->record = cli_run_record(run->call, &run->batch)))
        return ds_no_memory(task, "run.json");
    cli_wait(run->batch.study);
    cli_run_record_finish(run->record, &run->batch);

    cli_hold_signals(task);
    DS_TRY(write_samples(run, task));
    for (size_t i = 0; i < CLI_N_OUTPUTS; i++)
        if (is_chosen(run, i))
            DS_TRY(i == CLI_REPORT ? write_report(run, task)
                   : i == CLI_AXES ? write_axes(run, task)
                                   : write_output(run, &cli_outputs[i], task));
    DS_TRY(ds_task_progress(task, 1));
    DS_TRY(ds_bundle_commit(run->bundle, run->record, cli_run_still_valid, task));
    if (run->failed.length)
        return ds_fail(task, DS_EINPUT, "no result for %s; the rest is in %s", run->failed.bytes,
                       run->call->out);
    return DS_OK;
}

ds_status cli_run(const cli_call *call, ds_task *task)
{
    job run = {.call = call};
    const ds_status status = analyse_and_write(&run, task);
    ds_bundle_free(run.bundle);
    ds_study_free(run.batch.study);
    json_decref(run.record);
    ds_text_free(&run.failed);
    return status;
}
