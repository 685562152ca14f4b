/* A view as text. */
#include "ui/app.h"
#include "ui/display.h"
#include "ui/export/export.h"
#include "ui/plot/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { DEFAULT_WIDTH = 100, DEFAULT_HEIGHT = 36 };

const char *ui_view_name(size_t index)
{
    return index < UI_N_VIEWS ? ui_views[index]->name : NULL;
}

static ui_depth stream_depth(const ui_display *display, FILE *out)
{
    const char *term = getenv("TERM");
    const bool plain = display->file || !isatty(fileno(out)) || !term ||
                       strcmp(term, "dumb") == 0 || strncmp(term, "vt", 2) == 0;
    if (!ui_display_wants_color(display) || (plain && display->color == UI_COLOR_AUTO))
        return UI_MONOCHROME;
    if (plain)
        return UI_256_COLORS;
    return ui_display_depth(display, strstr(term, "-direct")      ? 1 << 24
                                     : strcmp(term, "linux") == 0 ? 8
                                                                  : 256);
}

static void fit_display(ui_app *app, const ui_display *display, FILE *out)
{
    struct winsize size = {0};
    if (display->file || ioctl(fileno(out), TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        size = (struct winsize){.ws_col = DEFAULT_WIDTH, .ws_row = DEFAULT_HEIGHT + 1};
    /* A row is left for the shell's prompt. */
    const int width = display->width ? (int)display->width : size.ws_col;
    const int height = display->height ? (int)display->height : size.ws_row - 1;
    ui_app_set_display(
        app, ui_clamp(width, UI_MIN_WIDTH, UI_MAX_SIDE),
        ui_clamp(height, UI_MIN_HEIGHT, UI_MAX_SIDE),
        (ui_theme){.depth = stream_depth(display, out), .ascii = ui_display_is_ascii(display)});
}

/* What the data cannot support is only noted, unless the view has nothing without it. */
static ds_status check_answers(const ui_app *app, ds_task *task)
{
    const bool partial =
        !ds_has_genotypes(app->model.scope->data) &&
        (ui_views[app->state.view]->n_parts || app->state.view == UI_SAMPLES ||
         (app->state.view == UI_ADMIXTURE && ds_scope_has_k(app->model.scope, app->state.k)));
    for (size_t i = 0; i < app->wanted.n; i++) {
        const ds_answer *answer =
            &app->model.answers[app->wanted.at[i].analysis][app->wanted.at[i].k];
        if (answer->state == DS_FAILED &&
            ((i == 0 && !partial) || answer->status != DS_EUNSUPPORTED))
            return ds_fail(task, answer->status, "%s", answer->message);
    }
    return DS_OK;
}

static ds_status print(ui_app *app, FILE *out, ui_export *file, ds_task *task)
{
    DS_TRY(ui_script_finish(app, task));
    DS_TRY(ui_app_settle(app, task));
    DS_TRY(check_answers(app, task));
    ds_text_append(&task->notes, ds_text_string(&app->notes), app->notes.length);
    if (file)
        return ui_export_write(file, app, task);
    DS_TRY(ui_app_draw(app, task));
    ds_text text = {0};
    ui_grid_stream(&app->grid, &text);
    ds_status status = DS_OK;
    if (text.failed)
        status = ds_no_memory(task, "the plot");
    else if (fwrite(text.bytes, 1, text.length, out) != text.length || fflush(out) != 0)
        status = ds_fail(task, DS_EIO, "cannot write the plot: %s", strerror(errno));
    ds_text_free(&text);
    return status;
}

ds_status ui_plot(const char *view, const ds_source *source, const ds_study_config *config,
                  const ds_options *options, const ui_display *display, FILE *out, ds_task *task)
{
    ui_view_id id = 0;
    while (id < UI_N_VIEWS && strcmp(ui_views[id]->name, view) != 0)
        id++;
    if (id == UI_N_VIEWS)
        return ds_fail(task, DS_EUSAGE, "there is no view '%s'", view);
    ui_app app = {.printing = true, .figure_size = display->figure};
    ui_export file = {0};
    fit_display(&app, display, out);
    ds_status status = ui_script_open(&app.script, display->script, task);
    if (status == DS_OK && display->file)
        status = ui_export_open(&file, display->file, task);
    if (status == DS_OK)
        status = ui_app_open(&app, source, config, options, task);
    app.state.view = id;
    if (status == DS_OK)
        status = print(&app, out, display->file ? &file : NULL, task);
    ui_export_free(&file);
    ui_app_close(&app);
    return status;
}
