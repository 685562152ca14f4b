/* Drill-downs, groups, options, and undoing them. */
#include "core/pca/pca.h"
#include "tests/ui/fixture.h"
#include "ui/members.h"

enum { N = 61 };

static const ds_result *result(ds_analysis analysis, size_t k)
{
    return ui_model_result(&app.model, analysis, k);
}

static const ui_key *key_of(size_t sample)
{
    const ui_groups *pops = ui_populations(&app.model);
    return &pops->keys[pops->levels[ui_model_row(&app.model, (int32_t)sample)]];
}

TEST(drilling_down_refits_and_the_way_back_computes_nothing)
{
    open_cohort(N, four_labels, 4);
    const ds_result *whole = result(DS_PCA, 0);
    press("1/North\rD");
    ASSERT_HAS(screen_text(), "cohort.vcf › without North  45 of 61 samples");
    ck_assert_uint_eq(ds_pca_of(result(DS_PCA, 0)).n_samples, 45);
    execute("select pop != East");
    press("d");
    ASSERT_HAS(screen_text(), "without North › South + West  30 of 61");
    ck_assert_uint_eq(app.model.scope->parent->n_samples, 45);
    const ds_pca pca = ds_pca_of(result(DS_PCA, 0));
    for (size_t row = 0; row < 30; row += 2)
        ck_assert_double_lt(pca.scores[row * pca.n_axes] * pca.scores[(row + 1) * pca.n_axes], 0);

    execute("select id == s2");
    ui_press(&app, UI_KEY_BACKSPACE);
    ck_assert(app.model.scope->n_samples == 45 && result(DS_BADMIXTURE, 4) && !app.activity.busy);
    press("u");
    const ui_rect top = find_text("cohort", 0);
    ui_handle(&app, (ui_event){.kind = UI_MOUSE_EVENT, .mouse = {UI_MOUSE_PRESS, top.x, 0, false}});
    ck_assert(result(DS_PCA, 0) == whole && !app.activity.busy);
    ck_assert(ui_set_has(app.state.selection, 2));
}

TEST(a_drill_down_needs_enough_samples)
{
    open_cohort(N, four_labels, 4);
    press("d");
    ASSERT_HAS(screen_text(), "Select some samples first");
    execute("select id in (s1, s2)");
    press("d");
    ASSERT_HAS(screen_text(), "needs at least 3 samples, and the selection has 2");
    press("~D");
    ASSERT_HAS(screen_text(), "that would leave 2");
    ck_assert_ptr_null(app.state.drill);
    execute("k 4");
    execute("select id in (s1, s2, s3)");
    press("d01234");
    ck_assert(app.model.scope->n_samples == 3 && app.state.k == 3 && result(DS_PCA, 0));
}

TEST(the_header_keeps_the_last_step_and_the_counts_at_any_width)
{
    open_cohort(N, four_labels, 4);
    press("/s10\rD/s11\rD/s12\rD/s13\rD/West\rd/s3\r");
    for (int width = UI_MIN_WIDTH; width <= 160; width += 3) {
        show_in(width, 24, (ui_theme){0});
        ck_assert_int_eq(find_text("West  14 of 61", 0).y, 0);
        ck_assert_int_eq(find_text("1 selected", 0).y, 0);
    }
}

TEST(populations_keep_their_colours_through_groups_and_drill_downs)
{
    open_cohort(N, four_labels, 4);
    const ds_result *pca = result(DS_PCA, 0), *palettes = result(DS_PALETTES, 0);
    const ui_color west = key_of(3)->color;
    press("1/North\rGPole\r/s1\rG\"Lone one\" \r");
    const ui_color pole = key_of(0)->color, lone = key_of(1)->color;
    ck_assert_str_eq(key_of(1)->name, "Lone one");
    ck_assert(pole != lone && ui_color_member(pole) >= 4 && ui_color_member(lone) >= 4);
    ck_assert(result(DS_PCA, 0) == pca && result(DS_PALETTES, 0) != palettes);
    ASSERT_HAS(screen_text(), "Pole");
    press("/Pole\rD");
    ck_assert(key_of(1)->color == lone && key_of(3)->color == west);
    execute("ungroup Pole");
    press("/s2\rGWest\r");
    ck_assert(key_of(1)->color == lone && key_of(2)->color == west && key_of(2)->count == 16);
    execute("up");
    ck_assert_str_eq(key_of(0)->name, "North");
    execute("ungroup");
    ck_assert(result(DS_PALETTES, 0) == palettes && key_of(3)->color == west);
    ck_assert_str_eq(key_of(1)->name, "East");
}

TEST(a_cut_becomes_the_populations_and_cuts_below_it_stay_apart)
{
    open_cohort(N, NULL, 0);
    press("3");
    execute("cut 4");
    const ui_groups *clusters = ui_clusters(&app.model, 4);
    const ui_color color = clusters->keys[clusters->levels[1]].color;
    press("P");
    ck_assert_uint_eq(app.model.scope->pops.levels.n, 4);
    for (size_t sample = 4; sample < N; sample++)
        ck_assert_ptr_eq(key_of(sample), key_of(sample % 4));
    ck_assert_uint_eq(key_of(1)->color, color);
    execute("select group cluster 4");
    press("d<<");
    press("P");
    execute("up");
    ck_assert_uint_eq(app.model.scope->pops.levels.n, 5);
    ck_assert_int_ge(ds_names_find(&app.model.scope->pops.levels, "cluster 2.1"), 0);
}

TEST(an_option_recomputes_only_what_rests_on_it)
{
    open_cohort(N, four_labels, 4);
    const ds_result *qc = result(DS_QC, 0), *pca = result(DS_PCA, 0);
    const ds_result *bars = result(DS_ADMIXTURE, 3), *residuals = result(DS_BADMIXTURE, 3);
    execute("set pcs 3");
    ASSERT_HAS(screen_text(), "pcs is now 3; it was 10");
    ck_assert_uint_eq(ds_pca_of(result(DS_PCA, 0)).n_axes, 3);
    ck_assert(result(DS_QC, 0) == qc && result(DS_BADMIXTURE, 3) == residuals);
    execute("set drift-correction");
    ck_assert(result(DS_ADMIXTURE, 3) == bars && result(DS_BADMIXTURE, 3) != residuals);
    execute("set --maf=0.3");
    ck_assert(result(DS_QC, 0) != qc && result(DS_ADMIXTURE, 3) != bars);
    execute("set k 5-6");
    ck_assert(app.state.k == 5 && result(DS_ADMIXTURE, 6));
    ui_app_set_display(&app, 80, 60, app.grid.theme);
    execute("set");
    ASSERT_HAS(screen_text(), "maf               0.3");
    for (size_t i = 0; i < ds_n_options; i++)
        ASSERT_HAS(screen_text(), ds_option_table[i].name);
    press("\033uuuu");
    ck_assert(result(DS_PCA, 0) == pca && app.state.k == 3);
    ck_assert_int_eq(ui_execute(&app, "set maf 2"), DS_EUSAGE);
    ASSERT_HAS(app.message, "from 0 to 0.5");
    ck_assert_int_eq(ui_execute(&app, "set seeds 2"), DS_EUSAGE);
    ASSERT_HAS(app.message, "Did you mean 'seed'?");
}

TEST(undo_passes_over_moves_and_leaves_the_view)
{
    open_cohort(N, four_labels, 4);
    press("1/East\rlll++hh2]");
    press("s3ll");
    press("uu");
    ASSERT_HAS(screen_text(), "Undid 'find East'");
    ck_assert(!app.state.selection && app.state.view == UI_TREE_VIEW && app.state.k == 4);
    press("u");
    ASSERT_HAS(screen_text(), "nothing to undo");
    press("U~U");
    ASSERT_HAS(screen_text(), "nothing to redo");
    ck_assert_uint_eq(ui_set_count(app.state.selection), N - 15);
}

/* Keys come in bursts here, as over a slow link, with no frame between them. */
TEST(any_run_of_steps_can_be_undone_and_redone)
{
    static const char *const moves[] = {
        "l ",         "hs",           "m",         "~",  "d", "D",
        "\177",       "GA\r",         "GEast\r",   "P",  "a", "bLJ ",
        ":ungroup\r", ":reset\r",     "1I",        "1i", "2", "3+",
        "4j",         ":set pcs 2\r", ":set k 2\r"};
    enum { N_MOVES = 150 };
    static ui_state seen[N_MOVES + 1];
    open_cohort(24, four_labels, 4);
    seen[0] = app.state;
    for (unsigned i = 0, seed = 7; i < N_MOVES; i++) {
        seed = seed * 1103515245U + 12345U;
        const char *keys = moves[(seed >> 16) % DS_COUNT(moves)];
        const bool selects = app.state.selection || keys[0] != 'G';
        for (; *keys && selects; keys++)
            ui_press(&app, *keys);
        if (seed >> 30)
            press("");
        seen[app.undo.n_done] = app.state;
        for (size_t sample = 0; sample < 24; sample++)
            ck_assert(!ui_set_has(app.state.selection, sample) ||
                      ui_model_row(&app.model, (int32_t)sample) != UI_NO_ROW);
    }
    const size_t n = app.undo.n_done;
    ck_assert_uint_gt(n, 30);
    for (size_t step = 0; step < 2 * n; step++) {
        press(step < n ? "u" : "U");
        ck_assert(!ui_states_differ(&app.state, &seen[app.undo.n_done], true));
    }
}

TEST(a_cut_in_a_drill_down_keeps_its_colours_but_not_the_letters_of_others)
{
    open_cohort(N, four_labels, 4);
    press("3/North\rD");
    const ui_groups *clusters = ui_clusters(&app.model, app.state.n_clusters);
    const ui_color color = clusters->keys[clusters->levels[0]].color;
    press("P");
    ck_assert_uint_eq(ui_color_rgb(key_of(1)->color, false), ui_color_rgb(color, false));
    ck_assert_uint_ge(ui_color_member(key_of(1)->color), 4);
}
