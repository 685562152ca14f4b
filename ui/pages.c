/* Pages of text: a view's help, and the notes. */
#include "ui/screen.h"

#include <string.h>

enum { TEXT_WIDTH = 76, KEYS_WIDTH = 16, TWO_COLUMNS = 140 };

/* A column of rows, of which those from `scroll` on are seen. */
typedef struct {
    ui_grid *grid;
    ui_rect area;
    int scroll, row;
} page;

/* Writes from the current row without moving on, and returns the rows taken. */
static int write_at(page *self, int indent, const char *text, ui_style style)
{
    const int top = ui_max(self->row - self->scroll, 0);
    const ui_rect rest = {self->area.x + indent, self->area.y + top, self->area.width - indent,
                          self->area.height - top};
    return ui_grid_paragraph(self->grid, rest, ui_max(self->scroll - self->row, 0), text, style);
}

static void write_title(page *self, const char *title)
{
    self->row += self->row > 0;
    self->row += write_at(self, 0, title, (ui_style){.bold = true});
}

static void write_commands(page *self, const char *title, ui_commands list)
{
    ds_text keys = {0};
    write_title(self, title);
    for (; *list; list++) {
        ds_text_clear(&keys);
        ui_describe_keys(*list, true, self->grid->theme.ascii, &keys);
        write_at(self, 0, ds_text_string(&keys), ui_ink(UI_ACCENT));
        self->row += ui_text_width(self->grid, ds_text_string(&keys)) >= KEYS_WIDTH;
        self->row += write_at(self, KEYS_WIDTH, (*list)->help, ui_ink(UI_PLAIN));
    }
    ds_text_free(&keys);
}

static int write_help(page *self, const ui_view *view, bool two_columns)
{
    page beside = *self;
    beside.area.x += self->area.width + 4;
    page *guide = two_columns ? &beside : self;
    write_commands(self, "Keys of this view", view->commands);
    write_title(guide, "How to read it");
    guide->row += write_at(guide, 0, view->guide, ui_ink(UI_PLAIN));
    write_commands(self, "Everywhere", ui_global_commands);
    return ui_max(self->row, guide->row);
}

static int write_notes(page *self, const char *notes)
{
    ds_text note = {0};
    write_title(self, *notes ? "Notes" : "There are no notes.");
    for (size_t length; *notes; notes += length + 1) {
        length = strcspn(notes, "\n");
        ds_text_clear(&note);
        ds_text_append(&note, notes, length);
        write_at(self, 0, "·", ui_ink(UI_ACCENT));
        self->row += write_at(self, 2, ds_text_string(&note), ui_ink(UI_PLAIN));
    }
    ds_text_free(&note);
    return self->row;
}

int ui_draw_page(ui_app *app, ui_rect area)
{
    const bool help = app->state.page == UI_HELP_PAGE, wide = area.width >= TWO_COLUMNS;
    const int width =
        help ? ui_min(wide ? (area.width - 6) / 2 : area.width - 2, TEXT_WIDTH) : area.width - 2;
    page self = {
        &app->grid, {area.x + 1, area.y + 1, width, area.height - 1}, app->state.scroll, 0};
    const int rows = help ? write_help(&self, ui_views[app->state.view], wide)
                          : write_notes(&self, ds_text_string(&app->notes));
    return ui_max(rows - self.area.height, 0);
}
