/* What QC removed, as a line for markers and one for samples, each leading to its view. */
#include "core/geno/saved_axes.h"
#include "core/qc/prune.h"
#include "ui/screen.h"
#include "ui/views/histograms.h"

enum { LEAST_HEIGHT = 18, LEAST_WIDTH = 60 };

typedef struct {
    size_t count;
    const char *words[2]; /* in full, and where room is short */
} loss;

typedef struct {
    ui_view_id view;
    size_t n_left, n_all;
    const char *kept, *lost; /* "used", "removed" */
    loss losses[8];
} account;

/* From the longest. */
typedef enum { FULL, NO_TOTAL, TERSE } wording;

static ui_line spell(const account *self, wording form)
{
    const bool brief = form != FULL;
    const char *gap = brief ? " · out: " : self->lost;
    ui_line line = {0};
    ui_line_strong(&line, UI_ACCENT, "%c ", ui_views[self->view]->key);
    ui_line_strong(&line, UI_PLAIN, "%s ", ui_views[self->view]->title);
    if (self->n_left == self->n_all)
        ui_line_add(&line, UI_PLAIN, "all ");
    else if (!brief)
        ui_line_add(&line, UI_PLAIN, "%s of ", ds_count(self->n_left).text);
    ui_line_add(&line, UI_PLAIN, "%s %s", ds_count(brief ? self->n_left : self->n_all).text,
                self->kept);
    for (const loss *each = self->losses; each < self->losses + DS_COUNT(self->losses); each++) {
        if (each->count == 0)
            continue;
        ui_line_add(&line, UI_MUTED, "%s%s %s", gap, ds_count(each->count).text,
                    each->words[form == TERSE]);
        gap = ", ";
    }
    return line;
}

static int draw_account(ui_app *app, const account *self, ui_rect row)
{
    ui_line line = spell(self, FULL);
    for (wording form = NO_TOTAL; form <= TERSE && ui_line_width(&app->grid, &line) > row.width;
         form++)
        line = spell(self, form);
    row.width = ui_grid_line(&app->grid, row.x, row.y, row.width, &line);
    ui_grid_link(&app->grid, row, "view %s", ui_views[self->view]->name);
    return row.width;
}

static void draw_markers(ui_app *app, const size_t *n, ui_rect row)
{
    const ds_result *pruned = ui_model_result(&app->model, DS_PRUNE, 0);
    const size_t n_left = pruned ? ds_pruned_of(pruned).n_markers : n[DS_MARKER_PASSED];
    const account self = {
        UI_MARKERS,
        n_left,
        app->model.scope->data->markers.n,
        pruned ? "used" : "passed",
        " · removed: ",
        {{n[DS_MARKER_UNCALLED] + n[DS_MARKER_LOW_CALL_RATE], {"poorly called", "low call"}},
         {n[DS_MARKER_MONOMORPHIC] + n[DS_MARKER_RARE], {"rare", "rare"}},
         {n[DS_MARKER_EXCESS_HETS], {"too heterozygous", "HWE"}},
         {n[DS_MARKER_SAME_LOCUS], {"on a shared locus", "same locus"}},
         {n[DS_MARKER_PASSED] - n_left, {"in LD", "in LD"}}}};
    draw_account(app, &self, row);
}

/* Placing heeds no filter of the new data. */
static void draw_shared_markers(ui_app *app, ui_rect row)
{
    const ds_dataset *data = app->model.scope->data;
    const size_t n = data->imports.saved->n_markers;
    const account self = {
        UI_MARKERS,
        n,
        data->markers.n,
        "used",
        " · left out: ",
        {{data->markers.n - n, {"without a match in the reference", "unmatched"}}}};
    draw_account(app, &self, row);
}

/* The way to the kinship view, at the right end if there is room. */
static void draw_kinship(ui_app *app, size_t n_relatives, ui_rect rest)
{
    ui_line line = {0};
    ui_line_strong(&line, UI_ACCENT, "%c ", ui_kinship_view.key);
    ui_line_strong(&line, UI_PLAIN, "%s", ui_kinship_view.title);
    if (n_relatives == 0 || ui_line_width(&app->grid, &line) > rest.width)
        return;
    rest.width = ui_grid_line(&app->grid, rest.x, rest.y, rest.width, &line);
    ui_grid_link(&app->grid, rest, "view %s", ui_kinship_view.name);
}

static void draw_samples(ui_app *app, ui_rect row)
{
    const ds_roles roles = ui_model_roles(&app->model);
    size_t n[DS_NO_CALLS + 1] = {0};
    for (size_t i = 0; i < roles.n_samples; i++)
        n[roles.role[i]]++;
    const account self = {UI_SAMPLES,
                          n[DS_FITTED],
                          roles.n_samples,
                          "fitted",
                          n[DS_NO_CALLS] ? " · not fitted: " : " · projected: ",
                          {{n[DS_NO_CALLS], {"without calls", "empty"}},
                           {n[DS_NOT_REFERENCE], {"outside the reference", "non-reference"}},
                           {n[DS_LOW_CALL_RATE], {"poorly called", "low call"}},
                           {n[DS_PSEUDO_HAPLOID], {"pseudo-haploid", "haploid"}},
                           {n[DS_OUTLIER], {"outlying", "outlying"}},
                           {n[DS_DUPLICATE], {"duplicated", "duplicated"}},
                           {n[DS_RELATIVE], {"related", "related"}}}};
    const int used = draw_account(app, &self, row) + 2;
    draw_kinship(app, n[DS_RELATIVE] + n[DS_DUPLICATE],
                 (ui_rect){row.x + used, row.y, row.width - used, 1});
}

ui_rect ui_draw_losses(ui_app *app, ui_rect rect)
{
    if (!ds_has_genotypes(app->model.scope->data) || rect.height < LEAST_HEIGHT ||
        rect.width < LEAST_WIDTH)
        return rect;
    const size_t *counts = ui_marker_counts(&app->model);
    if (counts) {
        const ui_rect first = (ui_rect){rect.x, rect.y, rect.width, 1};
        if (app->model.scope->data->imports.saved)
            draw_shared_markers(app, first);
        else
            draw_markers(app, counts, first);
        draw_samples(app, (ui_rect){rect.x, rect.y + 1, rect.width, 1});
    }
    const int rows = 2 + (rect.height > 30);
    return (ui_rect){rect.x, rect.y + rows, rect.width, rect.height - rows};
}
