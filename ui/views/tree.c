#include "ui/app.h"
#include "ui/coloring.h"

#include <math.h>

static void needs(const ui_state *state, ui_requests *requests)
{
    (void)state;
    ui_request(requests, DS_TREE, 0);
}

/* Covers the merges that part samples in the window. Ward's heights span orders of magnitude, so
 * the axis is logarithmic, and it stops short of the near-zero heights of duplicates. */
static ui_axis height_axis(const ds_tree *tree, ui_positions shown)
{
    const size_t n = tree->n_samples, n_inside = shown.end - shown.first - 1;
    double low = 0, high = 0;
    for (size_t i = 0, seen = 0; i + 1 < n; i++) {
        const size_t parting = tree->first[tree->children[2 * i + 1]];
        if (parting <= shown.first || parting >= shown.end)
            continue;
        if (seen++ <= n_inside / 10 || low == 0)
            low = tree->height[i];
        high = tree->height[i];
    }
    if (!(low > 0))
        low = high = 1;
    const double margin = fmax(pow(high / low, 0.06), 1.01);
    return (ui_axis){.title = "Ward height",
                     .low = low / margin,
                     .high = high * sqrt(margin),
                     .logarithmic = true};
}

/* Midway, on the axis, between the last merge that stands and the first that is undone. */
static double cut_height(const ds_tree *tree, size_t n_clusters)
{
    const size_t n_joined = tree->n_samples - n_clusters;
    if (n_joined == 0)
        return 0;
    const double below = tree->height[n_joined - 1];
    return n_clusters == 1 ? below : sqrt(below * tree->height[n_joined]);
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const ui_sample_axis *axis = ui_tree_axis(model, state->n_clusters);
    ui_panel *panel = axis ? ui_scene_add_panel(scene, 1) : NULL;
    scene->absent = ui_model_absence(model, DS_TREE, 0);
    if (!panel)
        return;
    const ds_tree tree = ds_tree_of(ui_model_result(model, DS_TREE, 0));
    const double cut = cut_height(&tree, axis->n_groups);
    scene->samples = *axis;
    panel->y = height_axis(&tree, ui_crop_positions(scene->window.x, tree.n_samples));
    panel->caveat = ui_model_caveat(model, DS_TREE, 0);
    ui_line_strong(&panel->heading, UI_WARNING, "%zu cluster%s", axis->n_groups,
                   axis->n_groups == 1 ? "" : "s");
    ui_line_add(&panel->heading, UI_MUTED, " at height %.3g", cut);
    ui_panel_add(scene, panel, (ui_mark){.kind = UI_TREE, .dendrogram = {tree, cut}});
    if (ui_add_population_panel(model, scene, 0.1)) {
        scene->n_keys = ui_populations(model)->n_keys;
        scene->keys = ui_populations(model)->keys;
    }
    ui_line_add(&scene->caption, UI_MUTED, "Ward's method on allele-sharing distance");
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    const ui_sample_axis *axis = ui_tree_axis(model, state->n_clusters);
    if (!axis)
        return;
    const size_t position = ds_tree_of(ui_model_result(model, DS_TREE, 0)).first[row];
    const ui_group *group = axis->groups;
    while (position >= group->first + group->key.count)
        group++;
    ui_line_break(line);
    ui_line_name(line, group->key.color, group->key.name);
    ui_line_add(line, UI_MUTED, " has %s%s", ds_count(group->key.count).text,
                group->n_shares ? ":" : "");
    for (size_t i = 0; i < group->n_shares; i++) {
        ui_line_add(line, UI_PLAIN, " %s ", ds_count(group->shares[i].count).text);
        ui_line_name(line, group->shares[i].color, group->shares[i].name);
    }
}

static ds_status set_cut(ui_app *app, const char *argument, ds_task *task)
{
    return ui_cut_command.run(app, argument, task);
}

static ds_status color_pca(ui_app *app, const char *argument, ds_task *task)
{
    (void)argument, (void)task;
    app->state.coloring = UI_BY_TREE;
    app->state.view = UI_PCA;
    return DS_OK;
}

static const ui_command *const commands[] = {
    &ui_move_along_command,
    &(const ui_command){.name = "cut",
                        .help = "Move the cut up to fewer clusters, or down to more",
                        .hint = "cut",
                        .keys = {{UI_KEY_UP, "previous", false},
                                 {UI_KEY_DOWN, "next", false},
                                 {'<', "previous", true},
                                 {'>', "next", true},
                                 {'k', "previous", true},
                                 {'j', "next", true}},
                        .run = set_cut},
    &(const ui_command){.name = "color-pca",
                        .help = "Show these clusters on the PCA",
                        .hint = "colour the PCA",
                        .keys = {{.key = 'c'}},
                        .run = color_pca},
    &ui_zoom_command,
    &ui_isolate_along_command,
    &ui_sample_command,
    &ui_pan_along_command,
    NULL,
};

const ui_view ui_tree_view = {
    .name = "tree",
    .title = "Tree",
    .key = '3',
    .guide = "Samples are joined step by step into ever larger clusters, and the height of a join "
             "is how much it adds to the spread within them. The scale is logarithmic. A branch "
             "too narrow to draw is one stem: zoom in to open it.\n\n"
             "The dashed line cuts the tree into clusters. Below each are its populations, by "
             "column and in all. A cut through long stems is a natural one.\n\n"
             "This is a clustering, not a history. It finds clusters even along a smooth cline, "
             "and puts an admixed group on one side or the other.",
    .commands = commands,
    .needs = needs,
    .build = build,
    .describe = describe,
};
