/* VCF text. All threads cut up a batch of lines, one adds its records, and all decode the calls. */
#include "core/io/format.h"
#include "core/io/formats/variants.h"
#include "core/io/lines.h"

#include <stdlib.h>
#include <string.h>

enum { CHROM, POS, ID, REF, ALT, FORMAT = 8, N_FIXED };

enum { LINES_IN_ITEM = 512 };

typedef struct {
    ds_record record;
    ds_variant variant;
} cut_line;

typedef struct {
    ds_lines lines;
    cut_line *cuts; /* by line */
    size_t cut_capacity;
    char *heads; /* for each slot, four bytes a sample */
} vcf_reader;

static bool recognises(const ds_input *input)
{
    return ds_input_starts_with(input, "##fileformat=VCF", 16) ||
           ds_input_starts_with(input, "#CHROM\tPOS", 10);
}

static ds_status wrong_columns(const ds_variants *vcf, uint64_t line, size_t found, ds_task *task)
{
    const size_t wanted = N_FIXED + vcf->builder->n_samples;
    return ds_bad_line(task, vcf->input->path, line, "found %zu columns where the header has %zu%s",
                       found, wanted, found < wanted ? ". The file may be truncated" : "");
}

static ds_status read_format(const ds_input *input, char *format, ds_variant *variant,
                             ds_task *task)
{
    if (format[0] == 'G' && format[1] == 'T' && !format[2])
        return DS_OK;
    variant->lacks_gt = true;
    const char *key;
    for (size_t place = 0; (key = ds_next_field(&format, ':')); place++) {
        if (strcmp(key, "GT") == 0) {
            if (place > 0)
                return ds_bad_line(task, input->path, variant->line,
                                   "GT must be the first FORMAT field");
            variant->lacks_gt = false;
        } else if (strcmp(key, "DP") == 0) {
            variant->depth_field = place;
        }
    }
    return DS_OK;
}

static ds_status cut_up(const ds_variants *vcf, const ds_line *line, cut_line *cut, ds_task *task)
{
    const ds_input *input = vcf->input;
    if (line->text[0] == '#')
        return ds_bad_line(
            task, input->path, line->number,
            "a header line among the variants. Join VCF files with 'bcftools concat'");
    char *fields[N_FIXED], *rest = line->text, *end = line->text + line->length;
    const size_t n = ds_split(&rest, '\t', fields, N_FIXED);
    if (!rest)
        return wrong_columns(vcf, line->number, n, task);
    /* With no line end, a last call of "0" after a diploid one is what remains of "0/1". */
    if (end == input->bytes + input->end && end - rest >= 5 && end[-2] == '\t' &&
        strpbrk(rest, "/|"))
        return ds_bad_line(task, input->path, line->number,
                           "the file is truncated in its last call");
    while (end > rest && (end[-1] == '\t' || end[-1] == ' '))
        end--;
    *end = '\t'; /* so that the last call ends like the others */

    cut->record = (ds_record){
        .chrom = fields[CHROM], .id = fields[ID], .counted = fields[ALT], .other = fields[REF]};
    if (!ds_parse_position(fields[POS], &cut->record.position))
        return ds_bad_line(task, input->path, line->number, "'%.40s' is not a position",
                           fields[POS]);
    cut->variant =
        (ds_variant){.bytes = rest, .length = (size_t)(end - rest), .line = line->number};
    return read_format(input, fields[FORMAT], &cut->variant, task);
}

static ds_status cut_up_some(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)slot;
    const ds_variants *vcf = context;
    const vcf_reader *reader = vcf->format;
    const size_t end = ds_min(reader->lines.n, (item + 1) * LINES_IN_ITEM);
    for (size_t i = item * LINES_IN_ITEM; i < end; i++)
        DS_TRY(cut_up(vcf, &reader->lines.at[i], &reader->cuts[i], task));
    return DS_OK;
}

static ds_status next_batch(ds_variants *vcf, ds_task *task)
{
    vcf_reader *reader = vcf->format;
    DS_TRY(ds_read_lines(vcf->input, task, &reader->lines));
    const size_t n = reader->lines.n;
    if (n == 0)
        return DS_OK;
    if (!ds_reserve(&reader->cuts, &reader->cut_capacity, n, sizeof *reader->cuts))
        return ds_no_memory(task, "variants");
    DS_TRY(ds_parallel_batch(task, ds_ceil_div(n, LINES_IN_ITEM), cut_up_some, vcf));
    const uint64_t last_line = vcf->input->line;
    for (const cut_line *cut = reader->cuts; cut < reader->cuts + n; cut++) {
        vcf->input->line = cut->variant.line;
        DS_TRY(ds_variants_add(vcf, &cut->record, &cut->variant, task));
    }
    vcf->input->line = last_line;
    return DS_OK;
}

static bool ends_call(char c)
{
    return c == '\t' || c == ':';
}

/* Any GT value. Returns NULL, or what is wrong with it. */
static const char *parse_call(const char *at, uint8_t *call)
{
    int alleles[2];
    bool phased = false;
    at += *at == '|' || *at == '/'; /* allowed from VCF 4.4 on */
    for (size_t ploidy = 1; ploidy <= 2; ploidy++, at += 2) {
        if (*at != '0' && *at != '1' && *at != '.')
            return *at >= '2' && *at <= '9' ? DS_ALLELE_CAUSE : "is not a genotype";
        alleles[ploidy - 1] = *at == '.' ? DS_NO_ALLELE : *at - '0';
        if (ends_call(at[1])) {
            *call = ds_call_of(alleles, ploidy, phased);
            return NULL;
        }
        if (at[1] != '|' && at[1] != '/')
            return "is not a genotype";
        phased = at[1] == '|';
    }
    return DS_PLOIDY_CAUSE;
}

/* Fields were counted, and the last ends in a tab too. */
static const char *next_sample(const char *at)
{
    return (const char *)rawmemchr(at, '\t') + 1;
}

static ds_status parse_each_call(const ds_variants *vcf, const ds_variant *variant, uint8_t *calls,
                                 ds_task *task)
{
    const char *at = variant->bytes;
    for (size_t i = 0; i < vcf->builder->n_samples; i++, at = next_sample(at)) {
        const char *cause = parse_call(at, &calls[i]);
        if (cause)
            return ds_bad_line(task, vcf->input->path, variant->line,
                               "the call '%.*s' of sample '%.200s' %s",
                               (int)ds_min(40, strcspn(at, ":\t")), at,
                               ds_strings_at(&vcf->builder->iids, i), cause);
    }
    return DS_OK;
}

/* Haploid calls and the lone '.' need no more than their first bytes. */
static bool parse_short_calls(const char *heads, size_t n, uint8_t *calls)
{
    for (size_t i = 0; i < n; i++)
        if (calls[i] == DS_CALL_UNREAD &&
            (!ends_call(heads[4 * i + 1]) || parse_call(heads + 4 * i, &calls[i])))
            return false;
    return true;
}

static size_t count_zero_depths(const ds_variant *variant, const uint8_t *calls, size_t n)
{
    size_t count = 0;
    const char *at = variant->bytes;
    for (size_t i = 0; i < n; i++, at = next_sample(at)) {
        if (!ds_is_reference_call(calls[i]))
            continue;
        for (size_t place = 0; place < variant->depth_field && *at != '\t'; at++)
            place += *at == ':';
        count += at[0] == '0' && ends_call(at[1]);
    }
    return count;
}

static ds_status decode(const ds_variants *vcf, ds_variant *variant, size_t record, size_t slot,
                        ds_task *task)
{
    const ds_kernels *kernels = ds_kernels_best();
    const size_t n = vcf->builder->n_samples;
    uint8_t *calls = ds_builder_calls(vcf->builder, slot);
    const bool kept = ds_builder_keeps(vcf->builder, record);
    variant->lacks_gt &= kept;
    if (variant->length == 4 * n - 1 && kernels->parse_gt(variant->bytes, n, '\t', calls))
        return DS_OK;

    char *heads = ((vcf_reader *)vcf->format)->heads + slot * ds_round_up(4 * n, 64);
    const size_t found = kernels->gather_heads(variant->bytes, variant->length, n, heads);
    if (found != n)
        return wrong_columns(vcf, variant->line, N_FIXED + found, task);
    if (!kept || variant->lacks_gt)
        return DS_OK;
    if (!kernels->parse_gt(heads, n, ':', calls) && !parse_short_calls(heads, n, calls))
        DS_TRY(parse_each_call(vcf, variant, calls, task));
    if (variant->depth_field && ds_checks_depth(vcf->builder, record))
        variant->n_zero_depth = count_zero_depths(variant, calls, n);
    return DS_OK;
}

static ds_status read_vcf(ds_input *input, ds_builder *builder, ds_task *task)
{
    DS_TRY(ds_read_vcf_header(input, builder, task, NULL));
    vcf_reader reader = {.heads =
                             ds_alloc(ds_slots(task), ds_round_up(4 * builder->n_samples, 64))};
    if (!reader.heads)
        return ds_no_memory(task, "reading genotypes");
    ds_variants vcf = {input, builder, &reader, .next_batch = next_batch, .decode = decode};
    const ds_status status = ds_variants_read(&vcf, task);
    free(reader.lines.at);
    free(reader.cuts);
    free(reader.heads);
    return status;
}

const ds_format ds_vcf_format = {
    .name = "VCF",
    .extension = ".vcf",
    .recognises = recognises,
    .read = read_vcf,
};
