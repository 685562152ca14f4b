#include "tests/ui/fixture.h"

#include "core/ancestry/ancestry.h"
#include "core/paint/badmixture.h"
#include "core/pca/pca.h"

#include <math.h>

enum { N = 61 };

static ui_color ink_of(const char *text, int from_y)
{
    const ui_rect place = find_text(text, from_y);
    return cell_at(place.x, place.y)->style.ink;
}

static size_t count_code(uint32_t code)
{
    size_t n = 0;
    for (int i = 0; i < app.grid.width * app.grid.height; i++)
        n += app.grid.cells[i].code == code;
    return n;
}

TEST(the_overview_has_a_header_tabs_four_views_and_keys)
{
    open_cohort(N, four_labels, 4);
    ASSERT_HAS(screen_text(), "cohort.vcf  61 samples · 500 markers");
    ASSERT_HAS(screen_text(), "0 Overview 1 PCA 2 Admix 3 Tree 4 Resid 7 Kin 8 Markers 9 Samples");
    ck_assert_int_eq(find_text("1 PCA", 2).y, find_text("2 Admixture", 2).y);
    ck_assert_int_eq(find_text("3 Tree", 2).y, find_text("4 Residuals", 2).y);
    ck_assert_int_eq(find_text("q quit", 0).y, 23);
    ck_assert(!strstr(screen_text(), "waiting") && !strstr(screen_text(), "preview"));
}

TEST(a_population_has_one_colour_in_every_view)
{
    open_cohort(N, four_labels, 4);
    execute("cut 4");
    for (const char *key = "01234"; *key; key++) {
        press((char[]){*key, 0});
        for (size_t i = 0; i < 4; i++) {
            const ui_rect name = find_text(four_labels[i], 2);
            const ui_color ink = cell_at(name.x, name.y)->style.ink;
            /* In a legend the symbol has the colour. */
            ck_assert_uint_eq(ink ? ink : cell_at(name.x - 2, name.y)->style.ink,
                              ui_color_of(UI_POPULATION, i));
        }
    }
}

TEST(points_lie_in_the_order_of_their_scores_and_in_their_colour)
{
    open_cohort(N, four_labels, 4);
    execute("view pca");
    execute("x-axis 3");
    ASSERT_HAS(screen_text(), "PC3 (");
    const ds_pca pca = ds_pca_of(ui_model_result(&app.model, DS_PCA, 0));
    for (size_t i = 0; i < N; i++) {
        const ui_spot *spot = &app.hits.spots[i];
        ck_assert(ui_hits_shows(&app.hits, (int32_t)i));
        ck_assert_uint_eq(cell_at(spot->x, spot->y)->style.ink, ui_color_of(UI_POPULATION, i % 4));
        for (size_t j = 0; j < N; j++) {
            const double *a = pca.scores + i * pca.n_axes, *b = pca.scores + j * pca.n_axes;
            ck_assert(a[2] >= b[2] || spot->x <= app.hits.spots[j].x);
            ck_assert(a[1] >= b[1] || spot->y >= app.hits.spots[j].y);
        }
    }
}

TEST(the_cursor_says_why_a_sample_is_projected_and_stays_across_views)
{
    open_cohort(N, four_labels, 4);
    execute("view pca");
    const bool last = ui_model_roles(&app.model).role[N - 1] == DS_DUPLICATE;
    execute(last ? "sample s60" : "sample s0");
    const ui_spot *spot = &app.hits.spots[app.state.cursor];
    ck_assert_uint_eq(cell_at(spot->x, spot->y)->code, U'○');
    for (const char *key = "1234"; *key; key++) {
        press((char[]){*key, 0});
        ASSERT_HAS(screen_text(), last ? "s60 North · projected: duplicate of s0"
                                       : "s0 North · projected: duplicate of s60");
    }
}

TEST(bars_show_each_samples_ancestry_in_colours_that_hold_across_k)
{
    open_cohort(N, four_labels, 4);
    press("2");
    show_in(160, 48, (ui_theme){.depth = UI_256_COLORS});
    size_t n_checked = 0;
    for (size_t k = 2; k <= 4; k++) {
        const char name[] = {'K', '=', (char)('0' + k), 0};
        const double *q = ds_ancestry_of(ui_model_result(&app.model, DS_ADMIXTURE, k)).q;
        const int y = find_text(name, 2).y;
        for (size_t i = 0; i < N * k; i++) {
            if (q[i] < 0.8)
                continue;
            ck_assert_uint_eq(cell_at(app.hits.spots[i / k].x, y)->style.ink,
                              ui_color_of(UI_ANCESTRY, i % k));
            n_checked++;
        }
    }
    ck_assert_uint_ge(n_checked, 2 * N);
}

TEST(previews_and_unconverged_fits_are_marked)
{
    open_cohort(N, four_labels, 4);
    press("2");
    ds_ancestry fit = ds_ancestry_of(ui_model_result(&app.model, DS_ADMIXTURE, 3));
    fit.converged = false;
    ds_result *stopped = ds_result_new();
    ds_ancestry_add(stopped, &fit);
    ui_model_set(&app.model, (ds_request){DS_ADMIXTURE, 3, 0},
                 (ds_answer){.state = DS_DONE, .result = stopped});
    app.model.answers[DS_ADMIXTURE][4].state = DS_RUNNING;
    ui_app_changed(&app);
    ds_task task = {0};
    ASSERT_OK(ui_app_draw(&app, &task), &task);
    ck_assert_uint_eq(ink_of("not converged", find_text("K=2", 2).y), UI_WARNING);
    ck_assert_int_lt(find_text("not converged", 0).y, find_text("K=3", 2).y);
    ck_assert_int_gt(find_text("preview", 0).y, find_text("K=3", 2).y);
}

TEST(the_cut_crosses_one_stem_for_each_cluster)
{
    open_cohort(N, four_labels, 4);
    press("3");
    execute("cut 2");
    for (size_t k = 2; k <= 7; k++, press("j")) {
        int y = 2;
        while (cell_at(app.hits.area.x, y)->code != U'╌' &&
               cell_at(app.hits.area.x + 1, y)->code != U'╌')
            y++;
        size_t n_stems = 0;
        for (int x = app.hits.area.x; x < app.grid.width; x++)
            n_stems += ui_color_family(cell_at(x, y)->style.ink) == UI_CLUSTER;
        ck_assert_uint_eq(n_stems, k);
    }
    execute("cut 4");
    ASSERT_HAS(screen_text(), "North 16");
    ASSERT_HAS(screen_text(), "West 15");
    press("c");
    ASSERT_HAS(screen_text(), "cluster 4");
    const ui_spot *spot = &app.hits.spots[5];
    ck_assert_uint_eq(ui_color_family(cell_at(spot->x, spot->y)->style.ink), UI_CLUSTER);
}

TEST(residual_cells_have_the_sign_of_the_residual)
{
    open_cohort(N, four_labels, 4);
    press("4");
    execute("k 2");
    show_in(160, 48, (ui_theme){.depth = UI_256_COLORS});
    ASSERT_HAS(screen_text(), "Ancestral");
    const ds_result *result = ui_model_result(&app.model, DS_BADMIXTURE, 2);
    const ds_badmixture fit = ds_badmixture_of(result);
    const ds_palettes palettes = ds_palettes_of(result);
    size_t n_coloured = 0;
    for (size_t j = 0; j < fit.n_groups; j++) {
        const int y = find_text(ds_palettes_name(&palettes, j), find_text("Residuals:", 2).y).y;
        for (size_t i = 0; i < N; i++) {
            const ui_color ink = cell_at(app.hits.spots[i].x, y)->style.ink;
            const int step = (int)ui_color_member(ink) - UI_SCALE_STEPS / 2;
            ck_assert_uint_eq(ui_color_family(ink), UI_DIVERGING);
            ck_assert(step * fit.residuals[i * fit.n_groups + j] >= 0);
            n_coloured += step != 0;
        }
    }
    ck_assert_uint_gt(n_coloured, N);
    execute("k 4");
    ASSERT_HAS(screen_text(), "Donors from the tree");
}

TEST(no_column_mixes_populations_and_a_lone_sample_has_its_own)
{
    const char *labels[200];
    for (size_t i = 0; i < DS_COUNT(labels); i++)
        labels[i] = i == 77 ? "Lone" : four_labels[i % 4];
    open_cohort(DS_COUNT(labels), labels, DS_COUNT(labels));
    press("2");
    for (size_t i = 0; i < DS_COUNT(labels); i++)
        for (size_t j = 0; j < i; j++)
            ck_assert(labels[i] == labels[j] || app.hits.spots[i].x != app.hits.spots[j].x);
    ASSERT_HAS(screen_text(), "about 3 samples a column");
}

TEST(zoom_reaches_named_individuals_and_the_cursor_walks_past_the_edge)
{
    open_cohort(N, four_labels, 4);
    press("2");
    execute("sample s17");
    press("+++++");
    ck_assert(ui_hits_shows(&app.hits, 17));
    ck_assert_int_lt(find_text("s17", 2).y, 22);
    for (size_t i = 0; i < N; i++)
        press("h");
    bool seen[N] = {false};
    for (size_t i = 0; i < N; i++, press("l")) {
        ck_assert(ui_hits_shows(&app.hits, app.state.cursor) && !seen[app.state.cursor]);
        seen[app.state.cursor] = true;
    }
    press("z");
    ck_assert(ui_crop_span(app.state.windows[UI_ADMIXTURE].x) == 1);
}

TEST(zoom_and_pan_move_the_points)
{
    open_cohort(N, four_labels, 4);
    press("1++");
    ck_assert(ui_hits_shows(&app.hits, app.state.cursor));
    const ui_spot before = app.hits.spots[app.state.cursor];
    const bool leftwards = app.state.windows[UI_PCA].x.before > 0.3;
    press(leftwards ? "H" : "L");
    const int shift = app.hits.spots[app.state.cursor].x - before.x;
    ck_assert(fabs(shift - (leftwards ? 0.25 : -0.25) * app.hits.area.width) <= 1);
}

TEST(a_failed_command_explains_and_changes_nothing)
{
    open_cohort(N, four_labels, 4);
    press("2");
    static const char *const lines[] = {"k 9",          "k 3x",          "order size",
                                        "view kindred", "sample nobody", "fly"};
    for (size_t i = 0; i < DS_COUNT(lines); i++) {
        ck_assert_int_eq(ui_execute(&app, lines[i]), DS_EUSAGE);
        ck_assert(app.message[0] && app.state.k == 3 && app.state.view == UI_ADMIXTURE &&
                  app.state.order == UI_BY_POPULATION);
    }
    press("]]");
    ASSERT_HAS(screen_text(), "goes from 2 to 4");
}

TEST(help_lists_every_command_and_no_key_has_two_meanings)
{
    open_cohort(N, four_labels, 4);
    show_in(200, 150, (ui_theme){0});
    for (const char *key = "012349"; *key; key++) {
        press((char[]){*key, 0});
        ui_commands lists[UI_N_COMMAND_LISTS];
        ui_commands_in_force(&app, lists);
        press("?");
        bool taken[512] = {false};
        for (size_t i = 0; i < UI_N_COMMAND_LISTS; i++) {
            for (ui_commands at = lists[i]; *at; at++) {
                ASSERT_HAS(screen_text(), (*at)->help);
                for (const ui_binding *binding = (*at)->keys; binding->key; binding++) {
                    ck_assert(
                        !taken[binding->key % UI_KEY_LEFT + 256 * (binding->key >= UI_KEY_LEFT)]);
                    taken[binding->key % UI_KEY_LEFT + 256 * (binding->key >= UI_KEY_LEFT)] = true;
                }
            }
        }
    }
}

/* Random keys at random sizes and themes. Sanitizers see the rest. */
static void wander(unsigned seed)
{
    static const char keys[] = "012349hjklhjklHJKL+++-z[]<>>,.xyXYcgop\033n?TiI()AFv\rEWV";
    for (int step = 0; step < 150; step++) {
        seed = seed * 1103515245U + 12345U;
        press((char[]){keys[(seed >> 8) % (sizeof keys - 1)], 0});
        const ui_theme theme = {.depth = (ui_depth)(seed >> 14 & 3), .ascii = seed >> 16 & 1};
        show_in(36 + (int)((seed >> 17) % 130), 10 + (int)((seed >> 24) % 45), theme);
        for (int i = 0; i < app.grid.width * app.grid.height; i++) {
            const uint32_t code = app.grid.cells[i].code;
            if (code == 0 ? theme.ascii
                          : code < ' ' || (code >= 0x7f && (theme.ascii || code < 0xa0)) ||
                                code == 0x202e)
                ck_abort_msg("U+%04X at step %d", code, step);
        }
    }
}

TEST(odd_cohorts_draw_at_any_size)
{
    static const char *const hostile[] = {
        "\033[2J",
        "%s%n",
        "\342\200\256x\342\200\254",
        "東京",
        "e\314\201te",
        "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"};
    char names[90][8];
    const char *many[DS_COUNT(names)];
    for (size_t i = 0; i < DS_COUNT(names); i++) {
        snprintf(names[i], sizeof names[i], "p%zu", i);
        many[i] = names[i];
    }
    const struct {
        size_t n_samples, n_labels;
        const char *const *labels;
    } cohorts[] = {{N, 0, NULL}, {N, 1, many}, {N, 45, many}, {200, 90, many},
                   {3, 3, many}, {2, 0, NULL}, {1, 1, many},  {N, DS_COUNT(hostile), hostile}};
    for (unsigned i = 0; i < DS_COUNT(cohorts); i++) {
        open_cohort(cohorts[i].n_samples, cohorts[i].labels, cohorts[i].n_labels);
        wander(i);
    }
}

TEST(every_view_reads_in_monochrome_ascii)
{
    open_cohort(N, four_labels, 4);
    show_in(80, 24, (ui_theme){.ascii = true});
    for (const char *key = "01234"; *key; key++) {
        press((char[]){*key, 0});
        ck_assert_uint_eq(count_code('?'), 1); /* the help key: no character lacked a stand-in */
    }
    press("1");
    for (size_t i = 1; i < 4; i++)
        ck_assert_uint_eq(cell_at(app.hits.spots[i].x, app.hits.spots[i].y)->code, 'A' + i);
    ASSERT_HAS(screen_text(), "B East");
}

TEST(a_part_of_the_data_keeps_its_colours_and_names)
{
    open_cohort(N, four_labels, 4);
    execute("select pop in (South, West)");
    execute("drill");
    press("2");
    ck_assert_uint_eq(ink_of("West", 2), ui_color_of(UI_POPULATION, 3));
    execute("sample s7");
    ASSERT_HAS(screen_text(), "s7 West");
    ck_assert_int_eq(ui_execute(&app, "sample s4"), DS_EUSAGE);
}
