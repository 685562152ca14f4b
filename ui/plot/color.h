/* Colours by meaning, and what each becomes on a given display. */
#ifndef UI_PLOT_COLOR_H
#define UI_PLOT_COLOR_H

#include "core/base/common.h"

/* A family in the top byte and a member below it. */
typedef uint32_t ui_color;

/* Family 0. UI_PLAIN is the display's own ink or paper. */
enum { UI_PLAIN, UI_MUTED, UI_FAINT, UI_ACCENT, UI_WARNING };

typedef enum {
    UI_TONE,
    UI_POPULATION,
    UI_ANCESTRY,
    UI_CLUSTER,
    UI_DIVERGING, /* members are the steps of a scale */
    UI_SEQUENTIAL,
    UI_GRADIENT, /* for points: every step stands out from the paper */
} ui_family;

enum { UI_CLUSTER_COLORS = 12, UI_SCALE_STEPS = 11 };

static inline ui_color ui_color_of(ui_family family, size_t member)
{
    return (ui_color)family << 24 | (ui_color)(member & 0xffffff);
}

static inline ui_family ui_color_family(ui_color color)
{
    return (ui_family)(color >> 24);
}

static inline size_t ui_color_member(ui_color color)
{
    return color & 0xffffff;
}

/* Values beyond the ends take the end's colour. */
typedef struct {
    ui_family family;
    double low, high;
} ui_scale;

ui_color ui_scale_color(const ui_scale *scale, double value);

typedef enum { UI_MONOCHROME, UI_8_COLORS, UI_256_COLORS, UI_TRUE_COLOR } ui_depth;

typedef struct {
    ui_depth depth;
    bool ascii;
    bool light; /* the paper is light */
} ui_theme;

uint32_t ui_color_rgb(ui_color color, bool light); /* 0xRRGGBB */

/* The terminal's number for a colour (RGB in true colour), or -1 for its default. */
int ui_color_number(ui_color color, const ui_theme *theme);
/* Whether a pattern must stand in: without colour, or for an ancestry past the eight colours. */
bool ui_color_is_lacking(ui_color color, const ui_theme *theme);

#endif
