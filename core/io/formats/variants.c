#include "core/io/formats/variants.h"

#include "core/io/lines.h"

#include <stdlib.h>
#include <string.h>

enum { N_FIXED = 9, ITEMS_PER_SLOT = 8, ALL_DEPTHS_UP_TO = 1 << 20, DEPTH_STEP = 64 };

static ds_status add_samples(ds_line *line, ds_input *input, ds_builder *builder, ds_task *task)
{
    if (strncmp(line->text, "#CHROM", 6) != 0)
        return ds_bad_input(task, input, "not a VCF header: expected the #CHROM line");
    if (line->text[6] != '\t')
        return ds_bad_input(task, input, "the columns of a VCF file must be separated by tabs");
    char *fixed[N_FIXED], *rest = ds_trim(line->text);
    if (ds_split(&rest, '\t', fixed, N_FIXED) == N_FIXED && strcmp(fixed[8], "FORMAT") != 0)
        return ds_bad_input(task, input, "column 9 is '%.40s' and not FORMAT", fixed[8]);
    for (const char *id; (id = ds_next_field(&rest, '\t'));)
        DS_TRY(ds_builder_add_sample(builder, input, NULL, id, NULL, task));
    DS_TRY(ds_builder_end_samples(builder, input, task));
    return ds_builder_expect_phase(builder, task);
}

ds_status ds_read_vcf_header(ds_input *input, ds_builder *builder, ds_task *task, ds_strings *meta)
{
    for (;;) {
        ds_line line;
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return ds_bad_file(task, input->path, "the header is truncated before its #CHROM line");
        if (strncmp(line.text, "##", 2) != 0)
            return add_samples(&line, input, builder, task);
        if (meta && !ds_strings_add(meta, line.text, line.length))
            return ds_no_memory(task, "the header");
    }
}

ds_status ds_variants_add(ds_variants *variants, const ds_record *record, const ds_variant *variant,
                          ds_task *task)
{
    if (!ds_reserve(&variants->batch, &variants->capacity, variants->n + 1, sizeof *variant))
        return ds_no_memory(task, "variants");
    variants->batch[variants->n++] = *variant;
    /* A site without ALT tells nothing among its own samples, but much against a reference. */
    ds_record kept = *record;
    if (variants->builder->source->place_on && strcmp(record->counted, ".") == 0)
        kept.counted = "0";
    return ds_builder_add_record(variants->builder, variants->input, &kept, task);
}

bool ds_checks_depth(const ds_builder *builder, size_t record)
{
    return record % DEPTH_STEP == 0 || record * builder->n_samples < ALL_DEPTHS_UP_TO;
}

static ds_status decode_some(void *context, size_t item, size_t slot, ds_task *task)
{
    const ds_variants *variants = context;
    ds_builder *builder = variants->builder;
    const size_t end = ds_min(variants->n, (item + 1) * variants->per_item);
    for (size_t v = item * variants->per_item; v < end; v++) {
        const size_t record = builder->n_records - variants->n + v;
        DS_TRY(variants->decode(variants, &variants->batch[v], record, slot, task));
        if (!ds_builder_keeps(builder, record))
            continue;
        if (variants->batch[v].lacks_gt)
            memset(ds_builder_calls(builder, slot), DS_MISSING, builder->n_samples);
        ds_builder_put_calls(builder, slot, record);
    }
    return DS_OK;
}

static ds_status read_batches(ds_variants *variants, ds_task *task)
{
    for (;;) {
        variants->n = 0;
        DS_TRY(variants->next_batch(variants, task));
        if (variants->n == 0)
            return DS_OK;
        DS_TRY(ds_builder_make_rows(variants->builder, task));
        variants->per_item = ds_ceil_div(variants->n, ITEMS_PER_SLOT * ds_slots(task));
        DS_TRY(ds_parallel_batch(task, ds_ceil_div(variants->n, variants->per_item), decode_some,
                                 variants));
        for (size_t v = 0; v < variants->n; v++) {
            variants->n_lacking_gt += variants->batch[v].lacks_gt;
            variants->n_zero_depth += variants->batch[v].n_zero_depth;
        }
    }
}

ds_status ds_variants_read(ds_variants *variants, ds_task *task)
{
    const ds_builder *builder = variants->builder;
    const ds_status status = read_batches(variants, task);
    free(variants->batch);
    DS_TRY(status);
    if (variants->n_lacking_gt && variants->n_lacking_gt == builder->n_kept_records)
        return ds_bad_file(task, variants->input->path,
                           "no SNP has a GT field. Genotypes must be called first: likelihoods "
                           "and dosages are not read");
    if (variants->n_lacking_gt)
        ds_dataset_note(builder->data, "SNPs with no GT field, read as uncalled: %s.",
                        ds_count(variants->n_lacking_gt).text);
    if (variants->n_zero_depth)
        ds_dataset_note(builder->data,
                        "Warning: %s%s calls are 0/0 at zero depth (DP=0). Unless they were "
                        "imputed they are really missing, and pull samples towards the reference.",
                        builder->n_records * builder->n_samples > ALL_DEPTHS_UP_TO ? "at least "
                                                                                   : "",
                        ds_count(variants->n_zero_depth).text);
    return DS_OK;
}
