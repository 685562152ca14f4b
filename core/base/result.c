#include "core/base/result.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t ds_type_size(ds_type type)
{
    return type == DS_U8 ? 1 : type == DS_F64 ? 8 : 4;
}

ds_result *ds_result_new(void)
{
    ds_result *result = ds_alloc(1, sizeof *result);
    if (result)
        atomic_init(&result->references, 1);
    return result;
}

const ds_result *ds_result_retain(const ds_result *result)
{
    if (result)
        atomic_fetch_add(&((ds_result *)result)->references, 1);
    return result;
}

void ds_result_release(const ds_result *result)
{
    ds_result *owned = (ds_result *)result;
    if (owned && atomic_fetch_sub(&owned->references, 1) == 1) {
        ds_arena_free(&owned->arena);
        free(owned);
    }
}

void *ds_result_add(ds_result *result, const char *name, ds_type type, size_t rows, size_t cols)
{
    assert(result->n_tables < DS_MAX_TABLES && strlen(name) < DS_TABLE_NAME_SIZE);
    void *cells = ds_arena_alloc(&result->arena, rows, cols * ds_type_size(type));
    if (cells) {
        ds_table *table = &result->tables[result->n_tables++];
        *table = (ds_table){.type = type, .rows = rows, .cols = cols, .cells = cells};
        snprintf(table->name, sizeof table->name, "%s", name);
    }
    return cells;
}

void *ds_result_copy(ds_result *result, const char *name, ds_type type, size_t rows, size_t cols,
                     const void *cells)
{
    void *copy = ds_result_add(result, name, type, rows, cols);
    if (copy && rows * cols > 0)
        memcpy(copy, cells, rows * cols * ds_type_size(type));
    return copy;
}

void ds_result_copy_tables(ds_result *result, const ds_result *source)
{
    for (const ds_table *t = source->tables; t < source->tables + source->n_tables; t++)
        if (strcmp(t->name, "notes") != 0)
            ds_result_copy(result, t->name, t->type, t->rows, t->cols, t->cells);
}

void ds_result_set_number(ds_result *result, const char *name, double value)
{
    ds_result_copy(result, name, DS_F64, 1, 1, &value);
}

void ds_result_set_text(ds_result *result, const char *name, const char *text)
{
    for (size_t i = 0; i < result->n_tables; i++)
        if (strcmp(result->tables[i].name, name) == 0)
            result->tables[i] = result->tables[--result->n_tables];
    ds_result_copy(result, name, DS_U8, 1, strlen(text) + 1, text);
}

ds_table ds_result_table(const ds_result *result, const char *name)
{
    for (size_t i = 0; i < result->n_tables; i++)
        if (strcmp(result->tables[i].name, name) == 0)
            return result->tables[i];
    return (ds_table){0};
}

double ds_result_number(const ds_result *result, const char *name)
{
    const double *value = ds_result_table(result, name).cells;
    return value ? *value : NAN;
}

const char *ds_result_text(const ds_result *result, const char *name)
{
    const char *text = ds_result_table(result, name).cells;
    return text ? text : "";
}
