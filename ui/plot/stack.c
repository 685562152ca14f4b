/* Lays out panels one above the other over a shared axis of samples. */
#include "ui/plot/canvas.h"

#include <string.h>

enum { ROOMY_HEIGHT = 30, HEADED_HEIGHT = 12, NARROW_WIDTH = 48, SCALE_WIDTH = 26 };

typedef struct {
    size_t n;
    const ui_panel *panels[UI_MAX_PANELS];
    int heights[UI_MAX_PANELS];
    bool headed; /* there is room for headings */
} layout;

static bool holds(const ui_panel *panel, ui_mark_kind kind)
{
    return panel->marks && panel->marks->kind == kind;
}

static const ui_columns *columns_of(const ui_panel *panel)
{
    return holds(panel, UI_BARS) || holds(panel, UI_CELLS) ? &panel->marks->columns : NULL;
}

/* The panels that fit in `rows`: if not all, those around the current one. */
static layout choose_panels(const ui_scene *scene, int rows)
{
    layout self = {.headed = rows >= HEADED_HEIGHT};
    const ui_priority lowest = rows >= ROOMY_HEIGHT ? UI_EXTRA
                               : self.headed        ? UI_USUAL
                                                    : UI_ESSENTIAL;
    size_t current = 0;
    for (size_t i = 0; i < scene->n_panels; i++) {
        if (scene->panels[i]->current)
            current = self.n;
        if (scene->panels[i]->priority <= lowest)
            self.panels[self.n++] = scene->panels[i];
    }
    const size_t most = (size_t)ui_max((rows - 1) / 2, rows < 3 ? 1 : 2);
    if (self.n > most) {
        const size_t first = ds_min(current - ds_min(current, most / 2), self.n - most);
        for (size_t i = 0; i < most; i++)
            self.panels[i] = self.panels[first + i];
        self.n = most;
    }
    return self;
}

/* The height below which a panel loses series. */
static int modest_height(const ui_panel *panel, bool halves)
{
    if (!halves)
        return 1;
    return holds(panel, UI_CELLS) ? ((int)panel->marks->columns.matrix.n_series + 1) / 2 : 2;
}

/* A heatmap takes whole or half rows for each series if that leaves the others their modest
 * heights, which `spare` allows for. Otherwise series share rows, and it takes its share. */
static int cells_height(size_t n_series, double share, int spare)
{
    const int whole = (int)n_series, half = (whole + 1) / 2;
    if (whole <= spare)
        return whole * ui_clamp((int)(share / whole + 0.3), 1, spare / whole);
    return half <= ui_max(spare, (int)(share * 1.3)) ? half : (int)share;
}

static void share_rows(layout *self, int rows, bool halves)
{
    double weight = 0;
    int waiting = (int)self->n, reserved = 0;
    for (size_t i = 0; i < self->n; i++) {
        weight += self->panels[i]->weight;
        reserved += modest_height(self->panels[i], halves);
    }
    for (size_t i = self->n; i-- > 0;) {
        const ui_panel *panel = self->panels[i];
        if (!holds(panel, UI_CELLS))
            continue;
        reserved -= modest_height(panel, halves);
        waiting--;
        const int wish = cells_height(panel->marks->columns.matrix.n_series,
                                      rows * panel->weight / weight, rows - reserved);
        self->heights[i] = ui_clamp(wish, 1, rows - waiting);
        rows -= self->heights[i];
        weight -= panel->weight;
    }
    int left = rows, *heaviest = NULL;
    double most = 0;
    for (size_t i = 0; i < self->n; i++) {
        if (self->heights[i])
            continue;
        const double wish = self->panels[i]->weight;
        self->heights[i] = 1 + (int)((rows - waiting) * wish / weight);
        left -= self->heights[i];
        if (wish > most)
            most = wish, heaviest = &self->heights[i];
    }
    if (heaviest)
        *heaviest += left;
}

/* Where rows are too few for one a series, each is named for two. */
static int names_width(ui_grid *grid, const ui_matrix *matrix, ui_rect rect)
{
    const int m = (int)matrix->n_series;
    int width = 0;
    for (int j = 0; j < m; j++)
        width = ui_max(width, ui_text_width(grid, matrix->series[j].name) + 1);
    const bool paired =
        ui_has_blocks(grid) && 3 * m / 2 + 8 > rect.height && m / 2 + 10 <= rect.height;
    return ui_min(paired ? 2 * width : width, ui_min(rect.width / 5, 19));
}

static int left_margin(ui_canvas *canvas, ui_rect rect)
{
    int width = 0;
    for (size_t i = 0; i < canvas->scene->n_panels; i++) {
        const ui_panel *panel = canvas->scene->panels[i];
        if (panel->name)
            width = ui_max(width, ui_text_width(canvas->grid, panel->name) + 1);
        if (holds(panel, UI_TREE) && rect.width >= NARROW_WIDTH)
            width = ui_max(width, ui_max(ui_ticks_width(&panel->y, rect.height), 6));
        if (holds(panel, UI_CELLS) && rect.width >= NARROW_WIDTH)
            width = ui_max(width, names_width(canvas->grid, &panel->marks->columns.matrix, rect));
    }
    return width;
}

static int aside_width(const ui_scene *scene, ui_rect rect)
{
    int n = 0;
    for (size_t i = 0; i < scene->n_panels; i++)
        if (columns_of(scene->panels[i]))
            n = ui_max(n, (int)columns_of(scene->panels[i])->n_aside);
    if (n == 0 || rect.width < NARROW_WIDTH || rect.height < 14 || n > rect.width / 3)
        return 0;
    return n * ui_clamp(rect.width / 7 / n, 1, 3);
}

static void draw_name(ui_canvas *canvas, const ui_panel *panel, bool headed, ui_rect margin)
{
    const ui_style style = {.ink = panel->current ? UI_ACCENT : UI_MUTED, .bold = panel->current};
    const int y = margin.y + (margin.height - 1) / 2;
    if (panel->name)
        ui_grid_text_right(canvas->grid, margin.x, y, margin.width, panel->name, style);
    if (panel->caveat && !headed)
        ui_grid_put(canvas->grid, margin.x + ui_max(margin.width, 0), y, '~', ui_ink(UI_WARNING));
}

static void draw_above(ui_canvas *canvas, const ui_panel *panel, ui_rect row, ui_rect aside)
{
    const ui_columns *columns = columns_of(panel);
    if (columns && columns->n_aside && aside.width > 0) {
        const int width = ui_max(aside.width, ui_text_width(canvas->grid, columns->aside_title));
        const int x = aside.x + aside.width - width;
        ui_grid_text(canvas->grid, x, row.y, width, columns->aside_title, ui_ink(UI_MUTED));
        row.width = ui_min(row.width, x - 2 - row.x);
    }
    if (holds(panel, UI_CELLS) && row.width > SCALE_WIDTH + 8) {
        ui_draw_scale(canvas, &panel->marks->columns, row);
        row.width -= SCALE_WIDTH;
    }
    ui_panel brief = *panel;
    if (holds(panel, UI_CELLS) && ui_line_width(canvas->grid, &panel->heading) > row.width)
        brief.heading.n_spans = 1;
    ui_draw_heading(canvas, &brief, row);
    if (!ui_hits_shows(canvas->hits, canvas->scene->cursor))
        return;
    const int x = canvas->hits->spots[canvas->scene->cursor].x;
    const bool written = x <= row.x + ui_line_width(canvas->grid, &panel->heading) ||
                         x >= row.x + row.width - (panel->caveat ? (int)strlen(panel->caveat) : 0);
    if (!written)
        ui_grid_put(canvas->grid, x, row.y, U'│', ui_ink(UI_PLAIN));
}

static void draw_body(ui_canvas *canvas, const ui_panel *panel, ui_bins *bins, ui_rect area,
                      ui_rect margin, ui_rect aside)
{
    if (columns_of(panel)) {
        ui_draw_columns(canvas, panel, bins, area, aside);
        if (holds(panel, UI_CELLS) && margin.width > 0 && !panel->name)
            ui_draw_series_names(canvas, &panel->marks->columns, margin);
    } else if (holds(panel, UI_TREE)) {
        if (margin.width + 1 >= ui_ticks_width(&panel->y, area.height))
            ui_draw_ticks(canvas, &panel->y, area);
        ui_draw_dendrogram(canvas, panel, bins, area);
    } else if (panel->absent) {
        ui_render_message(canvas->grid, area, panel->absent);
    }
}

/* What lies under a tree touches its leaves. */
static bool has_row_above(const layout *self, size_t i)
{
    if (i == 0 || holds(self->panels[i - 1], UI_TREE))
        return i == 0 && self->headed;
    return self->headed || !holds(self->panels[i], UI_CELLS);
}

void ui_draw_stack(ui_canvas *canvas, ui_rect rect)
{
    const int left = left_margin(canvas, rect), right = aside_width(canvas->scene, rect);
    ui_rect area = {rect.x + left, rect.y, rect.width - left - (right ? right + 2 : 0),
                    rect.height};
    ui_bins bins = ui_bin_samples(canvas, area);
    if (canvas->arena.failed)
        return;
    const int marked = canvas->scene->selected && rect.height > 4;
    area.y += marked;
    const int ruler =
        ui_ruler_height(canvas, &bins, rect.height < 6 ? 1 : ui_max(rect.height / 5, 2));
    int rows = rect.height - ruler - marked;
    layout self = choose_panels(canvas->scene, rows);
    for (size_t i = 0; i < self.n; i++)
        rows -= has_row_above(&self, i);
    share_rows(&self, rows, ui_has_blocks(canvas->grid));

    for (size_t i = 0; i < self.n; i++) {
        const ui_panel *panel = self.panels[i];
        area.y += has_row_above(&self, i);
        area.height = self.heights[i];
        const ui_rect margin = {rect.x, area.y, left - 1, area.height};
        const ui_rect aside = {rect.x + rect.width - right, area.y, right, area.height};
        if (self.headed && has_row_above(&self, i))
            draw_above(canvas, panel, (ui_rect){area.x, area.y - 1, area.width, 1}, aside);
        draw_body(canvas, panel, &bins, area, margin, aside);
        draw_name(canvas, panel, self.headed, margin);
        area.y += area.height;
    }
    area.height = ruler;
    ui_draw_ruler(canvas, &bins, area);
    ui_highlight_columns(canvas, &bins, marked ? rect.y : -1, area.y);
}
