/* STRUCTURE 2.3, manual section 2: marker names, then two rows a sample. */
#include "core/io/writers.h"

#include "core/base/alloc.h"
#include "core/io/chunks.h"
#include "core/io/spelling.h"

#include <stdlib.h>
#include <string.h>

static const ds_name_rules RULES = {.forbidden = " "};

/* The bits of 64 samples at one marker. */
typedef struct {
    uint64_t has_counted[2], missing;
} column_word;

typedef struct {
    const ds_dataset *data;
    ds_names ids, marker_ids;
    ds_alleles *codes;
    column_word *columns; /* each slot keeps a word of every marker, for the next samples */
    size_t *word_held;    /* by slot, from 1 */
} structure_job;

static char code_of(char allele)
{
    const char *const bases = "ACGT", *at = strchr(bases, allele);
    return (char)(at ? '1' + (at - bases) : allele >= '1' && allele <= '9' ? allele : '\0');
}

static ds_alleles codes_of(ds_alleles alleles)
{
    ds_alleles codes = {code_of(alleles.counted), code_of(alleles.other)};
    if (!codes.counted)
        codes.counted = (char)(codes.other == '1' ? '2' : '1');
    if (!codes.other || codes.other == codes.counted)
        codes.other = (char)(codes.counted == '2' ? '1' : '2');
    return codes;
}

static void gather_column(const ds_geno *geno, size_t w, column_word *column)
{
    for (size_t m = 0; m < geno->n_markers; m++) {
        const uint64_t one = ds_geno_row(geno, m)[w], two = ds_geno_row(geno, m)[geno->words + w];
        const uint64_t first = geno->phase_slabs ? ds_geno_phase(geno, m)[w] : 0;
        column[m] = (column_word){{one & (two | first), one & (two | ~first)}, two & ~one};
    }
}

static void append_row(const structure_job *job, const column_word *column, size_t sample,
                       size_t copy, ds_text *out)
{
    const size_t n = job->data->markers.n;
    const uint64_t bit = (uint64_t)1 << sample % 64;
    const ds_alleles *codes = job->codes;
    ds_text_printf(out, "%s %d", job->ids.at[sample], job->data->samples.pops.of[sample] + 1);
    char *const start = ds_text_room(out, 3 * n), *at = start;
    if (!start)
        return;
    for (size_t m = 0; m < n; m++) {
        const bool missing = column[m].missing & bit;
        const char choices[] = {codes[m].other, codes[m].counted, '-'};
        at[0] = ' ';
        at[1] = choices[((column[m].has_counted[copy] & bit) != 0) + 2 * missing];
        at[2] = '9';
        at += 2 + missing;
    }
    *at++ = '\n';
    out->length += (size_t)(at - start);
}

static void compose(void *context, size_t sample, size_t slot, ds_text *out)
{
    const structure_job *job = context;
    const size_t n = job->data->markers.n;
    for (size_t m = 0; sample == 0 && m < n; m++)
        ds_text_printf(out, "%s%c", job->marker_ids.at[m], m + 1 < n ? ' ' : '\n');
    column_word *column = job->columns + slot * n;
    if (job->word_held[slot] != sample / 64 + 1)
        gather_column(&job->data->geno, sample / 64, column);
    job->word_held[slot] = sample / 64 + 1;
    append_row(job, column, sample, 0, out);
    append_row(job, column, sample, 1, out);
}

static ds_status write_rows(structure_job *job, FILE *file, ds_task *task)
{
    const ds_dataset *data = job->data;
    if (!job->codes || !job->columns || !job->word_held)
        return ds_no_memory(task, "writing a file");
    DS_TRY(ds_spell_names(&RULES, &data->samples.ids, "Sample IDs", task, &job->ids));
    DS_TRY(ds_spell_marker_ids(&RULES, &data->markers, task, &job->marker_ids));
    for (size_t m = 0; m < data->markers.n; m++)
        job->codes[m] = codes_of(ds_spell_alleles(data, m));
    ds_note(task,
            "For STRUCTURE's mainparams: NUMINDS %zu, NUMLOCI %zu, PLOIDY 2, MISSING -9, "
            "ONEROWPERIND 0, LABEL 1, POPDATA 1, MARKERNAMES 1, and 0 for the other columns.",
            data->samples.n, data->markers.n);
    return ds_write_chunks(file, data->samples.n, compose, job, task);
}

ds_status ds_write_structure(const ds_dataset *data, FILE *file, ds_task *task)
{
    ds_arena arena = {0};
    structure_job job = {.data = data,
                         .codes = DS_NEW(&arena, ds_alleles, data->markers.n),
                         .columns = DS_NEW(&arena, column_word, ds_slots(task) * data->markers.n),
                         .word_held = DS_NEW(&arena, size_t, ds_slots(task))};
    const ds_status status = write_rows(&job, file, task);
    ds_names_free(&job.ids);
    ds_names_free(&job.marker_ids);
    ds_arena_free(&arena);
    return status;
}

ds_status ds_write_structure_pops(const ds_dataset *data, FILE *file, ds_task *task)
{
    return ds_write_populations(data, &RULES, file, task);
}
