/* Seeded random keys, commands, clicks and resizes. $DEMESCOPE_SEED plays other sequences. */
#include "core/base/random.h"
#include "tests/ui/fixture.h"
#include "ui/saved_form.h"
#include "ui/screen.h"

#include <stdlib.h>

enum { N_EVENTS = 1500 };

static ds_random dice;

static int roll(size_t n)
{
    return (int)ds_random_below(&dice, n);
}

static void type_key(void)
{
    static const int specials[] = {UI_KEY_TAB,    UI_KEY_ENTER, UI_KEY_ESCAPE,
                                   UI_KEY_ESCAPE, UI_KEY_SPACE, UI_KEY_BACKSPACE,
                                   UI_CTRL('P'),  UI_CTRL('W'), 0x6f22};
    const int kind = roll(10);
    const int key = kind < 2   ? UI_KEY_LEFT + roll(UI_KEY_WORD_RIGHT - UI_KEY_LEFT + 1)
                    : kind < 4 ? specials[roll(DS_COUNT(specials))]
                    : kind < 5 ? '0' + roll(10)
                               : ' ' + roll('~' - ' ' + 1);
    /* A typed line could write a file anywhere, so none is run. */
    const bool runs = app.prompt.sign && key == UI_KEY_ENTER;
    ui_handle(&app, (ui_event){UI_KEY_EVENT, .key = runs ? UI_KEY_ESCAPE : key});
    if (app.prompt.sign && roll(4) == 0)
        ui_press(&app, UI_KEY_ESCAPE);
}

static void run_command(void)
{
    static const char *const arguments[] = {"",         "next",      "previous",
                                            "0",        "1",         "3",
                                            "40",       "-1",        "99999999999999999999",
                                            "all",      "North",     "s3",
                                            "depth",    "-site",     "PC9",
                                            "q4",       "cluster",   "id",
                                            "residual", "depth > 3", "PC1 < 0",
                                            "k 2-3",    "k 1-5",     "pcs 1",
                                            "pcs 4",    "maf 0.49",  "maf auto",
                                            "runs 2",   "match s1",  "\033[31m%s漢\xff"};
    ui_commands lists[UI_N_KNOWN_LISTS];
    ui_commands_known(&app, lists);
    const ui_commands list = lists[roll(UI_N_KNOWN_LISTS)];
    size_t n = 0;
    while (list[n])
        n++;
    const char *name = n ? list[roll(n)]->name : "set";
    char line[100];
    snprintf(line, sizeof line, "%s %s", roll(12) ? name : "set",
             arguments[roll(DS_COUNT(arguments))]);
    if (!app.prompt.sign && strcmp(name, "reproduce") != 0)
        ui_execute(&app, line);
}

static void use_mouse(void)
{
    const ui_mouse mouse = {(ui_mouse_action)roll(UI_MOUSE_WHEEL_DOWN + 1),
                            roll((size_t)app.width + 2), roll((size_t)app.height + 2),
                            roll(4) == 0};
    ui_handle(&app, (ui_event){UI_MOUSE_EVENT, .mouse = mouse});
}

static void resize(void)
{
    const ui_theme theme = {.depth = roll(2) ? UI_256_COLORS : UI_MONOCHROME,
                            .ascii = roll(3) == 0};
    const int least = roll(8) ? 0 : UI_MIN_HEIGHT - 1;
    ui_app_set_display(&app, UI_MIN_WIDTH - least + roll(140), UI_MIN_HEIGHT - least + roll(30),
                       theme);
}

/* Now and then with the analyses still running. */
static void check_screen(void)
{
    ds_task task = {0};
    ASSERT_OK(roll(4) ? ui_app_settle(&app, &task) : ui_app_update(&app, &task), &task);
    ASSERT_OK(ui_app_draw(&app, &task), &task);
    ck_assert_ptr_null(strpbrk(screen_text(), "\033\a\b\t\r\x7f\xff"));
    for (size_t sample = 0; sample < app.model.scope->data->samples.n; sample++)
        if (ui_set_has(app.state.selection, sample))
            ck_assert_int_ne(ui_model_row(&app.model, (int32_t)sample), UI_NO_ROW);
}

/* Some views have nothing to give in some states, and say so. */
static void export_view(void)
{
    char line[1100];
    snprintf(line, sizeof line, "export %s", scratch_path(roll(3) ? "a.tsv" : "a.svg").text);
    ck_assert_int_ne(ui_execute(&app, line), DS_ENOMEM);
}

/* A state that could not be read back would cost the user all of it. */
static void check_saved_form(void)
{
    const ds_dataset *data = app.model.scope->data;
    json_t *members = json_object();
    ds_arena arena = {0};
    ui_state read = app.fresh;
    bool clashed = false;
    ck_assert(ui_write_members(members, &(ui_change){data, &app.fresh, &app.fresh, &app.state},
                               &clashed));
    ck_assert_msg(ui_read_members(members, data, &arena, &read), "%.3000s", json_dumps(members, 0));
    ck_assert_uint_eq(ui_group_count(read.groups), ui_group_count(app.state.groups));
    ck_assert_uint_eq(ui_set_count(read.selection), ui_set_count(app.state.selection));
    ck_assert(ds_options_equal(&read.options, &app.state.options));
    json_decref(members);
    ds_arena_free(&arena);
}

/* Several events can come between two frames. */
static void play(uint64_t stream)
{
    const char *seed = getenv("DEMESCOPE_SEED");
    dice = ds_random_new(seed ? strtoull(seed, NULL, 10) : 1, stream);
    for (int i = 0; i < N_EVENTS; i++) {
        const int kind = roll(20);
        (kind < 12 ? type_key : kind < 15 ? run_command : kind < 19 ? use_mouse : resize)();
        if (roll(3) == 0)
            check_screen();
        if (roll(10) == 0)
            check_saved_form();
        if (roll(50) == 0)
            export_view();
    }
}

TEST(random_use_of_a_cohort_with_columns)
{
    open_with_columns(41);
    play(0);
}

TEST(random_use_of_a_few_unlabelled_samples)
{
    open_cohort(7, NULL, 0);
    play(1);
}

TEST(random_use_with_odd_names)
{
    static const char *const labels[] = {"漢字の集団", "e\u0301\u202e%n\u202c", "\033[2J", "=1+1",
                                         "A name that goes on for longer than any legend has room"};
    open_cohort(30, labels, DS_COUNT(labels));
    play(2);
}

TEST(random_use_of_ancestries_without_genotypes)
{
    const cohort_files files = {.genotypes = scratch_path("old.3.Q")};
    write_text_file(files.genotypes.text,
                    "1 0 0\n0 1 0\n0 0 1\n.5 .5 0\n.2 .3 .5\n.9 .1 0\n0 .1 .9\n.1 .8 .1\n");
    open_files(files, false);
    play(3);
}
