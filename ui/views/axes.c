#include "ui/views/axes.h"

#include "core/findings/findings.h"
#include "ui/app.h"

#include <math.h>

/* The 95% point of chi-squared with two degrees of freedom. */
static const double CHI_SQUARED = 5.991464547;
enum { ELLIPSE_POINTS = 97 };

void ui_request_components(const ui_state *state, ui_requests *requests)
{
    (void)state;
    ui_request(requests, DS_PCA, 0);
    ui_request(requests, DS_FINDINGS, 0);
}

void ui_warn_of_axis(const ui_model *model, size_t axis, ui_scene *scene)
{
    const ds_result *findings = ui_model_result(model, DS_FINDINGS, 0);
    for (size_t i = 0; findings && i < ds_findings_count(findings); i++)
        if (ds_finding_at(findings, i).axis == axis + 1)
            ui_scene_warn(scene, ds_finding_at(findings, i).message);
}

bool ui_add_ring(double x, double y, const double covariance[3], ui_color color, ui_scene *scene,
                 ui_panel *panel)
{
    double *across = DS_NEW(&scene->arena, double, ELLIPSE_POINTS);
    double *up = DS_NEW(&scene->arena, double, ELLIPSE_POINTS);
    if (scene->arena.failed || !(covariance[0] > 0))
        return false;
    /* The covariance's Cholesky factor takes a circle to the ellipse. */
    const double wide = sqrt(covariance[0]), lean = covariance[1] / wide;
    const double tall = sqrt(fmax(covariance[2] - lean * lean, 0)), radius = sqrt(CHI_SQUARED);
    for (size_t i = 0; i < ELLIPSE_POINTS; i++) {
        const double angle = 2 * M_PI * (double)i / (ELLIPSE_POINTS - 1);
        across[i] = x + radius * wide * cos(angle);
        up[i] = y + radius * (lean * cos(angle) + tall * sin(angle));
    }
    ui_panel_add(scene, panel,
                 (ui_mark){.kind = UI_SERIES,
                           .series = {UI_CURVE, ELLIPSE_POINTS, across, up, .color = color}});
    return true;
}

bool ui_add_ellipse(const ds_result *result, size_t row, size_t x, size_t y, ui_color color,
                    ui_scene *scene, ui_panel *panel)
{
    double covariance[3];
    const ds_pca pca = ds_pca_of(result);
    const double *scores = pca.scores + row * pca.n_axes;
    return ds_pca_uncertainty(result, row, x, y, covariance) &&
           ui_add_ring(scores[x], scores[y], covariance, color, scene, panel);
}

void ui_describe_ellipse(const ds_result *result, size_t row, size_t x, size_t y, ui_line *line)
{
    double covariance[3];
    if (!ds_pca_uncertainty(result, row, x, y, covariance))
        return;
    ui_line_break(line);
    ui_line_add(line, UI_MUTED, "95%% ellipse %.2g by %.2g", 2 * sqrt(CHI_SQUARED * covariance[0]),
                2 * sqrt(CHI_SQUARED * covariance[2]));
}

#define OPENER(name, id)                                                                           \
    static ds_status name(ui_app *app, const char *argument, ds_task *task)                        \
    {                                                                                              \
        (void)argument, (void)task;                                                                \
        ui_go_to_view(&app->state, app->state.view == (id) ? UI_PCA : (id));                       \
        return DS_OK;                                                                              \
    }

OPENER(open_scree, UI_SCREE)
OPENER(open_loadings, UI_LOADINGS)
OPENER(open_mds, UI_MDS)

const ui_command ui_scree_command = {
    .name = "scree",
    .help = "The scree plot and its tests, or back to the PCA",
    .hint = "scree",
    .keys = {{.key = 'E'}},
    .setting = true,
    .run = open_scree,
};

const ui_command ui_loadings_command = {
    .name = "loadings",
    .help = "Loadings along the genome, or back to the PCA",
    .hint = "loadings",
    .keys = {{.key = 'W'}},
    .setting = true,
    .run = open_loadings,
};

const ui_command ui_mds_command = {
    .name = "mds",
    .help = "Classical scaling of distances, or back to the PCA",
    .hint = "MDS",
    .keys = {{.key = 'V'}},
    .setting = true,
    .run = open_mds,
};

/* It is the one that the PCA shows across, which trades places with the one up if they meet. */
static ds_status set_component(ui_app *app, const char *argument, ds_task *task)
{
    const ds_result *result = ui_model_result(&app->model, DS_PCA, 0);
    if (!result)
        return ds_fail(task, DS_EUSAGE, "There are no components yet");
    ui_state *state = &app->state;
    const ds_pca pca = ds_pca_of(result);
    const size_t was = ui_shown_axis(&pca, state->pc_x);
    size_t number = was + 1;
    DS_TRY(ui_choose_number(argument, "The component", 1, pca.n_axes, &number, task));
    state->pc_x = number - 1;
    state->pc_y = state->pc_y == state->pc_x ? was : state->pc_y;
    state->windows[UI_PCA] = state->windows[UI_MDS] = (ui_window){0};
    return DS_OK;
}

const ui_command ui_component_command = {
    .name = "component",
    .help = "The previous or next component",
    .hint = "PC",
    .keys = {{UI_KEY_LEFT, "previous", false},
             {UI_KEY_RIGHT, "next", false},
             {'h', "previous", true},
             {'l', "next", true},
             {'X', "previous", true},
             {'x', "next", true}},
    .run = set_component,
};

static ds_status set_outliers(ui_app *app, const char *argument, ds_task *task)
{
    ds_options *options = &app->state.options;
    DS_TRY(ui_need_data(app, task));
    if (ui_model_imported(&app->model, DS_PCA, 0) || app->model.scope->data->imports.saved)
        return ds_fail(task, DS_EUSAGE, "These components were fitted elsewhere");
    const char *rounds = argument[0] ? argument : options->outliers ? "0" : "5";
    DS_TRY(ds_option_set(ds_option_find("outliers"), rounds, options, task));
    if (options->outliers)
        ds_note(task, "Outliers beyond 6 SD are projected, in up to %zu round%s. O fits them again",
                options->outliers, options->outliers == 1 ? "" : "s");
    else
        ds_note(task, "Outliers are fitted like the others");
    return DS_OK;
}

const ui_command ui_outliers_command = {
    .name = "outliers",
    .help = "Project outliers in smartpca's five rounds, or fit them",
    .hint = "outliers",
    .keys = {{.key = 'O'}},
    .usage = "[ROUNDS]",
    .setting = true,
    .run = set_outliers,
};
