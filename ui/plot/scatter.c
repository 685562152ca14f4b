/* Scatter plots. A cell has one colour, so it takes that of the group with most samples in it. */
#include "ui/plot/canvas.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MANY_LABELS = 26, HEAP_WIDTH = 9, HEAP_HEIGHT = 5, HEAP_CELLS = HEAP_WIDTH * HEAP_HEIGHT };

typedef struct {
    uint32_t count, n_projected;
    uint32_t most; /* samples of `level` */
    int32_t level;
    uint32_t n_graded, steps; /* samples with a step of the scale, and the sum of those */
    uint8_t dots, dimmed_dots;
    bool taken;        /* by a label or the cursor */
    uint32_t n_labels; /* whose groups are centred here */
    bool named;        /* one of those was drawn */
} tally;

typedef struct {
    ui_canvas *canvas;
    ui_rect area;
    ui_axis x, y; /* as cropped */
    tally *cells;
    int n_labels;
    bool heaped;
    ui_shades shades;
} plot;

static tally *tally_at(const plot *self, int x, int y)
{
    const ui_rect area = self->area;
    return ui_rect_has(area, x, y) ? &self->cells[(y - area.y) * area.width + x - area.x] : NULL;
}

/* Braille has 2 x 4 dots in a cell. These count dots from the top left of the area. */
static int dot_x(const plot *self, double value)
{
    return (int)floor(ds_clamp(ui_axis_share(&self->x, value) * self->area.width * 2, -1e8, 1e8));
}

static int dot_y(const plot *self, double value)
{
    const double down = 1 - ui_axis_share(&self->y, value);
    return (int)floor(ds_clamp(down * self->area.height * 4, -1e8, 1e8));
}

static int cell_x(const plot *self, double value)
{
    return self->area.x + (dot_x(self, value) >> 1);
}

static int cell_y(const plot *self, double value)
{
    return self->area.y + (dot_y(self, value) >> 2);
}

uint32_t ui_point_symbol(const ui_canvas *canvas, ui_color color, bool projected)
{
    static const uint32_t solid[] = {U'●', U'■', U'▲', U'◆'};
    if (canvas->points == UI_LETTERS && ui_color_family(color) == UI_GRADIENT)
        return ui_pattern(color);
    if (canvas->points == UI_LETTERS && ui_color_family(color) == UI_TONE)
        return projected ? 'o' : '@';
    if (canvas->points == UI_LETTERS)
        return (uint32_t)(projected ? 'a' : 'A') + (uint32_t)(ui_color_member(color) % 26);
    if (projected)
        return U'○';
    /* Shapes tell apart the groups that colours alone would not. */
    const size_t per_shape = canvas->grid->theme.depth == UI_8_COLORS ? 7 : 11;
    const bool shaped = canvas->points == UI_SYMBOLS && ui_color_family(color) != UI_GRADIENT;
    return solid[shaped ? ui_color_member(color) / per_shape % DS_COUNT(solid) : 0];
}

static void place_points(plot *self, const ui_panel *panel, const ui_points *points)
{
    const ui_scene *scene = self->canvas->scene;
    for (size_t row = 0; row < scene->scope->n_samples; row++) {
        const double x = points->x[row * points->stride], y = points->y[row * points->stride];
        const size_t level = (size_t)points->levels[row];
        const ui_visibility visibility = ui_visibility_of(points->visibility, level);
        if (isnan(x) || isnan(y) || visibility == UI_HIDDEN)
            continue;
        const int across = dot_x(self, x), down = dot_y(self, y);
        ui_spot *spot = &self->canvas->hits->spots[row];
        *spot = (ui_spot){visibility == UI_SHOWN,
                          self->area.x + (across >> 1),
                          self->area.y + (down >> 2),
                          (float)ui_axis_share(&panel->x, x),
                          (float)ui_axis_share(&panel->y, y),
                          0};
        tally *cell = tally_at(self, spot->x, spot->y);
        if (cell && !spot->placed)
            cell->dimmed_dots |= ui_braille_bit(across, down);
        if (!cell || !spot->placed)
            continue;
        cell->count++;
        cell->n_projected += ui_scene_projects(scene, row);
        cell->dots |= ui_braille_bit(across, down);
        if (points->graded && level < UI_SCALE_STEPS)
            cell->n_graded++, cell->steps += (uint32_t)level;
    }
}

/* On a scale, a cell takes the mean of its samples. */
static void average_levels(plot *self)
{
    for (int i = 0; i < self->area.width * self->area.height; i++) {
        tally *cell = &self->cells[i];
        cell->most = cell->count;
        cell->level = cell->n_graded
                          ? (int32_t)((2 * cell->steps + cell->n_graded) / (2 * cell->n_graded))
                          : UI_SCALE_STEPS;
    }
}

static bool is_dotted(const ui_canvas *canvas)
{
    return canvas->points == UI_BRAILLE || canvas->points == UI_DENSITY;
}

/* Visits the samples group by group, so that each cell needs one running count. Ties go to the
 * smaller group, which has fewer other chances to be seen. */
static void elect_levels(plot *self, const ui_points *points)
{
    ds_arena *arena = &self->canvas->arena;
    const ui_hits *hits = self->canvas->hits;
    uint32_t *head = DS_NEW(arena, uint32_t, points->n_keys),
             *next = DS_NEW(arena, uint32_t, hits->n);
    uint32_t *running =
        DS_NEW(arena, uint32_t, (size_t)self->area.width * (size_t)self->area.height);
    if (arena->failed)
        return;
    for (size_t row = 0; row < hits->n; row++) {
        if (!ui_hits_within(hits, row, self->area))
            continue;
        next[row] = head[points->levels[row]];
        head[points->levels[row]] = (uint32_t)row + 1;
    }
    for (size_t level = 0; level < points->n_keys; level++) {
        for (uint32_t at = head[level]; at; at = next[at - 1]) {
            tally *cell = tally_at(self, hits->spots[at - 1].x, hits->spots[at - 1].y);
            const uint32_t count = ++running[cell - self->cells];
            const bool smaller = points->keys[level].count < points->keys[cell->level].count;
            if (count > cell->most || (count == cell->most && smaller)) {
                cell->most = count;
                cell->level = (int32_t)level;
            }
        }
        for (uint32_t at = head[level]; at; at = next[at - 1])
            running[tally_at(self, hits->spots[at - 1].x, hits->spots[at - 1].y) - self->cells] = 0;
    }
}

static uint32_t samples_around(const plot *self, int x, int y)
{
    uint32_t count = 0;
    for (int i = 0; i < 9; i++) {
        const tally *cell = tally_at(self, x + i % 3 - 1, y + i / 3 - 1);
        count += cell ? cell->count : 0;
    }
    return count;
}

static uint32_t cell_symbol(const plot *self, int x, int y, ui_color color)
{
    const ui_canvas *canvas = self->canvas;
    const tally *cell = tally_at(self, x, y);
    const bool projected = 2 * cell->n_projected >= cell->count;
    const uint32_t shade = ui_shade(canvas->grid, &self->shades, cell->count);
    if (shade && !projected)
        return shade;
    if (is_dotted(canvas) && canvas->grid->theme.ascii)
        return projected ? 'o' : cell->count > 2 ? ':' : '.';
    if (is_dotted(canvas) && !projected)
        return samples_around(self, x, y) == 1 ? U'•' : 0x2800U + cell->dots;
    const bool mixed = 3 * cell->most < 2 * cell->count;
    if (mixed && !projected)
        return canvas->points == UI_LETTERS ? '*' : U'◐';
    return ui_point_symbol(canvas, color, projected);
}

static void draw_points(plot *self, const ui_panel *panel, const ui_points *points)
{
    place_points(self, panel, points);
    if (points->graded)
        average_levels(self);
    else
        elect_levels(self, points);
    uint32_t most = 0;
    for (int i = 0; i < self->area.width * self->area.height; i++)
        most = self->cells[i].count > most ? self->cells[i].count : most;
    self->shades = ui_shades_up_to(self->canvas->points == UI_DENSITY ? most : 0);
    const bool dotted = is_dotted(self->canvas) &&
                        self->canvas->grid->theme.depth >= UI_256_COLORS &&
                        !self->canvas->grid->theme.ascii;
    for (int y = self->area.y; y < self->area.y + self->area.height; y++) {
        for (int x = self->area.x; x < self->area.x + self->area.width; x++) {
            const tally *cell = tally_at(self, x, y);
            if (cell->count == 0 && cell->dimmed_dots)
                ui_grid_put(self->canvas->grid, x, y, dotted ? 0x2800U + cell->dimmed_dots : U'·',
                            ui_ink(UI_FAINT));
            if (cell->count == 0)
                continue;
            /* A solid shade in the colour of a small minority would overstate it. */
            const bool motley = 4 * cell->most < cell->count && self->shades.n &&
                                cell->count >= self->shades.from[0];
            const ui_color color = motley ? UI_MUTED : points->keys[cell->level].color;
            ui_grid_put(self->canvas->grid, x, y, cell_symbol(self, x, y, color), ui_ink(color));
        }
    }
}

/* The name goes at the top or right end, on the side with more room. */
static void draw_threshold(plot *self, const ui_rule *rule, ui_rect line)
{
    ui_grid *grid = self->canvas->grid;
    const ui_rect area = self->area;
    const int width =
        ui_min(ui_text_width(grid, rule->name), area.width * (rule->vertical ? 3 : 4) / 6 - 1);
    const int x = !rule->vertical                    ? area.x + area.width - width
                  : line.x > area.x + area.width / 2 ? line.x - width - 1
                                                     : line.x + 2;
    ui_grid_fill(grid, line, rule->vertical ? U'┊' : U'┄',
                 ui_ink(rule->vertical ? rule->color : UI_FAINT));
    ui_grid_text(grid, x, line.y, width, rule->name, ui_ink(rule->color));
}

static void draw_rule(plot *self, const ui_rule *rule)
{
    ui_rect line = self->area;
    if (rule->vertical)
        line.x = cell_x(self, rule->at), line.width = 1;
    else
        line.y = cell_y(self, rule->at), line.height = 1;
    if (!ui_rect_has(self->area, line.x, line.y))
        return;
    if (rule->name)
        draw_threshold(self, rule, line);
    else if (self->canvas->points != UI_LETTERS && self->area.height >= 12)
        ui_grid_fill(self->canvas->grid, line, rule->vertical ? U'┊' : U'┄', ui_ink(UI_FAINT));
}

static bool is_free(const plot *self, int x, int y, int width)
{
    for (int i = -1; i <= width; i++) {
        const tally *cell = tally_at(self, x + i, y);
        const bool margin = i < 0 || i == width;
        if (cell ? cell->taken || cell->count : !margin)
            return false;
    }
    return true;
}

static tally *heap_cell(const plot *self, int x, int y, int i)
{
    return tally_at(self, x + i % HEAP_WIDTH - HEAP_WIDTH / 2,
                    y + i / HEAP_WIDTH - HEAP_HEIGHT / 2);
}

/* The other groups centred about a cell. *named tells whether one of them has its label. */
static uint32_t labels_around(const plot *self, int x, int y, bool *named)
{
    uint32_t count = 0;
    for (int i = 0; i < HEAP_CELLS; i++) {
        const tally *cell = heap_cell(self, x, y, i);
        count += cell ? cell->n_labels : 0;
        *named |= cell && cell->named;
    }
    return count - 1;
}

/* Where groups are many, a heap of them gets one name, and the number of the others. */
static void count_labels(plot *self, const ui_mark *marks)
{
    size_t n = 0;
    for (; marks; marks = marks->next) {
        tally *cell = marks->kind == UI_LABEL ? tally_at(self, cell_x(self, marks->label.x),
                                                         cell_y(self, marks->label.y))
                                              : NULL;
        if (cell)
            cell->n_labels++, n++;
    }
    self->heaped = n > MANY_LABELS;
}

static void draw_crosses(plot *self, const ui_mark *marks)
{
    for (; marks; marks = marks->next) {
        if (marks->kind != UI_LABEL || !marks->label.crossed)
            continue;
        const int x = cell_x(self, marks->label.x), y = cell_y(self, marks->label.y);
        if (ui_rect_has(self->area, x, y))
            tally_at(self, x, y)->taken = true;
        if (ui_rect_has(self->area, x, y) && tally_at(self, x, y)->count == 0)
            ui_grid_put(self->canvas->grid, x, y, '+', (ui_style){.ink = UI_PLAIN, .bold = true});
    }
}

/* Labels never hide a sample: one that finds no free cells near its group is left to the legend. */
static void draw_label(plot *self, const ui_label *label)
{
    ui_grid *grid = self->canvas->grid;
    const int x = cell_x(self, label->x), y = cell_y(self, label->y);
    const bool crowded = self->n_labels >= ui_max(12, self->area.width * self->area.height / 70);
    if (crowded || !ui_rect_has(self->area, x, y))
        return;
    bool named = false;
    const uint32_t n_others = self->heaped ? labels_around(self, x, y, &named) : 0;
    char others[16] = "";
    const int more = n_others ? snprintf(others, sizeof others, " +%u", n_others) : 0;
    const int whole = ui_text_width(grid, label->key.name);
    const int room = ui_min(whole, ui_min(18, self->area.width / 3)), width = room + more;
    const int reach = 5 + self->area.width / 12;
    if (named || (room < whole && room < ui_name_room(self->canvas->names, label->key.name)))
        return;
    double least = reach;
    ui_rect best = {0};
    for (int top = y - reach / 2; top <= y + reach / 2; top++) {
        for (int left = x - width - reach; left <= x + reach; left++) {
            const int gap = ui_max(0, ui_max(left - x, x - (left + width - 1)));
            const double cost = hypot(gap, 2.2 * (top - y)) + 0.05 * abs(2 * (left - x) + width);
            if (cost < least && is_free(self, left, top, width)) {
                least = cost;
                best = (ui_rect){left, top, width, 1};
            }
        }
    }
    if (best.width == 0)
        return;
    self->n_labels++;
    tally_at(self, x, y)->named = true;
    for (int i = 0; i < HEAP_CELLS; i++)
        if (heap_cell(self, x, y, i))
            heap_cell(self, x, y, i)->n_labels = 0;
    ui_grid_text(grid, best.x + room, best.y, more, others, ui_ink(UI_MUTED));
    for (int i = 0; i < best.width; i++)
        tally_at(self, best.x + i, best.y)->taken = true;
    ui_draw_name(self->canvas->names, grid, (ui_rect){best.x, best.y, room, 1}, label->key.name,
                 (ui_style){.ink = label->key.color, .bold = true});
}

static void draw_cursor(plot *self, const ui_points *points)
{
    ui_canvas *canvas = self->canvas;
    const int32_t row = canvas->scene->cursor;
    if (!ui_hits_shows(canvas->hits, row))
        return;
    const ui_spot *spot = &canvas->hits->spots[row];
    const ui_color color = points->keys[points->levels[row]].color;
    const ui_style pointer = {.ink = UI_PLAIN, .bold = true};
    ui_grid_put(canvas->grid, spot->x, spot->y,
                ui_point_symbol(canvas, color, ui_scene_projects(canvas->scene, (size_t)row)),
                (ui_style){.ink = color, .reverse = true});
    ui_grid_put(canvas->grid, self->area.x - 1, spot->y, U'▸', pointer);
    ui_grid_put(canvas->grid, spot->x, self->area.y + self->area.height, U'▲', pointer);
    for (int side = -1; side <= 1; side += 2)
        if (tally_at(self, spot->x + side, spot->y))
            ui_grid_put(canvas->grid, spot->x + side, spot->y, side < 0 ? '[' : ']', pointer);
}

/* The line below the area, with the title at its end, and the numbers on the next row if `ticked`.
 */
static void draw_x_axis(plot *self, bool ticked)
{
    ui_grid *grid = self->canvas->grid;
    const ui_rect area = self->area;
    const int y = area.y + area.height;
    ui_grid_put(grid, area.x - 1, y, U'└', ui_ink(UI_FAINT));
    ui_grid_fill(grid, (ui_rect){area.x, y, area.width, 1}, U'─', ui_ink(UI_FAINT));
    ui_tick ticks[UI_MAX_TICKS];
    const size_t n =
        !ticked ? 0
        : self->x.names
            ? ui_axis_names(&self->x, area.width, ticks)
            : ui_axis_ticks(&self->x, ui_clamp(area.width / 8, 2 + !*self->x.title, 10), ticks);
    const int title = ui_min(ui_text_width(grid, self->x.title), area.width - 1);
    const int end = area.x + area.width - (title ? title + 1 : -2);
    for (size_t i = 0; i < n; i++) {
        const int x = cell_x(self, ticks[i].value), width = (int)strlen(ticks[i].text);
        if (x < area.x || x >= area.x + area.width)
            continue;
        ui_grid_put(grid, x, y, U'┬', ui_ink(UI_FAINT));
        if (x - width / 2 + width < end)
            ui_grid_text(grid, x - width / 2, y + 1, width, ticks[i].text, ui_ink(UI_MUTED));
    }
    if (title == 0)
        return;
    ui_grid_put(grid, end, y + ticked, ' ', ui_ink(UI_PLAIN));
    ui_grid_text(grid, end + 1, y + ticked, title, self->x.title, ui_ink(UI_PLAIN));
}

static void draw_shade_key(const plot *self, ui_rect row)
{
    ui_line key = {0};
    ui_describe_shades(self->canvas->grid, &self->shades, &key);
    const int width = ui_line_width(self->canvas->grid, &key);
    if (width <= row.width)
        ui_grid_line(self->canvas->grid, row.x + row.width - width, row.y, width, &key);
}

void ui_draw_scatter(ui_canvas *canvas, const ui_panel *panel, ui_rect rect)
{
    const ui_scene *scene = canvas->scene;
    const ui_window window = panel == scene->panels[0] ? scene->window : (ui_window){0};
    plot self = {.canvas = canvas,
                 .x = ui_axis_cropped(panel->x, window.x),
                 .y = ui_axis_cropped(panel->y, window.y)};
    const bool ticked = ui_panel_has(panel, UI_POINTS) ? rect.height >= 12 && rect.width >= 36
                                                       : rect.height >= 7 && rect.width >= 20;
    const int height = rect.height - 2 - ticked;
    const int margin = ticked ? ui_ticks_width(&self.y, height) : 1;
    self.area = canvas->hits->area =
        (ui_rect){rect.x + margin, rect.y + 1, rect.width - margin, height};
    self.cells = DS_NEW(&canvas->arena, tally, (size_t)self.area.width * (size_t)height);
    if (!self.cells)
        return;

    const bool chosen = panel->current && ui_panel_has(panel, UI_HISTOGRAM);
    const int title =
        ui_grid_text(canvas->grid, rect.x, rect.y, rect.width, self.y.title,
                     (ui_style){.ink = chosen ? UI_ACCENT : UI_PLAIN, .bold = chosen});
    ui_draw_heading(canvas, panel,
                    (ui_rect){rect.x + title + 2, rect.y, rect.width - title - 2, 1});
    if (ticked)
        ui_draw_ticks(canvas, &self.y, self.area);
    else
        ui_grid_fill(canvas->grid, (ui_rect){rect.x, self.area.y, 1, height}, U'│',
                     ui_ink(UI_FAINT));
    draw_x_axis(&self, ticked);

    count_labels(&self, panel->marks);
    const ui_points *points = NULL;
    for (const ui_mark *mark = panel->marks; mark; mark = mark->next) {
        if (mark->kind == UI_POINTS)
            draw_points(&self, panel, points = &mark->points);
        else if (mark->kind == UI_SERIES)
            ui_draw_series(canvas, &mark->series, &self.x, &self.y, self.area);
        else if (mark->kind == UI_RULE)
            draw_rule(&self, &mark->rule);
        else if (mark->kind == UI_ITEMS)
            ui_draw_items(canvas, &mark->items, &self.x, &self.y, self.area);
        else if (mark->kind == UI_HISTOGRAM)
            ui_draw_histogram(canvas->grid, &mark->histogram, &self.x, &self.y, self.area);
        else if (mark->kind == UI_LABEL)
            draw_label(&self, &mark->label);
        if (mark->kind == UI_POINTS)
            draw_crosses(&self, mark);
    }
    if (points) {
        ui_highlight_points(canvas, points, self.area);
        draw_cursor(&self, points);
    }
    if (!panel->caveat)
        draw_shade_key(&self, (ui_rect){rect.x + title + 2, rect.y, rect.width - title - 2, 1});
}
