/* The samples view, the inspector, and what the residuals rest on. */
#include "tests/ui/fixture.h"

#include "core/ancestry/ancestry.h"
#include "core/cluster/distance.h"
#include "core/cluster/neighbours.h"
#include "core/paint/badmixture.h"

#include <math.h>

enum { N = 61 };

static const ui_theme colors = {.depth = UI_256_COLORS};

static void press_special(int key)
{
    ui_press(&app, key);
    press("");
}

static int line_of(size_t row)
{
    return app.hits.spots[row].y - app.hits.area.y;
}

TEST(the_table_lists_every_variable_and_shares_the_cursor)
{
    open_with_columns(N);
    press("9");
    ASSERT_HAS(screen_text(), "9 Samples");
    ASSERT_HAS(screen_text(), "s1   East    29.5  site10      2  case");
    ASSERT_HAS(screen_text(), "61 samples · 19 in sight");
    execute("column PC10");
    ck_assert_int_eq(find_text("PC10", 2).y, find_text("id", 2).y);
    press("jj");
    ASSERT_HAS(screen_text(), "row 2 of 61");
    press_special(UI_KEY_END);
    ck_assert(cell_at(10, find_text("s60", 3).y)->style.reverse);
    press("k1");
    ASSERT_HAS(screen_text(), "s59 West");
}

TEST(sorting_rises_falls_and_leaves_the_missing_last)
{
    open_with_columns(N);
    press("9llo");
    ASSERT_HAS(screen_text(), "↑depth");
    ck_assert(line_of(60) == 0 && line_of(0) == N - 2 && line_of(7) == N - 1);
    press("o");
    ck_assert(line_of(0) == 0 && line_of(60) == N - 2 && line_of(7) == N - 1);
    press("o");
    ck_assert_int_eq(line_of(7), 7);
    execute("sort site");
    ck_assert(line_of(2) == 0 && line_of(1) == 20 && line_of(0) == 40);
    execute("sort -id");
    ck_assert(line_of(60) == 0 && line_of(9) == 51);
}

TEST(a_filter_lists_those_that_meet_it)
{
    open_with_columns(N);
    press("9fdepth > 28 and plate = 1\r");
    ASSERT_HAS(screen_text(), "2 of 61 where depth > 28 and plate = 1");
    ck_assert(line_of(2) == 1 && !app.hits.spots[1].placed);
    ck_assert_int_eq(ui_execute(&app, "filter depth > 99"), DS_EUSAGE);
    press("jjj");
    ck_assert_int_eq(app.state.cursor, 2);
    execute("select pop = East");
    press("A");
    ck_assert_uint_eq(cell_at(app.hits.area.x, app.hits.spots[1].y)->code, '*');
    press("F");
    ck_assert(line_of(5) == 1 && !app.hits.spots[2].placed);
}

TEST(a_column_of_the_table_colours_the_pca)
{
    open_with_columns(N);
    press("9lllc");
    ASSERT_HAS(screen_text(), "Coloured by site");
}

TEST(the_inspector_is_a_page_on_a_narrow_screen)
{
    open_with_columns(N);
    const bool last = ui_model_roles(&app.model).role[N - 1] == DS_DUPLICATE;
    execute(last ? "inspect s60" : "inspect s0");
    ASSERT_HAS(screen_text(), last ? "because: duplicate of s0" : "because: duplicate of s60");
    ASSERT_HAS(screen_text(), "0.000  North");
    ASSERT_HAS(screen_text(), "0.500  duplicate");
    ASSERT_HAS(screen_text(), "Residuals at K=3");
    ck_assert_uint_eq(app.hits.n, 0);
    press("\r");
    ck_assert_uint_eq(app.hits.n, N);
}

TEST(the_inspector_follows_the_cursor_beside_the_plot)
{
    open_with_columns(N);
    show_in(160, 48, colors);
    press("9\rj");
    ck_assert_int_gt(find_text("s1 (v", 2).x, app.hits.area.width);
    ASSERT_HAS(screen_text(), "depth         29.5");
    for (size_t k = 2; k <= 4; k++) {
        const ui_rect label = find_text((char[]){'K', '=', (char)('0' + k), 0}, 4);
        const double *q = ds_ancestry_of(ui_model_result(&app.model, DS_ADMIXTURE, k)).q + k;
        int cells[4] = {0}, n = 0;
        for (int x = label.x + 5; cell_at(x, label.y)->code == U'▇'; x++, n++)
            cells[ui_color_member(cell_at(x, label.y)->style.ink)]++;
        for (size_t j = 0; j < k; j++)
            ck_assert(n > 10 && fabs(cells[j] - q[j] * n) <= 1);
    }
    press("v");
    ASSERT_HAS(screen_text(), "East 15 samples");
    ASSERT_HAS(screen_text(), "15.5 1.5 to 29.5");
    execute("select depth > 29");
    press("v");
    ASSERT_HAS(screen_text(), "Selection 2 samples");
    press("\033");
    ck_assert(!strstr(screen_text(), "Quality"));
}

TEST(neighbours_are_the_nearest_of_all_distances)
{
    enum { M = 131, MARKERS = 200, SPARSE = 70 };
    static float triangle[M * (M - 1) / 2];
    ds_geno geno = {0};
    ds_geno_init(&geno, M);
    ck_assert(ds_geno_resize(&geno, MARKERS));
    uint32_t seed = 1;
    for (size_t marker = 0; marker < MARKERS; marker++) {
        uint8_t calls[M];
        for (size_t i = 0; i < M; i++) {
            seed = seed * 1103515245U + 12345U;
            calls[i] = (seed >> 8) % 20 ? (uint8_t)((seed >> 16) % 3) : DS_MISSING;
        }
        calls[SPARSE] = marker < 20 ? calls[0] : DS_MISSING;
        ds_row_from_calls(ds_geno_row(&geno, marker), calls, M);
    }
    const ds_view view = ds_view_all(&geno);
    ds_task task = {0};
    ASSERT_OK(ds_distances(&view, false, &task, triangle), &task);
    for (size_t row = 0; row < M; row += 13) {
        ds_neighbours found;
        ASSERT_OK(ds_neighbours_of(&view, row, &task, &found), &task);
        ck_assert_uint_eq(found.n, DS_MOST_NEIGHBOURS);
        for (size_t rank = 0; rank < found.n; rank++) {
            size_t n_nearer = 0;
            for (size_t i = 0; i < M; i++) {
                if (i == row || i == SPARSE)
                    continue;
                const double distance = triangle[ds_triangle_index(ds_max(i, row), ds_min(i, row))];
                n_nearer += distance < found.distance[rank] - 1e-5;
                ck_assert(i != found.rows[rank] || fabs(distance - found.distance[rank]) < 1e-5);
            }
            ck_assert(n_nearer <= rank && found.rows[rank] != SPARSE && found.rows[rank] != row);
        }
    }
    ds_geno_free(&geno);
}

/* Alters the finished fit, as if these were its residuals, and returns the top of the scale. */
static double show_residuals(double (*residual)(size_t row, size_t donor))
{
    const ds_badmixture fit = ds_badmixture_of(ui_model_result(&app.model, DS_BADMIXTURE, 3));
    for (size_t i = 0; i < N * fit.n_groups; i++)
        ((double *)fit.residuals)[i] = residual(i / fit.n_groups, i % fit.n_groups);
    app.model.stamps[DS_BADMIXTURE][3] = ++app.model.clock;
    press("4");
    ui_scene scene = ui_view_scene(UI_RESIDUALS, &app.model, &app.state, (ui_window){0});
    const double high = scene.panels[2]->marks->columns.scale.high;
    ui_scene_free(&scene);
    return high;
}

static double wild_if_projected(size_t row, size_t donor)
{
    const double noise = row / 4 % 2 ? 0.001 : -0.001;
    return ui_model_roles(&app.model).role[row] == DS_FITTED ? noise : 0.5 + (double)donor;
}

/* East is far off on average but scattered; South is a little off throughout. */
static double scattered_and_steady(size_t row, size_t donor)
{
    if (row % 4 == 1 && donor == 1)
        return row == 1 ? 0.3 : 0;
    return row % 4 == 2 && donor == 2 ? 0.005 : wild_if_projected(row, donor);
}

TEST(the_worst_fit_and_the_scale_rest_on_fitted_samples_and_their_spread)
{
    open_cohort(N, four_labels, 4);
    ck_assert(show_residuals(wild_if_projected) < 0.0021);
    ASSERT_HAS(screen_text(), "No group's residuals stand out");
    show_residuals(scattered_and_steady);
    ASSERT_HAS(screen_text(), "Worst fit: South copies 0.5% more from itself");
}

TEST(ancestral_palettes_are_least_squares_for_the_fitted_samples_alone)
{
    open_cohort(N, four_labels, 4);
    const ds_badmixture fit = ds_badmixture_of(ui_model_result(&app.model, DS_BADMIXTURE, 2));
    const ds_roles roles = ui_model_roles(&app.model);
    ck_assert_uint_eq(roles.n_fitted, N - 1);
    for (size_t j = 0; j < fit.k * fit.n_groups; j++) {
        double product = 0;
        for (size_t row = 0; row < N; row++)
            if (roles.role[row] == DS_FITTED)
                product +=
                    fit.q[row * fit.k + j % fit.k] * fit.residuals[row * fit.n_groups + j / fit.k];
        ck_assert_double_eq_tol(product, 0, 1e-10);
    }
}

TEST(heatmaps_do_not_depend_on_what_was_drawn_before)
{
    static ui_cell before[80 * 24];
    open_with_columns(N);
    press("4");
    execute("order depth");
    memcpy(before, app.grid.cells, sizeof before);
    app.model.stamps[DS_BADMIXTURE][3] = ++app.model.clock;
    press("");
    for (size_t i = 0; i < DS_COUNT(before); i++)
        ck_assert(before[i].style.ink == app.grid.cells[i].style.ink &&
                  before[i].style.paper == app.grid.cells[i].style.paper);
}

TEST(donors_from_the_tree_have_its_names_and_colours)
{
    open_cohort(N, NULL, 0);
    show_in(160, 48, colors);
    press("4");
    const ui_groups *donors = ui_donors(&app.model, 3);
    ASSERT_HAS(screen_text(), "cluster 1");
    const ui_groups *clusters = ui_clusters(&app.model, 12);
    for (size_t row = 0; row < N; row++) {
        const ui_key *donor = &donors->keys[donors->levels[row]];
        if (donor->color == UI_MUTED)
            continue;
        ck_assert_str_eq(donor->name, clusters->keys[clusters->levels[row]].name);
        ck_assert_uint_eq(donor->color, clusters->keys[clusters->levels[row]].color);
    }
}

TEST(plot_lists_the_samples_of_results_without_genotypes)
{
    const test_path file = scratch_path("a.Q");
    write_text_file(file.text, "0.9 0.1\n0.8 0.2\n0.25 0.75\n0.0 1.0\n");
    const program_result run = RUN("plot", "samples", file.text);
    ck_assert_int_eq(run.status, 0);
    ASSERT_HAS(run.out, "ancestry 2  0.250  0.750");
    ck_assert(!strstr(run.out, "call_rate"));
}
