#include "core/base/slips.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 32 };

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t n = strnlen(a, LONGEST), m = strnlen(b, LONGEST);
    size_t d[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= n; i++) {
        for (size_t j = 0; j <= m; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            d[i][j] = ds_min(ds_min(d[i - 1][j], d[i][j - 1]) + 1,
                             d[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                d[i][j] = ds_min(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[n][m];
}

size_t ds_slips(const char *name, const char *typed)
{
    const size_t length = strlen(typed), own = strlen(name);
    const size_t allowed = length < 3 ? 0 : length < 6 ? 1 : 2;
    if (strcasecmp(name, typed) == 0)
        return 0;
    if (length >= 3 && strncasecmp(name, typed, length) == 0)
        return 1;
    if (ds_max(length, own) > LONGEST || ds_max(length, own) - ds_min(length, own) > allowed)
        return SIZE_MAX;
    const size_t distance = edit_distance(name, typed);
    return distance <= allowed ? distance : SIZE_MAX;
}
