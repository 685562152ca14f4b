#include "ui/plot/color.h"

#include <math.h>

/* Palettes are chosen from xterm's fixed colours, 16 to 255, so that 256-colour terminals show
 * them exactly; tests/ui/test_palettes.c holds them apart for colour-blind readers. `basic` serves
 * terminals with eight colours, where 9 stands for the default. */
typedef struct {
    size_t n, n_basic;
    uint8_t dark[24], light[24], basic[UI_SCALE_STEPS];
} palette;

enum { BASIC_DEFAULT = 9 };

static const palette palettes[] = {
    [UI_TONE] = {5, 5, {253, 246, 240, 75, 214}, {234, 242, 250, 25, 166}, {9, 9, 9, 6, 3}},
    [UI_POPULATION] = {24,
                       7,
                       {214, 117, 36,  227, 32,  166, 139, 99,  195, 126, 143, 49,
                        207, 95,  149, 93,  181, 127, 132, 137, 192, 42,  25,  200},
                       {172, 75, 29, 25,  160, 175, 93,  52, 17, 107, 89,  99,
                        19,  60, 72, 200, 66,  32,  127, 54, 88, 92,  146, 169},
                       {3, 6, 2, 1, 4, 5, 7}},
    [UI_ANCESTRY] = {16,
                     7,
                     {68, 209, 72, 222, 103, 152, 95, 219, 24, 106, 66, 130, 105, 109, 230, 126},
                     {68, 209, 36, 221, 103, 151, 131, 218, 24, 106, 66, 94, 105, 109, 186, 126},
                     {4, 3, 1, 6, 5, 7, 2}},
    [UI_CLUSTER] = {UI_CLUSTER_COLORS,
                    6,
                    {75, 174, 114, 221, 98, 158, 209, 218, 148, 104, 229, 169},
                    {26, 167, 28, 179, 56, 23, 88, 169, 106, 55, 138, 125},
                    {6, 1, 2, 3, 5, 4}},
    [UI_DIVERGING] = {UI_SCALE_STEPS,
                      UI_SCALE_STEPS,
                      {153, 75, 32, 25, 18, 234, 52, 124, 167, 209, 223},
                      {18, 25, 32, 74, 153, 255, 223, 215, 166, 124, 88},
                      {6, 6, 4, 4, 0, 0, 0, 1, 1, 3, 3}},
    [UI_SEQUENTIAL] = {UI_SCALE_STEPS,
                       UI_SCALE_STEPS,
                       {234, 235, 237, 239, 60, 61, 97, 140, 182, 225, 231},
                       {231, 255, 254, 189, 183, 146, 140, 104, 97, 55, 54},
                       {0, 0, 0, 4, 4, 4, 5, 5, 5, 7, 7}},
    [UI_GRADIENT] = {UI_SCALE_STEPS,
                     UI_SCALE_STEPS,
                     {56, 61, 62, 67, 68, 37, 108, 77, 114, 184, 227},
                     {214, 179, 142, 107, 36, 67, 30, 25, 55, 54, 53},
                     {4, 4, 4, 6, 6, 6, 2, 2, 2, 3, 3}},
};

ui_color ui_scale_color(const ui_scale *scale, double value)
{
    const double span = scale->high - scale->low;
    const double along = span > 0 ? ds_clamp((value - scale->low) / span, 0, 1) : 0.5;
    return ui_color_of(scale->family, (size_t)lround(along * (UI_SCALE_STEPS - 1)));
}

static unsigned xterm_number(ui_color color, bool light)
{
    const palette *family = &palettes[ui_color_family(color)];
    return (light ? family->light : family->dark)[ui_color_member(color) % family->n];
}

uint32_t ui_color_rgb(ui_color color, bool light)
{
    static const uint32_t levels[] = {0, 95, 135, 175, 215, 255};
    const unsigned number = xterm_number(color, light);
    if (number >= 232)
        return (8 + 10 * (number - 232)) * 0x010101;
    const unsigned cube = number - 16;
    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}

int ui_color_number(ui_color color, const ui_theme *theme)
{
    if (color == UI_PLAIN || theme->depth == UI_MONOCHROME)
        return -1;
    if (theme->depth == UI_TRUE_COLOR)
        return (int)ui_color_rgb(color, theme->light);
    if (theme->depth == UI_256_COLORS)
        return (int)xterm_number(color, theme->light);
    const palette *family = &palettes[ui_color_family(color)];
    const int basic = family->basic[ui_color_member(color) % family->n_basic];
    if (basic == BASIC_DEFAULT)
        return -1;
    return theme->light && basic % 7 == 0 ? 7 - basic : basic;
}

bool ui_color_is_lacking(ui_color color, const ui_theme *theme)
{
    return theme->depth == UI_MONOCHROME ||
           (theme->depth == UI_8_COLORS && ui_color_family(color) == UI_ANCESTRY &&
            ui_color_member(color) >= palettes[UI_ANCESTRY].n_basic);
}
