#include "ui/export/export.h"

#include "core/report/axes.h"
#include "ui/plot/stream.h"
#include "ui/screen.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A caption has room for two. */
static void add_warnings(ui_scene *scene)
{
    for (size_t i = 0; i < ds_min(scene->n_warnings, 2); i++) {
        ui_line_break(&scene->caption);
        ui_line_add(&scene->caption, UI_WARNING, "%s", scene->warnings[i]);
    }
    if (scene->n_warnings > 2)
        ui_line_add(&scene->caption, UI_WARNING, " The notes have %zu more.",
                    scene->n_warnings - 2);
}

void ui_view_figure(ui_model *model, const ui_state *state, ui_figure *figure)
{
    const ui_view *view = ui_views[state->view];
    ui_state paper = *state;
    paper.for_paper = true;
    *figure = (ui_figure){0};
    for (size_t i = 0; i < ds_max(view->n_parts, 1); i++) {
        const ui_view_id part = view->n_parts ? view->parts[i] : state->view;
        ui_scene scene = ui_view_scene(part, model, &paper,
                                       view->n_parts ? (ui_window){0} : state->windows[part]);
        bool shows = scene.table.n_columns > 0 || scene.arena.failed;
        for (size_t p = 0; p < scene.n_panels; p++)
            shows |= scene.panels[p]->marks && scene.panels[p]->priority != UI_EXTRA;
        add_warnings(&scene);
        if (shows) {
            figure->titles[figure->n_parts] = ui_views[part]->title;
            figure->scenes[figure->n_parts++] = scene;
        } else {
            ui_scene_free(&scene);
        }
    }
    if (state->view == UI_OVERVIEW && figure->n_parts)
        ui_describe_losses(model, &figure->scenes[figure->n_parts - 1].caption);
}

static ds_status append_figure(ui_app *app, ui_figure_format format, ds_text *out, ds_task *task)
{
    ui_figure figure;
    ui_view_figure(&app->model, &app->state, &figure);
    const ds_status status = figure.n_parts
                                 ? ui_figure_draw(&figure, format, app->figure_size, out, task)
                                 : ds_fail(task, DS_EUSAGE, "this view has no result to draw yet");
    ui_figure_free(&figure);
    return status;
}

/* As `plot` prints it. In the explorer it has no colours. */
static ds_status append_text(ui_app *app, ds_text *out, ds_task *task)
{
    const ui_theme theme = app->grid.theme;
    const ui_page page = app->state.page;
    const bool printing = app->printing;
    app->grid.theme.depth = printing ? theme.depth : UI_MONOCHROME;
    app->state.page = UI_PLOT_PAGE;
    app->printing = true;
    app->message[0] = '\0';
    ui_app_changed(app);
    const ds_status status = ui_app_draw(app, task);
    if (status == DS_OK)
        ui_grid_stream(&app->grid, out);
    app->grid.theme = theme;
    app->state.page = page;
    app->printing = printing;
    ui_app_changed(app);
    return status;
}

/* With the ancestries at each K that has finished. */
static ds_status append_axes(ui_app *app, ds_text *out, ds_task *task)
{
    const ui_model *model = &app->model;
    const ds_result *pca = ui_model_result(model, DS_PCA, 0), *fits[DS_MAX_K + 1] = {0};
    const char *obstacle = model->answers[DS_PCA][0].state == DS_DONE
                               ? ds_axes_obstacle(model->scope, pca)
                               : "there is no finished PCA to save";
    if (obstacle)
        return ds_fail(task, DS_EUSAGE, "%s", obstacle);
    for (size_t k = 1; k <= DS_MAX_K; k++)
        if (model->answers[DS_ADMIXTURE][k].state == DS_DONE)
            fits[k] = ui_model_result(model, DS_ADMIXTURE, k);
    ds_writer writer = {.text = *out};
    ds_write_axes(&writer, model->scope, pca, fits);
    *out = writer.text;
    return DS_OK;
}

static const struct ui_export_kind {
    const char *ending;
    ds_status (*append)(ui_app *app, ds_text *out, ds_task *task); /* NULL for a figure */
    ui_figure_format format;
} kinds[] = {
    {".svg", .format = UI_SVG},       {".pdf", .format = UI_PDF},
    {".png", .format = UI_PNG},       {".tsv", .append = ui_append_numbers},
    {".txt", .append = append_text},  {".keep", .append = ui_append_keep_list},
    {".axes", .append = append_axes}, {".covar", .append = ui_append_covariates},
};

ds_status ui_export_open(ui_export *file, const char *path, ds_task *task)
{
    *file = (ui_export){.path = path, .name = ds_base_name(path)};
    const char *ending = strrchr(file->name, '.');
    for (size_t i = 0; ending && i < DS_COUNT(kinds); i++)
        if (strcasecmp(ending, kinds[i].ending) == 0)
            file->kind = &kinds[i];
    if (!file->kind)
        return ds_fail(
            task, DS_EUSAGE,
            "the file must end in .svg, .pdf, .png, .tsv, .txt, .covar, .keep or .axes, unlike "
            "'%.200s'",
            path);
    char record[2 * NAME_MAX], *folder = strndup(path, (size_t)(file->name - path));
    snprintf(record, sizeof record, ".%.*s.json", NAME_MAX, file->name);
    const ds_status status = folder ? ds_bundle_open(folder, record, task, &file->bundle)
                                    : ds_no_memory(task, "a file name");
    free(folder);
    DS_TRY(status);
    return ds_bundle_claim(file->bundle, file->name, task);
}

static ds_status publish(ui_export *file, const ui_app *app, const ds_text *bytes, ds_task *task)
{
    FILE *stream = NULL;
    if (bytes->failed)
        return ds_no_memory(task, "the export");
    DS_TRY(ds_bundle_begin(file->bundle, file->name, task, &stream));
    fwrite(ds_text_string(bytes), 1, bytes->length, stream);
    DS_TRY(ds_bundle_end(file->bundle, NULL, task));
    json_t *record =
        json_pack("{ss ss}", "version", DS_VERSION, "view", ui_views[app->state.view]->name);
    const ds_status status = ds_bundle_commit(file->bundle, record, NULL, task);
    json_decref(record);
    return status;
}

ds_status ui_export_write(ui_export *file, ui_app *app, ds_task *task)
{
    if (!app->model.scope)
        return ds_fail(task, DS_EUSAGE, "the data are still being read");
    const ds_strings *inputs = &app->model.scope->data->files;
    for (size_t i = 0; i < inputs->n; i++)
        ds_bundle_protect(file->bundle, ds_strings_at(inputs, i));
    ds_text bytes = {0};
    ds_status status = file->kind->append ? file->kind->append(app, &bytes, task)
                                          : append_figure(app, file->kind->format, &bytes, task);
    if (status == DS_OK)
        status = publish(file, app, &bytes, task);
    ds_text_free(&bytes);
    return status;
}

void ui_export_free(ui_export *file)
{
    ds_bundle_free(file->bundle);
}
