#include "src/batch.h"

#include "core/report/record.h"
#include "core/study/subset.h"
#include "src/console.h"

ds_status cli_batch_open(const cli_call *call, ds_task *task, cli_batch *batch)
{
    *batch = (cli_batch){0};
    const double start = ds_now();
    DS_TRY(ds_study_open(&call->source, &call->config, task, &batch->study));
    cli_wait(batch->study);
    const ds_dataset *data = NULL;
    const ds_answer reading = ds_study_data(batch->study, &data);
    if (reading.state != DS_DONE)
        return ds_fail(task, reading.status, "%s", reading.message);
    batch->reading_seconds = ds_now() - start;
    cli_print_notes(ds_text_string(&data->notes), NULL);
    batch->scope = ds_study_scope(batch->study, NULL, NULL, data->samples.n, NULL, &call->options);
    if (!batch->scope)
        return ds_no_memory(task, "the list of samples");
    return call->subset
               ? ds_subset_read(batch->study, batch->scope, call->subset, task, &batch->scope)
               : DS_OK;
}

ds_status cli_batch_result(const cli_batch *batch, ds_request request, ds_task *task,
                           const ds_result **out)
{
    const ds_answer answer = ds_study_peek(batch->study, batch->scope, request);
    *out = answer.state == DS_DONE ? answer.result : NULL;
    if (answer.state == DS_DONE)
        return DS_OK;
    ds_result_release(answer.result);
    if (answer.state == DS_FAILED)
        return ds_fail(task, answer.status, "%s", answer.message);
    return ds_fail(task, DS_ECANCELLED, "%s did not run", ds_analysis_name(request.analysis));
}

json_t *cli_record(const cli_call *call)
{
    json_t *words = json_array();
    for (int i = 0; i < call->argc; i++) {
        if (json_array_append_new(words, ds_json_text(i ? call->argv[i] : "demescope")) != 0) {
            json_decref(words);
            return NULL;
        }
    }
    return json_pack("{ss so}", "version", DS_VERSION, "command", words);
}
