/* Standard error: notes, errors and the progress bar. */
#ifndef SRC_CONSOLE_H
#define SRC_CONSOLE_H

#include "core/study/study.h"

/* Prints each line as a note, unless `seen` has it; `seen` may be NULL. */
void cli_print_notes(const char *lines, ds_names *seen);
void cli_print_error(const char *message);

/* Waits for everything that the study was asked for, with a progress bar on a terminal. */
void cli_wait(ds_study *study);

#endif
