#include "core/geno/imports.h"

size_t ds_imported_runs_at(const ds_imports *imports, size_t k)
{
    size_t n = 0;
    for (size_t r = 0; r < imports->n_runs; r++)
        n += imports->runs[r].k == k;
    return n;
}

const ds_imported_run *ds_imported_run_at(const ds_imports *imports, size_t k, size_t run)
{
    for (size_t r = 0; r < imports->n_runs; r++)
        if (imports->runs[r].k == k && run-- == 0)
            return &imports->runs[r];
    return NULL;
}
