/* The file of a saved reference, as docs/references.md defines it. */
#ifndef DS_IO_AXES_FILE_H
#define DS_IO_AXES_FILE_H

#include "core/base/task.h"
#include "core/geno/dataset.h"
#include "core/geno/saved_axes.h"

#define DS_AXES_MAGIC "demescope-axes"
enum { DS_AXES_VERSION = 1, DS_MAX_SAVED_AXES = 100 };

typedef enum { DS_AXIS_ROWS, DS_POPULATION_ROWS, DS_MARKER_ROWS, DS_N_AXES_SECTIONS } ds_section;

const char *ds_section_name(ds_section section); /* "axes", "populations" or "markers" */
/* Appends the names of the section's columns, split by tabs. */
void ds_section_header(ds_section section, ds_axes_shape shape, ds_text *out);

/* The columns after a row's text. A marker's are its frequency, scale, loadings and ancestral
 * frequencies; a population's are its size, centre, covariance and ancestry. */
typedef struct {
    size_t n_rows, width, capacity;
    double *cells;
} ds_axes_rows;

/* Start from {0}, and always free. */
typedef struct {
    size_t n_fitted;
    ds_axes_shape shape;
    ds_strings pops;
    ds_markers markers;
    ds_axes_rows rows[DS_N_AXES_SECTIONS];
} ds_axes_file;

/* Errors: DS_EINPUT (naming file, line and cause), DS_EIO, DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_axes_file_read(const char *path, ds_task *task, ds_axes_file *file);
void ds_axes_file_free(ds_axes_file *file);

/* In axes_match.c. Reads the file, matches its markers with those of `data`, sets `imports.saved`
 * and notes the counts. Errors: those above, and DS_EUSAGE. */
DS_MUST_CHECK ds_status ds_attach_saved_axes(const char *path, ds_dataset *data, ds_task *task);

#endif
