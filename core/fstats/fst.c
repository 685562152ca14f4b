/* With a a population's frequency from n alleles, c = a (1 - a) / (n - 1) its sampling variance and
 * v 1 where n >= 2, a pair's numerator is (a - b)^2 - c_a - c_b and its denominator a + b - 2ab.
 * Summed over a block's markers, those are products of the columns a^2 - c, a and v. */
#include "core/fstats/fst.h"

#include "core/cluster/distance.h"
#include "core/fstats/jackknife.h"
#include "core/geno/counts.h"
#include "core/geno/genome.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { MOST_BLOCKS = 2000, FEWEST_BLOCKS = 20, BLOCK_BYTES = 256 << 20, MAX_POPS = 2000 };

ds_fst ds_fst_of(const ds_result *result)
{
    const ds_table fst = ds_result_table(result, "fst");
    return (ds_fst){.n_pops = fst.rows,
                    .f2 = ds_result_table(result, "f2").cells,
                    .fst = fst.cells,
                    .se = ds_result_table(result, "se").cells,
                    .snps = ds_result_table(result, "snps").cells};
}

typedef struct {
    ds_view view;
    size_t n_pops, n_pairs;
    ds_reader *reader;
    ds_groups groups; /* each population's diploids, then its haploids */
    ds_blocks blocks;
    ds_counts *counts;          /* for each slot */
    double *columns, *products; /* for each slot */
    ds_block_sums *sums;        /* blocks x pairs */
    double *f2, *fst, *se, *snps;
} summing;

static void fill_columns(const ds_counts *counts, size_t n_pops, double *row)
{
    for (size_t p = 0; p < n_pops; p++) {
        const ds_alleles alleles = ds_alleles_of(counts[2 * p], counts[2 * p + 1]);
        const double x = alleles.counted, n = alleles.total;
        const double inverse = n >= 2 ? 1 / (n * (n - 1)) : 0;
        row[p] = x * (x - 1) * inverse;
        row[n_pops + p] = x * (n - 1) * inverse;
        row[2 * n_pops + p] = n >= 2;
    }
}

static ds_status sum_block(void *context, size_t block, size_t slot, ds_task *task)
{
    (void)task;
    const summing *job = context;
    const size_t n = job->n_pops, end = job->blocks.starts[block + 1];
    ds_counts *counts = job->counts + slot * DS_TILE * 2 * n;
    double *columns = job->columns + slot * DS_TILE * 3 * n,
           *products = job->products + slot * 6 * n * n;
    memset(products, 0, 6 * n * n * sizeof *products);
    for (size_t first = job->blocks.starts[block]; first < end; first += DS_TILE) {
        ds_tile *tile = ds_read(job->reader, slot, first);
        tile->n_markers = ds_min(tile->n_markers, end - first);
        ds_count_groups(tile, &job->groups, counts);
        for (size_t row = 0; row < tile->n_markers; row++)
            fill_columns(counts + row * 2 * n, n, columns + row * 3 * n);
        const int width = (int)n;
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, 3 * width, 2 * width,
                    (int)tile->n_markers, 1, columns, 3 * width, columns + n, 3 * width, 1,
                    products, 2 * width);
    }
    const double *square_v = products + n, *a_a = products + 2 * n * n, *a_v = a_a + n,
                 *v_v = a_v + 2 * n * n;
    for (size_t a = 1; a < n; a++) {
        for (size_t b = 0; b < a; b++) {
            const size_t ab = a * 2 * n + b, ba = b * 2 * n + a;
            job->sums[block * job->n_pairs + ds_triangle_index(a, b)] =
                (ds_block_sums){(float)(square_v[ab] + square_v[ba] - 2 * a_a[ab]),
                                (float)(a_v[ab] + a_v[ba] - 2 * a_a[ab]), (float)v_v[ab]};
        }
    }
    return DS_OK;
}

static ds_status finish_row(void *context, size_t a, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const summing *job = context;
    for (size_t b = 0; b < a; b++) {
        const ds_ratio r =
            ds_jackknife(job->sums + ds_triangle_index(a, b), job->blocks.n, job->n_pairs);
        const size_t ab = a * job->n_pops + b, ba = b * job->n_pops + a;
        job->f2[ab] = job->f2[ba] = r.count > 0 ? r.numerator / r.count : NAN;
        job->fst[ab] = job->fst[ba] = r.ratio;
        job->se[ab] = job->se[ba] = r.error;
        job->snps[ab] = job->snps[ba] = r.count;
    }
    return DS_OK;
}

static ds_status sum_all(summing *job, const ds_markers *markers, const int32_t *pop,
                         ds_arena *arena, ds_task *task)
{
    const size_t n = job->n_pops, n_samples = job->view.n_samples, slots = ds_slots(task);
    int32_t *group = DS_NEW(arena, int32_t, n_samples);
    if (arena->failed)
        return ds_no_memory(task, "Fst");
    for (size_t i = 0; i < n_samples; i++)
        group[i] = pop[i] < 0 ? -1 : 2 * pop[i] + (ds_view_ploidy(&job->view, i) == 1);
    const size_t affordable = BLOCK_BYTES / (job->n_pairs * sizeof(ds_block_sums));
    job->blocks = ds_genome_blocks(&job->view, markers,
                                   ds_min(MOST_BLOCKS, ds_max(FEWEST_BLOCKS, affordable)), arena);
    job->groups = ds_groups_new(group, n_samples, 2 * n, arena);
    job->reader = ds_reader_new(&job->view, task, arena);
    job->counts = DS_NEW(arena, ds_counts, slots * DS_TILE * 2 * n);
    job->columns = DS_NEW(arena, double, slots *DS_TILE * 3 * n);
    job->products = DS_NEW(arena, double, slots * 6 * n * n);
    job->sums = DS_NEW(arena, ds_block_sums, job->blocks.n * job->n_pairs);
    if (arena->failed)
        return ds_no_memory(task, "Fst");
    if (!job->blocks.mapped)
        ds_note(
            task,
            "Markers have no positions, so Fst errors come from %zu equal blocks in file order.",
            job->blocks.n);
    ds_task_span(task, 0, 0.9);
    DS_TRY(ds_parallel(task, job->blocks.n, sum_block, job));
    ds_task_span(task, 0.9, 1);
    return ds_parallel(task, n, finish_row, job);
}

ds_status ds_fst_run(const ds_view *view, const ds_markers *markers, const int32_t *pop,
                     size_t n_pops, ds_task *task, ds_result *out)
{
    if (n_pops < 2 || n_pops > MAX_POPS)
        return ds_fail(task, DS_EUNSUPPORTED,
                       "Fst needs 2 to %s labelled populations; there are %s",
                       ds_count(MAX_POPS).text, ds_count(n_pops).text);
    ds_arena arena = {0};
    summing job = {ds_view_in_genome_order(view, markers, &arena), n_pops,
                   .n_pairs = ds_triangle_index(n_pops, 0)};
    job.f2 = ds_result_add(out, "f2", DS_F64, n_pops, n_pops);
    job.fst = ds_result_add(out, "fst", DS_F64, n_pops, n_pops);
    job.se = ds_result_add(out, "se", DS_F64, n_pops, n_pops);
    job.snps = ds_result_add(out, "snps", DS_F64, n_pops, n_pops);
    const ds_status status =
        out->arena.failed ? ds_no_memory(task, "Fst") : sum_all(&job, markers, pop, &arena, task);
    ds_arena_free(&arena);
    return status;
}
