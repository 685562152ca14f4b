#include "ui/figure/plots.h"

#include <math.h>

/* Two columns of a journal's page. */
static const double USUAL_WIDTH = 180 * 72 / 25.4, POSTER = 300 * 72 / 25.4, WIDEST = 1300;
static const double USUAL_DPI = 300, POSTER_DPI = 150;
static const double MARGIN = 5, GAP = 10, TITLE = 13;

ui_line ui_paper_heading(const ui_panel *panel)
{
    ui_line line = panel->heading;
    if (panel->caveat) {
        ui_line_break(&line);
        ui_line_strong(&line, UI_WARNING, "%s", panel->caveat);
    }
    return line;
}

static const ui_paper_plot *plot_for(const ui_scene *scene)
{
    if (scene->table.n_columns && scene->n_panels == 0)
        return &ui_paper_table;
    if (scene->table.items)
        return &ui_paper_scatter_and_table;
    if (scene->n_panels == 0)
        return NULL;
    return scene->samples.order ? &ui_paper_stack : &ui_paper_scatter;
}

static bool is_paired(const ui_figure *figure, size_t part)
{
    return figure->n_parts > 2 && part < 2;
}

/* Wide enough to name every group. */
static double natural_width(const ui_figure *figure)
{
    double width = USUAL_WIDTH;
    for (size_t i = 0; i < figure->n_parts; i++)
        width = fmax(width, 5.5 * (double)figure->scenes[i].samples.n_groups + 170);
    return fmin(width, WIDEST);
}

static double natural_height(ui_paper *paper, const ui_figure *figure, size_t part, double width)
{
    const ui_scene *scene = &figure->scenes[part];
    const ui_paper_plot *plot = plot_for(scene);
    return (figure->n_parts > 1 ? TITLE : 0) + (plot ? plot->height(paper, scene, width) : 20) + 3 +
           ui_paper_line(paper, &scene->caption, (ui_box){.width = width}, false);
}

static void draw_part(ui_paper *paper, const ui_figure *figure, size_t part, ui_box box)
{
    const ui_scene *scene = &figure->scenes[part];
    const ui_paper_plot *plot = plot_for(scene);
    if (figure->n_parts > 1) {
        const char letter[] = {(char)('a' + part), '\0'};
        ui_paper_text(paper, box.x, box.y + 5, letter, (ui_type){.size = 10, .bold = true});
        ui_paper_text(paper, box.x + 10, box.y + 5.7, figure->titles[part], (ui_type){.size = 8});
        box.y += TITLE, box.height -= TITLE;
    }
    const double caption = ui_paper_line(paper, &scene->caption, box, false);
    box.height = fmax(box.height - caption - 3, 10);
    if (plot)
        plot->draw(paper, scene, box);
    else
        ui_paper_text(paper, box.x, box.y + 5, scene->absent ? scene->absent : "",
                      (ui_type){.rgb = UI_GREY_INK, .room = box.width});
    box.y += box.height + 3;
    ui_paper_line(paper, &scene->caption, box, true);
}

/* Gives each part its box at its natural height, from y = 0, and returns the height of all. */
static double arrange(ui_paper *paper, const ui_figure *figure, double width, ui_box *boxes)
{
    double y = 0;
    for (size_t i = 0; i < figure->n_parts; i++) {
        const double own = is_paired(figure, i) ? (width - GAP) / 2 : width;
        boxes[i] = (ui_box){MARGIN, y, own, natural_height(paper, figure, i, own)};
        if (is_paired(figure, i) && i == 1) {
            boxes[1] = (ui_box){MARGIN + own + GAP, 0, own, fmax(boxes[0].height, boxes[1].height)};
            boxes[0].height = boxes[1].height;
        }
        y = boxes[i].y + boxes[i].height + GAP;
    }
    return y - GAP;
}

static ds_status draw(ui_paper *paper, const ui_figure *figure, ui_figure_size size, ds_text *out,
                      ds_task *task)
{
    ui_box boxes[UI_MAX_FIGURE_PARTS];
    const double width = size.width;
    const double natural = arrange(paper, figure, width - 2 * MARGIN, boxes);
    /* Several parts are pressed towards the shape of a page, though not until they are illegible.
     */
    const double fitting =
        figure->n_parts > 1 ? ds_clamp(1.36 * width, 0.72 * natural, natural) : natural;
    const double height = size.height > 0 ? size.height : ceil(fitting + 2 * MARGIN);
    const double stretch = (height - 2 * MARGIN) / natural;
    DS_TRY(ui_paper_open(paper, width, height, out, task));
    for (size_t i = 0; i < figure->n_parts; i++) {
        boxes[i].y = MARGIN + boxes[i].y * stretch;
        boxes[i].height *= stretch;
        draw_part(paper, figure, i, boxes[i]);
    }
    return ui_paper_finish(paper, task);
}

ds_status ui_figure_draw(const ui_figure *figure, ui_figure_format format, ui_figure_size size,
                         ds_text *out, ds_task *task)
{
    for (size_t i = 0; i < figure->n_parts; i++)
        if (figure->scenes[i].arena.failed)
            return ds_no_memory(task, "the figure");
    /* One that grows to name its groups is a poster, and needs no finer a grain. */
    if (size.dpi == 0)
        size.dpi = size.width == 0 && natural_width(figure) > POSTER ? POSTER_DPI : USUAL_DPI;
    size.width = size.width > 0 ? size.width : natural_width(figure);
    ui_paper paper = {0};
    ui_paper_init(&paper, format, size.dpi);
    const ds_status status = draw(&paper, figure, size, out, task);
    if (status == DS_OK && paper.lacks_room)
        ds_note(task, "Some names had no room: a larger figure size shows more.");
    if (status == DS_OK && paper.lacks_glyphs && format != UI_SVG)
        ds_note(task, "The fonts here lack some characters; an SVG leaves them to the viewer.");
    ui_paper_free(&paper);
    return status;
}

void ui_figure_free(ui_figure *figure)
{
    for (size_t i = 0; i < figure->n_parts; i++)
        ui_scene_free(&figure->scenes[i]);
}
