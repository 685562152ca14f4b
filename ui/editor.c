#include "ui/editor.h"

#include "ui/input.h"
#include "ui/plot/stream.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

bool ui_editor_replace(ui_editor *editor, size_t from, const char *text)
{
    const size_t length = strlen(text), rest = strlen(editor->text + editor->caret) + 1;
    if (from + length + rest > sizeof editor->text)
        return false;
    memmove(editor->text + from + length, editor->text + editor->caret, rest);
    for (editor->caret = from; *text; text++)
        editor->text[editor->caret++] = *text;
    return true;
}

/* An accent goes with its letter. */
static bool starts_character(const char *text)
{
    uint32_t code;
    if ((*text & 0xc0) == 0x80)
        return false;
    return !*text || !ds_utf8_decode(text, strnlen(text, 4), &code) || wcwidth((wchar_t)code) != 0;
}

static size_t character_before(const char *text, size_t at)
{
    while (at > 0 && !starts_character(text + --at))
        continue;
    return at;
}

static size_t character_after(const char *text, size_t at)
{
    while (text[at] && !starts_character(text + ++at))
        continue;
    return at;
}

static size_t word_before(const char *text, size_t at)
{
    while (at > 0 && text[at - 1] == ' ')
        at--;
    while (at > 0 && text[at - 1] != ' ')
        at--;
    return at;
}

static size_t word_after(const char *text, size_t at)
{
    at += strspn(text + at, " ");
    return at + strcspn(text + at, " ");
}

/* Where a key moves the caret, or how far it deletes. */
static size_t reach_of(const ui_editor *editor, int key)
{
    switch (key) {
    case UI_KEY_LEFT:
    case UI_CTRL('B'):
    case UI_KEY_BACKSPACE:
        return character_before(editor->text, editor->caret);
    case UI_KEY_RIGHT:
    case UI_CTRL('F'):
    case UI_KEY_DELETE:
    case UI_CTRL('D'):
        return character_after(editor->text, editor->caret);
    case UI_KEY_WORD_LEFT:
    case UI_CTRL('W'):
        return word_before(editor->text, editor->caret);
    case UI_KEY_WORD_RIGHT:
        return word_after(editor->text, editor->caret);
    case UI_KEY_HOME:
    case UI_CTRL('A'):
    case UI_CTRL('U'):
        return 0;
    case UI_KEY_END:
    case UI_CTRL('E'):
    case UI_CTRL('K'):
        return strlen(editor->text);
    default:
        return editor->caret;
    }
}

static bool deletes(int key)
{
    return key == UI_KEY_BACKSPACE || key == UI_KEY_DELETE || key == UI_CTRL('D') ||
           key == UI_CTRL('W') || key == UI_CTRL('U') || key == UI_CTRL('K');
}

bool ui_editor_press(ui_editor *editor, int key)
{
    if ((key >= ' ' && key < UI_KEY_BACKSPACE) || (key >= 0xa0 && key < UI_KEY_LEFT)) {
        ds_text character = {0};
        ui_append_code(&character, (uint32_t)key);
        const bool typed = ui_editor_replace(editor, editor->caret, ds_text_string(&character));
        ds_text_free(&character);
        return typed;
    }
    const size_t from = editor->caret, to = reach_of(editor, key);
    editor->caret = deletes(key) ? ds_max(from, to) : to;
    return !deletes(key) || ui_editor_replace(editor, ds_min(from, to), "");
}

static int width_between(const ui_editor *editor, ui_grid *grid, size_t from, size_t to)
{
    char part[UI_LINE_SIZE];
    snprintf(part, sizeof part, "%.*s", (int)(to - from), editor->text + from);
    return ui_text_width(grid, part);
}

int ui_editor_draw(const ui_editor *editor, ui_grid *grid, ui_rect row)
{
    size_t start = editor->caret;
    int before = 0;
    while (start > 0 && before < row.width - 6) {
        const size_t previous = character_before(editor->text, start);
        before += width_between(editor, grid, previous, start);
        start = previous;
    }
    const int x = row.x + (start > 0);
    if (start > 0)
        ui_grid_put(grid, row.x, row.y, U'…', ui_ink(UI_MUTED));
    const int used =
        ui_grid_text(grid, x, row.y, row.width - 1, editor->text + start, ui_ink(UI_PLAIN));
    ui_cell *caret = ui_grid_at(grid, x + before, row.y);
    if (caret)
        caret->style.reverse = true;
    return x - row.x + used;
}
