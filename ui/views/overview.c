#include "ui/coloring.h"
#include "ui/views/view.h"

static const ui_view_id parts[] = {UI_PCA, UI_ADMIXTURE, UI_TREE_VIEW, UI_RESIDUALS};

static void needs(const ui_state *state, ui_requests *requests)
{
    for (size_t i = 0; i < DS_COUNT(parts); i++)
        ui_views[parts[i]]->needs(state, requests);
}

static void describe(ui_model *model, const ui_state *state, size_t row, ui_line *line)
{
    ui_admixture_view.describe(model, state, row, line);
}

const ui_view ui_overview_view = {
    .name = "overview",
    .title = "Overview",
    .brief = "All",
    .key = '0',
    .guide = "Four answers to one question: how do these samples group? Each fills in as its "
             "analysis finishes, and opens in full with its number.\n\n"
             "The cursor moves over the PCA and marks the same sample in the other three. It stays "
             "on that sample when you change view.\n\n"
             "Believe a grouping when the views agree and the residuals show no blocks. A tilde "
             "beside bars marks a preview or a fit that did not converge.",
    .commands = (const ui_command *const[]){&ui_move_command, &ui_sample_command, &ui_k_command,
                                            &ui_cut_command, &ui_order_command, &ui_color_command,
                                            &ui_show_command, NULL},
    .needs = needs,
    .describe = describe,
    .n_parts = DS_COUNT(parts),
    .parts = parts,
};
