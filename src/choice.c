#include "src/choice.h"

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

const char *cli_nearest(cli_names_fn *names, const char *typed)
{
    const size_t length = strlen(typed);
    const char *nearest = NULL;
    size_t least = length < 3 ? 1 : length < 6 ? 2 : 3; /* one more than is allowed */
    for (size_t i = 0; names(i); i++) {
        const bool shortened = length >= 3 && strncasecmp(names(i), typed, length) == 0;
        const size_t distance = ds_min(edit_distance(names(i), typed), shortened ? 1 : SIZE_MAX);
        if (distance < least) {
            least = distance;
            nearest = names(i);
        }
    }
    return nearest;
}

void cli_list_names(cli_names_fn *names, ds_text *out)
{
    for (size_t i = 0; names(i); i++)
        ds_text_printf(out, "%s%s", i == 0 ? "" : names(i + 1) ? ", " : " or ", names(i));
}

ds_status cli_choose(cli_names_fn *names, const char *what, const char *typed, ds_task *task,
                     size_t *index)
{
    for (*index = 0; names(*index); ++*index)
        if (strcmp(names(*index), typed) == 0)
            return DS_OK;
    ds_text message = {0};
    ds_text_printf(&message, "%s takes ", what);
    cli_list_names(names, &message);
    ds_text_printf(&message, ", not '%.80s'", typed);
    const char *nearest = cli_nearest(names, typed);
    if (nearest)
        ds_text_printf(&message, ". Did you mean '%s'?", nearest);
    ds_task_explain(task, "%s", ds_text_string(&message));
    ds_text_free(&message);
    return DS_EUSAGE;
}
