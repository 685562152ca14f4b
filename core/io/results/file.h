/* One file of another program's results, as it was written. Each format is a file in this folder
 * and a line of the table in find.c. */
#ifndef DS_IO_RESULTS_FILE_H
#define DS_IO_RESULTS_FILE_H

#include "core/geno/imports.h"
#include "core/io/lines.h"

typedef enum {
    DS_HOLDS_Q,           /* a row a sample, a column an ancestry */
    DS_HOLDS_P,           /* a row a marker, a column an ancestry */
    DS_HOLDS_SCORES,      /* a row a sample, a column a component */
    DS_HOLDS_EIGENVALUES, /* a row a component */
    DS_HOLDS_CHUNKS,      /* a row a recipient; `names` are the donors */
    DS_HOLDS_PATHS,       /* a row a run: its ID, its K, and in `names` its file */
} ds_contents;

typedef struct ds_results_format ds_results_format;

/* Start from {0}. */
typedef struct {
    const ds_results_format *format;
    char *path, *name; /* the latter is for the screen */
    bool from_folder;  /* the user named its folder only */

    size_t n_rows, n_cols;
    double *cells;
    uint64_t *lines;            /* by row */
    ds_strings ids, fids, pops; /* each is empty, or has an entry a row */
    ds_strings names;
    size_t n_heading;
    double *heading; /* eigenvalues, or ln P(data) */
    size_t n_cells, cell_capacity, line_capacity, heading_capacity;
} ds_results_file;

void ds_results_file_free(ds_results_file *file);

enum { DS_FIRST_LINES = 40, DS_FIRST_FIELDS = 128 };

/* The first whole lines of a file, cut at blanks. Long lines lose their later fields. */
typedef struct {
    const char *text; /* the start of the file, uncut */
    size_t n_lines, n_fields[DS_FIRST_LINES];
    char *fields[DS_FIRST_LINES][DS_FIRST_FIELDS];
} ds_first_lines;

struct ds_results_format {
    const char *name;
    ds_contents contents;
    /* Ends of names. A file with one that no format recognises is read, to say what is wrong. */
    const char *endings[3];
    bool (*recognises)(const ds_first_lines *head); /* which has at least one line */
    ds_status (*read)(ds_input *input, ds_results_file *file, ds_task *task);
};

extern const ds_results_format ds_q_format, ds_p_format, ds_filemap_format, ds_structure_run_format,
    ds_evec_format, ds_eigenvec_format, ds_eigenvalues_format, ds_chunk_counts_format;

/* Whether the path ends so, in any case, before any .gz or .zst. Returns the length of what comes
 * before, or 0. */
size_t ds_stem_before(const char *path, const char *ending);

/* Whether a row's label in STRUCTURE's output is `id`, whole or cut short. */
bool ds_structure_label_fits(const ds_results_file *file, size_t row, const char *id);

/* For readers. A row is its cells, and then ds_results_end_row. */

DS_MUST_CHECK ds_status ds_results_add_text(ds_strings *list, const char *text, ds_task *task);
DS_MUST_CHECK ds_status ds_results_add_heading(ds_results_file *file, const ds_input *input,
                                               const char *number, ds_task *task);
/* Cuts at most `most` numbers off *rest. NA and its like give NaN. */
DS_MUST_CHECK ds_status ds_results_add_cells(ds_results_file *file, const ds_input *input,
                                             char **rest, size_t most, ds_task *task);
/* Refuses a row of another length than `n_cols`, which the first row sets if it is 0, and numbers
 * outside low..high. A row with a NaN becomes all NaN. */
DS_MUST_CHECK ds_status ds_results_end_row(ds_results_file *file, const ds_input *input, double low,
                                           double high, ds_task *task);
/* The same for ancestry proportions, which must sum to 1 but for rounding. In q.c. */
DS_MUST_CHECK ds_status ds_results_end_q_row(ds_results_file *file, const ds_input *input,
                                             ds_task *task);

typedef ds_status ds_results_line_fn(ds_results_file *file, const ds_input *input, char *line,
                                     ds_task *task);
/* Passes on every remaining line. */
DS_MUST_CHECK ds_status ds_results_each_line(ds_results_file *file, ds_input *input,
                                             ds_results_line_fn *take, ds_task *task);

#endif
