#include "src/cli.h"

#include "core/base/pool.h"
#include "core/io/write_bed.h"
#include "core/report/bundle.h"
#include "core/report/record.h"
#include "core/report/writer.h"
#include "core/sim/simulate.h"
#include "src/batch.h"
#include "src/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const cli_call *call;
    char *folder;
    const char *stem;
    ds_scenario *scenario;
    ds_bundle *bundle;
    ds_simulation made;
    json_t *record;
} job;

static ds_status write_true_q(const ds_simulation *made, FILE *file, ds_task *task)
{
    ds_writer writer = {.file = file, .separator = ' '};
    for (size_t i = 0; i < made->data->samples.n; i++) {
        for (size_t c = 0; c < made->k; c++)
            ds_put_fixed(&writer, made->q[i * made->k + c]);
        ds_end_row(&writer);
    }
    ds_writer_flush(&writer);
    const bool failed = writer.text.failed;
    ds_text_free(&writer.text);
    return failed ? ds_no_memory(task, "the true ancestry") : DS_OK;
}

static ds_status write_true_k(const ds_simulation *made, FILE *file, ds_task *task)
{
    (void)task;
    fprintf(file, "%zu\n", made->k);
    return DS_OK;
}

static const struct {
    const char *suffix;
    ds_status (*write_data)(const ds_dataset *data, FILE *file, ds_task *task);
    ds_status (*write_truth)(const ds_simulation *made, FILE *file, ds_task *task);
} files[] = {
    {".bed", .write_data = ds_write_bed},      {".bim", .write_data = ds_write_bim},
    {".fam", .write_data = ds_write_fam},      {".truth.Q", .write_truth = write_true_q},
    {".truth.k", .write_truth = write_true_k},
};

typedef struct {
    char text[2 * NAME_MAX];
} file_name;

static file_name name_with(const job *sim, const char *suffix)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%.*s%s", NAME_MAX, sim->stem, suffix);
    return name;
}

static ds_status prepare_files(job *sim, ds_task *task)
{
    const char *prefix = sim->call->out;
    sim->stem = ds_base_name(prefix);
    if (!sim->stem[strspn(sim->stem, ".")])
        return ds_fail(task, DS_EUSAGE, "-o is the start of the files' names, such as %s%scohort",
                       prefix, *sim->stem ? "/" : "");
    if (!(sim->folder = strndup(prefix, (size_t)(sim->stem - prefix))))
        return ds_no_memory(task, "a file name");
    DS_TRY(ds_bundle_open(sim->folder, name_with(sim, ".truth.json").text, task, &sim->bundle));
    for (size_t i = 0; i < DS_COUNT(files); i++)
        DS_TRY(ds_bundle_claim(sim->bundle, name_with(sim, files[i].suffix).text, task));
    return DS_OK;
}

static ds_status make_record(job *sim, ds_task *task)
{
    json_t *scenario = json_pack("{so}", "path", ds_json_text(sim->call->operands[0]));
    ds_json_add_checksum(scenario, sim->call->operands[0]);
    json_t *ancestries = json_array();
    int failed = 0;
    for (size_t c = 0; c < sim->scenario->k; c++)
        failed |= json_array_append_new(
            ancestries, json_string(sim->scenario->names.at[sim->scenario->ancestor[c]]));
    sim->record = cli_record(sim->call);
    failed |= json_object_update_new(
        sim->record, json_pack("{sb so sI so}", "simulated", true, "scenario", scenario, "seed",
                               (json_int_t)sim->call->options.seed, "ancestries", ancestries));
    return failed ? ds_no_memory(task, "the record") : DS_OK;
}

static ds_status simulate_and_write(job *sim, ds_task *task)
{
    const cli_call *call = sim->call;
    DS_TRY(ds_scenario_read(call->operands[0], task, &sim->scenario));
    DS_TRY(prepare_files(sim, task));
    DS_TRY(make_record(sim, task));
    task->pool = ds_pool_new(ds_thread_count(call->config.threads));
    cli_hold_signals(task);
    DS_TRY(ds_simulate(sim->scenario, call->options.seed, task, &sim->made));
    for (size_t i = 0; i < DS_COUNT(files); i++) {
        FILE *file = NULL;
        DS_TRY(ds_bundle_begin(sim->bundle, name_with(sim, files[i].suffix).text, task, &file));
        DS_TRY(files[i].write_data ? files[i].write_data(sim->made.data, file, task)
                                   : files[i].write_truth(&sim->made, file, task));
        DS_TRY(ds_bundle_end(sim->bundle, NULL, task));
    }
    return ds_bundle_commit(sim->bundle, sim->record, NULL, task);
}

ds_status cli_simulate(const cli_call *call, ds_task *task)
{
    job sim = {.call = call};
    const ds_status status = simulate_and_write(&sim, task);
    ds_pool_free(task->pool);
    task->pool = NULL;
    json_decref(sim.record);
    ds_simulation_free(&sim.made);
    ds_bundle_free(sim.bundle);
    ds_scenario_free(sim.scenario);
    free(sim.folder);
    return status;
}
