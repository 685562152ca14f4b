/* BCF 2: section 6 of the VCF specification. Records are decoded where they lie, in parallel. */
#include "core/io/format.h"
#include "core/io/formats/variants.h"
#include "core/io/lines.h"

#include <htslib/hts_endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_BYTES = 5, LENGTH_BYTES = 8, SITE_BYTES = 24, N_CODES = 6 };
enum { INT8 = 1, INT16 = 2, INT32 = 3, FLOAT = 5, CHAR = 7 };
enum { MISSING_VALUE = INT32_MIN, END_OF_VECTOR };

typedef struct {
    ds_names contig_numbers; /* as text, since a header may give any */
    ds_strings contigs;
    int32_t last_number, last_contig;
    int32_t gt_key, depth_key;
    uint8_t call_of[N_CODES][N_CODES]; /* for two alleles of a byte each */
    ds_strings words;                  /* a record's ID and alleles */
} bcf_reader;

/* Reading past `end` sets `broken` and gives empty vectors. */
typedef struct {
    const uint8_t *at, *end;
    bool broken;
} cursor;

typedef struct {
    const uint8_t *values;
    size_t n; /* for each sample, in the samples' part */
    int type;
} vector;

static bool recognises(const ds_input *input)
{
    return ds_input_starts_with(input, "BCF\x02", 4);
}

static bool holds_integers(vector v)
{
    return v.n > 0 && v.type >= INT8 && v.type <= INT32;
}

/* Reserved values are widened to those of 32 bits. */
static int32_t integer_at(vector v, size_t index)
{
    if (v.type == INT32)
        return le_to_i32(v.values + 4 * index);
    const int32_t lowest = v.type == INT8 ? INT8_MIN : INT16_MIN;
    const int32_t value =
        v.type == INT8 ? le_to_i8(v.values + index) : le_to_i16(v.values + 2 * index);
    return value <= lowest + 1 ? MISSING_VALUE + (value - lowest) : value;
}

static vector take_values(cursor *from, int type, size_t n, size_t copies)
{
    static const uint8_t sizes[16] = {
        [INT8] = 1, [INT16] = 2, [INT32] = 4, [FLOAT] = 4, [CHAR] = 1};
    const uint64_t bytes = (uint64_t)n * copies * sizes[type];
    from->broken |= bytes > (uint64_t)(from->end - from->at) || (n && !sizes[type]);
    if (from->broken)
        return (vector){.values = from->at};
    from->at += bytes;
    return (vector){from->at - bytes, n, type};
}

static int take_descriptor(cursor *from)
{
    const vector byte = take_values(from, INT8, 1, 1);
    return byte.n ? byte.values[0] : 0;
}

static int32_t take_count(cursor *from)
{
    const vector v = take_values(from, take_descriptor(from) & 15, 1, 1);
    from->broken |= !holds_integers(v) || integer_at(v, 0) < 0;
    return from->broken ? 0 : integer_at(v, 0);
}

static vector take_vector(cursor *from, size_t copies)
{
    const int descriptor = take_descriptor(from);
    const int32_t n = descriptor >> 4 == 15 ? take_count(from) : descriptor >> 4;
    return take_values(from, descriptor & 15, (size_t)n, copies);
}

/* Of a line such as ##contig=<ID=1,IDX=0>: cuts out the ID, and sets *number if there is an IDX. */
static const char *read_entry(char *line, int32_t *number)
{
    const char *id = NULL;
    bool quoted = false;
    char *field = strchr(line, '<') + 1;
    for (char *at = field; *at; at++) {
        quoted ^= *at == '"';
        at += quoted && at[0] == '\\' && at[1];
        if (quoted || (*at != ',' && *at != '>'))
            continue;
        *at = '\0';
        double value;
        if (strncmp(field, "ID=", 3) == 0)
            id = field + 3;
        else if (strncmp(field, "IDX=", 4) == 0 && ds_parse_number(field + 4, '.', &value))
            *number = (int32_t)ds_clamp(value, 0, INT32_MAX);
        field = at + 1;
    }
    return id;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

typedef struct {
    char text[12];
} number_text;

static number_text spell(int32_t number)
{
    number_text out;
    snprintf(out.text, sizeof out.text, "%d", number);
    return out;
}

static bool add_contig(bcf_reader *reader, const char *name, int32_t number)
{
    const size_t n = reader->contigs.n;
    const int32_t place =
        ds_names_add(&reader->contig_numbers, spell(number < 0 ? (int32_t)n : number).text);
    return place >= 0 &&
           ((size_t)place < n || ds_strings_add(&reader->contigs, name, strlen(name)));
}

/* Records name contigs and fields by their IDX or, without one, by their order in the header. */
static bool read_dictionaries(bcf_reader *reader, ds_strings *meta)
{
    ds_names keys = {0};
    bool complete = ds_names_add(&keys, "PASS") == 0;
    for (size_t i = 0; complete && i < meta->n; i++) {
        char *line = meta->bytes.bytes + meta->starts[i];
        const bool contig = starts_with(line, "##contig=<");
        if (!contig && !starts_with(line, "##FORMAT=<") && !starts_with(line, "##INFO=<") &&
            !starts_with(line, "##FILTER=<"))
            continue;
        int32_t number = -1;
        const char *id = read_entry(line, &number);
        if (id && contig) {
            complete = add_contig(reader, id, number);
        } else if (id) {
            const int32_t place = ds_names_add(&keys, id);
            complete = place >= 0;
            if (strcmp(id, "GT") == 0)
                reader->gt_key = number < 0 ? place : number;
            if (strcmp(id, "DP") == 0)
                reader->depth_key = number < 0 ? place : number;
        }
    }
    ds_names_free(&keys);
    return complete;
}

static ds_status require(ds_input *input, uint64_t length, ds_task *task)
{
    if (length > DS_MAX_RECORD_BYTES)
        return ds_bad_file(task, input->path, "damaged: a record claims more than the 1 GiB limit");
    DS_TRY(ds_input_fill(input, (size_t)length, task));
    if (ds_input_unread(input) < length)
        return ds_bad_file(task, input->path,
                           "the file is truncated: its last record is cut short");
    return DS_OK;
}

static uint32_t length_at(const ds_input *input, size_t offset)
{
    return le_to_u32((const uint8_t *)input->bytes + input->start + offset);
}

static ds_status read_header(ds_input *input, ds_builder *builder, bcf_reader *reader,
                             ds_task *task)
{
    if (!recognises(input))
        return ds_bad_file(task, input->path, "not a BCF 2 file: it lacks the magic bytes");
    DS_TRY(require(input, MAGIC_BYTES + 4, task));
    const size_t length = length_at(input, MAGIC_BYTES);
    input->start += MAGIC_BYTES + 4;
    DS_TRY(require(input, length, task));
    ds_input text = {.path = input->path, .bytes = input->bytes + input->start, .ended = true};
    text.end = strnlen(text.bytes, length);
    if (text.end == length)
        return ds_bad_file(task, input->path, "the header is damaged");
    input->start += length;
    ds_strings meta = {0};
    ds_status status = ds_read_vcf_header(&text, builder, task, &meta);
    if (status == DS_OK && !read_dictionaries(reader, &meta))
        status = ds_no_memory(task, "the header");
    ds_strings_free(&meta);
    return status;
}

static ds_status damaged(const ds_variants *bcf, size_t record, ds_task *task)
{
    return ds_bad_file(task, bcf->input->path, "record %zu is damaged", record + 1);
}

static ds_status add_record(ds_variants *bcf, size_t site_length, size_t calls_length,
                            ds_task *task)
{
    bcf_reader *reader = bcf->format;
    char *bytes = bcf->input->bytes + bcf->input->start + LENGTH_BYTES;
    const uint8_t *site = (const uint8_t *)bytes;
    bcf->input->start += LENGTH_BYTES + site_length + calls_length;
    if (site_length < SITE_BYTES || (le_to_u32(site + 20) & 0xffffff) != bcf->builder->n_samples)
        return damaged(bcf, bcf->builder->n_records, task);
    if (reader->last_contig < 0 || reader->last_number != le_to_i32(site)) {
        reader->last_number = le_to_i32(site);
        reader->last_contig = ds_names_find(&reader->contig_numbers, spell(le_to_i32(site)).text);
    }

    const size_t n_alleles = le_to_u16(site + 18);
    cursor from = {site + SITE_BYTES, site + site_length, false};
    ds_strings *words = &reader->words;
    words->n = words->bytes.length = 0;
    for (size_t i = 0; i < 3; i++) {
        const bool is_read = n_alleles <= 2 && i <= n_alleles;
        const vector word = is_read ? take_vector(&from, 1) : (vector){.values = site};
        if (!ds_strings_add(words, word.n ? (const char *)word.values : ".", ds_max(word.n, 1)))
            return ds_no_memory(task, "variants");
    }
    if (from.broken || reader->last_contig < 0)
        return damaged(bcf, bcf->builder->n_records, task);
    const ds_record record = {.chrom = ds_strings_at(&reader->contigs, (size_t)reader->last_contig),
                              .position = (uint32_t)(le_to_u32(site + 4) + 1),
                              .id = ds_strings_at(words, 0),
                              .other = ds_strings_at(words, 1),
                              .counted = ds_strings_at(words, 2)};
    const ds_variant variant = {
        .bytes = bytes + site_length, .length = calls_length, .n_fields = site[23]};
    return ds_variants_add(bcf, &record, &variant, task);
}

/* Only the first record of a batch may move the window. */
static ds_status next_batch(ds_variants *bcf, ds_task *task)
{
    ds_input *input = bcf->input;
    DS_TRY(ds_input_fill(input, ds_input_batch_bytes(task), task));
    while (ds_input_unread(input) >= (bcf->n ? LENGTH_BYTES : 1)) {
        DS_TRY(require(input, LENGTH_BYTES, task));
        const size_t site_length = length_at(input, 0), calls_length = length_at(input, 4);
        const uint64_t length = (uint64_t)LENGTH_BYTES + site_length + calls_length;
        if (bcf->n && length > ds_input_unread(input))
            break;
        DS_TRY(require(input, length, task));
        DS_TRY(add_record(bcf, site_length, calls_length, task));
    }
    return DS_OK;
}

/* An allele is coded as (number + 1) * 2 + phased. Returns NULL, or what is wrong with the call. */
static const char *decode_call(vector gt, size_t sample, uint8_t *call)
{
    int alleles[2] = {DS_NO_ALLELE, DS_NO_ALLELE};
    size_t ploidy = 0;
    bool phased = false;
    for (; ploidy < gt.n; ploidy++) {
        const int32_t code = integer_at(gt, sample * gt.n + ploidy);
        if (code == END_OF_VECTOR)
            break;
        if (ploidy == 2)
            return DS_PLOIDY_CAUSE;
        if (code != MISSING_VALUE && (code < 0 || code >= N_CODES))
            return DS_ALLELE_CAUSE;
        alleles[ploidy] = code == MISSING_VALUE ? DS_NO_ALLELE : code / 2 - 1;
        phased = code % 2 == 1;
    }
    *call = ds_call_of(alleles, ploidy, phased);
    return NULL;
}

static ds_status decode_calls(const ds_variants *bcf, vector gt, size_t record, uint8_t *calls,
                              ds_task *task)
{
    const bcf_reader *reader = bcf->format;
    const size_t n = bcf->builder->n_samples;
    const bool pairs = gt.n == 2 && gt.type == INT8;
    for (size_t i = 0; i < n; i++) {
        const char *cause = NULL;
        if (pairs && gt.values[2 * i] < N_CODES && gt.values[2 * i + 1] < N_CODES)
            calls[i] = reader->call_of[gt.values[2 * i]][gt.values[2 * i + 1]];
        else if ((cause = decode_call(gt, i, &calls[i])))
            return ds_bad_file(task, bcf->input->path,
                               "in record %zu, the call of sample '%.200s' %s", record + 1,
                               ds_strings_at(&bcf->builder->iids, i), cause);
    }
    return DS_OK;
}

static ds_status decode(const ds_variants *bcf, ds_variant *variant, size_t record, size_t slot,
                        ds_task *task)
{
    if (!ds_builder_keeps(bcf->builder, record))
        return DS_OK;
    const bcf_reader *reader = bcf->format;
    const size_t n = bcf->builder->n_samples;
    const uint8_t *bytes = (const uint8_t *)variant->bytes;
    cursor from = {bytes, bytes + variant->length, false};
    vector gt = {0}, depth = {0};
    for (size_t f = 0; f < variant->n_fields; f++) {
        const int32_t key = take_count(&from);
        const vector values = take_vector(&from, n);
        gt = key == reader->gt_key ? values : gt;
        depth = key == reader->depth_key ? values : depth;
    }
    if (from.broken)
        return damaged(bcf, record, task);
    variant->lacks_gt = !holds_integers(gt);
    if (variant->lacks_gt)
        return DS_OK;
    uint8_t *calls = ds_builder_calls(bcf->builder, slot);
    DS_TRY(decode_calls(bcf, gt, record, calls, task));
    if (holds_integers(depth) && ds_checks_depth(bcf->builder, record))
        for (size_t i = 0; i < n; i++)
            variant->n_zero_depth +=
                ds_is_reference_call(calls[i]) && !integer_at(depth, i * depth.n);
    return DS_OK;
}

static ds_status read_bcf(ds_input *input, ds_builder *builder, ds_task *task)
{
    bcf_reader reader = {.last_contig = -1, .gt_key = -1, .depth_key = -1};
    for (int a = 0; a < N_CODES; a++)
        for (int b = 0; b < N_CODES; b++)
            reader.call_of[a][b] = ds_call_of((const int[]){a / 2 - 1, b / 2 - 1}, 2, b % 2 == 1);
    ds_variants bcf = {input, builder, &reader, .next_batch = next_batch, .decode = decode};
    ds_status status = read_header(input, builder, &reader, task);
    if (status == DS_OK)
        status = ds_variants_read(&bcf, task);
    ds_names_free(&reader.contig_numbers);
    ds_strings_free(&reader.contigs);
    ds_strings_free(&reader.words);
    return status;
}

const ds_format ds_bcf_format = {
    .name = "BCF",
    .extension = ".bcf",
    .recognises = recognises,
    .read = read_bcf,
};
