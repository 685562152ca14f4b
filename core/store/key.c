#include "core/store/key.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

ds_key ds_key_mix(ds_key key, const void *bytes, size_t length)
{
    const XXH128_hash_t part = XXH3_128bits(bytes, length);
    const uint64_t both[] = {key.low, key.high, part.low64, part.high64};
    const XXH128_hash_t hash = XXH3_128bits(both, sizeof both);
    return (ds_key){hash.low64, hash.high64};
}

ds_key ds_key_mix_text(ds_key key, const char *text)
{
    return ds_key_mix(key, text, strlen(text));
}

ds_key_text ds_key_hex(ds_key key)
{
    ds_key_text out;
    snprintf(out.text, sizeof out.text, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
    return out;
}
