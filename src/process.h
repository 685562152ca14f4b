/* What belongs to the whole process: its start and its signals. */
#ifndef SRC_PROCESS_H
#define SRC_PROCESS_H

#include "core/base/task.h"

/* The first thing that main calls. */
void cli_start_process(void);

/* While unfinished files exist, a signal to stop only cancels `task`. Release it once they are
 * cleared away: the process then dies of that signal. */
void cli_hold_signals(ds_task *task);
void cli_release_signals(void);

#endif
