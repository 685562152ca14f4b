/* The real program on a pseudo-terminal, with libvterm as its screen. One at a time. */
#ifndef TESTS_SUPPORT_TERMINAL_H
#define TESTS_SUPPORT_TERMINAL_H

#include "tests/support/program.h"

/* `settings` are NAME=value and override an xterm-256color in a UTF-8 locale; they may be NULL. */
void terminal_start(int width, int height, const char *const *settings, const char *const *words);

void terminal_type(const char *bytes);
void terminal_paste(const char *text); /* bracketed if the program asked for that */
void terminal_resize(int width, int height);
void terminal_signal(int number);
void terminal_hang_up(void);

/* Reads output until the screen has `text`, and fails if the program ends first. */
void terminal_await(const char *text);
/* Reads output until the alternate screen has been entered this many times. */
void terminal_await_entries(int n_entries);
/* Reads output until none comes for a moment, and returns how many bytes there were. */
size_t terminal_drain(void);
/* Waits for the program to end. Returns its exit status, or 128 plus the signal. */
int terminal_finish(void);

const char *terminal_text(void); /* a line for each row; valid until the next call */
/* The palette index of the ink where `text` first starts on the screen, or -1 for the default. */
int terminal_ink(const char *text);
long terminal_true_ink(const char *text); /* 0xRRGGBB, or -1 unless it was sent as that */
bool terminal_reports_mouse(void);
size_t terminal_count_colors(void); /* distinct inks and papers, defaults aside */

/* On the main screen, with the cursor shown, the mouse and pastes left alone, and the line modes
 * that it started with. */
bool terminal_is_restored(void);

#endif
