#include "core/ancestry/ancestry.h"
#include "tests/ui/fixture.h"

#include <locale.h>

/* Three runs at K=2, of which the last is odd and has its columns swapped, and one at K=4. */
static void open_runs(void)
{
    static const char *const files[][2] = {
        {"a.Q", "0.9 0.1\n0.8 0.2\n0.1 0.9\n0.0 1.0\n"},
        {"b.Q", "0.9 0.1\n0.8 0.2\n0.1 0.9\n0.0 1.0\n"},
        {"c.Q", "0.0 1.0\n0.6 0.4\n0.6 0.4\n1.0 0.0\n"},
        {"d.Q", "0 0 0.1 0.9\n0 0 0.6 0.4\n0.9 0.1 0 0\n0.5 0.5 0 0\n"}};
    static test_path folder;
    static const char *const path = folder.text;
    static const ds_source source = {.n_paths = 1, .paths = &path};
    for (size_t f = 0; f < DS_COUNT(files); f++)
        write_text_file(scratch_path("%s", files[f][0]).text, files[f][1]);
    folder = scratch_path(".");
    ck_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    ds_task task = {0};
    const ds_options options = ds_options_default();
    ASSERT_OK(ui_app_open(&app, &source, &(ds_study_config){.threads = 1}, &options, &task), &task);
    ASSERT_OK(ui_app_settle(&app, &task), &task);
    show_in(80, 24, (ui_theme){.depth = UI_256_COLORS});
}

static const double *shown_q(void)
{
    return ds_ancestry_of(ui_model_result(&app.model, DS_ADMIXTURE, 2)).q;
}

TEST(imported_runs_open_as_bars_and_can_be_stepped_through)
{
    open_runs();
    ck_assert_int_eq(app.state.view, UI_ADMIXTURE);
    ASSERT_HAS(screen_text(), "no genotypes");
    ASSERT_HAS(screen_text(), "found by 2 of 3 runs");
    execute("run 3");
    ASSERT_HAS(screen_text(), "found by 1 of 3 runs");
    ASSERT_HAS(screen_text(), "K=2 imported from ./c.Q");
    ck_assert_double_eq_tol(shown_q()[0], 1, 1e-12);
    press("}");
    ck_assert_double_eq_tol(shown_q()[0], 0.9, 1e-12);
    press("]");
    ck_assert_uint_eq(app.state.k, 4);
    ck_assert_int_eq(ui_execute(&app, "k 3"), DS_EUSAGE);
    press("1");
    ASSERT_HAS(screen_text(), ".eigenvec");
    press("034");
    ASSERT_HAS(screen_text(), ".chunkcounts.out");
}

TEST(a_part_of_the_samples_has_its_own_rows_of_an_import)
{
    open_runs();
    ui_set *samples = ui_set_new(&app.made, app.model.scope->n_samples);
    ui_set_add(samples, 1);
    ui_set_add(samples, 2);
    static ui_drill part = {.name = "part"};
    part.samples = samples;
    app.state.drill = &part;
    press("2");
    ck_assert_double_eq_tol(shown_q()[0] + 10 * shown_q()[2], 1.8, 1e-12);
}
