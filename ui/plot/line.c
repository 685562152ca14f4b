#include "ui/plot/line.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void add_span(ui_line *line, ui_span span)
{
    if (line->n_spans < DS_COUNT(line->spans))
        line->spans[line->n_spans++] = span;
}

DS_PRINTF(3, 0)
static void add_words(ui_line *line, ui_span span, const char *format, va_list arguments)
{
    if (line->used == sizeof line->text)
        return;
    span.start = line->used;
    vsnprintf(line->text + span.start, sizeof line->text - span.start, format, arguments);
    line->used += strlen(line->text + span.start) + 1;
    add_span(line, span);
}

void ui_line_add(ui_line *line, ui_color color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_words(line, (ui_span){.kind = UI_WORDS, .color = color}, format, arguments);
    va_end(arguments);
}

void ui_line_strong(ui_line *line, ui_color color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_words(line, (ui_span){.kind = UI_STRONG_WORDS, .color = color}, format, arguments);
    va_end(arguments);
}

void ui_line_name(ui_line *line, ui_color color, const char *name)
{
    add_span(line, (ui_span){.kind = UI_NAME, .color = color, .name = name});
}

void ui_line_swatch(ui_line *line, ui_color color)
{
    add_span(line, (ui_span){.kind = UI_SWATCH, .color = color, .name = ""});
}

void ui_line_break(ui_line *line)
{
    if (line->n_spans)
        add_span(line, (ui_span){.kind = UI_WORDS, .color = UI_FAINT, .name = " · "});
}

const char *ui_span_text(const ui_line *line, const ui_span *span)
{
    return span->name ? span->name : line->text + span->start;
}
