/* Growing text, lists of strings, and sets of distinct names. All start from {0}. */
#ifndef DS_BASE_TEXT_H
#define DS_BASE_TEXT_H

#include "core/base/common.h"

#include <stdarg.h>

/* Appending never fails loudly: test `failed` when the text is complete. */
typedef struct {
    char *bytes; /* NUL-terminated once anything was appended */
    size_t length, capacity;
    bool failed;
} ds_text;

void ds_text_append(ds_text *text, const char *bytes, size_t length);
DS_PRINTF(2, 3) void ds_text_printf(ds_text *text, const char *format, ...);
DS_PRINTF(2, 0) void ds_text_vprintf(ds_text *text, const char *format, va_list arguments);
/* Appends `raw` with control characters, bidirectional overrides and broken UTF-8 replaced by '?'.
 * Users' text passes through here on its way to any terminal or file. */
void ds_text_append_plain(ds_text *text, const char *raw);
const char *ds_text_string(const ds_text *text); /* never NULL */
void ds_text_clear(ds_text *text);               /* keeps the room */
void ds_text_free(ds_text *text);

/* The part of `path` after its last slash. */
const char *ds_base_name(const char *path);

/* Decodes one UTF-8 character. Returns its length in bytes, or 0 if it is malformed. */
size_t ds_utf8_decode(const char *bytes, size_t length, uint32_t *code);

/* A count with thousands separators, as in printf("%s", ds_count(n).text). */
typedef struct {
    char text[28];
} ds_count_text;
ds_count_text ds_count(uint64_t n);

typedef struct {
    size_t n, capacity;
    size_t *starts;
    ds_text bytes;
} ds_strings;

DS_MUST_CHECK bool ds_strings_add(ds_strings *list, const char *bytes, size_t length);
/* Valid until the next addition. */
const char *ds_strings_at(const ds_strings *list, size_t index);
void ds_strings_free(ds_strings *list);

/* Distinct strings, numbered in order of first appearance. */
typedef struct {
    size_t n, capacity;
    char **at;
    void *index;
} ds_names;

/* The number of the name, added if new; -1 when memory runs out. */
int32_t ds_names_add(ds_names *names, const char *name);
int32_t ds_names_find(const ds_names *names, const char *name); /* -1 if absent */
void ds_names_free(ds_names *names);

#endif
