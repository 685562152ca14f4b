#include "core/io/write_bed.h"

#include "core/io/chunks.h"
#include "core/io/spelling.h"

#include <endian.h>
#include <string.h>

enum { BIM_LINE_BYTES = 64 };

/* Moves bit i of the low half to bit 2i. */
static uint64_t spread(uint64_t x)
{
    x &= 0xffffffffU;
    x = (x | x << 16) & 0x0000ffff0000ffffU;
    x = (x | x << 8) & 0x00ff00ff00ff00ffU;
    x = (x | x << 4) & 0x0f0f0f0f0f0f0f0fU;
    x = (x | x << 2) & 0x3333333333333333U;
    return (x | x << 1) & 0x5555555555555555U;
}

/* PLINK's low bit is the complement of plane `one` and its high bit that of `two`. Padding is 0. */
static void encode_row(const ds_geno *geno, size_t marker, char *bytes)
{
    const uint64_t *row = ds_geno_row(geno, marker);
    for (size_t w = 0; w < geno->words; w++) {
        const size_t left = geno->n_samples - 64 * w;
        const uint64_t used = left < 64 ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        const uint64_t low = ~row[w] & used, high = ~row[geno->words + w] & used;
        const uint64_t codes[] = {htole64(spread(low) | spread(high) << 1),
                                  htole64(spread(low >> 32) | spread(high >> 32) << 1)};
        memcpy(bytes + w * sizeof codes, codes, sizeof codes);
    }
}

typedef struct {
    const ds_dataset *data;
    size_t rows; /* in a chunk */
    void (*append)(const ds_dataset *data, size_t marker, ds_text *out);
} marker_job;

static void compose(void *context, size_t chunk, size_t slot, ds_text *out)
{
    (void)slot;
    const marker_job *job = context;
    const size_t end = ds_min(job->data->markers.n, (chunk + 1) * job->rows);
    for (size_t m = chunk * job->rows; m < end; m++)
        job->append(job->data, m, out);
}

static ds_status write_markers(marker_job job, FILE *file, ds_task *task)
{
    return ds_write_chunks(file, ds_ceil_div(job.data->markers.n, job.rows), compose, &job, task);
}

static void append_calls(const ds_dataset *data, size_t marker, ds_text *out)
{
    const size_t length = ds_ceil_div(data->samples.n, 4);
    char *bytes = ds_text_room(out, length);
    if (!bytes)
        return;
    encode_row(&data->geno, marker, bytes);
    out->length += length;
}

ds_status ds_write_bed(const ds_dataset *data, FILE *file, ds_task *task)
{
    fputs("\x6c\x1b\x01", file);
    const size_t rows = ds_rows_in_chunk(ds_ceil_div(data->samples.n, 4));
    return write_markers((marker_job){data, rows, append_calls}, file, task);
}

static void append_marker(const ds_dataset *data, size_t m, ds_text *line)
{
    const ds_marker *marker = &data->markers.at[m];
    const ds_alleles alleles = ds_spell_alleles(data, m);
    const char end[] = {'\t', alleles.counted, '\t', alleles.other, '\n'};
    ds_append_word(line, data->markers.chroms.at[marker->chrom]);
    ds_text_append(line, "\t", 1);
    ds_append_word(line, ds_strings_at(&data->markers.ids, m));
    if (marker->morgans == 0)
        ds_text_append(line, "\t0\t", 3);
    else
        ds_text_printf(line, "\t%.7g\t", 100.0 * marker->morgans);
    ds_append_whole(line, (uint64_t)marker->position);
    ds_text_append(line, end, sizeof end);
}

ds_status ds_write_bim(const ds_dataset *data, FILE *file, ds_task *task)
{
    return write_markers((marker_job){data, ds_rows_in_chunk(BIM_LINE_BYTES), append_marker}, file,
                         task);
}

ds_status ds_write_fam(const ds_dataset *data, FILE *file, ds_task *task)
{
    static const ds_name_rules rules = {.forbidden = " ", .reserved = "0"};
    const ds_samples *samples = &data->samples;
    ds_names ids = {0}, pops = {0};
    ds_status status = ds_spell_names(&rules, &samples->ids, "Sample IDs", task, &ids);
    if (status == DS_OK)
        status = ds_spell_names(&rules, &samples->pops.levels, "Populations", task, &pops);
    for (size_t i = 0; status == DS_OK && i < samples->n; i++)
        fprintf(file, "%s\t%s\t0\t0\t0\t-9\n",
                samples->pops.of[i] == DS_NO_LEVEL ? "0" : pops.at[samples->pops.of[i]], ids.at[i]);
    ds_names_free(&ids);
    ds_names_free(&pops);
    return status;
}
