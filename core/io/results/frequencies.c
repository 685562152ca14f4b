/* A .P file names neither its markers nor its alleles, so it is checked against the genotypes. */
#include "core/geno/counts.h"
#include "core/io/results/results.h"

#include <math.h>

enum { MOST_COMPARED = 8192 };
/* A fit's mean frequency is off the observed one at hardly any marker. */
static const double MOST_ASTRAY = 0.02;

typedef struct {
    double squares;
    size_t n_astray;
} misfit;

static void add_misfit(misfit *sum, double gap, double n_alleles)
{
    sum->squares += gap * gap;
    sum->n_astray += fabs(gap) > 0.1 + 1 / sqrt(n_alleles);
}

/* Fills `misfits` for `p` as it is and for 1 - p. */
static ds_status compare(const ds_dataset *data, const ds_imported_run *run, const float *p,
                         ds_arena *arena, ds_task *task, misfit misfits[2], size_t *n_compared)
{
    const size_t k = run->k;
    const ds_view all = ds_view_all(&data->geno), view = ds_view_thin(&all, MOST_COMPARED, arena);
    ds_counts *counts = DS_NEW(arena, ds_counts, view.n_markers);
    int32_t *group = DS_NEW(arena, int32_t, view.n_samples);
    double mean[DS_MAX_IMPORTED_K] = {0}, n_placed = 0;
    if (arena->failed)
        return ds_no_memory(task, "results");
    for (size_t i = 0; i < view.n_samples; i++) {
        group[i] = isnan(run->q[i * k]) ? -1 : 0;
        n_placed += group[i] == 0;
        for (size_t c = 0; group[i] == 0 && c < k; c++)
            mean[c] += run->q[i * k + c];
    }
    DS_TRY(ds_count_markers(&view, group, 1, task, counts));
    for (size_t j = 0; j < view.n_markers; j++) {
        const ds_alleles alleles = ds_alleles_of(counts[j], (ds_counts){0});
        double expected = 0;
        for (size_t c = 0; c < k; c++)
            expected += mean[c] / n_placed * p[ds_view_marker(&view, j) * k + c];
        if (alleles.total == 0 || isnan(expected))
            continue;
        add_misfit(&misfits[0], expected - alleles.counted / alleles.total, alleles.total);
        add_misfit(&misfits[1], 1 - expected - alleles.counted / alleles.total, alleles.total);
        ++*n_compared;
    }
    return DS_OK;
}

ds_status ds_results_attach_p(const ds_results_file *file, bool all_samples, ds_dataset *data,
                              ds_imported_run *run, ds_task *task)
{
    const ds_markers *markers = &data->markers;
    const size_t k = run->k;
    if (file->n_cols != k)
        return ds_bad_line(task, file->path, file->lines[0],
                           "it has %zu columns, but its .Q has %zu", file->n_cols, k);
    if (file->n_rows != markers->n && file->n_rows != markers->n_records)
        return ds_bad_line(task, file->path, file->lines[ds_min(file->n_rows - 1, markers->n)],
                           "it has %zu rows for %zu markers. Open it with the genotypes that it "
                           "was fitted to, or leave it out",
                           file->n_rows, markers->n);
    float *p = DS_NEW(&data->imports.arena, float, markers->n *k);
    if (!p)
        return ds_no_memory(task, "results");
    for (size_t j = 0; j < markers->n; j++)
        for (size_t c = 0, row = file->n_rows == markers->n ? j : markers->at[j].record; c < k; c++)
            p[j * k + c] = (float)file->cells[row * k + c];

    ds_arena arena = {0};
    misfit misfits[2] = {{0}};
    size_t n_compared = 0;
    const ds_status status = compare(data, run, p, &arena, task, misfits, &n_compared);
    ds_arena_free(&arena);
    DS_TRY(status);
    const bool flipped = misfits[1].squares < misfits[0].squares;
    if (all_samples && (double)misfits[flipped].n_astray > MOST_ASTRAY * (double)n_compared)
        return ds_bad_file(task, file->path,
                           "its frequencies are far from the genotypes' at %zu of %zu markers "
                           "compared, for either allele. Were the markers or alleles reordered?",
                           misfits[flipped].n_astray, n_compared);
    for (size_t i = 0; flipped && i < markers->n * k; i++)
        p[i] = 1 - p[i];
    run->p = p;
    return DS_OK;
}
