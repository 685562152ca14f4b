/* Colours as people with each dichromacy see them: Machado, Oliveira and Fernandes (2009) at full
 * severity, with distances in CIE L*a*b* (1976), where 2.3 is just noticeable. */
#include "tests/support/test.h"
#include "ui/plot/grid.h"

#include <math.h>

static const struct {
    const char *name;
    double matrix[3][3];
} visions[] = {
    {"trichromacy", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {"protanopia",
     {{0.152286, 1.052583, -0.204868},
      {0.114503, 0.786281, 0.099216},
      {-0.003882, -0.048116, 1.051998}}},
    {"deuteranopia",
     {{0.367322, 0.860646, -0.227968},
      {0.280085, 0.672501, 0.047413},
      {-0.011820, 0.042940, 0.968881}}},
    {"tritanopia",
     {{1.255528, -0.076749, -0.178779},
      {-0.078411, 0.930809, 0.147602},
      {0.004733, 0.691367, 0.303900}}},
};

typedef struct {
    double at[3];
} triple;

static triple transformed(const double matrix[3][3], triple in)
{
    triple out = {{0}};
    for (size_t i = 0; i < 3; i++)
        out.at[i] = ds_clamp(
            matrix[i][0] * in.at[0] + matrix[i][1] * in.at[1] + matrix[i][2] * in.at[2], 0, 1);
    return out;
}

static triple lab_of(uint32_t rgb, size_t vision)
{
    /* From linear sRGB to XYZ over that of its white. */
    static const double xyz[3][3] = {
        {0.43388, 0.37622, 0.18990}, {0.2126, 0.7152, 0.0722}, {0.01772, 0.10946, 0.87282}};
    triple f;
    for (size_t i = 0; i < 3; i++) {
        const double level = (rgb >> (16 - 8 * i) & 255) / 255.0;
        f.at[i] = level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
    }
    f = transformed(xyz, transformed(visions[vision].matrix, f));
    for (size_t i = 0; i < 3; i++)
        f.at[i] = f.at[i] > 0.008856 ? cbrt(f.at[i]) : 7.787 * f.at[i] + 16.0 / 116;
    return (triple){{116 * f.at[1] - 16, 500 * (f.at[0] - f.at[1]), 200 * (f.at[1] - f.at[2])}};
}

static double distance(uint32_t a, uint32_t b, size_t vision)
{
    const triple p = lab_of(a, vision), q = lab_of(b, vision);
    return hypot(p.at[0] - q.at[0], hypot(p.at[1] - q.at[1], p.at[2] - q.at[2]));
}

static uint32_t member(ui_family family, size_t index, bool light)
{
    return ui_color_rgb(ui_color_of(family, index), light);
}

static void assert_apart(ui_family family, size_t i, size_t j, double least)
{
    for (size_t vision = 0; vision < DS_COUNT(visions); vision++) {
        for (int light = 0; light < 2; light++) {
            const double apart =
                distance(member(family, i, light), member(family, j, light), vision);
            ck_assert_msg(apart >= least, "family %d, %s, %s: %zu and %zu are %.1f apart", family,
                          light ? "light" : "dark", visions[vision].name, i, j, apart);
        }
    }
}

TEST(the_simulation_confuses_red_with_green)
{
    ck_assert_double_eq_tol(lab_of(0xff0000, 0).at[0], 53.24, 0.05);
    ck_assert_double_eq_tol(lab_of(0xff0000, 0).at[1], 80.09, 0.05);
    ck_assert_double_gt(distance(0xd62728, 0x2ca02c, 0), 100);
    ck_assert_double_lt(distance(0xd62728, 0x2ca02c, 2), 12);
}

TEST(groups_differ_from_each_other_and_from_the_paper_for_everybody)
{
    static const size_t sizes[] = {[UI_POPULATION] = 24, [UI_ANCESTRY] = 16, [UI_CLUSTER] = 12};
    for (ui_family family = UI_POPULATION; family <= UI_CLUSTER; family++) {
        for (size_t i = 0; i < sizes[family]; i++) {
            for (size_t j = 0; j < i; j++)
                assert_apart(family, i, j, i < 8 ? 15 : 12);
            for (size_t vision = 0; vision < DS_COUNT(visions); vision++) {
                ck_assert_double_gt(lab_of(member(family, i, false), vision).at[0], 25);
                ck_assert_double_lt(lab_of(member(family, i, true), vision).at[0], 90);
            }
        }
    }
}

/* Each step from `from` to `to` is further in lightness from the paper. */
static void assert_strengthens(ui_family family, int from, int to)
{
    const int step = to > from ? 1 : -1;
    for (size_t vision = 0; vision < DS_COUNT(visions); vision++) {
        for (int light = 0; light < 2; light++) {
            for (int i = from, next = i + step; i != to; i = next, next += step) {
                const double rise = lab_of(member(family, (size_t)next, light), vision).at[0] -
                                    lab_of(member(family, (size_t)i, light), vision).at[0];
                ck_assert_msg(light ? rise < 0 : rise > 0, "family %d, %s, %s: step %d", family,
                              light ? "light" : "dark", visions[vision].name, i);
            }
        }
    }
}

TEST(scales_are_ordered_by_lightness_for_everybody)
{
    enum { LAST = UI_SCALE_STEPS - 1 };
    assert_strengthens(UI_SEQUENTIAL, 0, LAST);
    assert_strengthens(UI_GRADIENT, 0, LAST);
    assert_strengthens(UI_DIVERGING, LAST / 2, LAST);
    assert_strengthens(UI_DIVERGING, LAST / 2, 0);
    for (size_t i = 0; i <= LAST; i++) {
        for (size_t j = 0; j < i; j++) {
            assert_apart(UI_SEQUENTIAL, i, j, 3);
            assert_apart(UI_GRADIENT, i, j, 5);
            assert_apart(UI_DIVERGING, i, j, j < LAST / 2 && i > LAST / 2 ? 30 : 10);
        }
    }
}

TEST(with_eight_colours_no_two_ancestries_look_alike)
{
    enum { N = 16 };
    ui_grid grid = {.theme.depth = UI_8_COLORS};
    ck_assert(ui_grid_reset(&grid, N, 1));
    for (int i = 0; i < N; i++) {
        ui_grid_paint(&grid, (ui_rect){i, 0, 1, 1}, ui_color_of(UI_ANCESTRY, (size_t)i));
        const ui_cell *own = &grid.cells[i];
        for (const ui_cell *other = grid.cells; other < own; other++)
            ck_assert(ui_color_number(own->style.paper, &grid.theme) !=
                          ui_color_number(other->style.paper, &grid.theme) ||
                      (own->style.paper == UI_PLAIN && own->code != other->code));
    }
    ui_grid_free(&grid);
}
