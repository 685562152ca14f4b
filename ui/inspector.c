#include "ui/inspector.h"

#include <math.h>
#include <string.h>

enum {
    NARROWEST = 42,
    WIDEST = 52,
    GUTTER = 3,
    WIDE_SCREEN = 120,
    WIDEST_LABEL = 18,
    MOST_COLUMNS = 4
};

/* Rounds the running sums, so that the bar is always full. */
static int draw_shares(ui_grid *grid, ui_rect row, const ui_fact *fact)
{
    double sum = 0;
    for (size_t j = 0; j < fact->k; j++) {
        const int from = (int)lround(sum * row.width);
        const int to = ui_min((int)lround((sum += fact->shares[j]) * row.width), row.width);
        const ui_color color = ui_color_of(UI_ANCESTRY, j);
        ui_grid_fill(grid, (ui_rect){row.x + from, row.y, to - from, 1},
                     grid->theme.depth == UI_MONOCHROME || grid->theme.ascii ? ui_pattern(color)
                                                                             : U'▇',
                     ui_ink(color));
    }
    return row.width;
}

static void draw_fact(ui_grid *grid, ui_rect row, const ui_fact *fact, int label_width)
{
    int used = 0;
    if (fact->label) {
        used = label_width + 2;
        ui_grid_text(grid, row.x, row.y, label_width, fact->label, ui_ink(fact->label_color));
    }
    if (fact->shares)
        used +=
            1 + draw_shares(grid, (ui_rect){row.x + used, row.y, row.width - used - 21, 1}, fact);
    used += ui_grid_line(grid, row.x + used, row.y, row.width - used, &fact->words);
    if (fact->starts_section)
        ui_grid_fill(grid, (ui_rect){row.x + used + 1, row.y, row.width - used - 1, 1}, U'─',
                     ui_ink(UI_FAINT));
}

static int widest_label(ui_grid *grid, const ui_facts *facts, size_t section)
{
    int width = 0;
    for (size_t i = section + 1; i < facts->n && !facts->at[i]->starts_section; i++)
        width = ui_max(width, facts->at[i]->label ? ui_text_width(grid, facts->at[i]->label) : 0);
    return ui_min(width, WIDEST_LABEL);
}

/* Each section goes to the shortest column, with `gap` rows above it. Returns the rows of the
 * longest. Without a grid it only measures. */
static int flow(ui_grid *grid, const ui_facts *facts, ui_rect area, int scroll, int gap)
{
    const int n_columns =
        ui_clamp((area.width + GUTTER) / (NARROWEST - 6 + GUTTER), 1, MOST_COLUMNS);
    const int width = ui_min((area.width + GUTTER) / n_columns - GUTTER, WIDEST);
    int heights[MOST_COLUMNS] = {0}, column = 0, longest = 0, label_width = 0;
    for (size_t i = 0; i < facts->n; i++) {
        if (facts->at[i]->starts_section) {
            for (int other = 0; other < n_columns; other++)
                column = heights[other] < heights[column] ? other : column;
            heights[column] += heights[column] ? gap : 0;
            label_width = grid ? widest_label(grid, facts, i) : 0;
        }
        const ui_rect row = {area.x + column * (width + GUTTER),
                             area.y + heights[column]++ - scroll, width, 1};
        if (grid && ui_rect_has(area, row.x, row.y))
            draw_fact(grid, row, facts->at[i], label_width);
        longest = ui_max(longest, heights[column]);
    }
    return longest;
}

static int draw(ui_app *app, ui_rect area, int scroll)
{
    ui_facts facts = {0};
    if (app->model.scope)
        ui_gather_facts(&app->model, &app->state, &facts);
    const int gap = flow(NULL, &facts, area, 0, 1) <= area.height;
    const int rows = flow(&app->grid, &facts, area, scroll, gap);
    ds_arena_free(&facts.arena);
    return ui_max(rows - area.height, 0);
}

int ui_draw_inspector_page(ui_app *app, ui_rect area)
{
    return draw(app, area, app->state.scroll);
}

static bool is_beside(const ui_app *app)
{
    return app->state.inspecting && app->width >= WIDE_SCREEN;
}

int ui_inspector_width(const ui_app *app)
{
    return is_beside(app) ? ui_clamp(app->width * 3 / 10, NARROWEST, WIDEST) + GUTTER : 0;
}

ui_rect ui_draw_inspector_beside(ui_app *app, ui_rect body)
{
    if (!is_beside(app))
        return body;
    const int width = ui_inspector_width(app) - GUTTER;
    body.width -= width + GUTTER;
    const ui_rect area = {body.x + body.width + GUTTER, body.y, width, body.height};
    ui_grid_fill(&app->grid, (ui_rect){area.x - 2, area.y, 1, area.height}, U'│', ui_ink(UI_FAINT));
    if (draw(app, area, 0) > 0) {
        const ui_rect last = {area.x, area.y + area.height - 1, width, 1};
        ui_grid_fill(&app->grid, last, ' ', ui_ink(UI_PLAIN));
        ui_grid_text(&app->grid, last.x, last.y, width, "Enter shows the rest", ui_ink(UI_MUTED));
    }
    return body;
}

/* Puts the cursor on the sample of that ID, or on one of that population. */
static ds_status find_subject(ui_app *app, const char *name, ds_task *task)
{
    const ds_scope *scope = app->model.scope;
    const int32_t sample = ds_names_find(&scope->data->samples.ids, name);
    const int32_t level = ds_names_find(&scope->pops.levels, name);
    if (ui_model_row(&app->model, sample) != UI_NO_ROW) {
        app->state.cursor = sample;
        app->state.subject = UI_OF_SAMPLE;
        return DS_OK;
    }
    for (size_t row = 0; level >= 0 && row < scope->n_samples; row++) {
        if (scope->pops.of[row] == level) {
            app->state.cursor = (int32_t)scope->samples[row];
            app->state.subject = UI_OF_GROUP;
            return DS_OK;
        }
    }
    return ds_fail(task, DS_EUSAGE, "There is no sample or population '%s'", name);
}

const char *const ui_subject_words[] = {"sample", "group", "selection", NULL};

static ds_status choose_subject(ui_app *app, const char *argument, bool open, ds_task *task)
{
    ui_state *state = &app->state;
    ds_task quiet = {0};
    if (!argument[0]) {
        state->subject = state->cursor < 0 && state->selection ? UI_OF_SELECTION : UI_OF_SAMPLE;
    } else if (strcmp(argument, "next") == 0) {
        const ui_subject last = state->selection ? UI_OF_SELECTION : UI_OF_GROUP;
        state->subject = !open ? last : state->subject >= last ? UI_OF_SAMPLE : state->subject + 1;
    } else {
        const int word =
            ui_step_of(argument) ? -1 : ui_choose_word(argument, ui_subject_words, 0, &quiet);
        if (word < 0)
            return find_subject(app, argument, task);
        state->subject = (ui_subject)word;
    }
    if (state->subject == UI_OF_SELECTION)
        return state->selection ? DS_OK : ds_fail(task, DS_EUSAGE, "Nobody is selected");
    if (ui_model_row(&app->model, state->cursor) != UI_NO_ROW)
        return DS_OK;
    DS_TRY(ui_app_draw(app, task));
    const ui_rect area = app->hits.area;
    const int32_t row = ui_hits_nearest(&app->hits, area.x + area.width / 2,
                                        area.y + (app->hits.listed.end ? 0 : area.height / 2));
    state->cursor = (int32_t)app->model.scope->samples[row == UI_NO_ROW ? 0 : row];
    return DS_OK;
}

/* Alone, it opens the inspector, then gives it the whole screen, then closes it. */
static ds_status inspect(ui_app *app, const char *argument, ds_task *task)
{
    ui_state *state = &app->state;
    const bool paged = state->page == UI_INSPECTOR_PAGE, open = paged || is_beside(app);
    if (!app->model.scope)
        return ds_fail(task, DS_EUSAGE, "The data are still being read");
    if (argument[0] || !open)
        DS_TRY(choose_subject(app, argument, open, task));
    const bool closing = paged && !argument[0];
    const bool whole = paged || app->width < WIDE_SCREEN || (open && !argument[0]);
    state->inspecting = !closing && app->width >= WIDE_SCREEN;
    state->page = whole && !closing ? UI_INSPECTOR_PAGE : UI_PLOT_PAGE;
    state->scroll = 0;
    return DS_OK;
}

static void offer_subjects(ui_app *app, ui_completions *completions)
{
    completions->start = 0;
    ui_offer_words(completions, ui_subject_words);
    if (app->model.scope) {
        ui_offer_names(completions, &app->model.scope->pops.levels);
        ui_offer_names(completions, &app->model.scope->data->samples.ids);
    }
}

static bool has_subject(const ui_app *app)
{
    return !is_beside(app) && (app->state.cursor >= 0 || app->state.selection);
}

const ui_command ui_inspect_command = {
    .name = "inspect",
    .help = "Inspect the sample; its group or the selection",
    .hint = "inspect",
    .keys = {{.key = UI_KEY_ENTER}, {'v', "next", true}},
    .usage = "NAME",
    .complete = offer_subjects,
    .matters = has_subject,
    .run = inspect,
};
