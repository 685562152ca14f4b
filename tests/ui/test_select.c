/* Making a selection, and seeing it. */
#include "tests/support/terminal.h"
#include "tests/ui/fixture.h"
#include "ui/variables.h"

#include <stdlib.h>

enum { N = 61 };

static size_t n_selected(void)
{
    return ui_set_count(app.state.selection);
}

/* The selection is exactly the samples with these labels, a bit for each. */
static void assert_labels_selected(unsigned labels)
{
    for (size_t sample = 0; sample < N; sample++)
        ck_assert_msg(ui_set_has(app.state.selection, sample) == (labels >> sample % 4 & 1),
                      "s%zu in:\n%s", sample, screen_text());
}

static void refuse(const char *line, const char *message)
{
    const ui_set *before = app.state.selection;
    ck_assert_int_eq(ui_execute(&app, line), DS_EUSAGE);
    ASSERT_HAS(app.message, message);
    ck_assert_ptr_eq(app.state.selection, before);
}

static void point(ui_mouse_action action, int x, int y, bool modified)
{
    ui_handle(&app, (ui_event){.kind = UI_MOUSE_EVENT, .mouse = {action, x, y, modified}});
    press("");
}

static void drag(int from_x, int from_y, int x, int y, bool modified)
{
    point(UI_MOUSE_PRESS, from_x, from_y, modified);
    point(UI_MOUSE_DRAG, x, y, modified);
    point(UI_MOUSE_RELEASE, x, y, modified);
}

static void click(int x, int y)
{
    point(UI_MOUSE_PRESS, x, y, false);
    point(UI_MOUSE_RELEASE, x, y, false);
}

/* The cells that the samples of a label span. */
static ui_rect extent(const ui_hits *hits, size_t label)
{
    int left = app.width, right = 0, top = app.height, bottom = 0;
    for (size_t row = label; row < N; row += 4) {
        left = ui_min(left, hits->spots[row].x), right = ui_max(right, hits->spots[row].x);
        top = ui_min(top, hits->spots[row].y), bottom = ui_max(bottom, hits->spots[row].y);
    }
    return (ui_rect){left, top, right - left + 1, bottom - top + 1};
}

static size_t count_cells(ui_rect area, uint32_t code)
{
    size_t n = 0;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            n += code ? cell_at(x, y)->code == code : cell_at(x, y)->style.reverse;
    return n;
}

TEST(keys_add_remove_invert_and_clear)
{
    open_cohort(N, four_labels, 4);
    press("1 ");
    ASSERT_HAS(screen_text(), "Move the cursor");
    execute("sample s5");
    press(" ");
    ASSERT_HAS(screen_text(), " 1 selected ");
    press("s");
    assert_labels_selected(2);
    press(" ");
    ck_assert(n_selected() == 14 && !ui_set_has(app.state.selection, 5));
    press(" ~");
    assert_labels_selected(13);
    ASSERT_HAS(screen_text(), " 46 selected ");
    press("\\");
    ck_assert(!strstr(screen_text(), "selected"));
    for (unsigned step = 0; step < 5; step++) {
        press("m");
        assert_labels_selected(1U << step % 4);
    }
    press("\033\033");
    ck_assert_ptr_null(app.state.selection);
}

TEST(one_sample_shows_in_every_view_without_colour)
{
    open_cohort(400, four_labels, 4);
    execute("select id == s77");
    for (int ascii = 0; ascii < 2; ascii++) {
        show_in(80, 24, (ui_theme){.ascii = ascii});
        press("1");
        const ui_spot spot = app.hits.spots[77];
        ck_assert(cell_at(spot.x, spot.y)->style.reverse);
        ck_assert_uint_eq(count_cells(app.hits.area, 0), 1);
        ck_assert_uint_eq(cell_at(app.hits.area.x - 1, spot.y)->code, ascii ? '#' : U'┃');
        for (const char *key = "234"; *key; key++) {
            press((char[]){*key, 0});
            const ui_rect area = app.hits.area;
            ck_assert_uint_eq(cell_at(app.hits.spots[77].x, area.y)->code, ascii ? 'v' : U'▽');
            ck_assert_uint_eq(count_cells(area, 0), 1);
        }
        press("0");
        ck_assert_uint_eq(count_cells(app.hits.area, 0), 1);
        for (ui_view_id view = UI_ADMIXTURE; view <= UI_RESIDUALS; view++)
            ck_assert_uint_eq(count_cells(app.other_hits[view].area, 0), 1);
    }
}

TEST(the_keyboard_draws_boxes_and_ranges)
{
    open_cohort(N, four_labels, 4);
    for (const char *key = "12"; *key; key++) {
        press((char[]){*key, '\\', 0});
        execute("sample s2");
        const ui_rect cells = extent(&app.hits, 2);
        const ui_spot start = app.hits.spots[2];
        press("b");
        for (int x = start.x; x > cells.x; x--)
            press("h");
        for (int y = start.y; y > cells.y; y--)
            press("k");
        press("o");
        for (int x = start.x + 1; x < cells.x + cells.width; x++)
            press("l");
        for (int y = start.y + 1; y < cells.y + cells.height; y++)
            press("j");
        ASSERT_HAS(screen_text(), "15 samples in the ");
        press(" ");
        assert_labels_selected(4);
        execute("sample s2");
        press("bx");
        ck_assert(n_selected() < 15 && !ui_set_has(app.state.selection, 2));
    }
    const size_t n = n_selected();
    press("bLLL\033bLLL3");
    ck_assert(n_selected() == n && !app.box.hits);
}

TEST(the_mouse_picks_points_boxes_and_names)
{
    open_cohort(N, four_labels, 4);
    const ui_rect tab = find_text("1 PCA", 1);
    click(tab.x, tab.y);
    ck_assert_int_eq(app.state.view, UI_PCA);
    const ui_spot spot = app.hits.spots[9];
    click(spot.x, spot.y);
    ck_assert(ui_set_has(app.state.selection, 9) && app.state.cursor % 4 == 1);
    for (size_t label = 2; label < 4; label++) {
        const ui_rect cells = extent(&app.hits, label);
        drag(cells.x + cells.width - 1, cells.y, cells.x - 1, cells.y + cells.height, label == 3);
    }
    assert_labels_selected(12);
    const int legend = app.hits.area.x + app.hits.area.width + 2;
    click(legend, 3);
    assert_labels_selected(13);
    click(legend + 4, 5);
    assert_labels_selected(9);
    press("2");
    const ui_rect name = find_text("East", 10);
    click(name.x, name.y);
    assert_labels_selected(11);
    press("0");
    const ui_rect bars = extent(&app.other_hits[UI_ADMIXTURE], 2);
    drag(bars.x, bars.y + 1, bars.x + bars.width - 1, bars.y + 1, false);
    assert_labels_selected(4);
    press("1");
    drag(app.hits.area.x, app.hits.area.y, 5000, 5000, false);
    ck_assert_uint_eq(n_selected(), N);
}

TEST(the_wheel_zooms_at_the_pointer)
{
    open_cohort(N, four_labels, 4);
    press("1");
    const ui_rect area = app.hits.area;
    const ui_spot spot = app.hits.spots[3];
    const double right = (spot.x - area.x + 0.5) / area.width;
    const double up = 1 - (spot.y - area.y + 0.5) / area.height;
    point(UI_MOUSE_WHEEL_UP, spot.x, spot.y, false);
    const ui_window window = app.state.windows[UI_PCA];
    ck_assert_double_lt(ui_crop_span(window.x), 0.9);
    ck_assert_double_eq_tol(window.x.before + right * ui_crop_span(window.x), right, 1e-9);
    ck_assert_double_eq_tol(window.y.before + up * ui_crop_span(window.y), up, 1e-9);
    ck_assert(ui_hits_shows(&app.hits, 3));
    for (int i = 0; i < 4; i++)
        point(UI_MOUSE_WHEEL_DOWN, spot.x, spot.y, false);
    ck_assert_double_eq(ui_crop_span(app.state.windows[UI_PCA].x), 1);
    refuse("undo", "nothing to undo");
}

TEST(clades_widen_and_branches_can_be_clicked)
{
    open_cohort(N, four_labels, 4);
    press("3");
    execute("sample s6");
    for (size_t before = 0; n_selected() < 15; before = n_selected()) {
        press("a");
        ck_assert_uint_gt(n_selected(), before);
    }
    assert_labels_selected(4);
    ck_assert_uint_gt(count_cells(app.hits.area, U'┃'), 0);
    execute("cut 4");
    press("\\");
    int cut = 0;
    while (count_cells((ui_rect){0, cut, app.width, 1}, U'╌') == 0)
        cut++;
    int x = extent(&app.hits, 3).x;
    while (cell_at(x, cut)->code != U'│')
        x++;
    click(x, cut);
    assert_labels_selected(8);
}

TEST(search_prefers_whole_values_and_steps_through_matches)
{
    open_cohort(N, four_labels, 4);
    press("1/S1\r");
    ck_assert(n_selected() == 1 && app.state.cursor == 1);
    ASSERT_HAS(screen_text(), "s1 East");
    press("/th\r");
    assert_labels_selected(5);
    ck_assert_int_eq(app.state.cursor, 0);
    press("NN");
    ck_assert_int_eq(app.state.cursor, 4);
    execute("sample s60");
    press("N");
    ck_assert_int_eq(app.state.cursor, 0);
    refuse("find nobody", "No ID, population or column has 'nobody'");
}

TEST(conditions_follow_precedence_and_quoting)
{
    static const char *const labels[] = {"North", "Far East", "and", "a<b"};
    static const struct {
        const char *line;
        unsigned labels;
    } cases[] = {
        {"select pop == north", 1},
        {"select pop=\"Far East\"", 2},
        {"select population != 'and'", 11},
        {"select `pop` in (North, \"a<b\")", 9},
        {"select pop == North or pop ~ east and pop ~ far", 3},
        {"select (pop == North or pop ~ east) and pop ~ far", 2},
        {"select not pop == North and not pop !~ A", 14},
        {"select !(pop==North||pop=='and')&&call_rate>=90%", 10},
        {"select add pop == North", 11},
        {"select remove group Far East", 9},
        {"select within pop ~ n", 1},
        {"select toggle all", 15},
        {"select call_rate < 0.9 or pop == NA", 0},
    };
    open_cohort(N, labels, 4);
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        execute(cases[i].line);
        assert_labels_selected(cases[i].labels);
    }
    execute("select PC1 > pc2 and PC3 >= -0.01");
    const double *pc[3];
    for (int i = 0; i < 3; i++)
        pc[i] = ui_variable_named(&app.model, &app.state, (char[]){'P', 'C', (char)('1' + i), 0})
                    .numbers;
    for (size_t row = 0; row < N; row++)
        ck_assert(ui_set_has(app.state.selection, row) ==
                  (pc[0][row] > pc[1][row] && pc[2][row] >= -0.01));
    execute("select status == projected");
    ck_assert_uint_eq(n_selected(), 1);
}

TEST(a_bad_condition_says_what_was_meant)
{
    open_cohort(N, four_labels, 4);
    execute("select pop == West");
    refuse("select callrate < 0.9", "Did you mean 'call_rate'?");
    refuse("select pop != Nroth", "No sample has pop 'Nroth'. Did you mean 'North'?");
    refuse("select pop < 3", "pop is text");
    refuse("select call_rate < low", "Expected a number, not 'low'");
    refuse("select call_rate <", "Expected a value at the end");
    refuse("select call_rate", "Expected one of ==");
    refuse("select (pop == West", "Expected ')'");
    refuse("select pop == 'West", "not closed");
    refuse("select pop == West End", "quote text that has spaces");
    refuse("select ((((((((((((((((((((((((((((((((((((((((", "nests more than");
    refuse("select group Nowhere", "no group 'Nowhere'");
}

TEST(columns_can_be_searched_and_missing_numbers_meet_nothing)
{
    static cohort_files files;
    static const char *path = files.genotypes.text;
    static const ds_source source = {.n_paths = 1, .paths = &path, .pops = files.labels.text};
    files = write_cohort(5, four_labels, 4);
    write_text_file(files.labels.text, "id\tpopulation\tage\tall\ns0\tA\t1\tred\ns1\tA\t7\tred\n"
                                       "s2\tB\tNA\tdark red\ns3\tB\t9\tblue\ns4\tB\t3\tblue\n");
    const ds_options options = ds_options_default();
    ds_task task = {0};
    ASSERT_OK(ui_app_open(&app, &source, &(ds_study_config){.threads = 1}, &options, &task), &task);
    show_in(80, 24, (ui_theme){0});
    static const struct {
        const char *line;
        uint64_t samples;
    } cases[] = {{"select age < 5", 17},  {"select not age < 5", 10},
                 {"select age == NA", 4}, {"select all == red", 3},
                 {"find dark", 4},        {"select age < 5 or pop == B", 29}};
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        execute(cases[i].line);
        ck_assert_uint_eq(app.state.selection->bits[0], cases[i].samples);
    }
}

TEST(a_drag_reaches_the_real_program)
{
    const cohort_files files = write_cohort(N, four_labels, 4);
    terminal_start(80, 24, NULL,
                   WORDS(files.genotypes.text, "--pops", files.labels.text, "--k", "2"));
    terminal_type("1");
    terminal_await("Coloured by");
    terminal_type("\033[<0;30;6M\033[<32;1;1M\033[<0;1;1m\\2");
    terminal_await("log-likelihood");
    terminal_type("\033[<0;6;8M\033[<32;80;8M");
    terminal_await("61 samples in the range");
    terminal_type("\033[<0;80;8m");
    terminal_await("61 selected");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
}

TEST(rows_of_the_table_are_dragged_over_and_scrolled)
{
    open_cohort(N, four_labels, 4);
    press("9");
    const ui_rect first = find_text("s2 ", 2);
    drag(40, first.y, 30, first.y + 2, false);
    ck_assert_uint_eq(app.state.selection->bits[0], 7 << 2);
    for (int i = 0; i < 30; i++)
        point(UI_MOUSE_WHEEL_DOWN, 40, first.y, false);
    ASSERT_HAS(screen_text(), "s59");
    ck_assert_double_eq(ui_crop_span(app.state.windows[UI_SAMPLES].x), 1);
}
