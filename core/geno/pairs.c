#include "core/geno/pairs.h"

#include <string.h>

enum { BAND_BYTES = 192 << 20, BLOCKS_AN_ITEM = 4, TILES_AN_ITEM = 4, PAIRS_AN_ITEM = 64 };

/* A block is DS_LANES samples. The panel holds a chunk of markers as strips, block by block. */
typedef struct {
    const ds_view *view;
    const ds_kernels *kernels;
    ds_reader *reader;
    size_t n_blocks, first_marker, n_strips;
    ds_strip *strips;
} panel;

static panel new_panel(const ds_view *view, const ds_task *task, ds_arena *arena)
{
    panel p = {view, ds_kernels_best(), ds_reader_new(view, task, arena),
               .n_blocks = ds_ceil_div(view->n_samples, DS_LANES)};
    p.strips =
        DS_NEW(arena, ds_strip, p.n_blocks * ds_min(DS_PAIR_CHUNK / 32, 2 * ds_view_tiles(view)));
    return p;
}

static ds_status fill_tiles(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)task;
    const panel *p = context;
    for (size_t t = item * TILES_AN_ITEM; t < ds_min((item + 1) * TILES_AN_ITEM, p->n_strips / 2);
         t++) {
        ds_read(p->reader, slot, p->first_marker + t * DS_TILE);
        const ds_tile *tile = ds_read_transposed(p->reader, slot);
        for (size_t i = 0; i < p->n_blocks * DS_LANES; i++) {
            const size_t at = i % 64 * tile->stride + i / 64, lane = i % DS_LANES;
            ds_strip *strip = p->strips + i / DS_LANES * p->n_strips + 2 * t;
            for (size_t half = 0; half < 2; half++) {
                strip[half].one[lane] = (uint32_t)(tile->one[at] >> 32 * half);
                strip[half].two[lane] = (uint32_t)(tile->two[at] >> 32 * half);
                strip[half].called[lane] = (uint32_t)(tile->called[at] >> 32 * half);
            }
        }
    }
    return DS_OK;
}

static ds_status fill_panel(panel *p, size_t first_marker, ds_task *task)
{
    const size_t n_tiles =
        ds_ceil_div(ds_min(DS_PAIR_CHUNK, p->view->n_markers - first_marker), DS_TILE);
    p->first_marker = first_marker;
    p->n_strips = 2 * n_tiles;
    ds_task_span(task, task->span_to, task->span_to);
    return ds_parallel(task, ds_ceil_div(n_tiles, TILES_AN_ITEM), fill_tiles, p);
}

static void count_two(const panel *p, size_t row, size_t column, bool all, ds_pair_row *out)
{
    p->kernels->count_pairs(p->strips + row / DS_LANES * p->n_strips,
                            p->strips + column / DS_LANES * p->n_strips, p->n_strips,
                            row % DS_LANES, all, out);
}

/* A band is the rows of as many blocks as there is room to hold the counts of. */
typedef struct {
    panel panel;
    bool all;
    ds_pair_visitor visit;
    void *context;
    size_t first_block, end_block;
    ds_pair_row *held; /* NULL if there is one chunk */
} band;

static size_t triangle(size_t n)
{
    return n * (n + 1) / 2;
}

static ds_status count_square(const band *b, size_t row_block, size_t column_block, size_t slot,
                              ds_task *task)
{
    const panel *p = &b->panel;
    const size_t row = row_block * DS_LANES, column = column_block * DS_LANES;
    ds_pair_row own[DS_LANES];
    const size_t square = triangle(row_block) + column_block - triangle(b->first_block);
    ds_pair_row *counts = b->held ? b->held + square * DS_LANES : own;
    if (p->first_marker == 0)
        memset(counts, 0, sizeof own);
    for (size_t r = 0; r < DS_LANES; r += 2)
        count_two(p, row + r, column, b->all, counts + r);
    if (p->first_marker + DS_PAIR_CHUNK < p->view->n_markers)
        return DS_OK;
    for (size_t i = ds_max(row, column + 1); i < ds_min(row + DS_LANES, p->view->n_samples); i++)
        DS_TRY(b->visit(b->context, i, column, ds_min(DS_LANES, i - column), counts + (i - row),
                        slot, task));
    return DS_OK;
}

/* The longest rows go first, so that threads finish together. */
static ds_status count_rows(void *context, size_t item, size_t slot, ds_task *task)
{
    const band *b = context;
    const size_t end = b->end_block - item * BLOCKS_AN_ITEM;
    const size_t first = end - ds_min(BLOCKS_AN_ITEM, end - b->first_block);
    for (size_t column = 0; column < end; column++)
        for (size_t row = ds_max(first, column); row < end; row++)
            DS_TRY(count_square(b, row, column, slot, task));
    return DS_OK;
}

static ds_status count_bands(band *b, size_t n_squares, ds_task *task)
{
    const size_t n_blocks = b->panel.n_blocks, n_markers = b->panel.view->n_markers;
    const double from = task->span_from, span = task->span_to - from;
    ds_task_span(task, from, from);
    for (; b->end_block < n_blocks; b->first_block = b->end_block) {
        const size_t done = triangle(b->first_block);
        while (b->end_block < n_blocks && triangle(b->end_block + 1) - done <= n_squares)
            b->end_block++;
        const double share = (double)(triangle(b->end_block) - done) / (double)triangle(n_blocks);
        for (size_t j = 0; j < n_markers; j += DS_PAIR_CHUNK) {
            DS_TRY(fill_panel(&b->panel, j, task));
            const double part = (double)ds_min(DS_PAIR_CHUNK, n_markers - j) / (double)n_markers;
            ds_task_span(task, task->span_to, task->span_to + span * share * part);
            DS_TRY(ds_parallel(task, ds_ceil_div(b->end_block - b->first_block, BLOCKS_AN_ITEM),
                               count_rows, b));
        }
    }
    return DS_OK;
}

ds_status ds_pairs_each(const ds_view *view, bool all, ds_pair_visitor visit, void *context,
                        ds_task *task)
{
    ds_arena arena = {0};
    band b = {new_panel(view, task, &arena), all, visit, context, 0, 0, NULL};
    size_t n_squares = triangle(b.panel.n_blocks);
    if (view->n_markers > DS_PAIR_CHUNK) {
        const size_t room = BAND_BYTES / (DS_LANES * sizeof(ds_pair_row));
        n_squares = ds_min(n_squares, ds_max(room, b.panel.n_blocks));
        b.held = DS_NEW(&arena, ds_pair_row, n_squares * DS_LANES);
    }
    const ds_status status =
        arena.failed ? ds_no_memory(task, "comparing samples") : count_bands(&b, n_squares, task);
    ds_arena_free(&arena);
    return status;
}

typedef struct {
    panel panel;
    const uint32_t *place; /* of each listed sample among those listed */
    ds_pair *pairs;
    size_t n_pairs;
} listing;

static ds_status count_listed(void *context, size_t item, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    const listing *list = context;
    for (size_t i = item * PAIRS_AN_ITEM; i < ds_min((item + 1) * PAIRS_AN_ITEM, list->n_pairs);
         i++) {
        ds_pair *pair = &list->pairs[i];
        const size_t row = list->place[pair->row], column = list->place[pair->column];
        ds_pair_row counts[2] = {0};
        count_two(&list->panel, row - row % 2, column, true, counts);
        const ds_pair part = ds_pair_at(&counts[row % 2], row, column);
        pair->called += part.called;
        pair->differences += part.differences;
        pair->opposite += part.opposite;
        pair->row_hets += part.row_hets;
        pair->column_hets += part.column_hets;
    }
    return DS_OK;
}

static ds_status count_list(const ds_view *view, listing *list, ds_arena *arena, ds_task *task)
{
    uint8_t *listed = DS_NEW(arena, uint8_t, view->n_samples);
    uint32_t *place = DS_NEW(arena, uint32_t, view->n_samples);
    if (arena->failed)
        return ds_no_memory(task, "comparing samples");
    for (ds_pair *pair = list->pairs; pair < list->pairs + list->n_pairs; pair++) {
        *pair = (ds_pair){.row = pair->row, .column = pair->column};
        listed[pair->row] = listed[pair->column] = 1;
    }
    const uint32_t *rows;
    const ds_view involved = ds_view_select(view, listed, 1U << 1, arena, &rows);
    list->panel = new_panel(&involved, task, arena);
    if (arena->failed)
        return ds_no_memory(task, "comparing samples");
    for (size_t i = 0; i < involved.n_samples; i++)
        place[rows[i]] = (uint32_t)i;
    list->place = place;
    for (size_t j = 0; j < view->n_markers; j += DS_PAIR_CHUNK) {
        DS_TRY(fill_panel(&list->panel, j, task));
        DS_TRY(ds_parallel(task, ds_ceil_div(list->n_pairs, PAIRS_AN_ITEM), count_listed, list));
    }
    return DS_OK;
}

ds_status ds_pairs_count(const ds_view *view, ds_pair *pairs, size_t n_pairs, ds_task *task)
{
    ds_arena arena = {0};
    listing list = {.pairs = pairs, .n_pairs = n_pairs};
    const ds_status status = n_pairs ? count_list(view, &list, &arena, task) : DS_OK;
    ds_arena_free(&arena);
    return status;
}
