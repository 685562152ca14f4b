/* The terminal, through curses, and the signals that concern it. There is one in a process, used
 * from one thread. However the program ends, short of SIGKILL, the terminal is put back. */
#ifndef UI_TERMINAL_H
#define UI_TERMINAL_H

#include "ui/input.h"
#include "ui/plot/grid.h"
#include "ui/ui.h"

/* Errors: DS_EUSAGE if there is no usable terminal, DS_EIO. */
DS_MUST_CHECK ds_status ui_terminal_open(const ui_display *display, ds_task *task);
/* Gives the screen back. If a signal or hang-up ended the session, the process then dies of it. */
void ui_terminal_leave(void);
/* After leaving, once no thread can call ui_terminal_wake. */
void ui_terminal_close(void);

ui_theme ui_terminal_theme(void);
ui_rect ui_terminal_size(void);

/* Ends a wait. Safe from any thread and from signal handlers. */
void ui_terminal_wake(void *unused);
/* Sleeps until there is a key, a wake or a new size, but no longer than `seconds` unless that is
 * negative. False if the session has to end. */
bool ui_terminal_wait(double seconds);
/* The next event, or UI_NO_EVENT if none is waiting. While `typing`, Alt makes keys work on words.
 */
ui_event ui_terminal_event(bool typing);
void ui_terminal_capture_mouse(bool capture);

/* Sends what differs from the last grid shown. Returns false without memory. */
DS_MUST_CHECK bool ui_terminal_show(const ui_grid *grid);

#endif
