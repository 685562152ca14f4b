#include "core/base/text.h"

#include "core/base/alloc.h"

#include <htslib/khash_str2int.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(ds_text *text, size_t more)
{
    if (!text->failed && !ds_reserve(&text->bytes, &text->capacity, text->length + more + 1, 1))
        text->failed = true;
    return !text->failed;
}

void ds_text_append(ds_text *text, const char *bytes, size_t length)
{
    if (!make_room(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void ds_text_vprintf(ds_text *text, const char *format, va_list arguments)
{
    for (size_t room = 64; make_room(text, room);) {
        va_list copy;
        va_copy(copy, arguments);
        const int length = vsnprintf(text->bytes + text->length, room + 1, format, copy);
        va_end(copy);
        if (length >= 0 && (size_t)length <= room) {
            text->length += (size_t)length;
            return;
        }
        text->bytes[text->length] = '\0';
        text->failed = length < 0;
        room = (size_t)length;
    }
}

void ds_text_printf(ds_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *ds_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t ds_utf8_decode(const char *bytes, size_t length, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *in = (const unsigned char *)bytes;
    if (length == 0)
        return 0;
    *code = in[0];
    if (in[0] < 0x80)
        return 1;
    const size_t size = in[0] < 0xc0 ? 0 : in[0] < 0xe0 ? 2 : in[0] < 0xf0 ? 3 : 4;
    if (size == 0 || size > length || in[0] > 0xf4)
        return 0;
    *code &= 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((in[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (in[i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < smallest[size] || *code > 0x10ffff || surrogate ? 0 : size;
}

static bool is_plain(uint32_t code)
{
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    const bool noncharacter = (code & 0xfffe) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
    return !control && !layout && !noncharacter;
}

void ds_text_append_plain(ds_text *text, const char *raw)
{
    const char *end = raw + strlen(raw), *pending = raw;
    while (raw < end) {
        uint32_t code;
        const size_t size = ds_utf8_decode(raw, (size_t)(end - raw), &code);
        if (size == 0 || !is_plain(code)) {
            ds_text_append(text, pending, (size_t)(raw - pending));
            ds_text_append(text, "?", 1);
            pending = raw + ds_max(size, 1);
        }
        raw += ds_max(size, 1);
    }
    ds_text_append(text, pending, (size_t)(end - pending));
}

const char *ds_text_string(const ds_text *text)
{
    return text->length ? text->bytes : "";
}

void ds_text_clear(ds_text *text)
{
    text->length = 0;
    text->failed = false;
}

void ds_text_free(ds_text *text)
{
    free(text->bytes);
    *text = (ds_text){0};
}

ds_count_text ds_count(uint64_t n)
{
    ds_count_text out = {{0}};
    char digits[21];
    const int length = snprintf(digits, sizeof digits, "%" PRIu64, n);
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            out.text[at++] = ',';
        out.text[at++] = digits[i];
    }
    return out;
}

bool ds_strings_add(ds_strings *list, const char *bytes, size_t length)
{
    if (!ds_reserve(&list->starts, &list->capacity, list->n + 1, sizeof *list->starts) ||
        !make_room(&list->bytes, length + 1))
        return false;
    list->starts[list->n++] = list->bytes.length;
    ds_text_append(&list->bytes, bytes, length);
    list->bytes.length++;
    return true;
}

const char *ds_strings_at(const ds_strings *list, size_t index)
{
    return list->bytes.bytes + list->starts[index];
}

void ds_strings_free(ds_strings *list)
{
    free(list->starts);
    ds_text_free(&list->bytes);
    *list = (ds_strings){0};
}

int32_t ds_names_find(const ds_names *names, const char *name)
{
    int number;
    return khash_str2int_get(names->index, name, &number) == 0 ? number : -1;
}

int32_t ds_names_add(ds_names *names, const char *name)
{
    const int32_t known = ds_names_find(names, name);
    if (known >= 0)
        return known;
    if (!names->index)
        names->index = khash_str2int_init();
    if (!names->index || names->n == INT32_MAX ||
        !ds_reserve(&names->at, &names->capacity, names->n + 1, sizeof *names->at))
        return -1;
    char *copy = strdup(name);
    int added = -1;
    khash_t(str2int) *index = names->index;
    const khint_t slot = copy ? kh_put(str2int, index, copy, &added) : 0;
    if (added < 0) {
        free(copy);
        return -1;
    }
    kh_val(index, slot) = (int)names->n;
    names->at[names->n] = copy;
    return (int32_t)names->n++;
}

void ds_names_free(ds_names *names)
{
    khash_str2int_destroy_free(names->index);
    free(names->at);
    *names = (ds_names){0};
}
