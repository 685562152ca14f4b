#include "core/io/selection.h"

#include "core/io/builder.h"
#include "core/io/labels.h"
#include "core/io/sheet.h"

#include <stdlib.h>
#include <string.h>

ds_status ds_selection_open(ds_selection *selection, const ds_source *source, ds_task *task)
{
    selection->source = source;
    if (source->pops)
        DS_TRY(ds_read_sheet_file(source->pops, task, &selection->table));
    if (source->keep)
        DS_TRY(ds_name_list_read(&selection->keep, source->keep, task));
    return source->remove ? ds_name_list_read(&selection->remove, source->remove, task) : DS_OK;
}

/* With files to merge, the table need only name samples of one of them. */
static ds_status label(ds_selection *selection, ds_dataset *data, bool *listed, bool *labelled,
                       ds_task *task)
{
    const ds_source *source = selection->source;
    const bool is_last = selection->n_applied == source->n_merged;
    const ds_sample_table table = {.path = source->pops,
                                   .text = ds_text_string(&selection->table),
                                   .shared = source->n_merged > 0,
                                   .optional = !is_last || selection->n_labelled > 0,
                                   .may_lack_ids = selection->n_applied == 0};
    DS_TRY(ds_label_samples(&table, data, listed, task));
    for (size_t i = 0; i < data->samples.n; i++)
        *labelled |= listed[i];
    selection->n_labelled += *labelled;
    return DS_OK;
}

static ds_status refuse_list(const ds_name_list *list, const ds_samples *samples, ds_task *task)
{
    const ds_examples misses = ds_name_list_misses(list);
    ds_examples ids = {0};
    for (size_t i = 0; i < samples->n; i++)
        ds_add_example(&ids, samples->ids.at[i]);
    return ds_bad_file(task, list->path,
                       "it names no sample or population, so nobody is left. It has %s where the "
                       "samples are %s%s",
                       misses.n ? misses.text : "no entries", ids.text,
                       samples->pops.levels.n ? "" : " and have no populations (see --pops)");
}

static ds_status apply_keep(ds_selection *selection, const char *path, ds_dataset *data, bool *kept,
                            ds_task *task)
{
    size_t n;
    DS_TRY(ds_name_list_match(&selection->keep, &data->samples, kept, &n, task));
    if (selection->keep.n_named == 0 && selection->n_applied == selection->source->n_merged)
        return refuse_list(&selection->keep, &data->samples, task);
    if (n == 0) {
        memset(kept, true, data->samples.n);
        ds_dataset_note(data, "--keep names nobody in %s, so it is merged whole.", path);
    } else {
        ds_dataset_note(data, "--keep names %s of the %s samples in %s.", ds_count(n).text,
                        ds_count(data->samples.n).text, path);
    }
    return DS_OK;
}

static ds_status apply_remove(ds_selection *selection, const char *path, ds_dataset *data,
                              bool *kept, bool *named, ds_task *task)
{
    size_t n_named, n_left = 0;
    DS_TRY(ds_name_list_match(&selection->remove, &data->samples, named, &n_named, task));
    for (size_t i = 0; i < data->samples.n; i++) {
        kept[i] &= !named[i];
        n_left += kept[i];
    }
    if (n_left == 0)
        return ds_bad_file(task, selection->remove.path, "with these removed, nobody is left in %s",
                           path);
    ds_dataset_note(data, "--remove names %s of the %s samples in %s; %s are left.",
                    ds_count(n_named).text, ds_count(data->samples.n).text, path,
                    ds_count(n_left).text);
    return DS_OK;
}

static ds_status apply(ds_selection *selection, const char *path, ds_dataset *data, bool *kept,
                       bool *scratch, ds_task *task)
{
    const ds_source *source = selection->source;
    bool labelled = false, *listed = scratch + data->samples.n;
    memset(kept, true, data->samples.n);
    if (source->pops)
        DS_TRY(label(selection, data, listed, &labelled, task));
    if (source->keep)
        DS_TRY(apply_keep(selection, path, data, kept, task));
    if (source->remove)
        DS_TRY(apply_remove(selection, path, data, kept, scratch, task));
    if (labelled)
        ds_note_unlabelled(data, listed, kept);
    selection->n_applied++;
    return DS_OK;
}

ds_status ds_selection_apply(ds_selection *selection, const char *path, ds_dataset *data,
                             bool *kept, ds_task *task)
{
    bool *scratch = ds_alloc(data->samples.n, 2 * sizeof *scratch);
    const ds_status status =
        scratch ? apply(selection, path, data, kept, scratch, task) : ds_no_memory(task, "samples");
    free(scratch);
    return status;
}

ds_status ds_selection_finish(const ds_selection *selection, ds_dataset *data, ds_task *task)
{
    const ds_source *source = selection->source;
    const char *const paths[] = {source->pops, source->keep, source->remove};
    for (size_t p = 0; p < DS_COUNT(paths); p++)
        if (paths[p] && !ds_strings_add(&data->files, paths[p], strlen(paths[p])))
            return ds_no_memory(task, "file names");
    const ds_examples unkept = ds_name_list_misses(&selection->keep);
    const ds_examples unremoved = ds_name_list_misses(&selection->remove);
    ds_note_examples(data, "Warning: entries of --keep that name no sample or population", &unkept);
    ds_note_examples(data, "Warning: entries of --remove that name no sample or population",
                     &unremoved);
    return DS_OK;
}

void ds_selection_free(ds_selection *selection)
{
    ds_text_free(&selection->table);
    ds_name_list_free(&selection->keep);
    ds_name_list_free(&selection->remove);
}
