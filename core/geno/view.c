#include "core/geno/view.h"

#include "core/base/random.h"

#include <string.h>

enum { MAX_STRIPES = 64, STRIPE_BYTES = 128 << 20 };
enum { ROWS_AHEAD = 8, PREFETCHED_WORDS = 128 };

struct ds_reader {
    ds_view view;
    const ds_kernels *kernels;
    uint64_t *keep; /* a bit for each sample of the matrix; NULL for all */
    ds_tile *tiles, *transposed;
};

ds_view ds_view_all(const ds_geno *geno)
{
    return (ds_view){.geno = geno, .n_samples = geno->n_samples, .n_markers = geno->n_markers};
}

ds_view ds_view_select(const ds_view *view, const uint8_t *kind, unsigned kinds, ds_arena *arena,
                       const uint32_t **rows)
{
    uint32_t *samples = DS_NEW(arena, uint32_t, view->n_samples);
    uint32_t *chosen = DS_NEW(arena, uint32_t, view->n_samples);
    uint8_t *ploidy = DS_NEW(arena, uint8_t, view->n_samples);
    size_t n = 0;
    for (size_t i = 0; !arena->failed && i < view->n_samples; i++) {
        if (kinds >> kind[i] & 1) {
            samples[n] = ds_view_sample(view, i);
            ploidy[n] = (uint8_t)ds_view_ploidy(view, i);
            chosen[n++] = (uint32_t)i;
        }
    }
    if (rows)
        *rows = chosen;
    ds_view selected = *view;
    selected.n_samples = n;
    selected.samples = samples;
    selected.ploidy = ploidy;
    return selected;
}

ds_view ds_view_diploids(const ds_view *view, ds_arena *arena, const uint32_t **rows)
{
    uint8_t *ploidy = DS_NEW(arena, uint8_t, view->n_samples);
    for (size_t i = 0; ploidy && i < view->n_samples; i++)
        ploidy[i] = (uint8_t)ds_view_ploidy(view, i);
    return ds_view_select(view, ploidy, 1U << 2, arena, rows);
}

ds_view ds_view_thin(const ds_view *view, size_t n_markers, ds_arena *arena)
{
    ds_view thinned = *view;
    uint32_t *markers = n_markers < view->n_markers ? DS_NEW(arena, uint32_t, n_markers) : NULL;
    if (markers) {
        for (size_t j = 0; j < n_markers; j++)
            markers[j] = ds_view_marker(view, j * view->n_markers / n_markers);
        thinned.n_markers = n_markers;
        thinned.markers = markers;
    }
    return thinned;
}

static ds_tile new_tile(const ds_view *view, bool with_phase, ds_arena *arena)
{
    ds_tile tile = {.n_samples = view->n_samples, .words = ds_ceil_div(view->n_samples, 64)};
    /* Kernels walk down a column, and rows a multiple of 256 bytes apart share few cache sets. */
    tile.stride = ds_round_up(tile.words, 8);
    tile.stride += tile.stride % 32 ? 0 : 8;
    tile.one = DS_NEW(arena, uint64_t, DS_TILE * tile.stride);
    tile.two = DS_NEW(arena, uint64_t, DS_TILE * tile.stride);
    tile.called = DS_NEW(arena, uint64_t, DS_TILE * tile.stride);
    tile.first = with_phase ? DS_NEW(arena, uint64_t, DS_TILE * tile.stride) : NULL;
    return tile;
}

ds_reader *ds_reader_new(const ds_view *view, const ds_task *task, ds_arena *arena)
{
    const bool all = view->n_samples == view->geno->n_samples;
    ds_reader *reader = DS_NEW(arena, ds_reader, 1);
    ds_tile *tiles = DS_NEW(arena, ds_tile, 2 * ds_slots(task));
    uint64_t *keep = all ? NULL : DS_NEW(arena, uint64_t, view->geno->words);
    if (arena->failed)
        return NULL;
    *reader = (ds_reader){*view, ds_kernels_best(), keep, tiles, tiles + ds_slots(task)};
    for (size_t i = 0; keep && i < view->n_samples; i++)
        keep[view->samples[i] / 64] |= (uint64_t)1 << view->samples[i] % 64;
    for (size_t slot = 0; slot < ds_slots(task); slot++) {
        reader->tiles[slot] = new_tile(view, view->with_phase, arena);
        reader->transposed[slot] = new_tile(view, false, arena);
    }
    return arena->failed ? NULL : reader;
}

/* Compares 64 random fractions at once, a binary digit a step, with the ends of the fold. */
static uint64_t fold_bits(const ds_mask *mask, uint32_t marker, size_t word)
{
    enum { DIGITS = 10 };
    ds_random random = ds_random_new(mask->seed, (uint64_t)marker << 32 | word);
    const size_t low = (mask->fold << DIGITS) / mask->n_folds;
    const size_t high = ((mask->fold + 1) << DIGITS) / mask->n_folds;
    uint64_t under_low = 0, under_high = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        const uint64_t zero = ds_random_bits(&random);
        under_low = low >> digit & 1 ? under_low | zero : under_low & zero;
        under_high = high >> digit & 1 ? under_high | zero : under_high & zero;
    }
    return (high >> DIGITS ? UINT64_MAX : under_high) & ~under_low;
}

static void apply_mask(const ds_mask *mask, uint32_t marker, size_t row, ds_tile *tile)
{
    for (size_t w = 0, at = row * tile->stride; w < tile->words; w++, at++) {
        const uint64_t fold = fold_bits(mask, marker, w), shown = mask->held_out ? fold : ~fold;
        tile->one[at] &= shown;
        tile->two[at] &= shown;
        tile->called[at] &= shown;
    }
}

static void read_phase(const ds_reader *reader, uint32_t marker, size_t row, ds_tile *tile)
{
    const ds_geno *geno = reader->view.geno;
    const size_t at = row * tile->stride;
    const uint64_t *phase = ds_geno_phase(geno, marker);
    uint64_t *first = tile->first + at;
    if (reader->keep) {
        reader->kernels->select_bits(phase, phase, reader->keep, geno->words, first, first);
        phase = first;
    }
    for (size_t w = 0; w < tile->words; w++)
        first[w] = tile->two[at + w] | (tile->one[at + w] & phase[w]);
}

static void read_row(const ds_reader *reader, uint32_t marker, size_t row, ds_tile *tile)
{
    const ds_view *view = &reader->view;
    const uint64_t *one = ds_geno_row(view->geno, marker), *two = one + view->geno->words;
    if (reader->keep) {
        const size_t at = row * tile->stride;
        reader->kernels->select_bits(one, two, reader->keep, view->geno->words, tile->one + at,
                                     tile->two + at);
        one = tile->one + at;
        two = tile->two + at;
    }
    reader->kernels->fill_row(one, two, row, tile);
    if (view->mask.n_folds)
        apply_mask(&view->mask, marker, row, tile);
    if (tile->first)
        read_phase(reader, marker, row, tile);
}

/* Short rows end before the processor has noticed that they are read in order. */
static void prefetch_row(const ds_geno *geno, size_t marker)
{
    for (size_t w = 0; w < ds_min(2 * geno->words, PREFETCHED_WORDS); w += 8)
        __builtin_prefetch(ds_geno_row(geno, marker) + w);
}

ds_tile *ds_read(ds_reader *reader, size_t slot, size_t first)
{
    const ds_view *view = &reader->view;
    ds_tile *tile = &reader->tiles[slot];
    const size_t n = first < view->n_markers ? ds_min(DS_TILE, view->n_markers - first) : 0;
    for (size_t row = 0; row < n; row++) {
        if (first + row + ROWS_AHEAD < view->n_markers)
            prefetch_row(view->geno, ds_view_marker(view, first + row + ROWS_AHEAD));
        read_row(reader, ds_view_marker(view, first + row), row, tile);
    }
    uint64_t *const planes[] = {tile->one, tile->two, tile->called, tile->first};
    for (size_t i = 0; n < DS_TILE && i < DS_COUNT(planes) && planes[i]; i++)
        memset(planes[i] + n * tile->stride, 0, (DS_TILE - n) * tile->stride * sizeof(uint64_t));
    tile->n_markers = n;
    return tile;
}

const ds_tile *ds_read_transposed(ds_reader *reader, size_t slot)
{
    const ds_tile *tile = &reader->tiles[slot];
    ds_tile *transposed = &reader->transposed[slot];
    transposed->n_markers = tile->n_markers;
    reader->kernels->transpose(tile->one, tile->stride, transposed->one);
    reader->kernels->transpose(tile->two, tile->stride, transposed->two);
    reader->kernels->transpose(tile->called, tile->stride, transposed->called);
    return transposed;
}

size_t ds_stripes(const ds_view *view, size_t bytes_each)
{
    const size_t affordable = ds_max(2, STRIPE_BYTES / ds_max(bytes_each, 1));
    const size_t most = ds_min(ds_min(MAX_STRIPES, affordable), ds_view_tiles(view) / 4);
    size_t n = 1; /* a power of two shares out evenly over the usual numbers of cores */
    while (2 * n <= most)
        n *= 2;
    return n;
}
