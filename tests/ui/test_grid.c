#include "tests/support/program.h"
#include "ui/plot/scene.h"
#include "ui/plot/stream.h"

#include <locale.h>

static ui_grid grid;

/* The text drawn in `room` cells, with a bar in the cell after them. */
static const char *drawn(const char *text, int room, ui_theme theme)
{
    static ds_text out;
    ck_assert(setlocale(LC_CTYPE, "C.UTF-8") && ui_grid_reset(&grid, room + 1, 1));
    grid.theme = theme;
    ui_grid_put(&grid, room, 0, '|', ui_ink(UI_PLAIN));
    ui_grid_text(&grid, 0, 0, room, text, ui_ink(ui_color_of(UI_POPULATION, 0)));
    ds_text_clear(&out);
    ui_grid_stream(&grid, &out);
    return ds_text_string(&out);
}

TEST(text_is_measured_in_cells_and_made_safe)
{
    const ui_theme plain = {0};
    ck_assert_str_eq(drawn("東京", 6, plain), "東京  |\n");
    ck_assert_str_eq(drawn("東京都庁", 6, plain), "東京… |\n");
    ck_assert_str_eq(drawn("e\314\201te", 4, plain), "e\314\201te |\n");
    ck_assert_str_eq(drawn("\033[2J\377", 6, plain), "?[2J? |\n");
    ck_assert_str_eq(drawn("Côte 東", 7, (ui_theme){.ascii = true}), "Cote ? |\n");
}

TEST(overwriting_half_of_a_wide_character_blanks_the_other)
{
    drawn("東京", 4, (ui_theme){0});
    ui_grid_text(&grid, 1, 0, 2, "ab", ui_ink(UI_PLAIN));
    for (int x = 0; x < 4; x++)
        ck_assert_uint_eq(ui_grid_at(&grid, x, 0)->code, U" ab "[x]);
}

TEST(a_colour_is_written_for_each_depth)
{
    ck_assert_str_eq(drawn("a", 1, (ui_theme){.depth = UI_8_COLORS}), "\033[0;33ma\033[0m|\n");
    ck_assert_str_eq(drawn("a", 1, (ui_theme){.depth = UI_256_COLORS}),
                     "\033[0;38;5;214ma\033[0m|\n");
    ck_assert_str_eq(drawn("a", 1, (ui_theme){.depth = UI_TRUE_COLOR}),
                     "\033[0;38;2;255;175;0ma\033[0m|\n");
}

TEST(ticks_are_round_and_inside_the_axis)
{
    ui_tick ticks[UI_MAX_TICKS];
    ck_assert_uint_eq(ui_axis_ticks(&(ui_axis){.low = -0.043, .high = 0.031}, 4, ticks), 4);
    ck_assert_str_eq(ticks[0].text, "-0.04");
    ck_assert_str_eq(ticks[2].text, "0");
    ck_assert_str_eq(ticks[3].text, "0.02");
    ck_assert_uint_eq(
        ui_axis_ticks(&(ui_axis){.low = 0.3, .high = 12, .logarithmic = true}, 6, ticks), 5);
    ck_assert_str_eq(ticks[0].text, "0.5");
    ck_assert_str_eq(ticks[4].text, "10");
}
