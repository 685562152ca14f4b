/* Tables. Rows and columns come in pages, so that a step of the cursor seldom moves the text. */
#include "ui/plot/canvas.h"

#include <stdio.h>

enum { GUTTER = 2, WIDEST = 24, N_MEASURED = 64 };

typedef struct {
    ui_canvas *canvas;
    const ui_table *table;
    ui_rect body;
    ui_positions rows;
    int64_t cursor; /* a row, or -1 */
} sheet;

static int text_width(const sheet *self, const ui_table_column *column, size_t position)
{
    ui_digits room;
    const char *text = ui_table_text(column, self->table->order[position], &room);
    return text ? ui_text_width(self->canvas->grid, text) : 1;
}

/* Rows from all over are measured too, so that pages mostly agree. */
static int column_width(const sheet *self, size_t index)
{
    const ui_table_column *column = &self->table->columns[index];
    const size_t n = self->table->n_rows;
    if (column->wide)
        return ui_text_width(self->canvas->grid, column->name);
    int width = ui_text_width(self->canvas->grid, column->name) + (column->sorted != 0);
    for (size_t at = self->rows.first; at < self->rows.end; at++)
        width = ui_max(width, text_width(self, column, at));
    for (size_t at = 0; at < n; at += ds_ceil_div(n, N_MEASURED))
        width = ui_max(width, text_width(self, column, at));
    return ui_min(width, ui_min(WIDEST, (self->body.width - 2 * GUTTER - 2) / 2));
}

static void draw_text(const sheet *self, const ui_table_column *column, ui_rect cell,
                      const char *text, ui_style style)
{
    if (column->numbers && (column->texts || !column->levels))
        ui_grid_text_right(self->canvas->grid, cell.x, cell.y, cell.width, text, style);
    else if (column->levels && !self->table->items)
        ui_draw_name(self->canvas->names, self->canvas->grid, cell, text, style);
    else
        ui_grid_text(self->canvas->grid, cell.x, cell.y, cell.width, text, style);
}

static void draw_column(const sheet *self, size_t index, int x, int width)
{
    const ui_table_column *column = &self->table->columns[index];
    const ui_scene *scene = self->canvas->scene;
    const bool current = index == self->table->current && !self->table->items;
    const ui_style heading = {
        .ink = current ? UI_ACCENT : UI_PLAIN, .bold = true, .reverse = current};
    char name[96];
    snprintf(name, sizeof name, "%s%s",
             column->sorted > 0 ? "↑"
             : column->sorted   ? "↓"
                                : "",
             column->name);
    ui_grid_fill(self->canvas->grid, (ui_rect){x, self->body.y - 1, width, 1}, ' ', heading);
    draw_text(
        self,
        &(ui_table_column){.numbers = column->texts || !column->levels ? column->numbers : NULL},
        (ui_rect){x, self->body.y - 1, width, 1}, name, heading);
    for (size_t at = self->rows.first; at < self->rows.end; at++) {
        const size_t row = self->table->order[at];
        const ui_rect cell = {x, self->body.y + (int)(at - self->rows.first), width, 1};
        ui_digits room;
        const char *text = ui_table_text(column, row, &room);
        ui_style style = ui_ink(!text            ? UI_FAINT
                                : column->levels ? column->keys[column->levels[row]].color
                                                 : UI_PLAIN);
        style.bold = ui_table_marks(scene, row);
        if ((int64_t)row == self->cursor)
            style = (ui_style){.reverse = true, .bold = current};
        draw_text(self, column, cell, text ? text : "·", style);
    }
}

/* The columns after the first are cut into pages that fit `room`; this is the current one's. */
static ui_positions page_of_columns(const sheet *self, int room, int *widths)
{
    const ui_table *table = self->table;
    ui_positions page = {1, 1};
    for (int used = 0; page.end < table->n_columns; page.end++) {
        widths[page.end] = column_width(self, page.end);
        if (used + widths[page.end] > room && page.end > table->current)
            break;
        if (used + widths[page.end] > room)
            page.first = page.end, used = 0;
        used += widths[page.end] + GUTTER;
    }
    return page;
}

static void draw_margin(const sheet *self)
{
    const ui_scene *scene = self->canvas->scene;
    for (size_t at = self->rows.first; at < self->rows.end; at++) {
        const size_t row = self->table->order[at];
        const ui_rect line = {self->body.x, self->body.y + (int)(at - self->rows.first),
                              self->body.width, 1};
        const ui_style style = {.reverse = (int64_t)row == self->cursor};
        ui_grid_fill(self->canvas->grid, line, ' ', style);
        if (self->table->items && self->table->items->command)
            ui_grid_link(self->canvas->grid, line, "%s %zu", self->table->items->command, row + 1);
        if (ui_table_marks(scene, row))
            ui_grid_put(
                self->canvas->grid, line.x, line.y, '*',
                (ui_style){.ink = style.reverse ? UI_PLAIN : UI_ACCENT, .reverse = style.reverse});
    }
}

void ui_draw_table(ui_canvas *canvas, ui_rect rect)
{
    const ui_table *table = &canvas->scene->table;
    sheet self = {canvas,
                  table,
                  {rect.x, rect.y + 1, rect.width, rect.height - 1},
                  {0},
                  table->items ? (int64_t)table->items->current - 1 : canvas->scene->cursor};
    int *widths = DS_NEW(&canvas->arena, int, table->n_columns);
    if (!widths)
        return;
    for (size_t at = 0; at < table->n_rows; at++)
        if (table->order[at] == self.cursor)
            self.rows.first = at - at % (size_t)self.body.height;
    self.rows.end = ds_min(self.rows.first + (size_t)self.body.height, table->n_rows);
    canvas->hits->area = self.body;
    canvas->hits->listed = self.rows;
    for (size_t at = 0; at < table->n_rows && !table->items; at++)
        canvas->hits->spots[table->order[at]] = (ui_spot){
            .placed = true, .x = rect.x, .y = self.body.y + (int)at - (int)self.rows.first};

    draw_margin(&self);
    widths[0] = column_width(&self, 0);
    draw_column(&self, 0, rect.x + 2, widths[0]);
    int x = rect.x + 2 + widths[0] + GUTTER;
    const ui_positions page = page_of_columns(&self, rect.x + rect.width - GUTTER - x, widths);
    if (page.first > 1)
        ui_grid_put(canvas->grid, x - 1, rect.y, U'←', ui_ink(UI_ACCENT));
    if (page.end < table->n_columns)
        ui_grid_put(canvas->grid, rect.x + rect.width - 1, rect.y, U'→', ui_ink(UI_ACCENT));
    for (size_t i = page.first; i < page.end; x += widths[i++] + GUTTER)
        draw_column(&self, i, x, table->columns[i].wide ? rect.x + rect.width - x : widths[i]);
}
