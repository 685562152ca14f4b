/* The scree plot, loadings, MDS, ellipses, findings and the reference. */
#include "core/findings/findings.h"
#include "core/pca/pca.h"
#include "tests/ui/fixture.h"
#include "ui/export/export.h"
#include "ui/report/report.h"

#include <math.h>
#include <stdlib.h>

enum { N = 61 };

static const ds_result *result(ds_analysis analysis)
{
    return ui_model_result(&app.model, analysis, 0);
}

static void assert_export_has(const char *name, const char *text)
{
    char line[1100];
    snprintf(line, sizeof line, "export %s", scratch_path("%s", name).text);
    execute(line);
    char *written = read_text_file(scratch_path("%s", name).text);
    ASSERT_HAS(written, text);
    free(written);
}

static void assert_report_has(const char *text)
{
    ds_text html = {0};
    ui_report_write(app.study, app.model.scope, &html);
    ck_assert_msg(strstr(ds_text_string(&html), text), "no '%s' in the report", text);
    ds_text_free(&html);
}

static size_t count_braille(ui_color ink)
{
    size_t n = 0;
    for (int i = 0; i < app.grid.width * app.grid.height; i++)
        n += app.grid.cells[i].code >> 8 == 0x28 && app.grid.cells[i].style.ink == ink;
    return n;
}

/* Random calls, of which s0 has a third. With `inverted`, markers 900 to 959 follow one of two
 * arrangements. With `sparse`, calls are haploid and mostly missing. */
static void open_noise(size_t n_samples, size_t per_chromosome, bool inverted, bool sparse)
{
    static const char *const calls[] = {"0/0", "0/1", "1/1"};
    const cohort_files files = {scratch_path("noise.vcf"), {""}};
    unsigned seed = 1;
    ds_text vcf = {0};
    ds_text_printf(&vcf,
                   "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT");
    for (size_t i = 0; i < n_samples; i++)
        ds_text_printf(&vcf, "\ts%zu", i);
    for (size_t j = 0; j < 2000; j++) {
        ds_text_printf(&vcf, "\nscaf%zu\t%zu\tm%zu\tA\tG\t.\t.\t.\tGT", j / per_chromosome + 1,
                       100000 * (j % per_chromosome + 1), j);
        for (size_t i = 0; i < n_samples; i++) {
            const int draw = rand_r(&seed) >> 8, count = draw % 2 + draw / (sparse ? 1 : 2) % 2;
            ds_text_printf(&vcf, "\t%s",
                           (sparse || i == 0) && draw / 4 % 3 ? "./."
                           : inverted && j >= 900 && j < 960  ? calls[(i % 4 + 1) / 2]
                                                              : calls[count]);
        }
    }
    ds_text_printf(&vcf, "\n");
    write_text_file(files.genotypes.text, ds_text_string(&vcf));
    ds_text_free(&vcf);
    open_files(files, false);
}

TEST(four_sources_make_three_significant_components)
{
    open_cohort(N, four_labels, 4);
    press("1E");
    ASSERT_HAS(screen_text(), "1 Scree");
    ASSERT_HAS(screen_text(), "3 significant by Tracy-Widom; LD, relatives and admixture inflate");
    ck_assert_uint_eq(cell_at(find_text("***", 0).x, 19)->style.ink, UI_ACCENT);
    press("ll");
    ASSERT_HAS(screen_text(), "[3]");
    assert_export_has("scree.tsv", "pc\teigenvalue\texplained\ttw\tp\n1\t");
    assert_export_has("scree.svg", ">***<");
    press("E");
    ASSERT_HAS(screen_text(), "PC3 (");
    ASSERT_HAS(screen_text(), "PC1 (");
    press("E\t");
    ck_assert_int_eq(app.state.view, UI_ADMIXTURE);
}

TEST(mds_waits_to_be_asked_and_shares_the_cursor_and_selection)
{
    open_cohort(N, four_labels, 4);
    execute("select pop = East");
    press("1N");
    ck_assert_ptr_null(result(DS_MDS));
    press("V");
    char readout[64];
    const ds_pca mds = ds_pca_of(result(DS_MDS));
    snprintf(readout, sizeof readout, "s1 East · MDS1 %.4f", mds.scores[mds.n_axes]);
    ASSERT_HAS(screen_text(), readout);
    ck_assert(cell_at(app.hits.spots[5].x, app.hits.spots[5].y)->style.reverse);
    press("x");
    ASSERT_HAS(screen_text(), "MDS3 (");
    assert_export_has("mds.tsv", "id\tpop\tC1\t");
    assert_export_has("pcs.covar", "#FID\tIID\tPC1\t");
}

TEST(an_inversion_is_marked_and_reported_wherever_its_component_shows)
{
    static const char finding[] = "of PC1 comes from scaf5:";
    open_noise(N, 200, true, false);
    execute("set ld-r2 1");
    ASSERT_HAS(screen_text(), finding);
    press("1");
    ASSERT_HAS(screen_text(), finding);
    assert_export_has("pca.svg", "inversion");
    assert_report_has(finding);
    press("W");
    const ui_rect area = app.hits.area;
    ck_assert_uint_eq(cell_at(area.x + area.width * 930 / 2000, area.y)->style.ink, UI_WARNING);
    ck_assert(count_braille(UI_ACCENT) > 30 && count_braille(UI_MUTED) > 30);
    assert_export_has("loadings.tsv", "id\tchrom\tpos\tallele\tPC1");
    press("++++");
    ASSERT_HAS(screen_text(), " to scaf5:");
    execute("component 3");
    ck_assert(count_braille(UI_WARNING) == 0 && !strstr(screen_text(), finding));
    press("1y");
    ck_assert(!strstr(screen_text(), finding));
    press("n");
    ASSERT_HAS(screen_text(), finding);
}

TEST(the_new_views_draw_at_any_size_with_a_scaffold_for_each_marker)
{
    open_noise(30, 1, false, false);
    press("1");
    for (int i = 0; i < 12; i++) {
        press((const char *const[]){"E", "W", "V"}[i % 3]);
        show_in(40 + 13 * i, 12 + 3 * i, (ui_theme){.depth = (ui_depth)(i % 4), .ascii = i % 2});
        ASSERT_HAS(screen_text(), ((const char *const[]){"Variance", "on PC1", "MDS1"}[i % 3]));
    }
    press("W");
    assert_export_has("loadings.svg", ">scaf");
}

TEST(sparse_data_say_where_their_axes_come_from)
{
    open_noise(6, 200, false, true);
    ASSERT_HAS(screen_text(), "from mismatch rates");
    press("1E");
    ASSERT_HAS(screen_text(), "No Tracy-Widom tests");
    press("W");
    ASSERT_HAS(screen_text(), "These data are sparse");
    assert_report_has("classical scaling of pairwise mismatch rates");
    assert_report_has("They were not pruned");
}

TEST(a_projected_sample_has_its_ellipse_on_paper_and_in_cells)
{
    open_noise(N, 200, false, false);
    execute("view pca");
    execute("points symbols");
    execute("color population");
    execute("sample s0");
    ui_figure figure;
    ui_view_figure(&app.model, &app.state, &figure);
    const ui_mark *mark = figure.scenes[0].panels[0]->marks;
    while (mark && mark->kind != UI_SERIES)
        mark = mark->next;
    double c[3];
    ck_assert(mark && ds_pca_uncertainty(result(DS_PCA), 0, 0, 1, c));
    const double *centre = ds_pca_of(result(DS_PCA)).scores;
    for (size_t i = 0; i < mark->series.n; i++) {
        const double x = mark->series.x[i] - centre[0], y = mark->series.y[i] - centre[1];
        const double squared =
            (c[2] * x * x - 2 * c[1] * x * y + c[0] * y * y) / (c[0] * c[2] - c[1] * c[1]);
        ck_assert_double_eq_tol(1 - exp(-squared / 2), 0.95, 1e-6);
    }
    const ui_color color = mark->series.color;
    ui_figure_free(&figure);
    ck_assert_uint_gt(count_braille(color), 8);
    assert_export_has("pca.svg", "ellipse");
    execute("sample s4");
    ck_assert_uint_eq(count_braille(color), 0);
}

TEST(the_selection_becomes_the_reference_until_it_is_cleared)
{
    open_cohort(N, four_labels, 4);
    const ds_result *whole = result(DS_PCA);
    ck_assert_int_eq(ui_execute(&app, "reference"), DS_EUSAGE);
    execute("select all");
    ck_assert_int_eq(ui_execute(&app, "reference"), DS_EUSAGE);
    execute("select pop != North");
    press("1r");
    ASSERT_HAS(screen_text(), "reference of 45");
    for (size_t row = 0; row < N; row++)
        ck_assert_int_eq(ui_model_roles(&app.model).role[row],
                         row % 4 ? DS_FITTED : DS_NOT_REFERENCE);
    assert_report_has("Only a reference of 45 samples");
    execute("reference off");
    ck_assert_ptr_eq(result(DS_PCA), whole);
    press("u");
    ck_assert_uint_eq(ui_model_roles(&app.model).n_fitted, 45);
    press("u");
    ck_assert(!app.model.scope->is_reference && ui_set_count(app.state.selection) == 45);
}

TEST(a_key_turns_outlier_rounds_on_and_off_and_the_report_follows)
{
    open_cohort(N, four_labels, 4);
    press("1O");
    ck_assert_uint_eq(app.model.scope->options.outliers, 5);
    assert_report_has("In up to 5 rounds");
    execute("set no-stretch");
    assert_report_has("without a correction for shrinkage");
    press("O");
    assert_report_has("No outliers were removed");
    assert_report_has("excess of heterozygotes");
}

TEST(imported_components_have_no_tests_or_loadings)
{
    const cohort_files files = {scratch_path("x.eigenvec"), {""}};
    write_text_file(files.genotypes.text,
                    "#IID\tPC1\tPC2\na\t0.1\t0.5\nb\t0.3\t-0.4\nc\t-0.6\t0.1\n");
    write_text_file(scratch_path("x.eigenval").text, "2.5\n1.5\n");
    open_files(files, false);
    press("1E");
    ASSERT_HAS(screen_text(), "No Tracy-Widom tests: the components were imported");
    press("W");
    ASSERT_HAS(screen_text(), "Imported components have no loadings");
    ck_assert_int_eq(ui_execute(&app, "outliers"), DS_EUSAGE);
}
