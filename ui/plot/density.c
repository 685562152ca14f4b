/* Shades for cells that hold more samples than braille has dots. */
#include "ui/plot/canvas.h"

#include <math.h>

enum { LEAST_SHADED = 10 };

/* Round numbers, about evenly spaced on a logarithmic scale. */
ui_shades ui_shades_up_to(uint32_t most)
{
    ui_shades shades = {0};
    const double ratio = fmax(cbrt((double)most / LEAST_SHADED) / 1.3, 1.5);
    double from = LEAST_SHADED;
    while (most >= 2 * LEAST_SHADED && from <= most && shades.n < DS_COUNT(shades.from)) {
        shades.from[shades.n++] = (uint32_t)from;
        from = ui_round_number(from * ratio);
    }
    return shades;
}

static const char *shade_text(const ui_grid *grid, size_t level)
{
    static const char *const drawn[] = {"▒", "▓", "█"}, *const typed[] = {"+", "%", "#"};
    return (grid->theme.ascii ? typed : drawn)[ds_min(level, DS_COUNT(drawn) - 1)];
}

uint32_t ui_shade(const ui_grid *grid, const ui_shades *shades, uint32_t count)
{
    uint32_t code = 0;
    for (size_t level = 0; level < shades->n && count >= shades->from[level]; level++)
        ds_utf8_decode(shade_text(grid, level), grid->theme.ascii ? 1 : 3, &code);
    return code;
}

void ui_describe_shades(const ui_grid *grid, const ui_shades *shades, ui_line *line)
{
    for (size_t level = 0; level < shades->n; level++)
        ui_line_add(line, UI_MUTED, "%s %s+  ", shade_text(grid, level),
                    ds_count(shades->from[level]).text);
    if (shades->n)
        ui_line_add(line, UI_MUTED, "in a cell");
}
