#include "core/io/axes_file.h"

#include "core/io/lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TEXTS = 5 };

static const struct {
    const char *name, *columns;
    size_t n_texts;
} sections[DS_N_AXES_SECTIONS] = {
    [DS_AXIS_ROWS] = {"axes", "axis\teigenvalue\texplained\ttw\tp\tsingular\tshrinkage", 1},
    [DS_POPULATION_ROWS] = {"populations", "population\tsamples", 1},
    [DS_MARKER_ROWS] = {"markers", "id\tchrom\tposition\tcounted\tother\tfrequency\tscale",
                        MOST_TEXTS},
};

const char *ds_section_name(ds_section section)
{
    return sections[section].name;
}

void ds_section_header(ds_section section, ds_axes_shape shape, ds_text *out)
{
    ds_text_printf(out, "%s", sections[section].columns);
    if (section == DS_AXIS_ROWS)
        return;
    for (size_t a = 1; a <= shape.n_axes; a++)
        ds_text_printf(out, "\tPC%zu", a);
    for (size_t a = 1; section == DS_POPULATION_ROWS && a <= shape.n_axes; a++)
        for (size_t b = 1; b <= a; b++)
            ds_text_printf(out, "\tcov%zu.%zu", a, b);
    for (size_t k = 1; k <= DS_MAX_IMPORTED_K; k++)
        for (size_t c = 1; ds_shape_has_k(shape, k) && c <= k; c++)
            ds_text_printf(out, "\tK%zu.%zu", k, c);
}

typedef struct {
    double low, high;
    bool may_be_unknown;
} bounds;

static bounds bounds_of(ds_section section, ds_axes_shape shape, size_t column)
{
    static const bounds of_axis[DS_N_AXIS_FACTS] = {
        [DS_AXIS_EIGENVALUE] = {0, 1e9, false},   [DS_AXIS_EXPLAINED] = {0, 1.001, false},
        [DS_AXIS_TW] = {-1e300, 1e300, true},     [DS_AXIS_P] = {0, 1, true},
        [DS_AXIS_SINGULAR] = {1e-6, 1e12, false}, [DS_AXIS_SHRINKAGE] = {1e-6, 1.001, false}};
    const bounds share = {0, 1, false}, coordinate = {-2, 2, false};
    const size_t k = shape.n_axes;
    if (section == DS_AXIS_ROWS)
        return of_axis[column];
    if (section == DS_POPULATION_ROWS)
        return column == 0                 ? (bounds){1, 1e9, false}
               : column <= k * (k + 3) / 2 ? coordinate
                                           : share;
    if (column < 2)
        return column ? (bounds){0, 1e6, false} : share;
    return column < 2 + k ? coordinate : share;
}

typedef struct {
    ds_input input;
    ds_text header;
    ds_axes_file *file;
    ds_task *task;
} reading;

#define REFUSE(r, ...) ds_bad_input((r)->task, &(r)->input, __VA_ARGS__)

static ds_status next_line(reading *r, char **text)
{
    ds_line line;
    DS_TRY(ds_read_line(&r->input, r->task, &line));
    *text = line.text;
    return line.text ? DS_OK : REFUSE(r, "the file stops before its end mark, so it is truncated");
}

/* Comments may come before a keyword. Leaves in *rest what follows it. */
static ds_status expect(reading *r, const char *keyword, char **rest)
{
    do
        DS_TRY(next_line(r, rest));
    while (**rest == '#');
    const char *found = ds_next_field(rest, '\t');
    if (!found || strcmp(found, keyword) != 0)
        return REFUSE(r, "expected '%s', not '%.40s'", keyword, found ? found : "");
    return DS_OK;
}

static ds_status parse_count(reading *r, const char *what, const char *text, size_t low,
                             size_t high, size_t *count)
{
    double value = 0;
    if (!text || !ds_parse_number(text, '.', &value) || value != floor(value) ||
        value < (double)low || value > (double)high)
        return REFUSE(r, "'%s' takes a whole number from %zu to %zu, not '%.40s'", what, low, high,
                      text ? text : "");
    *count = (size_t)value;
    return DS_OK;
}

static ds_status expect_count(reading *r, const char *keyword, size_t low, size_t high,
                              size_t *count)
{
    char *rest = NULL;
    DS_TRY(expect(r, keyword, &rest));
    return parse_count(r, keyword, ds_next_field(&rest, '\t'), low, high, count);
}

static ds_status read_preamble(reading *r)
{
    char *rest = NULL;
    size_t number = 0;
    if (!ds_input_starts_with(&r->input, DS_AXES_MAGIC, strlen(DS_AXES_MAGIC)))
        return ds_bad_file(r->task, r->input.path,
                           "this is not a saved reference, which begins with '" DS_AXES_MAGIC
                           "'. Make one with run --only axes");
    DS_TRY(expect_count(r, DS_AXES_MAGIC, 1, INT32_MAX, &number));
    if (number != DS_AXES_VERSION)
        return REFUSE(r, "it has format version %zu and this demescope reads %d", number,
                      DS_AXES_VERSION);
    DS_TRY(expect_count(r, "fitted", 1, INT32_MAX, &r->file->n_fitted));
    DS_TRY(expect(r, "k", &rest));
    for (const char *field; (field = ds_next_field(&rest, '\t'));) {
        DS_TRY(parse_count(r, "k", field, 1, DS_MAX_IMPORTED_K, &number));
        r->file->shape.ks |= 1U << number;
    }
    return DS_OK;
}

static ds_status add_marker(reading *r, char *const *texts)
{
    ds_markers *markers = &r->file->markers;
    ds_marker marker = {.counted = texts[3][0], .other = texts[4][0]};
    if (!ds_parse_position(texts[2], &marker.position))
        return REFUSE(r, "the position '%.40s' is not a whole number", texts[2]);
    if (strlen(texts[3]) != 1 || strlen(texts[4]) != 1)
        return REFUSE(r, "alleles are one character each, unlike '%.40s' and '%.40s'", texts[3],
                      texts[4]);
    if ((marker.chrom = ds_names_add(&markers->chroms, texts[1])) < 0 ||
        !ds_strings_add(&markers->ids, texts[0], strlen(texts[0])) ||
        !ds_reserve(&markers->at, &markers->capacity, markers->n + 1, sizeof marker))
        return ds_no_memory(r->task, "markers");
    markers->at[markers->n++] = marker;
    return DS_OK;
}

static ds_status add_texts(reading *r, ds_section section, char *const *texts)
{
    size_t axis = r->file->rows[section].n_rows + 1;
    if (section == DS_MARKER_ROWS)
        return add_marker(r, texts);
    if (section == DS_AXIS_ROWS)
        return parse_count(r, "axis", texts[0], axis, axis, &axis);
    return ds_strings_add(&r->file->pops, texts[0], strlen(texts[0]))
               ? DS_OK
               : ds_no_memory(r->task, "populations");
}

static size_t count_columns(const char *line)
{
    size_t n = 1;
    for (; *line; line++)
        n += *line == '\t';
    return n;
}

static ds_status read_row(reading *r, ds_section section)
{
    ds_axes_rows *rows = &r->file->rows[section];
    const size_t n_texts = sections[section].n_texts;
    char *rest = NULL, *texts[MOST_TEXTS] = {0};
    DS_TRY(next_line(r, &rest));
    const size_t n = count_columns(rest);
    if (n != n_texts + rows->width || ds_split(&rest, '\t', texts, n_texts) != n_texts)
        return REFUSE(r, "a row of %s has %zu columns, not %zu. The file is truncated or damaged",
                      sections[section].name, n, n_texts + rows->width);
    DS_TRY(add_texts(r, section, texts));
    if (!ds_reserve(&rows->cells, &rows->capacity, rows->n_rows + 1, rows->width * sizeof(double)))
        return ds_no_memory(r->task, "the saved reference");
    double *cells = rows->cells + rows->n_rows++ * rows->width;
    for (size_t c = 0; c < rows->width; c++) {
        const bounds allowed = bounds_of(section, r->file->shape, c);
        const char *field = ds_next_field(&rest, '\t');
        field = field ? field : "";
        if (allowed.may_be_unknown && strcmp(field, "NA") == 0)
            cells[c] = NAN;
        else if (!ds_parse_number(field, '.', &cells[c]) || cells[c] < allowed.low ||
                 cells[c] > allowed.high)
            return REFUSE(r, "column %zu is '%.40s', not a number from %g to %g", n_texts + c + 1,
                          field, allowed.low, allowed.high);
    }
    return DS_OK;
}

static ds_status read_section(reading *r, ds_section section)
{
    size_t n = 0;
    char *header = NULL;
    DS_TRY(expect_count(r, sections[section].name, section != DS_POPULATION_ROWS,
                        section == DS_AXIS_ROWS ? DS_MAX_SAVED_AXES : INT32_MAX, &n));
    if (section == DS_AXIS_ROWS)
        r->file->shape.n_axes = n;
    ds_text_clear(&r->header);
    ds_section_header(section, r->file->shape, &r->header);
    if (r->header.failed)
        return ds_no_memory(r->task, "the saved reference");
    DS_TRY(next_line(r, &header));
    if (strcmp(header, ds_text_string(&r->header)) != 0)
        return REFUSE(r, "the columns of %s are not those that its axes and K call for",
                      sections[section].name);
    r->file->rows[section].width = count_columns(header) - sections[section].n_texts;
    for (size_t row = 0; row < n; row++)
        DS_TRY(read_row(r, section));
    return DS_OK;
}

static ds_status read_whole(reading *r, const char *path)
{
    char *rest = NULL;
    ds_line after;
    DS_TRY(ds_input_open(&r->input, path, r->task));
    DS_TRY(read_preamble(r));
    for (ds_section section = 0; section < DS_N_AXES_SECTIONS; section++)
        DS_TRY(read_section(r, section));
    DS_TRY(expect(r, "end", &rest));
    DS_TRY(ds_read_line(&r->input, r->task, &after));
    return after.text ? REFUSE(r, "there is text after the end mark") : DS_OK;
}

ds_status ds_axes_file_read(const char *path, ds_task *task, ds_axes_file *file)
{
    reading r = {.file = file, .task = task};
    const ds_status status = read_whole(&r, path);
    ds_input_close(&r.input);
    ds_text_free(&r.header);
    return status;
}

void ds_axes_file_free(ds_axes_file *file)
{
    ds_strings_free(&file->pops);
    free(file->markers.at);
    ds_strings_free(&file->markers.ids);
    ds_names_free(&file->markers.chroms);
    for (size_t s = 0; s < DS_N_AXES_SECTIONS; s++)
        free(file->rows[s].cells);
}
