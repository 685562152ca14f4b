#include "core/io/spelling.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void append_by_rules(ds_text *text, const char *name, const char *forbidden)
{
    const size_t start = text->length;
    ds_text_append(text, "", 0);
    ds_text_append_plain(text, name);
    for (char *at = text->bytes + start; !text->failed && (at = strpbrk(at, forbidden));)
        *at = '_';
}

/* Cuts between characters. */
static void end_with(ds_text *text, const char *suffix, size_t longest)
{
    if (longest && !text->failed && text->length + strlen(suffix) > longest) {
        text->length = longest - strlen(suffix);
        while (text->length && (text->bytes[text->length] & 0xc0) == 0x80)
            text->length--;
    }
    ds_text_append(text, suffix, strlen(suffix));
}

/* A name that is made up must not be one of `others`, which may yet come. */
static bool spell(const ds_name_rules *rules, const char *name, const ds_names *others,
                  ds_text *text, ds_names *out)
{
    const size_t n = out->n;
    for (size_t attempt = 0; out->n == n; attempt++) {
        char suffix[24] = "";
        if (attempt)
            snprintf(suffix, sizeof suffix, "_%zu", n + attempt);
        ds_text_clear(text);
        ds_text_append(text, "_",
                       name[0] == '#' || (rules->reserved && strcmp(name, rules->reserved) == 0));
        append_by_rules(text, name, rules->forbidden);
        end_with(text, suffix, rules->longest);
        if (text->failed)
            return false;
        if (others && strcmp(text->bytes, name) != 0 && ds_names_find(others, text->bytes) >= 0)
            continue;
        if (ds_names_add(out, text->bytes) < 0)
            return false;
    }
    return true;
}

static void note_changes(const char *what, size_t n, const char *was, const char *is, ds_task *task)
{
    if (n && what)
        ds_note(task, "%s changed to suit the format: %s, such as '%.80s' to '%.80s'.", what,
                ds_count(n).text, was, is);
}

ds_status ds_spell_names(const ds_name_rules *rules, const ds_names *names, const char *what,
                         ds_task *task, ds_names *out)
{
    ds_text text = {0};
    size_t n_changed = 0, example = 0;
    bool complete = true;
    for (size_t i = 0; complete && i < names->n; i++) {
        complete = spell(rules, names->at[i], names, &text, out);
        if (complete && strcmp(names->at[i], out->at[i]) != 0 && n_changed++ == 0)
            example = i;
    }
    ds_text_free(&text);
    if (!complete)
        return ds_no_memory(task, "names");
    if (n_changed)
        note_changes(what, n_changed, names->at[example], out->at[example], task);
    return DS_OK;
}

ds_status ds_spell_marker_ids(const ds_name_rules *rules, const ds_markers *markers, ds_task *task,
                              ds_names *out)
{
    ds_text text = {0}, site = {0};
    size_t n_changed = 0, example = 0;
    bool complete = true;
    for (size_t m = 0; complete && m < markers->n; m++) {
        const char *id = ds_strings_at(&markers->ids, m);
        const bool named = *id && strcmp(id, ".") != 0;
        ds_text_clear(&site);
        if (!named)
            ds_text_printf(&site, "%s:%" PRId64, markers->chroms.at[markers->at[m].chrom],
                           markers->at[m].position);
        complete = !site.failed && spell(rules, named ? id : site.bytes, NULL, &text, out);
        if (complete && strcmp(id, out->at[m]) != 0 && n_changed++ == 0)
            example = m;
    }
    ds_text_free(&text);
    ds_text_free(&site);
    if (!complete)
        return ds_no_memory(task, "names");
    if (n_changed)
        note_changes("SNP IDs", n_changed, ds_strings_at(&markers->ids, example), out->at[example],
                     task);
    return DS_OK;
}

/* Spreadsheets run a cell that starts like a formula. A space stops that, and --pops trims it. */
static void append_cell(ds_text *line, const char *name)
{
    ds_text plain = {0};
    ds_text_append_plain(&plain, name);
    const bool quoted = strchr(name, '"') != NULL;
    ds_text_append(line, "\"", quoted);
    ds_text_append(line, " ", strchr("=+-@", name[0]) != NULL);
    for (const char *at = ds_text_string(&plain); *at; at++)
        ds_text_append(line, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    ds_text_append(line, "\"", quoted);
    line->failed |= plain.failed;
    ds_text_free(&plain);
}

ds_status ds_write_populations(const ds_dataset *data, const ds_name_rules *rules, FILE *file,
                               ds_task *task)
{
    ds_names ids = {0};
    ds_text table = {0};
    ds_status status = ds_spell_names(rules, &data->samples.ids, NULL, task, &ids);
    ds_text_printf(&table, "sample\tpopulation\n");
    for (size_t i = 0; status == DS_OK && i < ids.n; i++) {
        const char *pop = ds_factor_label(&data->samples.pops, i);
        append_cell(&table, ids.at[i]);
        ds_text_append(&table, "\t", 1);
        append_cell(&table, pop ? pop : "NA");
        ds_text_append(&table, "\n", 1);
    }
    if (table.failed)
        status = ds_no_memory(task, "the populations");
    fputs(ds_text_string(&table), file);
    ds_text_free(&table);
    ds_names_free(&ids);
    return status;
}

void ds_append_word(ds_text *line, const char *name)
{
    append_by_rules(line, *name ? name : ".", " ");
}

void ds_append_whole(ds_text *line, uint64_t number)
{
    char digits[20];
    size_t at = sizeof digits;
    do
        digits[--at] = (char)('0' + number % 10);
    while (number /= 10);
    ds_text_append(line, digits + at, sizeof digits - at);
}

static bool is_unknown(char allele)
{
    return !allele || allele == '0';
}

ds_alleles ds_spell_alleles(const ds_dataset *data, size_t marker)
{
    ds_alleles alleles = {data->markers.at[marker].counted, data->markers.at[marker].other};
    if (!is_unknown(alleles.counted) && !is_unknown(alleles.other))
        return alleles;
    const uint64_t *row = ds_geno_row(&data->geno, marker);
    uint64_t has_counted = 0, has_other = 0;
    for (size_t w = 0; w < data->geno.words; w++) {
        has_counted |= row[w];
        has_other |= ~row[data->geno.words + w];
    }
    if (is_unknown(alleles.counted))
        alleles.counted = (char)(!has_counted ? '0' : alleles.other == '1' ? '2' : '1');
    if (is_unknown(alleles.other))
        alleles.other = (char)(!has_other ? '0' : alleles.counted == '2' ? '1' : '2');
    return alleles;
}
