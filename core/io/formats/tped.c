/* PLINK's text genotypes, a line a marker: cog-genomics.org/plink/1.9/formats#tped. */
#include "core/io/format.h"
#include "core/io/formats/alleles.h"
#include "core/io/formats/plink.h"
#include "core/io/formats/sniff.h"

#include <stdio.h>
#include <string.h>

enum { MAP_COLUMNS = 4 };

static bool recognises(const ds_input *input)
{
    return ds_sniff(input) == DS_TEXT_TPED;
}

/* Here each entry of `alleles` is a sample, and all are told the marker's alleles beforehand. */
static ds_allele_names call_marker(ds_alleles *alleles)
{
    const size_t n = alleles->n;
    uint8_t first = DS_NO_CALL, second = DS_NO_CALL, third = 0;
    for (size_t i = 0; i < 2 * n && !second; i++) {
        const uint8_t symbol = alleles->pairs[i];
        if (symbol != alleles->missing && symbol != DS_NO_CALL && symbol != first)
            *(first ? &second : &first) = symbol;
    }
    const bool swap = second && second < first;
    memset(alleles->first, swap ? second : first, n);
    memset(alleles->second, swap ? first : second, n);
    memset(alleles->third, 0, n);
    ds_split_pairs(alleles);
    ds_call_alleles(alleles);
    for (size_t i = 0; i < n; i += DS_CELL_BLOCK)
        for (size_t k = 0; k < DS_CELL_BLOCK; k++)
            third |= alleles->third[i + k];
    return ds_name_alleles(alleles->second[0], alleles->first[0], third);
}

static ds_status read_markers(ds_alleles *alleles, ds_input *input, ds_builder *builder,
                              ds_task *task)
{
    ds_spelling letters = ds_letter_spelling();
    char reason[80];
    snprintf(reason, sizeof reason, "for the %s samples of the .tfam", ds_count(alleles->n).text);
    for (size_t number = 0;; number++) {
        ds_line line;
        DS_TRY(ds_read_data_line(input, task, &line));
        if (!line.text)
            return DS_OK;
        char *fields[MAP_COLUMNS], *rest = line.text;
        const size_t n = ds_split(&rest, DS_BLANKS, fields, MAP_COLUMNS);
        const ds_cell tail = {rest, rest ? line.length - (size_t)(rest - line.text) : 0};
        if (n < MAP_COLUMNS)
            return ds_wrong_width(input, n, MAP_COLUMNS + 2 * alleles->n, reason, task);
        ds_record record;
        DS_TRY(ds_parse_map(input, fields, true, &record, task));
        DS_TRY(ds_read_cells(input, tail, &letters, MAP_COLUMNS, 2 * alleles->n, reason,
                             alleles->pairs, task));
        const ds_allele_names names = call_marker(alleles);
        record.counted = names.counted;
        record.other = names.other;
        DS_TRY(ds_builder_add_record(builder, input, &record, task));
        DS_TRY(ds_builder_make_rows(builder, task));
        if (ds_builder_keeps(builder, number)) {
            memcpy(ds_builder_calls(builder, 0), alleles->calls, alleles->n);
            ds_builder_put_calls(builder, 0, number);
        }
    }
}

static ds_status read_tped(ds_input *input, ds_builder *builder, ds_task *task)
{
    ds_reader_span(task, 0, 0);
    DS_TRY(ds_read_companion(input, ".tfam", ds_read_fam, builder, task));
    ds_reader_span(task, 0, 1);
    ds_arena arena = {0};
    ds_alleles alleles;
    const ds_status status = ds_alleles_init(&alleles, builder->n_samples, '0', &arena)
                                 ? read_markers(&alleles, input, builder, task)
                                 : ds_no_memory(task, "reading genotypes");
    ds_arena_free(&arena);
    return status;
}

const ds_format ds_tped_format = {
    .name = "PLINK tped",
    .extension = ".tped",
    .companions = {".tfam"},
    .recognises = recognises,
    .read = read_tped,
};
