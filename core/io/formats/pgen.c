/* PLINK 2 binary genotypes: the header, the index, and reading records in parallel. */
#include "core/io/format.h"
#include "core/io/formats/pgen_record.h"
#include "core/io/formats/plink2.h"

#include <string.h>

enum { BED = 1, FIXED, FIXED_DOSAGE, FIXED_PHASED_DOSAGE, VARIABLE = 0x10, EXTENDED };
enum { HEADER_BYTES = 12, BLOCK_RECORDS = 1 << 16, CHUNK_BYTES = 1 << 18, CHUNK_RECORDS = 1024 };
/* A record's entry in the index has at most a type, a length, an allele count and a flag. */
enum { MOST_ENTRY_BYTES = 1 + 4 + 3 + 1, PLANES = 6 };

typedef struct {
    const ds_input *input;
    ds_builder *builder;
    uint8_t mode, layout;
    size_t n_records, n_samples;

    ds_arena arena;
    uint8_t *types;
    uint64_t *starts;
    uint32_t *lengths;

    bool phased;
    size_t words, chunk_records, buffer_bytes;
    uint8_t *buffers; /* by slot */
    uint64_t *planes; /* by slot: a base, a row, and the two planes of phase */
} pgen_job;

static bool has_magic(const ds_input *input)
{
    return ds_input_starts_with(input, "\x6c\x1b", 2) && ds_input_unread(input) > 2;
}

static bool recognises(const ds_input *input)
{
    return has_magic(input) && (uint8_t)input->bytes[input->start + 2] > BED;
}

static ds_status refuse_size(const pgen_job *job, uint64_t needed, ds_task *task)
{
    return ds_bad_file(task, job->input->path, "its size is %s bytes, but its header needs %s: %s",
                       ds_count(job->input->size).text, ds_count(needed).text,
                       needed > job->input->size ? "the file is truncated" : "the file is damaged");
}

static ds_status read_header(pgen_job *job, ds_task *task)
{
    const ds_input *input = job->input;
    if (!has_magic(input))
        return ds_bad_file(task, input->path,
                           "not a PLINK 2 pgen file: it lacks the magic bytes 6c 1b");
    if (!input->seekable)
        return ds_bad_file(task, input->path, "a pgen file cannot be compressed or piped");
    const uint8_t *header = (const uint8_t *)input->bytes + input->start;
    const uint8_t mode = job->mode = header[2];
    if ((mode < FIXED || mode > FIXED_PHASED_DOSAGE) && mode != VARIABLE && mode != EXTENDED)
        return ds_bad_file(task, input->path,
                           "storage mode 0x%02x (%s) is not supported. Rewrite the data with "
                           "'plink2 --make-pgen'",
                           mode,
                           mode == 0          ? "sample-major bed"
                           : mode / 2 == 0x10 ? "index in a separate .pgi file"
                           : mode / 2 == 0x18 ? "a .pgi index without its records"
                                              : "reserved");
    if (ds_input_unread(input) < HEADER_BYTES)
        return refuse_size(job, HEADER_BYTES, task);
    job->n_records = ds_little_endian(header + 3, 4);
    job->n_samples = ds_little_endian(header + 7, 4);
    job->layout = header[11];
    if (job->layout & (mode < VARIABLE ? 0x3f : 8))
        return ds_bad_file(task, input->path, "index layout 0x%02x (reserved) is not supported",
                           job->layout);
    return DS_OK;
}

/* The flags of provisional REF alleles, which do not matter here. */
static size_t flag_bytes(const pgen_job *job, size_t n_records)
{
    return job->layout >> 6 == 3 ? ds_ceil_div(n_records, 8) : 0;
}

static ds_status index_fixed(pgen_job *job, ds_task *task)
{
    static const uint8_t types[] = {0, 0x40, 0xc0};
    const size_t n_tracks = (size_t)job->mode - FIXED;
    const size_t length = ds_ceil_div(job->n_samples, 4) + n_tracks * 2 * job->n_samples;
    uint64_t at = HEADER_BYTES + flag_bytes(job, job->n_records);
    for (size_t r = 0; r < job->n_records; r++, at += length) {
        job->types[r] = types[n_tracks];
        job->starts[r] = at;
        job->lengths[r] = (uint32_t)length;
    }
    return at == job->input->size ? DS_OK : refuse_size(job, at, task);
}

static ds_status index_variable(pgen_job *job, ds_task *task)
{
    const size_t n_blocks = ds_ceil_div(job->n_records, BLOCK_RECORDS);
    const size_t width = job->layout % 4 + 1U, count_width = job->layout >> 4 & 3;
    const bool nibbles = !(job->layout & 4);
    uint8_t *offsets = DS_NEW(&job->arena, uint8_t, 8 * n_blocks);
    uint8_t *entries =
        DS_NEW(&job->arena, uint8_t, MOST_ENTRY_BYTES * ds_min(job->n_records, BLOCK_RECORDS));
    if (job->arena.failed)
        return ds_no_memory(task, "the index");
    DS_TRY(ds_input_read_at(job->input, HEADER_BYTES, offsets, 8 * n_blocks, task));
    uint64_t entries_at = HEADER_BYTES + 8 * n_blocks, at = 0;
    for (size_t first = 0; first < job->n_records; first += BLOCK_RECORDS) {
        const size_t n = ds_min(BLOCK_RECORDS, job->n_records - first);
        const size_t type_bytes = nibbles ? ds_ceil_div(n, 2) : n;
        const size_t length = type_bytes + n * (width + count_width) + flag_bytes(job, n);
        DS_TRY(ds_input_read_at(job->input, entries_at, entries, length, task));
        entries_at += length;
        const uint64_t start = ds_little_endian(offsets + first / BLOCK_RECORDS * 8, 8);
        const bool overlaps = start < at || start < entries_at || start > INT64_MAX;
        at = start;
        for (size_t i = 0; i < n; at += job->lengths[first + i++]) {
            job->types[first + i] =
                (uint8_t)(nibbles ? entries[i / 2] >> i % 2 * 4 & 15 : entries[i]);
            job->starts[first + i] = at;
            job->lengths[first + i] =
                (uint32_t)ds_little_endian(entries + type_bytes + i * width, width);
        }
        if (overlaps || ds_pgen_has_base(job->types[first]))
            return ds_bad_file(task, job->input->path, "the index is damaged at variant %s",
                               ds_count(first + 1).text);
    }
    const bool has_footer = job->mode == EXTENDED && at < job->input->size;
    return at == job->input->size || has_footer ? DS_OK : refuse_size(job, at, task);
}

static ds_status refuse_record(const pgen_job *job, size_t r, const char *cause, ds_task *task)
{
    return ds_bad_file(task, job->input->path, "variant %s (type 0x%02x, at byte %s) %s",
                       ds_count(r + 1).text, job->types[r], ds_count(job->starts[r]).text, cause);
}

/* Leaves the record in the slot's base if later ones may differ from it. */
static ds_status decode(const pgen_job *job, size_t r, const uint8_t *bytes, bool put, size_t slot,
                        ds_task *task)
{
    static const char damaged[] = "is damaged, or stored in a way that is not supported";
    ds_pgen_record record = {job->n_samples, job->types[r], bytes, bytes + job->lengths[r]};
    uint64_t *base = job->planes + slot * ds_round_up(PLANES * job->words, 8);
    uint64_t *row = ds_pgen_has_base(record.type) ? base + 2 * job->words : base;
    uint64_t *phased = base + 4 * job->words, *first = phased + job->words;
    if (!ds_pgen_calls(&record, base, row))
        return refuse_record(job, r, damaged, task);
    if (!put)
        return DS_OK;
    if (record.type & DS_PGEN_MULTIALLELIC)
        return refuse_record(job, r, "has several ALT alleles where the variant table has one",
                             task);
    if ((job->phased && !ds_pgen_phase(&record, row, phased, first)) ||
        (record.at != record.end && !(record.type & DS_PGEN_DOSAGE)))
        return refuse_record(job, r, damaged, task);
    ds_builder_put_planes(job->builder, slot, r, row, job->phased ? phased : NULL, first);
    return DS_OK;
}

static ds_status read_chunk(void *context, size_t item, size_t slot, ds_task *task)
{
    const pgen_job *job = context;
    const size_t first = item * job->chunk_records;
    const size_t last = ds_min(first + job->chunk_records, job->n_records) - 1;
    uint8_t *bytes = job->buffers + slot * job->buffer_bytes;
    size_t base = first;
    while (ds_pgen_has_base(job->types[base]))
        base--;
    if (base < first) {
        DS_TRY(ds_input_read_at(job->input, job->starts[base], bytes, job->lengths[base], task));
        DS_TRY(decode(job, base, bytes, false, slot, task));
    }
    const uint64_t start = job->starts[first];
    DS_TRY(ds_input_read_at(job->input, start, bytes,
                            job->starts[last] + job->lengths[last] - start, task));
    for (size_t r = first; r <= last; r++) {
        const bool kept = ds_builder_keeps(job->builder, r);
        if (kept || (r < last && ds_pgen_has_base(job->types[r + 1])))
            DS_TRY(decode(job, r, bytes + (job->starts[r] - start), kept, slot, task));
    }
    return DS_OK;
}

static ds_status read_records(pgen_job *job, ds_task *task)
{
    size_t longest = 0;
    unsigned tracks = 0;
    for (size_t r = 0; r < job->n_records; r++) {
        longest = ds_max(longest, job->lengths[r]);
        tracks |= ds_builder_keeps(job->builder, r) ? job->types[r] : 0;
    }
    if (tracks & DS_PGEN_DOSAGE)
        ds_dataset_note(
            job->builder->data,
            "Dosages are not read: calls that PLINK 2 found too uncertain are missing.");
    if ((job->phased = tracks & DS_PGEN_PHASE))
        DS_TRY(ds_builder_expect_phase(job->builder, task));
    DS_TRY(ds_builder_make_rows(job->builder, task));

    /* A power of two, so that a chunk lies within a block. */
    job->chunk_records = CHUNK_RECORDS;
    while (job->chunk_records > 1 && job->chunk_records * longest > CHUNK_BYTES)
        job->chunk_records /= 2;
    job->words = ds_ceil_div(job->n_samples, 64);
    job->buffer_bytes = job->chunk_records * longest + ds_pgen_slack(job->n_samples);
    job->buffers = ds_arena_alloc(&job->arena, ds_slots(task), job->buffer_bytes);
    job->planes =
        DS_NEW(&job->arena, uint64_t, ds_slots(task) * ds_round_up(PLANES * job->words, 8));
    if (job->arena.failed)
        return ds_no_memory(task, "reading genotypes");
    return ds_parallel(task, ds_ceil_div(job->n_records, job->chunk_records), read_chunk, job);
}

/* The header's sizes are believed only once the tables have shown them true. `--make-bpgen` writes
 * PLINK 1's tables. */
static ds_status read_fileset(pgen_job *job, ds_task *task)
{
    const ds_input *input = job->input;
    ds_builder *builder = job->builder;
    DS_TRY(read_header(job, task));
    const bool old = !ds_has_companion(input, ".pvar") && ds_has_companion(input, ".bim");
    const char *samples = old ? ".fam" : ".psam", *variants = old ? ".bim" : ".pvar";
    ds_reader_span(task, 0, 0.01);
    DS_TRY(ds_read_companion(input, samples, ds_read_psam, builder, task));
    DS_TRY(ds_check_count(input, "samples", job->n_samples, samples, builder->n_samples, task));
    ds_reader_span(task, 0.01, 0.25);
    DS_TRY(ds_read_companion(input, variants, ds_read_pvar, builder, task));
    DS_TRY(ds_check_count(input, "variants", job->n_records, variants, builder->n_records, task));
    ds_reader_span(task, 0.25, 1);
    job->types = DS_NEW(&job->arena, uint8_t, job->n_records);
    job->starts = DS_NEW(&job->arena, uint64_t, job->n_records);
    job->lengths = DS_NEW(&job->arena, uint32_t, job->n_records);
    if (job->arena.failed)
        return ds_no_memory(task, "the index");
    DS_TRY(job->mode < VARIABLE ? index_fixed(job, task) : index_variable(job, task));
    return read_records(job, task);
}

static ds_status read_pgen(ds_input *input, ds_builder *builder, ds_task *task)
{
    pgen_job job = {.input = input, .builder = builder};
    const ds_status status = read_fileset(&job, task);
    ds_arena_free(&job.arena);
    return status;
}

const ds_format ds_pgen_format = {
    .name = "PLINK 2 pgen",
    .extension = ".pgen",
    .companions = {".pvar", ".psam"},
    .recognises = recognises,
    .read = read_pgen,
};
