#include "core/qc/kinship.h"

#include "core/qc/pairs.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PAIRS = 20000000 };

ds_kinship ds_kinship_of(const ds_result *result)
{
    const ds_table pairs = ds_result_table(result, "pairs");
    return (ds_kinship){.n_pairs = pairs.rows,
                        .pairs = pairs.cells,
                        .kinship = ds_result_table(result, "kinship").cells,
                        .ibs0 = ds_result_table(result, "ibs0").cells,
                        .error = ds_result_table(result, "error").cells,
                        .shared = ds_result_table(result, "shared").cells,
                        .ibs1 = ds_result_table(result, "ibs1").cells,
                        .from_mismatch = ds_result_table(result, "from_mismatch").cells};
}

/* Degree d starts at 2^-(d + 1.5). */
static double degree_floor(unsigned degree)
{
    return M_SQRT2 / (double)(4U << degree);
}

unsigned ds_kinship_degree(double kinship)
{
    unsigned degree = 0;
    while (degree < 4 && !(kinship > degree_floor(degree)))
        degree++;
    return degree;
}

bool ds_spans_enough_for_kinship(const ds_view *view, const ds_markers *markers, ds_arena *arena)
{
    enum { FEWEST_BLOCKS = 10 };
    const ds_view ordered = ds_view_in_genome_order(view, markers, arena);
    return ds_genome_blocks(&ordered, markers, FEWEST_BLOCKS, arena).n == FEWEST_BLOCKS;
}

ds_status ds_kin_add(ds_kin_list *list, ds_kin kin, ds_task *task)
{
    if (list->n == MOST_PAIRS)
        return ds_fail(task, DS_EUNSUPPORTED,
                       "over %s pairs of samples look related; use more markers or a higher "
                       "--min-kinship, or --no-qc to go on without kinship",
                       ds_count(list->n).text);
    if (!ds_reserve(&list->at, &list->capacity, list->n + 1, sizeof kin))
        return ds_no_memory(task, "the list of relatives");
    list->at[list->n++] = kin;
    return DS_OK;
}

static int compare_pairs(const void *left, const void *right)
{
    const ds_pair *a = &((const ds_kin *)left)->counts, *b = &((const ds_kin *)right)->counts;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void add_tables(const ds_kin *found, size_t n, ds_result *out)
{
    uint32_t *pairs = ds_result_add(out, "pairs", DS_U32, n, 2);
    double *kinship = ds_result_add(out, "kinship", DS_F64, n, 1);
    double *error = ds_result_add(out, "error", DS_F64, n, 1);
    double *ibs0 = ds_result_add(out, "ibs0", DS_F64, n, 1);
    double *ibs1 = ds_result_add(out, "ibs1", DS_F64, n, 1);
    uint32_t *shared = ds_result_add(out, "shared", DS_U32, n, 1);
    uint8_t *from_mismatch = ds_result_add(out, "from_mismatch", DS_U8, n, 1);
    for (size_t i = 0; !out->arena.failed && i < n; i++) {
        const ds_pair *counts = &found[i].counts;
        pairs[2 * i] = counts->column;
        pairs[2 * i + 1] = counts->row;
        kinship[i] = found[i].kinship;
        error[i] = found[i].error;
        ibs0[i] = (double)counts->opposite / counts->called;
        ibs1[i] = (double)(counts->differences - 2 * counts->opposite) / counts->called;
        shared[i] = counts->called;
        from_mismatch[i] = found[i].from_mismatch;
    }
}

static ds_status find_pairs(const ds_view *view, const float *frequency, double least,
                            ds_kin_list *lists, ds_task *task, ds_result *out)
{
    ds_task_span(task, 0, 0.7);
    DS_TRY(ds_king_pairs(view, frequency, least, task, lists));
    ds_task_span(task, 0.7, 1);
    DS_TRY(ds_mismatch_pairs(view, least, task, lists));
    for (ds_kin_list *list = lists + 1; list < lists + ds_slots(task); list++)
        for (size_t i = 0; i < list->n; i++)
            DS_TRY(ds_kin_add(lists, list->at[i], task));
    if (lists->n)
        qsort(lists->at, lists->n, sizeof *lists->at, compare_pairs);
    add_tables(lists->at, lists->n, out);
    return DS_OK;
}

ds_status ds_kinship_run(const ds_view *view, const float *frequency, double least, ds_task *task,
                         ds_result *out)
{
    ds_kin_list *lists = ds_alloc(ds_slots(task), sizeof *lists);
    if (!lists)
        return ds_no_memory(task, "kinship");
    const ds_status status =
        find_pairs(view, frequency, isnan(least) ? degree_floor(3) : least, lists, task, out);
    for (size_t slot = 0; slot < ds_slots(task); slot++)
        free(lists[slot].at);
    free(lists);
    return status;
}
