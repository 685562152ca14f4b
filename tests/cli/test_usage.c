#include "core/study/options.h"
#include "tests/support/program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

TEST(bad_usage_has_status_2_and_says_what_to_do)
{
    static const struct {
        const char *words[6], *message;
    } cases[] = {
        {{NULL}, "Usage"},
        {{"info"}, "Usage: demescope info DATA..."},
        {{"run", SAMPLE_DATA}, "-o is missing"},
        {{"rnu", SAMPLE_DATA}, "Did you mean 'run'?"},
        {{"plot", "pac", SAMPLE_DATA}, "Did you mean 'pca'?"},
        {{"plot", SAMPLE_DATA}, "too few arguments"},
        {{"simulate", "a", "b", "-o", "c"}, "too many arguments"},
        {{"simulate", "sample-data/islands.scenario", "-o", "folder/"}, "folder/cohort"},
        {{SAMPLE_DATA, "--thraeds", "2"}, "Did you mean --threads?"},
        {{SAMPLE_DATA, "--K", "2"}, "Did you mean --k?"},
        {{"run", SAMPLE_DATA, "-only", "pca"}, "Did you mean --only?"},
        {{SAMPLE_DATA, "--zzz"}, "unknown option --zzz\n"},
        {{SAMPLE_DATA, "--\033[2J"}, "unknown option --?[2J"},
        {{SAMPLE_DATA, "--pops"}, "--pops needs a value"},
        {{SAMPLE_DATA, "--pops", "--ascii"}, "--pops needs a value"},
        {{SAMPLE_DATA, "--pops=a", "--pops=b"}, "given twice"},
        {{SAMPLE_DATA, "--ascii=yes"}, "takes no value"},
        {{SAMPLE_DATA, "--k", "8-2"}, "rising range"},
        {{SAMPLE_DATA, "--threads", "-1"}, "--threads takes a whole number"},
        {{SAMPLE_DATA, "--size", "80"}, "--size takes columns and rows"},
        {{SAMPLE_DATA, "--size", "5x5"}, "--size takes columns and rows"},
        {{SAMPLE_DATA, "--color", "nevr"}, "Did you mean 'never'?"},
        {{SAMPLE_DATA, "--model", "other"}, "takes only admixture"},
        {{"run", SAMPLE_DATA, "--only", "pca,admix"}, "Did you mean 'admixture'?"},
        {{"run", SAMPLE_DATA, "--only", "pca,"}, "not ''"},
        {{"--ascii", "run", SAMPLE_DATA}, "--ascii is not an option of run"},
        {{SAMPLE_DATA, "-o", "out"}, "--out is not an option of the explorer"},
    };
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        const program_result result =
            await_program(start_program((program_setup){0}, cases[i].words));
        ASSERT_ENDS(result, 2, cases[i].message);
        ck_assert_str_eq(result.out, "");
    }
}

TEST(help_fits_the_screen_and_the_manual_has_every_option)
{
    const program_result help = ASSERT_ENDS(RUN("--help"), 0, "");
    for (size_t i = 0; i < ds_n_options; i++)
        ASSERT_HAS(help.out, ds_option_table[i].name);
    for (const char *line = help.out; *line; line += strcspn(line, "\n") + 1)
        ck_assert_uint_le(strcspn(line, "\n"), 80);
    char *manual = read_text_file("docs/commands.md");
    for (const char *at = help.out; (at = strstr(at, " --")); at++) {
        char option[64];
        snprintf(option, sizeof option, "`%.*s", (int)strcspn(at + 1, " ;,\n"), at + 1);
        ASSERT_HAS(manual, option);
    }
    free(manual);
}

TEST(help_of_a_command_has_only_its_options)
{
    const program_result help = ASSERT_ENDS(RUN("simulate", "-h"), 0, "");
    ck_assert(strstr(help.out, "--seed") && !strstr(help.out, "--pcs"));
    const program_result version = ASSERT_ENDS(RUN("--version"), 0, "");
    ck_assert_str_eq(version.out, "demescope " DS_VERSION "\n");
}

static void print_to_closed_pipe(void)
{
    int ends[2];
    if (pipe(ends) != 0 || dup2(ends[1], STDOUT_FILENO) < 0 || close(ends[0]) != 0)
        abort();
}

static void print_to_full_disk(void)
{
    const int full = open("/dev/full", O_WRONLY);
    if (full < 0 || dup2(full, STDOUT_FILENO) < 0)
        abort();
}

TEST(output_that_goes_nowhere_is_an_error)
{
    ASSERT_ENDS(RUN_WITH((program_setup){.prepare = print_to_closed_pipe}, "--help"), 1,
                "cannot write to standard output: Broken pipe");
    ASSERT_ENDS(RUN_WITH((program_setup){.prepare = print_to_full_disk}, "--version"), 1,
                "cannot write to standard output: No space");
}

TEST(plot_prints_on_standard_output_and_the_explorer_needs_a_terminal)
{
    const program_result plot = ASSERT_ENDS(
        RUN("plot", "pca", SAMPLE_DATA, "--size", "60x20", "--ascii"), 0, "demescope: note: ");
    ASSERT_HAS(plot.out, "PC1");
    for (const char *line = plot.out; *line; line += strcspn(line, "\n") + 1)
        ck_assert_uint_le(strcspn(line, "\n"), 60);
    ASSERT_ENDS(
        RUN_WITH((program_setup){.prepare = print_to_closed_pipe}, "plot", "pca", SAMPLE_DATA), 1,
        "Broken pipe");
    ASSERT_ENDS(RUN(SAMPLE_DATA), 2, "terminal");
}

static void print_to_a_terminal(void)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    dup2(terminal, STDOUT_FILENO);
}

TEST(piping_into_the_explorer_says_what_to_do)
{
    ASSERT_ENDS(RUN_WITH((program_setup){.prepare = print_to_a_terminal}, "/dev/stdin"), 2,
                "demescope <(COMMAND)");
}
