#include "core/report/markup.h"

#include <string.h>

void ds_append_markup(ds_text *out, const char *raw)
{
    ds_text plain = {0};
    ds_text_append_plain(&plain, raw);
    for (const char *rest = ds_text_string(&plain); *rest;) {
        const size_t length = strcspn(rest, "<>&\"'");
        ds_text_append(out, rest, length);
        rest += length;
        if (*rest)
            ds_text_printf(out, "&#%d;", *rest++);
    }
    out->failed |= plain.failed;
    ds_text_free(&plain);
}

void ds_append_base64(ds_text *out, const char *bytes, size_t length)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < length; at += 3) {
        const size_t n = ds_min(3, length - at);
        uint32_t bits = 0;
        char four[] = "====";
        for (size_t i = 0; i < n; i++)
            bits |= (uint32_t)(unsigned char)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= n; i++)
            four[i] = digits[bits >> (18 - 6 * i) & 63];
        ds_text_append(out, four, 4);
    }
}
