/* 128-bit hashes that name results and data. */
#ifndef DS_STORE_KEY_H
#define DS_STORE_KEY_H

#include "core/base/common.h"

typedef struct {
    uint64_t low, high;
} ds_key;

/* The key of what `key` stands for, followed by these bytes. Start from {0}. */
ds_key ds_key_mix(ds_key key, const void *bytes, size_t length);
ds_key ds_key_mix_text(ds_key key, const char *text);

static inline bool ds_key_equal(ds_key a, ds_key b)
{
    return a.low == b.low && a.high == b.high;
}

enum { DS_KEY_DIGITS = 32 };

typedef struct {
    char text[DS_KEY_DIGITS + 1];
} ds_key_text;

ds_key_text ds_key_hex(ds_key key);

#endif
