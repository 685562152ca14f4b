#include "ui/figure/plots.h"

#include <math.h>
#include <stdio.h>

enum { MOST_ROWS = 70, MOST_ROWS_UNDER_PLOT = 12 };
static const double ROW = 9, GAP = 8, WIDEST = 110, SIZE = 6.5;

static double natural_height(ui_paper *paper, const ui_scene *scene, double width)
{
    (void)paper, (void)width;
    const size_t most = scene->n_panels ? MOST_ROWS_UNDER_PLOT : MOST_ROWS;
    return ROW * (double)(ds_min(scene->table.n_rows, most) + 3);
}

static const char *text_at(const ui_table *table, size_t column, size_t line, ui_digits *room)
{
    const char *text = line ? ui_table_text(&table->columns[column], table->order[line - 1], room)
                            : table->columns[column].name;
    return text ? text : "–";
}

/* Line 0 is the heading. Returns the width, which is drawn only if `room` allows. */
static double draw_column(ui_paper *paper, const ui_table *table, size_t column, size_t n_lines,
                          ui_box room)
{
    ui_type type = {.size = SIZE, .room = WIDEST, .anchor = table->columns[column].numbers ? 1 : 0};
    ui_digits digits;
    type.room = table->columns[column].wide ? fmax(room.width - 1, 1) : type.room;
    double width = 0;
    for (size_t line = 0; line < n_lines; line++) {
        type.bold = line == 0;
        width = fmax(width, ui_paper_measure(paper, text_at(table, column, line, &digits), type));
    }
    for (size_t line = 0; line < n_lines && width <= room.width; line++) {
        type.bold = line == 0;
        ui_paper_text(paper, room.x + type.anchor * width, room.y + ((double)line + 0.5) * ROW,
                      text_at(table, column, line, &digits), type);
    }
    return width;
}

static void draw(ui_paper *paper, const ui_scene *scene, ui_box box)
{
    const ui_table *table = &scene->table;
    const size_t n_rows = ds_min(table->n_rows, (size_t)fmax(1, box.height / ROW - 2.99));
    const double bottom = box.y + (double)(n_rows + 1) * ROW, right = box.x + box.width;
    for (size_t i = 0; i < n_rows; i++)
        if (ui_table_marks(scene, table->order[i]))
            ui_paper_fill(paper, (ui_box){box.x, box.y + (double)(i + 1) * ROW, box.width, ROW},
                          0xdde8f5);
    size_t n_columns = 0;
    for (double x = box.x; n_columns < table->n_columns; n_columns++) {
        x += draw_column(paper, table, n_columns, n_rows + 1, (ui_box){x, box.y, right - x, 0});
        if (x > right)
            break;
        x += GAP;
    }
    const double rules[] = {box.y, box.y + ROW, bottom};
    for (size_t i = 0; i < DS_COUNT(rules); i++)
        ui_paper_segment(paper, box.x, rules[i], right, rules[i]);
    ui_paper_stroke(paper, UI_INK, 0.5);
    char part[160];
    snprintf(part, sizeof part, "%zu of %zu rows and %zu of %zu columns", n_rows, table->n_rows,
             n_columns, table->n_columns);
    if (n_rows < table->n_rows || n_columns < table->n_columns) {
        ui_paper_text(paper, box.x, bottom + ROW, part, (ui_type){.size = SIZE});
        /* Under a plot, only the head of a list is wanted. */
        paper->lacks_room |= scene->n_panels == 0 || n_columns < table->n_columns;
    }
}

const ui_paper_plot ui_paper_table = {natural_height, draw};

static double height_of_both(ui_paper *paper, const ui_scene *scene, double width)
{
    return ui_paper_scatter.height(paper, scene, width) + GAP + natural_height(paper, scene, width);
}

static void draw_both(ui_paper *paper, const ui_scene *scene, ui_box box)
{
    const double below = fmin(natural_height(paper, scene, box.width), 0.45 * box.height);
    ui_paper_scatter.draw(paper, scene,
                          (ui_box){box.x, box.y, box.width, fmax(box.height - below - GAP, 10)});
    draw(paper, scene, (ui_box){box.x, box.y + box.height - below, box.width, below});
}

const ui_paper_plot ui_paper_scatter_and_table = {height_of_both, draw_both};
