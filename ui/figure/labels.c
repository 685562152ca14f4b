#include "ui/figure/plots.h"

#include <math.h>

enum { FREE, POINT, LEADER, NAME };
enum { DIRECTIONS = 16, RINGS = 12 };
static const double SQUARE = 1.5, NEAREST = 4, RING = 4, HEIGHT = 7.5;

ui_crowd ui_crowd_over(ui_paper *paper, ui_box plot)
{
    const size_t across = (size_t)(plot.width / SQUARE) + 1,
                 down = (size_t)(plot.height / SQUARE) + 1;
    return (ui_crowd){plot, across, down, DS_NEW(&paper->arena, uint8_t, across * down)};
}

/* Returns the most that any square under `box` holds, and makes each hold at least `kind`. */
static uint8_t cover(ui_crowd *crowd, ui_box box, uint8_t kind)
{
    const double x = (box.x - crowd->plot.x) / SQUARE, y = (box.y - crowd->plot.y) / SQUARE;
    const double last_x = (double)crowd->across - 1, last_y = (double)crowd->down - 1;
    const size_t right = (size_t)ds_clamp(x + box.width / SQUARE, 0, last_x);
    const size_t bottom = (size_t)ds_clamp(y + box.height / SQUARE, 0, last_y);
    uint8_t most = FREE;
    for (size_t row = (size_t)ds_clamp(y, 0, last_y); row <= bottom; row++) {
        for (size_t column = (size_t)ds_clamp(x, 0, last_x); column <= right; column++) {
            uint8_t *square = &crowd->taken[row * crowd->across + column];
            most = *square > most ? *square : most;
            *square = *square > kind ? *square : kind;
        }
    }
    return most;
}

void ui_crowd_add(ui_crowd *crowd, double x, double y, double radius)
{
    if (crowd->taken)
        cover(crowd, (ui_box){x - radius, y - radius, 2 * radius, 2 * radius}, POINT);
}

typedef struct {
    ui_box box;
    double x, y, length; /* where its leader ends */
    double cost;
} place;

/* What it costs to lead from the point to `to`: points crossed blur which one is meant. */
static double trace(ui_crowd *crowd, double x, double y, const place *to, uint8_t kind)
{
    static const double costs[] = {[FREE] = 1, [POINT] = 1.6, [LEADER] = 15, [NAME] = 1e6};
    const int steps = (int)to->length;
    double cost = 0;
    for (int step = 2; step < steps; step++) {
        const double share = step / to->length;
        cost += costs[cover(crowd, (ui_box){x + share * (to->x - x), y + share * (to->y - y), 0, 0},
                            kind)];
    }
    return cost;
}

static place try_place(ui_crowd *crowd, double x, double y, double width, int ring, int direction)
{
    const double angle = 2 * M_PI * direction / DIRECTIONS, dx = cos(angle), dy = -sin(angle);
    const double length = NEAREST + ring * RING;
    place at = {.x = x + length * dx, .y = y + length * dy, .length = length, .cost = INFINITY};
    at.box = (ui_box){at.x + width * (ds_clamp(2 * dx, -1, 1) - 1) / 2,
                      at.y + HEIGHT * (ds_clamp(1.2 * dy, -1, 1) - 1) / 2, width, HEIGHT};
    const ui_box plot = crowd->plot;
    if (at.box.x > plot.x + 1 && at.box.x + width < plot.x + plot.width - 1 &&
        at.box.y > plot.y + 1 && at.box.y + HEIGHT < plot.y + plot.height - 1 &&
        cover(crowd, at.box, FREE) == FREE)
        at.cost = trace(crowd, x, y, &at, FREE) + (direction % 4 ? 0.5 : 0);
    return at;
}

void ui_crowd_name(ui_paper *paper, ui_crowd *crowd, double x, double y, const ui_key *key)
{
    const ui_type type = {
        .size = 6.5, .rgb = ui_paper_text_rgb(key->color), .room = 90, .bold = true};
    const double width = ui_paper_measure(paper, key->name, type) + 2;
    place best = {.cost = 75};
    for (int i = 0; crowd->taken && i < RINGS * DIRECTIONS; i++) {
        const place at = try_place(crowd, x, y, width, i / DIRECTIONS, i % DIRECTIONS);
        best = at.cost < best.cost ? at : best;
    }
    if (!crowd->taken || best.length == 0)
        return;
    trace(crowd, x, y, &best, LEADER);
    cover(crowd, best.box, NAME);
    if (best.length > NEAREST) {
        ui_paper_segment(paper, x, y, best.x, best.y);
        ui_paper_stroke(paper, type.rgb, 0.35);
    }
    ui_paper_text(paper, best.box.x + 1, best.box.y + HEIGHT / 2, key->name, type);
}
