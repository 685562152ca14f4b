#include "core/io/formats/plink.h"

#include "core/io/lines.h"

#include <string.h>
#include <strings.h>

enum { N_COLUMNS = DS_FAM_COLUMNS };

/* Splits a line of either table. Tabs alone separate when they give six fields, since a name may
 * then hold spaces. Sets *n to 0 at the end of the file. */
static ds_status read_row(ds_input *input, ds_task *task, char *fields[N_COLUMNS + 1], size_t *n)
{
    ds_line line;
    DS_TRY(ds_read_line(input, task, &line));
    size_t n_tabs = 0;
    const bool spaced = line.text && memchr(line.text, ' ', line.length);
    for (size_t i = 0; spaced && i < line.length; i++)
        n_tabs += line.text[i] == '\t';
    const bool tabbed = n_tabs == N_COLUMNS - 1 && line.text[line.length - 1] != '\t';
    *n = ds_split(&line.text, tabbed ? '\t' : DS_BLANKS, fields, N_COLUMNS + 1);
    for (size_t i = 0; tabbed && i < *n; i++)
        fields[i] = ds_trim(fields[i]);
    return DS_OK;
}

/* EIGENSOFT keeps populations where PLINK keeps the phenotype. */
bool ds_is_phenotype(const char *text)
{
    double value;
    return ds_is_missing_value(text) || strcasecmp(text, "case") == 0 ||
           strcasecmp(text, "control") == 0 || ds_parse_number(text, '.', &value);
}

/* Pedigrees also group samples, but in small families that are numbered or list parents. */
static bool are_populations(const ds_factor *families, size_t n_samples, bool has_parents)
{
    size_t n_numbered = 0;
    for (size_t i = 0; i < families->levels.n; i++) {
        double value;
        n_numbered += ds_parse_number(families->levels.at[i], '.', &value);
    }
    const size_t least_mean_size = has_parents ? 10 : 2 * n_numbered > families->levels.n ? 6 : 2;
    return families->levels.n > 1 && families->levels.n * least_mean_size <= n_samples;
}

ds_status ds_choose_populations(ds_builder *builder, bool has_parents, const char *extension,
                                ds_task *task)
{
    ds_samples *samples = &builder->data->samples;
    const size_t n_named = samples->pops.levels.n;
    ds_factor families;
    if (!ds_factor_from_strings(&families, &samples->fids))
        return ds_no_memory(task, "samples");
    const bool by_family = n_named < 2 && are_populations(&families, samples->n, has_parents);
    ds_factor_free(by_family ? &samples->pops : &families);
    if (by_family)
        samples->pops = families;
    if ((by_family || n_named) && !builder->source->pops)
        ds_dataset_note(builder->data, "Populations come from the %s column of the %s file.",
                        by_family ? "family" : "sixth", extension);
    return DS_OK;
}

ds_status ds_end_fam(const ds_input *input, ds_builder *builder, bool has_parents,
                     const char *extension, ds_task *task)
{
    DS_TRY(ds_builder_end_samples(builder, input, task));
    return ds_choose_populations(builder, has_parents, extension, task);
}

static ds_status add_sample(const ds_input *input, char *const *fields, size_t n,
                            ds_builder *builder, bool *has_parents, ds_task *task)
{
    if (n < N_COLUMNS - 1)
        return ds_bad_input(task, input,
                            "found %zu of the 6 columns (family, ID, father, mother, sex, "
                            "phenotype)",
                            n);
    const char *pop = n < N_COLUMNS || ds_is_phenotype(fields[5]) ? NULL : fields[5];
    *has_parents |= strcmp(fields[2], "0") != 0 || strcmp(fields[3], "0") != 0;
    return ds_builder_add_sample(builder, input, fields[0], fields[1], pop, task);
}

ds_status ds_add_fam_line(const ds_input *input, const ds_line *line, ds_builder *builder,
                          bool *has_parents, ds_cell *rest, ds_task *task)
{
    char *fields[N_COLUMNS], *tail = line->text;
    const size_t n = ds_split(&tail, DS_BLANKS, fields, N_COLUMNS);
    *rest = (ds_cell){tail, tail ? line->length - (size_t)(tail - line->text) : 0};
    return add_sample(input, fields, n, builder, has_parents, task);
}

ds_status ds_read_fam(ds_input *input, ds_builder *builder, ds_task *task)
{
    for (bool has_parents = false;;) {
        char *fields[N_COLUMNS + 1];
        size_t n;
        DS_TRY(read_row(input, task, fields, &n));
        if (n == 0)
            return ds_end_fam(input, builder, has_parents, ".fam", task);
        DS_TRY(add_sample(input, fields, n, builder, &has_parents, task));
    }
}

static ds_status parse_place(const ds_input *input, const char *centimorgans, const char *position,
                             ds_record *record, ds_task *task)
{
    double distance = 0;
    if (centimorgans && !ds_parse_number(centimorgans, '.', &distance) &&
        !ds_is_missing_value(centimorgans))
        return ds_bad_input(task, input, "'%.40s' is not a distance in cM", centimorgans);
    if (!ds_parse_position(position, &record->position))
        return ds_bad_input(task, input, "'%.40s' is not a position", position);
    record->morgans = (float)ds_clamp(distance / 100, -1e9, 1e9);
    return DS_OK;
}

ds_status ds_parse_map(const ds_input *input, char *const *fields, bool has_distance,
                       ds_record *record, ds_task *task)
{
    *record = (ds_record){.chrom = fields[0], .id = fields[1]};
    return parse_place(input, has_distance ? fields[2] : NULL, fields[2 + has_distance], record,
                       task);
}

/* PLINK 2 writes '.' for an allele that was never seen, where PLINK 1 writes '0'. */
static const char *allele(const char *text)
{
    return text[0] == '.' && !text[1] ? "0" : text;
}

ds_status ds_add_plink_record(ds_builder *builder, const ds_input *input, ds_record record,
                              const char *centimorgans, const char *position, ds_task *task)
{
    DS_TRY(parse_place(input, centimorgans, position, &record, task));
    record.counted = allele(record.counted);
    record.other = allele(record.other);
    return ds_builder_add_record(builder, input, &record, task);
}

ds_status ds_read_bim(ds_input *input, ds_builder *builder, ds_task *task)
{
    for (size_t n_columns = 0;;) {
        char *fields[N_COLUMNS + 1];
        size_t n;
        DS_TRY(read_row(input, task, fields, &n));
        if (n == 0)
            return DS_OK;
        n_columns = n_columns ? n_columns : n;
        if (n != n_columns || n < N_COLUMNS - 1 || n > N_COLUMNS)
            return ds_bad_input(task, input,
                                "expected 6 columns (chromosome, ID, cM, position, two alleles) "
                                "but found %s",
                                n > N_COLUMNS ? "more" : ds_count(n).text);
        const ds_record record = {
            .chrom = fields[0], .id = fields[1], .counted = fields[n - 2], .other = fields[n - 1]};
        DS_TRY(ds_add_plink_record(builder, input, record, n == N_COLUMNS ? fields[2] : NULL,
                                   fields[n - 3], task));
    }
}
