/* The sequences are those of "XTerm Control Sequences". */
#include "ui/input.h"

#include "core/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { MODIFIERS = 4 | 8 | 16, MOTION = 32, WHEEL = 64, OLD_MOUSE_LENGTH = 6, FARTHEST = 9999 };

/* Columns and rows count from 1. */
static ui_event mouse_event(long button, long column, long row, bool released)
{
    const long which = button & ~(long)(MODIFIERS | MOTION);
    if ((which != 0 && which != WHEEL && which != WHEEL + 1) || column < 0 || row < 0 ||
        column > FARTHEST || row > FARTHEST)
        return (ui_event){0};
    const ui_mouse_action action = which == WHEEL    ? UI_MOUSE_WHEEL_UP
                                   : which != 0      ? UI_MOUSE_WHEEL_DOWN
                                   : released        ? UI_MOUSE_RELEASE
                                   : button & MOTION ? UI_MOUSE_DRAG
                                                     : UI_MOUSE_PRESS;
    return (ui_event){UI_MOUSE_EVENT,
                      .mouse = {action, (int)column - 1, (int)row - 1, (button & MODIFIERS) != 0}};
}

/* "button;column;row", then M, or m for a release. */
static ui_event read_mouse(const char *report)
{
    long numbers[3];
    char *end = NULL;
    for (size_t i = 0; i < DS_COUNT(numbers); i++, report = end + 1) {
        numbers[i] = strtol(report, &end, 10);
        if (end == report || !*end || !strchr(i < 2 ? ";" : "Mm", *end))
            return (ui_event){0};
    }
    return mouse_event(numbers[0], numbers[1], numbers[2], *end == 'm');
}

/* What terminals without mode 1006 send: three bytes, each 32 more than its number. */
static ui_event read_old_mouse(const unsigned char *report)
{
    const int button = report[0] - ' ';
    const bool released = (button & ~MODIFIERS) == 3;
    return mouse_event(released ? button - 3 : button, report[1] - ' ', report[2] - ' ', released);
}

/* Keys that terminals send but that their entries, screen's above all, often leave out. */
static ui_event read_key(const char *sequence)
{
    static const struct {
        const char *sequence;
        int key;
    } keys[] = {
        {"A", UI_KEY_UP},
        {"B", UI_KEY_DOWN},
        {"C", UI_KEY_RIGHT},
        {"D", UI_KEY_LEFT},
        {"H", UI_KEY_HOME},
        {"F", UI_KEY_END},
        {"1~", UI_KEY_HOME},
        {"4~", UI_KEY_END},
        {"3~", UI_KEY_DELETE},
        {"Z", UI_KEY_BACK_TAB},
        {"1;2A", UI_KEY_SHIFT_UP},
        {"1;2B", UI_KEY_SHIFT_DOWN},
        {"1;2C", UI_KEY_SHIFT_RIGHT},
        {"1;2D", UI_KEY_SHIFT_LEFT},
        {"1;3C", UI_KEY_WORD_RIGHT},
        {"1;3D", UI_KEY_WORD_LEFT},
        {"1;5C", UI_KEY_WORD_RIGHT},
        {"1;5D", UI_KEY_WORD_LEFT},
    };
    for (size_t i = 0; i < DS_COUNT(keys); i++)
        if (strcmp(keys[i].sequence, sequence) == 0)
            return (ui_event){UI_KEY_EVENT, .key = keys[i].key};
    return (ui_event){0};
}

static ui_event continue_sequence(ui_decoder *decoder, unsigned char byte)
{
    const char *body = decoder->bytes + 2;
    const bool is_old_mouse = decoder->n > 2 && body[0] == 'M' && !decoder->pasting;
    const bool ends = decoder->n <= 2 ? byte != UI_KEY_ESCAPE && byte != '['
                      : is_old_mouse  ? decoder->n == OLD_MOUSE_LENGTH
                                      : byte < ' ' || byte >= '@';
    const size_t length = decoder->n;
    decoder->n = ends ? 0 : length;
    if (!ends || length <= 2)
        return (ui_event){0};
    if (strcmp(body, decoder->pasting ? "201~" : "200~") == 0)
        decoder->pasting = !decoder->pasting;
    if (decoder->pasting)
        return (ui_event){0};
    if (is_old_mouse)
        return read_old_mouse((const unsigned char *)body + 1);
    return body[0] == '<' ? read_mouse(body + 1) : read_key(body);
}

ui_event ui_decode(ui_decoder *decoder, unsigned char byte)
{
    const bool in_sequence = decoder->n > 0 && decoder->bytes[0] == UI_KEY_ESCAPE;
    const bool continues_character = (byte & 0xc0) == 0x80 && decoder->n < 4;
    if (byte == UI_KEY_ESCAPE || (!in_sequence && !continues_character))
        decoder->n = 0;
    if (decoder->n + 1 < sizeof decoder->bytes)
        decoder->bytes[decoder->n++] = (char)byte;
    decoder->bytes[decoder->n] = 0;
    if (decoder->bytes[0] == UI_KEY_ESCAPE)
        return continue_sequence(decoder, byte);
    uint32_t code;
    if (!ds_utf8_decode(decoder->bytes, decoder->n, &code))
        return (ui_event){0};
    decoder->n = 0;
    const int key = code == '\b' ? UI_KEY_BACKSPACE : code == '\n' ? UI_KEY_ENTER : (int)code;
    return (ui_event){decoder->pasting ? UI_PASTE_EVENT : UI_KEY_EVENT, .key = key};
}
