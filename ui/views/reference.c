#include "ui/views/reference.h"

#include "core/geno/saved_axes.h"
#include "ui/views/axes.h"

#include <math.h>

enum { MOST_NAMED = 300, MOST_RINGED = 30 };
/* Standard deviations: the reach of an ellipse that holds 95% of a population. */
static const double REACH = 2.45;

void ui_reference_extent(const ds_scope *scope, size_t axis, double *low, double *high)
{
    const ds_saved_axes *saved = scope->data->imports.saved;
    for (size_t p = 0; saved && p < saved->n_pops; p++) {
        const ds_saved_population *pop = &saved->pops[p];
        const double reach = REACH * sqrt(fmax(pop->covariance[ds_axis_pair(axis, axis)], 0));
        *low = fmin(*low, pop->centre[axis] - reach);
        *high = fmax(*high, pop->centre[axis] + reach);
    }
}

void ui_ring_reference(ui_scene *scene, ui_panel *panel, size_t x, size_t y)
{
    const ds_saved_axes *saved = scene->scope->data->imports.saved;
    for (size_t p = 0; saved && saved->n_pops <= MOST_RINGED && p < saved->n_pops; p++) {
        const ds_saved_population *pop = &saved->pops[p];
        const double covariance[] = {pop->covariance[ds_axis_pair(x, x)],
                                     pop->covariance[ds_axis_pair(ds_max(x, y), ds_min(x, y))],
                                     pop->covariance[ds_axis_pair(y, y)]};
        ui_add_ring(pop->centre[x], pop->centre[y], covariance, UI_FAINT, scene, panel);
    }
}

void ui_add_reference(ui_scene *scene, ui_panel *panel, size_t x, size_t y)
{
    const ds_saved_axes *saved = scene->scope->data->imports.saved;
    for (size_t p = 0; saved && p < ds_min(saved->n_pops, MOST_NAMED); p++) {
        const ds_saved_population *pop = &saved->pops[p];
        const ui_label label = {
            pop->centre[x], pop->centre[y], {pop->name, UI_PLAIN, pop->n_samples}, .crossed = true};
        ui_panel_add(scene, panel, (ui_mark){.kind = UI_LABEL, .label = label});
    }
}

void ui_name_ancestries(const ds_scope *scope, size_t k, ui_line *line)
{
    const ds_saved_axes *saved = scope->data->imports.saved;
    if (!saved || saved->n_pops == 0 || !ds_shape_has_k(saved->shape, k))
        return;
    ui_line_add(line, UI_MUTED, "most in");
    for (size_t c = 0; c < k; c++) {
        const size_t column = ds_ancestries_below(saved->shape, k) + c;
        const ds_saved_population *most = saved->pops;
        for (size_t p = 1; p < saved->n_pops; p++)
            most =
                saved->pops[p].ancestry[column] > most->ancestry[column] ? &saved->pops[p] : most;
        ui_line_add(line, UI_PLAIN, "  ");
        ui_line_swatch(line, ui_color_of(UI_ANCESTRY, c));
        ui_line_add(line, UI_PLAIN, " ");
        ui_line_name(line, UI_PLAIN, most->name);
    }
}

bool ui_describe_reference(const ds_scope *scope, ui_line *line)
{
    const ds_saved_axes *saved = scope->data->imports.saved;
    if (saved)
        ui_line_add(line, UI_MUTED, "placed on %s by %s of its %s SNPs", saved->name,
                    ds_count(saved->n_markers).text, ds_count(saved->n_in_file).text);
    return saved != NULL;
}
