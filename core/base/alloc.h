/* Checked allocation, and arenas that give a function one thing to free. */
#ifndef DS_BASE_ALLOC_H
#define DS_BASE_ALLOC_H

#include "core/base/common.h"

/* Zeroed room for `count` items, or NULL on overflow or exhaustion. Release with free(). */
void *ds_alloc(size_t count, size_t size);

/* Makes room for `needed` items in the array whose pointer is at `array`, doubling as it goes.
 * New items are not zeroed. On failure returns false and changes nothing. */
DS_MUST_CHECK bool ds_reserve(void *array, size_t *capacity, size_t needed, size_t size);

/* Start from {0}. Allocate several arrays, then test `failed` once. Not thread-safe. */
typedef struct {
    void *newest;
    bool failed;
} ds_arena;

/* Zeroed and aligned to 64 bytes; NULL, with `failed` set, when there is no room. */
void *ds_arena_alloc(ds_arena *arena, size_t count, size_t size);
#define DS_NEW(arena, type, count) ((type *)ds_arena_alloc(arena, count, sizeof(type)))

/* Frees every allocation; the arena can be used again. */
void ds_arena_free(ds_arena *arena);

#endif
