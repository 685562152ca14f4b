#include "core/io/merge.h"

#include "core/geno/samples.h"
#include "core/io/builder.h"
#include "core/io/overlap.h"

#include <stdlib.h>
#include <string.h>

static const char SOURCE_COLUMN[] = "source file";

typedef struct {
    const ds_geno *first;
    ds_geno *second;
    const ds_partner *partners;
    const uint32_t *rows; /* of the first, by merged row */
    ds_geno merged;
} stacking;

static void count_other_allele(ds_geno *geno, size_t marker)
{
    uint64_t *one = ds_geno_row(geno, marker), *two = one + geno->words;
    for (size_t w = 0; w < geno->words; w++) {
        const uint64_t was_one = one[w];
        if (geno->phase_slabs)
            ds_geno_phase(geno, marker)[w] ^= one[w] & ~two[w];
        one[w] = ~two[w];
        two[w] = ~was_one;
    }
}

static void append_row(const ds_geno *to, size_t row, size_t column, const ds_geno *from,
                       size_t marker)
{
    for (size_t plane = 0; plane < 2; plane++)
        ds_append_bits(ds_geno_row(to, row) + plane * to->words, column,
                       ds_geno_row(from, marker) + plane * from->words, from->n_samples);
    if (to->phase_slabs)
        ds_append_bits(ds_geno_phase(to, row), column, ds_geno_phase(from, marker),
                       from->n_samples);
}

static ds_status stack_slab(void *context, size_t slab, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const stacking *job = context;
    const size_t end = ds_min(job->merged.n_markers, (slab + 1) * DS_SLAB_ROWS);
    for (size_t row = slab * DS_SLAB_ROWS; row < end; row++) {
        const ds_partner *partner = &job->partners[job->rows[row]];
        if (partner->swapped)
            count_other_allele(job->second, partner->marker);
        append_row(&job->merged, row, 0, job->first, job->rows[row]);
        append_row(&job->merged, row, job->first->n_samples, job->second, partner->marker);
        ds_row_pad(ds_geno_row(&job->merged, row), job->merged.n_samples);
    }
    return DS_OK;
}

static ds_status stack_genotypes(ds_dataset *data, ds_dataset *other, const ds_overlap *overlap,
                                 const uint32_t *rows, ds_task *task)
{
    stacking job = {&data->geno, &other->geno, overlap->partners, .rows = rows};
    ds_geno_init(&job.merged, data->samples.n + other->samples.n);
    const bool phased = data->geno.phase_slabs && other->geno.phase_slabs;
    if (!phased && (data->geno.phase_slabs || other->geno.phase_slabs))
        ds_dataset_note(data, "Phase is not used: only some of the merged files have it.");
    const bool has_room = (!phased || ds_geno_add_phase(&job.merged)) &&
                          ds_geno_resize(&job.merged, overlap->counts.shared);
    const ds_status status = has_room ? ds_parallel(task, job.merged.n_slabs, stack_slab, &job)
                                      : ds_no_memory(task, "the merged genotypes");
    ds_geno_free(&data->geno);
    data->geno = job.merged;
    return status;
}

/* Leaves in `rows` which markers stay. */
static bool keep_shared(ds_markers *markers, const ds_partner *partners, uint32_t *rows)
{
    size_t n = 0;
    for (size_t m = 0; m < markers->n; m++) {
        if (!partners[m].shared)
            continue;
        markers->at[m].counted = partners[m].counted;
        markers->at[m].other = partners[m].other;
        rows[n++] = (uint32_t)m;
    }
    return ds_markers_keep(markers, rows, n);
}

/* They may be one individual or two, so both stay: the kinship check finds true duplicates. */
static bool rename_repeats(ds_dataset *data, ds_dataset *other)
{
    const ds_names *old = &other->samples.ids;
    ds_names ids = {0};
    ds_examples renamed = {0};
    ds_text id = {0};
    bool complete = true;
    for (size_t i = 0; complete && i < old->n; i++) {
        ds_text_clear(&id);
        ds_text_printf(&id, "%s", old->at[i]);
        unsigned copy = 1;
        while (!id.failed && (ds_names_find(&data->samples.ids, id.bytes) >= 0 ||
                              (copy > 1 && ds_names_find(old, id.bytes) >= 0))) {
            ds_text_clear(&id);
            ds_text_printf(&id, "%s:%u", old->at[i], ++copy);
        }
        complete = !id.failed && ds_names_add(&ids, id.bytes) >= 0;
        if (complete && copy > 1)
            ds_add_example(&renamed, id.bytes);
    }
    ds_note_examples(data, "Warning: merged samples whose ID was taken, kept under a new one",
                     &renamed);
    ds_text_free(&id);
    ds_names_free(&other->samples.ids);
    other->samples.ids = ids;
    return complete;
}

static bool stack_samples(ds_dataset *data, ds_dataset *other, const char *path)
{
    const char *first_path = ds_strings_at(&data->files, 0);
    if ((data->merged.files == 0 &&
         !ds_samples_add_constant(&data->samples, SOURCE_COLUMN, first_path)) ||
        !ds_samples_add_constant(&other->samples, SOURCE_COLUMN, path) ||
        !rename_repeats(data, other))
        return false;
    ds_samples stacked;
    const bool complete = ds_samples_stack(&data->samples, &other->samples, &stacked);
    ds_samples_free(&data->samples);
    data->samples = stacked;
    return complete;
}

static bool adopt_record(ds_dataset *data, const ds_dataset *other, const char *path)
{
    for (const char *line = ds_text_string(&other->notes); *line;) {
        const size_t length = strcspn(line, "\n");
        ds_dataset_note(data, "%.*s [%s]", (int)length, line, path);
        line += length + (line[length] != '\0');
    }
    bool complete = !other->notes.failed;
    for (size_t f = 0; complete && f < other->files.n; f++) {
        const char *file = ds_strings_at(&other->files, f);
        complete = ds_strings_add(&data->files, file, strlen(file));
    }
    return complete;
}

static void note_overlap(ds_dataset *data, const ds_dataset *other, const char *path,
                         const ds_overlap *overlap)
{
    const ds_merge_counts *counts = &overlap->counts;
    const bool few = 20 * counts->shared < ds_min(data->markers.n, other->markers.n);
    ds_dataset_note(data,
                    "%sMerged %s samples from %s on %s shared SNPs, of %s there and %s before. "
                    "Alleles were swapped at %s and the strand flipped at %s.",
                    few ? "Warning: little overlap; check the genome builds. " : "",
                    ds_count(other->samples.n).text, path, ds_count(counts->shared).text,
                    ds_count(other->markers.n).text, ds_count(data->markers.n).text,
                    ds_count(counts->swapped).text, ds_count(counts->flipped).text);
    ds_note_dropped_markers(data, overlap);
}

static void add_counts(ds_merge_counts *total, const ds_merge_counts *counts)
{
    total->files++;
    total->shared = counts->shared;
    total->swapped += counts->swapped;
    total->flipped += counts->flipped;
    total->ambiguous += counts->ambiguous;
    total->mismatched += counts->mismatched;
    total->repeated += counts->repeated;
}

static ds_status merge(ds_dataset *data, ds_dataset *other, const char *path, ds_overlap *overlap,
                       uint32_t *rows, ds_task *task)
{
    if (data->samples.n + other->samples.n > DS_MAX_SAMPLES)
        return ds_bad_file(task, path, "merging it gives more samples than the limit of %s",
                           ds_count(DS_MAX_SAMPLES).text);
    DS_TRY(ds_find_overlap(data, other, path, task, overlap));
    if (!adopt_record(data, other, path))
        return ds_no_memory(task, "notes");
    note_overlap(data, other, path, overlap);
    if (!keep_shared(&data->markers, overlap->partners, rows))
        return ds_no_memory(task, "markers");
    DS_TRY(stack_genotypes(data, other, overlap, rows, task));
    if (!stack_samples(data, other, path))
        return ds_no_memory(task, "samples");
    add_counts(&data->merged, &overlap->counts);
    return DS_OK;
}

ds_status ds_merge(ds_dataset *data, ds_dataset *other, const char *path, ds_task *task)
{
    ds_overlap overlap = {0};
    uint32_t *rows = ds_alloc(data->markers.n, sizeof *rows);
    const ds_status status =
        rows ? merge(data, other, path, &overlap, rows, task) : ds_no_memory(task, "markers");
    free(rows);
    free(overlap.partners);
    return status;
}
