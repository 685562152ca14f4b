#include "ui/plot/stream.h"

static void append_code(ds_text *out, uint32_t code)
{
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4] = {(char)(leads[extra] | code >> 6 * extra)};
    for (int i = 1; i <= extra; i++)
        bytes[i] = (char)(0x80 | (code >> 6 * (extra - i) & 0x3f));
    ds_text_append(out, bytes, (size_t)extra + 1);
}

/* `base` is 30 for ink and 40 for paper. */
static void append_color(ds_text *out, int base, ui_color color, const ui_theme *theme)
{
    const int number = ui_color_number(color, theme);
    if (number < 0)
        return;
    if (theme->depth == UI_TRUE_COLOR)
        ds_text_printf(out, ";%d;2;%d;%d;%d", base + 8, number >> 16, number >> 8 & 255,
                       number & 255);
    else if (theme->depth == UI_256_COLORS)
        ds_text_printf(out, ";%d;5;%d", base + 8, number);
    else
        ds_text_printf(out, ";%d", base + number);
}

static void change_style(ds_text *out, ui_style *now, ui_style next, const ui_theme *theme)
{
    const bool same = now->ink == next.ink && now->paper == next.paper && now->bold == next.bold &&
                      now->reverse == next.reverse;
    if (same || theme->depth == UI_MONOCHROME)
        return;
    ds_text_printf(out, "\033[0%s%s", next.bold ? ";1" : "", next.reverse ? ";7" : "");
    append_color(out, 30, next.ink, theme);
    append_color(out, 40, next.paper, theme);
    ds_text_append(out, "m", 1);
    *now = next;
}

static bool is_blank(const ui_cell *cell)
{
    return cell->code == ' ' && cell->style.paper == UI_PLAIN && !cell->style.reverse;
}

void ui_grid_stream(const ui_grid *grid, ds_text *out)
{
    for (int y = 0; y < grid->height; y++) {
        const ui_cell *row = ui_grid_at(grid, 0, y);
        int end = grid->width;
        while (end > 0 && is_blank(&row[end - 1]))
            end--;
        ui_style style = {0};
        for (int x = 0; x < end; x++) {
            if (row[x].code == 0)
                continue;
            change_style(out, &style, row[x].style, &grid->theme);
            append_code(out, row[x].code);
            if (row[x].accent)
                append_code(out, row[x].accent);
        }
        change_style(out, &style, (ui_style){0}, &grid->theme);
        ds_text_append(out, "\n", 1);
    }
}
