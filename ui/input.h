/* What comes from the keyboard and the mouse. */
#ifndef UI_INPUT_H
#define UI_INPUT_H

#include "core/base/common.h"

#define UI_CTRL(letter) ((letter) - '@')

/* Keys are their Unicode character, or one of these. */
enum {
    UI_KEY_INTERRUPT = 3,
    UI_KEY_TAB = 9,
    UI_KEY_ENTER = 13,
    UI_KEY_ESCAPE = 27,
    UI_KEY_SPACE = ' ',
    UI_KEY_BACKSPACE = 127,
    UI_KEY_LEFT = 0x110000,
    UI_KEY_RIGHT,
    UI_KEY_UP,
    UI_KEY_DOWN,
    UI_KEY_SHIFT_LEFT,
    UI_KEY_SHIFT_RIGHT,
    UI_KEY_SHIFT_UP,
    UI_KEY_SHIFT_DOWN,
    UI_KEY_PAGE_UP,
    UI_KEY_PAGE_DOWN,
    UI_KEY_BACK_TAB,
    UI_KEY_HOME,
    UI_KEY_END,
    UI_KEY_DELETE,
    UI_KEY_WORD_LEFT,
    UI_KEY_WORD_RIGHT,
};

/* Only the left button presses, drags and releases. */
typedef enum {
    UI_MOUSE_PRESS,
    UI_MOUSE_DRAG,
    UI_MOUSE_RELEASE,
    UI_MOUSE_WHEEL_UP,
    UI_MOUSE_WHEEL_DOWN,
} ui_mouse_action;

typedef struct {
    ui_mouse_action action;
    int x, y;      /* the cell of the grid, from 0; a drag may leave the grid */
    bool modified; /* Shift, Alt or Ctrl is held; terminals keep some of these for themselves */
} ui_mouse;

typedef enum { UI_NO_EVENT, UI_KEY_EVENT, UI_PASTE_EVENT, UI_MOUSE_EVENT } ui_event_kind;

typedef struct {
    ui_event_kind kind;
    int key; /* or one pasted character */
    ui_mouse mouse;
} ui_event;

/* Start from {0}. */
typedef struct {
    bool pasting;
    size_t n;
    char bytes[32]; /* an unfinished character or sequence */
} ui_decoder;

/* Takes the next byte from a terminal. An escape starts a sequence, so the caller tells the Esc key
 * apart. Unknown sequences and broken UTF-8 are dropped whole. */
ui_event ui_decode(ui_decoder *decoder, unsigned char byte);

#endif
