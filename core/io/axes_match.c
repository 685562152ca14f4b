/* Lays a saved reference over the markers of a data set. */
#include "core/io/axes_file.h"

#include "core/io/builder.h"
#include "core/io/overlap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The likelihood of a sample must stay finite. */
static const double LEAST_FREQUENCY = 1e-5;
/* So many markers that should lack the counted allele never all have it by chance. */
static const double EXPECTED_WITHOUT = 25;

static const char *copy_text(ds_arena *arena, const char *text)
{
    char *copy = DS_NEW(arena, char, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void take_summaries(const ds_axes_file *file, ds_arena *arena, ds_saved_axes *saved)
{
    const ds_axes_rows *rows = &file->rows[DS_POPULATION_ROWS];
    const size_t k = file->shape.n_axes, n_cells = rows->n_rows * rows->width;
    double *facts = DS_NEW(arena, double, k *DS_N_AXIS_FACTS);
    double *cells = DS_NEW(arena, double, n_cells + 1);
    ds_saved_population *pops = DS_NEW(arena, ds_saved_population, rows->n_rows + 1);
    if (arena->failed)
        return;
    for (size_t i = 0; i < k * DS_N_AXIS_FACTS; i++)
        facts[i % DS_N_AXIS_FACTS * k + i / DS_N_AXIS_FACTS] = file->rows[DS_AXIS_ROWS].cells[i];
    for (size_t p = 0; p < rows->n_rows; p++) {
        const double *own = memcpy(cells + p * rows->width, rows->cells + p * rows->width,
                                   rows->width * sizeof *own);
        pops[p] =
            (ds_saved_population){copy_text(arena, ds_strings_at(&file->pops, p)), (size_t)own[0],
                                  own + 1, own + 1 + k, own + 1 + k * (k + 3) / 2};
    }
    saved->facts = facts;
    saved->n_pops = rows->n_rows;
    saved->pops = pops;
}

/* Where the data count the other allele the values run backwards, so the loadings stay. */
static void take_marker(const ds_saved_axes *saved, const double *row, bool swapped, size_t j,
                        float *numbers)
{
    const size_t n_axes = saved->shape.n_axes;
    for (size_t g = 0; g < 3; g++)
        numbers[3 * j + g] = (float)(((double)(swapped ? 2 - g : g) - 2 * row[0]) * row[1]);
    for (size_t a = 0; a < n_axes; a++)
        numbers[3 * saved->n_markers + j * n_axes + a] = (float)row[2 + a];
    row += 2 + n_axes;
    numbers += ds_saved_frequencies_at(saved, 1);
    for (size_t k = 1; k <= DS_MAX_IMPORTED_K; k++) {
        if (!ds_shape_has_k(saved->shape, k))
            continue;
        for (size_t c = 0; c < k; c++)
            numbers[j * k + c] = (float)ds_clamp(swapped ? 1 - row[c] : row[c], LEAST_FREQUENCY,
                                                 1 - LEAST_FREQUENCY);
        row += k;
        numbers += saved->n_markers * k;
    }
}

static void take_markers(const ds_axes_rows *rows, const ds_partner *partners, ds_arena *arena,
                         ds_saved_axes *saved)
{
    saved->n_numbers = ds_saved_frequencies_at(saved, DS_MAX_IMPORTED_K + 1);
    uint32_t *markers = DS_NEW(arena, uint32_t, saved->n_markers);
    float *numbers = DS_NEW(arena, float, saved->n_numbers);
    for (size_t m = 0, j = 0; !arena->failed && m < rows->n_rows; m++) {
        if (!partners[m].shared)
            continue;
        markers[j] = partners[m].marker;
        take_marker(saved, rows->cells + m * rows->width, partners[m].swapped, j++, numbers);
    }
    saved->markers = markers;
    saved->numbers = numbers;
}

/* A caller writes only the sites where someone has ALT. With few samples, the absent sites are then
 * far from missing at random, and every sample would land in the wrong place. */
static bool lists_only_variants(const ds_axes_rows *rows, const ds_partner *partners,
                                const ds_dataset *data)
{
    double expected = 0, found = 0;
    if (!strstr(data->format, "VCF") && !strstr(data->format, "BCF"))
        return false;
    for (size_t m = 0; m < rows->n_rows; m++) {
        const double p = rows->cells[m * rows->width];
        const double own =
            partners[m].shared ? ds_marker_frequency(&data->geno, partners[m].marker) : NAN;
        if (!isnan(own))
            expected += pow(partners[m].swapped ? p : 1 - p, 2 * (double)data->samples.n);
        found += own == 0;
    }
    return expected > EXPECTED_WITHOUT && 50 * found < expected;
}

static void note_match(ds_dataset *data, const ds_saved_axes *saved, const ds_overlap *overlap)
{
    const ds_merge_counts *counts = &overlap->counts;
    ds_dataset_note(data,
                    "%sPlacing on %s by %s of its %s SNPs. Alleles were swapped at %s and the "
                    "strand flipped at %s.",
                    20 * saved->n_markers < saved->n_in_file
                        ? "Warning: little overlap, so places are uncertain. "
                        : "",
                    saved->name, ds_count(saved->n_markers).text, ds_count(saved->n_in_file).text,
                    ds_count(counts->swapped).text, ds_count(counts->flipped).text);
    ds_note_dropped_markers(data, overlap);
}

/* A marker without a position has its ID for a site, so data with none are matched by ID. */
static void suit_sites(ds_markers *saved, const ds_markers *own)
{
    for (size_t m = 0; m < own->n; m++)
        if (own->at[m].position)
            return;
    for (size_t m = 0; m < saved->n; m++)
        saved->at[m].position = 0;
}

static ds_status attach(const char *path, ds_dataset *data, ds_axes_file *file, ds_overlap *overlap,
                        ds_task *task)
{
    ds_arena *arena = &data->imports.arena;
    const ds_axes_rows *rows = &file->rows[DS_MARKER_ROWS];
    const char *name = ds_base_name(path);
    DS_TRY(ds_axes_file_read(path, task, file));
    suit_sites(&file->markers, &data->markers);
    const ds_marker_list list = {name, &file->markers, .frequency = rows->cells,
                                 .stride = rows->width};
    DS_TRY(ds_find_overlap_with(&list, data, ds_strings_at(&data->files, 0), task, overlap));
    if (lists_only_variants(rows, overlap->partners, data))
        return ds_bad_file(
            task, ds_strings_at(&data->files, 0),
            "it lists only sites where a sample differs from the reference genome, "
            "which would misplace every sample. Call genotypes at all the sites of %s",
            name);
    ds_saved_axes *saved = DS_NEW(arena, ds_saved_axes, 1);
    if (!saved)
        return ds_no_memory(task, "the saved reference");
    *saved = (ds_saved_axes){copy_text(arena, name), file->shape, file->n_fitted,
                             .n_markers = overlap->counts.shared, .n_in_file = rows->n_rows};
    take_summaries(file, arena, saved);
    take_markers(rows, overlap->partners, arena, saved);
    if (arena->failed || !ds_strings_add(&data->files, path, strlen(path)))
        return ds_no_memory(task, "the saved reference");
    note_match(data, saved, overlap);
    data->imports.saved = saved;
    return DS_OK;
}

ds_status ds_attach_saved_axes(const char *path, ds_dataset *data, ds_task *task)
{
    const ds_imports *imports = &data->imports;
    if (!ds_has_genotypes(data) || imports->n_runs || imports->pca.name || imports->chunks.name)
        return ds_fail(task, DS_EUSAGE,
                       "--place-on takes genotypes, and no other program's results");
    ds_axes_file file = {0};
    ds_overlap overlap = {0};
    const ds_status status = attach(path, data, &file, &overlap, task);
    free(overlap.partners);
    ds_axes_file_free(&file);
    return status;
}
