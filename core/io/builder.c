#include "core/io/builder.h"

#include "core/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t SKIPPED = UINT32_MAX;
static const uint64_t EACH_BYTE = 0x0101010101010101U;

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

ds_status ds_builder_add_sample(ds_builder *builder, const ds_input *input, const char *fid,
                                const char *iid, const char *pop, ds_task *task)
{
    if (builder->n_samples == DS_MAX_SAMPLES)
        return ds_bad_input(task, input, "more samples than the limit of %s",
                            ds_count(DS_MAX_SAMPLES).text);
    if (!*iid)
        return ds_bad_input(task, input, "sample %zu has no ID", builder->n_samples + 1);
    if (!add_string(&builder->iids, iid) || !add_string(&builder->pops, pop ? pop : "") ||
        (fid && !add_string(&builder->data->samples.fids, fid)))
        return ds_no_memory(task, "sample IDs");
    builder->n_samples++;
    return DS_OK;
}

/* An IID that repeats has its family put before it. */
static ds_status name_samples(ds_builder *builder, const char *path, const ds_factor *iids,
                              const size_t *uses, ds_task *task)
{
    ds_samples *samples = &builder->data->samples;
    ds_text id = {0};
    ds_status status = DS_OK;
    for (size_t i = 0; status == DS_OK && i < samples->n; i++) {
        const char *iid = ds_factor_label(iids, i);
        ds_text_clear(&id);
        if (samples->fids.n && uses[iids->of[i]] > 1)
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
    const size_t n = samples->n = builder->n_samples;
    if (n == 0)
        return ds_bad_file(task, input->path, "there are no samples, and so no genotypes");
    ds_geno_init(&builder->data->geno, n);
    builder->n_slots = ds_slots(task);
    builder->stride = ds_round_up(n, 64) / 8;
    const size_t words = builder->n_slots * builder->stride;
    builder->calls = DS_NEW(&builder->arena, uint64_t, words);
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
    return ds_geno_add_phase(&builder->data->geno) ? DS_OK : ds_no_memory(task, "haplotypes");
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
    return DS_OK;
}

static bool any_call_has(const ds_builder *builder, unsigned flag)
{
    uint64_t seen = 0;
    for (size_t w = 0; w < builder->n_slots * builder->stride; w++)
        seen |= builder->flags_seen[w];
    return seen & flag * EACH_BYTE;
}

ds_status ds_builder_make_rows(ds_builder *builder, ds_task *task)
{
    ds_dataset *data = builder->data;
    if (data->geno.phase_slabs && any_call_has(builder, DS_CALL_UNPHASED))
        ds_geno_drop_phase(&data->geno);
    if (!ds_geno_resize(&data->geno, data->markers.n))
        return ds_fail(task, DS_ENOMEM, "not enough memory for %s samples by %s markers",
                       ds_count(data->samples.n).text, ds_count(data->markers.n).text);
    return DS_OK;
}

bool ds_builder_keeps(const ds_builder *builder, size_t record)
{
    return builder->row_of[record] != SKIPPED;
}

uint8_t *ds_builder_calls(const ds_builder *builder, size_t slot)
{
    return (uint8_t *)(builder->calls + slot * builder->stride);
}

void ds_builder_put_calls(ds_builder *builder, size_t slot, size_t record)
{
    const ds_geno *geno = &builder->data->geno;
    const size_t row = builder->row_of[record], stride = builder->stride;
    uint64_t *calls = builder->calls + slot * stride, *seen = builder->flags_seen + slot * stride;
    for (size_t w = 0; w < stride; w++)
        seen[w] |= calls[w];
    ds_row_from_calls(ds_geno_row(geno, row), (const uint8_t *)calls, geno->n_samples);
    if (!geno->phase_slabs)
        return;
    for (size_t w = 0; w < stride; w++)
        calls[w] = calls[w] / DS_CALL_FIRST & EACH_BYTE;
    ds_kernels_best()->pack_calls((const uint8_t *)calls, stride * 8, ds_geno_phase(geno, row),
                                  builder->spare + slot * stride);
}

void ds_builder_put_bed(ds_builder *builder, size_t record, const uint8_t *bytes)
{
    const ds_geno *geno = &builder->data->geno;
    ds_row_from_bed(ds_geno_row(geno, builder->row_of[record]), bytes, geno->n_samples);
}

void ds_builder_put_sample(ds_builder *builder, size_t sample, const uint8_t *calls)
{
    const ds_geno *geno = &builder->data->geno;
    const uint64_t bit = (uint64_t)1 << sample % 64;
    /* The last sample brings the missing calls that pad the row. */
    const uint64_t padding = sample + 1 == geno->n_samples ? ~(bit | (bit - 1)) : 0;
    for (size_t record = 0; record < builder->n_records; record++) {
        if (!ds_builder_keeps(builder, record))
            continue;
        uint64_t *word = ds_geno_row(geno, builder->row_of[record]) + sample / 64;
        word[0] |= calls[record] == 1 || calls[record] == 2 ? bit : 0;
        word[geno->words] |= (calls[record] >= 2 ? bit : 0) | padding;
    }
}

static void settle_ploidy(const ds_builder *builder)
{
    ds_samples *samples = &builder->data->samples;
    size_t n_haploid = 0;
    for (size_t i = 0; i < samples->n; i++) {
        unsigned seen = 0;
        for (size_t slot = 0; slot < builder->n_slots; slot++)
            seen |= ((const uint8_t *)(builder->flags_seen + slot * builder->stride))[i];
        const bool haploid = (seen & (DS_CALL_HAPLOID | DS_CALL_DIPLOID)) == DS_CALL_HAPLOID;
        samples->ploidy[i] = haploid ? 1 : 2;
        n_haploid += haploid;
    }
    if (n_haploid)
        ds_dataset_note(builder->data, "Haploid samples: %s of %s.", ds_count(n_haploid).text,
                        ds_count(samples->n).text);
}

static void settle_phase(const ds_builder *builder)
{
    const bool phased = any_call_has(builder, DS_CALL_PHASED);
    const bool unphased = any_call_has(builder, DS_CALL_UNPHASED);
    if (phased && unphased)
        ds_dataset_note(builder->data, "Phase is not used: only some heterozygotes have it.");
    if (unphased || (!phased && any_call_has(builder, DS_CALL_DIPLOID)))
        ds_geno_drop_phase(&builder->data->geno);
}

ds_status ds_builder_finish(ds_builder *builder, const char *path, ds_task *task)
{
    ds_dataset *data = builder->data;
    settle_ploidy(builder);
    settle_phase(builder);
    if (builder->n_not_snps)
        ds_dataset_note(data,
                        "Skipped %s of %s variants that are not biallelic SNPs (indels and "
                        "multi-allelic, symbolic or invariant sites).",
                        ds_count(builder->n_not_snps).text, ds_count(builder->n_records).text);
    DS_TRY(ds_chromosomes_settle(&builder->chromosomes, builder->source->sex_codes, data, task));
    if (builder->n_records == 0)
        return ds_bad_file(task, path, "there are no variants");
    if (data->markers.n == 0)
        return ds_bad_file(task, path,
                           "no usable markers: of %s variants, %s are not biallelic SNPs and %s "
                           "are not on autosomes",
                           ds_count(builder->n_records).text, ds_count(builder->n_not_snps).text,
                           ds_count(builder->n_records - builder->n_not_snps).text);
    return DS_OK;
}

void ds_builder_free(ds_builder *builder)
{
    ds_strings_free(&builder->iids);
    ds_strings_free(&builder->pops);
    free(builder->row_of);
    ds_chromosomes_free(&builder->chromosomes);
    ds_arena_free(&builder->arena);
}
