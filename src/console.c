#include "src/console.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 24 };

static void print_plain(const char *kind, const char *raw)
{
    ds_text plain = {0};
    ds_text_append_plain(&plain, raw);
    fprintf(stderr, "demescope: %s%s\n", kind,
            plain.failed ? "not enough memory" : ds_text_string(&plain));
    ds_text_free(&plain);
}

void cli_print_error(const char *message)
{
    print_plain("", message);
}

void cli_print_notes(const char *lines, ds_names *seen)
{
    ds_text line = {0};
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        ds_text_clear(&line);
        ds_text_append(&line, lines, length);
        lines += length + (lines[length] == '\n');
        const char *note = ds_text_string(&line);
        if (seen && ds_names_find(seen, note) >= 0)
            continue;
        if (seen)
            ds_names_add(seen, note);
        print_plain("note: ", note);
    }
    ds_text_free(&line);
}

/* A job in the background would scribble over the user's prompt. */
static bool can_draw(void)
{
    const char *terminal = getenv("TERM");
    return terminal && strcmp(terminal, "dumb") != 0 && tcgetpgrp(STDERR_FILENO) == getpgrp();
}

static void draw_bar(const ds_activity *activity, double seconds)
{
    const double fraction = activity->fraction > 0 ? ds_clamp(activity->fraction, 0, 1) : 0;
    char bar[BAR_CELLS + 1] = "", line[160];
    memset(bar, '.', BAR_CELLS);
    memset(bar, '#', (size_t)(fraction * BAR_CELLS));
    snprintf(line, sizeof line, "%-18s [%s] %3d%%  %d s", activity->label, bar,
             (int)(fraction * 100), (int)seconds);
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, line);
}

void cli_wait(ds_study *study)
{
    const double start = ds_now();
    bool drawn = false;
    while (!ds_study_wait(study, 0.1)) {
        const ds_activity activity = ds_study_activity(study);
        if (activity.busy && can_draw()) {
            draw_bar(&activity, ds_now() - start);
            drawn = true;
        }
    }
    if (drawn && can_draw())
        fputs("\r\033[K", stderr);
}
