#include "core/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64 };

void *ds_alloc(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    return calloc(ds_max(bytes, 1), 1);
}

bool ds_reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    const size_t wanted = ds_max(needed, ds_max(16, *capacity * 2));
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, wanted, size);
    if (!items)
        return false;
    memcpy(array, &items, sizeof items);
    *capacity = wanted;
    return true;
}

void *ds_arena_alloc(ds_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    char *block = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX)
        block = ds_alloc(bytes + ALIGNMENT, 1);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    /* malloc aligns to a pointer at least, so the link always fits before the payload. */
    memcpy(block, &arena->newest, sizeof arena->newest);
    arena->newest = block;
    return block + ALIGNMENT - (uintptr_t)block % ALIGNMENT;
}

void ds_arena_free(ds_arena *arena)
{
    while (arena->newest) {
        void *block = arena->newest;
        memcpy(&arena->newest, block, sizeof arena->newest);
        free(block);
    }
    arena->failed = false;
}
