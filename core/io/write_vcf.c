/* VCF 4.2, plain or in BGZF blocks (SAMv1 in samtools/hts-specs, section 4.1). */
#include "core/io/writers.h"

#include "core/base/alloc.h"
#include "core/io/chunks.h"
#include "core/io/spelling.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_TEXT = 0xff00, BLOCK_BYTES = 1 << 16, HEAD_BYTES = 18, TAIL_BYTES = 8, LEVEL = 1 };
enum { N_QUARTETS = 1 << 12 };

static const ds_name_rules ID_RULES = {.forbidden = ""};
static const char BLOCK_HEAD[] = "\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0";
static const char END_BLOCK[] = "\x1b\0\x03\0\0\0\0\0\0\0\0\0"; /* after BLOCK_HEAD */

typedef struct {
    ds_text text;
    struct libdeflate_compressor *compressor;
} vcf_slot;

typedef struct {
    const ds_dataset *data;
    bool compressed, any_haploid;
    size_t rows; /* in a chunk */
    ds_names ids, chroms;
    vcf_slot *slots;
    char quartets[N_QUARTETS][16]; /* four calls, by four bits of each of the three planes */
} vcf_job;

static const char *diploid_call(bool phased, unsigned one, unsigned two, unsigned first)
{
    if (two && !one)
        return "\t./.";
    if (one == two)
        return one ? phased ? "\t1|1" : "\t1/1" : phased ? "\t0|0" : "\t0/0";
    return !phased ? "\t0/1" : first ? "\t1|0" : "\t0|1";
}

static void fill_quartets(vcf_job *job)
{
    for (unsigned q = 0; q < N_QUARTETS; q++)
        for (size_t i = 0; i < 4; i++)
            memcpy(job->quartets[q] + 4 * i,
                   diploid_call(job->data->geno.phase_slabs != NULL, q >> i & 1, q >> (4 + i) & 1,
                                q >> (8 + i) & 1),
                   4);
}

/* A haploid sample's "\t1/1" becomes "\t1". */
static size_t shorten_haploid(const ds_samples *samples, char *calls)
{
    size_t length = 0;
    for (size_t i = 0; i < samples->n; i++) {
        const bool haploid = samples->ploidy[i] == 1 && calls[4 * i + 1] == calls[4 * i + 3];
        memmove(calls + length, calls + 4 * i, 4);
        length += haploid ? 2 : 4;
    }
    return length;
}

static void append_calls(const vcf_job *job, size_t marker, ds_text *out)
{
    const ds_geno *geno = &job->data->geno;
    char *calls = ds_text_room(out, 256 * geno->words);
    if (!calls)
        return;
    const uint64_t *row = ds_geno_row(geno, marker);
    for (size_t w = 0; w < geno->words; w++) {
        uint64_t one = row[w], two = row[geno->words + w];
        uint64_t first = geno->phase_slabs ? ds_geno_phase(geno, marker)[w] : 0;
        for (size_t q = 0; q < 16; q++, one >>= 4, two >>= 4, first >>= 4)
            memcpy(calls + 256 * w + 16 * q,
                   job->quartets[(one & 15) | (two & 15) << 4 | (first & 15) << 8], 16);
    }
    out->length +=
        job->any_haploid ? shorten_haploid(&job->data->samples, calls) : 4 * geno->n_samples;
}

static void append_record(const vcf_job *job, size_t m, ds_text *out)
{
    const ds_marker *marker = &job->data->markers.at[m];
    const ds_alleles alleles = ds_spell_alleles(job->data, m);
    char rest[] = "\tN\t.\t.\t.\t.\tGT";
    if (alleles.other != '0')
        rest[1] = alleles.other;
    if (alleles.counted != '0')
        rest[3] = alleles.counted;
    ds_append_word(out, job->chroms.at[marker->chrom]);
    ds_text_append(out, "\t", 1);
    ds_append_whole(out, (uint64_t)marker->position);
    ds_text_append(out, "\t", 1);
    ds_append_word(out, ds_strings_at(&job->data->markers.ids, m));
    ds_text_append(out, rest, sizeof rest - 1);
    append_calls(job, m, out);
    ds_text_append(out, "\n", 1);
}

static void append_header(const vcf_job *job, ds_text *out)
{
    ds_text_printf(out, "##fileformat=VCFv4.2\n##source=demescope " DS_VERSION "\n");
    for (size_t c = 0; c < job->chroms.n; c++)
        ds_text_printf(out, "##contig=<ID=%s>\n", job->chroms.at[c]);
    ds_text_printf(out, "##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype\">\n"
                        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT");
    for (size_t i = 0; i < job->ids.n; i++)
        ds_text_printf(out, "\t%s", job->ids.at[i]);
    ds_text_append(out, "\n", 1);
}

static void put_little_endian(char *at, size_t value, size_t n_bytes)
{
    for (size_t b = 0; b < n_bytes; b++)
        at[b] = (char)(value >> 8 * b & 0xff);
}

/* BLOCK_TEXT bytes fit a block even if they do not shrink. */
static void append_blocks(const vcf_slot *slot, ds_text *out)
{
    out->failed |= slot->text.failed;
    for (size_t at = 0; at < slot->text.length; at += BLOCK_TEXT) {
        const char *text = slot->text.bytes + at;
        const size_t length = ds_min(BLOCK_TEXT, slot->text.length - at);
        char *block = ds_text_room(out, BLOCK_BYTES);
        if (!block)
            return;
        const size_t end = HEAD_BYTES + libdeflate_deflate_compress(
                                            slot->compressor, text, length, block + HEAD_BYTES,
                                            BLOCK_BYTES - HEAD_BYTES - TAIL_BYTES);
        memcpy(block, BLOCK_HEAD, sizeof BLOCK_HEAD - 1);
        put_little_endian(block + HEAD_BYTES - 2, end + TAIL_BYTES - 1, 2);
        put_little_endian(block + end, libdeflate_crc32(0, text, length), 4);
        put_little_endian(block + end + 4, length, 4);
        out->length += end + TAIL_BYTES;
    }
}

static void compose(void *context, size_t chunk, size_t slot, ds_text *out)
{
    const vcf_job *job = context;
    const size_t n = job->data->markers.n, end = ds_min(n, (chunk + 1) * job->rows);
    ds_text *text = job->compressed ? &job->slots[slot].text : out;
    ds_text_clear(text);
    if (chunk == 0)
        append_header(job, text);
    for (size_t m = chunk * job->rows; m < end; m++)
        append_record(job, m, text);
    if (job->compressed)
        append_blocks(&job->slots[slot], out);
    if (job->compressed && end == n) {
        ds_text_append(out, BLOCK_HEAD, sizeof BLOCK_HEAD - 1);
        ds_text_append(out, END_BLOCK, sizeof END_BLOCK - 1);
    }
}

static ds_status write_records(vcf_job *job, FILE *file, ds_task *task)
{
    static const ds_name_rules contig_rules = {.forbidden = " \\,\"`'()[]{}<>="};
    const ds_dataset *data = job->data;
    DS_TRY(ds_spell_names(&ID_RULES, &data->samples.ids, "Sample IDs", task, &job->ids));
    DS_TRY(ds_spell_names(&contig_rules, &data->markers.chroms, "Chromosomes", task, &job->chroms));
    for (size_t s = 0; job->compressed && s < ds_slots(task); s++)
        if (!(job->slots[s].compressor = libdeflate_alloc_compressor(LEVEL)))
            return ds_no_memory(task, "compression");
    job->any_haploid = memchr(data->samples.ploidy, 1, data->samples.n) != NULL;
    job->rows = ds_rows_in_chunk(4 * data->samples.n + 40);
    fill_quartets(job);
    return ds_write_chunks(file, ds_ceil_div(data->markers.n, job->rows), compose, job, task);
}

static ds_status write_vcf(const ds_dataset *data, bool compressed, FILE *file, ds_task *task)
{
    ds_arena arena = {0};
    vcf_job *job = DS_NEW(&arena, vcf_job, 1);
    vcf_slot *slots = DS_NEW(&arena, vcf_slot, ds_slots(task));
    ds_status status;
    if (arena.failed) {
        status = ds_no_memory(task, "writing a file");
    } else {
        job->data = data;
        job->compressed = compressed;
        job->slots = slots;
        status = write_records(job, file, task);
        for (size_t s = 0; s < ds_slots(task); s++) {
            ds_text_free(&slots[s].text);
            libdeflate_free_compressor(slots[s].compressor);
        }
        ds_names_free(&job->ids);
        ds_names_free(&job->chroms);
    }
    ds_arena_free(&arena);
    return status;
}

ds_status ds_write_vcf(const ds_dataset *data, FILE *file, ds_task *task)
{
    return write_vcf(data, false, file, task);
}

ds_status ds_write_vcf_gz(const ds_dataset *data, FILE *file, ds_task *task)
{
    return write_vcf(data, true, file, task);
}

ds_status ds_write_vcf_pops(const ds_dataset *data, FILE *file, ds_task *task)
{
    return ds_write_populations(data, &ID_RULES, file, task);
}
