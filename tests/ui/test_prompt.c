/* The command line, help, the footer and two panes, without a terminal. */
#include "tests/ui/fixture.h"

#include <stdlib.h>
#include <sys/stat.h>

/* As the bytes that a terminal sends. */
static void send(const char *bytes)
{
    ui_decoder decoder = {0};
    for (; *bytes; bytes++)
        ui_handle(&app, ui_decode(&decoder, (unsigned char)*bytes));
    press("");
}

static void click(int x, int y)
{
    char report[64];
    snprintf(report, sizeof report, "\033[<0;%d;%dM\033[<0;%d;%dm", x + 1, y + 1, x + 1, y + 1);
    send(report);
}

#define ASSERT_LINE(expected) ck_assert_str_eq(app.prompt.line.text, expected)

TEST(the_line_is_edited_by_characters_and_words)
{
    open_cohort(61, four_labels, 4);
    send(":añb 東京 e\xcc\x81");
    ASSERT_HAS(screen_text(), ":añb 東京 e\xcc\x81");
    send("\177\033[D\033[D\177");
    ASSERT_LINE("añb 京 ");
    send("\001\033[C\033[3~\005z");
    ASSERT_LINE("ab 京 z");
    send("\033[1;5D\027");
    ASSERT_LINE("ab z");
    send("\013\xff\xc3y");
    ASSERT_LINE("ab y");
    send("\025");
    ASSERT_LINE("");
    send("\177");
    ck_assert(!app.prompt.sign);
}

TEST(a_long_line_scrolls_and_a_full_one_says_so)
{
    open_cohort(61, four_labels, 4);
    send(":");
    for (int i = 0; i < 100; i++)
        ui_press(&app, 0xe9);
    send("end");
    ASSERT_HAS(screen_text(), ":…éé");
    ASSERT_HAS(screen_text(), "éend");
    for (int i = 0; i < UI_LINE_SIZE; i++)
        ui_press(&app, 0xe9);
    press("");
    ASSERT_HAS(screen_text(), "The line is full");
    ck_assert_uint_eq(strlen(app.prompt.line.text), UI_LINE_SIZE - 1);
}

TEST(pasted_text_runs_nothing)
{
    open_cohort(61, four_labels, 4);
    send("\033[200~:view\ttree\rquit\n\003\033[A\033[201~");
    ASSERT_LINE("view tree quit ");
    ck_assert(app.state.view == UI_OVERVIEW && !app.quitting);
    send("\027\r");
    ck_assert_int_eq(app.state.view, UI_TREE_VIEW);
}

TEST(tab_completes_commands_and_arguments)
{
    open_cohort(61, four_labels, 4);
    send(":them\t");
    ASSERT_LINE("theme ");
    ASSERT_HAS(screen_text(), "Colours for a dark or a light background");
    ASSERT_HAS(screen_text(), "dark  light");
    send("\t\t");
    ASSERT_LINE("theme light");
    const ui_rect chosen = find_text("dark  light", 0);
    ck_assert(cell_at(chosen.x + 6, chosen.y)->style.reverse);
    send("\t");
    ASSERT_LINE("theme ");
    send("\033[Z\r");
    ck_assert(app.state.light);
    send(":view ADM\t\r");
    ck_assert_int_eq(app.state.view, UI_ADMIXTURE);
    send(":sample s6\t\t\r");
    ck_assert_int_eq(app.state.cursor, 60);
}

TEST(slips_are_named_and_other_views_commands_go_there)
{
    open_cohort(61, four_labels, 4);
    send("3:veiw pca\r");
    ASSERT_HAS(screen_text(), "Did you mean 'view'?");
    send(":k 2\r");
    ck_assert(app.state.view == UI_TREE_VIEW && app.state.k == 2);
    send(":x-axis 99\r");
    ck_assert_int_eq(app.state.view, UI_TREE_VIEW);
    send("?:x-axis 3\r");
    ASSERT_HAS(screen_text(), "PC3 (");
}

TEST(history_recalls_lines_that_start_alike)
{
    open_cohort(61, four_labels, 4);
    send(":k 2\r:view pca\r:k 4\r:k 4\r:\033[A\033[A");
    ASSERT_LINE("view pca");
    send("\033[B\033[B");
    ASSERT_LINE("");
    send("k\033[A\033[A\033[A");
    ASSERT_LINE("k 2");
}

static size_t lines_after_loading(const char *folder, const char *added)
{
    ui_history history = {0};
    ui_history_load(&history, folder);
    const size_t n = history.lines.n;
    ui_history_add(&history, folder, added);
    ds_strings_free(&history.lines);
    return n;
}

TEST(history_is_private_bounded_and_leaves_other_versions_alone)
{
    const test_path folder = scratch_path("."), path = scratch_path("history");
    ck_assert_uint_eq(lines_after_loading(folder.text, ":a"), 0);
    ck_assert_uint_eq(lines_after_loading(folder.text, ":b"), 1);
    struct stat facts;
    ck_assert(stat(path.text, &facts) == 0 && (facts.st_mode & 0777) == 0600);
    FILE *file = fopen(path.text, "a");
    ck_assert(file);
    for (int i = 0; i < 1000; i++)
        fprintf(file, ":k %d\n", i);
    fclose(file);
    lines_after_loading(folder.text, ":c");
    ck_assert_uint_eq(lines_after_loading(folder.text, ":d"), 501);

    write_text_file(path.text, "demescope history 2\n:a\n");
    ck_assert_uint_eq(lines_after_loading(folder.text, ":b"), 0);
    char *text = read_text_file(path.text);
    ck_assert_str_eq(text, "demescope history 2\n:a\n");
    free(text);
}

TEST(every_footer_leads_to_help_and_has_keys_of_its_view)
{
    open_cohort(61, four_labels, 4);
    for (size_t view = 0; view < UI_N_VIEWS; view++) {
        ui_go_to_view(&app.state, (ui_view_id)view);
        press("");
        const ui_rect constant = find_text(": command  ? help  q quit", 23);
        int n_words = 0;
        for (int x = 1; x < constant.x; x++)
            n_words += cell_at(x, 23)->code != ' ' && cell_at(x - 1, 23)->code == ' ';
        ck_assert_int_ge(n_words, 8);
        ck_assert(strstr(screen_text(), "/ find") || strstr(screen_text(), "b box") ||
                  view == UI_SCREE || view == UI_LOADINGS);
    }
}

TEST(two_views_share_a_wide_screen)
{
    open_cohort(61, four_labels, 4);
    press("1|");
    ASSERT_HAS(screen_text(), "need 120 columns");
    show_in(160, 40, (ui_theme){.depth = UI_256_COLORS});
    press("|");
    ck_assert(find_text("PC1 (", 3).x < 80 && find_text("K=4", 3).x > 80);
    ASSERT_HAS(screen_text(), "PCA ━");
    ASSERT_HAS(screen_text(), "w other view");
    press("w3l");
    ASSERT_HAS(screen_text(), "Tree ━");
    ck_assert(app.state.cursor >= 0 && app.hits.area.x > 80 && find_text("PC1 (", 3).x < 80);
    press("1");
    ck_assert(!app.state.focus && app.state.panes[1] == UI_TREE_VIEW);
    click(120, 20);
    ck_assert_int_eq(app.state.view, UI_TREE_VIEW);
    show_in(100, 40, app.grid.theme);
    ck_assert(!strstr(screen_text(), "PC1 ("));
    show_in(160, 40, app.grid.theme);
    press("|");
    ck_assert(!strstr(screen_text(), "PC1 ("));
}

TEST(the_mouse_picks_tabs_and_samples_until_it_is_switched_off)
{
    open_cohort(61, four_labels, 4);
    show_in(300, 40, app.grid.theme);
    const ui_rect tab = find_text("1 PCA", 0);
    click(tab.x, tab.y);
    ck_assert_int_eq(app.state.view, UI_PCA);
    const ui_spot spot = app.hits.spots[7];
    click(spot.x, spot.y);
    ck_assert(app.state.cursor >= 0 && app.hits.spots[app.state.cursor].x == spot.x);
    press("M");
    click(1, 1);
    ck_assert_int_eq(app.state.view, UI_PCA);
}

static ui_event last_event(const char *bytes)
{
    ui_decoder decoder = {0};
    ui_event last = {0};
    for (; *bytes; bytes++) {
        ck_assert_int_eq(last.kind, UI_NO_EVENT);
        last = ui_decode(&decoder, (unsigned char)*bytes);
    }
    return last;
}

TEST(sequences_become_one_event_or_none)
{
    const ui_mouse drag = last_event("\033[<48;300;7M").mouse;
    ck_assert(drag.action == UI_MOUSE_DRAG && drag.x == 299 && drag.y == 6 && drag.modified);
    ck_assert_int_eq(last_event("\033[<65;1;1M").mouse.action, UI_MOUSE_WHEEL_DOWN);
    const ui_mouse old = last_event("\033[M#\xe9q").mouse;
    ck_assert(old.action == UI_MOUSE_RELEASE && old.x == 200 && old.y == 80);
    static const char *const dropped[] = {
        "\033[<2;1;1M", "\033[<0;1M", "\033[15;3~",
        "\033[<0;99999999999999999999999999999999999999999999;1M"};
    for (size_t i = 0; i < DS_COUNT(dropped); i++)
        ck_assert_int_eq(last_event(dropped[i]).kind, UI_NO_EVENT);
    ck_assert_int_eq(last_event("\033[1;9Pq").key, 'q');
}
