/* Pages of text: a view's help, the notes, and the command that reproduces the screen. */
#include "ui/screen.h"

#include <string.h>

enum { TEXT_WIDTH = 96, KEYS_WIDTH = 14, NAME_WIDTH = 14, TWO_COLUMNS = 140 };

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

/* As write_at, wrapping at `width`. */
static int write_column(const page *self, int indent, int width, const ds_text *text, ui_color ink)
{
    page column = *self;
    column.area.width = indent + width - 1;
    return write_at(&column, indent, ds_text_string(text), ui_ink(ink));
}

static void write_commands(page *self, const char *title, ui_commands list)
{
    const bool narrow = self->area.width < 60;
    ds_text text = {0};
    write_title(self, title);
    for (; *list; list++) {
        ds_text_clear(&text);
        ui_describe_keys(*list, true, self->grid->theme.ascii, &text);
        const int key_rows = write_column(self, 0, KEYS_WIDTH, &text, UI_ACCENT);
        ds_text_clear(&text);
        ds_text_printf(&text, ":%s", (*list)->name);
        const int rows =
            ui_max(key_rows, write_column(self, KEYS_WIDTH, NAME_WIDTH, &text, UI_MUTED));
        self->row += narrow ? rows : 0;
        const int help_rows =
            write_at(self, narrow ? 2 : KEYS_WIDTH + NAME_WIDTH, (*list)->help, ui_ink(UI_PLAIN));
        self->row += narrow ? help_rows : ui_max(rows, help_rows);
    }
    ds_text_free(&text);
}

static int write_help(page *self, const ui_view *view, bool two_columns)
{
    page beside = *self;
    beside.area.x += self->area.width + 4;
    write_title(self, "How to read it");
    self->row += write_at(self, 0, view->guide, ui_ink(UI_PLAIN));
    write_commands(self, "Keys of this view", view->commands);
    page *rest = two_columns ? &beside : self;
    write_commands(rest, "Selecting and regrouping", ui_selection_commands);
    write_commands(rest, "Everywhere", ui_global_commands);
    return ui_max(self->row, rest->row);
}

/* The command starts in the first column, since a margin would be copied into its broken words. */
static int write_recipe(page *self, ui_app *app)
{
    ds_text command = {0};
    write_title(self, "To get these numbers without a screen");
    self->row++;
    page edge = *self;
    edge.area.x = 0;
    edge.area.width = app->width;
    const bool known = ui_write_recipe(app, app->width - 1, &command);
    self->row += 1 + write_at(known ? &edge : self, 0,
                              known ? ds_text_string(&command) : "Press ! for the command.",
                              ui_ink(UI_ACCENT));
    ds_text_free(&command);
    self->row +=
        write_at(self, 0, "Run it in the folder where the explorer was started.", ui_ink(UI_MUTED));
    if (known && app->subset_path.length)
        self->row += write_at(
            self, 0,
            "Keep the subset file with it: that holds the drill-down, groups and reference.",
            ui_ink(UI_MUTED));
    if (app->state.runs[app->state.k])
        self->row += write_at(self, 0, "It writes the best run at each K, not the one shown.",
                              ui_ink(UI_WARNING));
    return self->row;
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
                     : app->state.page == UI_RECIPE_PAGE
                         ? write_recipe(&self, app)
                         : write_notes(&self, ds_text_string(&app->notes));
    return ui_max(rows - self.area.height, 0);
}
