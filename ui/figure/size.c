#include "ui/figure/size.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_MM = 50, MOST_MM = 1200, LEAST_DPI = 50, MOST_DPI = 1200 };

/* Digits with an optional point, in any locale. 0 if there are none. */
static double read_decimal(const char **text)
{
    double value = 0, divisor = 0;
    for (; (**text >= '0' && **text <= '9') || (**text == '.' && divisor == 0); ++*text) {
        divisor = **text == '.' ? 1 : divisor * 10;
        value = **text == '.' ? value : value * 10 + (**text - '0');
    }
    return divisor > 0 ? value / divisor : value;
}

static bool is_sensible(double millimetres)
{
    return millimetres >= LEAST_MM && millimetres <= MOST_MM;
}

ds_status ui_figure_set_size(ui_figure_size *size, const char *text, ds_task *task)
{
    const char *rest = text;
    const double width = read_decimal(&rest);
    const bool has_height = *rest == 'x' || *rest == 'X';
    rest += has_height;
    const double height = read_decimal(&rest);
    const double unit = !strcmp(rest, "mm")   ? 1
                        : !strcmp(rest, "cm") ? 10
                        : !strcmp(rest, "in") ? 25.4
                                              : 0;
    if (strcmp(text, "auto") != 0 &&
        (!is_sensible(width * unit) || (has_height && !is_sensible(height * unit))))
        return ds_fail(task, DS_EUSAGE,
                       "a figure's size is like 180x120mm, 7x5in or 9cm, with sides of %d to "
                       "%d mm, not '%s'",
                       LEAST_MM, MOST_MM, text);
    size->width = width * unit * 72 / 25.4;
    size->height = height * unit * 72 / 25.4;
    return DS_OK;
}

ds_status ui_figure_set_dpi(ui_figure_size *size, const char *text, ds_task *task)
{
    const char *rest = text;
    const double dpi = read_decimal(&rest);
    if (*rest || dpi < LEAST_DPI || dpi > MOST_DPI)
        return ds_fail(task, DS_EUSAGE, "a figure's dpi is a number from %d to %d, not '%s'",
                       LEAST_DPI, MOST_DPI, text);
    size->dpi = dpi;
    return DS_OK;
}
