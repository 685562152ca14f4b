#include "ui/display.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static bool asks_for_utf8(void)
{
    const char *locale = setting("LC_ALL");
    locale = locale ? locale : setting("LC_CTYPE");
    locale = locale ? locale : setting("LANG");
    return locale && (strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8"));
}

bool ui_display_is_ascii(const ui_display *display)
{
    /* SSH forwards the names of locales that the server may not have. */
    if (!setlocale(LC_CTYPE, "") && asks_for_utf8())
        setlocale(LC_CTYPE, "C.UTF-8");
    return display->ascii || strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
}

bool ui_display_wants_color(const ui_display *display)
{
    return display->color == UI_COLOR_AUTO ? !setting("NO_COLOR")
                                           : display->color == UI_COLOR_ALWAYS;
}

static bool promises_true_color(void)
{
    const char *kind = setting("COLORTERM");
    /* GNU screen passes the variable on, but before version 5 garbles the colours. */
    return kind && (strcmp(kind, "truecolor") == 0 || strcmp(kind, "24bit") == 0) &&
           !setting("STY");
}

ui_depth ui_display_depth(const ui_display *display, int n_colors)
{
    if (!ui_display_wants_color(display) || n_colors < 8)
        return UI_MONOCHROME;
    if (n_colors >= 1 << 24 || promises_true_color())
        return UI_TRUE_COLOR;
    return n_colors >= 256 ? UI_256_COLORS : UI_8_COLORS;
}
