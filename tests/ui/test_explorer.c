/* The real program, on a terminal and printing. */
#include "tests/support/terminal.h"
#include "tests/ui/fixture.h"

#include <signal.h>

static void start(const char *const *settings)
{
    const cohort_files files = write_cohort(61, four_labels, 4);
    terminal_start(
        80, 24, settings,
        WORDS(files.genotypes.text, "--pops", files.labels.text, "--k", "2-4", "--runs", "1"));
    terminal_await("Worst fit");
    terminal_await("ready");
}

static void quit(void)
{
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
    ck_assert(terminal_is_restored());
}

TEST(keys_reach_every_view_and_idle_sends_nothing)
{
    start(NULL);
    terminal_await("61 samples");
    terminal_type("1\033OC");
    terminal_await(" · PC1 ");
    terminal_type("\0332");
    terminal_await("log-likelihood");
    terminal_type("3\033OB");
    terminal_await("4 clusters");
    terminal_await("North 16");
    ck_assert_int_eq(terminal_ink("North 16"), 214);
    terminal_type("4?");
    terminal_await("How to read it");
    terminal_type("n");
    terminal_await("duplicate");
    terminal_type("\003");
    terminal_await("Nothing is running");
    terminal_drain();
    ck_assert_uint_eq(terminal_drain(), 0);
    quit();
}

TEST(work_can_be_cancelled_and_resumed)
{
    terminal_start(80, 24, NULL, WORDS(SAMPLE_DATA, "--k", "2-20", "--runs", "100"));
    terminal_await("295 samples");
    terminal_type("\003");
    terminal_await("paused");
    terminal_type("R");
    terminal_await("admixture K=");
    quit();
}

TEST(any_size_is_survived_and_the_state_kept)
{
    start(NULL);
    terminal_type("3j");
    terminal_await("4 clusters");
    terminal_drain();
    terminal_resize(1, 1);
    terminal_await("T\n");
    terminal_drain();
    terminal_resize(30, 5);
    terminal_await("Too small");
    terminal_resize(150, 45);
    terminal_await("4 clusters");
    terminal_await("■ West");
    quit();
}

TEST(signals_and_crashes_restore_the_terminal)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGABRT};
    for (size_t i = 0; i < DS_COUNT(signals); i++) {
        start(NULL);
        terminal_signal(signals[i]);
        ck_assert_int_eq(terminal_finish(), 128 + signals[i]);
        ck_assert(terminal_is_restored());
    }
    start(NULL);
    terminal_hang_up();
    ck_assert_int_eq(terminal_finish(), 128 + SIGHUP);
}

TEST(suspending_leaves_the_screen_and_continuing_redraws_it)
{
    start(NULL);
    /* No shell could continue this process, so the kernel lets it run on at once. */
    terminal_type("\032");
    terminal_await_entries(2);
    terminal_await("Worst fit");
    terminal_type("\003");
    terminal_await("Nothing is running");
    quit();
}

TEST(a_bad_file_is_reported_on_the_main_screen)
{
    const test_path path = scratch_path("broken.vcf");
    write_text_file(path.text, "##fileformat=VCFv4.2\nnonsense\n");
    terminal_start(200, 24, NULL, WORDS(path.text));
    ck_assert_int_eq(terminal_finish(), 1);
    ck_assert(terminal_is_restored());
    ASSERT_HAS(terminal_text(), "broken.vcf");
}

TEST(the_environment_chooses_colours_and_characters)
{
    start(WORDS("NO_COLOR=1"));
    ck_assert_uint_eq(terminal_count_colors(), 0);
    quit();
    start(WORDS("TERM=xterm"));
    ck_assert(terminal_count_colors() >= 4 && terminal_count_colors() <= 8);
    quit();
    start(WORDS("TERM=no-such-terminal", "LC_ALL=xx_XX.UTF-8"));
    ck_assert_uint_gt(terminal_count_colors(), 8);
    ASSERT_HAS(terminal_text(), "█");
    quit();
    start(WORDS("LC_ALL=C"));
    for (const char *at = terminal_text(); *at; at++)
        ck_assert((unsigned char)*at < 0x80);
    quit();
}

TEST(true_colour_is_sent_where_it_is_promised)
{
    static const struct {
        const char *term, *colorterm, *other;
        long rgb;
    } cases[] = {{"TERM=xterm", "COLORTERM=truecolor", NULL, 0x5fafff},
                 {"TERM=xterm-256color", "COLORTERM=24bit", "COLORFGBG=0;15", 0x005faf},
                 {"TERM=screen", "COLORTERM=truecolor", "STY=1.pts", -1},
                 {"TERM=xterm", "COLORTERM=truecolor", "NO_COLOR=1", -1}};
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        const cohort_files files = write_cohort(61, four_labels, 4);
        terminal_start(80, 24, WORDS(cases[i].term, cases[i].colorterm, cases[i].other),
                       WORDS(files.genotypes.text, "--k", "2", "--no-cache"));
        terminal_await("demescope");
        ck_assert_int_eq(terminal_true_ink("demescope"), cases[i].rgb);
        quit();
    }
}

TEST(the_mouse_pastes_and_history_work_under_any_entry)
{
    static const char *const terms[] = {"TERM=xterm-256color", "TERM=screen"};
    for (size_t i = 0; i < DS_COUNT(terms); i++) {
        start(WORDS(terms[i]));
        ck_assert(terminal_reports_mouse());
        terminal_type("\033[<0;14;2M\033[<0;14;2m");
        terminal_await("Coloured by");
        terminal_type("M");
        terminal_await("selects text");
        ck_assert(!terminal_reports_mouse());
        terminal_paste("sample Ærø\nq\n");
        terminal_await(":sample Ærø q");
        terminal_type("\033\177\r");
        terminal_await("no sample 'Ærø'");
        terminal_type("M0");
        quit();
    }
    start(NULL);
    terminal_type(":sa\033OA");
    terminal_await(":sample Ærø");
    terminal_type("\003");
    quit();
}

TEST(plot_prints_the_drawing_without_keys)
{
    const cohort_files files = write_cohort(61, four_labels, 4);
    for (size_t i = 0; ui_view_name(i); i++) {
        const program_result result =
            RUN("plot", ui_view_name(i), files.genotypes.text, "--pops", files.labels.text, "--k",
                "2-4", "--size", "70x20", "--ascii");
        ASSERT_ENDS(result, 0, "");
        ASSERT_HAS(result.out, "61 samples");
        ASSERT_HAS(result.out, i == UI_KINSHIP                     ? "duplicate"
                               : i == UI_MARKERS                   ? "Call rate"
                               : i == UI_SCREE || i == UI_LOADINGS ? "PC1"
                                                                   : "North");
        ck_assert(!strstr(result.out, "quit") && !strstr(result.out, "preview") &&
                  !strchr(result.out, '\033'));
        size_t n_lines = 0;
        for (const char *line = result.out; *line; line += strcspn(line, "\n") + 1, n_lines++)
            ck_assert_uint_le(strcspn(line, "\n"), 70);
        ck_assert_uint_eq(n_lines, 20);
    }
    ASSERT_HAS(RUN("plot", "pca", files.genotypes.text, "--color", "always").out, "\033[0;38;5;");
}

TEST(plot_fails_if_the_data_cannot_support_the_view)
{
    const cohort_files files = write_cohort(3, NULL, 0);
    const program_result result = RUN("plot", "residuals", files.genotypes.text);
    ck_assert(result.status == 1 && result.err[0] && !result.out[0]);
}

TEST(the_explorer_refuses_to_run_without_a_terminal)
{
    ASSERT_ENDS(RUN(SAMPLE_DATA), 2, "terminal");
}
