/* The kinship and markers views, thresholds, and what the overview says of QC. */
#include "tests/support/cohort.h"
#include "tests/support/terminal.h"
#include "tests/ui/fixture.h"

#include "ui/views/kin_lists.h"

enum { N = 60, M = 3000, N_GAPPY = 30, N_FIXED = 20, N_PARALOGUES = 5 };

static void add_calls(const cohort *c, size_t marker, size_t n_paralogues, ds_text *vcf)
{
    static const char *const calls[] = {"0/0", "0/1", "1/1", "./."};
    for (size_t i = 0; i < N; i++) {
        size_t call = ds_min(*cohort_call(c, marker, i), 3);
        if (marker < N_GAPPY)
            call = i % 2 ? 3 : call;
        else if (marker < N_GAPPY + N_FIXED)
            call = 0;
        else if (marker < N_GAPPY + N_FIXED + n_paralogues && c->role[i] == DS_FITTED)
            call = 1;
        ds_text_printf(vcf, "\t%s", calls[call]);
    }
    ds_text_printf(vcf, "\n");
}

typedef struct {
    bool related; /* s2 and s3 are children of s0 and s1, and s5 repeats s4 */
    bool haploid;
    bool hybrid;    /* a tenth of the markers are heterozygous in everyone */
    size_t spacing; /* in bases; 0 for a megabase */
} pedigree;

static cohort_files write_pedigree(pedigree plan)
{
    const cohort_files files = {.genotypes = scratch_path("pedigree.vcf")};
    cohort *c = cohort_new((cohort_plan){N, M, 1, .drift = 0.01, .seed = 7});
    if (plan.related) {
        cohort_make_child(c, 2, 0, 1);
        cohort_make_child(c, 3, 0, 1);
        cohort_make_copy(c, 5, 4);
    }
    for (size_t i = 0; plan.haploid && i < N; i++)
        cohort_degrade(c, i, true, 0), c->role[i] = DS_PSEUDO_HAPLOID;
    ds_text vcf = {0};
    ds_text_printf(&vcf,
                   "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT");
    for (size_t i = 0; i < N; i++)
        ds_text_printf(&vcf, "\ts%zu", i);
    ds_text_printf(&vcf, "\n");
    for (size_t j = 0; j < M; j++) {
        ds_text_printf(&vcf, "1\t%zu\tm%zu\tA\tG\t.\t.\t.\tGT",
                       (j + 1) * (plan.spacing ? plan.spacing : 200000), j);
        add_calls(c, j, plan.hybrid ? M / 10 : N_PARALOGUES, &vcf);
    }
    write_text_file(files.genotypes.text, ds_text_string(&vcf));
    ds_text_free(&vcf);
    cohort_free(c);
    return files;
}

static void open_pedigree(pedigree plan)
{
    open_files(write_pedigree(plan), false);
}

static bool is_selected(size_t sample)
{
    return ui_set_has(app.state.selection, sample);
}

static size_t count_ink(ui_color ink, int left, int right, int bottom)
{
    size_t n = 0;
    for (int y = 3; y < bottom; y++)
        for (int x = left; x < right; x++)
            n += cell_at(x, y)->style.ink == ink && cell_at(x, y)->code >= U'▁' &&
                 cell_at(x, y)->code <= U'█';
    return n;
}

TEST(pairs_are_named_and_select_their_samples)
{
    open_pedigree((pedigree){.related = true});
    press("7");
    ASSERT_HAS(screen_text(), "s4   s5   duplicate       0.500  0.000");
    ASSERT_HAS(screen_text(), "parent-child     4");
    ASSERT_HAS(screen_text(), "siblings         1");
    ASSERT_HAS(screen_text(), "2 families · 3 projected");
    press("j ");
    ck_assert(ui_set_count(app.state.selection) == 2 && is_selected(4) && is_selected(5));
    ASSERT_HAS(screen_text(), "* s4   s5");
    ck_assert(cell_at(find_text("[", 3).x + 1, find_text("[", 3).y)->style.reverse);
    show_in(80, 30, app.grid.theme);
    const ui_rect siblings = find_text("siblings", find_text("id1", 3).y);
    ui_point(&app, (ui_mouse){.action = UI_MOUSE_PRESS, .x = siblings.x, .y = siblings.y});
    press("");
    ui_point(&app, (ui_mouse){.action = UI_MOUSE_RELEASE, .x = siblings.x, .y = siblings.y});
    press("");
    ASSERT_HAS(screen_text(), "* s2   s3   siblings");
    ck_assert(ui_set_count(app.state.selection) == 2 && is_selected(2) && is_selected(3));
    press(" fj ");
    ASSERT_HAS(screen_text(), "parent-child  s0 s1 s2 s3");
    ck_assert(ui_set_count(app.state.selection) == 4 && is_selected(0) && is_selected(3));
    execute("select family == 2");
    ck_assert(ui_set_count(app.state.selection) == 2 && is_selected(4));
    execute("inspect s5");
    ASSERT_HAS(screen_text(), "inbreeding");
    ASSERT_HAS(screen_text(), "family");
}

TEST(the_unrelated_set_keeps_the_parents_even_without_qc)
{
    open_pedigree((pedigree){.related = true});
    for (int round = 0; round < 2; round++) {
        press("7x");
        ck_assert_uint_eq(ui_set_count(app.state.selection), N - 3);
        ck_assert(is_selected(0) && is_selected(1) && is_selected(4) != is_selected(5));
        execute("set no-qc");
        execute("set min-kinship 0.4");
    }
}

TEST(an_unrelated_set_has_no_kin_and_cannot_grow)
{
    enum { PAIRS = 90 };
    ds_random random = {0};
    uint32_t pairs[2 * PAIRS];
    double kinship[PAIRS], error[PAIRS] = {0};
    uint8_t role[N], from_mismatch[PAIRS] = {0};
    bool picked[N], blocked[N] = {0};
    for (size_t i = 0; i < N; i++)
        role[i] = i % 3 ? DS_FITTED : DS_LOW_CALL_RATE;
    for (size_t p = 0; p < PAIRS; p++) {
        pairs[2 * p + 1] = 1 + (uint32_t)ds_random_below(&random, N - 1);
        pairs[2 * p] = (uint32_t)ds_random_below(&random, pairs[2 * p + 1]);
        kinship[p] = 0.25;
    }
    ck_assert(ui_mark_unrelated(
        &(ds_kinship){PAIRS, pairs, kinship, .error = error, .from_mismatch = from_mismatch},
        &(ds_roles){N, .role = role}, picked));
    for (size_t end = 0; end < DS_COUNT(pairs); end++)
        blocked[pairs[end]] |= picked[pairs[end ^ 1]];
    for (size_t i = 0; i < N; i++)
        ck_assert(picked[i] != blocked[i]);
}

TEST(kinship_is_honest_without_relatives_diploids_or_a_whole_genome)
{
    open_pedigree((pedigree){0});
    press("7");
    ASSERT_HAS(screen_text(), "2 pairs to the 3rd degree, 2 uncertain · 0 families");
    execute("set min-kinship 0.1");
    press("j");
    ASSERT_HAS(screen_text(), "No pairs are listed");
    press("7");
    ASSERT_HAS(screen_text(), "random pairs 1,770");
    ASSERT_HAS(screen_text(), "No pair found above kinship 0.1");
    open_pedigree((pedigree){.related = true, .haploid = true});
    press("7");
    ASSERT_HAS(screen_text(), "shared SNPs");
    ASSERT_HAS(screen_text(), "1st degree");
    ck_assert(!strstr(screen_text(), "parent-child") && !strstr(screen_text(), "random"));
    open_pedigree((pedigree){.related = true, .spacing = 10});
    press("7");
    ASSERT_HAS(screen_text(), "cover too little of the genome");
    ASSERT_HAS(screen_text(), "nobody projected");
}

TEST(a_haploid_pair_is_sure_only_well_above_its_error)
{
    const ds_kinship pairs = {2, .kinship = (const double[]){0.19, 0.19},
                              .error = (const double[]){0.09, 0.01},
                              .from_mismatch = (const uint8_t[]){1, 1}};
    ck_assert(!ds_kinship_is_sure(&pairs, 0, 2) && ds_kinship_is_sure(&pairs, 1, 2));
}

TEST(markers_and_the_overview_count_what_each_filter_removed)
{
    open_pedigree((pedigree){.related = true});
    /* One more is rare by chance. */
    ASSERT_HAS(screen_text(), "30 low call, 21 rare, 5 HWE");
    ASSERT_HAS(screen_text(), "57 of 60 fitted · projected: 1 duplicated, 2 related  7 Kinship");
    ASSERT_HAS(screen_text(), "7 Kin 8 Markers 9 Samples");
    press("8");
    ASSERT_HAS(screen_text(), "< 0.9 auto           30  2,970");
    ASSERT_HAS(screen_text(), "p < 1e-06 auto        5  2,944");
    const int hardy = find_text("HWE", 2).x, line = find_text("1e-06", 3).x - 2;
    const int bottom = find_text("threshold", 3).y;
    ck_assert_uint_gt(count_ink(UI_WARNING, hardy, line, bottom), 0);
    ck_assert_uint_eq(count_ink(UI_WARNING, line, 80, bottom), 0);
    ck_assert_uint_eq(count_ink(UI_ACCENT, hardy, line, bottom), 0);
}

TEST(a_common_excess_of_heterozygotes_is_said_to_stay)
{
    open_pedigree((pedigree){.hybrid = true});
    press("8");
    ASSERT_HAS(screen_text(), "so many fail that all stay");
    press("jjl");
    ASSERT_HAS(screen_text(), "only excess hets fail");
    ASSERT_HAS(screen_text(), " 300  2,6");
}

TEST(a_held_key_is_one_change_of_the_options)
{
    open_pedigree((pedigree){0});
    press("8j");
    const ds_scope *before = app.model.scope;
    app.at_keyboard = true;
    press("llll");
    ASSERT_HAS(screen_text(), "< 0.05                ·");
    ck_assert(app.model.scope == before && isnan(app.state.options.maf));
    press("j");
    ck_assert(app.state.options.maf == 0.05 && app.undo.n_done == 1);
    press("u");
    ck_assert(app.model.scope == before);
    app.at_keyboard = false;
    press("l");
    ck_assert(app.state.options.hwe == 1e-5);
    press("=o");
    ck_assert(isnan(app.state.options.hwe) && app.state.options.one_per_locus);
    press("9+");
    ck_assert(app.state.options.sample_call_rate == 0.85);
    ASSERT_HAS(screen_text(), "Inbreeding F");
}

TEST(a_threshold_is_set_once_its_key_is_still)
{
    const cohort_files files = write_pedigree((pedigree){0});
    terminal_start(80, 24, NULL, WORDS(files.genotypes.text, "--k", "2", "--runs", "1"));
    terminal_await("ready");
    terminal_type("8");
    terminal_await("< 0.9 auto");
    terminal_type("lll");
    terminal_await("marker-call-rate is now 0.95");
    terminal_type("q");
    ck_assert_int_eq(terminal_finish(), 0);
}

TEST(the_views_survive_any_size_and_the_keys_of_the_selection)
{
    static const int sizes[][2] = {{40, 12}, {41, 17}, {60, 18}, {200, 13}, {160, 48}};
    open_pedigree((pedigree){.related = true});
    for (size_t i = 0; i < DS_COUNT(sizes); i++) {
        show_in(sizes[i][0], sizes[i][1], (ui_theme){.ascii = i % 2});
        press("7jbl smaN\\8bl smN\\9g7j");
        ASSERT_HAS(screen_text(), "row ");
    }
}

static const char *plot_to(const char *view, const cohort_files *files, const char *name)
{
    static char text[1 << 12];
    const test_path path = scratch_path("%s", name);
    ASSERT_ENDS(RUN("plot", view, files->genotypes.text, "-o", path.text), 0, "");
    FILE *file = fopen(path.text, "r");
    ck_assert(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

TEST(plot_writes_their_tables_and_figures)
{
    const cohort_files files = write_pedigree((pedigree){.related = true});
    ASSERT_HAS(plot_to("kinship", &files, "k.tsv"), "s4\ts5\t0.5\t0\t0\tduplicate");
    ASSERT_HAS(plot_to("markers", &files, "m.tsv"), "low_call_rate");
    ASSERT_HAS(plot_to("kinship", &files, "k.svg"), "<svg");
    ASSERT_HAS(plot_to("markers", &files, "m.pdf"), "%PDF");
}
