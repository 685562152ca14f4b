#include "core/pca/pca.h"
#include "core/base/sort.h"
#include "ui/app.h"

#include <math.h>

enum { MOST_LABELS = 60 };

static void needs(const ui_state *state, ui_requests *requests)
{
    ui_request(requests, DS_PCA, 0);
    ui_request_grouping(requests, state, state->coloring);
}

/* With a single component, both axes show it. */
static size_t shown_axis(const ds_pca *pca, size_t axis)
{
    return ds_min(axis, pca->n_axes - 1);
}

static ui_axis describe_axis(ui_scene *scene, const ds_pca *pca, size_t axis)
{
    double low = 0, high = 0;
    for (size_t row = 0; row < pca->n_samples; row++) {
        const double score = pca->scores[row * pca->n_axes + axis];
        low = score < low ? score : low;
        high = score > high ? score : high;
    }
    const double margin = high > low ? 0.04 * (high - low) : 1;
    const double percent = 100 * pca->explained[axis];
    return (ui_axis){.title = isnan(percent) ? ui_scene_text(scene, "PC%zu", axis + 1)
                                             : ui_scene_text(scene, "PC%zu (%.*f%%)", axis + 1,
                                                             percent < 1 ? 2 : 1, percent),
                     .low = low - margin,
                     .high = high + margin};
}

typedef struct {
    double x, y, n, least;
    size_t row;
} anchor;

/* Each group is named at the sample nearest to the mean of those in the window, since the mean of
 * a split group lies among strangers. */
static void find_anchors(const ui_scene *scene, const ui_panel *panel, const ui_points *points,
                         anchor *anchors)
{
    const ui_axis across = ui_axis_cropped(panel->x, scene->window.x);
    const ui_axis up = ui_axis_cropped(panel->y, scene->window.y);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = 0; row < scene->scope->n_samples; row++) {
            const double x = ui_axis_share(&across, points->x[row * points->stride]);
            const double y = ui_axis_share(&up, points->y[row * points->stride]);
            anchor *own = &anchors[points->levels[row]];
            if (!(x >= 0 && x < 1 && y > 0 && y <= 1))
                continue;
            if (pass == 0) {
                *own = (anchor){own->x + x, own->y + y, own->n + 1, INFINITY, row};
                continue;
            }
            const double dx = x - own->x / own->n, dy = y - own->y / own->n;
            if (dx * dx + dy * dy < own->least)
                own->least = dx * dx + dy * dy, own->row = row;
        }
    }
}

static void add_labels(ui_scene *scene, ui_panel *panel, const ui_points *points)
{
    anchor *anchors = DS_NEW(&scene->arena, anchor, points->n_keys);
    double *sizes = DS_NEW(&scene->arena, double, points->n_keys);
    uint32_t *largest_first = DS_NEW(&scene->arena, uint32_t, points->n_keys);
    if (scene->arena.failed)
        return;
    find_anchors(scene, panel, points, anchors);
    for (size_t level = 0; level < points->n_keys; level++)
        sizes[level] = -anchors[level].n;
    ds_order(largest_first, points->n_keys, sizes);
    for (size_t i = 0; i < ds_min(points->n_keys, MOST_LABELS); i++) {
        const size_t level = largest_first[i], at = anchors[level].row * points->stride;
        if (anchors[level].n > 0 && points->keys[level].color != UI_MUTED)
            ui_panel_add(scene, panel,
                         (ui_mark){.kind = UI_LABEL,
                                   .label = {points->x[at], points->y[at], points->keys[level]}});
    }
}

static void add_caption(ui_model *model, const ui_state *state, ui_grouping coloring, ui_line *line)
{
    const ds_roles roles = ui_model_roles(model);
    if (coloring == UI_BY_POPULATION)
        ui_line_add(line, UI_MUTED, ui_has_labels(model) ? "Coloured by population" : "No labels");
    else if (coloring == UI_BY_ANCESTRY)
        ui_line_add(line, UI_MUTED, "Coloured by largest ancestry at K=%zu", state->k);
    else
        ui_line_add(line, UI_MUTED, "Coloured by cluster of the tree");
    ui_line_break(line);
    if (ui_model_imported(model, DS_PCA, 0)) {
        ui_line_add(line, UI_MUTED, "imported from %s", model->scope->data->imports.pca.name);
        return;
    }
    ui_line_add(line, UI_MUTED, "%s samples fitted", ds_count(roles.n_fitted).text);
    if (roles.n_fitted < roles.n_samples)
        ui_line_add(line, UI_MUTED, ", %s not", ds_count(roles.n_samples - roles.n_fitted).text);
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const ds_result *result = ui_model_result(model, DS_PCA, 0);
    const ui_groups *asked = ui_groups_by(model, state, state->coloring);
    const ui_groups *groups = asked ? asked : ui_populations(model);
    ui_panel *panel = result && groups ? ui_scene_add_panel(scene, 1) : NULL;
    scene->absent = ui_model_absence(model, DS_PCA, 0);
    if (!panel)
        return;
    const ds_pca pca = ds_pca_of(result);
    const size_t x = shown_axis(&pca, state->pc_x), y = shown_axis(&pca, state->pc_y);
    const ui_points points = {.x = pca.scores + x,
                              .y = pca.scores + y,
                              .stride = pca.n_axes,
                              .levels = groups->levels,
                              .n_keys = groups->n_keys,
                              .keys = groups->keys};
    panel->x = describe_axis(scene, &pca, x);
    panel->y = describe_axis(scene, &pca, y);
    if (ui_model_imported(model, DS_PCA, 0))
        scene->role = NULL;
    panel->caveat = ui_model_caveat(model, DS_PCA, 0);
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_RULE, .rule = {.vertical = true}});
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_RULE, .rule = {.vertical = false}});
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_POINTS, .points = points});
    add_labels(scene, panel, &points);
    scene->n_keys = groups->n_keys;
    scene->keys = groups->keys;
    add_caption(model, state, asked ? state->coloring : UI_BY_POPULATION, &scene->caption);
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const ds_result *result = ui_model_result(model, DS_PCA, 0);
    if (!result)
        return;
    const ds_pca pca = ds_pca_of(result);
    const size_t x = shown_axis(&pca, state->pc_x), y = shown_axis(&pca, state->pc_y);
    const double *scores = pca.scores + row * pca.n_axes;
    ui_line_break(line);
    if (isnan(scores[x]))
        ui_line_add(line, UI_MUTED,
                    ui_model_imported(model, DS_PCA, 0) ? "not in the imported PCA"
                                                        : "too few calls to place");
    else
        ui_line_add(line, UI_PLAIN, "PC%zu %.4f  PC%zu %.4f", x + 1, scores[x], y + 1, scores[y]);
}

/* Stepping wraps around, and passes over the component that the other axis shows. */
static ds_status set_axis(ui_app *app, const char *argument, size_t *axis, size_t other,
                          ds_task *task)
{
    const ds_result *result = ui_model_result(&app->model, DS_PCA, 0);
    if (!result)
        return ds_fail(task, DS_EUSAGE, "There are no components yet");
    const size_t n = ds_pca_of(result).n_axes;
    const int step = ui_step_of(argument);
    size_t number = *axis + 1;
    if (step == 0)
        DS_TRY(ui_choose_number(argument, "The component", 1, n, &number, task));
    *axis = number - 1;
    for (int tries = 0; step && (tries == 0 || (tries == 1 && *axis == other)); tries++)
        *axis = (*axis + (step > 0 ? 1 : n - 1)) % n;
    app->state.windows[UI_PCA] = (ui_window){0};
    return DS_OK;
}

static ds_status set_x(ui_app *app, const char *argument, ds_task *task)
{
    return set_axis(app, argument, &app->state.pc_x, app->state.pc_y, task);
}

static ds_status set_y(ui_app *app, const char *argument, ds_task *task)
{
    return set_axis(app, argument, &app->state.pc_y, app->state.pc_x, task);
}

static ds_status set_coloring(ui_app *app, const char *argument, ds_task *task)
{
    const int coloring =
        ui_choose_word(argument, ui_grouping_names, (int)app->state.coloring, task);
    app->state.coloring = (ui_grouping)coloring;
    return coloring < 0 ? DS_EUSAGE : DS_OK;
}

static ds_status set_points(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"auto", "symbols", "braille", "letters", NULL};
    const int style = ui_choose_word(argument, words, (int)app->state.points, task);
    if (style < 0)
        return DS_EUSAGE;
    app->state.points = (ui_point_style)style;
    ds_note(task, "Points: %s", words[style]);
    return DS_OK;
}

static const ui_command *const commands[] = {
    &ui_move_command,
    &ui_sample_command,
    &ui_zoom_command,
    &ui_pan_command,
    &(const ui_command){.name = "x-axis",
                        .help = "The next or previous component across",
                        .hint = "PC across",
                        .keys = {{'x', "next", false}, {'X', "previous", true}},
                        .run = set_x},
    &(const ui_command){.name = "y-axis",
                        .help = "The next or previous component up",
                        .hint = "PC up",
                        .keys = {{'y', "next", false}, {'Y', "previous", true}},
                        .run = set_y},
    &(const ui_command){.name = "color",
                        .help = "Colour by population, ancestry or cluster of the tree",
                        .hint = "colour",
                        .keys = {{.key = 'c'}},
                        .run = set_coloring},
    &(const ui_command){.name = "points",
                        .help = "Draw points as symbols, braille dots or letters",
                        .hint = "points",
                        .keys = {{.key = 'g'}},
                        .run = set_points},
    &ui_k_command,
    &ui_cut_command,
    NULL,
};

const ui_view ui_pca_view = {
    .name = "pca",
    .title = "PCA",
    .guide =
        "Each point is a sample, and samples that lie close are genetically alike along these "
        "two components. An axis gives its share of all the variance; a few percent is usual.\n\n"
        "A cell takes the colour of most of its samples, and is half filled (or a star) where "
        "groups mix. Hollow points (or small letters) were projected onto axes fitted without "
        "them: the cursor says why.\n\n"
        "Groups that overlap here may part on later components. A group between two others "
        "may be admixed, or just less drifted, and large groups pull the axes their way.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};
