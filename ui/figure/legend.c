#include "ui/figure/plots.h"

#include <math.h>
#include <stdio.h>

static const double ROW = 9, SYMBOL_ROOM = 10, GAP = 7, WIDEST_NAME = 115, SIZE = 6.5;

typedef struct ui_legend_entry {
    ui_key key;
    ui_symbol symbol; /* a square of its colour if it has no radius */
} entry;

static void add(ui_paper_legend *legend, ui_key key, ui_symbol symbol)
{
    symbol.color = key.color;
    legend->entries[legend->n_entries++] = (entry){.key = key, .symbol = symbol};
}

/* A strip of groups needs a legend on paper, where no cursor can name its colours. */
static ui_matrix keys_of(const ui_scene *scene)
{
    const ui_mark *last = scene->panels[scene->n_panels - 1]->marks;
    if (scene->n_keys == 0 && last && last->kind == UI_BARS && last->columns.matrix.levels)
        return last->columns.matrix;
    return (ui_matrix){.n_series = scene->n_keys, .series = scene->keys};
}

static void list_entries(const ui_scene *scene, const ui_matrix *keys, ui_paper_legend *legend)
{
    const double radius = scene->samples.order ? 0 : 2.3;
    const ui_points *points = NULL;
    for (const ui_mark *mark = scene->panels[0]->marks; mark; mark = mark->next)
        points = mark->kind == UI_POINTS ? &mark->points : points;
    size_t n_projected = 0, n_selected = 0;
    for (size_t row = 0; points && row < scene->scope->n_samples; row++) {
        if (isnan(points->x[row * points->stride]) ||
            ui_visibility_of(points->visibility, (size_t)points->levels[row]) == UI_HIDDEN)
            continue;
        n_projected += ui_scene_projects(scene, row);
        n_selected += ui_scene_selects(scene, row);
    }
    if (n_selected)
        add(legend, (ui_key){"selected", UI_MUTED, n_selected},
            (ui_symbol){.radius = 2, .ringed = true});
    if (n_projected)
        add(legend, (ui_key){"projected", UI_MUTED, n_projected},
            (ui_symbol){.radius = radius, .open = true});
    if (scene->bar.title && scene->bar.n_missing)
        add(legend, (ui_key){"no value", UI_MUTED, scene->bar.n_missing},
            (ui_symbol){.radius = radius});
    const size_t n_meanings = legend->n_entries;
    for (size_t i = 0; !scene->bar.title && i < keys->n_series; i++) {
        const ui_visibility visibility = ui_visibility_of(scene->visibility, i);
        if (visibility != UI_HIDDEN)
            add(legend, keys->series[i],
                (ui_symbol){.radius = radius, .fading = visibility == UI_DIMMED ? 0.8 : 0});
    }
    legend->n_meanings = n_meanings;
}

static ui_digits count_of(const entry *item)
{
    ui_digits digits = {""};
    if (item->key.count)
        snprintf(digits.text, sizeof digits.text, "(%s)", ds_count(item->key.count).text);
    return digits;
}

ui_paper_legend ui_paper_plan_legend(ui_paper *paper, const ui_scene *scene, double width,
                                     double height)
{
    const ui_matrix keys = keys_of(scene);
    ui_paper_legend legend = {.entries = DS_NEW(&paper->arena, entry, keys.n_series + 3)};
    if (legend.entries)
        list_entries(scene, &keys, &legend);
    if (legend.n_entries == 0)
        return legend;
    const ui_type type = {.size = SIZE, .room = WIDEST_NAME};
    double widest = 0;
    for (const entry *item = legend.entries; item < legend.entries + legend.n_entries; item++)
        widest = fmax(widest, ui_paper_measure(paper, item->key.name, type) + 2 +
                                  ui_paper_measure(paper, count_of(item).text, type));
    legend.column_width = fmin(SYMBOL_ROOM + widest + GAP, width + GAP);
    const size_t fitting = (size_t)fmax(1, (width + GAP) / legend.column_width);
    legend.n_rows = ds_min(ds_ceil_div(legend.n_entries, fitting),
                           (size_t)ds_clamp(height / ROW, 1, (double)legend.n_entries));
    legend.n_columns = ds_min(fitting, ds_ceil_div(legend.n_entries, legend.n_rows));
    legend.width = (double)legend.n_columns * legend.column_width - GAP;
    legend.height = (double)legend.n_rows * ROW;
    return legend;
}

static void draw_entry(ui_paper *paper, const entry *item, double x, double y, double width)
{
    if (item->symbol.radius > 0)
        ui_paper_symbol(paper, x + 3.5, y, item->symbol);
    else
        ui_paper_fill(paper, (ui_box){x + 0.5, y - 3, 6, 6}, ui_paper_rgb(item->key.color));
    const ui_type grey = {.size = SIZE, .rgb = UI_GREY_INK};
    const ui_digits count = count_of(item);
    const double room = width - SYMBOL_ROOM - 2 - ui_paper_measure(paper, count.text, grey);
    x += SYMBOL_ROOM;
    x += ui_paper_text(paper, x, y, item->key.name,
                       (ui_type){.size = SIZE, .room = ds_clamp(room, 1, WIDEST_NAME)});
    ui_paper_text(paper, x + 2, y, count.text, grey);
}

/* The meanings of symbols are the last to lose their place, but are shown after the keys. */
void ui_paper_draw_legend(ui_paper *paper, const ui_paper_legend *legend, double x, double y)
{
    const size_t n_places = legend->n_rows * legend->n_columns;
    const size_t n_shown = legend->n_entries > n_places ? n_places - 1 : legend->n_entries;
    for (size_t i = 0; i < ds_min(n_places, legend->n_entries); i++) {
        const size_t column = i / legend->n_rows;
        const double left = x + (double)column * legend->column_width;
        const double middle = y + ((double)(i % legend->n_rows) + 0.5) * ROW;
        if (i < n_shown) {
            draw_entry(paper, &legend->entries[(i + legend->n_meanings) % n_shown], left, middle,
                       legend->column_width - GAP);
            continue;
        }
        char more[48];
        snprintf(more, sizeof more, "and %zu more", legend->n_entries - n_shown);
        ui_paper_text(paper, left, middle, more, (ui_type){.size = SIZE, .rgb = UI_GREY_INK});
        paper->lacks_room = true;
    }
}
