#include "core/io/reference.h"

#include "core/base/alloc.h"
#include "core/io/name_list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ds_status mark(const char *list, ds_name_list *names, bool *named, ds_dataset *data,
                      ds_task *task)
{
    const bool is_file = access(list, F_OK) == 0;
    if (!named || (is_file && !ds_strings_add(&data->files, list, strlen(list))))
        return ds_no_memory(task, "the reference");
    DS_TRY(is_file ? ds_name_list_read(names, list, task)
                   : ds_name_list_split(names, "--reference", list, task));
    size_t n;
    DS_TRY(ds_name_list_match(names, &data->samples, named, &n, task));
    /* A file may list a larger panel, but a slip in a typed name would silently change the axes. */
    if (n == 0 || (!is_file && names->missed.n))
        return ds_fail(task, DS_EINPUT, "--reference %.200s: %s sample or population is called %s",
                       list, is_file ? "no" : "no file,", ds_name_list_misses(names).text);
    if (names->missed.n)
        ds_text_printf(&data->notes, "%s entries of %s match nobody: %s.\n",
                       ds_count(names->missed.n).text, list, ds_name_list_misses(names).text);
    if (!(data->samples.is_reference = ds_alloc(data->samples.n, 1)))
        return ds_no_memory(task, "the reference");
    for (size_t i = 0; i < data->samples.n; i++)
        data->samples.is_reference[i] = named[i];
    return DS_OK;
}

ds_status ds_mark_reference(const char *list, ds_dataset *data, ds_task *task)
{
    ds_name_list names = {0};
    bool *named = ds_alloc(data->samples.n, sizeof *named);
    const ds_status status = mark(list, &names, named, data, task);
    free(named);
    ds_name_list_free(&names);
    return status;
}
