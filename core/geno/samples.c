#include "core/geno/samples.h"

#include "core/base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Places count through the first list and on into the second. */
typedef struct {
    const ds_samples *from[2];
    const uint32_t *places; /* NULL for all */
    const char **labels;    /* scratch */
    ds_samples *out;
} gathering;

typedef struct {
    size_t list, sample;
} origin;

static origin origin_of(const gathering *job, size_t i)
{
    const size_t place = job->places ? job->places[i] : i, n_first = job->from[0]->n;
    return place < n_first || job->from[1]->n == 0 ? (origin){0, place}
                                                   : (origin){1, place - n_first};
}

static bool gather_factor(const gathering *job, const ds_factor *const from[2], ds_factor *factor)
{
    for (size_t i = 0; i < job->out->n; i++) {
        const origin at = origin_of(job, i);
        job->labels[i] = from[at.list] ? ds_factor_label(from[at.list], at.sample) : NULL;
    }
    return ds_factor_init(factor, job->labels, job->out->n);
}

/* One of the two may be NULL. A column that is left with no value is dropped. */
static bool gather_column(const gathering *job, const char *name, const ds_column *a,
                          const ds_column *b)
{
    ds_samples *out = job->out;
    ds_column *column = &out->columns[out->n_columns];
    const ds_factor *const factors[] = {a ? &a->values : NULL, b ? &b->values : NULL};
    if (!gather_factor(job, factors, &column->values))
        return false;
    if (column->values.levels.n == 0) {
        ds_factor_free(&column->values);
        return true;
    }
    out->n_columns++;
    if (!(column->name = strdup(name)))
        return false;
    if ((a && !a->numbers) || (b && !b->numbers))
        return true;
    column->numbers = ds_alloc(out->n, sizeof *column->numbers);
    for (size_t i = 0; column->numbers && i < out->n; i++) {
        const origin at = origin_of(job, i);
        const ds_column *from = at.list ? b : a;
        column->numbers[i] = from ? from->numbers[at.sample] : NAN;
    }
    return column->numbers != NULL;
}

static const ds_column *column_named(const ds_samples *samples, const char *name)
{
    for (size_t c = 0; c < samples->n_columns; c++)
        if (strcmp(samples->columns[c].name, name) == 0)
            return &samples->columns[c];
    return NULL;
}

static bool gather_columns(const gathering *job)
{
    const ds_samples *a = job->from[0], *b = job->from[1];
    job->out->columns = ds_alloc(a->n_columns + b->n_columns, sizeof(ds_column));
    bool complete = job->out->columns != NULL;
    for (size_t c = 0; complete && c < a->n_columns; c++) {
        const char *name = a->columns[c].name;
        complete = gather_column(job, name, &a->columns[c], column_named(b, name));
    }
    for (size_t c = 0; complete && c < b->n_columns; c++)
        if (!column_named(a, b->columns[c].name))
            complete = gather_column(job, b->columns[c].name, NULL, &b->columns[c]);
    return complete;
}

static bool gather_sample(const gathering *job, size_t i)
{
    const origin at = origin_of(job, i);
    const ds_samples *from = job->from[at.list];
    ds_samples *out = job->out;
    out->ploidy[i] = from->ploidy[at.sample];
    out->with_family[i] = from->with_family && from->with_family[at.sample];
    out->place[i] = (uint32_t)(ds_sample_place(from, at.sample) +
                               (at.list ? ds_samples_in_files(job->from[0]) : 0));
    const char *fid = from->fids.n ? ds_strings_at(&from->fids, at.sample) : "0";
    const bool has_fids = job->from[0]->fids.n || job->from[1]->fids.n;
    return ds_names_add(&out->ids, from->ids.at[at.sample]) >= 0 &&
           (!has_fids || ds_strings_add(&out->fids, fid, strlen(fid)));
}

static bool gather(const ds_samples *a, const ds_samples *b, const uint32_t *places, size_t n,
                   ds_samples *out)
{
    *out = (ds_samples){.n = n,
                        .with_family = ds_alloc(n, 1),
                        .ploidy = ds_alloc(n, 1),
                        .place = ds_alloc(n, sizeof *out->place),
                        .n_in_files = ds_samples_in_files(a) + ds_samples_in_files(b)};
    const gathering job = {{a, b}, places, ds_alloc(n, sizeof(const char *)), out};
    bool complete = out->with_family && out->ploidy && out->place && job.labels;
    for (size_t i = 0; complete && i < n; i++)
        complete = gather_sample(&job, i);
    const ds_factor *const pops[] = {&a->pops, &b->pops};
    complete = complete && gather_factor(&job, pops, &out->pops) && gather_columns(&job);
    free((void *)job.labels);
    return complete;
}

bool ds_samples_subset(const ds_samples *all, const uint32_t *places, size_t n, ds_samples *out)
{
    return gather(all, &(ds_samples){0}, places, n, out);
}

bool ds_samples_stack(const ds_samples *a, const ds_samples *b, ds_samples *out)
{
    return gather(a, b, NULL, a->n + b->n, out);
}

bool ds_samples_add_constant(ds_samples *samples, const char *name, const char *value)
{
    size_t capacity = samples->n_columns;
    if (!ds_reserve(&samples->columns, &capacity, samples->n_columns + 1, sizeof(ds_column)))
        return false;
    ds_column *column = &samples->columns[samples->n_columns++];
    *column = (ds_column){.name = strdup(name), .values.of = ds_alloc(samples->n, sizeof(int32_t))};
    return column->name && column->values.of && ds_names_add(&column->values.levels, value) == 0;
}
