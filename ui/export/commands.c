#include "ui/export/export.h"

#include <stdlib.h>
#include <string.h>

static void offer_files(ui_app *app, ui_completions *completions)
{
    static const char *const endings[] = {"pdf", "png",  "svg",   "tsv",
                                          "txt", "axes", "covar", "keep"};
    const char *typed = completions->argument, *dot = strrchr(typed, '.');
    const char *stem = *typed ? typed : ui_views[app->state.view]->name;
    const size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - typed) : strlen(stem);
    completions->start = 0;
    for (size_t i = 0; i < DS_COUNT(endings) - !app->state.selection; i++) {
        char name[UI_LINE_SIZE + 8];
        snprintf(name, sizeof name, "%.*s.%s", (int)ds_min(length, UI_LINE_SIZE), stem, endings[i]);
        ui_offer(completions, name);
    }
}

/* Keys wait while a file is written. */
static ds_status announce(ui_app *app, const char *path, ds_task *task)
{
    if (!app->show)
        return DS_OK;
    snprintf(app->message, sizeof app->message, "Writing %.900s…", path);
    ui_app_changed(app);
    DS_TRY(ui_app_draw(app, task));
    return app->show(&app->grid) ? DS_OK : ds_no_memory(task, "the screen");
}

static ds_status write_file(ui_app *app, const char *path, ds_task *task)
{
    ui_export file = {0};
    ds_task own = {0};
    ds_status status = ui_export_open(&file, path, &own);
    if (status == DS_OK)
        status = announce(app, path, &own);
    if (status == DS_OK)
        status = ui_export_write(&file, app, &own);
    const char *notes = ds_text_string(&own.notes);
    if (status == DS_OK)
        ds_note(task, "Wrote %s%s%.*s", path, *notes ? ". " : "", (int)strcspn(notes, "\n"), notes);
    else
        ds_task_explain(task, "Not exported: %s", own.message);
    ds_text_free(&own.notes);
    ui_export_free(&file);
    return status;
}

static ds_status export_view(ui_app *app, const char *argument, ds_task *task)
{
    const char *home = strncmp(argument, "~/", 2) == 0 ? getenv("HOME") : NULL;
    ds_text text = {0};
    if (*argument)
        ds_text_printf(&text, "%s%s", home ? home : "", argument + (home != NULL));
    else
        ds_text_printf(&text, "export %s.pdf", ui_views[app->state.view]->name);
    while (text.length > 0 && text.bytes[text.length - 1] == ' ')
        text.bytes[--text.length] = '\0';
    const ds_status status = text.failed ? ds_no_memory(task, "a file name")
                             : *argument ? write_file(app, ds_text_string(&text), task)
                                         : ui_prompt_open(app, ds_text_string(&text), task);
    ds_text_free(&text);
    return status;
}

const ui_command ui_export_command = {
    .name = "export",
    .usage = "FILE",
    .help = "Save as .pdf, .svg, .png, .tsv, .txt, .covar, .keep or .axes",
    .hint = "export",
    .keys = {{.key = 'e'}},
    .complete = offer_files,
    .run = export_view,
};

static ds_status set_figure(ui_app *app, const char *argument, ds_task *task)
{
    ui_figure_size size = app->figure_size;
    char sides[40];
    const size_t length = strcspn(argument, " ");
    const char *dpi = argument + length + strspn(argument + length, " ");
    snprintf(sides, sizeof sides, "%.*s", (int)length, argument);
    DS_TRY(ui_figure_set_size(&size, sides, task));
    if (*dpi)
        DS_TRY(ui_figure_set_dpi(&size, dpi, task));
    app->figure_size = size;
    ds_note(task, "Size of figures: %s", argument);
    return DS_OK;
}

const ui_command ui_figure_command = {
    .name = "figure",
    .usage = "SIZE [DPI]",
    .help = "The size of exported figures, as 180x120mm, 7in or auto",
    .words = (const char *const[]){"auto", "89mm", "180mm", "180x120mm", NULL},
    .run = set_figure,
};
