#include "core/io/write_bed.h"

#include "core/base/alloc.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>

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
static void encode_row(const ds_geno *geno, size_t marker, uint64_t *codes)
{
    const uint64_t *row = ds_geno_row(geno, marker);
    for (size_t w = 0; w < geno->words; w++) {
        const size_t left = geno->n_samples - 64 * w;
        const uint64_t used = left < 64 ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        const uint64_t low = ~row[w] & used, high = ~row[geno->words + w] & used;
        codes[2 * w] = htole64(spread(low) | spread(high) << 1);
        codes[2 * w + 1] = htole64(spread(low >> 32) | spread(high >> 32) << 1);
    }
}

ds_status ds_write_bed(const ds_dataset *data, FILE *file, ds_task *task)
{
    const ds_geno *geno = &data->geno;
    uint64_t *codes = ds_alloc(2 * geno->words, sizeof *codes);
    if (!codes)
        return ds_no_memory(task, "a row of genotypes");
    fputs("\x6c\x1b\x01", file);
    ds_status status = DS_OK;
    for (size_t j = 0; status == DS_OK && j < geno->n_markers && !ferror(file); j++) {
        encode_row(geno, j, codes);
        fwrite(codes, 1, ds_ceil_div(geno->n_samples, 4), file);
        status = ds_task_progress(task, (double)j / (double)geno->n_markers);
    }
    free(codes);
    return status;
}

static void append_field(ds_text *line, const char *name)
{
    const size_t start = line->length;
    ds_text_append_plain(line, name && *name ? name : "0");
    for (size_t i = start; i < line->length; i++)
        if (line->bytes[i] == ' ')
            line->bytes[i] = '_';
    ds_text_append(line, "\t", 1);
}

static ds_status write_lines(const ds_dataset *data, size_t n,
                             void (*compose)(const ds_dataset *, size_t, ds_text *), FILE *file,
                             ds_task *task)
{
    ds_text line = {0};
    ds_status status = DS_OK;
    for (size_t i = 0; status == DS_OK && i < n && !ferror(file); i++) {
        ds_text_clear(&line);
        compose(data, i, &line);
        fputs(ds_text_string(&line), file);
        status = line.failed ? ds_no_memory(task, "a line of text")
                             : ds_task_progress(task, (double)i / (double)n);
    }
    ds_text_free(&line);
    return status;
}

static void compose_marker(const ds_dataset *data, size_t j, ds_text *line)
{
    const ds_marker *marker = &data->markers.at[j];
    append_field(line, data->markers.chroms.at[marker->chrom]);
    append_field(line, ds_strings_at(&data->markers.ids, j));
    ds_text_printf(line, "%.7g\t%" PRId64 "\t%c\t%c\n", 100.0 * marker->morgans, marker->position,
                   marker->counted ? marker->counted : '0', marker->other ? marker->other : '0');
}

static void compose_sample(const ds_dataset *data, size_t i, ds_text *line)
{
    append_field(line, ds_factor_label(&data->samples.pops, i));
    append_field(line, data->samples.ids.at[i]);
    ds_text_printf(line, "0\t0\t0\t-9\n");
}

ds_status ds_write_bim(const ds_dataset *data, FILE *file, ds_task *task)
{
    return write_lines(data, data->markers.n, compose_marker, file, task);
}

ds_status ds_write_fam(const ds_dataset *data, FILE *file, ds_task *task)
{
    return write_lines(data, data->samples.n, compose_sample, file, task);
}
