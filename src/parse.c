#include "src/cli.h"

#include "src/choice.h"
#include "src/options.h"

#include <glob.h>
#include <string.h>

static const char *option_name(size_t index)
{
    return cli_option_at(index).name;
}

static const char *command_name(size_t index)
{
    return index + 1 < CLI_N_COMMANDS ? cli_commands[index + 1].name : NULL;
}

/* Finds the option that `word` spells as --name, --name=value, -x or -xvalue. */
static ds_status find_option(const char *word, cli_option *option, const char **value,
                             ds_task *task)
{
    const bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    const size_t length = strcspn(start, "=");
    char name[80];
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    const char *nearest = cli_nearest(option_name, name);
    /* "-only" is a slip for --only, not -o with the value "nly". */
    const bool is_short = !is_long && !(nearest && strcmp(nearest, name) == 0);
    for (size_t i = 0; (*option = cli_option_at(i)).name; i++) {
        if (is_long && strcmp(option->name, name) == 0) {
            *value = start[length] ? start + length + 1 : NULL;
            return DS_OK;
        }
        if (is_short && option->letter == *start) {
            *value = start[1] ? start + 1 + (start[1] == '=') : NULL;
            return DS_OK;
        }
    }
    const char *dashes = is_long ? "--" : "-";
    if (nearest)
        return ds_fail(task, DS_EUSAGE, "unknown option %s%s. Did you mean --%s?", dashes, name,
                       nearest);
    return ds_fail(task, DS_EUSAGE, "unknown option %s%s", dashes, name);
}

/* Reads the option at *at and moves to its last word. Adds the verbs that do not take it to
 * `refused_by`, where each verb has the name of the first such option. */
static ds_status read_option(cli_call *call, int *at, const char **refused_by, ds_task *task)
{
    cli_option option;
    const char *value = NULL;
    DS_TRY(find_option(call->argv[*at], &option, &value, task));
    if (!option.value && value)
        return ds_fail(task, DS_EUSAGE, "--%s takes no value", option.name);
    if (option.value && !value && *at + 1 < call->argc &&
        strncmp(call->argv[*at + 1], "--", 2) != 0)
        value = call->argv[++*at];
    if (option.value && (!value || !*value))
        return ds_fail(task, DS_EUSAGE, "--%s needs a value: --%s %s", option.name, option.name,
                       option.value);
    for (size_t verb = 0; verb < CLI_N_COMMANDS; verb++)
        if (!(option.verbs >> verb & 1) && !refused_by[verb])
            refused_by[verb] = option.name;
    return option.set(&option, value, call, task);
}

static bool names_files(const char *prefix)
{
    char pattern[128];
    snprintf(pattern, sizeof pattern, "%s.*", prefix);
    glob_t found;
    bool any = glob(prefix, GLOB_NOSORT, NULL, &found) == 0;
    any |= glob(pattern, GLOB_NOSORT | GLOB_APPEND, NULL, &found) == 0;
    globfree(&found);
    return any;
}

/* The first operand is a command, a slip for one, or data for the explorer. */
static ds_status read_first_word(cli_call *call, const char *word, ds_task *task)
{
    for (cli_verb verb = CLI_INFO; verb < CLI_N_COMMANDS; verb++) {
        if (strcmp(cli_commands[verb].name, word) == 0) {
            call->verb = verb;
            return DS_OK;
        }
    }
    const char *nearest = strpbrk(word, "./") ? NULL : cli_nearest(command_name, word);
    if (nearest && !names_files(word))
        return ds_fail(task, DS_EUSAGE, "'%s' is neither a command nor a file. Did you mean '%s'?",
                       word, nearest);
    call->operands[call->n_operands++] = word;
    return DS_OK;
}

static ds_status check_operands(cli_call *call, ds_task *task)
{
    const cli_command *command = &cli_commands[call->verb];
    const size_t least = command->n_before_data + command->needs_data;
    const char *fault = call->n_operands < least                           ? "too few arguments"
                        : call->n_operands > least && !command->needs_data ? "too many arguments"
                        : command->needs_out && !call->out                 ? "-o is missing"
                                                                           : NULL;
    if (fault)
        return ds_fail(task, DS_EUSAGE, "%s. Usage: demescope %s%s%s", fault, command->name,
                       *command->name ? " " : "", command->operands);
    call->source.paths = call->operands + command->n_before_data;
    call->source.n_paths = call->n_operands - command->n_before_data;
    return DS_OK;
}

ds_status cli_parse(int argc, char **argv, cli_call *call, ds_task *task)
{
    *call = (cli_call){
        .argc = argc, .argv = argv, .options = ds_options_default(), .config.cache = true};
    if (!(call->operands = ds_alloc(2 * (size_t)argc + 1, sizeof *call->operands)))
        return ds_no_memory(task, "the arguments");
    call->source.merged = call->merged = call->operands + argc + 1;
    const char *refused_by[CLI_N_COMMANDS] = {0};
    bool options_ended = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        const bool is_first = call->verb == CLI_EXPLORE && call->n_operands == 0;
        if (!options_ended && strcmp(word, "--") == 0)
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1])
            DS_TRY(read_option(call, &at, refused_by, task));
        else if (!options_ended && is_first && strcmp(word, "help") == 0)
            call->help = true;
        else if (!options_ended && is_first)
            DS_TRY(read_first_word(call, word, task));
        else
            call->operands[call->n_operands++] = word;
    }
    if (call->help || call->version)
        return DS_OK;
    if (refused_by[call->verb])
        return ds_fail(task, DS_EUSAGE, "--%s is not an option of %s", refused_by[call->verb],
                       call->verb == CLI_EXPLORE ? "the explorer" : cli_commands[call->verb].name);
    return check_operands(call, task);
}
