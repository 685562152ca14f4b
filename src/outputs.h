/* The analyses that `run` offers, and the files of each. */
#ifndef SRC_OUTPUTS_H
#define SRC_OUTPUTS_H

#include "core/report/tables.h"

typedef struct {
    const char *name; /* with ".K." in it, there is a file for each K */
    ds_table_fn *write;
    const char *header; /* if set, the rows of every K follow it in one file */
    bool (*applies)(const ds_result *result); /* NULL if the file is always written */
} cli_file;

typedef struct {
    const char *name;
    ds_analysis analysis;
    bool by_default, each_k;
    cli_file files[7]; /* end at one without a name */
} cli_output;

enum {
    CLI_N_OUTPUTS = 15,
    CLI_AXES = CLI_N_OUTPUTS - 2,  /* draws on several results */
    CLI_REPORT = CLI_N_OUTPUTS - 1 /* is no table, and tells of the rest */
};
extern const cli_output cli_outputs[CLI_N_OUTPUTS];

const char *cli_output_name(size_t index); /* NULL past the last */

typedef struct {
    char text[64];
} cli_file_name;

bool cli_file_has_k(const cli_file *file);
cli_file_name cli_file_name_at(const cli_file *file, size_t k);

#endif
