/* One line of UTF-8 text being edited, with the keys of a shell. */
#ifndef UI_EDITOR_H
#define UI_EDITOR_H

#include "ui/plot/grid.h"

enum { UI_LINE_SIZE = 1024 };

/* Start from {0}. */
typedef struct {
    char text[UI_LINE_SIZE];
    size_t caret; /* in bytes */
} ui_editor;

/* Puts `text` in place of the bytes from `from` to the caret. False, changing nothing, if the line
 * would be too long. */
bool ui_editor_replace(ui_editor *editor, size_t from, const char *text);
/* Moves, deletes or types. False if there is no room for the character. */
bool ui_editor_press(ui_editor *editor, int key);

/* Draws as much around the caret as fits, and returns the cells used. */
int ui_editor_draw(const ui_editor *editor, ui_grid *grid, ui_rect row);

#endif
