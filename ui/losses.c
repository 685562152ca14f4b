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
    size_t n_relatives;
} account;

/* From the longest. */
typedef enum { FULL, NO_TOTAL, TERSE } wording;

static void spell(const account *self, wording form, ui_line *line)
{
    const bool brief = form != FULL;
    const char *gap = brief ? " · out: " : self->lost;
    ui_line_strong(line, UI_PLAIN, "%s ", ui_views[self->view]->title);
    if (self->n_left == self->n_all)
        ui_line_add(line, UI_PLAIN, "all ");
    else if (!brief)
        ui_line_add(line, UI_PLAIN, "%s of ", ds_count(self->n_left).text);
    ui_line_add(line, UI_PLAIN, "%s %s", ds_count(brief ? self->n_left : self->n_all).text,
                self->kept);
    for (const loss *each = self->losses; each < self->losses + DS_COUNT(self->losses); each++) {
        if (each->count == 0)
            continue;
        ui_line_add(line, UI_MUTED, "%s%s %s", gap, ds_count(each->count).text,
                    each->words[form == TERSE]);
        gap = ", ";
    }
}

static int draw_account(ui_app *app, const account *self, ui_rect row)
{
    ui_line line;
    wording form = FULL;
    do {
        line = (ui_line){0};
        ui_line_strong(&line, UI_ACCENT, "%c ", ui_views[self->view]->key);
        spell(self, form, &line);
    } while (form++ < TERSE && ui_line_width(&app->grid, &line) > row.width);
    row.width = ui_grid_line(&app->grid, row.x, row.y, row.width, &line);
    ui_grid_link(&app->grid, row, "view %s", ui_views[self->view]->name);
    return row.width;
}

/* Placing heeds no filter of the new data. */
static account account_of_shared_markers(const ds_dataset *data)
{
    const size_t n = data->imports.saved->n_markers;
    return (account){UI_MARKERS,
                     n,
                     data->markers.n,
                     "used",
                     " · left out: ",
                     {{data->markers.n - n, {"without a match in the reference", "unmatched"}}},
                     0};
}

static account account_of_markers(const ui_model *model, const size_t *n)
{
    if (model->scope->data->imports.saved)
        return account_of_shared_markers(model->scope->data);
    const ds_result *pruned = ui_model_result(model, DS_PRUNE, 0);
    const size_t n_left = pruned ? ds_pruned_of(pruned).n_markers : n[DS_MARKER_PASSED];
    return (account){
        UI_MARKERS,
        n_left,
        model->scope->data->markers.n,
        pruned ? "used" : "passed",
        " · removed: ",
        {{n[DS_MARKER_UNCALLED] + n[DS_MARKER_LOW_CALL_RATE], {"poorly called", "low call"}},
         {n[DS_MARKER_MONOMORPHIC] + n[DS_MARKER_RARE], {"rare", "rare"}},
         {n[DS_MARKER_EXCESS_HETS], {"too heterozygous", "HWE"}},
         {n[DS_MARKER_SAME_LOCUS], {"on a shared locus", "same locus"}},
         {n[DS_MARKER_PASSED] - n_left, {"in LD", "in LD"}}},
        0};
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

static account account_of_samples(const ui_model *model)
{
    const ds_roles roles = ui_model_roles(model);
    size_t n[DS_NO_CALLS + 1] = {0};
    for (size_t i = 0; i < roles.n_samples; i++)
        n[roles.role[i]]++;
    return (account){UI_SAMPLES,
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
                      {n[DS_RELATIVE], {"related", "related"}}},
                     n[DS_RELATIVE] + n[DS_DUPLICATE]};
}

ui_rect ui_draw_losses(ui_app *app, ui_rect rect)
{
    if (!ds_has_genotypes(app->model.scope->data) || rect.height < LEAST_HEIGHT ||
        rect.width < LEAST_WIDTH)
        return rect;
    const size_t *counts = ui_marker_counts(&app->model);
    if (counts) {
        const account markers = account_of_markers(&app->model, counts);
        const account samples = account_of_samples(&app->model);
        draw_account(app, &markers, (ui_rect){rect.x, rect.y, rect.width, 1});
        const int used =
            draw_account(app, &samples, (ui_rect){rect.x, rect.y + 1, rect.width, 1}) + 2;
        draw_kinship(app, samples.n_relatives,
                     (ui_rect){rect.x + used, rect.y + 1, rect.width - used, 1});
    }
    const int rows = 2 + (rect.height > 30);
    return (ui_rect){rect.x, rect.y + rows, rect.width, rect.height - rows};
}

void ui_describe_losses(ui_model *model, ui_line *line)
{
    const size_t *counts = ui_marker_counts(model);
    if (!counts)
        return;
    const account both[] = {account_of_markers(model, counts), account_of_samples(model)};
    for (size_t i = 0; i < DS_COUNT(both); i++) {
        ui_line_break(line);
        spell(&both[i], FULL, line);
    }
}
