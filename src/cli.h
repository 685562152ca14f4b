/* The command line: what the user asked for, and the commands that answer. */
#ifndef SRC_CLI_H
#define SRC_CLI_H

#include "ui/ui.h"

typedef enum {
    CLI_EXPLORE,
    CLI_INFO,
    CLI_RUN,
    CLI_PLOT,
    CLI_CONVERT,
    CLI_SIMULATE,
    CLI_N_COMMANDS
} cli_verb;

typedef struct {
    int argc;
    char **argv;
    cli_verb verb;
    bool help, version;

    size_t n_operands;
    const char **operands;
    const char **merged; /* lies in the room of `operands` */
    ds_source source;    /* the operands that are data, and the options about them */
    ds_study_config config;
    ds_options options;
    ui_display display;
    const char *out, *subset;
    unsigned only; /* a bit for each entry of cli_outputs; 0 without --only */
} cli_call;

/* Leaves notes and the error in `task`. */
typedef ds_status cli_command_fn(const cli_call *call, ds_task *task);
cli_command_fn cli_explore, cli_info, cli_run, cli_plot, cli_convert, cli_simulate;

typedef struct {
    const char *name; /* "" for the explorer */
    const char *operands, *summary;
    size_t n_before_data; /* operands that are not data */
    bool needs_data, needs_out;
    cli_command_fn *run;
} cli_command;

extern const cli_command cli_commands[CLI_N_COMMANDS];

/* The caller frees `call->operands`, also after a failure. Errors: DS_EUSAGE, DS_ENOMEM. */
DS_MUST_CHECK ds_status cli_parse(int argc, char **argv, cli_call *call, ds_task *task);

/* For the explorer this is the help of the whole program. */
void cli_print_help(cli_verb verb, FILE *out);

#endif
