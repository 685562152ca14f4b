/* EIGENSOFT's genotypes: text, packed by SNP and packed by sample. Specification: convertf/README
 * in DReichLab/AdmixTools. */
#include "core/io/format.h"
#include "core/io/formats/eigensoft.h"
#include "core/io/formats/rows.h"
#include "core/io/formats/tgeno.h"
#include "core/io/lines.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 48, BYTES_TO_JUDGE_BY = 4096, ITEMS_PER_SLOT = 8 };

typedef struct {
    const ds_input *input;
    ds_builder *builder;
    ds_lines lines;
    size_t first_record, per_item;
} text_job;

static bool is_text(const ds_input *input)
{
    const size_t n_digits = strspn(input->bytes + input->start, "0129\r\n");
    return n_digits >= ds_min(ds_input_unread(input), BYTES_TO_JUDGE_BY);
}

static bool is_packed(const ds_input *input)
{
    return ds_input_starts_with(input, "GENO ", 5) &&
           memchr(input->bytes + input->start, 0, ds_min(ds_input_unread(input), HEADER_BYTES));
}

static bool is_transposed(const ds_input *input)
{
    return ds_input_starts_with(input, "TGENO ", 6);
}

/* Eight at a time. Returns false unless every byte is 0, 1, 2 or 9. */
static bool parse_digits(const char *text, size_t n, uint8_t *calls)
{
    const uint64_t each = 0x0101010101010101U;
    uint64_t wrong = 0;
    for (size_t i = 0; i < n; i += 8) {
        uint64_t word = '0' * each;
        if (n - i >= 8)
            memcpy(&word, text + i, 8);
        else
            memcpy(&word, text + i, n - i);
        word ^= '0' * each;
        const uint64_t nines = word >> 3 & each;
        word ^= nines * (9 ^ DS_MISSING);
        wrong |= (word & ~(DS_MISSING * each)) | ((word & word >> 1 & each) ^ nines);
        memcpy(calls + i, &word, 8);
    }
    return !wrong;
}

static ds_status parse_lines(void *context, size_t item, size_t slot, ds_task *task)
{
    const text_job *job = context;
    ds_builder *builder = job->builder;
    const size_t n = builder->n_samples, end = ds_min(job->lines.n, (item + 1) * job->per_item);
    for (size_t l = item * job->per_item; l < end; l++) {
        const ds_line *line = &job->lines.at[l];
        size_t length = line->length;
        while (length > n && (line->text[length - 1] == ' ' || line->text[length - 1] == '\t'))
            length--;
        if (length != n || !parse_digits(line->text, n, ds_builder_calls(builder, slot))) {
            const size_t n_digits = strspn(line->text, "0129");
            if (n_digits < length)
                return ds_bad_line(task, job->input->path, line->number,
                                   "character %zu is not 0, 1, 2 or 9", n_digits + 1);
            return ds_bad_line(task, job->input->path, line->number,
                               "found %s calls for the %s samples of the .ind. The file is "
                               "truncated, or the two do not match",
                               ds_count(length).text, ds_count(n).text);
        }
        if (ds_builder_keeps(builder, job->first_record + l))
            ds_builder_put_calls(builder, slot, job->first_record + l);
    }
    return DS_OK;
}

static ds_status read_batches(text_job *job, ds_input *input, ds_task *task)
{
    const size_t n_records = job->builder->n_records;
    for (size_t n_lines = 0;; n_lines += job->lines.n) {
        DS_TRY(ds_read_lines(input, task, &job->lines));
        if (job->lines.n == 0)
            return ds_check_count(input, "SNPs", n_lines, ".snp", n_records, task);
        if (n_lines + job->lines.n > n_records)
            continue; /* only counted, for the message */
        job->first_record = n_lines;
        job->per_item = ds_ceil_div(job->lines.n, ITEMS_PER_SLOT * ds_slots(task));
        DS_TRY(ds_parallel_batch(task, ds_ceil_div(job->lines.n, job->per_item), parse_lines, job));
    }
}

static ds_status read_text(ds_input *input, ds_builder *builder, ds_task *task)
{
    ds_id_hashes hashes;
    DS_TRY(ds_read_eigensoft_tables(input, builder, task, &hashes));
    DS_TRY(ds_builder_make_rows(builder, task));
    text_job job = {.input = input, .builder = builder};
    const ds_status status = read_batches(&job, input, task);
    free(job.lines.at);
    return status;
}

typedef struct {
    uint64_t n_samples, n_records, sample_hash, record_hash;
} packed_header;

static ds_status read_header(const ds_input *input, packed_header *header, ds_task *task)
{
    if (!input->seekable)
        return ds_bad_file(task, input->path, "packed genotypes cannot be compressed or piped");
    if (ds_input_unread(input) < HEADER_BYTES)
        return ds_bad_file(task, input->path, "the file is truncated within its header");
    char text[HEADER_BYTES + 1] = {0}, *rest = text, *fields[5];
    memcpy(text, input->bytes + input->start, HEADER_BYTES);
    bool sound = ds_split(&rest, DS_BLANKS, fields, DS_COUNT(fields)) == DS_COUNT(fields);
    uint64_t *numbers[] = {&header->n_samples, &header->n_records, &header->sample_hash,
                           &header->record_hash};
    for (size_t i = 0; sound && i < DS_COUNT(numbers); i++) {
        *numbers[i] = strtoull(fields[i + 1], &rest, i < 2 ? 10 : 16);
        sound = !*rest;
    }
    if (!sound)
        return ds_bad_file(task, input->path,
                           "the header is not GENO or TGENO, two counts and two hashes");
    return DS_OK;
}

static void check_hash(uint64_t stored, uint32_t found, const char *what, ds_builder *builder)
{
    if (stored != found)
        ds_dataset_note(builder->data,
                        "Warning: the %s differ from those that the genotypes were packed with "
                        "(their hash does not match). Renaming is harmless, but reordering gives "
                        "wrong results.",
                        what);
}

/* The header's sizes are believed only once the tables have shown them true. */
static ds_status read_binary(ds_input *input, ds_builder *builder, bool transposed, ds_task *task)
{
    packed_header header;
    ds_id_hashes hashes;
    DS_TRY(read_header(input, &header, task));
    DS_TRY(ds_read_eigensoft_tables(input, builder, task, &hashes));
    const size_t n = builder->n_samples, m = builder->n_records;
    DS_TRY(ds_check_count(input, "samples", header.n_samples, ".ind", n, task));
    DS_TRY(ds_check_count(input, "SNPs", header.n_records, ".snp", m, task));
    const size_t row_bytes =
        transposed ? ds_ceil_div(m, 4) : ds_max(ds_ceil_div(n, 4), HEADER_BYTES);
    const uint64_t start = transposed ? HEADER_BYTES : row_bytes;
    const uint64_t size = start + (uint64_t)(transposed ? n : m) * row_bytes;
    if (input->size != size)
        return ds_bad_file(
            task, input->path,
            "its size is %s bytes, but %s samples and %s SNPs need %s: the file is %s",
            ds_count(input->size).text, ds_count(n).text, ds_count(m).text, ds_count(size).text,
            input->size < size ? "truncated" : "damaged");
    check_hash(header.sample_hash, hashes.samples, "sample IDs of the .ind", builder);
    check_hash(header.record_hash, hashes.records, "SNP IDs of the .snp", builder);
    DS_TRY(ds_builder_make_rows(builder, task));
    return transposed ? ds_transpose_tgeno(input, start, builder, task)
                      : ds_read_rows(input, start, row_bytes, ds_builder_put_packed, builder, task);
}

static ds_status read_packed(ds_input *input, ds_builder *builder, ds_task *task)
{
    return read_binary(input, builder, false, task);
}

static ds_status read_transposed(ds_input *input, ds_builder *builder, ds_task *task)
{
    return read_binary(input, builder, true, task);
}

const ds_format ds_eigenstrat_format = {
    .name = "EIGENSTRAT",
    .extension = ".geno",
    .companions = {".snp", ".ind"},
    .recognises = is_text,
    .read = read_text,
};

const ds_format ds_packed_format = {
    .name = "PACKEDANCESTRYMAP",
    .extension = ".packedancestrymapgeno",
    .companions = {".snp", ".ind"},
    .recognises = is_packed,
    .read = read_packed,
};

const ds_format ds_tgeno_format = {
    .name = "TGENO",
    .extension = ".tgeno",
    .companions = {".snp", ".ind"},
    .recognises = is_transposed,
    .read = read_transposed,
};
