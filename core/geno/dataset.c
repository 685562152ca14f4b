#include "core/geno/dataset.h"

#include "core/base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ds_factor_init(ds_factor *factor, const char *const *labels, size_t n)
{
    *factor = (ds_factor){.of = ds_alloc(n, sizeof *factor->of)};
    bool complete = factor->of != NULL;
    for (size_t i = 0; complete && i < n; i++) {
        factor->of[i] = DS_NO_LEVEL;
        if (labels && labels[i] && *labels[i])
            complete = (factor->of[i] = ds_names_add(&factor->levels, labels[i])) >= 0;
    }
    if (!complete)
        ds_factor_free(factor);
    return complete;
}

bool ds_factor_from_strings(ds_factor *factor, const ds_strings *labels)
{
    const char **each = ds_alloc(labels->n, sizeof *each);
    for (size_t i = 0; each && i < labels->n; i++)
        each[i] = ds_strings_at(labels, i);
    const bool complete = each && ds_factor_init(factor, each, labels->n);
    free((void *)each);
    return complete;
}

const char *ds_factor_label(const ds_factor *factor, size_t sample)
{
    return factor->of[sample] == DS_NO_LEVEL ? NULL : factor->levels.at[factor->of[sample]];
}

void ds_factor_free(ds_factor *factor)
{
    ds_names_free(&factor->levels);
    free(factor->of);
    factor->of = NULL;
}

const char *ds_sample_iid(const ds_samples *samples, size_t sample)
{
    const bool joined = samples->with_family && samples->with_family[sample];
    return samples->ids.at[sample] +
           (joined ? strlen(ds_strings_at(&samples->fids, sample)) + 1 : 0);
}

void ds_samples_free(ds_samples *samples)
{
    for (size_t i = 0; i < samples->n_columns; i++) {
        free(samples->columns[i].name);
        ds_factor_free(&samples->columns[i].values);
        free(samples->columns[i].numbers);
    }
    free(samples->columns);
    free(samples->ploidy);
    free(samples->is_reference);
    ds_factor_free(&samples->pops);
    ds_strings_free(&samples->fids);
    free(samples->with_family);
    ds_names_free(&samples->ids);
    free(samples->place);
    *samples = (ds_samples){0};
}

bool ds_markers_keep(ds_markers *markers, const uint32_t *places, size_t n)
{
    ds_names chroms = {0};
    bool complete = true;
    for (size_t m = 0; complete && m < n; m++) {
        ds_marker *marker = &markers->at[m];
        *marker = markers->at[places[m]];
        complete = (marker->chrom = ds_names_add(&chroms, markers->chroms.at[marker->chrom])) >= 0;
        markers->ids.starts[m] = markers->ids.starts[places[m]];
    }
    ds_names_free(&markers->chroms);
    markers->chroms = chroms;
    markers->n = markers->ids.n = n;
    return complete;
}

void ds_dataset_set_format(ds_dataset *data, const char *name)
{
    const bool mixed = data->format[0] && strcmp(data->format, name) != 0;
    snprintf(data->format, sizeof data->format, "%s", mixed ? "mixed" : name);
}

void ds_dataset_free(ds_dataset *data)
{
    if (!data)
        return;
    ds_samples_free(&data->samples);
    free(data->markers.at);
    ds_strings_free(&data->markers.ids);
    ds_names_free(&data->markers.chroms);
    ds_geno_free(&data->geno);
    ds_arena_free(&data->imports.arena);
    ds_strings_free(&data->files);
    ds_text_free(&data->notes);
    free(data->name);
    free(data);
}
