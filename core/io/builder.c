#include "core/io/builder.h"

#include "core/io/join.h"
#include "core/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t SKIPPED = UINT32_MAX;

ds_status ds_builder_open(ds_builder *builder, const char *path, ds_task *task, ds_input *input)
{
    DS_TRY(ds_input_open(input, path, task));
    if (!ds_strings_add(&builder->data->files, path, strlen(path)))
        return ds_no_memory(task, "file names");
    return DS_OK;
}

void ds_dataset_note(ds_dataset *data, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(&data->notes, format, arguments);
    va_end(arguments);
    ds_text_append(&data->notes, "\n", 1);
}

static bool add_string(ds_strings *list, const char *text)
{
    return ds_strings_add(list, text, strlen(text));
}

ds_status ds_builder_skip_sample(ds_builder *builder, const ds_input *input, ds_task *task)
{
    if (builder->n_samples == DS_MAX_SAMPLES)
        return ds_bad_input(task, input, "more samples than the limit of %s",
                            ds_count(DS_MAX_SAMPLES).text);
    builder->n_samples++;
    return DS_OK;
}

ds_status ds_builder_add_sample(ds_builder *builder, const ds_input *input, const char *fid,
                                const char *iid, const char *pop, ds_task *task)
{
    DS_TRY(ds_builder_skip_sample(builder, input, task));
    if (!*iid)
        return ds_bad_input(task, input, "sample %zu has no ID", builder->n_samples);
    const size_t n = builder->iids.n;
    if (!ds_reserve(&builder->listed_at, &builder->listed_capacity, n + 1, sizeof(uint32_t)) ||
        !add_string(&builder->iids, iid) || !add_string(&builder->pops, pop ? pop : "") ||
        (fid && !add_string(&builder->data->samples.fids, fid)))
        return ds_no_memory(task, "sample IDs");
    builder->listed_at[n] = (uint32_t)builder->n_samples - 1;
    return DS_OK;
}

/* An IID that repeats has its family put before it. */
static ds_status name_samples(ds_builder *builder, const char *path, const ds_factor *iids,
                              const size_t *uses, ds_task *task)
{
    ds_samples *samples = &builder->data->samples;
    ds_text id = {0};
    ds_status status = DS_OK;
    if (!(samples->with_family = ds_alloc(samples->n, 1)))
        return ds_no_memory(task, "sample IDs");
    for (size_t i = 0; status == DS_OK && i < samples->n; i++) {
        const char *iid = ds_factor_label(iids, i);
        ds_text_clear(&id);
        samples->with_family[i] = samples->fids.n && uses[iids->of[i]] > 1;
        if (samples->with_family[i])
            ds_text_printf(&id, "%s_", ds_strings_at(&samples->fids, i));
        ds_text_append(&id, iid, strlen(iid));
        const int32_t number = id.failed ? -1 : ds_names_add(&samples->ids, id.bytes);
        if (number < 0)
            status = ds_no_memory(task, "sample IDs");
        else if ((size_t)number != i)
            status = ds_bad_file(task, path,
                                 "duplicate sample ID '%.200s' (samples %d and %zu). Give each "
                                 "sample an ID of its own",
                                 iid, number + 1, i + 1);
    }
    if (iids->levels.n < samples->n)
        ds_dataset_note(builder->data,
                        "Sample IDs that recur across families are shown as FID_IID.");
    ds_text_free(&id);
    return status;
}

ds_status ds_builder_end_samples(ds_builder *builder, const ds_input *input, ds_task *task)
{
    ds_samples *samples = &builder->data->samples;
    const size_t n = samples->n = builder->iids.n;
    if (n == 0)
        return ds_bad_file(task, input->path, "there are no samples, and so no genotypes");
    builder->n_slots = ds_slots(task);
    builder->stride = ds_round_up(builder->n_samples, 64) / 8;
    const size_t words = builder->n_slots * builder->stride;
    builder->calls = DS_NEW(&builder->arena, uint64_t, words);
    builder->picked = DS_NEW(&builder->arena, uint64_t, words);
    builder->flags_seen = DS_NEW(&builder->arena, uint64_t, words);
    builder->spare = DS_NEW(&builder->arena, uint64_t, words);
    size_t *uses = DS_NEW(&builder->arena, size_t, n);
    samples->ploidy = ds_alloc(n, 1);
    ds_factor iids;
    if (builder->arena.failed || !samples->ploidy ||
        !ds_factor_from_strings(&samples->pops, &builder->pops) ||
        !ds_factor_from_strings(&iids, &builder->iids))
        return ds_no_memory(task, "samples");
    for (size_t i = 0; i < n; i++)
        uses[iids.of[i]]++;
    const ds_status status = name_samples(builder, input->path, &iids, uses, task);
    ds_factor_free(&iids);
    return status;
}

bool ds_builder_wants(const ds_builder *builder, size_t sample)
{
    return !builder->wanted || builder->wanted[sample / 64] >> sample % 64 & 1;
}

ds_status ds_builder_expect_phase(ds_builder *builder, ds_task *task)
{
    (void)task;
    builder->expects_phase = true;
    return DS_OK;
}

/* The allele in upper case, or NUL unless it is one letter or digit. */
static char snp_allele(const char *allele)
{
    const char c = allele[0];
    if (!c || allele[1])
        return '\0';
    if (c >= 'a' && c <= 'z')
        return (char)(c - 'a' + 'A');
    return (char)((c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '\0');
}

ds_status ds_builder_add_record(ds_builder *builder, const ds_input *input, const ds_record *record,
                                ds_task *task)
{
    ds_markers *markers = &builder->data->markers;
    if (builder->n_records == DS_MAX_RECORDS)
        return ds_bad_input(task, input, "more variants than the limit of %s",
                            ds_count(DS_MAX_RECORDS).text);
    ds_marker marker = {.position = record->position,
                        .morgans = record->morgans,
                        .record = (uint32_t)builder->n_records,
                        .counted = snp_allele(record->counted),
                        .other = snp_allele(record->other)};
    const bool is_snp = marker.counted && marker.other;
    if (!ds_reserve(&builder->row_of, &builder->row_capacity, builder->n_records + 1,
                    sizeof *builder->row_of) ||
        !ds_chromosomes_place(&builder->chromosomes, record->chrom ? record->chrom : "0", is_snp,
                              &markers->chroms, &marker.chrom))
        return ds_no_memory(task, "markers");
    builder->n_not_snps += !is_snp;
    builder->row_of[builder->n_records++] = marker.chrom < 0 ? SKIPPED : (uint32_t)markers->n;
    if (marker.chrom < 0)
        return DS_OK;
    if (!ds_reserve(&markers->at, &markers->capacity, markers->n + 1, sizeof marker) ||
        !add_string(&markers->ids, record->id ? record->id : "."))
        return ds_no_memory(task, "markers");
    markers->at[markers->n++] = marker;
    builder->n_kept_records++;
    return DS_OK;
}

static bool any_call_has(const ds_builder *builder, unsigned flag)
{
    uint64_t seen = 0;
    for (size_t w = 0; w < builder->n_slots * builder->stride; w++)
        seen |= builder->flags_seen[w];
    return seen & flag * DS_EACH_BYTE;
}

ds_status ds_builder_make_rows(ds_builder *builder, ds_task *task)
{
    ds_dataset *data = builder->data;
    DS_TRY(ds_builder_place_samples(builder, task));
    if (builder->n_kept_records == 0)
        return DS_OK;
    builder->lacks_phase =
        builder->lacks_phase || !builder->expects_phase || any_call_has(builder, DS_CALL_UNPHASED);
    if (builder->lacks_phase)
        ds_geno_drop_phase(&data->geno);
    else if (!ds_geno_add_phase(&data->geno))
        return ds_no_memory(task, "haplotypes");
    if (!ds_geno_resize(&data->geno, data->markers.n))
        return ds_fail(task, DS_ENOMEM, "not enough memory for %s samples by %s markers",
                       ds_count(data->geno.n_samples).text, ds_count(data->markers.n).text);
    return DS_OK;
}

bool ds_builder_keeps(const ds_builder *builder, size_t record)
{
    return builder->row_of[record] != SKIPPED;
}
