#include "tests/ui/fixture.h"

#include "core/ancestry/ancestry.h"
#include "core/pca/pca.h"
#include "ui/coloring.h"
#include "ui/plot/names.h"

#include <math.h>
#include <stdlib.h>

enum { N = 61 };

static const ui_theme colors = {.depth = UI_256_COLORS};

static size_t count_shown(void)
{
    size_t n = 0;
    for (size_t row = 0; row < app.hits.n; row++)
        n += ui_hits_shows(&app.hits, (int32_t)row);
    return n;
}

static ui_variable named(const char *name)
{
    return ui_variable_named(&app.model, &app.state, name);
}

TEST(variables_hold_the_table_and_the_results)
{
    open_with_columns(N);
    const ds_pca pca = ds_pca_of(ui_model_result(&app.model, DS_PCA, 0));
    const ds_ancestry fit = ds_ancestry_of(ui_model_result(&app.model, DS_ADMIXTURE, 3));
    ck_assert(named("pc2").numbers[5] == pca.scores[5 * pca.n_axes + 1]);
    ck_assert(named("q3").numbers[5] == fit.q[5 * 3 + 2]);
    ck_assert(named("depth").numbers[0] == 30 && isnan(named("depth").numbers[7]));
    ck_assert(!named("depth").groups && named("plate").groups && named("plate").numbers);
    ck_assert(named("missingness").numbers[3] == 0 && named("q4").absent && named("size").absent);
    ui_digits room;
    const ui_variable own = named("table.status"), status = named("status");
    ck_assert_str_eq(ui_variable_text(&own, 1, &room), "case");
    ck_assert_str_eq(ui_variable_text(&status, 1, &room), "fitted");
    execute("k 4");
    ck_assert(named("q4").numbers);
}

TEST(a_number_colours_each_cell_by_its_mean_on_a_scale)
{
    open_with_columns(N);
    press("1Cdepth\r");
    ASSERT_HAS(screen_text(), "Coloured by depth");
    const ui_rect top = find_text(" 30 ", 2);
    ck_assert_uint_eq(cell_at(top.x + 1, top.y + 10)->code, '0');
    ck_assert_uint_eq(cell_at(top.x - 1, top.y)->style.ink, ui_color_of(UI_GRADIENT, 10));
    ASSERT_HAS(screen_text(), "missing");
    for (size_t row = 0; row < N; row++) {
        const ui_spot spot = app.hits.spots[row];
        double sum = 0, n = 0;
        for (size_t other = 0; other < N; other++)
            if (other != 7 && ui_hits_within(&app.hits, other, (ui_rect){spot.x, spot.y, 1, 1}))
                sum += (double)(N - 1 - other) / 2, n++;
        const ui_color ink = cell_at(spot.x, spot.y)->style.ink;
        ck_assert(n > 0 ? ui_color_family(ink) == UI_GRADIENT : ink == UI_MUTED);
        ck_assert(n == 0 || fabs(3 * (double)ui_color_member(ink) - sum / n) <= 3);
    }
    execute("sample s2");
    ASSERT_HAS(screen_text(), "depth 29.0");
    show_in(50, 14, (ui_theme){.ascii = true});
    ASSERT_HAS(screen_text(), "0 0123456789# 30 depth");
    ck_assert_int_eq(ui_execute(&app, "color id"), DS_EUSAGE);
    ck_assert_int_eq(ui_execute(&app, "color size"), DS_EUSAGE);
}

TEST(every_scale_holds_its_values_within_half_a_step)
{
    open_with_columns(N);
    for (size_t i = 0; i < ui_variable_count(&app.model, &app.state); i++) {
        const ui_variable variable = ui_variable_at(&app.model, &app.state, i);
        const ui_coloring by =
            ui_coloring_by(&app.model, &app.state, variable.name, UI_CACHE_COLOR_STEPS);
        const double step = (by.bar.scale.high - by.bar.scale.low) / 10;
        for (size_t row = 0; by.bar.title && row < N; row++) {
            const double said = strtod(by.groups->keys[by.groups->levels[row]].name, NULL);
            ck_assert_msg(!(fabs(said - variable.numbers[row]) > 0.501 * step), "%s %g as %g",
                          variable.name, variable.numbers[row], said);
        }
    }
}

TEST(the_sample_axis_follows_any_column)
{
    open_with_columns(N);
    press("2");
    execute("order site");
    ASSERT_HAS(screen_text(), "Ordered by site");
    ck_assert_int_lt(find_text("site9", 2).x, find_text("site10", 2).x);
    ck_assert_int_lt(find_text("site10", 2).x, find_text("site11", 2).x);
    execute("order depth");
    for (size_t row = 1; row < N; row++)
        ck_assert(row == 7 || app.hits.spots[row].u < app.hits.spots[row - 1].u);
    ck_assert(app.hits.spots[7].u > app.hits.spots[0].u);
}

TEST(an_axis_outlives_the_groups_that_it_was_made_from)
{
    open_with_columns(N);
    press("2");
    execute("order q1");
    ds_text before = {0};
    ds_text_printf(&before, "%s", screen_text());
    press("9]");
    press("[2");
    ck_assert_str_eq(screen_text(), ds_text_string(&before));
    ds_text_free(&before);
}

TEST(isolated_samples_stay_so_under_other_colours)
{
    open_with_columns(N);
    press("1");
    execute("sample s1");
    press("i");
    ASSERT_HAS(screen_text(), "s1 East");
    execute("color plate");
    for (int32_t row = 0; row < N; row++)
        ck_assert(ui_hits_shows(&app.hits, row) == (row % 4 == 1));
    press("\033");
    ASSERT_HAS(screen_text(), "46 dimmed");
    press("i");
    ck_assert_uint_eq(count_shown(), N);
}

TEST(hidden_groups_leave_the_plot_until_shown)
{
    open_with_columns(N);
    press("1");
    const ui_spot was = app.hits.spots[2];
    execute("hide South");
    execute("hide West");
    ASSERT_HAS(screen_text(), "30 hidden");
    ck_assert_uint_eq(count_shown(), 31);
    ck_assert_uint_ne(cell_at(was.x, was.y)->code, U'●');
    ck_assert_int_eq(ui_execute(&app, "hide Nowhere"), DS_EUSAGE);
    press("A");
    ck_assert_uint_eq(count_shown(), N);
}

TEST(a_flip_mirrors_the_points_and_follows_its_component)
{
    open_with_columns(N);
    press("1");
    const ui_spot before = app.hits.spots[1];
    press("f");
    ck_assert(fabsf(app.hits.spots[1].u + before.u - 1) < 1e-5F && app.hits.spots[1].v == before.v);
    execute("y-axis 1");
    ck_assert(app.hits.spots[1].u == app.hits.spots[1].v);
    press("y++F");
    ck_assert(ui_hits_shows(&app.hits, app.state.cursor));
}

TEST(a_grid_shows_pairs_and_the_cursor_in_each)
{
    open_with_columns(N);
    press("1pl");
    ck_assert_int_gt(find_text("PC8 (", 2).y, find_text("PC4 (", 2).y);
    press("p");
    ck_assert(!strstr(screen_text(), "PC5"));
    size_t n_cursors = 0;
    for (int i = 0; i < app.grid.width * app.grid.height; i++)
        n_cursors += app.grid.cells[i].code == U'▸';
    ck_assert_uint_eq(n_cursors, 6);
}

TEST(crowds_are_shaded_as_their_key_says)
{
    open_cohort(400, four_labels, 4);
    press("1");
    show_in(60, 12, colors);
    ASSERT_HAS(screen_text(), "▒ 10+");
    size_t n_shaded = 0;
    for (size_t row = 0; row < 400; row++) {
        const ui_spot spot = app.hits.spots[row];
        size_t n = 0;
        for (size_t other = 0; other < 400; other++)
            n += ui_hits_within(&app.hits, other, (ui_rect){spot.x, spot.y, 1, 1});
        const uint32_t code = cell_at(spot.x, spot.y)->code;
        ck_assert((n >= 10) == (code == U'▒' || code == U'▓' || code == U'█'));
        n_shaded += n >= 10;
    }
    ck_assert_uint_gt(n_shaded, 200);
}

static void open_many_groups(void)
{
    static char names[100][16];
    static const char *labels[100];
    for (size_t i = 0; i < 100; i++) {
        snprintf(names[i], sizeof names[i], "group%zux", i);
        labels[i] = names[i];
    }
    open_cohort(200, labels, 100);
}

TEST(every_one_of_many_groups_can_be_reached)
{
    open_many_groups();
    press("1");
    ASSERT_HAS(screen_text(), " of 100");
    ui_press(&app, UI_KEY_PAGE_UP);
    press("");
    ASSERT_HAS(screen_text(), "-100 of 100");
    ASSERT_HAS(screen_text(), " group99x ");
    execute("sample s50");
    ASSERT_HAS(screen_text(), " group49x ");
    press("2");
    ASSERT_HAS(screen_text(), "s50 group50x");
    bool seen[100] = {false};
    for (size_t i = 0; i < 100; i++) {
        press(")");
        ck_assert_uint_eq(count_shown(), 2);
        ck_assert(!seen[app.state.cursor % 100]);
        seen[app.state.cursor % 100] = true;
    }
    press("i");
    ck_assert(ui_crop_span(app.state.windows[UI_ADMIXTURE].x) == 1);
}

TEST(shortened_names_differ_wherever_there_is_their_room)
{
    static const char *const labels[] = {"England_MBA",   "England_LBA", "England_N",
                                         "CEU",           "CEU_low",     "CEU_high",
                                         "Île_de_Bréhat", "Île_de_Ré"};
    enum { M = DS_COUNT(labels) };
    open_cohort(32, labels, M);
    ds_arena arena = {0};
    const ui_scene scene = {.scope = app.model.scope};
    ui_names *names = ui_names_new(&scene, &arena);
    for (int room = 14; room >= 6; room--) {
        ck_assert(ui_grid_reset(&app.grid, room, M));
        for (int i = 0; i < M; i++) {
            ck_assert_int_le(ui_name_room(names, labels[i]), 6);
            ui_draw_name(names, &app.grid, (ui_rect){0, i, room, 1}, labels[i], ui_ink(UI_PLAIN));
            for (int j = 0, x = 0; j < i; j++, x = 0) {
                while (x < room && cell_at(x, i)->code == cell_at(x, j)->code)
                    x++;
                ck_assert_int_lt(x, room);
            }
        }
    }
    ASSERT_HAS(screen_text(), "En…MBA\nEn…LBA\nEngl…N\nCEU\nCEU_l…\nCEU_h…\n");
    ds_arena_free(&arena);
}
