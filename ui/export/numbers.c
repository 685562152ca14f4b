/* Exports that other programs read. */
#include "core/ancestry/ancestry.h"
#include "core/report/tables.h"
#include "ui/export/export.h"

/* The columns of every K side by side: k3_q1, k3_q2... */
static void write_ancestries(ds_writer *writer, const ui_model *model)
{
    const ds_scope *scope = model->scope;
    ds_ancestry fits[DS_MAX_K + 1];
    size_t n_fits = 0;
    ds_put_names(writer, "id pop");
    for (size_t k = 1; k <= DS_MAX_K; k++) {
        char prefix[16];
        if (!ui_model_result(model, DS_ADMIXTURE, k))
            continue;
        fits[n_fits++] = ds_ancestry_of(ui_model_result(model, DS_ADMIXTURE, k));
        snprintf(prefix, sizeof prefix, "k%zu_q", k);
        ds_put_series(writer, prefix, 1, k);
    }
    ds_end_row(writer);
    for (size_t row = 0; row < scope->n_samples; row++) {
        ds_put_text(writer, ds_scope_id(scope, row));
        ds_put_text(writer, ds_factor_label(&scope->pops, row));
        for (const ds_ancestry *fit = fits; fit < fits + n_fits; fit++)
            for (size_t j = 0; j < fit->k; j++)
                ds_put_fixed(writer, fit->q[row * fit->k + j]);
        ds_end_row(writer);
    }
}

static void write_table(ds_writer *writer, const ui_table *table)
{
    const ui_table_column *end = table->columns + table->n_columns;
    for (const ui_table_column *column = table->columns; column < end; column++)
        ds_put_text(writer, column->name);
    ds_end_row(writer);
    for (const uint32_t *row = table->order; row < table->order + table->n_rows; row++) {
        for (const ui_table_column *column = table->columns; column < end; column++) {
            ui_digits room;
            if (column->numbers)
                ds_put_number(writer, column->numbers[*row]);
            else
                ds_put_text(writer, ui_table_text(column, *row, &room));
        }
        ds_end_row(writer);
    }
}

/* A table cannot say that it is a preview, so it waits for final results. */
static ds_status write_results(ds_writer *writer, const ui_app *app, ds_task *task)
{
    static ds_table_fn *const tables[DS_N_ANALYSES] = {[DS_PCA] = ds_write_scores,
                                                       [DS_TREE] = ds_write_cuts,
                                                       [DS_HARDY] = ds_write_markers,
                                                       [DS_RELATIONS] = ds_write_kinship,
                                                       [DS_BADMIXTURE] = ds_write_residuals};
    ui_requests needs = {0};
    ui_views[app->state.view]->needs(&app->state, &needs);
    const ds_analysis analysis = needs.at[0].analysis;
    const ds_result *result = NULL;
    for (size_t i = 0; i < needs.n; i++) {
        const ds_answer *answer = &app->model.answers[analysis][needs.at[i].k];
        if (needs.at[i].analysis != analysis || answer->state == DS_FAILED)
            continue;
        if (answer->state != DS_DONE)
            return ds_fail(task, DS_EUSAGE, "the numbers are not final yet");
        result = answer->result;
    }
    if (result && ui_views[app->state.view]->write)
        ui_views[app->state.view]->write(writer, app->model.scope, result);
    else if (result && analysis == DS_ADMIXTURE)
        write_ancestries(writer, &app->model);
    else if (result && tables[analysis])
        tables[analysis](writer, app->model.scope, result);
    else
        return ds_fail(task, DS_EUSAGE, "this view has no numbers");
    return DS_OK;
}

static bool shows_preview(const ui_app *app)
{
    ui_requests needs = {0};
    ui_views[app->state.view]->needs(&app->state, &needs);
    for (size_t i = 0; i < needs.n; i++) {
        const ds_answer *answer = &app->model.answers[needs.at[i].analysis][needs.at[i].k];
        if (answer->result && answer->state != DS_DONE)
            return true;
    }
    return false;
}

ds_status ui_append_numbers(ui_app *app, ds_text *out, ds_task *task)
{
    if (ui_views[app->state.view]->n_parts)
        return ds_fail(task, DS_EUSAGE, "the overview has no table: export one of its views");
    if (shows_preview(app))
        return ds_fail(task, DS_EUSAGE, "the numbers are not final yet");
    ui_figure figure;
    ui_view_figure(&app->model, &app->state, &figure);
    ds_writer writer = {.text = *out};
    ds_status status = DS_OK;
    if (figure.scenes[0].arena.failed)
        writer.text.failed = true;
    else if (figure.scenes[0].table.n_columns && !figure.scenes[0].table.abridged)
        write_table(&writer, &figure.scenes[0].table);
    else if (figure.n_parts == 0 && ui_views[app->state.view]->write)
        status = ds_fail(task, DS_EUSAGE, "this view has no numbers to write");
    else
        status = write_results(&writer, app, task);
    *out = writer.text;
    ui_figure_free(&figure);
    return status;
}

ds_status ui_append_covariates(ui_app *app, ds_text *out, ds_task *task)
{
    const ds_answer *answer = &app->model.answers[DS_PCA][0];
    if (answer->state == DS_FAILED)
        return ds_fail(task, DS_EUSAGE, "%s", answer->message);
    if (answer->state != DS_DONE)
        return ds_fail(task, DS_EUSAGE, "covariates come from the PCA, which has no final result");
    ds_writer writer = {.text = *out};
    ds_write_covariates(&writer, app->model.scope, answer->result);
    *out = writer.text;
    return DS_OK;
}

/* Names are exactly as read, since PLINK knows no quoting. It takes family 0 for none. */
ds_status ui_append_keep_list(ui_app *app, ds_text *out, ds_task *task)
{
    const ds_samples *samples = &app->model.scope->data->samples;
    if (ui_set_count(app->state.selection) == 0)
        return ds_fail(task, DS_EUSAGE, "a .keep file lists the selection, and nobody is selected");
    for (size_t i = 0; i < samples->n; i++)
        if (ui_set_has(app->state.selection, i))
            ds_text_printf(out, "%s\t%s\n",
                           samples->fids.n ? ds_strings_at(&samples->fids, i) : "0",
                           ds_sample_iid(samples, i));
    return DS_OK;
}
