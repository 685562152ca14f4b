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
