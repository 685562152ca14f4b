#include "core/qc/hardy.h"

#include "core/geno/counts.h"
#include "core/geno/product.h"

#include <math.h>

/* Chances of other numbers of heterozygotes, relative to that of the number seen. */
typedef struct {
    double all, no_likelier;
} tail;

/* Walks two heterozygotes at a time, up or down, until the rest can add nothing. */
static tail walk(ds_counts counts, bool up)
{
    static const double TIE = 1 + 1e-9, NEGLIGIBLE = 1e-17;
    double hets = counts.one - counts.two, first = counts.two, second = counts.called - counts.one;
    tail sum = {0};
    for (double chance = 1; chance > NEGLIGIBLE && isfinite(sum.all);) {
        chance *= up ? 4 * first * second / ((hets + 1) * (hets + 2))
                     : hets * (hets - 1) / (4 * (first + 1) * (second + 1));
        hets += up ? 2 : -2;
        first += up ? -1 : 1;
        second += up ? -1 : 1;
        sum.all += chance;
        sum.no_likelier += chance <= TIE ? chance : 0;
    }
    return sum;
}

double ds_hardy_p(ds_counts counts)
{
    const tail up = walk(counts, true), down = walk(counts, false);
    return counts.called ? (1 + up.no_likelier + down.no_likelier) / (1 + up.all + down.all) : NAN;
}

double ds_hardy_excess_p(ds_counts counts)
{
    const tail up = walk(counts, true), down = walk(counts, false);
    return isfinite(up.all) ? (1 + up.all) / (1 + up.all + down.all) : 1;
}

ds_hardy ds_hardy_of(const ds_result *result)
{
    const ds_table p = ds_result_table(result, "p"),
                   inbreeding = ds_result_table(result, "inbreeding");
    return (ds_hardy){inbreeding.rows, p.rows, p.cells,
                      ds_result_table(result, "marker_heterozygosity").cells, inbreeding.cells};
}

enum { MARKERS_AN_ITEM = 1024 };

typedef struct {
    const ds_qc *qc;
    ds_counts *counts;
    double *p;
    float *heterozygosity;
} testing;

static ds_status test_markers(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const testing *t = context;
    for (size_t j = item * MARKERS_AN_ITEM;
         j < ds_min((item + 1) * MARKERS_AN_ITEM, t->qc->n_markers); j++) {
        t->p[j] = ds_hardy_p(t->counts[j]);
        t->heterozygosity[j] =
            (float)(t->counts[j].one - t->counts[j].two) / (float)t->counts[j].called;
    }
    return DS_OK;
}

static void fill_expected(void *context, const ds_factors *f)
{
    const ds_qc *qc = context;
    for (size_t row = 0; row < f->tile->n_markers; row++) {
        const float p = qc->frequency[qc->passed[f->first + row]];
        f->values[row] = (ds_values){{1, 1, 1}};
        *ds_thin_at(f->thin, row, 0) = isnan(p) ? 0 : 2 * p * (1 - p);
    }
}

static ds_status find_inbreeding(const ds_view *view, const ds_qc *qc, ds_counts *counts,
                                 ds_task *task, double *inbreeding)
{
    ds_view passed = *view;
    passed.n_markers = qc->n_passed;
    passed.markers = qc->passed;
    ds_task_span(task, 0.5, 0.6);
    DS_TRY(ds_count_samples(&passed, task, counts));
    ds_task_span(task, 0.6, 1);
    DS_TRY(ds_multiply(&passed, 1, 1, fill_expected, (void *)qc, task, inbreeding));
    for (size_t i = 0; i < view->n_samples; i++)
        inbreeding[i] = ds_view_ploidy(view, i) == 2 && inbreeding[i] > 0
                            ? 1 - (counts[i].one - counts[i].two) / inbreeding[i]
                            : NAN;
    return DS_OK;
}

ds_status ds_hardy_run(const ds_view *view, const ds_qc *qc, const ds_roles *roles, ds_task *task,
                       ds_result *out)
{
    const size_t n = view->n_samples, m = view->n_markers;
    ds_arena arena = {0};
    int32_t *group = DS_NEW(&arena, int32_t, n);
    testing t = {qc, .counts = DS_NEW(&arena, ds_counts, m + n)};
    t.p = ds_result_add(out, "p", DS_F64, m, 1);
    t.heterozygosity = ds_result_add(out, "marker_heterozygosity", DS_F32, m, 1);
    double *inbreeding = ds_result_add(out, "inbreeding", DS_F64, n, 1);
    ds_status status =
        arena.failed || out->arena.failed ? ds_no_memory(task, "Hardy-Weinberg tests") : DS_OK;
    for (size_t i = 0; status == DS_OK && i < n; i++)
        group[i] = roles->role[i] == DS_FITTED && ds_view_ploidy(view, i) == 2 ? 0 : -1;
    ds_task_span(task, 0, 0.1);
    if (status == DS_OK)
        status = ds_count_markers(view, group, 1, task, t.counts);
    ds_task_span(task, 0.1, 0.5);
    if (status == DS_OK)
        status = ds_parallel(task, ds_ceil_div(m, MARKERS_AN_ITEM), test_markers, &t);
    if (status == DS_OK)
        status = find_inbreeding(view, qc, t.counts + m, task, inbreeding);
    ds_arena_free(&arena);
    return status;
}
