#include "src/options.h"

#include "core/base/pool.h"
#include "src/choice.h"
#include "src/outputs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    INFO = 1U << CLI_INFO,
    RUN = 1U << CLI_RUN,
    CONVERT = 1U << CLI_CONVERT,
    SIMULATE = 1U << CLI_SIMULATE,
    DRAWING = 1U << CLI_EXPLORE | 1U << CLI_PLOT,
    ANALYSING = DRAWING | RUN,
    READING = ANALYSING | INFO | CONVERT,
    ALL = READING | SIMULATE,
};

/* Every setter has this signature, and most have no use for some of it. */
#define SETTER(name)                                                                               \
    static ds_status name(__attribute__((unused)) const cli_option *option,                        \
                          __attribute__((unused)) const char *value,                               \
                          __attribute__((unused)) cli_call *call,                                  \
                          __attribute__((unused)) ds_task *task)

static ds_status set_once(const char **field, const cli_option *option, const char *value,
                          ds_task *task)
{
    if (*field)
        return ds_fail(task, DS_EUSAGE, "--%s was given twice", option->name);
    *field = value;
    return DS_OK;
}

SETTER(set_pops)
{
    return set_once(&call->source.pops, option, value, task);
}

SETTER(set_reference)
{
    return set_once(&call->source.reference, option, value, task);
}

SETTER(set_place_on)
{
    return set_once(&call->source.place_on, option, value, task);
}

SETTER(set_keep)
{
    return set_once(&call->source.keep, option, value, task);
}

SETTER(set_remove)
{
    return set_once(&call->source.remove, option, value, task);
}

SETTER(set_subset)
{
    return set_once(&call->subset, option, value, task);
}

SETTER(set_script)
{
    return set_once(&call->display.script, option, value, task);
}

SETTER(set_merge)
{
    call->merged[call->source.n_merged++] = value;
    return DS_OK;
}

static const char *sex_codes_name(size_t index)
{
    static const char *const names[] = {
        [DS_CODES_AUTO] = "auto", [DS_CODES_SEX] = "sex", [DS_CODES_AUTOSOMES] = "autosomes"};
    return index < DS_COUNT(names) ? names[index] : NULL;
}

SETTER(set_layout)
{
    return set_once(&call->source.layout, option, value, task);
}

SETTER(set_sex_codes)
{
    size_t index;
    DS_TRY(cli_choose(sex_codes_name, "--sex-codes", value, task, &index));
    call->source.sex_codes = (ds_sex_codes)index;
    return DS_OK;
}

SETTER(set_out)
{
    return set_once(&call->out, option, value, task);
}

SETTER(set_only)
{
    do {
        char name[80];
        const size_t length = strcspn(value, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, value);
        size_t index;
        DS_TRY(cli_choose(cli_output_name, "--only", name, task, &index));
        call->only |= 1U << index;
        value += length;
    } while (*value++);
    return DS_OK;
}

SETTER(set_analysis_option)
{
    return ds_option_set(ds_option_find(option->name), value, &call->options, task);
}

/* For an option with one choice, which help shows as its value. */
SETTER(set_sole_choice)
{
    if (strcmp(value, option->value) == 0)
        return DS_OK;
    return ds_fail(task, DS_EUSAGE, "--%s takes only %s, not '%s'", option->name, option->value,
                   value);
}

/* Returns what follows the number, or NULL unless there is one from `low` to `high`. */
static const char *read_between(const char *text, size_t low, size_t high, size_t *out)
{
    char *end;
    *out = strtoul(text, &end, 10);
    return isdigit((unsigned char)*text) && *out >= low && *out <= high ? end : NULL;
}

SETTER(set_threads)
{
    const char *rest = read_between(value, 1, DS_MAX_THREADS, &call->config.threads);
    if (rest && !*rest)
        return DS_OK;
    return ds_fail(task, DS_EUSAGE, "--threads takes a whole number from 1 to %d, not '%s'",
                   DS_MAX_THREADS, value);
}

SETTER(set_cache)
{
    call->config.cache_folder = value;
    return *value ? DS_OK : ds_fail(task, DS_EUSAGE, "--cache takes a folder");
}

SETTER(set_cache_size)
{
    static const char units[] = "KMGT";
    size_t number = 0;
    const char *rest = read_between(value, 1, 999999, &number);
    const char *unit =
        rest && *rest && !rest[1] ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (!unit)
        return ds_fail(task, DS_EUSAGE, "--cache-size takes a size such as 500M or 8G, not '%s'",
                       value);
    call->config.cache_bytes = (uint64_t)number << 10 * (unit - units + 1);
    return DS_OK;
}

SETTER(set_no_cache)
{
    (void)value, (void)task;
    call->config.cache = false;
    return DS_OK;
}

SETTER(set_size)
{
    const char *rest = read_between(value, UI_MIN_WIDTH, UI_MAX_SIDE, &call->display.width);
    rest = rest && tolower((unsigned char)*rest) == 'x'
               ? read_between(rest + 1, UI_MIN_HEIGHT, UI_MAX_SIDE, &call->display.height)
               : NULL;
    if (rest && !*rest)
        return DS_OK;
    return ds_fail(task, DS_EUSAGE, "--size takes columns and rows from %dx%d to %dx%d, not '%s'",
                   UI_MIN_WIDTH, UI_MIN_HEIGHT, UI_MAX_SIDE, UI_MAX_SIDE, value);
}

SETTER(set_figure_size)
{
    return ui_figure_set_size(&call->display.figure, value, task);
}

SETTER(set_dpi)
{
    return ui_figure_set_dpi(&call->display.figure, value, task);
}

SETTER(set_ascii)
{
    call->display.ascii = true;
    return DS_OK;
}

static const char *color_mode_name(size_t index)
{
    static const char *const names[] = {
        [UI_COLOR_AUTO] = "auto", [UI_COLOR_ALWAYS] = "always", [UI_COLOR_NEVER] = "never"};
    return index < DS_COUNT(names) ? names[index] : NULL;
}

SETTER(set_color)
{
    size_t index;
    DS_TRY(cli_choose(color_mode_name, "--color", value, task, &index));
    call->display.color = (ui_color_mode)index;
    return DS_OK;
}

SETTER(set_help)
{
    call->help = true;
    return DS_OK;
}

SETTER(set_version)
{
    call->version = true;
    return DS_OK;
}

static const cli_option before[] = {
    {"pops", "FILE", "Population labels and other sample columns", "Files", READING, 0, set_pops},
    {"reference", "LIST", "Fit these samples or populations and project the rest: a file, or A,B,C",
     "Files", READING, 0, set_reference},
    {"place-on", "FILE", "Place the samples on a saved reference, from run --only axes", "Files",
     ANALYSING | INFO, 0, set_place_on},
    {"keep", "FILE", "Read only these samples or populations, one a line", "Files", READING, 0,
     set_keep},
    {"remove", "FILE", "Leave out these samples or populations", "Files", READING, 0, set_remove},
    {"subset", "FILE", "A drill-down and groups, from the explorer's :reproduce", "Files", RUN, 0,
     set_subset},
    {"merge", "FILE", "Add this file's samples on shared SNPs; repeatable", "Files", READING, 0,
     set_merge},
    {"sex-codes", "HOW", "Chromosomes 23 to 26: auto, sex or autosomes", "Files", READING, 0,
     set_sex_codes},
    {"layout", "HOW", "The layout of a matrix or STRUCTURE file", "Files", READING, 0, set_layout},
    {"out", "PATH", "The folder of run, the file of plot or convert, or simulate's prefix", "Files",
     RUN | 1U << CLI_PLOT | CONVERT | SIMULATE, 'o', set_out},
    {"only", "LIST", "Run just these analyses, split by commas", "Analysis", RUN, 0, set_only},
};

static const cli_option after[] = {
    {"model", "admixture", "The ancestry model", "Analysis", ANALYSING, 0, set_sole_choice},
    {"method", "ward", "How the tree is built", "Analysis", ANALYSING, 0, set_sole_choice},
    {"size", "WxH", "Columns and rows to draw in (the terminal's)", "Drawing", DRAWING, 0,
     set_size},
    {"script", "FILE", "Start by running these explorer commands, one a line", "Drawing", DRAWING,
     0, set_script},
    {"ascii", NULL, "Draw with ASCII characters only", "Drawing", DRAWING, 0, set_ascii},
    {"color", "WHEN", "auto, always or never (auto)", "Drawing", DRAWING, 0, set_color},
    {"figure-size", "SIZE", "Of figures, as 180x120mm, 7x5in or 9cm (auto)", "Drawing", DRAWING, 0,
     set_figure_size},
    {"dpi", "N", "The resolution of figures (300)", "Drawing", DRAWING, 0, set_dpi},
    {"threads", "N", "Threads (all that the process may use)", "General", ALL, 0, set_threads},
    {"cache", "DIR", "Where results persist ($XDG_CACHE_HOME/demescope)", "General", ALL, 0,
     set_cache},
    {"cache-size", "SIZE", "The most that stored results may take, as 500M or 8G (2G)", "General",
     ALL, 0, set_cache_size},
    {"no-cache", NULL, "Neither read nor store anything", "General", ALL, 0, set_no_cache},
    {"help", NULL, "Show this help", "General", ALL, 'h', set_help},
    {"version", NULL, "Show the version", "General", ALL, 0, set_version},
};

static cli_option adopt(const ds_option *option)
{
    /* `info` and `convert` take the data before QC, so --no-qc is true of them. */
    const unsigned also = strcmp(option->name, "seed") == 0    ? SIMULATE
                          : strcmp(option->name, "no-qc") == 0 ? INFO | CONVERT
                                                               : 0;
    return (cli_option){option->name,     option->value, option->help,       "Analysis",
                        ANALYSING | also, '\0',          set_analysis_option};
}

cli_option cli_option_at(size_t index)
{
    if (index < DS_COUNT(before))
        return before[index];
    index -= DS_COUNT(before);
    if (index < ds_n_options)
        return adopt(&ds_option_table[index]);
    index -= ds_n_options;
    return index < DS_COUNT(after) ? after[index] : (cli_option){0};
}
