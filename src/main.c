#include "src/cli.h"

#include "core/io/output.h"
#include "src/console.h"
#include "src/process.h"

#include <stdlib.h>

enum { EXIT_USAGE = 2 };

const cli_command cli_commands[CLI_N_COMMANDS] = {
    [CLI_EXPLORE] = {"", "DATA...", "Explore in the terminal", .needs_data = true,
                     .run = cli_explore},
    [CLI_INFO] = {"info", "DATA...", "Say what the files hold", .needs_data = true,
                  .run = cli_info},
    [CLI_RUN] = {"run", "DATA... -o DIR", "Analyse without a screen", .needs_data = true,
                 .needs_out = true, .run = cli_run},
    [CLI_PLOT] = {"plot", "VIEW DATA...", "Print one view as text, or save it with -o",
                  .n_before_data = 1, .needs_data = true, .run = cli_plot},
    [CLI_CONVERT] = {"convert", "DATA... -o FILE", "Write the genotypes in another format",
                     .needs_data = true, .needs_out = true, .run = cli_convert},
    [CLI_SIMULATE] = {"simulate", "SCENARIO -o PREFIX", "Make a cohort with known truth",
                      .n_before_data = 1, .needs_out = true, .run = cli_simulate},
};

static ds_status answer(const cli_call *call, ds_task *task)
{
    if (call->help)
        cli_print_help(call->verb, stdout);
    else if (call->version)
        puts("demescope " DS_VERSION);
    else
        DS_TRY(cli_commands[call->verb].run(call, task));
    return ds_stream_check(stdout, "to standard output", task);
}

int main(int argc, char **argv)
{
    cli_start_process();
    if (argc < 2) {
        cli_print_help(CLI_EXPLORE, stderr);
        return EXIT_USAGE;
    }
    cli_call call;
    ds_task task = {0};
    ds_status status = cli_parse(argc, argv, &call, &task);
    if (status == DS_OK)
        status = answer(&call, &task);
    cli_release_signals();

    ds_names seen = {0};
    cli_print_notes(ds_text_string(&task.notes), &seen);
    if (status != DS_OK)
        cli_print_error(task.message);
    if (status == DS_EUSAGE)
        fprintf(stderr, "See 'demescope %s%s--help'.\n", cli_commands[call.verb].name,
                call.verb == CLI_EXPLORE ? "" : " ");
    ds_names_free(&seen);
    ds_text_free(&task.notes);
    free(call.operands);
    return status == DS_OK ? EXIT_SUCCESS : status == DS_EUSAGE ? EXIT_USAGE : EXIT_FAILURE;
}
