#include "core/qc/kinship.h"

#include "core/geno/pairs.h"

#include <math.h>
#include <stdlib.h>

/* Up to this many calls compared, every pair is counted in full. */
static const double SCREEN_ABOVE = 2e10;
/* A pair on the boundary of the third degree passes the screen 9,998 times in 10,000. */
static const double SCREEN_ERRORS = 3.5;

ds_kinship ds_kinship_of(const ds_result *result)
{
    const ds_table pairs = ds_result_table(result, "pairs");
    return (ds_kinship){.n_pairs = pairs.rows,
                        .pairs = pairs.cells,
                        .kinship = ds_result_table(result, "kinship").cells,
                        .ibs0 = ds_result_table(result, "ibs0").cells,
                        .error = ds_result_table(result, "error").cells};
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

static double fewer_hets(const ds_pair *pair)
{
    return (double)ds_min(pair->row_hets, pair->column_hets);
}

/* 4 IBS0 + HetHom is the sum of |g - g'| and twice IBS0. Without heterozygotes, not above -inf. */
static double kinship_of(const ds_pair *pair)
{
    return 0.5 - (pair->differences + 2.0 * pair->opposite) / (4 * fewer_hets(pair));
}

static double error_of(const ds_pair *pair)
{
    return 0.4 / sqrt(fewer_hets(pair));
}

typedef struct {
    size_t n, capacity;
    ds_pair *at;
} pair_list;

typedef struct {
    double slack;     /* standard errors by which a pair may fall short */
    pair_list *lists; /* by slot */
} search;

static ds_status keep_close(void *context, size_t row, size_t column, size_t n,
                            const ds_pair_row *counts, size_t slot, ds_task *task)
{
    const search *s = context;
    pair_list *list = &s->lists[slot];
    for (size_t j = column; j < column + n; j++) {
        const ds_pair pair = ds_pair_at(counts, row, j);
        /* Most pairs are well below 0, which takes no division to see. */
        if (pair.differences + 2 * pair.opposite >= 2 * ds_min(pair.row_hets, pair.column_hets) ||
            kinship_of(&pair) + s->slack * error_of(&pair) <= degree_floor(3))
            continue;
        if (!ds_reserve(&list->at, &list->capacity, list->n + 1, sizeof pair))
            return ds_no_memory(task, "the list of relatives");
        list->at[list->n++] = pair;
    }
    return DS_OK;
}

/* From each stretch of the view, the marker with the most heterozygotes to be expected. */
static ds_view screening_view(const ds_view *view, const float *frequency, ds_arena *arena)
{
    uint32_t *markers = DS_NEW(arena, uint32_t, DS_PAIR_CHUNK);
    for (size_t s = 0; markers && s < DS_PAIR_CHUNK; s++) {
        size_t j = s * view->n_markers / DS_PAIR_CHUNK;
        markers[s] = ds_view_marker(view, j);
        for (; j < (s + 1) * view->n_markers / DS_PAIR_CHUNK; j++) {
            const uint32_t marker = ds_view_marker(view, j);
            if (!(fabsf(frequency[markers[s]] - 0.5F) <= fabsf(frequency[marker] - 0.5F)) &&
                !isnan(frequency[marker]))
                markers[s] = marker;
        }
    }
    ds_view screen = *view;
    screen.markers = markers;
    screen.n_markers = DS_PAIR_CHUNK;
    return screen;
}

static int compare_pairs(const void *left, const void *right)
{
    const ds_pair *a = left, *b = right;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void add_tables(ds_pair *found, size_t n_found, const uint32_t *rows, ds_result *out)
{
    size_t n = 0;
    for (size_t i = 0; i < n_found; i++)
        if (ds_kinship_degree(kinship_of(&found[i])) <= 3)
            found[n++] = found[i];
    uint32_t *pairs = ds_result_add(out, "pairs", DS_U32, n, 2);
    double *kinship = ds_result_add(out, "kinship", DS_F64, n, 1);
    double *ibs0 = ds_result_add(out, "ibs0", DS_F64, n, 1);
    double *error = ds_result_add(out, "error", DS_F64, n, 1);
    for (size_t i = 0; !out->arena.failed && i < n; i++) {
        pairs[2 * i] = rows[found[i].column];
        pairs[2 * i + 1] = rows[found[i].row];
        kinship[i] = kinship_of(&found[i]);
        ibs0[i] = (double)found[i].opposite / found[i].called;
        error[i] = error_of(&found[i]);
    }
}

static ds_status find_pairs(const ds_view *view, const float *frequency, pair_list *lists,
                            ds_arena *arena, ds_task *task, ds_result *out)
{
    const uint32_t *rows;
    uint8_t *ploidy = DS_NEW(arena, uint8_t, view->n_samples);
    for (size_t i = 0; ploidy && i < view->n_samples; i++)
        ploidy[i] = (uint8_t)ds_view_ploidy(view, i);
    const ds_view diploids = ds_view_select(view, ploidy, 1U << 2, arena, &rows);
    const double n = (double)diploids.n_samples;
    const bool screened =
        view->n_markers > 2 * DS_PAIR_CHUNK && n * n / 2 * (double)view->n_markers > SCREEN_ABOVE;
    const ds_view first = screened ? screening_view(&diploids, frequency, arena) : diploids;
    if (arena->failed)
        return ds_no_memory(task, "kinship");
    search s = {screened ? SCREEN_ERRORS : 0, lists};
    DS_TRY(ds_pairs_each(&first, true, keep_close, &s, task));

    size_t n_found = 0;
    for (size_t slot = 0; slot < ds_slots(task); slot++)
        n_found += lists[slot].n;
    ds_pair *found = DS_NEW(arena, ds_pair, n_found), *next = found;
    if (!found)
        return ds_no_memory(task, "the list of relatives");
    for (size_t slot = 0; slot < ds_slots(task); slot++)
        for (size_t i = 0; i < lists[slot].n; i++)
            *next++ = lists[slot].at[i];
    qsort(found, n_found, sizeof *found, compare_pairs);
    if (screened)
        DS_TRY(ds_pairs_count(&diploids, found, n_found, task));
    add_tables(found, n_found, rows, out);
    return DS_OK;
}

ds_status ds_kinship_run(const ds_view *view, const float *frequency, ds_task *task, ds_result *out)
{
    ds_arena arena = {0};
    pair_list *lists = DS_NEW(&arena, pair_list, ds_slots(task));
    if (!lists)
        return ds_no_memory(task, "kinship");
    const ds_status status = find_pairs(view, frequency, lists, &arena, task, out);
    for (size_t slot = 0; slot < ds_slots(task); slot++)
        free(lists[slot].at);
    ds_arena_free(&arena);
    return status;
}
