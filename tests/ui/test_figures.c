#include "tests/support/markup.h"
#include "ui/figure/page.h"

#include "tests/support/program.h"

#include <math.h>
#include <stdlib.h>

enum { MOST = 6000, WIDTH = 400, HEIGHT = 200, SCALE = 2 };

static const ui_key keys[] = {{"left", UI_ANCESTRY << 24, 0}, {"right", UI_ANCESTRY << 24 | 1, 0}};
static ds_scope scope;
static ui_figure figure;
static ui_scene *const scene = figure.scenes;
static double values[2 * MOST];
static cairo_surface_t *image;

static ui_panel *start_scene(size_t n_samples)
{
    ui_figure_free(&figure);
    scope.n_samples = n_samples;
    figure = (ui_figure){.n_parts = 1, .scenes = {{.scope = &scope, .cursor = UI_NO_ROW}}};
    return ui_scene_add_panel(scene, 1);
}

static ds_text draw(ui_figure_format format)
{
    ds_text out = {0};
    ds_task task = {0};
    ASSERT_OK(
        ui_figure_draw(&figure, format, (ui_figure_size){WIDTH, HEIGHT, 72 * SCALE}, &out, &task),
        &task);
    ds_text_free(&task.notes);
    return out;
}

static void draw_image(void)
{
    ds_text png = draw(UI_PNG);
    FILE *file = fopen(scratch_path("figure.png").text, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(png.bytes, 1, png.length, file);
    fclose(file);
    ck_assert_mem_eq(png.bytes + 37, "pHYs\0\0\x16\x25", 8); /* 5,669 pixels a metre */
    ds_text_free(&png);
    cairo_surface_destroy(image);
    image = cairo_image_surface_create_from_png(scratch_path("figure.png").text);
    ck_assert_int_eq(cairo_image_surface_get_width(image), WIDTH * SCALE);
    ck_assert_int_eq(cairo_image_surface_get_height(image), HEIGHT * SCALE);
}

static uint32_t pixel(int x, int y)
{
    uint32_t rgb;
    memcpy(&rgb,
           cairo_image_surface_get_data(image) + y * cairo_image_surface_get_stride(image) + 4 * x,
           4);
    return rgb & 0xffffff;
}

typedef struct {
    int n, left, right, top, bottom;
} patch;

static patch find(uint32_t rgb)
{
    patch found = {.left = INT32_MAX, .top = INT32_MAX};
    for (int y = 0; y < HEIGHT * SCALE; y++) {
        for (int x = 0; x < WIDTH * SCALE; x++) {
            if (pixel(x, y) != rgb)
                continue;
            found = (patch){found.n + 1, x < found.left ? x : found.left,
                            x > found.right ? x : found.right, found.n ? found.top : y, y};
        }
    }
    return found;
}

static patch find_key(size_t key)
{
    return find(ui_paper_rgb(keys[key].color));
}

static void add_columns(size_t n, ui_mark_kind kind)
{
    static uint32_t order[MOST];
    static ui_group group;
    ui_panel *panel = start_scene(n);
    for (uint32_t i = 0; i < n; i++) {
        order[i] = (uint32_t)n - 1 - i;
        values[2 * i] = i < n / 2 ? 0.25 : 1;
        values[2 * i + 1] = 1 - values[2 * i];
    }
    group = (ui_group){.key = {"<b>&\"\x1b\xff\xef\xb7\x90 Åland", UI_MUTED, n}};
    scene->samples = (ui_sample_axis){order, 1, &group};
    const ui_columns columns = {.matrix = {.values = values, .n_series = 2, .series = keys},
                                .scale = {UI_DIVERGING, -1, 1},
                                .unit = "",
                                .per_unit = 1};
    ui_panel_add(scene, panel, (ui_mark){.kind = kind, .columns = columns});
}

TEST(bars_have_their_shares_and_no_seams)
{
    static const size_t sizes[] = {2, 334, MOST};
    for (size_t i = 0; i < DS_COUNT(sizes); i++) {
        add_columns(sizes[i], UI_BARS);
        draw_image();
        const patch all = find_key(0), low = find_key(1);
        ck_assert_double_eq_tol((double)low.n / (all.n + low.n), 0.375, 0.01);
        ck_assert_int_le(abs(2 * low.left - all.left - all.right), 6);
        ck_assert_int_le(abs(4 * low.top - 3 * all.top - all.bottom), 10);
        ck_assert_int_eq(all.n + low.n, (all.right - all.left + 1) * (all.bottom - all.top + 1));
        ck_assert_uint_eq(pixel(0, 0), UI_WHITE);
    }
}

TEST(a_heatmap_puts_each_value_in_its_band)
{
    for (size_t n = 10; n < MOST; n *= 500) {
        add_columns(n, UI_CELLS);
        draw_image();
        const ui_scale scale = {UI_DIVERGING, -1, 1};
        ck_assert_uint_eq(pixel(200, 80), ui_paper_scale_rgb(&scale, 1));
        ck_assert_uint_eq(pixel(200, 280), UI_WHITE);
        ck_assert_uint_gt(pixel(600, 80) & 255,
                          pixel(600, 280) & 255); /* 0.25 is paler than 0.75 */
    }
}

static ui_panel *add_points(size_t n)
{
    static int32_t levels[MOST] = {0, 1};
    ui_panel *panel = start_scene(n);
    for (size_t i = 0; i < n; i++)
        values[2 * i] = values[2 * i + 1] = i == 0 ? 0.1 : i == 1 ? 0.9 : sin((double)i);
    panel->x = panel->y = (ui_axis){.title = "PC", .high = 1};
    ui_panel_add(
        scene, panel,
        (ui_mark){.kind = UI_POINTS, .points = {values, values + 1, 2, levels, 2, .keys = keys}});
    return panel;
}

TEST(points_follow_axes_roles_and_visibility)
{
    ui_panel *panel = add_points(2);
    draw_image();
    const patch first = find_key(0), second = find_key(1);
    ck_assert(first.right < 200 && first.top > 250 && second.left > 650 && second.bottom < 100);
    panel->x.flipped = true;
    draw_image();
    ck_assert(find_key(0).left > 650 && find_key(0).top == first.top);
    const patch flipped = find_key(0);
    scene->role = (const uint8_t[]){DS_RELATIVE, DS_FITTED};
    panel->marks->points.visibility = (const uint8_t[]){UI_SHOWN, UI_HIDDEN};
    draw_image();
    ck_assert_int_eq(find_key(1).n, 0);
    ck_assert_int_lt(find_key(0).n, flipped.n / 2);
    ck_assert_int_gt(find_key(0).n, 0);
}

TEST(svg_keeps_names_and_caveats_as_text)
{
    add_columns(10, UI_BARS);
    scene->panels[0]->caveat = "not converged";
    scene->selected = (const bool[10]){true};
    ds_text svg = draw(UI_SVG);
    assert_well_formed(svg.bytes);
    ASSERT_HAS(svg.bytes, ">&#60;b&#62;&#38;&#34;??? Åland</text>");
    ASSERT_HAS(svg.bytes, ">not converged</text>");
    ASSERT_HAS(svg.bytes, ">selected</text>");
    ck_assert_ptr_null(strstr(svg.bytes, "<image"));
    ds_text_free(&svg);
    ds_text pdf = draw(UI_PDF);
    ck_assert_mem_eq(pdf.bytes, "%PDF-", 5);
    ds_text_free(&pdf);
}

TEST(a_crowd_is_kept_as_pixels)
{
    add_points(MOST);
    ds_text svg = draw(UI_SVG);
    assert_well_formed(svg.bytes);
    ASSERT_HAS(svg.bytes, "<image");
    ck_assert_uint_lt(svg.length, 100000);
    ds_text_free(&svg);
}

TEST(names_of_close_points_do_not_collide)
{
    ui_panel *panel = add_points(2);
    for (int i = 0; i < 30; i++)
        ui_panel_add(scene, panel,
                     (ui_mark){.kind = UI_LABEL, .label = {0.3 + i / 99.0, 0.5, .key = keys[1]}});
    ds_text svg = draw(UI_SVG);
    size_t n = 0;
    for (const char *line = svg.bytes; (line = strstr(line + 1, "<text x=\""));) {
        if (strncmp(strchr(line, '>'), ">right<", 7) != 0)
            continue;
        char *rest;
        values[2 * n] = strtod(line + 9, &rest);
        values[2 * n + 1] = strtod(rest + 5, NULL);
        for (size_t other = 0; other < n; other++)
            ck_assert(fabs(values[2 * n] - values[2 * other]) > 14 ||
                      fabs(values[2 * n + 1] - values[2 * other + 1]) > 7);
        n++;
    }
    ck_assert_uint_gt(n, 5);
    ds_text_free(&svg);
}

TEST(sizes_are_read_in_three_units)
{
    ui_figure_size size = {0};
    ds_task task = {0};
    ASSERT_OK(ui_figure_set_size(&size, "7x3.5in", &task), &task);
    ck_assert(fabs(size.width - 504) < 1e-9 && fabs(size.height - 252) < 1e-9);
    ASSERT_OK(ui_figure_set_size(&size, "12.7cm", &task), &task);
    ck_assert(fabs(size.width - 360) < 1e-9 && size.height == 0);
    for (const char *const *bad = WORDS("", "180", "180xmm", "1x1mm", "9e9mm", "-90mm"); *bad;
         bad++)
        ck_assert_int_eq(ui_figure_set_size(&size, *bad, &task), DS_EUSAGE);
    ck_assert_int_eq(ui_figure_set_dpi(&size, "5000", &task), DS_EUSAGE);
}
