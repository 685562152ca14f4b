/* The one table of options. Parsing, help and suggestions all come from it. */
#ifndef SRC_OPTIONS_H
#define SRC_OPTIONS_H

#include "src/cli.h"

typedef struct cli_option cli_option;

struct cli_option {
    const char *name;  /* without dashes; NULL past the last option */
    const char *value; /* what help calls the value; NULL for a flag */
    const char *help;
    const char *group; /* its heading in help */
    unsigned verbs;    /* a bit for each cli_verb that takes it */
    char letter;       /* its short form, or 0 */
    ds_status (*set)(const cli_option *option, const char *value, cli_call *call, ds_task *task);
};

/* The options in the order of help, those of ds_option_table among them. */
cli_option cli_option_at(size_t index);

#endif
