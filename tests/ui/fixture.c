#include "tests/ui/fixture.h"

#include "ui/plot/stream.h"

#include <locale.h>

enum { N_MARKERS = 500, N_SOURCES = 4 };

const char *const four_labels[4] = {"North", "East", "South", "West"};
ui_app app;

static double uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 40) / (1 << 24);
}

static void add_marker(ds_text *vcf, size_t marker, size_t n_samples, uint64_t *state)
{
    static const char *const calls[] = {"0/0", "0/1", "1/1"};
    double frequency[N_SOURCES];
    int first = 0;
    for (size_t source = 0; source < N_SOURCES; source++)
        frequency[source] = 0.1 + 0.8 * uniform(state);
    ds_text_printf(vcf, "1\t%zu\tm%zu\tA\tG\t.\t.\t.\tGT", 1000000 * (marker + 1), marker);
    for (size_t i = 0; i < n_samples; i++) {
        int count = uniform(state) < frequency[i % N_SOURCES];
        count += uniform(state) < frequency[i % N_SOURCES];
        first = i == 0 ? count : first;
        ds_text_printf(vcf, "\t%s", calls[i + 1 == n_samples && i > N_SOURCES ? first : count]);
    }
    ds_text_printf(vcf, "\n");
}

cohort_files write_cohort(size_t n_samples, const char *const *labels, size_t n_labels)
{
    const cohort_files files = {scratch_path("cohort.vcf"), scratch_path("labels.tsv")};
    ds_text vcf = {0}, table = {0};
    uint64_t state = 1;
    ds_text_printf(&vcf,
                   "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT");
    ds_text_printf(&table, "id\tpopulation\n");
    for (size_t i = 0; i < n_samples; i++) {
        ds_text_printf(&vcf, "\ts%zu", i);
        ds_text_printf(&table, "s%zu\t%s\n", i, n_labels ? labels[i % n_labels] : "");
    }
    ds_text_printf(&vcf, "\n");
    for (size_t marker = 0; marker < N_MARKERS; marker++)
        add_marker(&vcf, marker, n_samples, &state);
    write_text_file(files.genotypes.text, ds_text_string(&vcf));
    if (n_labels)
        write_text_file(files.labels.text, ds_text_string(&table));
    ds_text_free(&vcf);
    ds_text_free(&table);
    return files;
}

static void settle(void)
{
    ds_task task = {0};
    ASSERT_OK(ui_app_settle(&app, &task), &task);
    ASSERT_OK(ui_app_draw(&app, &task), &task);
}

void open_files(cohort_files written, bool labelled)
{
    static cohort_files files;
    static const char *path = files.genotypes.text;
    static ds_source source;
    ck_assert(setlocale(LC_CTYPE, "C.UTF-8"));
    ui_app_close(&app);
    memset(&app, 0, sizeof app);
    files = written;
    source = (ds_source){.n_paths = 1, .paths = &path, .pops = labelled ? files.labels.text : NULL};
    ds_options options = ds_options_default();
    options.k = (ds_range){2, 4};
    options.runs = 1;
    ds_task task = {0};
    ASSERT_OK(ui_app_open(&app, &source, &(ds_study_config){.threads = 1}, &options, &task), &task);
    app.state.light = false;
    show_in(80, 24, (ui_theme){.depth = UI_256_COLORS});
}

void open_cohort(size_t n_samples, const char *const *labels, size_t n_labels)
{
    ui_app_close(&app);
    open_files(write_cohort(n_samples, labels, n_labels), n_labels > 0);
}

void open_with_columns(size_t n_samples)
{
    const cohort_files files = write_cohort(n_samples, NULL, 0);
    ds_text table = {0};
    ds_text_printf(&table, "id\tpopulation\tdepth\tsite\tplate\tstatus\n");
    for (size_t i = 0; i < n_samples; i++) {
        ds_text_printf(&table, "s%zu\t%s\t", i, four_labels[i % 4]);
        ds_text_printf(&table, i == 7 ? "NA" : "%.1f", (double)(n_samples - 1 - i) / 2);
        ds_text_printf(&table, "\tsite%zu\t%zu\tcase\n", 11 - i % 3, i % 2 + 1);
    }
    write_text_file(files.labels.text, ds_text_string(&table));
    ds_text_free(&table);
    open_files(files, true);
}

void show_in(int width, int height, ui_theme theme)
{
    ui_app_set_display(&app, width, height, theme);
    settle();
}

void execute(const char *line)
{
    ck_assert_msg(ui_execute(&app, line) == DS_OK, "%s: %s", line, app.message);
    settle();
}

void press(const char *keys)
{
    for (; *keys; keys++)
        ui_press(&app, *keys);
    settle();
}

const char *screen_text(void)
{
    static ds_text text;
    ui_grid plain = app.grid;
    plain.theme.depth = UI_MONOCHROME;
    ds_text_clear(&text);
    ui_grid_stream(&plain, &text);
    return ds_text_string(&text);
}

ui_rect find_text(const char *text, int from_y)
{
    const int length = (int)strlen(text);
    for (int y = from_y; y < app.grid.height; y++) {
        for (int x = 0; x + length <= app.grid.width; x++) {
            int i = 0;
            while (i < length && cell_at(x + i, y)->code == (uint32_t)text[i])
                i++;
            if (i == length)
                return (ui_rect){x, y, length, 1};
        }
    }
    ck_abort_msg("no '%s' in:\n%.3000s", text, screen_text());
    return (ui_rect){0};
}

const ui_cell *cell_at(int x, int y)
{
    return ui_grid_at(&app.grid, x, y);
}
