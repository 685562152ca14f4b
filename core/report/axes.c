#include "core/report/axes.h"

#include "core/ancestry/ancestry.h"
#include "core/io/axes_file.h"
#include "core/pca/pca.h"

#include <string.h>

_Static_assert((int)DS_MAX_PCS <= (int)DS_MAX_SAVED_AXES && (int)DS_MAX_K <= (int)DS_MAX_IMPORTED_K,
               "whatever is saved can be read");

/* The centre and spread of fewer samples would give their own scores away. */
enum { SMALLEST_POPULATION = 3 };

typedef struct {
    ds_writer *writer;
    const ds_scope *scope;
    ds_pca pca;
    ds_pca_model model;
    ds_axes_shape shape;
    ds_ancestry fits[DS_MAX_K + 1]; /* `k` is 0 where there is none */
    size_t n_fitted;
    int32_t *pop; /* by row; DS_NO_LEVEL unless it was fitted */
    size_t *sizes;
    uint32_t *members;
} saving;

static bool is_allele(char allele)
{
    return allele > ' ' && allele <= '~' && allele != '0';
}

const char *ds_axes_obstacle(const ds_scope *scope, const ds_result *pca)
{
    const ds_pca_model model = ds_pca_model_of(pca);
    if (model.n_markers == 0)
        return "these components have no loadings: they were imported, placed on a saved "
               "reference, or made from pairs of sparse samples";
    for (size_t j = 0; j < model.n_markers; j++) {
        const ds_marker *marker = &scope->data->markers.at[model.markers[j]];
        if (is_allele(marker->counted) || is_allele(marker->other))
            return NULL;
    }
    return "the file names no alleles, so no other file's markers could be matched";
}

/* Names must read back as they are, so they get no spreadsheet's quotes. */
static void put_name(ds_writer *writer, const char *name)
{
    ds_text_append(&writer->text, "\t", writer->in_row);
    ds_text_append_plain(&writer->text, name);
    writer->in_row = true;
}

static void put_count(ds_writer *writer, const char *keyword, size_t count)
{
    put_name(writer, keyword);
    ds_put_whole(writer, count);
    ds_end_row(writer);
}

static void begin_section(const saving *s, ds_section section, size_t n_rows, const char *comment)
{
    ds_text_printf(&s->writer->text, "# %s\n", comment);
    put_count(s->writer, ds_section_name(section), n_rows);
    ds_section_header(section, s->shape, &s->writer->text);
    ds_end_row(s->writer);
}

static void write_preamble(const saving *s)
{
    put_count(s->writer, DS_AXES_MAGIC, DS_AXES_VERSION);
    ds_text_printf(&s->writer->text, "# Place samples on it with: demescope NEW --place-on FILE\n");
    put_count(s->writer, "fitted", s->n_fitted);
    put_name(s->writer, "k");
    for (size_t k = 1; k <= DS_MAX_K; k++)
        if (s->fits[k].k)
            ds_put_whole(s->writer, k);
    ds_end_row(s->writer);
}

static void write_spectrum(const saving *s)
{
    const double *const facts[DS_N_AXIS_FACTS] = {[DS_AXIS_EIGENVALUE] = s->pca.eigenvalues,
                                                  [DS_AXIS_EXPLAINED] = s->pca.explained,
                                                  [DS_AXIS_TW] = s->pca.tw,
                                                  [DS_AXIS_P] = s->pca.p,
                                                  [DS_AXIS_SINGULAR] = s->model.axes.singular,
                                                  [DS_AXIS_SHRINKAGE] = s->model.shrinkage};
    begin_section(s, DS_AXIS_ROWS, s->shape.n_axes,
                  "A score is the least-squares fit to the loadings / (singular * shrinkage).");
    for (size_t a = 0; a < s->shape.n_axes; a++) {
        ds_put_whole(s->writer, a + 1);
        for (size_t f = 0; f < DS_N_AXIS_FACTS; f++)
            ds_put_number(s->writer, facts[f][a]);
        ds_end_row(s->writer);
    }
}

static double mean_of(const double *column, size_t stride, const uint32_t *rows, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += column[rows[i] * stride];
    return sum / (double)n;
}

static void write_population(const saving *s, size_t pop)
{
    const size_t n_axes = s->shape.n_axes;
    double centre[DS_MAX_PCS];
    size_t n = 0;
    for (size_t i = 0; i < s->scope->n_samples; i++)
        if (s->pop[i] == (int32_t)pop)
            s->members[n++] = (uint32_t)i;
    put_name(s->writer, s->scope->pops.levels.at[pop]);
    ds_put_whole(s->writer, n);
    for (size_t a = 0; a < n_axes; a++)
        ds_put_number(s->writer, centre[a] = mean_of(s->pca.scores + a, n_axes, s->members, n));
    for (size_t a = 0; a < n_axes; a++) {
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (size_t i = 0; i < n; i++) {
                const double *scores = s->pca.scores + s->members[i] * n_axes;
                sum += (scores[a] - centre[a]) * (scores[b] - centre[b]);
            }
            ds_put_number(s->writer, sum / ((double)n - 1));
        }
    }
    for (size_t k = 1; k <= DS_MAX_K; k++)
        for (size_t c = 0; c < s->fits[k].k; c++)
            ds_put_fixed(s->writer, mean_of(s->fits[k].q + c, k, s->members, n));
    ds_end_row(s->writer);
}

static void write_populations(const saving *s)
{
    size_t n = 0;
    for (size_t i = 0; i < s->scope->n_samples; i++)
        if (s->pop[i] != DS_NO_LEVEL)
            n += ++s->sizes[s->pop[i]] == SMALLEST_POPULATION;
    begin_section(
        s, DS_POPULATION_ROWS, n,
        "Of fitted samples: mean scores, their covariances, and mean ancestry at each K.");
    for (size_t pop = 0; pop < s->scope->pops.levels.n; pop++)
        if (s->sizes[pop] >= SMALLEST_POPULATION)
            write_population(s, pop);
}

static void put_allele(ds_writer *writer, char allele)
{
    put_name(writer, is_allele(allele) ? (char[]){allele, '\0'} : "0");
}

static void write_marker(const saving *s, size_t j)
{
    const ds_markers *markers = &s->scope->data->markers;
    const ds_marker *marker = &markers->at[s->model.markers[j]];
    const float *values = s->model.axes.values[j].of;
    const double scale = ((double)values[2] - (double)values[0]) / 2;
    put_name(s->writer, ds_strings_at(&markers->ids, s->model.markers[j]));
    put_name(s->writer, markers->chroms.at[marker->chrom]);
    ds_put_whole(s->writer, (uint64_t)marker->position);
    put_allele(s->writer, marker->counted);
    put_allele(s->writer, marker->other);
    ds_put_number(s->writer, scale > 0 ? -(double)values[0] / scale / 2 : 0.5);
    ds_put_number(s->writer, scale);
    for (size_t a = 0; a < s->shape.n_axes; a++)
        ds_put_number(s->writer, s->model.axes.loadings[j * s->shape.n_axes + a]);
    for (size_t k = 1; k <= DS_MAX_K; k++)
        for (size_t c = 0; c < s->fits[k].k; c++)
            ds_put_fixed(s->writer, s->fits[k].p[j * k + c]);
    ds_end_row(s->writer);
}

static void write_sections(saving *s, const ds_result *pca)
{
    const ds_table projected = ds_result_table(pca, "projected");
    s->n_fitted = s->scope->n_samples - projected.rows;
    memcpy(s->pop, s->scope->pops.of, s->scope->n_samples * sizeof *s->pop);
    for (size_t i = 0; i < projected.rows; i++)
        s->pop[((const uint32_t *)projected.cells)[i]] = DS_NO_LEVEL;
    write_preamble(s);
    write_spectrum(s);
    write_populations(s);
    begin_section(s, DS_MARKER_ROWS, s->model.n_markers,
                  "A call is (copies of counted - 2 * frequency) * scale. Then loadings, and "
                  "ancestral frequencies.");
    for (size_t j = 0; j < s->model.n_markers; j++)
        write_marker(s, j);
    put_name(s->writer, "end");
    ds_end_row(s->writer);
}

void ds_write_axes(ds_writer *writer, const ds_scope *scope, const ds_result *pca,
                   const ds_result *const fits[DS_MAX_K + 1])
{
    ds_arena arena = {0};
    saving s = {writer,
                scope,
                ds_pca_of(pca),
                ds_pca_model_of(pca),
                .pop = DS_NEW(&arena, int32_t, scope->n_samples),
                .sizes = DS_NEW(&arena, size_t, scope->pops.levels.n + 1),
                .members = DS_NEW(&arena, uint32_t, scope->n_samples)};
    s.shape.n_axes = s.pca.n_axes;
    for (size_t k = 1; k <= DS_MAX_K; k++) {
        const ds_ancestry fit = fits[k] ? ds_ancestry_of(fits[k]) : (ds_ancestry){0};
        if (fit.imported || fit.n_markers != s.model.n_markers)
            continue;
        s.fits[k] = fit;
        s.shape.ks |= 1U << k;
    }
    if (arena.failed)
        writer->text.failed = true;
    else
        write_sections(&s, pca);
    ds_arena_free(&arena);
}
