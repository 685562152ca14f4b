#include "src/run_record.h"

#include "core/base/pool.h"
#include "core/kernels/kernels.h"
#include "core/paint/paint.h"
#include "core/qc/prune.h"
#include "core/qc/qc.h"
#include "core/report/record.h"
#include "src/console.h"

#include <math.h>
#include <string.h>

static json_t *inputs_of(const cli_call *call, const ds_dataset *data)
{
    json_t *inputs = ds_json_files(&data->files);
    ds_strings subset = {0};
    if (!call->subset)
        return inputs;
    json_t *more =
        ds_strings_add(&subset, call->subset, strlen(call->subset)) ? ds_json_files(&subset) : NULL;
    if (json_array_extend(inputs, more) != 0) {
        json_decref(inputs);
        inputs = NULL;
    }
    json_decref(more);
    ds_strings_free(&subset);
    return inputs;
}

json_t *cli_run_record(const cli_call *call, const cli_batch *batch)
{
    const ds_dataset *data = batch->scope->data;
    const size_t threads = ds_thread_count(call->config.threads);
    json_t *record = cli_record(call);
    json_t *more = json_pack("{so so sI sI sI ss s{} s{} s[] s[] s[]}", "options",
                             ds_json_options(&batch->scope->options), "inputs",
                             inputs_of(call, data), "samples", (json_int_t)batch->scope->n_samples,
                             "markers", (json_int_t)data->markers.n, "threads", (json_int_t)threads,
                             "kernels", ds_kernels_best()->name, "thresholds", "seconds",
                             "computed", "notes", "not_done");
    if (json_object_update_new(record, more) == 0)
        return record;
    json_decref(record);
    return NULL;
}

typedef struct {
    json_t *seconds, *thresholds;
    bool computed[DS_N_ANALYSES]; /* and not all taken from the cache */
    ds_names notes;
} tally;

static void add_seconds(json_t *totals, const char *name, double seconds)
{
    seconds += json_real_value(json_object_get(totals, name));
    json_object_set_new(totals, name, json_real(round(seconds * 1e4) / 1e4));
}

/* JSON has no NaN, so one that was not applied is left out. */
static void add_threshold(json_t *thresholds, const char *name, double value)
{
    if (!isnan(value))
        json_object_set_new(thresholds, name, json_real(value));
}

static void add_thresholds(json_t *thresholds, ds_analysis analysis, const ds_result *result)
{
    if (analysis == DS_QC) {
        const ds_qc_rules used = ds_qc_of(result).used;
        add_threshold(thresholds, "sample-call-rate", used.sample_call_rate);
        add_threshold(thresholds, "marker-call-rate", used.marker_call_rate);
        add_threshold(thresholds, "maf", used.maf);
    } else if (analysis == DS_PRUNE) {
        add_threshold(thresholds, "ld-r2", ds_pruned_of(result).r2);
        add_threshold(thresholds, "thin-bp", ds_pruned_of(result).gap);
    } else if (analysis == DS_PALETTES) {
        add_threshold(thresholds, "mu", ds_palettes_of(result).mu);
    }
}

static void visit(void *context, ds_request request, const ds_answer *answer)
{
    tally *sums = context;
    const ds_analysis analysis = request.analysis == DS_FIT ? DS_ADMIXTURE : request.analysis;
    add_seconds(sums->seconds, ds_analysis_name(analysis), answer->seconds);
    add_thresholds(sums->thresholds, analysis, answer->result);
    sums->computed[analysis] |= !answer->cached;
    cli_print_notes(ds_result_text(answer->result, "notes"), &sums->notes);
}

void cli_run_record_finish(json_t *record, const cli_batch *batch)
{
    tally sums = {.seconds = json_object_get(record, "seconds"),
                  .thresholds = json_object_get(record, "thresholds")};
    add_seconds(sums.seconds, "reading", batch->reading_seconds);
    ds_study_each_done(batch->study, visit, &sums);
    /* In a drill-down, the QC of all the samples was visited too. */
    const ds_answer own =
        ds_study_peek(batch->study, batch->scope, (ds_request){.analysis = DS_QC});
    if (own.result)
        add_thresholds(sums.thresholds, DS_QC, own.result);
    ds_result_release(own.result);
    for (ds_analysis analysis = 0; analysis < DS_N_ANALYSES; analysis++)
        if (sums.computed[analysis])
            json_array_append_new(json_object_get(record, "computed"),
                                  json_string(ds_analysis_name(analysis)));
    for (size_t i = 0; i < sums.notes.n; i++)
        json_array_append_new(json_object_get(record, "notes"), ds_json_text(sums.notes.at[i]));
    ds_names_free(&sums.notes);
}

static bool agree(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static bool same_inputs(const json_t *a, const json_t *b)
{
    bool same = json_array_size(a) == json_array_size(b);
    for (size_t i = 0; same && i < json_array_size(a); i++)
        same = agree(json_array_get(a, i), json_array_get(b, i), "xxh3");
    return same;
}

/* Columns are aligned along the range of K, so a file at one K is outdated by a run that covers
 * that K with another range. Other K are left, so that a loop over K can share a folder. */
static bool same_range_or_outside(const json_t *options, const json_t *entry)
{
    const size_t k = (size_t)json_integer_value(json_object_get(entry, "k"));
    ds_options now = {0};
    ds_task task = {0};
    const char *range = json_string_value(json_object_get(options, "k"));
    return ds_option_set(ds_option_find("k"), range, &now, &task) == DS_OK &&
           (k < now.k.low || k > now.k.high ||
            json_equal(json_object_get(entry, "k_range"), json_object_get(options, "k")));
}

bool cli_run_still_valid(const json_t *record, const json_t *earlier, const json_t *entry)
{
    const json_t *options = json_object_get(record, "options");
    for (size_t i = 0; i < ds_n_options; i++) {
        const char *name = ds_option_table[i].name;
        if (strcmp(name, "k") != 0 && !agree(options, json_object_get(earlier, "options"), name))
            return false;
    }
    return agree(record, earlier, "version") && same_range_or_outside(options, entry) &&
           same_inputs(json_object_get(record, "inputs"), json_object_get(earlier, "inputs"));
}
