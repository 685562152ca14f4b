/* What must hold of any data set that loads. */
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void check_factor(const ds_factor *factor, size_t n)
{
    int32_t n_seen = 0;
    for (size_t i = 0; i < n; i++) {
        FUZZ_ASSERT(factor->of[i] >= DS_NO_LEVEL && factor->of[i] <= n_seen);
        n_seen += factor->of[i] == n_seen;
    }
    FUZZ_ASSERT((size_t)n_seen == factor->levels.n);
}

static void check_samples(const ds_samples *samples)
{
    FUZZ_ASSERT(samples->n > 0 && samples->ids.n == samples->n);
    FUZZ_ASSERT(samples->fids.n == 0 || samples->fids.n == samples->n);
    check_factor(&samples->pops, samples->n);
    for (size_t i = 0; i < samples->n; i++)
        FUZZ_ASSERT(samples->ids.at[i][0] && (samples->ploidy[i] == 1 || samples->ploidy[i] == 2));
    for (size_t c = 0; c < samples->n_columns; c++) {
        const ds_column *column = &samples->columns[c];
        FUZZ_ASSERT(column->name);
        check_factor(&column->values, samples->n);
        for (size_t i = 0; column->numbers && i < samples->n; i++)
            FUZZ_ASSERT(!isinf(column->numbers[i]));
    }
}

static void check_markers(const ds_markers *markers)
{
    FUZZ_ASSERT(markers->ids.n == markers->n);
    for (size_t m = 0; m < markers->n; m++) {
        const ds_marker *marker = &markers->at[m];
        FUZZ_ASSERT(marker->chrom >= 0 && (size_t)marker->chrom < markers->chroms.n);
        FUZZ_ASSERT(marker->position >= 0 && isfinite(marker->morgans));
        FUZZ_ASSERT(marker->counted && marker->other);
    }
}

static void check_genotypes(const ds_geno *geno)
{
    for (size_t m = 0; m < geno->n_markers; m++) {
        for (size_t i = geno->n_samples; i < geno->words * 64; i++)
            FUZZ_ASSERT(ds_geno_call(geno, m, i) == DS_MISSING);
        const uint64_t *one = ds_geno_row(geno, m), *two = one + geno->words;
        for (size_t w = 0; geno->phase_slabs && w < geno->words; w++)
            FUZZ_ASSERT(!(ds_geno_phase(geno, m)[w] & ~(one[w] & ~two[w])));
    }
}

static void check_imports(const ds_imports *imports, size_t n)
{
    for (size_t r = 0; r < imports->n_runs; r++) {
        const ds_imported_run *run = &imports->runs[r];
        FUZZ_ASSERT(run->name && run->k >= 1 && run->k <= DS_MAX_IMPORTED_K);
        for (size_t i = 0; i < n; i++) {
            double sum = 0;
            for (size_t c = 0; c < run->k; c++)
                sum += run->q[i * run->k + c];
            FUZZ_ASSERT(isnan(run->q[i * run->k]) || fabs(sum - 1) < 1e-3);
        }
    }
    for (size_t i = 0; i < n * imports->pca.n_axes; i++)
        FUZZ_ASSERT(!isinf(imports->pca.scores[i]));
    for (size_t i = 0; i < n * imports->chunks.n_donors; i++)
        FUZZ_ASSERT(!(imports->chunks.counts[i] < 0) && !isinf(imports->chunks.counts[i]));
}

ds_status fuzz_load(const ds_source *source, ds_task *task)
{
    ds_dataset *data = NULL;
    DS_TRY(ds_load(source, task, &data));
    FUZZ_ASSERT(data->name && data->format[0] && data->files.n > 0);
    FUZZ_ASSERT(data->geno.n_samples == data->samples.n && data->geno.n_markers == data->markers.n);
    check_samples(&data->samples);
    FUZZ_ASSERT(ds_has_genotypes(data) || data->imports.n_runs || data->imports.pca.name ||
                data->imports.chunks.name);
    check_imports(&data->imports, data->samples.n);
    check_markers(&data->markers);
    check_genotypes(&data->geno);
    ds_dataset_free(data);
    return DS_OK;
}
