/* The line that names the sample under the cursor. */
#include "ui/screen.h"

#include "core/qc/qc.h"

#include <stdlib.h>

static const char *id_of(const ds_scope *scope, size_t row)
{
    return scope->data->samples.ids.at[scope->samples[row]];
}

static void describe_role(const ui_model *model, size_t row, ui_line *line)
{
    const ds_roles roles = ui_model_roles(model);
    const ds_result *qc = ui_model_result(model, DS_QC, 0);
    if (!roles.role || roles.role[row] == DS_FITTED)
        return;
    const ds_role role = roles.role[row];
    ui_line_break(line);
    ui_line_add(line, UI_WARNING, "%s: %s", ds_role_status(role), ds_role_reason(role));
    if (role == DS_LOW_CALL_RATE && qc)
        ui_line_add(line, UI_WARNING, " (%.0f%%)", 100 * ds_qc_of(qc).call_rate[row]);
    if ((role == DS_RELATIVE || role == DS_DUPLICATE) && roles.relative[row] >= 0) {
        ui_line_add(line, UI_WARNING, " ");
        ui_line_name(line, UI_WARNING, id_of(model->scope, (size_t)roles.relative[row]));
    }
}

/* The others drawn in the same cell or column, by population if they are of several. */
static void describe_company(const ui_hits *hits, const ui_groups *pops, size_t row, ui_line *line)
{
    const ui_rect cell = {hits->spots[row].x, hits->spots[row].y, 1, 1};
    size_t *counts = ds_alloc(pops->n_keys, sizeof *counts), n = 0;
    for (size_t other = 0; counts && other < hits->n; other++)
        if (ui_hits_within(hits, other, cell))
            counts[pops->levels[other]]++, n++;
    if (n > 1) {
        const bool mixed = counts[pops->levels[row]] < n;
        ui_line_break(line);
        ui_line_add(line, UI_MUTED, "%s here%s", ds_count(n).text, mixed ? ":" : "");
        for (size_t level = 0; mixed && level < pops->n_keys; level++) {
            if (counts[level] == 0)
                continue;
            ui_line_add(line, UI_MUTED, " %s ", ds_count(counts[level]).text);
            ui_line_name(line, pops->keys[level].color, pops->keys[level].name);
        }
    }
    free(counts);
}

bool ui_describe_cursor(ui_app *app, ui_line *line)
{
    ui_model *model = &app->model;
    const int32_t cursor = ui_model_row(model, app->state.cursor);
    const ui_groups *pops = cursor == UI_NO_ROW ? NULL : ui_populations(model);
    if (!pops || !ui_views[app->state.view]->describe)
        return false;
    const size_t row = (size_t)cursor;
    ui_line_name(line, UI_PLAIN, id_of(model->scope, row));
    if (ui_has_labels(model)) {
        ui_line_add(line, UI_PLAIN, " ");
        ui_line_name(line, pops->keys[pops->levels[row]].color, pops->keys[pops->levels[row]].name);
    }
    if (app->state.view != UI_MDS)
        describe_role(model, row, line);
    ui_views[app->state.view]->describe(model, &app->state, row, line);
    if (ui_hits_shows(&app->hits, cursor))
        describe_company(&app->hits, pops, row, line);
    return true;
}
