/* PLINK 1 binary genotypes: cog-genomics.org/plink/1.9/formats. */
#include "core/io/format.h"
#include "core/io/formats/plink.h"
#include "core/io/formats/rows.h"

enum { HEADER_BYTES = 3, ROWS_TO_CHECK = 256 };

static bool recognises(const ds_input *input)
{
    return ds_input_starts_with(input, "\x6c\x1b\x01", 3);
}

static ds_status check_header(const ds_input *input, ds_task *task)
{
    if (ds_input_starts_with(input, "\x6c\x1b\x00", 3))
        return ds_bad_file(
            task, input->path,
            "this is the old sample-major layout. Rewrite it with 'plink --make-bed'");
    if (!recognises(input))
        return ds_bad_file(task, input->path,
                           "not a PLINK bed file: it lacks the magic bytes 6c 1b 01. A UCSC BED "
                           "file of intervals holds no genotypes");
    if (!input->seekable)
        return ds_bad_file(task, input->path, "a PLINK bed file cannot be compressed or piped");
    return DS_OK;
}

static void put_row(ds_builder *builder, size_t slot, size_t record, const uint8_t *bytes)
{
    (void)slot;
    ds_builder_put_bed(builder, record, bytes);
}

/* A .fam short of up to three lines can fit the size, and would shift every ID after the gap.
 * Writers pad rows with one constant, so padding that varies is a sample. */
static ds_status check_padding(const ds_input *input, size_t row_bytes, const ds_builder *builder,
                               ds_task *task)
{
    const size_t n_used = builder->n_samples % 4;
    const size_t n_rows = ds_min(builder->n_records, ROWS_TO_CHECK);
    uint8_t first = 0, last;
    for (size_t r = 0; n_used && r < n_rows; r++) {
        DS_TRY(ds_input_read_at(input, HEADER_BYTES + (r + 1) * row_bytes - 1, &last, 1, task));
        first = r ? first : last;
        if ((first ^ last) >> 2 * n_used)
            return ds_bad_file(
                task, input->path,
                "it holds more samples than the %s of the .fam: the two do not match",
                ds_count(builder->n_samples).text);
    }
    return DS_OK;
}

static ds_status read_genotypes(const ds_input *input, ds_builder *builder, ds_task *task)
{
    const size_t row_bytes = ds_ceil_div(builder->n_samples, 4);
    const uint64_t size = HEADER_BYTES + (uint64_t)builder->n_records * row_bytes;
    if (input->size != size)
        return ds_bad_file(task, input->path,
                           "its size is %s bytes, but the %s samples of the .fam and %s variants "
                           "of the .bim need %s. One of the three is truncated, or they do not "
                           "match",
                           ds_count(input->size).text, ds_count(builder->n_samples).text,
                           ds_count(builder->n_records).text, ds_count(size).text);
    DS_TRY(check_padding(input, row_bytes, builder, task));
    DS_TRY(ds_builder_make_rows(builder, task));
    return ds_read_rows(input, HEADER_BYTES, row_bytes, put_row, builder, task);
}

static ds_status read_bed(ds_input *input, ds_builder *builder, ds_task *task)
{
    DS_TRY(check_header(input, task));
    ds_reader_span(task, 0, 0.01);
    DS_TRY(ds_read_companion(input, ".fam", ds_read_fam, builder, task));
    ds_reader_span(task, 0.01, 0.25);
    DS_TRY(ds_read_companion(input, ".bim", ds_read_bim, builder, task));
    ds_reader_span(task, 0.25, 1);
    return read_genotypes(input, builder, task);
}

const ds_format ds_bed_format = {
    .name = "PLINK bed",
    .extension = ".bed",
    .companions = {".bim", ".fam"},
    .recognises = recognises,
    .read = read_bed,
};
