/* Other programs' results among the files that the user named. docs/results.md gives the rules.
 *
 * ds_load finds them, reads the other files as genotypes or else takes the samples from here, and
 * then attaches the results to the data set. */
#ifndef DS_IO_RESULTS_RESULTS_H
#define DS_IO_RESULTS_RESULTS_H

#include "core/io/builder.h"
#include "core/io/results/file.h"

/* Start from {0}. */
typedef struct {
    size_t n_files, capacity;
    ds_results_file *files; /* .P files are large, so they are read only when attached */
    size_t n_others;
    const char **others; /* the source's paths that are not results */
    const char *first;   /* of those that are */
    ds_strings paths;    /* of every file that was read */
    ds_names identities; /* of the files, so that none counts twice */

    size_t n_listed; /* without genotypes: how many of the samples the rows of a .Q stand for */
    ds_names ids, excluded; /* all samples of an .ids file, and those that its third column drops */
    ds_text notes;
} ds_results;

/* Reads those of the source's paths that are results, or folders of them. `is_prefix` tells whether
 * a folder's name also stands for genotypes, which then win. */
DS_MUST_CHECK ds_status ds_results_find(const ds_source *source,
                                        bool (*is_prefix)(const char *path), ds_task *task,
                                        ds_results *results);
void ds_results_free(ds_results *results);

/* A data set of samples alone. The caller frees *out, also after a failure. */
DS_MUST_CHECK ds_status ds_results_load_samples(ds_results *results, const ds_source *source,
                                                ds_task *task, ds_dataset **out);

/* Fills data->imports. */
DS_MUST_CHECK ds_status ds_results_attach(ds_results *results, const ds_source *source,
                                          ds_dataset *data, ds_task *task);

/* Within this folder. */

ds_results_file *ds_results_first(const ds_results *results, ds_contents contents); /* or NULL */
DS_MUST_CHECK ds_status ds_results_read(ds_results *results, ds_results_file *file, ds_task *task);

/* Reads the samples of --pops into `table`, leaving it empty unless a column could be IDs, and
 * fills `ids` and `excluded`. *in_data_order says that it is a kind of file that follows the
 * genotypes. */
DS_MUST_CHECK ds_status ds_results_read_roster(ds_results *results, const char *path,
                                               ds_results_file *table, bool *in_data_order,
                                               ds_task *task);

/* Gives `run` the frequencies in `file`, or says why they do not belong to the data. `all_samples`
 * is false if the run was fitted to more samples than the data hold. */
DS_MUST_CHECK ds_status ds_results_attach_p(const ds_results_file *file, bool all_samples,
                                            ds_dataset *data, ds_imported_run *run, ds_task *task);

#endif
