#include "core/io/labels.h"

#include "core/io/lines.h"

ds_status ds_read_labels(ds_input *input, ds_dataset *data, ds_task *task)
{
    ds_samples *samples = &data->samples;
    ds_factor_free(&samples->pops);
    if (!ds_factor_init(&samples->pops, NULL, samples->n))
        return ds_no_memory(task, "labels");
    for (;;) {
        ds_line line;
        char *fields[2];
        DS_TRY(ds_read_line(input, task, &line));
        if (!line.text)
            return DS_OK;
        if (ds_split(&line.text, DS_BLANKS, fields, 2) < 2)
            continue;
        const int32_t sample = ds_names_find(&samples->ids, fields[0]);
        if (sample >= 0)
            samples->pops.of[sample] = ds_names_add(&samples->pops.levels, fields[1]);
    }
}
