#include "core/findings/axes.h"
#include "core/geno/genome.h"
#include "core/report/tables.h"
#include "ui/app.h"
#include "ui/views/axes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { FEWEST_SHOWN = 20 };

/* One component's loadings in genome order. Markers are evenly spaced, so that scaffolds and
 * unknown positions need no special case. */
typedef struct {
    size_t n, n_chroms;
    const uint32_t *markers;
    double *x, *y, top;
    ui_color *colors;
    ui_tick *chroms;
    ds_region region;
} track;

/* A long name keeps its end, where scaffolds differ. */
static ui_tick name_tick(const char *name, double place)
{
    ui_tick tick = {.value = place};
    name += strncmp(name, "chr", 3) == 0 && name[3] ? 3 : 0;
    const size_t length = strlen(name), room = sizeof tick.text - 1;
    if (length <= room)
        memcpy(tick.text, name, length);
    else
        snprintf(tick.text, sizeof tick.text, "..%.13s", name + length - (room - 2));
    return tick;
}

static void shade_chromosomes(track *self, const ds_markers *markers)
{
    for (size_t first = 0, end = 0; first < self->n; first = end) {
        const int32_t chrom = markers->at[self->markers[first]].chrom;
        for (; end < self->n && markers->at[self->markers[end]].chrom == chrom; end++)
            self->colors[end] = end >= self->region.first && end < self->region.end ? UI_WARNING
                                : self->n_chroms % 2                                ? UI_MUTED
                                                                                    : UI_ACCENT;
        self->chroms[self->n_chroms++] =
            name_tick(markers->chroms.at[chrom], (double)(first + end) / 2);
    }
}

/* NULL without loadings or memory. */
static const track *track_of(ui_model *model, const ui_state *state)
{
    const ds_result *result = ui_model_result(model, DS_PCA, 0);
    if (!result || ds_pca_model_of(result).n_markers == 0)
        return NULL;
    const ds_pca pca = ds_pca_of(result);
    const ds_pca_model fit = ds_pca_model_of(result);
    const ds_markers *markers = &model->scope->data->markers;
    const size_t axis = ui_shown_axis(&pca, state->pc_x), n = fit.n_markers;
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_LOADINGS, (ui_cache_key){{model->stamps[DS_PCA][0], axis}});
    if (cache->value)
        return cache->value;
    ds_arena *arena = &cache->arena;
    const ds_view used = {.n_markers = n, .markers = fit.markers};
    const track made = {.n = n,
                        .markers = ds_view_in_genome_order(&used, markers, arena).markers,
                        .x = DS_NEW(arena, double, n),
                        .y = DS_NEW(arena, double, n),
                        .colors = DS_NEW(arena, ui_color, n),
                        .chroms = DS_NEW(arena, ui_tick, markers->chroms.n),
                        .region = ds_driving_region(result, axis, markers, arena)};
    float *by_marker = DS_NEW(arena, float, markers->n);
    track *self = DS_NEW(arena, track, 1);
    if (arena->failed)
        return NULL;
    *self = made;
    for (size_t j = 0; j < n; j++)
        by_marker[fit.markers[j]] = fabsf(fit.axes.loadings[j * fit.axes.n_axes + axis]);
    for (size_t j = 0; j < n; j++) {
        self->x[j] = (double)j + 0.5;
        self->y[j] = by_marker[self->markers[j]] * sqrt((double)n);
        self->top = fmax(self->top, self->y[j]);
    }
    shade_chromosomes(self, markers);
    return ui_cache_keep(cache, self);
}

static size_t largest_in(const track *self, ui_positions shown)
{
    size_t best = shown.first;
    for (size_t j = shown.first; j < shown.end; j++)
        best = self->y[j] > self->y[best] ? j : best;
    return best;
}

static void add_place(const ds_markers *markers, uint32_t marker, ui_line *line)
{
    ui_line_name(line, UI_MUTED, markers->chroms.at[markers->at[marker].chrom]);
    if (markers->at[marker].position > 0)
        ui_line_add(line, UI_MUTED, ":%s", ds_count((uint64_t)markers->at[marker].position).text);
}

static void describe_track(const track *self, const ds_markers *markers, ui_scene *scene)
{
    const ui_positions shown = ui_crop_positions(scene->window.x, self->n);
    const uint32_t largest = self->markers[largest_in(self, shown)];
    ui_line *line = &scene->caption, *heading = &scene->panels[0]->heading;
    ui_line_add(line, UI_MUTED, "%s markers", ds_count(shown.end - shown.first).text);
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "largest: ");
    if (strcmp(ds_strings_at(&markers->ids, largest), ".") != 0) {
        ui_line_name(line, UI_PLAIN, ds_strings_at(&markers->ids, largest));
        ui_line_add(line, UI_MUTED, " at ");
    }
    add_place(markers, largest, line);
    if (shown.end - shown.first == self->n)
        return;
    add_place(markers, self->markers[shown.first], heading);
    ui_line_add(heading, UI_MUTED, " to ");
    add_place(markers, self->markers[shown.end - 1], heading);
}

static const char *absence(const ui_model *model)
{
    if (model->answers[DS_PCA][0].state != DS_DONE)
        return ui_model_absence(model, DS_PCA, 0);
    if (model->scope->data->imports.saved)
        return "These samples are placed on a saved reference: open its data for the loadings.";
    return ui_model_imported(model, DS_PCA, 0) ? "Imported components have no loadings."
           : ui_model_is_sparse(model) ? "These data are sparse, so their axes come from mismatch "
                                         "rates and have no loadings."
                                       : "There is no memory for the loadings.";
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const track *self = track_of(model, state);
    scene->absent = absence(model);
    ui_panel *panel = self ? ui_scene_add_panel(scene, 1) : NULL;
    if (!panel)
        return;
    const ds_pca pca = ds_pca_of(ui_model_result(model, DS_PCA, 0));
    const size_t axis = ui_shown_axis(&pca, state->pc_x);
    scene->window.y = (ui_crop){0};
    scene->flatness = 2.4;
    panel->x = (ui_axis){"", 0, (double)self->n, .n_names = self->n_chroms, .names = self->chroms};
    panel->x.title = state->for_paper ? "Markers in order, by chromosome" : "";
    panel->y = (ui_axis){.title = ui_scene_text(scene, "|Loading| on PC%zu", axis + 1),
                         .high = fmax(1.04 * self->top, 1)};
    ui_panel_add(scene, panel,
                 (ui_mark){.kind = UI_SERIES,
                           .series = {UI_DOTS, self->n, self->x, self->y, .colors = self->colors}});
    describe_track(self, &model->scope->data->markers, scene);
    ui_warn_of_axis(model, axis, scene);
}

static ds_status zoom(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"in", "out", "all", NULL};
    const int way = ui_choose_word(argument, words, 2, task);
    const track *self = app->model.scope ? track_of(&app->model, &app->state) : NULL;
    if (way < 0)
        return DS_EUSAGE;
    if (!self)
        return ds_fail(task, DS_EUSAGE, "There are no loadings to zoom in on");
    ui_crop *crop = &app->state.windows[UI_LOADINGS].x;
    const double n = (double)self->n;
    const double centre = way == 0
                              ? self->x[largest_in(self, ui_crop_positions(*crop, self->n))] / n
                              : crop->before + ui_crop_span(*crop) / 2;
    ui_crop_zoom(crop, way == 0 ? 0.5 : way == 1 ? 2 : INFINITY, centre, FEWEST_SHOWN / n);
    return DS_OK;
}

static const ui_command zoom_command = {
    .name = "zoom",
    .help = "Zoom in at the largest loading, out, or out to everything",
    .hint = "zoom",
    .keys = {{'+', "in", false}, {'=', "in", true}, {'-', "out", false}, {'z', "all", true}},
    .run = zoom,
};

const ui_view ui_loadings_view = {
    .name = "loadings",
    .title = "Loadings",
    .key = '1',
    .under = &ui_pca_view,
    .guide = "Each dot is a marker, in the order of the genome, and its height is how much it "
             "counts on this component. The mean square is 1. Chromosomes alternate in shade.\n\n"
             "Ancestry is spread over the whole genome. A single tower means that the component "
             "shows one region instead, such as an inversion or the MHC. A region that carries a "
             "fifth of a significant component is marked.",
    .commands = (const ui_command *const[]){&ui_component_command, &zoom_command,
                                            &ui_loadings_command, &ui_pan_along_command,
                                            &ui_scree_command, &ui_mds_command, NULL},
    .needs = ui_request_components,
    .build = build,
    .write = ds_write_loadings,
};
