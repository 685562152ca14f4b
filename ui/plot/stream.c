#include "ui/plot/stream.h"

#include <string.h>

void ui_append_code(ds_text *out, uint32_t code)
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

static bool same_style(ui_style a, ui_style b)
{
    return a.ink == b.ink && a.paper == b.paper && a.bold == b.bold && a.reverse == b.reverse;
}

static void change_style(ds_text *out, ui_style *now, ui_style next, const ui_theme *theme)
{
    if (theme->depth == UI_MONOCHROME)
        next.ink = next.paper = UI_PLAIN;
    if (same_style(*now, next))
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

static int used_width(const ui_grid *grid, int y)
{
    int end = grid->width;
    while (end > 0 && is_blank(ui_grid_at(grid, end - 1, y)))
        end--;
    return end;
}

static void append_cell(ds_text *out, const ui_cell *cell)
{
    ui_append_code(out, cell->code);
    if (cell->accent)
        ui_append_code(out, cell->accent);
}

void ui_grid_stream(const ui_grid *grid, ds_text *out)
{
    for (int y = 0; y < grid->height; y++) {
        const ui_cell *row = ui_grid_at(grid, 0, y);
        ui_style style = {0};
        for (int x = 0, end = used_width(grid, y); x < end; x++) {
            if (row[x].code == 0)
                continue;
            if (grid->theme.depth != UI_MONOCHROME)
                change_style(out, &style, row[x].style, &grid->theme);
            append_cell(out, &row[x]);
        }
        change_style(out, &style, (ui_style){0}, &grid->theme);
        ds_text_append(out, "\n", 1);
    }
}

static bool same_cell(const ui_cell *a, const ui_cell *b)
{
    return a->code == b->code && a->accent == b->accent && same_style(a->style, b->style);
}

static bool changes_within(const ui_cell *row, const ui_cell *old, int from, int to)
{
    for (int x = from; x < to; x++)
        if (!same_cell(&row[x], &old[x]))
            return true;
    return false;
}

static void stream_row(const ui_grid *grid, const ui_grid *shown, int y, ui_style *style,
                       ds_text *out)
{
    enum { SHORT_GAP = 4 }; /* writing these few again costs less than a jump */
    const ui_cell *row = ui_grid_at(grid, 0, y), *old = ui_grid_at(shown, 0, y);
    const int end = used_width(grid, y);
    int at = -1; /* the terminal's cursor, if it is known to be on this row */
    for (int x = 0; x < end; x++) {
        const bool wide = x + 1 < grid->width && row[x + 1].code == 0;
        if (row[x].code == 0 ||
            !changes_within(row, old, x, ui_min(x + (at == x ? SHORT_GAP : 1), end)))
            continue;
        if (at != x)
            ds_text_printf(out, "\033[%d;%dH", y + 1, x + 1);
        change_style(out, style, row[x].style, &grid->theme);
        append_cell(out, &row[x]);
        /* Terminals disagree on the width of some characters. */
        at = wide || row[x].accent ? -1 : x + 1;
    }
    if (used_width(shown, y) > end) {
        change_style(out, style, (ui_style){0}, &grid->theme);
        ds_text_printf(out, "\033[%d;%dH\033[K", y + 1, end + 1);
    }
}

bool ui_grid_stream_changes(const ui_grid *grid, ui_grid *shown, ds_text *out)
{
    const size_t before = out->length;
    if (shown->width != grid->width || shown->height != grid->height ||
        shown->theme.light != grid->theme.light) {
        if (shown->height)
            ds_text_printf(out, "\033[2J");
        shown->theme = grid->theme;
        if (!ui_grid_reset(shown, grid->width, grid->height))
            return false;
    }
    ui_style style = {0};
    for (int y = 0; y < grid->height; y++)
        stream_row(grid, shown, y, &style, out);
    change_style(out, &style, (ui_style){0}, &grid->theme);
    if (out->length > before)
        ds_text_printf(out, "\033[H");
    memcpy(shown->cells, grid->cells, (size_t)grid->width * (size_t)grid->height * sizeof(ui_cell));
    return !out->failed;
}
