#include "core/geno/geno.h"

#include "core/base/alloc.h"
#include "core/kernels/kernels.h"

#include <stdlib.h>

void ds_geno_init(ds_geno *geno, size_t n_samples)
{
    *geno = (ds_geno){.n_samples = n_samples, .words = ds_ceil_div(n_samples, 64)};
}

static uint64_t *new_slab(const ds_geno *geno, size_t planes)
{
    return ds_alloc(geno->words, planes * DS_SLAB_ROWS * sizeof(uint64_t));
}

static bool add_slab(ds_geno *geno)
{
    const size_t n = geno->n_slabs;
    const bool phased = geno->phase_slabs != NULL;
    if (!ds_reserve(&geno->slabs, &geno->slab_capacity, n + 1, sizeof *geno->slabs) ||
        (phased &&
         !ds_reserve(&geno->phase_slabs, &geno->phase_capacity, n + 1, sizeof *geno->slabs)))
        return false;
    if (!(geno->slabs[n] = new_slab(geno, 2)))
        return false;
    if (phased && !(geno->phase_slabs[n] = new_slab(geno, 1))) {
        free(geno->slabs[n]);
        return false;
    }
    geno->n_slabs++;
    return true;
}

bool ds_geno_resize(ds_geno *geno, size_t n_markers)
{
    const size_t n_slabs = ds_ceil_div(n_markers, DS_SLAB_ROWS);
    while (geno->n_slabs < n_slabs)
        if (!add_slab(geno))
            return false;
    while (geno->n_slabs > n_slabs) {
        free(geno->slabs[--geno->n_slabs]);
        if (geno->phase_slabs)
            free(geno->phase_slabs[geno->n_slabs]);
    }
    geno->n_markers = n_markers;
    return true;
}

bool ds_geno_add_phase(ds_geno *geno)
{
    if (geno->phase_slabs)
        return true;
    geno->phase_capacity = geno->n_slabs + 1;
    geno->phase_slabs = ds_alloc(geno->phase_capacity, sizeof *geno->phase_slabs);
    bool complete = geno->phase_slabs != NULL;
    for (size_t i = 0; complete && i < geno->n_slabs; i++)
        complete = (geno->phase_slabs[i] = new_slab(geno, 1)) != NULL;
    if (!complete)
        ds_geno_drop_phase(geno);
    return complete;
}

void ds_geno_drop_phase(ds_geno *geno)
{
    for (size_t i = 0; geno->phase_slabs && i < geno->n_slabs; i++)
        free(geno->phase_slabs[i]);
    free(geno->phase_slabs);
    geno->phase_slabs = NULL;
    geno->phase_capacity = 0;
}

void ds_geno_free(ds_geno *geno)
{
    ds_geno_drop_phase(geno);
    for (size_t i = 0; i < geno->n_slabs; i++)
        free(geno->slabs[i]);
    free(geno->slabs);
    *geno = (ds_geno){0};
}

void ds_row_pad(uint64_t *row, size_t n_samples)
{
    const size_t words = ds_ceil_div(n_samples, 64);
    if (n_samples % 64) {
        const uint64_t unused = UINT64_MAX << n_samples % 64;
        row[words - 1] &= ~unused;
        row[2 * words - 1] |= unused;
    }
}

void ds_row_from_calls(uint64_t *row, const uint8_t *calls, size_t n_samples)
{
    ds_kernels_best()->pack_calls(calls, n_samples, row, row + ds_ceil_div(n_samples, 64));
    ds_row_pad(row, n_samples);
}

void ds_row_from_bed(uint64_t *row, const uint8_t *bytes, size_t n_samples)
{
    ds_kernels_best()->split_bed(bytes, n_samples, row, row + ds_ceil_div(n_samples, 64));
    ds_row_pad(row, n_samples);
}

void ds_append_bits(uint64_t *plane, size_t at, const uint64_t *bits, size_t n)
{
    const size_t shift = at % 64, n_read = ds_ceil_div(n, 64);
    uint64_t *to = plane + at / 64, held = shift ? *to & ~(UINT64_MAX << shift) : 0;
    for (size_t w = 0; w < n_read; w++) {
        to[w] = held | bits[w] << shift;
        held = bits[w] >> (63 - shift) >> 1;
    }
    if (shift + n > 64 * n_read)
        to[n_read] = held;
}
