#include "core/qc/relations.h"

#include "core/base/random.h"
#include "core/base/sets.h"
#include "core/base/sort.h"
#include "core/geno/counts.h"
#include "core/qc/pairs.h"

#include <math.h>

/* The background is the pairs of this many samples, so its cost does not grow with the data. */
enum { BACKGROUND_SAMPLES = 64 };

ds_relations ds_relations_of(const ds_result *result)
{
    const ds_table background = ds_result_table(result, "background");
    return (ds_relations){.ibd = ds_result_table(result, "ibd").cells,
                          .relation = ds_result_table(result, "relation").cells,
                          .n_families = (size_t)ds_result_number(result, "n_families"),
                          .family = ds_result_table(result, "family").cells,
                          .n_background = background.rows,
                          .background = background.cells};
}

const char *ds_relation_name(ds_relation relation)
{
    static const char *const names[] = {"duplicate",     "parent-child", "siblings", "first degree",
                                        "second degree", "third degree", "unrelated"};
    return names[relation];
}

/* ibs[i][z]: the chance of sharing i alleles by state given z by descent (Purcell et al. 2007). */
typedef struct {
    double ibs[3][3];
} expectation;

/* The chance of drawing these numbers of each allele, in one order, without replacement. */
static double draw(ds_alleles alleles, int n_counted, int n_other)
{
    double chance = 1;
    for (int i = 0; i < n_counted + n_other; i++)
        chance *= (i < n_counted ? alleles.counted - i
                                 : alleles.total - alleles.counted - (i - n_counted)) /
                  (alleles.total - i);
    return chance;
}

static expectation expect(const ds_counts *counts, size_t n_markers)
{
    double none = 0, one = 0, one_given_one = 0, n = 0;
    for (size_t j = 0; j < n_markers; j++) {
        const ds_alleles a = ds_alleles_of(counts[j], (ds_counts){0});
        if (a.total <= 3 || a.counted == 0 || a.counted == a.total)
            continue;
        none += 2 * draw(a, 2, 2);
        one += 4 * (draw(a, 3, 1) + draw(a, 1, 3));
        one_given_one += 2 * (draw(a, 2, 1) + draw(a, 1, 2));
        n++;
    }
    return (expectation){{{none / n},
                          {one / n, one_given_one / n},
                          {1 - (none + one) / n, 1 - one_given_one / n, 1}}};
}

static void estimate_ibd(const expectation *e, double ibs0, double ibs1, double *z)
{
    z[0] = ibs0 / e->ibs[0][0];
    z[1] = (ibs1 - z[0] * e->ibs[1][0]) / e->ibs[1][1];
    z[2] = 1 - ibs0 - ibs1 - z[0] * e->ibs[2][0] - z[1] * e->ibs[2][1];
    for (size_t i = 0; i < 3; i++)
        if (z[i] > 1)
            z[i] = 1, z[(i + 1) % 3] = z[(i + 2) % 3] = 0;
    const double total = fmax(z[0], 0) + fmax(z[1], 0) + fmax(z[2], 0);
    for (size_t i = 0; i < 3; i++)
        z[i] = fmax(z[i], 0) / total;
}

/* A parent and child are never opposite homozygotes; siblings are a quarter as often as strangers.
 */
static ds_relation relation_of(double kinship, double share_unshared)
{
    static const ds_relation by_degree[] = {DS_SAME, DS_FIRST_DEGREE, DS_SECOND_DEGREE,
                                            DS_THIRD_DEGREE, DS_UNRELATED};
    const ds_relation relation = by_degree[ds_kinship_degree(kinship)];
    if (relation != DS_FIRST_DEGREE || isnan(share_unshared))
        return relation;
    return share_unshared < 0.08 ? DS_PARENT_CHILD : DS_SIBLINGS;
}

static ds_status add_ibd(const ds_view *diploids, const ds_kinship *kinship, ds_arena *arena,
                         ds_task *task, ds_result *out)
{
    ds_counts *counts = DS_NEW(arena, ds_counts, diploids->n_markers);
    double *ibd = ds_result_add(out, "ibd", DS_F64, kinship->n_pairs, 3);
    uint8_t *relation = ds_result_add(out, "relation", DS_U8, kinship->n_pairs, 1);
    if (!counts || !ibd || !relation)
        return ds_no_memory(task, "identity by descent");
    if (kinship->n_pairs && diploids->n_samples)
        DS_TRY(ds_count_markers(diploids, NULL, 1, task, counts));
    const expectation e = expect(counts, diploids->n_markers);
    for (size_t p = 0; p < kinship->n_pairs; p++, ibd += 3) {
        ibd[0] = ibd[1] = ibd[2] = NAN;
        if (!kinship->from_mismatch[p])
            estimate_ibd(&e, kinship->ibs0[p], kinship->ibs1[p], ibd);
        relation[p] = (uint8_t)relation_of(kinship->kinship[p], ibd[0]);
    }
    return DS_OK;
}

static void add_families(size_t n, const ds_kinship *kinship, ds_arena *arena, ds_result *out)
{
    uint32_t *link = DS_NEW(arena, uint32_t, n), *order = DS_NEW(arena, uint32_t, n);
    double *minus_size = DS_NEW(arena, double, n);
    int32_t *family = ds_result_add(out, "family", DS_I32, n, 1), n_families = 0;
    if (arena->failed || !family)
        return;
    for (uint32_t i = 0; i < n; i++)
        link[i] = i;
    for (size_t p = 0; p < kinship->n_pairs; p++)
        if (ds_kinship_is_sure(kinship, p, 2))
            link[ds_find_root(link, kinship->pairs[2 * p + 1])] =
                ds_find_root(link, kinship->pairs[2 * p]);
    for (uint32_t i = 0; i < n; i++)
        minus_size[ds_find_root(link, i)]--;
    ds_order(order, n, minus_size);
    for (size_t i = 0; i < n; i++)
        family[order[i]] = minus_size[order[i]] < -1 ? n_families++ : -1;
    for (uint32_t i = 0; i < n; i++)
        family[i] = family[ds_find_root(link, i)];
    ds_result_set_number(out, "n_families", n_families);
}

static ds_status note_background(void *points, size_t row, size_t column, size_t n,
                                 const ds_pair_row *counts, size_t slot, ds_task *task)
{
    (void)slot, (void)task;
    for (size_t j = column; j < column + n; j++) {
        const ds_pair pair = ds_pair_at(counts, row, j);
        double *point = (double *)points + row * (row - 1) + 2 * j;
        point[0] = (double)pair.opposite / pair.called;
        point[1] = isfinite(ds_king_kinship(&pair)) ? ds_king_kinship(&pair) : NAN;
    }
    return DS_OK;
}

static ds_status add_background(const ds_view *diploids, ds_task *task, ds_result *out)
{
    uint32_t samples[BACKGROUND_SAMPLES];
    ds_view some = *diploids;
    ds_random random = {0};
    some.n_samples = 0;
    some.samples = samples;
    some.ploidy = NULL;
    for (size_t i = 0; i < diploids->n_samples; i++)
        if (ds_random_below(&random, diploids->n_samples - i) < BACKGROUND_SAMPLES - some.n_samples)
            samples[some.n_samples++] = ds_view_sample(diploids, i);
    const size_t n_pairs = some.n_samples * (some.n_samples - 1) / 2;
    double *points = ds_result_add(out, "background", DS_F64, n_pairs, 2);
    if (!points)
        return ds_no_memory(task, "kinship");
    return n_pairs ? ds_pairs_each(&some, true, note_background, points, task) : DS_OK;
}

ds_status ds_relations_run(const ds_view *view, const ds_result *kinship, ds_task *task,
                           ds_result *out)
{
    const ds_kinship pairs = ds_kinship_of(kinship);
    ds_arena arena = {0};
    const ds_view diploids = ds_view_diploids(view, &arena, NULL);
    ds_result_copy_tables(out, kinship);
    add_families(view->n_samples, &pairs, &arena, out);
    ds_status status = arena.failed ? ds_no_memory(task, "kinship")
                                    : add_ibd(&diploids, &pairs, &arena, task, out);
    if (status == DS_OK)
        status = add_background(&diploids, task, out);
    ds_arena_free(&arena);
    return status;
}
