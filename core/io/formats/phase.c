/* ChromoPainter's haplotypes, versions 1 and 2, with the ID and recombination files beside them. */
#include "core/io/format.h"
#include "core/io/formats/grid.h"
#include "core/io/formats/sniff.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    ds_grid *grid;
    ds_input *input, ids, rates;
    ds_builder *builder;
    size_t n_haplotypes, n_markers;
} phase_file;

static bool recognises(const ds_input *input)
{
    return ds_sniff(input) == DS_TEXT_PHASE;
}

/* Leaves the companion closed if there is none. */
static ds_status open_optional(const phase_file *file, const char *const extensions[3],
                               ds_input *companion, ds_task *task)
{
    for (size_t i = 0; i < 3; i++)
        if (ds_has_companion(file->input, extensions[i]))
            return ds_open_companion(file->builder, file->input, extensions[i], task, companion);
    return DS_OK;
}

/* Version 2 counts haplotypes and SNPs; version 1 donors, diploid individuals and SNPs. Leaves the
 * positions in `rest`. */
static ds_status read_counts(phase_file *file, ds_cell *rest, ds_task *task)
{
    double counts[3];
    for (size_t n = 0;; n++) {
        ds_line line;
        ds_cell first = {"", 0};
        DS_TRY(ds_read_data_line(file->input, task, &line));
        *rest = ds_whole_line(&line);
        ds_next_cell(rest, DS_BLANKS, &first);
        if (n >= 2 && ds_cell_is(first, "P")) {
            file->n_haplotypes = (size_t)(n == 2 ? counts[0] : 2 * counts[1]);
            file->n_markers = (size_t)counts[n - 1];
            break;
        }
        if (n == 3 || !ds_cell_number(first, &counts[n]) || counts[n] < 0 ||
            counts[n] > DS_MAX_RECORDS)
            return ds_bad_input(task, file->input,
                                "a ChromoPainter phase file begins with the numbers of haplotypes "
                                "and SNPs, then P and the positions");
    }
    const size_t n_positions = ds_count_cells(*rest, DS_BLANKS);
    if (n_positions != file->n_markers)
        return ds_wrong_width(file->input, n_positions + 1, file->n_markers + 1,
                              "for P and the position of each SNP", task);
    return DS_OK;
}

/* The rate in Morgans a base pair from this position to the next; negative at a chromosome's end.
 */
static ds_status read_rate(ds_input *rates, double position, double *rate, ds_task *task)
{
    ds_line line;
    double own;
    DS_TRY(ds_read_data_line(rates, task, &line));
    if (line.number == 1 && !ds_cell_number(ds_cell_at(ds_whole_line(&line), DS_BLANKS, 0), &own))
        DS_TRY(ds_read_data_line(rates, task, &line));
    if (!line.text)
        return ds_bad_input(task, rates, "it has fewer SNPs than the phase file, or is truncated");
    if (!ds_cell_number(ds_cell_at(ds_whole_line(&line), DS_BLANKS, 0), &own) ||
        !ds_cell_number(ds_cell_at(ds_whole_line(&line), DS_BLANKS, 1), rate))
        return ds_bad_input(task, rates, "expected a position and a recombination rate");
    if (own != position)
        return ds_bad_input(task, rates, "position %.0f does not match %.0f in the phase file", own,
                            position);
    return DS_OK;
}

/* Chromosomes have no names, so they take the file's, which keeps those of several files apart. */
static ds_status read_places(phase_file *file, ds_cell rest, ds_task *task)
{
    const char *name = ds_base_name(file->input->path);
    double previous = 0, rate = 0, morgans = 0, position;
    size_t n_chroms = 0;
    char chrom[256];
    for (ds_cell cell; ds_next_cell(&rest, DS_BLANKS, &cell);) {
        if (!ds_cell_number(cell, &position) || position < 0 || position > 1e15)
            return ds_bad_input(task, file->input, "'%.*s' is not a position",
                                (int)ds_min(cell.length, 40), cell.text);
        morgans += rate * (position - previous);
        if (n_chroms == 0 || position < previous || rate < 0) {
            snprintf(chrom, sizeof chrom, "%.200s:%zu", name, ++n_chroms);
            morgans = 0;
        }
        const ds_record record = {.chrom = chrom,
                                  .position = (int64_t)position,
                                  .morgans = (float)ds_clamp(morgans, 0, 1e9)};
        DS_TRY(ds_grid_place(file->grid, &record, task));
        if (file->rates.path)
            DS_TRY(read_rate(&file->rates, position, &rate, task));
        previous = position;
    }
    return DS_OK;
}

/* Marks in `used` the individuals whose third column is not 0, and adds them. */
static ds_status read_ids(phase_file *file, ds_text *used, ds_task *task)
{
    for (;;) {
        ds_line line;
        DS_TRY(ds_read_data_line(&file->ids, task, &line));
        if (!line.text)
            return used->failed ? ds_no_memory(task, "samples") : DS_OK;
        char *fields[3] = {0};
        const size_t n = ds_split(&line.text, DS_BLANKS, fields, 3);
        const bool included = n < 3 || strcmp(fields[2], "0") != 0;
        ds_text_append(used, included ? "1" : "0", 1);
        if (included)
            DS_TRY(ds_builder_add_sample(file->builder, &file->ids, NULL, fields[0],
                                         n > 1 ? fields[1] : NULL, task));
    }
}

static ds_status add_samples(phase_file *file, ds_text *used, ds_task *task)
{
    ds_dataset *data = file->builder->data;
    if (!file->ids.path && file->n_haplotypes % 2)
        return ds_bad_file(task, file->input->path,
                           "its %s haplotypes do not make pairs. For haploids, put an .ids file "
                           "beside it",
                           ds_count(file->n_haplotypes).text);
    if (!file->ids.path) {
        ds_dataset_note(data, "No .ids file lies beside the haplotypes, so they are taken in "
                              "pairs and numbered IND1, IND2 and so on.");
        return DS_OK;
    }
    DS_TRY(read_ids(file, used, task));
    file->grid->haploid = used->length == file->n_haplotypes;
    if (!file->grid->haploid && 2 * used->length != file->n_haplotypes)
        return ds_bad_file(task, file->ids.path,
                           "its %s individuals do not match the %s haplotypes of the phase file",
                           ds_count(used->length).text, ds_count(file->n_haplotypes).text);
    if (file->builder->n_samples < used->length)
        ds_dataset_note(data, "Left out %s individuals that the .ids file marks 0.",
                        ds_count(used->length - file->builder->n_samples).text);
    return DS_OK;
}

static ds_status read_haplotype(const phase_file *file, size_t number, uint8_t *symbols,
                                ds_task *task)
{
    ds_line line;
    DS_TRY(ds_read_data_line(file->input, task, &line));
    if (number == 0 && line.text && line.text[0] == 'S')
        DS_TRY(ds_read_data_line(file->input, task, &line));
    if (!line.text)
        return ds_bad_input(task, file->input, "the file is truncated after %s of %s haplotypes",
                            ds_count(number).text, ds_count(file->n_haplotypes).text);
    const char *text = ds_trim(line.text);
    const size_t length = strlen(text), n_valid = strspn(text, "01ACGT9?N");
    if (n_valid < length)
        return ds_bad_input(task, file->input, "'%c' at SNP %s is not an allele (0, 1, A, C, G, T)",
                            text[n_valid], ds_count(n_valid + 1).text);
    if (length != file->n_markers)
        return ds_wrong_width(file->input, length, file->n_markers, "one for each SNP", task);
    for (size_t i = 0; i < length; i++)
        symbols[i] = text[i] == '?' || text[i] == 'N' ? DS_NO_CALL : (uint8_t)text[i];
    return DS_OK;
}

static ds_status read_haplotypes(const phase_file *file, const ds_text *used, ds_task *task)
{
    ds_grid *grid = file->grid;
    const size_t ploidy = grid->haploid ? 1 : 2;
    for (size_t i = 0; i < file->n_haplotypes / ploidy; i++) {
        DS_TRY(read_haplotype(file, ploidy * i, grid->alleles.a, task));
        if (grid->haploid)
            memcpy(grid->alleles.b, grid->alleles.a, file->n_markers);
        else
            DS_TRY(read_haplotype(file, 2 * i + 1, grid->alleles.b, task));
        char id[32];
        snprintf(id, sizeof id, "IND%zu", i + 1);
        if (!used->length)
            DS_TRY(ds_builder_add_sample(file->builder, file->input, NULL, id, NULL, task));
        if (!used->length || used->bytes[i] == '1')
            DS_TRY(ds_grid_add_row(grid, task));
    }
    ds_line line;
    DS_TRY(ds_read_data_line(file->input, task, &line));
    if (line.text)
        return ds_bad_input(task, file->input, "more haplotypes than the %s of the header",
                            ds_count(file->n_haplotypes).text);
    return DS_OK;
}

static ds_status read_file(phase_file *file, ds_text *used, ds_task *task)
{
    static const char *const ids[] = {".ids", ".idfile", ".id"};
    static const char *const rates[] = {".recombfile", ".recomrates", ".rec"};
    ds_cell positions;
    ds_reader_span(task, 0, 0);
    DS_TRY(read_counts(file, &positions, task));
    DS_TRY(open_optional(file, rates, &file->rates, task));
    DS_TRY(read_places(file, positions, task));
    DS_TRY(open_optional(file, ids, &file->ids, task));
    DS_TRY(add_samples(file, used, task));
    DS_TRY(ds_grid_start(file->grid, file->n_markers, '9', task));
    file->grid->phased = true;
    ds_reader_span(task, 0, DS_PARSING_SHARE);
    DS_TRY(read_haplotypes(file, used, task));
    DS_TRY(ds_builder_end_samples(file->builder, file->ids.path ? &file->ids : file->input, task));
    return ds_grid_finish(file->grid, file->input, file->builder, task);
}

static ds_status fill_grid(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    phase_file file = {.grid = grid, .input = input, .builder = builder};
    ds_text used = {0};
    const ds_status status = read_file(&file, &used, task);
    ds_text_free(&used);
    ds_input_close(&file.ids);
    ds_input_close(&file.rates);
    return status;
}

static ds_status read_phase(ds_input *input, ds_builder *builder, ds_task *task)
{
    return ds_with_grid(fill_grid, input, builder, task);
}

const ds_format ds_phase_format = {
    .name = "ChromoPainter phase",
    .extension = ".phase",
    .companions = {".recombfile"},
    .recognises = recognises,
    .read = read_phase,
};
