/* The state on disk. */
#include "tests/support/terminal.h"
#include "tests/ui/fixture.h"
#include "ui/members.h"

#include <fcntl.h>
#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { N = 41 };

static cohort_files files;

static void make_data(void)
{
    files = write_cohort(N, four_labels, 4);
}

/* `keep` is the text of a keep list and `maf` is given on the command line; each may be NULL. */
static void open_into(ui_app *own, const char *keep, const char *maf)
{
    static test_path cache, keep_path;
    static const char *path = files.genotypes.text;
    static ds_source sources[2];
    ck_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    ui_save_now(own);
    ui_app_close(own);
    *own = (ui_app){.remembers = true};
    cache = scratch_path("cache");
    keep_path = scratch_path("keep.txt");
    write_text_file(keep_path.text, keep ? keep : "");
    ds_source *source = &sources[own != &app];
    *source = (ds_source){.n_paths = 1,
                          .paths = &path,
                          .pops = files.labels.text,
                          .keep = keep ? keep_path.text : NULL};
    ds_options options = ds_options_default();
    options.k = (ds_range){2, 3};
    options.runs = 2;
    ds_task task = {0};
    if (maf)
        ASSERT_OK(ds_option_set(ds_option_find("maf"), maf, &options, &task), &task);
    const ds_study_config config = {.threads = 1, .cache = true, .cache_folder = cache.text};
    ASSERT_OK(ui_app_open(own, source, &config, &options, &task), &task);
    ui_app_set_display(own, 130, 30, (ui_theme){.depth = UI_256_COLORS});
    ASSERT_OK(ui_app_settle(own, &task), &task);
    ASSERT_OK(ui_app_draw(own, &task), &task);
}

static void reopen(void)
{
    open_into(&app, NULL, NULL);
}

/* The one file in the saved folder that ends so, or "" if there is none. */
static test_path saved_file(const char *ending)
{
    test_path path = {""};
    glob_t found;
    if (glob(scratch_path("cache/saved/*%s", ending).text, 0, NULL, &found) == 0) {
        ck_assert_uint_eq(found.gl_pathc, 1);
        snprintf(path.text, sizeof path.text, "%s", found.gl_pathv[0]);
    }
    globfree(&found);
    return path;
}

static test_path state_file(void)
{
    return saved_file("[0-9a-f][0-9a-f].json");
}

/* Closes the explorer, and puts `text` in its file. */
static void plant(const char *text)
{
    press("1]");
    ui_save_now(&app);
    write_text_file(state_file().text, text);
}

static const char *label_of(const char *id)
{
    const ds_scope *scope = app.model.scope;
    const int32_t row = ui_model_row(&app.model, ds_names_find(&scope->data->samples.ids, id));
    ck_assert_int_ne(row, UI_NO_ROW);
    return ds_factor_label(&scope->pops, (size_t)row);
}

TEST(reopening_returns_to_the_same_screen)
{
    make_data();
    reopen();
    ck_assert_str_eq(app.message, "");
    press("/North\rD/s1\rGOdd\r2}o|1fxg/s2\rI:color heterozygosity\r:set pcs 5\r/West\r+T");
    app.message[0] = '\0';
    press("");
    char *before = strdup(screen_text());
    reopen();
    ASSERT_HAS(screen_text(),
               "Restored (:reset starts afresh): view, pcs 5, 1 group, drill-down, selection");
    app.message[0] = '\0';
    press("");
    ck_assert_str_eq(screen_text(), before);
    free(before);
    struct stat facts;
    ck_assert(stat(state_file().text, &facts) == 0 && (facts.st_mode & 0777) == 0600);

    const ui_state restored = app.state;
    execute("reset");
    ck_assert(!ui_states_differ(&app.state, &app.fresh, false));
    ui_save_now(&app);
    press("u");
    ck_assert(!ui_states_differ(&app.state, &restored, false));
    reopen();
    ck_assert_str_eq(label_of("s1"), "Odd");
    execute("reset");
    reopen();
    ck_assert(!app.message[0] && !ui_states_differ(&app.state, &app.fresh, false));
}

TEST(version_1_still_opens)
{
    make_data();
    reopen();
    char *text = read_text_file("tests/ui/state-v1.json");
    plant(text);
    free(text);
    reopen();
    const ui_state *state = &app.state;
    ASSERT_HAS(screen_text(), "first twelve  12 of 41 samples");
    ASSERT_HAS(screen_text(), "2 selected");
    ck_assert_str_eq(label_of("s5"), "Odd 100%");
    ck_assert_uint_eq(state->groups->at[1].color, ui_color_of(UI_CLUSTER, 1));
    ck_assert(state->options.maf == 0.1 && state->options.pcs == 4 && state->cursor == 4);
    ck_assert(state->view == UI_PCA && state->split && state->panes[0] == UI_TREE_VIEW);
    ck_assert(state->flipped == 5 && state->pc_x == 2 && state->n_clusters == 4 && state->light);
    ck_assert(ui_set_has(state->hidden, 7) && state->order == UI_BY_VARIABLE);
    ck_assert_double_eq(ui_crop_span(state->windows[UI_TREE_VIEW].x), 0.5);
}

TEST(the_command_line_wins_and_is_not_saved)
{
    make_data();
    reopen();
    press(":set maf 0.2\r:set seed 9\r");
    open_into(&app, NULL, "0.05");
    ck_assert(app.state.options.maf == 0.05 && app.state.options.seed == 9);
    execute("set seed 8");
    reopen();
    ck_assert(app.state.options.maf == 0.2 && app.state.options.seed == 8);
}

TEST(fewer_samples_lose_nothing_of_the_others)
{
    make_data();
    reopen();
    press("/North\rGPole\r/th\rGBoth\r/s0\rGPole\r/East\rd/s5\r");
    open_into(&app, "North\nWest\ns1\n", NULL);
    ck_assert(!app.state.drill && !app.state.selection);
    ck_assert_str_eq(label_of("s4"), "Pole");
    press("2");
    execute("ungroup Pole");
    reopen();
    ck_assert(app.state.view == UI_ADMIXTURE && app.model.scope->n_samples == 10);
    ck_assert(ui_set_has(app.state.selection, 5));
    execute("up");
    ck_assert_str_eq(label_of("s2"), "Both");
    ck_assert_str_eq(label_of("s4"), "North");
}

TEST(samples_are_found_by_id_whatever_their_order_or_bytes)
{
    make_data();
    reopen();
    press("/s1\r");
    execute("group caf\xe9 %41");
    press("/s2\r");
    ui_save_now(&app);
    char *vcf = read_text_file(files.genotypes.text), *ids = strstr(vcf, "\ts1\ts2\ts3\t");
    ids[2] = '3', ids[5] = '1', ids[8] = '2';
    write_text_file(files.genotypes.text, vcf);
    free(vcf);
    files.labels = scratch_path("other.tsv");
    write_text_file(files.labels.text, "id\tpopulation\ns0\tA\ns1\tB\ns2\tC\ns3\tD\ns4\tE\n");
    reopen();
    ck_assert_str_eq(label_of("s1"), "caf\xe9 %41");
    ck_assert_uint_eq(app.state.selection->bits[0], 1 << 3);
    ck_assert_uint_eq(app.state.groups->at[0].color, ui_color_of(UI_POPULATION, 5));
}

TEST(two_explorers_keep_each_others_groups)
{
    static ui_app other;
    make_data();
    reopen();
    open_into(&other, NULL, NULL);
    press("/North\rGMine\r");
    ui_save_now(&app);
    ck_assert(ui_execute(&other, "find West") == DS_OK &&
              ui_execute(&other, "group Yours") == DS_OK);
    ui_save_now(&other);
    press("3");
    reopen();
    ck_assert_str_eq(label_of("s0"), "Mine");
    ck_assert_str_eq(label_of("s3"), "Yours");
    ck_assert_str_eq(saved_file("aside*").text, "");

    ck_assert(ui_execute(&other, "find North") == DS_OK &&
              ui_execute(&other, "group Ours") == DS_OK);
    ui_save_now(&other);
    ASSERT_HAS(other.message, "set aside");
    char *aside = read_text_file(saved_file(".aside-1.json").text);
    ASSERT_HAS(aside, "Mine");
    free(aside);
    ui_app_close(&other);
    reopen();
    ck_assert_str_eq(label_of("s0"), "Ours");
}

#define STATE(members) "{\"format\": \"demescope state\", \"version\": 1, \"state\": {" members "}}"

TEST(a_damaged_or_newer_file_is_set_aside)
{
    static const char *const texts[] = {
        "{\"format\": \"demescope state\", \"version\": 2, \"state\": {}}",
        "",
        "{\"format\": \"demescope state\", \"version\": 1, \"state\": {\"view\": \"tr",
        "[1]",
        STATE("\"k\": -1"),
        STATE("\"view\": \"tree\", \"selection\": [3]"),
        STATE("\"zoom\": {\"pca\": [0.7, 0.7, 0, 0]}"),
        STATE("\"options\": {\"maf\": \"9\"}"),
        STATE("\"groups\": [{\"name\": \"A\", \"color\": 5}]"),
    };
    make_data();
    reopen();
    for (size_t i = 0; i < DS_COUNT(texts); i++) {
        plant(texts[i]);
        reopen();
        ASSERT_HAS(screen_text(), "The saved state was set aside");
        ASSERT_HAS(ds_text_string(&app.notes), i ? "it is damaged" : "a newer demescope");
        ck_assert(!ui_states_differ(&app.state, &app.fresh, false));
    }
    plant(texts[0]);
    press("2");
    ui_save_now(&app);
    for (size_t i = 0; i <= DS_COUNT(texts); i++) {
        char ending[32];
        snprintf(ending, sizeof ending, ".aside-%zu.json", i + 1);
        char *kept = read_text_file(saved_file(ending).text);
        ck_assert_str_eq(kept, texts[i % DS_COUNT(texts)]);
        free(kept);
        unlink(saved_file(ending).text);
    }
}

TEST(values_past_the_data_are_brought_within_them)
{
    make_data();
    reopen();
    plant(STATE(
        "\"k\": 30, \"clusters\": 9999, \"x_axis\": 9999, \"legend\": 9999, \"runs\": [9, 9, 9, 9],"
        "\"split\": true, \"view\": \"pca\", \"color\": \"variable\", \"color_variable\": \"gone\","
        "\"order\": \"variable\", \"points\": \"later\", \"later\": 1"));
    reopen();
    ck_assert(app.state.k == 3 && app.state.n_clusters == N && !app.state.runs[3] &&
              !app.state.split);
    for (const char *key = "1f)x234"; *key; key++)
        press((char[]){*key, 0});
    ui_save_now(&app);
    char *text = read_text_file(state_file().text);
    ASSERT_HAS(text, "\"later\": 1");
    free(text);
}

static void await_writer(void)
{
    while (ui_save_soon(&app) >= 0)
        usleep(1000);
}

TEST(a_save_waits_only_for_lesser_changes_and_never_when_idle)
{
    make_data();
    reopen();
    ck_assert_double_lt(ui_save_soon(&app), 0);
    ck_assert_str_eq(state_file().text, "");
    press("1l");
    ck_assert_double_gt(ui_save_soon(&app), 0);
    press(" GA\r");
    ui_save_soon(&app);
    ui_app_close(&app);
    ck_assert_str_ne(state_file().text, "");
}

TEST(a_failed_save_is_said_and_made_up_for)
{
    make_data();
    reopen();
    const test_path folder = scratch_path("cache/saved"), away = scratch_path("cache/away");
    ck_assert_int_eq(rename(folder.text, away.text), 0);
    press("/s1\rGA\r");
    await_writer();
    ASSERT_HAS(app.message, "could not be saved");
    ck_assert_double_lt(ui_save_soon(&app), 0);
    ck_assert_int_eq(rename(away.text, folder.text), 0);
    reopen();
    ck_assert_str_eq(label_of("s1"), "A");
}

TEST(keys_do_not_wait_for_a_save)
{
    make_data();
    reopen();
    const int held = open(saved_file(".lock").text, O_RDWR);
    ck_assert_int_eq(flock(held, LOCK_EX), 0);
    press("/s1\rGA\r");
    ck_assert_double_gt(ui_save_soon(&app), 0);
    ck_assert_str_eq(state_file().text, "");
    press("/s2\rGB\r");
    close(held);
    await_writer();
    reopen();
    ck_assert_str_eq(label_of("s1"), "A");
    ck_assert_str_eq(label_of("s2"), "B");
}

TEST(discarded_groups_can_be_restored_another_day)
{
    static const char *const discards[] = {"reset", "ungroup", "adopt"};
    make_data();
    reopen();
    ck_assert_int_eq(ui_execute(&app, "restore"), DS_EUSAGE);
    press("/s1\rGOdd\r/North\rD");
    for (size_t i = 0; i < DS_COUNT(discards); i++) {
        execute(discards[i]);
        reopen();
        ck_assert_str_ne(label_of("s1"), "Odd");
        execute("restore");
        reopen();
        ck_assert_str_eq(label_of("s1"), "Odd");
        ck_assert_ptr_nonnull(app.state.drill);
    }
    execute("restore");
    ck_assert_str_ne(label_of("s1"), "Odd");
    execute("restore 1");
    ck_assert_str_eq(label_of("s1"), "Odd");
}

static void start(const char *last_word)
{
    const test_path cache = scratch_path("cache");
    terminal_start(80, 24, NULL,
                   WORDS(files.genotypes.text, "--pops", files.labels.text, "--k", "2", "--cache",
                         cache.text, last_word));
    terminal_await("ready");
}

static void await_saved(const char *part)
{
    for (bool found = false; !found; usleep(10000)) {
        char *text = state_file().text[0] ? read_text_file(state_file().text) : NULL;
        found = text && strstr(text, part);
        free(text);
    }
}

TEST(the_real_program_survives_a_kill_and_a_hang_up)
{
    make_data();
    start(NULL);
    terminal_type("/North\rD/s1\rGOdd\r/West\r");
    terminal_await("10 selected");
    terminal_type("3");
    await_saved("\"tree\"");
    terminal_signal(SIGKILL);
    ck_assert_int_eq(terminal_finish(), 128 + SIGKILL);

    start(NULL);
    terminal_await("Restored");
    terminal_await("without North");
    terminal_await("10 selected");
    terminal_await("clusters at height");
    terminal_type("1");
    terminal_await("PC2 (");
    terminal_hang_up();
    ck_assert_int_eq(terminal_finish(), 128 + SIGHUP);

    start(NULL);
    terminal_await("PC2 (");
    terminal_await("Odd");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);

    const test_path cache = scratch_path("cache");
    const program_result plot = RUN("plot", "pca", files.genotypes.text, "--pops",
                                    files.labels.text, "--cache", cache.text);
    ck_assert(plot.status == 0 && strstr(plot.out, "North") && !strstr(plot.out, "Odd"));
    start("--no-cache");
    ck_assert(!strstr(terminal_text(), "selected"));
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
}

static void start_script(const char *lines)
{
    const test_path script = scratch_path("script");
    char word[sizeof script.text + 16];
    write_text_file(script.text, lines);
    snprintf(word, sizeof word, "--script=%s", script.text);
    start(word);
    terminal_await("10 selected");
}

TEST(a_script_leaves_the_saved_view_alone)
{
    make_data();
    start(NULL);
    terminal_type("/North\rD3q");
    ck_assert_int_eq(terminal_finish(), 0);
    char *before = read_text_file(state_file().text);

    start_script("view pca\nfind West\n");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
    char *after = read_text_file(state_file().text);
    ck_assert_str_eq(after, before);
    free(before);
    free(after);

    start_script("view pca\nfind West\n");
    terminal_type("GMine\r");
    terminal_await(":restore returns to it");
    await_saved("Mine");
    terminal_type(":restore\r");
    terminal_await("without North");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
}

TEST(a_chosen_reference_is_restored)
{
    make_data();
    reopen();
    execute("select pop != North");
    execute("reference");
    execute("loadings");
    reopen();
    ck_assert_uint_eq(ui_model_reference_size(&app.model), 30);
    ck_assert_int_eq(app.state.view, UI_LOADINGS);
}
