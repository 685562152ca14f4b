#include "src/cli.h"

#include "core/qc/qc.h"
#include "core/report/writer.h"
#include "src/batch.h"
#include "src/console.h"

#include <stdlib.h>

static void put_text(ds_writer *out, const char *key, const char *value)
{
    ds_put_text(out, key);
    ds_put_text(out, value);
    ds_end_row(out);
}

static void put_count(ds_writer *out, const char *key, uint64_t value)
{
    ds_put_text(out, key);
    ds_put_whole(out, value);
    ds_end_row(out);
}

static void put_ploidy(ds_writer *out, const ds_samples *samples, const ds_qc *qc)
{
    size_t haploid = 0, pseudo_haploid = 0;
    for (size_t i = 0; i < samples->n; i++) {
        haploid += samples->ploidy[i] == 1;
        pseudo_haploid += samples->ploidy[i] != 1 && qc->ploidy[i] == 1;
    }
    put_text(out, "ploidy", haploid == 0 ? "diploid" : haploid == samples->n ? "haploid" : "mixed");
    put_count(out, "haploid", haploid);
    put_count(out, "pseudo_haploid", pseudo_haploid);
}

static void put_populations(ds_writer *out, const ds_samples *samples)
{
    const ds_names *names = &samples->pops.levels;
    size_t *sizes = ds_alloc(names->n + 1, sizeof *sizes); /* the unlabelled come first */
    if (!sizes) {
        out->text.failed = true;
        return;
    }
    for (size_t i = 0; i < samples->n; i++)
        sizes[samples->pops.of[i] - DS_NO_LEVEL]++;
    put_count(out, "populations", names->n);
    put_count(out, "unlabelled", sizes[0]);
    ds_text key = {0};
    for (size_t p = 0; p < names->n; p++) {
        ds_text_clear(&key);
        ds_text_printf(&key, "population:%s", names->at[p]);
        out->text.failed |= key.failed;
        put_count(out, ds_text_string(&key), sizes[p + 1]);
    }
    ds_text_free(&key);
    free(sizes);
}

static void put_merge(ds_writer *out, const ds_merge_counts *counts)
{
    put_count(out, "merged_files", counts->files);
    put_count(out, "merge_swapped", counts->swapped);
    put_count(out, "merge_flipped", counts->flipped);
    put_count(out, "merge_dropped_ambiguous", counts->ambiguous);
    put_count(out, "merge_dropped_mismatched", counts->mismatched);
    put_count(out, "merge_dropped_repeated", counts->repeated);
}

static void put_imports(ds_writer *out, const ds_imports *imports)
{
    for (size_t k = 1; k <= DS_MAX_K; k++) {
        char key[32];
        snprintf(key, sizeof key, "imported_runs:%zu", k);
        if (ds_imported_runs_at(imports, k))
            put_count(out, key, ds_imported_runs_at(imports, k));
    }
    size_t n_with_p = 0;
    for (size_t r = 0; r < imports->n_runs; r++)
        n_with_p += imports->runs[r].p != NULL;
    if (n_with_p)
        put_count(out, "imported_frequencies", n_with_p);
    if (imports->pca.name)
        put_count(out, "imported_pcs", imports->pca.n_axes);
    if (imports->chunks.name)
        put_count(out, imports->chunks.sample_of ? "imported_donors" : "imported_donor_groups",
                  imports->chunks.n_donors);
}

static ds_status put_genotypes(ds_writer *out, const cli_batch *batch, ds_task *task)
{
    const ds_dataset *data = batch->scope->data;
    const ds_request request = {.analysis = DS_QC};
    if (!ds_study_want(batch->study, batch->scope, &request, 1, 0))
        return ds_no_memory(task, "the list of analyses");
    cli_wait(batch->study);
    const ds_result *result = NULL;
    DS_TRY(cli_batch_result(batch, request, task, &result));
    const ds_qc qc = ds_qc_of(result);

    put_count(out, "chromosomes", data->markers.chroms.n);
    put_count(out, "missing_calls", (uint64_t)qc.missing_calls);
    ds_put_names(out, "call_rate");
    ds_put_fixed(out, 1 - qc.missing_calls / ((double)data->samples.n * (double)data->markers.n));
    ds_end_row(out);
    put_ploidy(out, &data->samples, &qc);
    put_text(out, "phased", data->geno.phase_slabs ? "yes" : "no");
    if (data->merged.files)
        put_merge(out, &data->merged);
    put_text(out, "kernels", ds_kernels_best()->name);
    ds_result_release(result);
    return DS_OK;
}

static ds_status describe(const cli_batch *batch, ds_task *task)
{
    const ds_dataset *data = batch->scope->data;
    ds_writer out = {.file = stdout};
    put_text(&out, "format", data->format);
    put_count(&out, "samples", data->samples.n);
    put_count(&out, "markers", data->markers.n);
    const ds_status status = ds_has_genotypes(data) ? put_genotypes(&out, batch, task) : DS_OK;
    put_imports(&out, &data->imports);
    put_populations(&out, &data->samples);
    if (status == DS_OK)
        ds_writer_flush(&out);

    const bool failed = out.text.failed;
    ds_text_free(&out.text);
    return failed ? ds_no_memory(task, "the description") : status;
}

ds_status cli_info(const cli_call *call, ds_task *task)
{
    cli_batch batch;
    ds_status status = cli_batch_open(call, task, &batch);
    if (status == DS_OK)
        status = describe(&batch, task);
    ds_study_free(batch.study);
    return status;
}
