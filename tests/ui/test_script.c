/* Scripts, and the command that reproduces the screen, through the real program. */
#include "core/ancestry/ancestry.h"
#include "core/pca/pca.h"
#include "core/qc/prune.h"
#include "tests/support/terminal.h"
#include "tests/ui/fixture.h"

#include <stdlib.h>
#include <unistd.h>

static test_path write_script(const char *lines)
{
    const test_path path = scratch_path("steps.txt");
    write_text_file(path.text, lines);
    return path;
}

static program_result plot(const char *view, const char *lines)
{
    const cohort_files files = write_cohort(61, four_labels, 4);
    return RUN("plot", view, files.genotypes.text, "--pops", files.labels.text, "--k", "2-4",
               "--runs", "1", "--script", write_script(lines).text);
}

static void explore(const char *lines)
{
    const cohort_files files = write_cohort(61, four_labels, 4);
    terminal_start(200, 30, NULL,
                   WORDS(files.genotypes.text, "--pops", files.labels.text, "--k", "2-4", "--runs",
                         "1", lines ? "--script" : NULL, write_script(lines ? lines : "").text));
}

TEST(plot_draws_its_view_in_the_state_that_a_script_leaves)
{
    const program_result result =
        plot("tree", "\xef\xbb\xbf# Saved on Windows\r\n\r\n  :cut 4 \r\nx-axis 3\r\nsample s5");
    ASSERT_ENDS(result, 0, "");
    ASSERT_HAS(result.out, "s5");
    ASSERT_HAS(result.out, "West 15");
    ck_assert(!strstr(result.out, "PC3 ("));
}

TEST(a_line_waits_for_the_results_of_other_views)
{
    ASSERT_ENDS(plot("tree", "select PC1 > -1000\n"), 0, "61");
}

TEST(a_failing_line_is_named)
{
    const program_result result = plot("pca", "# one\n\nk 3\nveiw tree\n");
    ASSERT_ENDS(result, 1, "steps.txt");
    ASSERT_HAS(result.err, "line 4: There is no command 'veiw'. Did you mean 'view'?");
    ck_assert_str_eq(result.out, "");
    ASSERT_ENDS(plot("pca", "sample nobody\n"), 1, "line 1: There is no sample");
    ASSERT_ENDS(plot("pca", "command\n"), 1, "needs an argument");
    ASSERT_ENDS(RUN("plot", "pca", SAMPLE_DATA, "--script", "absent.txt"), 1, "absent.txt");
    explore("view pca\nk 99\n");
    ck_assert_int_eq(terminal_finish(), 1);
    ck_assert(terminal_is_restored());
    ASSERT_HAS(terminal_text(), "line 2");
}

TEST(the_explorer_plays_a_script_from_the_default_state)
{
    explore("view tree\ncut 7\nquit\nnonsense\n");
    ck_assert_int_eq(terminal_finish(), 0);
    explore(NULL);
    terminal_await("ready");
    terminal_type("3:cut 9\r");
    terminal_await("9 clusters");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
    explore("view tree\ncut next\n");
    terminal_await("4 clusters");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
}

/* Runs the command on a printed page as a user who copied it would, in the scratch folder. */
static void paste_into_shell(const char *page)
{
    const char *start = strstr(page, "\ndemescope run ");
    ck_assert_msg(start, "no command in: %.1500s", page);
    char *program = realpath(program_path(), NULL);
    ds_text line = {0};
    ds_text_printf(&line, "demescope() { \"$0\" \"$@\" --no-cache; }; cd \"$1\"%.*s",
                   (int)(strstr(start, "\n\n") - start), start);
    ASSERT_ENDS(RUN_WITH((program_setup){.program = "/bin/bash"}, "-c", line.bytes, program,
                         scratch_path(".").text),
                0, "");
    ds_text_free(&line);
    free(program);
}

/* Whether a table of `run` has the samples and, column for column, the numbers of a result. */
static void assert_table_is(const char *name, const double *values, size_t n_columns)
{
    char *table = read_text_file(scratch_path("results/%s", name).text);
    char *at = strchr(table, '\n') + 1;
    const ds_scope *scope = app.model.scope;
    for (size_t row = 0; row < scope->n_samples; row++) {
        ck_assert_str_eq(strsep(&at, "\t"), scope->data->samples.ids.at[scope->samples[row]]);
        ck_assert_str_eq(strsep(&at, "\t"), ds_factor_label(&scope->pops, row));
        for (size_t column = 0; column < n_columns; column++)
            ck_assert_double_eq_tol(strtod(at, &at), values[row * n_columns + column], 1e-5);
        ck_assert(*at++ == '\n');
    }
    ck_assert_str_eq(at, "");
    free(table);
}

/* What --keep would use in place of the pruning that a drill-down inherits. */
static size_t markers_when_pruned_afresh(void)
{
    const ds_scope *drilled = app.model.scope;
    const ds_scope *kept = ds_study_scope(app.study, NULL, drilled->samples, drilled->n_samples,
                                          NULL, &drilled->options);
    const ds_request request = {.analysis = DS_PRUNE};
    ck_assert(kept && ds_study_want(app.study, kept, &request, 1, 1) &&
              ds_study_wait(app.study, 60));
    const ds_result *result = ds_study_peek(app.study, kept, request).result;
    const size_t n = ds_pruned_of(result).n_markers;
    ds_result_release(result);
    return n;
}

TEST(the_shown_command_reproduces_a_drill_down_with_groups)
{
    open_cohort(61, four_labels, 4);
    execute("set ld-r2 0.3");
    execute("set pcs 4");
    execute("select population = West");
    execute("drop");
    execute("select id = s1");
    execute("drop");
    execute("select PC1 > 0");
    execute("group Ann's $HOME");
    ck_assert_int_ne(ui_execute(&app, "reproduce"), DS_OK);
    ASSERT_HAS(app.message, "reproduce FILE");
    char line[1100];
    snprintf(line, sizeof line, "reproduce %s", scratch_path("it's a \"$set\" \xff\xc3\xa9").text);
    execute(line);
    ASSERT_HAS(screen_text(), "--ld-r2 0.3");
    ck_assert(!strstr(screen_text(), "--maf"));
    show_in(40, 40, app.grid.theme);
    paste_into_shell(screen_text());
    ck_assert_uint_eq(app.model.scope->n_samples, 45);
    assert_table_is("pca.tsv", ds_pca_of(ui_model_result(&app.model, DS_PCA, 0)).scores, 4);
    assert_table_is("admixture.3.tsv",
                    ds_ancestry_of(ui_model_result(&app.model, DS_ADMIXTURE, 3)).q, 3);
    ck_assert_uint_ne(ds_pruned_of(ui_model_result(&app.model, DS_PRUNE, 0)).n_markers,
                      markers_when_pruned_afresh());
}

TEST(the_shown_command_reproduces_a_reference_through_a_drill_down)
{
    open_cohort(61, four_labels, 4);
    execute("set pcs 4");
    execute("select id = s1");
    execute("drop");
    execute("select population != West");
    execute("reference");
    char line[1100];
    snprintf(line, sizeof line, "reproduce %s", scratch_path("chosen").text);
    execute(line);
    paste_into_shell(screen_text());
    assert_table_is("pca.tsv", ds_pca_of(ui_model_result(&app.model, DS_PCA, 0)).scores, 4);
}

TEST(the_shown_command_has_the_given_reference_until_that_is_cleared)
{
    const test_path script = scratch_path("script");
    const cohort_files cohort = write_cohort(61, four_labels, 4);
    for (int cleared = 0; cleared < 2; cleared++) {
        write_text_file(script.text, cleared ? "reference off\nreproduce\n" : "reproduce\n");
        const program_result shown = ASSERT_ENDS(
            RUN("plot", "pca", cohort.genotypes.text, "--pops", cohort.labels.text, "--reference",
                "East,West", "--script", script.text, "--cache", scratch_path("cache").text),
            0, "");
        ck_assert_int_eq(strstr(shown.out, "East,West") == NULL, cleared);
    }
}

TEST(with_a_cache_the_subset_needs_no_name)
{
    const program_result plain = plot("pca", "reproduce\n");
    ASSERT_HAS(plain.out, "--runs 1");
    ck_assert(!strstr(plain.out, "--subset"));
    paste_into_shell(plot("pca", "select population = West\ndrop\nreproduce\n").out);
    char *samples = read_text_file(scratch_path("results/samples.tsv").text);
    ck_assert(strstr(samples, "North") && !strstr(samples, "West"));
    free(samples);
}

TEST(a_subset_of_other_data_is_refused)
{
    static const char *const cases[][2] = {
        {"s0\ns1\n", "use --keep"},
        {"demescope subset 1\n1\ts0\tA\n1\ts10\tA\n", "line 3: expected sample 's1'"},
        {"demescope subset 1\n-1\ts0\tA\n", "line 2: expected a number"},
        {"demescope subset 1\n1\ts0\tA\n", "ends before sample 's1'"},
        {"demescope subset 1\n1\ts0\n1\ts1\n1\ts2\n1\ts3\n", "more samples"},
    };
    const cohort_files files = write_cohort(3, NULL, 0);
    for (size_t i = 0; i < DS_COUNT(cases); i++)
        ASSERT_ENDS(RUN("run", files.genotypes.text, "-o", scratch_path("out").text, "--subset",
                        write_script(cases[i][0]).text),
                    1, cases[i][1]);
}

static bool said_writing;

static bool note_frame(const ui_grid *grid)
{
    (void)grid;
    said_writing =
        strstr(screen_text(), "Writing ") && access(scratch_path("a.svg").text, F_OK) != 0;
    return true;
}

TEST(an_export_is_announced_before_it_holds_up_the_keys)
{
    open_cohort(20, four_labels, 4);
    app.show = note_frame;
    char line[1100];
    snprintf(line, sizeof line, "export %s", scratch_path("a.svg").text);
    execute(line);
    ck_assert(said_writing);
    ASSERT_HAS(app.message, "Wrote ");
}

TEST(reproduce_can_be_repeated_but_replaces_nothing)
{
    char line[1100];
    snprintf(line, sizeof line, "reproduce %s", scratch_path("subset").text);
    open_cohort(20, four_labels, 4);
    press("/North\rD");
    execute(line);
    execute(line);
    execute("up");
    ck_assert_int_eq(ui_execute(&app, line), DS_EIO);
}

TEST(the_table_of_samples_is_not_exported_with_a_preview_in_it)
{
    char line[1100];
    snprintf(line, sizeof line, "export %s", scratch_path("samples.tsv").text);
    open_cohort(20, four_labels, 4);
    press("9");
    app.model.answers[DS_PCA][0].state = DS_RUNNING;
    ck_assert_int_ne(ui_execute(&app, line), DS_OK);
    ASSERT_HAS(app.message, "not final");
    press("");
    execute(line);
}
