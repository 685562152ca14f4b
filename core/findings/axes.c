#include "core/findings/axes.h"

#include "core/geno/genome.h"

#include <htslib/kfunc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A region must carry this share of a component, and this many times its share of the markers. */
static const double REGION_SHARE = 0.2, REGION_EXCESS = 5;
/* An artefact must explain this share of a component, with this p-value. */
static const double ARTEFACT_SHARE = 0.3, ARTEFACT_P = 1e-4;
enum { MOST_BLOCKS = 100000 };

typedef struct {
    ds_view ordered;
    ds_blocks blocks;
    const ds_markers *markers;
    double *weight; /* by marker of the data set */
} genome;

static const ds_marker *marker_at(const genome *g, size_t j)
{
    return &g->markers->at[g->ordered.markers[j]];
}

/* Narrows it to the central nine tenths of its weight. */
static void narrow(const genome *g, ds_region *region)
{
    const uint32_t *markers = g->ordered.markers;
    for (double cut = 0; region->first + 1 < region->end &&
                         (cut += g->weight[markers[region->first]]) < region->share / 20;)
        region->first++;
    for (double cut = 0; region->first + 1 < region->end &&
                         (cut += g->weight[markers[region->end - 1]]) < region->share / 20;)
        region->end--;
}

static void report_region(const genome *g, size_t axis, ds_region region, ds_finding_list *list)
{
    char place[128];
    snprintf(place, sizeof place, "%.60s:%.1f-%.1f Mb",
             g->markers->chroms.at[marker_at(g, region.first)->chrom],
             (double)marker_at(g, region.first)->position / 1e6,
             (double)marker_at(g, region.end - 1)->position / 1e6);
    ds_finding_add(list, (ds_finding){"region", 0, axis + 1, place, region.share, NAN, NULL},
                   "%.0f%% of PC%zu comes from %s, which has %.1f%% of the markers: it may show an "
                   "inversion or long-range LD, not ancestry.",
                   100 * region.share, axis + 1, place, 100 * region.marker_share);
}

static ds_region find_region(const genome *g, const ds_result *pca, size_t axis)
{
    const ds_pca_model model = ds_pca_model_of(pca);
    for (size_t j = 0; j < model.n_markers; j++)
        g->weight[model.markers[j]] = pow(model.axes.loadings[j * model.axes.n_axes + axis], 2);
    const size_t *starts = g->blocks.starts;
    ds_region best = {0};
    for (size_t b = 0; g->blocks.mapped && b < g->blocks.n; b++) {
        double share = 0;
        size_t end = starts[b];
        for (; end < starts[ds_min(b + 2, g->blocks.n)] &&
               marker_at(g, end)->chrom == marker_at(g, starts[b])->chrom;
             end++)
            share += g->weight[g->ordered.markers[end]];
        const double marker_share = (double)(end - starts[b]) / (double)g->ordered.n_markers;
        if (share > fmax(best.share, REGION_SHARE) && share > REGION_EXCESS * marker_share)
            best = (ds_region){starts[b], end, share, marker_share};
    }
    narrow(g, &best);
    return best;
}

static genome genome_of(const ds_result *pca, const ds_markers *markers, ds_arena *arena)
{
    const ds_pca_model model = ds_pca_model_of(pca);
    const ds_view used = {.n_markers = model.n_markers, .markers = model.markers};
    genome g = {ds_view_in_genome_order(&used, markers, arena), .markers = markers,
                .weight = DS_NEW(arena, double, markers->n)};
    g.blocks = ds_genome_blocks(&g.ordered, markers, MOST_BLOCKS, arena);
    return g;
}

ds_region ds_driving_region(const ds_result *pca, size_t axis, const ds_markers *markers,
                            ds_arena *arena)
{
    const ds_pca scores = ds_pca_of(pca);
    if (axis >= ds_pca_count_significant(&scores))
        return (ds_region){0};
    const genome g = genome_of(pca, markers, arena);
    return arena->failed ? (ds_region){0} : find_region(&g, pca, axis);
}

void ds_find_driving_regions(const ds_result *pca, const ds_markers *markers, ds_arena *arena,
                             ds_finding_list *list)
{
    const ds_pca scores = ds_pca_of(pca);
    const genome g = genome_of(pca, markers, arena);
    for (size_t axis = 0; !arena->failed && axis < ds_pca_count_significant(&scores); axis++) {
        const ds_region region = find_region(&g, pca, axis);
        if (region.end)
            report_region(&g, axis, region, list);
    }
}

/* The fitted samples that have a value in the column being tried. */
typedef struct {
    size_t n;
    double *score;
    int32_t *pop, *level; /* the unlabelled are one more population */
    double *sums, *counts;
    size_t n_sums;
} trial;

/* Takes from each score the mean of its group, and returns the number of groups. */
static size_t remove_means(const trial *t, const int32_t *group)
{
    size_t n_groups = 0;
    memset(t->sums, 0, t->n_sums * sizeof *t->sums);
    memset(t->counts, 0, t->n_sums * sizeof *t->counts);
    for (size_t i = 0; i < t->n; i++) {
        t->sums[group ? group[i] : 0] += t->score[i];
        n_groups += t->counts[group ? group[i] : 0]++ == 0;
    }
    for (size_t i = 0; i < t->n; i++)
        t->score[i] -= t->sums[group ? group[i] : 0] / t->counts[group ? group[i] : 0];
    return n_groups;
}

static double sum_of_squares(const trial *t)
{
    double sum = 0;
    for (size_t i = 0; i < t->n; i++)
        sum += t->score[i] * t->score[i];
    return sum;
}

/* The F test of a term with `terms` degrees of freedom that explains `share` of what was left. */
static bool is_convincing(double share, double terms, double freedom)
{
    return share > ARTEFACT_SHARE && terms > 0 && freedom > terms &&
           kf_betai((freedom - terms) / 2, terms / 2, fmax(1 - share, 0)) < ARTEFACT_P;
}

static void gather(trial *t, const ds_pca *pca, size_t axis, const ds_sample_facts *facts,
                   const ds_factor *column)
{
    t->n = 0;
    for (size_t row = 0; row < pca->n_samples; row++) {
        const int32_t level = column ? column->of[facts->samples[row]] : (int32_t)row;
        if (facts->role[row] != DS_FITTED || level == DS_NO_LEVEL ||
            isnan(pca->scores[row * pca->n_axes + axis]))
            continue;
        t->score[t->n] = pca->scores[row * pca->n_axes + axis];
        t->pop[t->n] = facts->pops->of[row] + 1;
        t->level[t->n++] = level;
    }
}

static void try_missingness(const trial *t, size_t axis, const double *call_rate,
                            ds_finding_list *list)
{
    double mean = 0, product = 0, squares = 0;
    remove_means(t, NULL);
    for (size_t i = 0; i < t->n; i++)
        mean += call_rate[t->level[i]] / (double)t->n;
    for (size_t i = 0; i < t->n; i++) {
        product += t->score[i] * (call_rate[t->level[i]] - mean);
        squares += pow(call_rate[t->level[i]] - mean, 2);
    }
    const double r = squares > 1e-12 ? product / sqrt(squares * sum_of_squares(t)) : 0;
    if (is_convincing(r * r, 1, (double)t->n - 1))
        ds_finding_add(
            list,
            (ds_finding){"missingness", 0, axis + 1, "call_rate", r * r,
                         atanh(fmin(fabs(r), 1 - 1e-9)) * sqrt((double)t->n - 3), NULL},
            "PC%zu follows the call rate (r = %.2f): it may show data quality, not ancestry.",
            axis + 1, r);
}

static bool is_technical(const char *name)
{
    static const char *const words[] = {"batch", "plate",    "lane",     "librar",  "chip",
                                        "array", "platform", "flowcell", "sequenc", "source file"};
    for (size_t i = 0; i < DS_COUNT(words); i++)
        if (strcasestr(name, words[i]))
            return true;
    return strcasecmp(name, "run") == 0;
}

/* Any column may follow ancestry, as a region does, so it must explain a component within
 * populations, and only where there are labels. A technical one is suspect even if it cannot be
 * told from the populations. */
static void try_column(const trial *t, size_t axis, const char *name, bool within,
                       ds_finding_list *list)
{
    remove_means(t, NULL);
    const double total = sum_of_squares(t);
    const size_t n_pops = remove_means(t, within ? t->pop : NULL);
    const double left = sum_of_squares(t);
    const size_t n_levels = remove_means(t, t->level);
    const double share = 1 - sum_of_squares(t) / left;
    if (is_convincing(share, (double)n_levels - 1, (double)t->n - (double)n_pops) &&
        share * left > ARTEFACT_SHARE * total)
        ds_finding_add(list,
                       (ds_finding){"batch", 0, axis + 1, name, share * left / total, NAN, NULL},
                       within ? "%.0f%% of PC%zu follows '%s' within populations: a batch effect, "
                                "or structure that the labels miss."
                              : "%.0f%% of PC%zu follows '%s': it may be a batch effect, unless "
                                "ancestry differs by batch too.",
                       100 * share * left / total, axis + 1, name);
}

void ds_find_artefacts(const ds_result *pca, const ds_sample_facts *facts, ds_arena *arena,
                       ds_finding_list *list)
{
    const ds_pca scores = ds_pca_of(pca);
    const size_t n = scores.n_samples, n_sums = facts->table->n + 1;
    trial t = {0,
               DS_NEW(arena, double, n),
               DS_NEW(arena, int32_t, n),
               DS_NEW(arena, int32_t, n),
               DS_NEW(arena, double, n_sums),
               DS_NEW(arena, double, n_sums),
               n_sums};
    for (size_t axis = 0; !arena->failed && axis < ds_pca_count_significant(&scores); axis++) {
        gather(&t, &scores, axis, facts, NULL);
        try_missingness(&t, axis, facts->call_rate, list);
        for (size_t c = 0; c < facts->table->n_columns; c++) {
            const ds_column *column = &facts->table->columns[c];
            const bool technical = is_technical(column->name);
            gather(&t, &scores, axis, facts, &column->values);
            if (4 * column->values.levels.n <= facts->table->n &&
                (technical || facts->pops->levels.n))
                try_column(&t, axis, column->name, !technical, list);
        }
    }
}
