#include "core/io/formats/hints.h"

#include "core/io/formats/sniff.h"

#include <string.h>

static const ds_hints NOTHING = {.rows = DS_UNSAID,
                                 .ploidy = DS_UNSAID,
                                 .leading = DS_UNSAID,
                                 .pop = DS_UNSAID,
                                 .missing = DS_UNSAID};

static bool set_number(ds_cell item, ds_hints *hints)
{
    const struct {
        const char *name;
        int *value, least, most;
    } keys[] = {{"rows", &hints->rows, 1, 2},
                {"ploidy", &hints->ploidy, 1, 2},
                {"leading", &hints->leading, 0, DS_MAX_LEADING},
                {"pop", &hints->pop, 0, DS_MAX_LEADING},
                {"missing", &hints->missing, -999, 99999}};
    double value;
    for (size_t k = 0; k < DS_COUNT(keys); k++)
        if (ds_cell_is(ds_cell_at(item, '=', 0), keys[k].name) &&
            ds_cell_number(ds_cell_at(item, '=', 1), &value) && value >= keys[k].least &&
            value <= keys[k].most && value == (int)value) {
            *keys[k].value = (int)value;
            return hints->structure = true;
        }
    return false;
}

ds_status ds_parse_hints(const char *text, ds_hints *hints, ds_task *task)
{
    *hints = NOTHING;
    for (ds_cell rest = {text, text ? strlen(text) : 0}, item; ds_next_cell(&rest, ',', &item);) {
        if (ds_cell_is(item, "samples-in-rows"))
            hints->samples_in_rows = true;
        else if (ds_cell_is(item, "markers-in-rows"))
            hints->markers_in_rows = true;
        else if (!set_number(item, hints))
            return ds_fail(task, DS_EUSAGE,
                           "--layout cannot take '%.*s'. For a matrix, give samples-in-rows or "
                           "markers-in-rows; for STRUCTURE, any of rows=1 or 2, ploidy=1 or 2, "
                           "leading=0 to %d, pop=COLUMN and missing=CODE",
                           (int)ds_min(item.length, 40), item.text, DS_MAX_LEADING);
    }
    if (hints->structure + hints->samples_in_rows + hints->markers_in_rows > 1 ||
        (hints->rows == 2 && hints->ploidy == 1))
        return ds_fail(task, DS_EUSAGE, "the parts of --layout contradict each other");
    return DS_OK;
}

ds_status ds_follow_layout(const char *text, const ds_format **format, ds_task *task)
{
    ds_hints hints;
    DS_TRY(ds_parse_hints(text, &hints, task));
    if (text && (*format == &ds_structure_format || *format == &ds_matrix_format))
        *format = hints.structure ? &ds_structure_format : &ds_matrix_format;
    return DS_OK;
}

static void define(ds_hints *hints, ds_cell name, int value, bool *labelled)
{
    if (ds_cell_is(name, "NUMINDS"))
        hints->n_samples = (size_t)value;
    else if (ds_cell_is(name, "NUMLOCI"))
        hints->n_markers = (size_t)value;
    else if (ds_cell_is(name, "PLOIDY"))
        hints->ploidy = value;
    else if (ds_cell_is(name, "MISSING"))
        hints->missing = value;
    else if (ds_cell_is(name, "ONEROWPERIND"))
        hints->rows = value ? 1 : 2;
    else if (ds_cell_is(name, "LABEL"))
        *labelled = value;
    else if (ds_cell_is(name, "POPDATA"))
        hints->pop = value != 0;
    if (ds_cell_is(name, "LABEL POPDATA POPFLAG LOCDATA PHENOTYPE EXTRACOLS") && value > 0)
        hints->leading = (int)ds_min((size_t)hints->leading + (size_t)value, DS_MAX_LEADING + 1);
}

void ds_read_mainparams(const ds_input *input, ds_hints *hints)
{
    *hints = NOTHING;
    hints->rows = hints->ploidy = 2;
    hints->leading = hints->pop = 0;
    const char *slash = strrchr(input->path, '/');
    ds_text path = {0};
    ds_text_printf(&path, "%.*smainparams", slash ? (int)(slash + 1 - input->path) : 0,
                   input->path);
    ds_task quiet = {0};
    ds_input file;
    ds_line line;
    bool labelled = false;
    ds_status status = ds_input_open(&file, ds_text_string(&path), &quiet);
    while (status == DS_OK && (status = ds_read_line(&file, &quiet, &line)) == DS_OK && line.text) {
        const ds_cell whole = {line.text, strcspn(line.text, "/")};
        double value;
        if (ds_cell_is(ds_cell_at(whole, DS_BLANKS, 0), "#define") &&
            ds_cell_number(ds_cell_at(whole, DS_BLANKS, 2), &value))
            define(hints, ds_cell_at(whole, DS_BLANKS, 1), (int)ds_clamp(value, -999, 2e9),
                   &labelled);
    }
    hints->pop += hints->pop && labelled;
    hints->rows = hints->ploidy == 1 ? 1 : hints->rows;
    hints->structure = status == DS_OK && (hints->ploidy == 1 || hints->ploidy == 2) &&
                       hints->leading <= DS_MAX_LEADING && (labelled || hints->leading <= 1);
    ds_input_close(&file);
    ds_text_free(&path);
}
