#include "ui/plot/scene.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

ui_positions ui_crop_positions(ui_crop crop, size_t n_samples)
{
    const double n = (double)n_samples;
    const size_t count = (size_t)ds_clamp(round(ui_crop_span(crop) * n), 1, n);
    const size_t first = (size_t)ds_clamp(round(crop.before * n), 0, n - (double)count);
    return (ui_positions){first, first + count};
}

ui_axis ui_axis_cropped(ui_axis axis, ui_crop crop)
{
    const double span = axis.high - axis.low;
    axis.low += (axis.flipped ? crop.after : crop.before) * span;
    axis.high -= (axis.flipped ? crop.before : crop.after) * span;
    return axis;
}

double ui_axis_share(const ui_axis *axis, double value)
{
    if (axis->logarithmic)
        return log(fmax(value, axis->low) / axis->low) / log(axis->high / axis->low);
    return (axis->flipped ? axis->high - value : value - axis->low) / (axis->high - axis->low);
}

double ui_round_number(double x)
{
    const double power = pow(10, floor(log10(x))), leading = x / power * (1 - 1e-9);
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static ui_tick tick_at(double value, double step)
{
    ui_tick tick = {.value = value};
    const int decimals = value == 0 ? 0 : (int)ds_clamp(ceil(-log10(step) - 1e-9), 0, 9);
    snprintf(tick.text, sizeof tick.text, "%.*f", decimals, value == 0 ? 0 : value);
    return tick;
}

size_t ui_axis_ticks(const ui_axis *axis, int wanted, ui_tick ticks[UI_MAX_TICKS])
{
    size_t n = 0;
    if (!(axis->high > axis->low) || wanted < 1)
        return 0;
    if (axis->logarithmic && axis->high > 5 * axis->low) {
        const double stride = 3 * log10(axis->high / axis->low) > wanted + 1 ? 10 : 1.5;
        double value = stride == 10 ? pow(10, ceil(log10(axis->low))) : ui_round_number(axis->low);
        while (value <= axis->high && n < UI_MAX_TICKS) {
            ticks[n++] = tick_at(value, value);
            value = ui_round_number(value * stride);
        }
        return n;
    }
    const double step = ui_round_number((axis->high - axis->low) / wanted);
    const double first = ceil(axis->low / step);
    for (; n < UI_MAX_TICKS && (first + (double)n) * step <= axis->high; n++)
        ticks[n] = tick_at((first + (double)n) * step, step);
    return n;
}

size_t ui_axis_names(const ui_axis *axis, double letters, ui_tick ticks[UI_MAX_TICKS])
{
    size_t n = 0;
    double free_from = 0;
    for (size_t i = 0; i < axis->n_names && n < UI_MAX_TICKS; i++) {
        const double at = ui_axis_share(axis, axis->names[i].value) * letters;
        const double half = (double)strlen(axis->names[i].text) / 2;
        if (at - half < free_from || at + half > letters)
            continue;
        ticks[n++] = axis->names[i];
        free_from = at + half + 1.5;
        if (axis->n_names > UI_MAX_TICKS)
            free_from = fmax(free_from, at + letters / UI_MAX_TICKS);
    }
    return n;
}

const char *ui_table_text(const ui_table_column *column, size_t row, ui_digits *room)
{
    if (column->texts)
        return column->texts[row];
    if (column->levels) {
        const ui_key *key = &column->keys[column->levels[row]];
        return key->color == UI_MUTED ? NULL : key->name;
    }
    if (!column->numbers || isnan(column->numbers[row]))
        return NULL;
    snprintf(room->text, sizeof room->text, "%.*f", column->decimals, column->numbers[row]);
    return room->text;
}

/* The tiling with the largest tiles, counting only what of each is about as wide as it is tall. */
size_t ui_scene_tiles_across(const ui_scene *scene, double aspect)
{
    size_t best = 1;
    double largest = 0;
    for (size_t across = 1; across <= scene->n_panels; across++) {
        const double side =
            fmin(aspect / (double)across, 1.1 / (double)ds_ceil_div(scene->n_panels, across));
        if (side > largest)
            largest = side, best = across;
    }
    return best;
}

bool ui_panel_has(const ui_panel *panel, ui_mark_kind kind)
{
    const ui_mark *mark = panel->marks;
    while (mark && mark->kind != kind)
        mark = mark->next;
    return mark != NULL;
}

ui_panel *ui_scene_add_panel(ui_scene *scene, double weight)
{
    ui_panel *panel = scene->n_panels < UI_MAX_PANELS ? DS_NEW(&scene->arena, ui_panel, 1) : NULL;
    if (panel) {
        panel->weight = weight;
        scene->panels[scene->n_panels++] = panel;
    }
    return panel;
}

void ui_panel_add(ui_scene *scene, ui_panel *panel, ui_mark mark)
{
    ui_mark **end = &panel->marks;
    while (*end)
        end = &(*end)->next;
    *end = DS_NEW(&scene->arena, ui_mark, 1);
    if (*end)
        **end = mark;
}

void ui_scene_warn(ui_scene *scene, const char *sentence)
{
    for (size_t i = 0; i < scene->n_warnings; i++)
        if (scene->warnings[i] == sentence)
            return;
    if (sentence && scene->n_warnings < UI_MAX_WARNINGS)
        scene->warnings[scene->n_warnings++] = sentence;
}

const char *ui_scene_text(ui_scene *scene, const char *format, ...)
{
    enum { SIZE = 128 };
    char *text = DS_NEW(&scene->arena, char, SIZE);
    if (!text)
        return "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, SIZE, format, arguments);
    va_end(arguments);
    return text;
}

void ui_scene_free(ui_scene *scene)
{
    ds_arena_free(&scene->arena);
}
