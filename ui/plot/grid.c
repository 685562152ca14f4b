#include "ui/plot/grid.h"

#include "core/base/alloc.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

enum { NAME_ROOM = 24 };

bool ui_grid_reset(ui_grid *grid, int width, int height)
{
    const size_t n = (size_t)width * (size_t)height;
    if (!ds_reserve(&grid->cells, &grid->capacity, n + 1, sizeof *grid->cells))
        return false;
    grid->n_links = 0;
    ds_text_clear(&grid->commands);
    grid->width = width;
    grid->height = height;
    for (size_t i = 0; i < n; i++)
        grid->cells[i] = (ui_cell){.code = ' '};
    return true;
}

void ui_grid_free(ui_grid *grid)
{
    free(grid->cells);
    free(grid->links);
    ds_text_free(&grid->commands);
    ds_text_free(&grid->scratch);
    *grid = (ui_grid){0};
}

ui_cell *ui_grid_at(const ui_grid *grid, int x, int y)
{
    const bool inside = ui_rect_has((ui_rect){0, 0, grid->width, grid->height}, x, y);
    return inside ? &grid->cells[y * grid->width + x] : NULL;
}

void ui_grid_link(ui_grid *grid, ui_rect rect, const char *format, ...)
{
    if (!ds_reserve(&grid->links, &grid->link_capacity, grid->n_links + 1, sizeof(ui_link)))
        return;
    grid->links[grid->n_links] = (ui_link){rect, grid->commands.length};
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(&grid->commands, format, arguments);
    va_end(arguments);
    ds_text_append(&grid->commands, "", 1);
    grid->n_links += !grid->commands.failed;
}

const char *ui_grid_link_at(const ui_grid *grid, int x, int y)
{
    for (size_t i = grid->n_links; i-- > 0;)
        if (ui_rect_has(grid->links[i].rect, x, y))
            return grid->commands.bytes + grid->links[i].start;
    return NULL;
}

static uint32_t ascii_for(uint32_t code)
{
    static const char32_t drawn[] = U"▼▽┃─━╌┄┅│┊┌┐└┘├┤┬┴┼·…←→↑↓▲▸›■█▰▱○×−±≥≤";
    static const char typed[] = "Vv#-=--~|:+++++++++.~<>^v^>>###-ox-~><";
    static const char latin[] = "AAAAAAACEEEEIIIIDNOOOOOxOUUUUYPsaaaaaaaceeeeiiiidnooooo/ouuuuypy";
    _Static_assert(DS_COUNT(drawn) == DS_COUNT(typed), "a replacement for each character");
    if (code < 0x80)
        return code;
    if (code >= 0xc0 && code <= 0xff)
        return (uint32_t)latin[code - 0xc0];
    for (size_t i = 0; drawn[i]; i++)
        if (drawn[i] == code)
            return (uint32_t)typed[i];
    return '?';
}

void ui_grid_put(ui_grid *grid, int x, int y, uint32_t code, ui_style style)
{
    ui_cell *cell = ui_grid_at(grid, x, y);
    if (!cell)
        return;
    /* Half of a wide character cannot be shown. */
    if (cell->code == 0 && x > 0)
        cell[-1] = (ui_cell){.code = ' '};
    if (x + 1 < grid->width && cell[1].code == 0)
        cell[1].code = ' ';
    *cell = (ui_cell){.code = grid->theme.ascii ? ascii_for(code) : code, .style = style};
}

void ui_grid_fill(ui_grid *grid, ui_rect rect, uint32_t code, ui_style style)
{
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            ui_grid_put(grid, x, y, code, style);
}

typedef struct {
    uint32_t code;
    int width;
} glyph;

/* Valid until the next call. */
static const char *made_plain(ui_grid *grid, const char *text)
{
    ds_text_clear(&grid->scratch);
    ds_text_append_plain(&grid->scratch, text);
    return ds_text_string(&grid->scratch);
}

static glyph next_glyph(const ui_grid *grid, const char **text)
{
    uint32_t code;
    const size_t size = ds_utf8_decode(*text, strnlen(*text, 4), &code);
    *text += ds_max(size, 1);
    const int width = size ? wcwidth((wchar_t)code) : -1;
    if (grid->theme.ascii)
        return (glyph){size ? code : '?', width != 0};
    return width < 0 ? (glyph){'?', 1} : (glyph){code, width};
}

static void put_glyph(ui_grid *grid, int x, int y, glyph next, ui_style style)
{
    if (next.width == 0) {
        ui_cell *base = ui_grid_at(grid, x - 1, y);
        const bool is_accent = next.code >= 0x300 && next.code < 0x2000;
        if (base && base->code && is_accent && !grid->theme.ascii)
            base->accent = next.code;
        return;
    }
    if (next.width == 2 && !(ui_grid_at(grid, x, y) && ui_grid_at(grid, x + 1, y)))
        return;
    if (next.width == 2)
        ui_grid_put(grid, x + 1, y, ' ', style);
    ui_grid_put(grid, x, y, next.code, style);
    if (next.width == 2)
        ui_grid_at(grid, x + 1, y)->code = 0;
}

int ui_text_width(ui_grid *grid, const char *text)
{
    int width = 0;
    for (const char *at = made_plain(grid, text); *at;)
        width += next_glyph(grid, &at).width;
    return width;
}

int ui_grid_text(ui_grid *grid, int x, int y, int room, const char *text, ui_style style)
{
    const bool ellipsis = ui_text_width(grid, text) > room && room > 2;
    int used = 0;
    for (const char *at = made_plain(grid, text); *at;) {
        const glyph next = next_glyph(grid, &at);
        if (used + next.width > room - ellipsis)
            break;
        if (used + next.width > 0)
            put_glyph(grid, x + used, y, next, style);
        used += next.width;
    }
    if (ellipsis)
        ui_grid_put(grid, x + used++, y, U'…', style);
    return used;
}

int ui_grid_text_right(ui_grid *grid, int x, int y, int room, const char *text, ui_style style)
{
    const int width = ui_min(ui_text_width(grid, text), room);
    return ui_grid_text(grid, x + room - width, y, width, text, style);
}

static int span_width(ui_grid *grid, const ui_line *line, const ui_span *span)
{
    if (span->kind == UI_SWATCH)
        return 1;
    return ui_min(ui_text_width(grid, ui_span_text(line, span)),
                  span->kind == UI_NAME ? NAME_ROOM : INT_MAX);
}

int ui_line_width(ui_grid *grid, const ui_line *line)
{
    int width = 0;
    for (size_t i = 0; i < line->n_spans; i++)
        width += span_width(grid, line, &line->spans[i]);
    return width;
}

int ui_grid_line(ui_grid *grid, int x, int y, int room, const ui_line *line)
{
    int used = 0;
    for (size_t i = 0; i < line->n_spans && used < room; i++) {
        const ui_span *span = &line->spans[i];
        const ui_style style = {.ink = span->color, .bold = span->kind == UI_STRONG_WORDS};
        const int width = ui_min(span_width(grid, line, span), room - used);
        if (span->kind != UI_SWATCH)
            ui_grid_text(grid, x + used, y, width, ui_span_text(line, span), style);
        else if (ui_color_is_lacking(span->color, &grid->theme))
            ui_grid_put(grid, x + used, y, ui_pattern(span->color), style);
        else
            ui_grid_put(grid, x + used, y, U'■', style);
        used += width;
    }
    if (room > 2 && ui_line_width(grid, line) > room)
        ui_grid_put(grid, x + room - 1, y, U'…', ui_ink(UI_MUTED));
    return used;
}

/* Where the row that starts at `text` ends. */
static const char *row_end(const ui_grid *grid, const char *text, int room)
{
    const char *at = text, *space = NULL;
    for (int used = 0; *at && *at != '\n';) {
        const char *before = at;
        if (*at == ' ')
            space = at;
        used += next_glyph(grid, &at).width;
        if (used > room && before > text)
            return space ? space : before;
    }
    return at;
}

int ui_grid_paragraph(ui_grid *grid, ui_rect area, int skip, const char *text, ui_style style)
{
    ds_text row = {0};
    int n_rows = 0;
    for (; *text; n_rows++) {
        const char *end = row_end(grid, text, area.width);
        ds_text_clear(&row);
        ds_text_append(&row, text, (size_t)(end - text));
        if (n_rows >= skip && n_rows - skip < area.height)
            ui_grid_text(grid, area.x, area.y + n_rows - skip, area.width, ds_text_string(&row),
                         style);
        text = end + (*end == ' ' || *end == '\n');
    }
    ds_text_free(&row);
    return n_rows;
}

uint32_t ui_pattern(ui_color color)
{
    static const char *const patterns[] = {
        [UI_TONE] = "?o.#x",
        [UI_POPULATION] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        [UI_ANCESTRY] = "#.=o/x:%+@v~&s\\z",
        [UI_CLUSTER] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        [UI_DIVERGING] = "==--...++##",
        [UI_SEQUENTIAL] = "  ..::oo%%@",
        [UI_GRADIENT] = "0123456789#",
    };
    const char *family = patterns[ui_color_family(color)];
    return (uint32_t)family[ui_color_member(color) % strlen(family)];
}

void ui_grid_paint(ui_grid *grid, ui_rect rect, ui_color color)
{
    const bool lacking = ui_color_is_lacking(color, &grid->theme);
    /* Paper of the same colour hides the seams that many fonts leave around blocks. */
    ui_grid_fill(grid, rect, lacking || grid->theme.ascii ? ui_pattern(color) : U'█',
                 (ui_style){.ink = color, .paper = lacking ? UI_PLAIN : color});
}
