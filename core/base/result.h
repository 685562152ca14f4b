/* A result is a set of named tables: filled by one method, then immutable and shared. */
#ifndef DS_BASE_RESULT_H
#define DS_BASE_RESULT_H

#include "core/base/alloc.h"
#include "core/base/task.h"

typedef enum { DS_U8, DS_I32, DS_U32, DS_F32, DS_F64 } ds_type;

enum { DS_TABLE_NAME_SIZE = 24, DS_MAX_TABLES = 24 };

typedef struct {
    char name[DS_TABLE_NAME_SIZE];
    ds_type type;
    size_t rows, cols;
    void *cells; /* row-major */
} ds_table;

struct ds_result {
    atomic_size_t references;
    ds_arena arena; /* `arena.failed` tells whether every table was added */
    size_t n_tables;
    ds_table tables[DS_MAX_TABLES];
};

size_t ds_type_size(ds_type type);

ds_result *ds_result_new(void);                             /* one reference; NULL without memory */
const ds_result *ds_result_retain(const ds_result *result); /* accepts NULL; thread-safe */
void ds_result_release(const ds_result *result);            /* accepts NULL; thread-safe */

/* Adds a zeroed table and returns its cells, or NULL without memory. */
void *ds_result_add(ds_result *result, const char *name, ds_type type, size_t rows, size_t cols);
/* Adds a copy of `cells`. */
void *ds_result_copy(ds_result *result, const char *name, ds_type type, size_t rows, size_t cols,
                     const void *cells);
/* Adds a copy of every table of `source` but its notes. */
void ds_result_copy_tables(ds_result *result, const ds_result *source);
void ds_result_set_number(ds_result *result, const char *name, double value);
/* Replaces any earlier text of that name. */
void ds_result_set_text(ds_result *result, const char *name, const char *text);

/* An absent table has no rows and NULL cells; an absent number is NaN and absent text is "". */
ds_table ds_result_table(const ds_result *result, const char *name);
double ds_result_number(const ds_result *result, const char *name);
const char *ds_result_text(const ds_result *result, const char *name);

#endif
