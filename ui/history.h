/* The lines that were typed, oldest first, each after the sign of its prompt. */
#ifndef UI_HISTORY_H
#define UI_HISTORY_H

#include "core/base/text.h"

/* Start from {0}. `folder` is where it persists, or NULL. It is a convenience, so a file that
 * cannot be used, or is of another version, is left alone and the lines last for the session. */
typedef struct {
    ds_strings lines;
    bool loaded, persists;
} ui_history;

void ui_history_load(ui_history *history, const char *folder); /* the first call alone reads */
void ui_history_add(ui_history *history, const char *folder, const char *line);

#endif
