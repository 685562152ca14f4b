#include "src/choice.h"

#include "core/base/slips.h"

#include <string.h>

const char *cli_nearest(cli_names_fn *names, const char *typed)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; names(i); i++) {
        const size_t distance = ds_slips(names(i), typed);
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
