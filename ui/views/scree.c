#include "core/report/tables.h"
#include "ui/views/axes.h"

#include <math.h>
#include <stdio.h>

static const char *stars(double p)
{
    return p < 0.001 ? "***" : p < 0.01 ? "**" : "*";
}

static void describe_component(const ds_pca *pca, size_t axis, ui_line *line)
{
    ui_line_strong(line, UI_PLAIN, "PC%zu", axis + 1);
    if (!isnan(pca->explained[axis]))
        ui_line_add(line, UI_PLAIN, " %.2f%%", 100 * pca->explained[axis]);
    ui_line_add(line, UI_MUTED, "  eigenvalue %.4g", pca->eigenvalues[axis]);
    if (isnan(pca->p[axis]))
        return;
    ui_line_add(line, UI_MUTED, "  TW %.1f", pca->tw[axis]);
    if (pca->p[axis] < 1e-15)
        ui_line_add(line, UI_MUTED, "  p < 1e-15");
    else
        ui_line_add(line, UI_MUTED, "  p = %.2g", pca->p[axis]);
}

static void describe_tests(const ui_model *model, const ds_pca *pca, ui_line *line)
{
    if (!isnan(pca->p[0])) {
        const size_t n = ds_pca_count_significant(pca);
        ui_line_add(line, UI_PLAIN, "%s%zu significant by Tracy-Widom",
                    n == pca->n_axes ? "All " : "", n);
        ui_line_add(line, UI_MUTED, "; LD, relatives and admixture inflate that");
        return;
    }
    ui_line_add(line, UI_MUTED, "No Tracy-Widom tests: %s",
                ui_model_imported(model, DS_PCA, 0) ? "the components were imported"
                : ui_model_is_sparse(model)
                    ? "the data are sparse, so axes come from mismatch rates"
                : ui_model_caveat(model, DS_PCA, 0) ? "this is a preview"
                                                    : "they need more samples");
}

static void build(ui_model *model, const ui_state *state, ui_scene *scene)
{
    const ds_result *result = ui_model_result(model, DS_PCA, 0);
    scene->absent = ui_model_absence(model, DS_PCA, 0);
    if (!result)
        return;
    const ds_pca pca = ds_pca_of(result);
    if (!(pca.eigenvalues[0] > 0)) {
        scene->absent = "These components were imported without their eigenvalues.";
        return;
    }
    const size_t n = pca.n_axes, n_significant = ds_pca_count_significant(&pca);
    const size_t current = ui_shown_axis(&pca, state->pc_x);
    const bool shares = !isnan(pca.explained[0]);
    double *x = DS_NEW(&scene->arena, double, n), *y = DS_NEW(&scene->arena, double, n), top = 0;
    ui_color *colors = DS_NEW(&scene->arena, ui_color, n);
    const char **notes = DS_NEW(&scene->arena, const char *, n);
    ui_tick *names = DS_NEW(&scene->arena, ui_tick, n);
    ui_panel *panel = ui_scene_add_panel(scene, 1);
    if (scene->arena.failed)
        return;
    for (size_t i = 0; i < n; i++) {
        names[i].value = x[i] = (double)i + 1;
        snprintf(names[i].text, sizeof names[i].text,
                 i == current && !state->for_paper ? "[%u]" : "%u", (unsigned)i + 1);
        y[i] = shares ? 100 * pca.explained[i] : pca.eigenvalues[i];
        top = fmax(top, y[i]);
        colors[i] = i < n_significant ? UI_ACCENT : UI_MUTED;
        notes[i] = i < n_significant ? stars(pca.p[i]) : "";
        ui_warn_of_axis(model, i, scene);
    }
    panel->x = (ui_axis){"PC", 0.4, (double)n + 0.8, .n_names = n, .names = names};
    panel->y = (ui_axis){.title = shares ? "Variance (%)" : "Eigenvalue", .high = 1.12 * top};
    panel->caveat = ui_model_caveat(model, DS_PCA, 0);
    ui_panel_add(scene, panel,
                 (ui_mark){.kind = UI_SERIES,
                           .series = {UI_STEMS, n, x, y, .colors = colors, .notes = notes}});
    if (!state->for_paper)
        describe_component(&pca, current, &panel->heading);
    else if (n_significant)
        ui_line_add(&panel->heading, UI_MUTED, "* p < 0.05, ** p < 0.01, *** p < 0.001");
    describe_tests(model, &pca, &scene->caption);
    scene->window = (ui_window){0};
    scene->flatness = 2.2;
}

const ui_view ui_scree_view = {
    .name = "scree",
    .title = "Scree",
    .key = '1',
    .under = &ui_pca_view,
    .guide = "Each bar is a component's share of all the variance. Stars mark the leading "
             "components that are larger than one unstructured population would give, by the "
             "Tracy-Widom test: one, two or three for p under 0.05, 0.01 or 0.001. "
             "Testing stops at the first that is not.\n\n"
             "K separate populations make K - 1 significant components, but linked markers, "
             "relatives and admixture make more, so take the count as an upper bound. Where the "
             "bars level off is often the better guide.",
    .commands =
        (const ui_command *const[]){&ui_component_command, &ui_scree_command, &ui_loadings_command,
                                    &ui_mds_command, &ui_outliers_command, NULL},
    .needs = ui_request_components,
    .build = build,
    .write = ds_write_eigenvalues,
};
