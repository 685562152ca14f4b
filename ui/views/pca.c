#include "core/base/sort.h"
#include "ui/app.h"
#include "ui/coloring.h"
#include "ui/views/axes.h"
#include "ui/views/reference.h"

#include <math.h>

enum { MOST_LABELS = 300, MOST_PAIRS = 6, MOST_FLIPPED = 64 };

static void needs(const ui_state *state, ui_requests *requests)
{
    ui_request_components(state, requests);
    ui_request_variable(requests, state, ui_coloring_name(state));
}

static void needs_mds(const ui_state *state, ui_requests *requests)
{
    ui_request(requests, DS_MDS, 0);
    ui_request_variable(requests, state, ui_coloring_name(state));
}

/* The functions that take an analysis serve both DS_PCA and DS_MDS. */
static const char *prefix_of(ds_analysis analysis)
{
    return analysis == DS_MDS ? "MDS" : "PC";
}

static ui_axis describe_axis(ui_scene *scene, const ui_state *state, const ds_pca *pca,
                             ds_analysis analysis, size_t axis)
{
    const char *prefix = prefix_of(analysis);
    double low = 0, high = 0;
    for (size_t row = 0; row < pca->n_samples; row++) {
        const double score = pca->scores[row * pca->n_axes + axis];
        low = score < low ? score : low;
        high = score > high ? score : high;
    }
    if (analysis == DS_PCA)
        ui_reference_extent(scene->scope, axis, &low, &high);
    const double margin = high > low ? 0.04 * (high - low) : 1;
    const double percent = 100 * pca->explained[axis];
    return (ui_axis){.title = isnan(percent)
                                  ? ui_scene_text(scene, "%s%zu", prefix, axis + 1)
                                  : ui_scene_text(scene, "%s%zu (%.*f%%)", prefix, axis + 1,
                                                  percent < 1 ? 2 : 1, percent),
                     .low = low - margin,
                     .high = high + margin,
                     .flipped = axis < MOST_FLIPPED && state->flipped >> axis & 1};
}

typedef struct {
    double x, y, n, least;
    size_t row;
} anchor;

/* Each group is named at the sample nearest to the mean of those in the window, since the mean of
 * a split group lies among strangers. */
static void find_anchors(const ui_scene *scene, const ui_panel *panel, const ui_points *points,
                         const ui_groups *named, anchor *anchors)
{
    const ui_axis across = ui_axis_cropped(panel->x, scene->window.x);
    const ui_axis up = ui_axis_cropped(panel->y, scene->window.y);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t row = 0; row < scene->scope->n_samples; row++) {
            const double x = ui_axis_share(&across, points->x[row * points->stride]);
            const double y = ui_axis_share(&up, points->y[row * points->stride]);
            anchor *own = &anchors[named->levels[row]];
            if (!(x >= 0 && x < 1 && y > 0 && y <= 1) ||
                ui_visibility_of(points->visibility, (size_t)points->levels[row]) != UI_SHOWN)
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

/* Over a scale, names have no colour of their own. */
static void add_labels(ui_scene *scene, ui_panel *panel, const ui_points *points,
                       const ui_groups *named)
{
    anchor *anchors = DS_NEW(&scene->arena, anchor, named->n_keys);
    double *sizes = DS_NEW(&scene->arena, double, named->n_keys);
    uint32_t *largest_first = DS_NEW(&scene->arena, uint32_t, named->n_keys);
    if (scene->arena.failed)
        return;
    find_anchors(scene, panel, points, named, anchors);
    for (size_t level = 0; level < named->n_keys; level++)
        sizes[level] = -anchors[level].n;
    ds_order(largest_first, named->n_keys, sizes);
    for (size_t i = 0; i < ds_min(named->n_keys, MOST_LABELS); i++) {
        const size_t level = largest_first[i], at = anchors[level].row * points->stride;
        ui_key key = named->keys[level];
        if (anchors[level].n == 0 || key.color == UI_MUTED)
            continue;
        key.color = points->graded ? UI_MUTED : key.color;
        ui_panel_add(
            scene, panel,
            (ui_mark){.kind = UI_LABEL, .label = {points->x[at], points->y[at], .key = key}});
    }
}

static void describe_coloring(ui_model *model, const ui_state *state, const ui_points *points,
                              ui_line *line)
{
    const char *name = ui_coloring_name(state);
    const ui_variable asked = ui_variable_named(model, state, name);
    if (asked.absent && state->coloring == UI_BY_VARIABLE)
        ui_line_add(line, UI_WARNING, "Not coloured by %s: %s", name, asked.absent);
    else if (!asked.absent && state->coloring != UI_BY_POPULATION)
        ui_line_add(line, UI_MUTED, "Coloured by %s", asked.title);
    else
        ui_line_add(line, UI_MUTED, ui_has_labels(model) ? "Coloured by population" : "No labels");
    for (size_t i = 2; points->visibility && i > 0; i--) {
        const ui_key *unseen = &points->keys[points->n_keys - i];
        if (unseen->count) {
            ui_line_break(line);
            ui_line_add(line, UI_WARNING, "%s %s", ds_count(unseen->count).text, unseen->name);
        }
    }
}

static void describe_fit(ui_model *model, ui_line *line)
{
    const ds_roles roles = ui_model_roles(model);
    ui_line_break(line);
    if (ui_describe_reference(model->scope, line))
        return;
    if (ui_model_imported(model, DS_PCA, 0)) {
        ui_line_add(line, UI_MUTED, "imported from %s", model->scope->data->imports.pca.name);
        return;
    }
    ui_line_add(line, UI_MUTED, "%s %ssamples fitted", ds_count(roles.n_fitted).text,
                model->scope->is_reference ? "reference " : "");
    if (roles.n_fitted < roles.n_samples)
        ui_line_add(line, UI_MUTED, ", %s not", ds_count(roles.n_samples - roles.n_fitted).text);
}

typedef struct {
    size_t n;
    size_t x[MOST_PAIRS], y[MOST_PAIRS];
} pair_list;

static void add_pair(pair_list *pairs, size_t x, size_t y, size_t n_axes)
{
    if (pairs->n < MOST_PAIRS && x < n_axes && y < n_axes)
        pairs->x[pairs->n] = x, pairs->y[pairs->n++] = y;
}

/* The chosen pair, then either the components after it two by two, or it and the next two in every
 * combination. */
static pair_list choose_pairs(const ui_state *state, const ds_pca *pca)
{
    const size_t x = ui_shown_axis(pca, state->pc_x), y = ui_shown_axis(pca, state->pc_y);
    const size_t next = ds_max(x, y) + 1, four[] = {x, y, next, next + 1};
    pair_list pairs = {0};
    add_pair(&pairs, x, y, pca->n_axes);
    for (size_t i = 0; state->pairs == UI_SUCCESSIVE_PAIRS && i < 3; i++)
        add_pair(&pairs, next + 2 * i, next + 2 * i + 1, pca->n_axes);
    for (size_t i = 0; state->pairs == UI_ALL_PAIRS && i < DS_COUNT(four); i++)
        for (size_t j = ds_max(i + 1, 2); j < DS_COUNT(four); j++)
            add_pair(&pairs, four[i], four[j], pca->n_axes);
    return pairs;
}

/* What only principal components have. Returns whether the cursor's sample has an ellipse. */
static bool annotate(const ui_model *model, const ui_state *state, const ui_points *points,
                     size_t x, size_t y, ui_scene *scene)
{
    ui_panel *panel = scene->panels[scene->n_panels - 1];
    const int32_t row = ui_model_row(model, state->cursor);
    ui_ring_reference(scene, panel, x, y);
    ui_warn_of_axis(model, x, scene);
    ui_warn_of_axis(model, y, scene);
    if (panel->current && ui_model_is_sparse(model) && !ui_model_imported(model, DS_PCA, 0))
        ui_line_add(&panel->heading, UI_WARNING, "from mismatch rates");
    return row != UI_NO_ROW &&
           ui_visibility_of(points->visibility, (size_t)points->levels[row]) == UI_SHOWN &&
           ui_add_ellipse(ui_model_result(model, DS_PCA, 0), (size_t)row, x, y,
                          points->keys[points->levels[row]].color, scene, panel);
}

static void build_scores(ui_model *model, const ui_state *state, ds_analysis analysis,
                         ui_scene *scene)
{
    const ds_result *result = ui_model_result(model, analysis, 0);
    const ui_coloring coloring = ui_point_coloring(model, state);
    const ui_groups *groups = coloring.groups, *pops = ui_populations(model);
    scene->absent = ui_model_absence(model, analysis, 0);
    if (!result || !groups || !pops)
        return;
    const ds_pca pca = ds_pca_of(result);
    const pair_list pairs = choose_pairs(state, &pca);
    ui_points points = {.stride = pca.n_axes,
                        .levels = groups->levels,
                        .n_keys = groups->n_keys,
                        .keys = groups->keys,
                        .graded = coloring.bar.title != NULL};
    ui_apply_visibility(state, scene, &points);
    bool ringed = false;
    for (size_t i = 0; i < pairs.n; i++) {
        ui_panel *panel = ui_scene_add_panel(scene, 1);
        if (!panel)
            return;
        points.x = pca.scores + pairs.x[i];
        points.y = pca.scores + pairs.y[i];
        panel->x = describe_axis(scene, state, &pca, analysis, pairs.x[i]);
        panel->y = describe_axis(scene, state, &pca, analysis, pairs.y[i]);
        panel->current = i == 0;
        panel->caveat = ui_model_caveat(model, analysis, 0);
        ui_panel_add(scene, panel, (ui_mark){.kind = UI_RULE, .rule = {.vertical = true}});
        ui_panel_add(scene, panel, (ui_mark){.kind = UI_RULE, .rule = {.vertical = false}});
        ringed |=
            analysis == DS_PCA && annotate(model, state, &points, pairs.x[i], pairs.y[i], scene);
        ui_panel_add(scene, panel, (ui_mark){.kind = UI_POINTS, .points = points});
        if (analysis == DS_PCA)
            ui_add_reference(scene, panel, pairs.x[i], pairs.y[i]);
        if (pairs.n == 1)
            add_labels(scene, panel, &points, points.graded ? pops : groups);
    }
    if (analysis == DS_MDS || ui_model_imported(model, DS_PCA, 0))
        scene->role = NULL;
    scene->n_keys = groups->n_keys;
    scene->keys = groups->keys;
    scene->bar = coloring.bar;
    scene->key_in_sight =
        scene->cursor == UI_NO_ROW ? state->legend_key : (size_t)groups->levels[scene->cursor];
    describe_coloring(model, state, &points, &scene->caption);
    if (analysis == DS_PCA)
        describe_fit(model, &scene->caption);
    if (ringed) {
        ui_line_break(&scene->caption);
        ui_line_add(&scene->caption, UI_MUTED, "95%% ellipse of ");
        ui_line_name(&scene->caption, UI_MUTED, model->scope->data->samples.ids.at[state->cursor]);
    }
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    build_scores(model, state, DS_PCA, scene);
}

static void build_mds(ui_model *model, const ui_state *state, ui_scene *scene)
{
    build_scores(model, state, DS_MDS, scene);
    ui_line_break(&scene->caption);
    ui_line_add(&scene->caption, UI_MUTED, "allele-sharing distances; nobody is projected");
}

/* Of the view with the focus. */
static ds_analysis analysis_of(const ui_state *state)
{
    return state->view == UI_MDS ? DS_MDS : DS_PCA;
}

static void describe_color(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const ui_variable variable = ui_variable_named(model, state, state->color_variable);
    ui_digits room;
    const char *text = ui_variable_text(&variable, row, &room);
    ui_line_break(line);
    ui_line_add(line, UI_PLAIN, "%s %s", state->color_variable, text ? text : "missing");
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const ds_result *result = ui_model_result(model, analysis_of(state), 0);
    const char *prefix = prefix_of(analysis_of(state));
    if (!result)
        return;
    const ds_pca pca = ds_pca_of(result);
    const size_t x = ui_shown_axis(&pca, state->pc_x), y = ui_shown_axis(&pca, state->pc_y);
    const double *scores = pca.scores + row * pca.n_axes;
    if (state->coloring == UI_BY_VARIABLE)
        describe_color(model, state, row, line);
    ui_line_break(line);
    if (isnan(scores[x]))
        ui_line_add(line, UI_MUTED,
                    ui_model_imported(model, DS_PCA, 0) ? "not in the imported PCA"
                                                        : "too few calls to place");
    else
        ui_line_add(line, UI_PLAIN, "%s%zu %.4f  %s%zu %.4f", prefix, x + 1, scores[x], prefix,
                    y + 1, scores[y]);
    ui_describe_ellipse(result, row, x, y, line);
}

/* Stepping wraps around, and passes over the component that the other axis shows. */
static ds_status set_axis(ui_app *app, const char *argument, size_t *axis, size_t other,
                          ds_task *task)
{
    const ds_result *result = ui_model_result(&app->model, analysis_of(&app->state), 0);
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
    app->state.windows[UI_PCA] = app->state.windows[UI_MDS] = (ui_window){0};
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

/* A component stays flipped on whichever axis shows it. */
static ds_status flip(ui_app *app, const char *argument, ds_task *task)
{
    static const char *const words[] = {"x", "y", NULL};
    ui_state *state = &app->state;
    const int which = ui_choose_word(argument, words, 1, task);
    const size_t axis = which ? state->pc_y : state->pc_x;
    if (which < 0)
        return DS_EUSAGE;
    if (axis >= MOST_FLIPPED)
        return ds_fail(task, DS_EUSAGE, "Only the first %d components flip", MOST_FLIPPED);
    ui_crop *crop = which ? &state->windows[state->view].y : &state->windows[state->view].x;
    *crop = (ui_crop){crop->after, crop->before};
    state->flipped ^= (uint64_t)1 << axis;
    return DS_OK;
}

const char *const ui_pair_words[] = {"one", "successive", "all", NULL};

static ds_status set_pairs(ui_app *app, const char *argument, ds_task *task)
{
    const int pairs = ui_choose_word(argument, ui_pair_words, (int)app->state.pairs, task);
    app->state.pairs = (ui_pairs)pairs;
    return pairs < 0 ? DS_EUSAGE : DS_OK;
}

const char *const ui_point_styles[] = {"auto", "symbols", "braille", "letters", "density", NULL};

static ds_status set_points(ui_app *app, const char *argument, ds_task *task)
{
    const int style = ui_choose_word(argument, ui_point_styles, (int)app->state.points, task);
    if (style < 0)
        return DS_EUSAGE;
    app->state.points = (ui_point_style)style;
    ds_note(task, "Points: %s", ui_point_styles[style]);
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
    &ui_color_command,
    &ui_scree_command,
    &ui_loadings_command,
    &ui_mds_command,
    &ui_isolate_command,
    &ui_hide_command,
    &ui_show_command,
    &ui_legend_command,
    &(const ui_command){.name = "pairs",
                        .help = "One pair of components, successive pairs, or all of four",
                        .hint = "pairs",
                        .keys = {{.key = 'p'}},
                        .words = ui_pair_words,
                        .run = set_pairs},
    &(const ui_command){.name = "flip",
                        .help = "Flip the component across, or the one up",
                        .hint = "flip",
                        .keys = {{'f', "x", false}, {'F', "y", false}},
                        .run = flip},
    &(const ui_command){.name = "points",
                        .help = "Draw points as symbols, braille dots, letters or density",
                        .hint = "points",
                        .keys = {{.key = 'g'}},
                        .run = set_points},
    &ui_outliers_command,
    &ui_k_command,
    &ui_cut_command,
    NULL,
};

const ui_view ui_pca_view = {
    .name = "pca",
    .title = "PCA",
    .key = '1',
    .guide =
        "Each point is a sample, and samples that lie close are genetically alike along these "
        "two components. An axis gives its share of all the variance; a few percent is usual.\n\n"
        "A cell takes the colour of most of its samples, and is half filled (or a star) where "
        "groups mix. Hollow points (or small letters) were projected onto axes fitted without "
        "them: the cursor says why, and draws where the sample would lie, 19 times in 20, if it "
        "were "
        "fully called.\n\n"
        "Groups that overlap here may part on later components. A group between two others "
        "may be admixed, or just less drifted, and large groups pull the axes their way.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};

const ui_view ui_mds_view = {
    .name = "mds",
    .title = "MDS",
    .key = '1',
    .under = &ui_pca_view,
    .guide = "Classical scaling places the samples so that the distances between points are as "
             "near as can be to their allele-sharing distances.\n\n"
             "It uses no allele frequencies and projects nobody, so relatives and poorly called "
             "samples shape its axes. Where it agrees with the PCA, the picture depends on neither "
             "method.",
    .commands = commands,
    .write = ds_write_mds,
    .needs = needs_mds,
    .build = build_mds,
    .describe = describe,
};
