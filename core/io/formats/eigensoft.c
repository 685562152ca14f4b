#include "core/io/formats/eigensoft.h"

#include "core/io/format.h"
#include "core/io/lines.h"

#include <string.h>

enum { IND_COLUMNS = 3, SNP_COLUMNS = 6, MOST_MORGANS = 100 };

static void hash_id(uint32_t *hash, const char *id)
{
    uint32_t own = 0;
    for (const uint8_t *byte = (const uint8_t *)id; *byte; byte++)
        own = 23 * own + *byte - (*byte > 127 ? 256U : 0); /* EIGENSOFT's char has a sign */
    *hash = 17 * *hash ^ own;
}

/* Passes over comments. Sets *n to 0 at the end of the file. */
static ds_status read_row(ds_input *input, ds_task *task, char **fields, size_t room, size_t *n)
{
    do {
        ds_line line;
        DS_TRY(ds_read_line(input, task, &line));
        *n = ds_split(&line.text, DS_BLANKS, fields, room);
    } while (*n && fields[0][0] == '#');
    return DS_OK;
}

static ds_status read_ind(ds_input *input, ds_builder *builder, ds_task *task, uint32_t *hash)
{
    size_t n_ignored = 0;
    for (;;) {
        char *fields[IND_COLUMNS + 1];
        size_t n;
        DS_TRY(read_row(input, task, fields, DS_COUNT(fields), &n));
        if (n == 0)
            break;
        if (n != IND_COLUMNS)
            return ds_bad_input(task, input,
                                "expected 3 columns (ID, sex, population) but found %s",
                                n > IND_COLUMNS ? "more. Names cannot hold spaces" : "fewer");
        hash_id(hash, fields[0]);
        const char *pop = ds_is_missing_value(fields[2]) ? NULL : fields[2];
        const bool ignored = strcmp(fields[2], "Ignore") == 0;
        n_ignored += ignored;
        DS_TRY(ignored ? ds_builder_skip_sample(builder, input, task)
                       : ds_builder_add_sample(builder, input, NULL, fields[0], pop, task));
    }
    if (n_ignored && n_ignored == builder->n_samples)
        return ds_bad_file(task, input->path, "every sample is marked Ignore");
    if (n_ignored)
        ds_dataset_note(builder->data, "Left out %s of %s samples that the .ind marks Ignore.",
                        ds_count(n_ignored).text, ds_count(builder->n_samples).text);
    return ds_builder_end_samples(builder, input, task);
}

/* Tables made from a .bim often keep its centimorgans. EIGENSOFT tells them by their size too. */
static void settle_map_unit(ds_dataset *data, size_t first)
{
    ds_markers *markers = &data->markers;
    bool centimorgans = false;
    for (size_t m = first; m < markers->n; m++)
        centimorgans |= markers->at[m].morgans > MOST_MORGANS;
    if (!centimorgans)
        return;
    for (size_t m = first; m < markers->n; m++)
        markers->at[m].morgans /= 100;
    ds_dataset_note(data, "The .snp has genetic positions above 100, so they are read as cM.");
}

static const char *allele(const char *text)
{
    return strcmp(text, "X") == 0 || strcmp(text, ".") == 0 ? "0" : text;
}

static ds_status read_snp(ds_input *input, ds_builder *builder, ds_task *task, uint32_t *hash)
{
    builder->chromosomes.has_eigensoft_codes = true;
    for (size_t n_columns = 0;;) {
        char *fields[SNP_COLUMNS + 1];
        size_t n;
        DS_TRY(read_row(input, task, fields, DS_COUNT(fields), &n));
        if (n == 0)
            break;
        n_columns = n_columns ? n_columns : n;
        if (n != n_columns || (n != SNP_COLUMNS && n != SNP_COLUMNS - 2))
            return ds_bad_input(task, input,
                                "expected ID, chromosome, Morgans, position and, on all lines or "
                                "none, two alleles, but found %s columns",
                                n > SNP_COLUMNS ? "more" : ds_count(n).text);
        double morgans;
        ds_record record = {.id = fields[0],
                            .chrom = fields[1],
                            .counted = n == SNP_COLUMNS ? allele(fields[4]) : "0",
                            .other = n == SNP_COLUMNS ? allele(fields[5]) : "0"};
        if (!ds_parse_number(fields[2], '.', &morgans))
            return ds_bad_input(task, input, "'%.40s' is not a distance in Morgans", fields[2]);
        if (!ds_parse_position(fields[3], &record.position))
            return ds_bad_input(task, input, "'%.40s' is not a position", fields[3]);
        record.morgans = (float)ds_clamp(morgans, -1e9, 1e9);
        hash_id(hash, record.id);
        DS_TRY(ds_builder_add_record(builder, input, &record, task));
    }
    settle_map_unit(builder->data, builder->data->markers.n - builder->n_kept_records);
    return DS_OK;
}

/* NAME.packed.geno may share the tables of NAME.geno. */
static ds_status open_table(const ds_input *genotypes, const char *extension, ds_builder *builder,
                            ds_task *task, ds_input *table)
{
    const char *word = strrchr(genotypes->path, '/');
    word = strstr(word ? word : genotypes->path, ".packed.");
    if (!word || ds_has_companion(genotypes, extension))
        return ds_open_companion(builder, genotypes, extension, task, table);
    ds_text path = {0};
    ds_text_append(&path, genotypes->path, (size_t)(word - genotypes->path));
    ds_text_printf(&path, "%s", word + strlen(".packed"));
    const ds_input plain = {.path = path.bytes};
    const bool shared = !path.failed && ds_has_companion(&plain, extension);
    const ds_status status =
        ds_open_companion(builder, shared ? &plain : genotypes, extension, task, table);
    ds_text_free(&path);
    return status;
}

static ds_status read_tables(const ds_input *genotypes, ds_input *ind, ds_input *snp,
                             ds_builder *builder, ds_task *task, ds_id_hashes *hashes)
{
    ds_reader_span(task, 0, 0.01);
    DS_TRY(open_table(genotypes, ".ind", builder, task, ind));
    DS_TRY(read_ind(ind, builder, task, &hashes->samples));
    ds_reader_span(task, 0.01, 0.15);
    DS_TRY(open_table(genotypes, ".snp", builder, task, snp));
    DS_TRY(read_snp(snp, builder, task, &hashes->records));
    ds_reader_span(task, 0.15, 1);
    return DS_OK;
}

ds_status ds_read_eigensoft_tables(const ds_input *genotypes, ds_builder *builder, ds_task *task,
                                   ds_id_hashes *hashes)
{
    ds_input ind = {0}, snp = {0};
    *hashes = (ds_id_hashes){0};
    const ds_status status = read_tables(genotypes, &ind, &snp, builder, task, hashes);
    ds_input_close(&ind);
    ds_input_close(&snp);
    return status;
}
