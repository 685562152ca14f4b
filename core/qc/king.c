/* KING-robust kinship (Manichaikul et al. 2010). On large data all pairs are screened on a few
 * common markers, and only those that may be related are counted in full. */
#include "core/qc/pairs.h"

#include <math.h>

/* Up to this many calls compared, every pair is counted in full. */
static const double SCREEN_ABOVE = 2e10;
/* A pair on the boundary passes the screen 9,998 times in 10,000. */
static const double SCREEN_ERRORS = 3.5;
/* Below this the screen would pass most unrelated pairs. */
static const double SCREEN_LEAST = 0.04;
/* On few markers chance puts a fixed share of all pairs over the threshold. Among more samples than
 * this, a pair must also stand so far above 0 that fewer than one a sample does by chance. */
static const double CROWD = 5000;

static double fewer_hets(const ds_pair *pair)
{
    return (double)ds_min(pair->row_hets, pair->column_hets);
}

/* 4 IBS0 + HetHom is the sum of |g - g'| and twice IBS0. Without heterozygotes, not above -inf. */
double ds_king_kinship(const ds_pair *pair)
{
    return 0.5 - (pair->differences + 2.0 * pair->opposite) / (4 * fewer_hets(pair));
}

static ds_kin estimate(ds_pair pair)
{
    return (ds_kin){pair, ds_king_kinship(&pair), 0.4 / sqrt(fewer_hets(&pair)), false};
}

typedef struct {
    const uint32_t *rows;
    double least;
    double slack;  /* standard errors by which a pair may fall short */
    double surety; /* standard errors by which it must be above 0, if any */
    ds_kin_list *lists;
} search;

static ds_status keep_close(void *context, size_t row, size_t column, size_t n,
                            const ds_pair_row *counts, size_t slot, ds_task *task)
{
    const search *s = context;
    for (size_t j = column; j < column + n; j++) {
        const ds_pair pair = ds_pair_at(counts, row, j);
        /* Most pairs are below 0, which takes no division to see. */
        if (s->least >= 0 &&
            pair.differences + 2 * pair.opposite >= 2 * ds_min(pair.row_hets, pair.column_hets))
            continue;
        ds_kin kin = estimate(pair);
        kin.counts.row = s->rows[row];
        kin.counts.column = s->rows[j];
        if (kin.kinship + s->slack * kin.error > s->least &&
            (s->surety == 0 || kin.kinship > s->surety * kin.error))
            DS_TRY(ds_kin_add(&s->lists[slot], kin, task));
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

static ds_status count_in_full(const ds_view *view, const search *s, ds_arena *arena, ds_task *task)
{
    size_t n = 0;
    for (size_t slot = 0; slot < ds_slots(task); slot++)
        n += s->lists[slot].n;
    ds_pair *pairs = DS_NEW(arena, ds_pair, n), *next = pairs;
    if (!pairs)
        return ds_no_memory(task, "the list of relatives");
    for (ds_kin_list *list = s->lists; list < s->lists + ds_slots(task); list++)
        while (list->n > 0)
            *next++ = list->at[--list->n].counts;
    DS_TRY(ds_pairs_count(view, pairs, n, task));
    for (size_t i = 0; i < n; i++)
        if (ds_king_kinship(&pairs[i]) > s->least)
            DS_TRY(ds_kin_add(s->lists, estimate(pairs[i]), task));
    return DS_OK;
}

ds_status ds_king_pairs(const ds_view *view, const float *frequency, double least, ds_task *task,
                        ds_kin_list *lists)
{
    ds_arena arena = {0};
    search s = {.least = least, .lists = lists};
    const ds_view diploids = ds_view_diploids(view, &arena, &s.rows);
    const double n = (double)diploids.n_samples;
    const bool screened = least >= SCREEN_LEAST && view->n_markers > 2 * DS_PAIR_CHUNK &&
                          n * n / 2 * (double)view->n_markers > SCREEN_ABOVE;
    const ds_view first = screened ? screening_view(&diploids, frequency, &arena) : diploids;
    s.surety = !screened && n > CROWD && least >= SCREEN_LEAST ? sqrt(2 * log(n)) : 0;
    s.slack = screened ? SCREEN_ERRORS : 0;
    ds_status status = arena.failed ? ds_no_memory(task, "kinship")
                                    : ds_pairs_each(&first, true, keep_close, &s, task);
    if (status == DS_OK && screened)
        status = count_in_full(view, &s, &arena, task);
    ds_arena_free(&arena);
    return status;
}
