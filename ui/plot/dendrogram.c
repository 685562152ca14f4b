/* A tree in box-drawing characters. A clade too narrow or too low to open is one stem. */
#include "ui/plot/canvas.h"

#include <math.h>

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, SELECTED = 16 };

typedef struct {
    ui_rect area;
    uint8_t *arms;
    ui_color *colors;
} lines;

typedef struct {
    int x, y; /* where its stem ends */
    ui_color color;
    unsigned mark; /* SELECTED if all its samples are */
} node;

static void add_arms(lines *self, int x, int y, unsigned arms, ui_color color)
{
    const int at = (y - self->area.y) * self->area.width + x - self->area.x;
    if (!ui_rect_has(self->area, x, y))
        return;
    self->arms[at] |= (uint8_t)arms;
    self->colors[at] = color;
}

static void add_stem(lines *self, int top, const node *to)
{
    const int last = ui_min(to->y, self->area.y + self->area.height - 1);
    for (int y = ui_max(top, self->area.y); y <= last && top < to->y; y++)
        add_arms(self, to->x, y, (y > top ? UP : 0U) | (y < to->y ? DOWN : 0U) | to->mark,
                 to->color);
}

static void add_bracket(lines *self, const node *parent, const node *left, const node *right)
{
    add_stem(self, parent->y, left);
    add_stem(self, parent->y, right);
    const int last = ui_min(right->x, self->area.x + self->area.width - 1);
    for (int x = ui_max(left->x, self->area.x); x <= last; x++)
        add_arms(self, x, parent->y,
                 (x > left->x ? LEFT : 0U) | (x < right->x ? RIGHT : 0U) | parent->mark,
                 parent->color);
}

static void draw_lines(ui_grid *grid, const lines *self)
{
    static const uint32_t boxes[] = U" │││─┘┐┤─└┌├─┴┬┼ ┃┃┃━┛┓┫━┗┏┣━┻┳╋";
    for (int i = 0; i < self->area.width * self->area.height; i++) {
        const bool selected = self->arms[i] & SELECTED;
        if (self->arms[i] & ~SELECTED)
            ui_grid_put(grid, self->area.x + i % self->area.width,
                        self->area.y + i / self->area.width,
                        selected && grid->theme.ascii ? '#' : boxes[self->arms[i]],
                        (ui_style){.ink = selected ? UI_PLAIN : self->colors[i], .bold = selected});
    }
}

static void place_leaves(const ui_canvas *canvas, node *nodes, int floor)
{
    const ui_sample_axis *axis = &canvas->scene->samples;
    for (const ui_group *group = axis->groups; group < axis->groups + axis->n_groups; group++)
        for (size_t at = group->first; at < group->first + group->key.count; at++)
            nodes[axis->order[at]] =
                (node){canvas->hits->spots[axis->order[at]].x, floor, group->key.color,
                       ui_scene_selects(canvas->scene, axis->order[at]) ? SELECTED : 0U};
}

/* A click on a branch selects what hangs from it. */
static void link_clade(ui_canvas *canvas, ui_rect area, ui_rect rect, size_t number)
{
    const int left = ui_max(rect.x, area.x), top = ui_max(rect.y, area.y);
    const ui_rect seen = {left, top, ui_min(rect.x + rect.width, area.x + area.width) - left,
                          rect.y + rect.height - top};
    if (seen.width > 0 && seen.height > 0)
        ui_grid_link(canvas->grid, seen, "clade %zu", number);
}

static void link_stem(ui_canvas *canvas, ui_rect area, int top, const node *to, size_t number)
{
    link_clade(canvas, area, (ui_rect){to->x, top, 1, to->y - top}, number);
}

void ui_draw_dendrogram(ui_canvas *canvas, const ui_panel *panel, const ui_bins *bins, ui_rect area)
{
    const ui_dendrogram *mark = &panel->marks->dendrogram;
    const ds_tree *tree = &mark->tree;
    const size_t n = tree->n_samples, n_cells = (size_t)area.width * (size_t)area.height;
    const size_t n_joined = n - canvas->scene->samples.n_groups; /* merges below the cut */
    lines self = {area, DS_NEW(&canvas->arena, uint8_t, n_cells),
                  DS_NEW(&canvas->arena, ui_color, n_cells)};
    node *nodes = DS_NEW(&canvas->arena, node, 2 * n);
    if (canvas->arena.failed)
        return;
    const int floor = area.y + area.height;
    /* The cut has a row to itself, so that it crosses one stem for each cluster. */
    const int cut = mark->cut > panel->y.high ? area.y - 1
                                              : ui_clamp(ui_axis_row(&panel->y, mark->cut, area),
                                                         area.y + (n_joined + 1 < n), floor - 1);
    if (cut >= area.y)
        ui_grid_fill(canvas->grid, (ui_rect){area.x, cut, area.width, 1}, U'╌', ui_ink(UI_WARNING));

    place_leaves(canvas, nodes, floor);
    const bool individuals = bins->n == bins->shown.end - bins->shown.first;
    for (size_t i = 0; i + 1 < n; i++) {
        const node *left = &nodes[tree->children[2 * i]],
                   *right = &nodes[tree->children[2 * i + 1]];
        const uint32_t *leaves = tree->order + tree->first[n + i];
        const int from = nodes[leaves[0]].x, to = nodes[leaves[tree->size[n + i] - 1]].x;
        node *parent = &nodes[n + i];
        *parent = (node){(from + to) / 2, floor, i < n_joined ? left->color : UI_MUTED,
                         left->mark & right->mark};
        if (i < n_joined && to - from < (individuals ? 1 : 3))
            continue;
        const int y = tree->height[i] > panel->y.high
                          ? area.y - 2
                          : ui_axis_row(&panel->y, tree->height[i], area);
        parent->y = i < n_joined ? (y < area.y ? y : ui_max(y, cut + 1)) : ui_min(y, cut - 1);
        if (parent->y == floor)
            continue;
        parent->x = (int)lround((left->x + right->x) / 2.0);
        add_bracket(&self, parent, left, right);
        link_stem(canvas, area, parent->y, left, tree->children[2 * i]);
        link_stem(canvas, area, parent->y, right, tree->children[2 * i + 1]);
        link_clade(canvas, area, (ui_rect){left->x + 1, parent->y, right->x - left->x - 1, 1},
                   n + i);
    }
    add_stem(&self, ui_min(cut, nodes[2 * n - 2].y), &nodes[2 * n - 2]);
    draw_lines(canvas->grid, &self);
}
