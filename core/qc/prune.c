#include "core/qc/prune.h"

#include "core/geno/genome.h"

#include <math.h>
#include <string.h>

enum { WINDOW = 50, STEP = 5 };
/* Among fewer samples, chance alone puts most unlinked markers over the threshold. */
enum { FEWEST_SAMPLES = 50 };
enum { WIDEST_GAP = 100000, NARROWEST_GAP = 1000, ENOUGH_MARKERS = 5000 };
static const double USUAL_R2 = 0.2;

ds_pruned ds_pruned_of(const ds_result *result)
{
    const ds_table markers = ds_result_table(result, "markers");
    return (ds_pruned){markers.rows, markers.cells, ds_result_number(result, "r2"),
                       ds_result_number(result, "gap")};
}

void ds_pruned_add(ds_result *out, const uint32_t *markers, size_t n_markers)
{
    ds_result_copy(out, "markers", DS_U32, n_markers, 1, markers);
}

typedef struct {
    ds_view view; /* in genome order */
    const ds_markers *markers;
    const float *frequency;
    double threshold;
    ds_reader *readers[2]; /* they take turns, so that the tile before stays valid */
    size_t n_stripes;
    uint8_t *reach;   /* how many earlier markers share a window with each */
    uint64_t *linked; /* bit i: in LD with the marker i + 1 places earlier */
    uint8_t *kept;    /* by marker of the data set */
} pruning;

static const ds_marker *marker_at(const pruning *p, size_t j)
{
    return &p->markers->at[p->view.markers[j]];
}

static void find_reach(const pruning *p)
{
    for (size_t j = 0, rank = 0; j < p->view.n_markers; j++, rank++) {
        if (j > 0 && marker_at(p, j)->chrom != marker_at(p, j - 1)->chrom)
            rank = 0;
        p->reach[j] = (uint8_t)(rank < WINDOW ? rank : WINDOW - STEP + rank % STEP);
    }
}

static ds_status link_stripe(void *context, size_t stripe, size_t slot, ds_task *task)
{
    const pruning *p = context;
    const ds_kernels *kernels = ds_kernels_best();
    const size_t start = ds_stripe_start(&p->view, stripe, p->n_stripes);
    const size_t end = ds_stripe_start(&p->view, stripe + 1, p->n_stripes);
    const ds_tile *before = start ? ds_read(p->readers[1], slot, start - DS_TILE) : NULL;
    ds_spread spreads[2 * DS_TILE] = {0}, *own = spreads + DS_TILE; /* after the tile before's */
    if (before)
        kernels->describe_markers(before, own);
    for (size_t first = start, turn = 0; first < end; first += DS_TILE, turn++) {
        DS_TRY(ds_task_progress(task, 0));
        const ds_tile *tile = ds_read(p->readers[turn % 2], slot, first);
        memcpy(spreads, own, DS_TILE * sizeof *own);
        kernels->describe_markers(tile, own);
        for (size_t row = 0; row < tile->n_markers; row++)
            p->linked[first + row] = kernels->find_linked(
                before, tile, own + row, row, p->reach[first + row], (float)p->threshold);
        before = tile;
    }
    return DS_OK;
}

static float minor_frequency(const pruning *p, uint32_t marker)
{
    return fminf(p->frequency[marker], 1 - p->frequency[marker]);
}

/* Of each linked pair that is left, the rarer marker goes, or the later of equals. */
static void drop_linked(const pruning *p)
{
    for (size_t j = 0; j < p->view.n_markers; j++) {
        const uint32_t later = p->view.markers[j];
        p->kept[later] = true;
        for (uint64_t rest = p->linked[j]; rest && p->kept[later]; rest &= rest - 1) {
            const uint32_t earlier = p->view.markers[j - 1 - (size_t)__builtin_ctzll(rest)];
            if (p->kept[earlier])
                p->kept[minor_frequency(p, earlier) < minor_frequency(p, later) - 1e-6F ? earlier
                                                                                        : later] =
                    false;
        }
    }
}

static ds_status prune_by_r2(pruning *p, ds_arena *arena, ds_task *task)
{
    p->readers[0] = ds_reader_new(&p->view, task, arena);
    p->readers[1] = ds_reader_new(&p->view, task, arena);
    p->reach = DS_NEW(arena, uint8_t, p->view.n_markers);
    p->linked = DS_NEW(arena, uint64_t, p->view.n_markers);
    p->n_stripes = ds_stripes(&p->view, 0);
    if (arena->failed)
        return ds_no_memory(task, "pruning");
    find_reach(p);
    DS_TRY(ds_parallel(task, p->n_stripes, link_stripe, p));
    drop_linked(p);
    return DS_OK;
}

/* Markers without a position are all kept. Returns the number kept. */
static size_t thin(const pruning *p, int64_t gap)
{
    size_t n_kept = 0;
    const ds_marker *last = NULL;
    for (size_t j = 0; j < p->view.n_markers; j++) {
        const ds_marker *marker = marker_at(p, j);
        const bool kept = !last || marker->chrom != last->chrom || marker->position == 0 ||
                          marker->position - last->position >= gap;
        p->kept[p->view.markers[j]] = kept;
        n_kept += kept;
        last = kept ? marker : last;
    }
    return n_kept;
}

/* Returns the gap. */
static int64_t prune_by_distance(const pruning *p, ds_task *task)
{
    int64_t gap = WIDEST_GAP;
    while (thin(p, gap) < ds_min(ENOUGH_MARKERS, p->view.n_markers / 10) && gap > NARROWEST_GAP)
        gap /= 10;
    ds_note(task, "%zu samples are too few to measure LD, so markers are thinned to one in %d kb.",
            p->view.n_samples, (int)(gap / 1000));
    return gap;
}

ds_status ds_prune(const ds_view *view, const ds_markers *markers, const float *frequency,
                   double r2, ds_task *task, ds_result *out)
{
    ds_arena arena = {0};
    pruning p = {ds_view_in_genome_order(view, markers, &arena), markers, frequency,
                 isnan(r2) ? USUAL_R2 : r2, .kept = DS_NEW(&arena, uint8_t, markers->n)};
    uint32_t *list = DS_NEW(&arena, uint32_t, view->n_markers);
    ds_status status = DS_OK;
    if (arena.failed) {
        status = ds_no_memory(task, "pruning");
    } else if (isnan(r2) && view->n_samples < FEWEST_SAMPLES) {
        ds_result_set_number(out, "gap", (double)prune_by_distance(&p, task));
    } else {
        ds_result_set_number(out, "r2", p.threshold);
        status = prune_by_r2(&p, &arena, task);
    }
    if (status == DS_OK) {
        size_t n_kept = 0;
        for (size_t j = 0; j < markers->n; j++)
            if (p.kept[j])
                list[n_kept++] = (uint32_t)j;
        ds_pruned_add(out, list, n_kept);
        if (n_kept < view->n_markers)
            ds_note(task, "Pruning keeps %s of %s markers.", ds_count(n_kept).text,
                    ds_count(view->n_markers).text);
    }
    ds_arena_free(&arena);
    return status;
}
