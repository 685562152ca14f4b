#include "core/io/examples.h"

#include "core/io/builder.h"

#include <stdio.h>
#include <string.h>

void ds_add_slip(ds_examples *list, const char *name, const char *meant)
{
    const size_t length = strlen(list->text), room = sizeof list->text - length;
    const char *comma = list->n ? ", " : "";
    if (list->n < DS_N_EXAMPLES && meant)
        snprintf(list->text + length, room, "%s'%.80s' (did you mean '%.80s'?)", comma, name,
                 meant);
    else if (list->n < DS_N_EXAMPLES)
        snprintf(list->text + length, room, "%s'%.80s'", comma, name);
    else if (list->n == DS_N_EXAMPLES)
        snprintf(list->text + length, room, ", ...");
    list->n++;
}

void ds_add_example(ds_examples *list, const char *name)
{
    ds_add_slip(list, name, NULL);
}

void ds_note_examples(ds_dataset *data, const char *what, const ds_examples *list)
{
    if (list->n)
        ds_dataset_note(data, "%s: %s (%s).", what, ds_count(list->n).text, list->text);
}
