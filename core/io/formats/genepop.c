/* Genepop: a title, the loci, then samples in blocks that each start with POP. */
#include "core/io/format.h"
#include "core/io/formats/grid.h"
#include "core/io/formats/sniff.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ds_grid *grid;
    ds_input *input;
    ds_spelling numbers;
    uint8_t *widths; /* the digits of each locus, once seen */
    size_t n_read;   /* loci of the current sample */
    bool diploid;
    ds_strings ids, blocks; /* for each sample */
    ds_text block;
    size_t n_blocks;
} genepop;

static bool recognises(const ds_input *input)
{
    return ds_sniff(input) == DS_TEXT_GENEPOP;
}

/* Leaves the first POP in `line`. */
static ds_status read_loci(genepop *file, ds_line *line, ds_task *task)
{
    for (;;) {
        DS_TRY(ds_read_line(file->input, task, line));
        if (!line->text)
            return ds_bad_file(task, file->input->path,
                               "no line says POP, so this is not a Genepop file or is truncated");
        if (line->number == 1)
            continue;
        if (ds_is_pop_line(ds_whole_line(line)))
            break;
        const char separator = strchr(line->text, ',') ? ',' : '\t';
        for (ds_cell rest = ds_whole_line(line), name; ds_next_cell(&rest, separator, &name);)
            if (name.length && !ds_add_cell(&file->grid->ids, name))
                return ds_no_memory(task, "markers");
    }
    if (file->grid->ids.n == 0)
        return ds_bad_input(task, file->input, "no loci are named between the title and POP");
    file->n_read = file->grid->ids.n;
    file->widths = DS_NEW(&file->grid->arena, uint8_t, file->n_read);
    return ds_grid_start(file->grid, file->n_read, '0', task);
}

static uint8_t read_allele(genepop *file, const char *digits, size_t n)
{
    uint32_t number = 0;
    for (size_t i = 0; i < n; i++)
        number = 10 * number + (uint32_t)(digits[i] - '0');
    return ds_number_symbol(&file->numbers, number);
}

static ds_status read_genotype(genepop *file, ds_cell cell, ds_task *task)
{
    ds_alleles *alleles = &file->grid->alleles;
    const size_t locus = file->n_read++, width = cell.length;
    const bool missing = strspn(cell.text, "0") >= width;
    const bool valid = strspn(cell.text, "0123456789") >= width &&
                       (width == 2 || width == 3 || width == 4 || width == 6);
    if (!missing && !valid)
        return ds_bad_input(task, file->input,
                            "'%.*s' at locus %s is not a genotype of 2 or 3 digits an allele",
                            (int)ds_min(width, 40), cell.text, ds_count(locus + 1).text);
    const bool last = cell.text + width == file->input->bytes + file->input->end;
    if ((!missing || last) && file->widths[locus] && file->widths[locus] != width)
        return ds_bad_input(task, file->input, "locus %s has %zu digits here and %d before%s",
                            ds_count(locus + 1).text, width, file->widths[locus],
                            last ? ". The file looks truncated" : "");
    if (missing) {
        alleles->a[locus] = alleles->b[locus] = DS_NO_CALL;
        return DS_OK;
    }
    const size_t n_digits = width > 3 ? width / 2 : width;
    file->widths[locus] = (uint8_t)width;
    file->diploid |= width > 3;
    alleles->a[locus] = read_allele(file, cell.text, n_digits);
    alleles->b[locus] = read_allele(file, cell.text + width - n_digits, n_digits);
    return DS_OK;
}

/* A sample's genotypes may run over several lines. */
static ds_status read_genotypes(genepop *file, ds_cell rest, ds_task *task)
{
    const size_t n_loci = file->grid->alleles.n;
    for (ds_cell cell; ds_next_cell(&rest, DS_BLANKS, &cell);) {
        if (file->n_read == n_loci)
            return ds_bad_input(task, file->input,
                                "more genotypes than the %s loci named, or an ID without its comma",
                                ds_count(n_loci).text);
        DS_TRY(read_genotype(file, cell, task));
        if (file->n_read == n_loci)
            DS_TRY(ds_grid_add_row(file->grid, task));
    }
    return DS_OK;
}

static void start_block(genepop *file, ds_line *line)
{
    const char *name = ds_trim(ds_trim(line->text) + strlen("pop"));
    ds_text_clear(&file->block);
    file->n_blocks++;
    if (*name)
        ds_text_printf(&file->block, "%s", name);
    else
        ds_text_printf(&file->block, "pop%zu", file->n_blocks);
}

static ds_status read_blocks(genepop *file, ds_line line, ds_task *task)
{
    for (uint64_t last = 0;;) {
        const bool pop = line.text && ds_is_pop_line(ds_whole_line(&line));
        char *comma = line.text ? strchr(line.text, ',') : NULL;
        if ((!line.text || pop || comma) && file->n_read < file->grid->alleles.n)
            return ds_bad_line(task, file->input->path, last,
                               "sample '%.200s' has genotypes for %s of the %s loci%s",
                               ds_strings_at(&file->ids, file->ids.n - 1),
                               ds_count(file->n_read).text, ds_count(file->grid->alleles.n).text,
                               line.text ? "" : ". The file looks truncated");
        if (!line.text)
            return DS_OK;
        ds_cell rest = ds_whole_line(&line);
        if (comma) {
            rest = (ds_cell){comma + 1, strlen(comma + 1)};
            *comma = '\0';
            const char *id = ds_trim(line.text);
            if (file->block.failed || !ds_strings_add(&file->ids, id, strlen(id)) ||
                !ds_strings_add(&file->blocks, file->block.bytes, file->block.length))
                return ds_no_memory(task, "samples");
            file->n_read = 0;
        }
        if (pop)
            start_block(file, &line);
        else
            DS_TRY(read_genotypes(file, rest, task));
        last = line.number;
        DS_TRY(ds_read_line(file->input, task, &line));
        if (pop && !line.text)
            return ds_bad_input(task, file->input, "no sample follows POP: the file is truncated");
    }
}

static bool same_at(const ds_strings *list, size_t i)
{
    return strcmp(ds_strings_at(list, i), ds_strings_at(list, i - 1)) == 0;
}

/* Genepop needs no IDs, so many files give each sample the name of its population instead. */
static ds_status add_samples(const genepop *file, ds_builder *builder, ds_task *task)
{
    bool unnamed = file->ids.n > file->n_blocks;
    for (size_t i = 1; i < file->ids.n; i++)
        unnamed &= !same_at(&file->blocks, i) || same_at(&file->ids, i);
    ds_text id = {0};
    ds_status status = DS_OK;
    for (size_t i = 0; status == DS_OK && i < file->ids.n; i++) {
        const char *given = ds_strings_at(&file->ids, i);
        const char *pop = unnamed && *given ? given : ds_strings_at(&file->blocks, i);
        ds_text_clear(&id);
        if (unnamed || !*given)
            ds_text_printf(&id, "%s_%zu", pop, i + 1);
        status = id.failed ? ds_no_memory(task, "samples")
                           : ds_builder_add_sample(builder, file->input, NULL,
                                                   id.length ? id.bytes : given, pop, task);
    }
    ds_text_free(&id);
    if (unnamed)
        ds_dataset_note(builder->data, "Samples have no IDs of their own, so they are numbered.");
    else if (!builder->source->pops)
        ds_dataset_note(builder->data, "Populations are the file's POP blocks.");
    return status;
}

static ds_status read_file(genepop *file, ds_builder *builder, ds_task *task)
{
    ds_line line;
    DS_TRY(read_loci(file, &line, task));
    DS_TRY(read_blocks(file, line, task));
    DS_TRY(ds_grid_require_snps(file->grid, file->input, "", task));
    DS_TRY(add_samples(file, builder, task));
    DS_TRY(ds_builder_end_samples(builder, file->input, task));
    file->grid->haploid = !file->diploid;
    return ds_grid_finish(file->grid, file->input, builder, task);
}

static ds_status fill_grid(ds_grid *grid, ds_input *input, ds_builder *builder, ds_task *task)
{
    genepop file = {.grid = grid, .input = input, .numbers = ds_number_spelling()};
    const ds_status status = read_file(&file, builder, task);
    ds_strings_free(&file.ids);
    ds_strings_free(&file.blocks);
    ds_text_free(&file.block);
    return status;
}

static ds_status read_genepop(ds_input *input, ds_builder *builder, ds_task *task)
{
    return ds_with_grid(fill_grid, input, builder, task);
}

const ds_format ds_genepop_format = {
    .name = "Genepop",
    .extension = ".gen",
    .recognises = recognises,
    .read = read_genepop,
};
