#include "tests/io/truth.h"

#include "core/base/pool.h"
#include "core/io/write_bed.h"

#include <stdlib.h>
#include <string.h>

/* Bits 0 and 1 are the haplotypes; 4 is a missing call. Frequencies are near 0.1 or 0.9. */
static unsigned true_call(size_t marker, size_t sample)
{
    uint64_t x = (marker * 1000003 + sample + 1) * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9U >> 20;
    const unsigned rare = (x % 8 == 0) + 2U * (x / 8 % 8 == 0);
    return x / 64 % 20 == 0 ? 4 : marker % 2 ? rare : 3 - rare;
}

static size_t sample_at(truth_cut cut, size_t i)
{
    return cut.first_sample + (cut.reversed ? cut.n_samples - 1 - i : i);
}

test_path write_truth_vcf(const char *name, truth_cut cut)
{
    static const char *const calls[] = {"\t0|0", "\t1|0", "\t0|1", "\t1|1", "\t./."};
    ds_text text = {0};
    ds_text_printf(&text, "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT");
    for (size_t i = 0; i < cut.n_samples; i++)
        ds_text_printf(&text, "\ts%zu", sample_at(cut, i));
    for (size_t m = cut.first_marker; m < cut.first_marker + cut.n_markers; m++) {
        truth_site site = {"1", 100 * (m + 1), 'A', m % 5 ? 'G' : 'T', false};
        if (cut.edit)
            cut.edit(m, &site);
        if (!site.chrom)
            continue;
        ds_text_printf(&text, "\n%s\t%zu\trs%zu\t%c\t%c\t.\t.\t.\tGT", site.chrom, site.position, m,
                       site.swapped ? site.alt : site.ref, site.swapped ? site.ref : site.alt);
        for (size_t i = 0; i < cut.n_samples; i++) {
            const unsigned call = true_call(m, sample_at(cut, i));
            ds_text_append(&text, calls[site.swapped && call < 4 ? 3 - call : call], 4);
        }
    }
    ds_text_append(&text, "\n", 1);
    const test_path path = scratch_path("%s", name);
    write_text_file(path.text, ds_text_string(&text));
    ds_text_free(&text);
    return path;
}

test_path write_truth_bed(const char *prefix, truth_cut cut)
{
    ds_dataset *data = must_load(write_truth_vcf("for-bed.vcf", cut).text, NULL);
    ds_task task = {0};
    FILE *bed = fopen(scratch_path("%s.bed", prefix).text, "w");
    FILE *bim = fopen(scratch_path("%s.bim", prefix).text, "w");
    FILE *fam = fopen(scratch_path("%s.fam", prefix).text, "w");
    ck_assert(bed && bim && fam);
    ASSERT_OK(ds_write_bed(data, bed, &task), &task);
    ASSERT_OK(ds_write_bim(data, bim, &task), &task);
    for (size_t i = 0; i < cut.n_samples; i++)
        fprintf(fam, "p%zu s%zu 0 0 0 -9\n", sample_at(cut, i) % 3, sample_at(cut, i));
    ck_assert((fclose(bed) | fclose(bim) | fclose(fam)) == 0);
    ds_dataset_free(data);
    return scratch_path("%s.bed", prefix);
}

void assert_truth(const ds_dataset *data)
{
    static const unsigned copies[] = {0, 1, 1, 2, DS_MISSING};
    const ds_geno *geno = &data->geno;
    ck_assert(geno->n_samples == data->samples.n && geno->n_markers == data->markers.n);
    for (size_t m = 0; m < data->markers.n; m++) {
        const size_t marker = strtoul(ds_strings_at(&data->markers.ids, m) + 2, NULL, 10);
        for (size_t i = 0; i < 64 * geno->words; i++) {
            const unsigned call =
                i < geno->n_samples
                    ? true_call(marker, strtoul(data->samples.ids.at[i] + 1, NULL, 10))
                    : 4;
            if (ds_geno_call(geno, m, i) != copies[call] ||
                (geno->phase_slabs &&
                 (ds_geno_phase(geno, m)[i / 64] >> i % 64 & 1) != (call == 1)))
                ck_abort_msg("wrong call at marker %zu of sample %zu", m, i);
        }
    }
}

static ds_status load_source(const ds_source *source, ds_task *task, ds_dataset **data)
{
    task->pool = ds_pool_new(3);
    const ds_status status = ds_load(source, task, data);
    ds_pool_free(task->pool);
    return status;
}

ds_dataset *must_load_source(ds_source source)
{
    ds_task task = {0};
    ds_dataset *data = NULL;
    ASSERT_OK(load_source(&source, &task, &data), &task);
    return data;
}

void assert_source_refused(ds_source source, const char *cause)
{
    ds_task task = {0};
    ds_dataset *data = NULL;
    ck_assert_msg(load_source(&source, &task, &data) == DS_EINPUT, "not refused: %s", cause);
    ck_assert_msg(strstr(task.message, cause), "'%s' lacks '%s'", task.message, cause);
}
