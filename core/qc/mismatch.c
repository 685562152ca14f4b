/* One random allele from each of two samples differs at the rate m (1 - kinship), where m is the
 * rate for unrelated samples of their ancestry. A diploid's heterozygosity measures m. For two
 * haploids it has to come from their neighbours: a median over everyone would make relatives of any
 * population that differs from the rest. */
#include "core/qc/pairs.h"

#include <math.h>
#include <string.h>

/* The baseline is a sample's fifth nearest neighbour, so it can have four relatives. */
enum { NEIGHBOURS = 9, FEWEST_NEIGHBOURS = 2, FEWEST_MARKERS = 16384 };
/* Calls compared; markers are thinned beyond it. */
static const double MOST_WORK = 2e12;
/* A pair is reported if it stands this many errors above 0, and if an error is under this. */
static const double WORST_ERROR = 0.08;

typedef struct {
    ds_pair counts;
    double rate, bound; /* the bound keeps pairs with little overlap from being near by luck */
} neighbour;

typedef struct {
    size_t n;
    neighbour at[NEIGHBOURS]; /* nearest first */
} circle;

typedef struct {
    const ds_view *view;
    double least;
    uint32_t *place; /* of each haploid among the haploids */
    size_t n_haploids;
    circle *circles; /* slots x haploids */
    ds_kin_list *lists;
} search;

static double mismatch_rate(const ds_pair *pair)
{
    return pair->differences / (2.0 * pair->called); /* at least one sample has no heterozygote */
}

static bool is_nearer(const neighbour *a, const neighbour *b)
{
    return a->bound < b->bound || (a->bound == b->bound && a->counts.row + a->counts.column <
                                                               b->counts.row + b->counts.column);
}

static void offer(circle *c, const neighbour *candidate)
{
    size_t at = c->n;
    while (at > 0 && is_nearer(candidate, &c->at[at - 1]))
        at--;
    if (at == NEIGHBOURS)
        return;
    c->n = ds_min(c->n + 1, NEIGHBOURS);
    memmove(c->at + at + 1, c->at + at, (c->n - 1 - at) * sizeof *candidate);
    c->at[at] = *candidate;
}

/* `baseline_calls` is how many calls the baseline was measured on. */
static ds_status judge(const search *s, const ds_pair *pair, double baseline, double baseline_calls,
                       ds_kin_list *list, ds_task *task)
{
    const double error =
        sqrt((1 - baseline) / baseline * (1.0 / pair->called + 1 / baseline_calls));
    const ds_kin kin = {*pair, 1 - mismatch_rate(pair) / baseline, error, true};
    const bool supported =
        error < WORST_ERROR && (kin.kinship > DS_SUPPORT_ERRORS * error || s->least <= 0);
    return supported && kin.kinship > s->least ? ds_kin_add(list, kin, task) : DS_OK;
}

static ds_status visit(void *context, size_t row, size_t column, size_t n,
                       const ds_pair_row *counts, size_t slot, ds_task *task)
{
    const search *s = context;
    for (size_t j = column; j < column + n; j++) {
        const ds_pair pair = ds_pair_at(counts, row, j);
        const unsigned alleles = ds_view_ploidy(s->view, row) + ds_view_ploidy(s->view, j);
        if (alleles == 4 || pair.called == 0)
            continue;
        if (alleles == 3)
            DS_TRY(judge(s, &pair, (double)(pair.row_hets + pair.column_hets) / pair.called,
                         pair.called, &s->lists[slot], task));
        const double rate = mismatch_rate(&pair);
        const neighbour candidate = {pair, rate,
                                     rate + 3 * sqrt((rate + 1.0 / pair.called) / pair.called)};
        if (ds_view_ploidy(s->view, row) == 1)
            offer(&s->circles[slot * s->n_haploids + s->place[row]], &candidate);
        if (ds_view_ploidy(s->view, j) == 1)
            offer(&s->circles[slot * s->n_haploids + s->place[j]], &candidate);
    }
    return DS_OK;
}

static const neighbour *baseline_of(const circle *c)
{
    return c->n >= FEWEST_NEIGHBOURS ? &c->at[c->n / 2] : NULL;
}

static bool has_neighbour(const circle *c, const ds_pair *pair)
{
    for (const neighbour *other = c->at; other < c->at + c->n; other++)
        if (other->counts.row == pair->row && other->counts.column == pair->column)
            return true;
    return false;
}

/* The lower of the two baselines, as KING takes the lower heterozygosity. */
static ds_status judge_circle(const search *s, size_t sample, ds_task *task)
{
    const circle *own = &s->circles[s->place[sample]];
    for (const neighbour *near = own->at; near < own->at + own->n; near++) {
        const size_t other = near->counts.row + near->counts.column - sample;
        if (ds_view_ploidy(s->view, other) == 2)
            continue;
        const circle *theirs = &s->circles[s->place[other]];
        const neighbour *a = baseline_of(own), *b = baseline_of(theirs);
        if (!a || !b || (other < sample && has_neighbour(theirs, &near->counts)))
            continue;
        const neighbour *baseline = a->rate < b->rate ? a : b;
        DS_TRY(judge(s, &near->counts, baseline->rate, baseline->counts.called, s->lists, task));
    }
    return DS_OK;
}

static ds_status run(search *s, ds_arena *arena, ds_task *task)
{
    const size_t n = s->view->n_samples;
    for (size_t i = 0; i < n; i++)
        if (ds_view_ploidy(s->view, i) == 1)
            s->place[i] = (uint32_t)s->n_haploids++;
    if (s->n_haploids == 0)
        return DS_OK;
    const ds_view thinned = ds_view_thin(
        s->view, ds_max(FEWEST_MARKERS, (size_t)(2 * MOST_WORK / (double)(n * n))), arena);
    s->circles = DS_NEW(arena, circle, ds_slots(task) * s->n_haploids);
    if (arena->failed)
        return ds_no_memory(task, "kinship");
    DS_TRY(ds_pairs_each(&thinned, true, visit, s, task));
    for (size_t at = s->n_haploids; at < ds_slots(task) * s->n_haploids; at++)
        for (size_t i = 0; i < s->circles[at].n; i++)
            offer(&s->circles[at % s->n_haploids], &s->circles[at].at[i]);
    for (size_t i = 0; i < n; i++)
        if (ds_view_ploidy(s->view, i) == 1)
            DS_TRY(judge_circle(s, i, task));
    return DS_OK;
}

ds_status ds_mismatch_pairs(const ds_view *view, double least, ds_task *task, ds_kin_list *lists)
{
    ds_arena arena = {0};
    search s = {view, least, DS_NEW(&arena, uint32_t, view->n_samples), .lists = lists};
    const ds_status status = arena.failed ? ds_no_memory(task, "kinship") : run(&s, &arena, task);
    ds_arena_free(&arena);
    return status;
}
