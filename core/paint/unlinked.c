/* A donor with g copies offers w = g (1 - mu) + (2 - g) mu of the counted allele, out of 2. With W
 * the sum of w over the D called haplotypes of the others, a recipient with g copies takes
 *
 *     g w / W + (2 - g) (2 - w) / (D - W)
 *
 * from that donor. That is linear in a group's sum of w and its number of called donors, so the
 * painting by groups is a product of the genotypes with a thin matrix. */
#include "core/paint/paint.h"

#include "core/geno/counts.h"
#include "core/geno/product.h"

#include <math.h>
#include <string.h>

enum { MAX_PAINTED_SAMPLES = 10000 };

/* The first two terms are the two parts above. The last gives what a recipient would take if
 * alleles told nothing, which measures how much of each group was there to copy from. */
typedef enum { OFFERED, PRESENT, BLIND } term;

typedef struct {
    ds_view view; /* the donors */
    const uint32_t *rows;
    double mu;
    ds_groups groups;  /* and one more, of the donors in no group */
    ds_counts *counts; /* a tile's, for each slot */
    term first_term;
    double *chunks, *blind; /* donors x (groups + 1); the last column is the sample itself */
    ds_arena arena;
} painter;

static double offer(double mu, double copies, double donors)
{
    return copies * (1 - 2 * mu) + 2 * donors * mu;
}

/* What a recipient with g copies takes for each unit of each term. */
static void find_rates(double mu, ds_counts all, size_t g, double *rates)
{
    const double haplotypes = 2.0 * all.called - 2;
    const double offered = offer(mu, (double)all.one + all.two - (double)g, all.called - 1.0);
    const double per_counted = offered > 0 ? (double)g / offered : 0;
    const double per_other = haplotypes > offered ? (double)(2 - g) / (haplotypes - offered) : 0;
    rates[OFFERED] = per_counted - per_other;
    rates[PRESENT] = 2 * per_other;
    rates[BLIND] = haplotypes > 0 ? 4 / haplotypes : 0;
}

/* A recipient's share of itself, which is in its group's sum, does not factor like the rest. It
 * takes a term of its own, with one column. */
static void fill_row(const painter *p, const ds_factors *f, size_t row, const ds_counts *counts)
{
    const size_t n_groups = p->groups.n - 1;
    const bool own = f->term == (p->first_term == BLIND ? 1U : 2U);
    const term which = p->first_term == BLIND ? BLIND : (term)f->term;
    ds_counts all = {0};
    for (size_t c = 0; c <= n_groups; c++) {
        all.called += counts[c].called;
        all.one += counts[c].one;
        all.two += counts[c].two;
        const double amount = which == OFFERED
                                  ? offer(p->mu, counts[c].one + counts[c].two, counts[c].called)
                                  : counts[c].called;
        *ds_thin_at(f->thin, row, c) = c == n_groups ? own : own ? 0 : (float)amount;
    }
    for (size_t g = 0; g < 3; g++) {
        double rates[3];
        find_rates(p->mu, all, g, rates);
        const bool summed = own && p->first_term != BLIND;
        f->values[row].of[g] =
            (float)(summed ? rates[OFFERED] * offer(p->mu, (double)g, 1) + rates[PRESENT]
                           : rates[which]);
    }
}

static void fill(void *context, const ds_factors *f)
{
    const painter *p = context;
    ds_counts *counts = p->counts + f->slot * DS_TILE * p->groups.n;
    if (f->term == 0)
        ds_count_groups(f->tile, &p->groups, counts);
    for (size_t row = 0; row < f->tile->n_markers; row++)
        fill_row(p, f, row, counts + row * p->groups.n);
}

static double watterson_mu(size_t n_samples)
{
    double harmonic = 0;
    for (size_t i = 1; i < 2 * n_samples; i++)
        harmonic += 1 / (double)i;
    return 1 / (2 * ((double)(2 * n_samples - 2) * harmonic + 1));
}

static ds_status choose_donors(painter *p, const ds_view *view, const ds_roles *roles, double mu,
                               ds_task *task)
{
    p->view = ds_view_select(view, roles->role, ~(1U << DS_DUPLICATE), &p->arena, &p->rows);
    if (p->arena.failed)
        return ds_no_memory(task, "painting");
    if (p->view.n_samples < 3)
        return ds_fail(task, DS_EUNSUPPORTED, "painting needs 3 distinct samples; there are %zu",
                       p->view.n_samples);
    p->mu = isnan(mu) ? watterson_mu(p->view.n_samples) : mu;
    return DS_OK;
}

/* `group` gives each donor a group, or `n_groups` for none. Leaves `chunks` and `blind` without the
 * recipient's share of itself. */
static ds_status paint(painter *p, const int32_t *group, size_t n_groups, ds_task *task)
{
    const size_t n = p->view.n_samples, width = n_groups + 1;
    p->groups = ds_groups_new(group, n, width, &p->arena);
    p->counts = DS_NEW(&p->arena, ds_counts, ds_slots(task) * DS_TILE * width);
    p->chunks = DS_NEW(&p->arena, double, n *width);
    p->blind = DS_NEW(&p->arena, double, n *width);
    if (p->arena.failed)
        return ds_no_memory(task, "painting");
    ds_task_span(task, 0, 0.6);
    p->first_term = OFFERED;
    DS_TRY(ds_multiply(&p->view, width, 3, fill, p, task, p->chunks));
    ds_task_span(task, 0.6, 1);
    p->first_term = BLIND;
    DS_TRY(ds_multiply(&p->view, width, 2, fill, p, task, p->blind));
    for (size_t i = 0; i < n; i++) {
        p->chunks[i * width + (size_t)group[i]] -= p->chunks[i * width + n_groups];
        p->blind[i * width + (size_t)group[i]] -= p->blind[i * width + n_groups];
    }
    return DS_OK;
}

/* Chunks for each one expected by chance, which missing calls do not bias. 1 with nothing to go on.
 */
static double enrichment(const painter *p, size_t donor, size_t group)
{
    const size_t at = donor * p->groups.n + group;
    return p->blind[at] > 1e-6 ? fmax(p->chunks[at], 0) / p->blind[at] : 1;
}

static void copy_twins(const ds_roles *roles, size_t width, double *rows)
{
    for (size_t i = 0; i < roles->n_samples; i++)
        if (roles->role[i] == DS_DUPLICATE)
            memcpy(rows + i * width, rows + (size_t)roles->relative[i] * width,
                   width * sizeof *rows);
}

static ds_status paint_samples(painter *p, const ds_roles *roles, ds_task *task, ds_result *out)
{
    const size_t n = p->view.n_samples, width = roles->n_samples;
    int32_t *group = DS_NEW(&p->arena, int32_t, n);
    double *chunks = ds_result_add(out, "chunks", DS_F64, width, width);
    if (!group || !chunks)
        return ds_no_memory(task, "painting");
    for (size_t i = 0; i < n; i++)
        group[i] = (int32_t)i;
    DS_TRY(paint(p, group, n, task));
    for (size_t i = 0; i < n; i++) {
        double total = 0;
        for (size_t j = 0; j < n; j++)
            total += p->blind[i * (n + 1) + j];
        for (size_t j = 0; j < n; j++)
            chunks[p->rows[i] * width + p->rows[j]] =
                i == j ? 0 : enrichment(p, i, j) * total / (double)(n - 1);
    }
    copy_twins(roles, width, chunks);
    return DS_OK;
}

ds_status ds_paint_samples(const ds_view *view, const ds_roles *roles, double mu, ds_task *task,
                           ds_result *out)
{
    if (view->n_samples > MAX_PAINTED_SAMPLES)
        return ds_fail(task, DS_EUNSUPPORTED,
                       "painting sample by sample is limited to %s samples; there are %s",
                       ds_count(MAX_PAINTED_SAMPLES).text, ds_count(view->n_samples).text);
    painter p = {0};
    ds_status status = choose_donors(&p, view, roles, mu, task);
    if (status == DS_OK)
        status = paint_samples(&p, roles, task, out);
    ds_arena_free(&p.arena);
    return status;
}

/* Keeps the groups with two donors or more. `sizes` gets their numbers of donors. */
static ds_donors usable_groups(painter *p, const ds_donors *donors, size_t n_samples, size_t *sizes)
{
    int32_t *number = DS_NEW(&p->arena, int32_t, donors->n_groups);
    int32_t *of = DS_NEW(&p->arena, int32_t, n_samples);
    const char **names = DS_NEW(&p->arena, const char *, donors->n_groups);
    ds_donors usable = {0, of, names, donors->from_tree};
    if (p->arena.failed)
        return usable;
    for (size_t i = 0; i < p->view.n_samples; i++)
        if (donors->of[p->rows[i]] >= 0)
            sizes[donors->of[p->rows[i]]]++;
    for (size_t g = 0; g < donors->n_groups; g++) {
        number[g] = sizes[g] < 2 ? -1 : (int32_t)usable.n_groups;
        if (sizes[g] >= 2) {
            sizes[usable.n_groups] = sizes[g];
            names[usable.n_groups++] = donors->names[g];
        }
    }
    for (size_t i = 0; i < n_samples; i++)
        of[i] = donors->of[i] < 0 ? -1 : number[donors->of[i]];
    return usable;
}

static ds_status paint_groups(painter *p, const ds_roles *roles, const ds_donors *given,
                              ds_task *task, ds_result *out)
{
    const size_t n = p->view.n_samples;
    size_t *sizes = DS_NEW(&p->arena, size_t, given->n_groups);
    int32_t *group = DS_NEW(&p->arena, int32_t, n);
    const ds_donors donors = usable_groups(p, given, roles->n_samples, sizes);
    const size_t width = donors.n_groups;
    double *chunks = DS_NEW(&p->arena, double, roles->n_samples *width);
    if (p->arena.failed)
        return ds_no_memory(task, "painting");
    if (width < 2)
        return ds_fail(task, DS_EUNSUPPORTED,
                       "painting needs two donor groups of two samples or more");
    for (size_t i = 0; i < n; i++)
        group[i] = donors.of[p->rows[i]] < 0 ? (int32_t)width : donors.of[p->rows[i]];
    DS_TRY(paint(p, group, width, task));
    for (size_t i = 0; i < n; i++) {
        double total = 0;
        for (size_t g = 0; g < width; g++)
            total += p->blind[i * (width + 1) + g];
        /* Nobody copies from themselves, so every group is counted one donor short. */
        for (size_t g = 0; total > 1e-6 && g < width; g++)
            chunks[p->rows[i] * width + g] = enrichment(p, i, g) * (double)(sizes[g] - 1);
    }
    copy_twins(roles, width, chunks);
    ds_result_set_number(out, "mu", p->mu);
    return ds_palettes_add(out, chunks, roles->n_samples, &donors, task);
}

ds_status ds_paint_groups(const ds_view *view, const ds_roles *roles, const ds_donors *donors,
                          double mu, ds_task *task, ds_result *out)
{
    painter p = {0};
    ds_status status = choose_donors(&p, view, roles, mu, task);
    if (status == DS_OK)
        status = paint_groups(&p, roles, donors, task, out);
    ds_arena_free(&p.arena);
    return status;
}
