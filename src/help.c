#include "src/cli.h"

#include "src/choice.h"
#include "src/options.h"
#include "src/outputs.h"

#include <string.h>

enum { WIDTH = 79, OPTION_COLUMN = 25, COMMAND_COLUMN = 41 };

/* Prints `left`, then `text` wrapped between `column` and the margin. */
static void print_entry(FILE *out, const char *left, int column, const char *text)
{
    int at = fprintf(out, "  %-*s", column - 3, left);
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (at + 1 + length > WIDTH)
            at = fprintf(out, "\n%*s", column - 1, "") - 1;
        at += fprintf(out, " %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

static void print_usage(const cli_command *command, FILE *out)
{
    char left[80];
    snprintf(left, sizeof left, "demescope %s%s%s", command->name, *command->name ? " " : "",
             command->operands);
    print_entry(out, left, COMMAND_COLUMN, command->summary);
}

static void print_options(unsigned verbs, FILE *out)
{
    const char *group = "";
    cli_option option;
    for (size_t i = 0; (option = cli_option_at(i)).name; i++) {
        if (!(option.verbs & verbs))
            continue;
        if (strcmp(group, option.group) != 0)
            fprintf(out, "\n%s\n", group = option.group);
        char left[80];
        const char letter[] = {'-', option.letter, ',', ' ', '\0'};
        snprintf(left, sizeof left, "%s--%s %s", option.letter ? letter : "", option.name,
                 option.value ? option.value : "");
        print_entry(out, left, OPTION_COLUMN, option.help);
    }
}

static void print_outputs(FILE *out)
{
    fputs("\nAnalyses for --only; * marks those that run without it\n", out);
    for (size_t i = 0; cli_output_name(i); i++) {
        char left[80];
        snprintf(left, sizeof left, "%s%s", cli_outputs[i].name,
                 cli_outputs[i].by_default ? " *" : "");
        ds_text names = {0};
        for (const cli_file *file = cli_outputs[i].files; file->name; file++)
            ds_text_printf(&names, "%s ", file->name);
        print_entry(out, left, OPTION_COLUMN, ds_text_string(&names));
        ds_text_free(&names);
    }
}

void cli_print_help(cli_verb verb, FILE *out)
{
    const bool whole = verb == CLI_EXPLORE;
    if (whole)
        fputs("demescope explores population structure in the terminal.\n\n", out);
    fputs("Usage\n", out);
    for (cli_verb each = 0; each < CLI_N_COMMANDS; each++)
        if (whole || each == verb)
            print_usage(&cli_commands[each], out);
    if (cli_commands[verb].needs_data)
        fputs("\nDATA is a genotype file (PLINK bed, VCF, VCF.gz, BCF) or its prefix.\n", out);
    if (whole || verb == CLI_PLOT) {
        ds_text views = {0};
        cli_list_names(ui_view_name, &views);
        /* The list takes two lines. */
        const char *list = ds_text_string(&views),
                   *space = memrchr(list, ' ', ds_min(views.length, 70));
        const int first = space ? (int)(space - list) : 0;
        fprintf(out, "VIEW is %.*s\n %s.\n", first, list, list + first);
        ds_text_free(&views);
    }
    print_options(whole ? ~0U : 1U << verb, out);
    if (whole || verb == CLI_RUN)
        print_outputs(out);
    fputs("\nExit status: 0 done, 1 bad input or failed analysis, 2 bad usage.\n", out);
}
