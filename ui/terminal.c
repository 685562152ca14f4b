#include "ui/terminal.h"

#include "ui/display.h"
#include "ui/plot/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <curses.h>
#include <term.h>

static const int deferred_signals[] = {SIGHUP,  SIGINT,  SIGTERM,  SIGQUIT, SIGUSR1, SIGUSR2,
                                       SIGALRM, SIGXCPU, SIGWINCH, SIGTSTP, SIGCONT};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define MOUSE_ON "\033[?1002h\033[?1006h"
#define MOUSE_OFF "\033[?1006l\033[?1002l"

/* Signal handlers need this to be global. */
static struct {
    SCREEN *screen;
    ui_theme theme;
    ui_decoder decoder;
    ui_grid shown; /* it has no cells in use when the screen must be painted afresh */
    ds_text frame;
    bool mouse;
    int wake[2];
    int stderr_copy; /* -1 unless it is silenced */
    struct termios shell_mode;
    char goodbye[256]; /* undoes every mode, for when curses cannot be called */
    struct sigaction previous[NSIG];
    atomic_int fatal_signal;
    atomic_bool resized, suspended, continued;
} terminal;

void ui_terminal_wake(void *unused)
{
    (void)unused;
    const int saved = errno;
    /* A full pipe already wakes the loop. */
    const ssize_t written = write(terminal.wake[1], "", 1);
    (void)written;
    errno = saved;
}

static void defer_signal(int number)
{
    if (number == SIGWINCH)
        terminal.resized = true;
    else if (number == SIGTSTP)
        terminal.suspended = true;
    else if (number == SIGCONT)
        terminal.continued = true;
    else
        terminal.fatal_signal = number;
    ui_terminal_wake(NULL);
}

static void restore_stderr(void)
{
    if (terminal.stderr_copy >= 0)
        dup2(terminal.stderr_copy, STDERR_FILENO);
}

static void crash(int number)
{
    const ssize_t written = write(STDOUT_FILENO, terminal.goodbye, strlen(terminal.goodbye));
    (void)written;
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.shell_mode);
    restore_stderr();
    sigaction(number, &terminal.previous[number], NULL);
    raise(number);
}

static void catch_signals(const int *numbers, size_t n, void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK};
    for (size_t i = 0; i < n; i++)
        sigaction(numbers[i], &action, &terminal.previous[numbers[i]]);
}

static void release_signals(const int *numbers, size_t n)
{
    for (size_t i = 0; i < n; i++)
        sigaction(numbers[i], &terminal.previous[numbers[i]], NULL);
}

static const char *capability(const char *name)
{
    const char *value = tigetstr(name);
    /* Padding, which only curses can send, is marked with "$<". */
    return value && !strstr(value, "$<") ? value : "";
}

static void send(const char *bytes)
{
    for (size_t left = strlen(bytes); left > 0;) {
        const ssize_t written = write(STDOUT_FILENO, bytes, left);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){STDOUT_FILENO, POLLOUT, 0}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return;
        bytes += written > 0 ? written : 0;
        left -= written > 0 ? (size_t)written : 0;
    }
}

/* Enters the screen if it was left, and blanks it. */
static void start_afresh(void)
{
    clearok(curscr, TRUE);
    refresh();
    send(terminal.mouse ? PASTE_ON MOUSE_ON : PASTE_ON);
    terminal.shown.height = 0;
}

static void give_back_screen(void)
{
    send(MOUSE_OFF PASTE_OFF);
    endwin();
}

void ui_terminal_capture_mouse(bool capture)
{
    if (capture != terminal.mouse)
        send(capture ? MOUSE_ON : MOUSE_OFF);
    terminal.mouse = capture;
}

/* Leaves to ui_decode what curses would report in a form of its own, or not at all. */
static void forget_keys(void)
{
    static const char *const sequences[] = {"\033[<",    "\033[M",    "\033[200~", "\033[201~",
                                            "\033[1;3C", "\033[1;3D", "\033[1;5C", "\033[1;5D"};
    for (size_t i = 0; i < DS_COUNT(sequences); i++)
        define_key(sequences[i], 0);
}

static void set_modes(void)
{
    cbreak();
    noecho();
    nonl();
    curs_set(0);
    keypad(stdscr, TRUE);
    forget_keys();
    nodelay(stdscr, TRUE);
    leaveok(stdscr, TRUE);
    if (!getenv("ESCDELAY"))
        set_escdelay(50);
    /* Ctrl-C is a key that cancels work, so that SIGINT from elsewhere can still end the program.
     */
    struct termios mode;
    if (tcgetattr(STDIN_FILENO, &mode) == 0) {
        mode.c_cc[VINTR] = _POSIX_VDISABLE;
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
        def_prog_mode();
    }
}

/* Libraries print there, over the screen. */
static void silence_stderr(void)
{
    const int null = isatty(STDERR_FILENO) ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (null < 0)
        return;
    terminal.stderr_copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (terminal.stderr_copy >= 0)
        dup2(null, STDERR_FILENO);
    close(null);
}

/* Servers often lack the entries of newer terminals, all of which understand xterm's. */
static bool is_known_type(void)
{
    int error;
    if (setupterm(NULL, STDOUT_FILENO, &error) != OK)
        return false;
    del_curterm(cur_term);
    return true;
}

ds_status ui_terminal_open(const ui_display *display, ds_task *task)
{
    const char *term = getenv("TERM");
    terminal.stderr_copy = -1;
    if (isatty(STDOUT_FILENO) && !isatty(STDIN_FILENO))
        return ds_fail(
            task, DS_EUSAGE,
            "the explorer takes its keys from standard input, which is not the terminal. "
            "To explore a command's output, write: demescope <(COMMAND)");
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &terminal.shell_mode) != 0 ||
        (term && strcmp(term, "dumb") == 0))
        return ds_fail(
            task, DS_EUSAGE,
            "the explorer needs a terminal; without one, use 'demescope plot' or 'demescope run'");
    if (pipe2(terminal.wake, O_NONBLOCK | O_CLOEXEC) != 0)
        return ds_fail(task, DS_EIO, "cannot start the explorer: %s", strerror(errno));
    terminal.theme.ascii = ui_display_is_ascii(display);
    /* Before curses, which would install handlers of its own. */
    catch_signals(deferred_signals, DS_COUNT(deferred_signals), defer_signal);
    catch_signals(crash_signals, DS_COUNT(crash_signals), crash);
    terminal.screen = newterm(is_known_type() ? NULL : "xterm-256color", stdout, stdin);
    if (!terminal.screen) {
        ui_terminal_leave();
        ui_terminal_close();
        return ds_fail(task, DS_EUSAGE, "the terminal type '%s' is unknown", term ? term : "");
    }
    snprintf(terminal.goodbye, sizeof terminal.goodbye, MOUSE_OFF PASTE_OFF "%s%s%s%s",
             capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
    terminal.theme.depth = ui_display_depth(display, tigetnum("colors"));
    set_modes();
    start_afresh();
    silence_stderr();
    return DS_OK;
}

void ui_terminal_leave(void)
{
    if (terminal.screen) {
        give_back_screen();
        /* Reports still on their way would be typed at the shell. */
        if (terminal.mouse)
            flushinp();
    }
    restore_stderr();
    release_signals(deferred_signals, DS_COUNT(deferred_signals));
    release_signals(crash_signals, DS_COUNT(crash_signals));
    if (terminal.fatal_signal) {
        signal(terminal.fatal_signal, SIG_DFL);
        raise(terminal.fatal_signal);
    }
}

void ui_terminal_close(void)
{
    if (terminal.screen)
        delscreen(terminal.screen);
    terminal.screen = NULL;
    ui_grid_free(&terminal.shown);
    ds_text_free(&terminal.frame);
    if (terminal.stderr_copy >= 0)
        close(terminal.stderr_copy);
    close(terminal.wake[0]);
    close(terminal.wake[1]);
}

ui_theme ui_terminal_theme(void)
{
    return terminal.theme;
}

ui_rect ui_terminal_size(void)
{
    return (ui_rect){0, 0, ui_min(COLS, UI_MAX_SIDE), ui_min(LINES, UI_MAX_SIDE)};
}

static void suspend(void)
{
    struct sigaction own;
    give_back_screen();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &own);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &own, NULL);
}

static void take_new_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    start_afresh();
}

bool ui_terminal_wait(double seconds)
{
    struct pollfd watched[] = {{STDIN_FILENO, POLLIN, 0}, {terminal.wake[0], POLLIN, 0}};
    poll(watched, DS_COUNT(watched), seconds < 0 ? -1 : 1 + (int)(1000 * seconds));
    for (char bytes[256]; read(terminal.wake[0], bytes, sizeof bytes) > 0;)
        continue;
    if (watched[0].revents & (POLLHUP | POLLERR | POLLNVAL) && !terminal.fatal_signal)
        terminal.fatal_signal = SIGHUP;
    if (terminal.fatal_signal)
        return false;
    const bool suspended = atomic_exchange(&terminal.suspended, false);
    if (suspended)
        suspend();
    /* After any stop, a shell may have changed the modes and written over the screen. */
    const bool continued = atomic_exchange(&terminal.continued, false) || suspended;
    if (continued)
        reset_prog_mode();
    if (atomic_exchange(&terminal.resized, false) || continued)
        take_new_size();
    return true;
}

static int named_key(int code)
{
    static const int keys[][2] = {
        {KEY_LEFT, UI_KEY_LEFT},
        {KEY_RIGHT, UI_KEY_RIGHT},
        {KEY_UP, UI_KEY_UP},
        {KEY_DOWN, UI_KEY_DOWN},
        {KEY_SLEFT, UI_KEY_SHIFT_LEFT},
        {KEY_SRIGHT, UI_KEY_SHIFT_RIGHT},
        {KEY_SR, UI_KEY_SHIFT_UP},
        {KEY_SF, UI_KEY_SHIFT_DOWN},
        {KEY_PPAGE, UI_KEY_PAGE_UP},
        {KEY_NPAGE, UI_KEY_PAGE_DOWN},
        {KEY_BTAB, UI_KEY_BACK_TAB},
        {KEY_HOME, UI_KEY_HOME},
        {KEY_END, UI_KEY_END},
        {KEY_DC, UI_KEY_DELETE},
        {KEY_ENTER, UI_KEY_ENTER},
        {KEY_BACKSPACE, UI_KEY_BACKSPACE},
    };
    for (size_t i = 0; i < DS_COUNT(keys); i++)
        if (keys[i][0] == code)
            return keys[i][1];
    return 0;
}

static int peek(void)
{
    const int code = getch();
    if (code != ERR)
        ungetch(code);
    return code;
}

/* Curses has waited for what may follow an escape. Returns 0 if it starts a sequence. */
static int escaped_key(bool typing)
{
    const int next = peek();
    if (next == '[')
        return 0;
    const int key = next == 'b'                                         ? UI_KEY_WORD_LEFT
                    : next == 'f'                                       ? UI_KEY_WORD_RIGHT
                    : next == KEY_BACKSPACE || next == UI_KEY_BACKSPACE ? UI_CTRL('W')
                                                                        : 0;
    if (!typing || !key)
        return UI_KEY_ESCAPE;
    getch();
    return key;
}

ui_event ui_terminal_event(bool typing)
{
    ui_decoder *decoder = &terminal.decoder;
    for (int code; (code = getch()) != ERR;) {
        /* The way out of a paste whose end was lost. */
        if (decoder->pasting && code == UI_KEY_INTERRUPT && peek() == ERR)
            *decoder = (ui_decoder){0};
        const int key = decoder->pasting        ? 0
                        : code == UI_KEY_ESCAPE ? escaped_key(typing)
                                                : named_key(code);
        if (key) {
            decoder->n = 0;
            return (ui_event){UI_KEY_EVENT, .key = key};
        }
        const ui_event event =
            code <= UCHAR_MAX ? ui_decode(decoder, (unsigned char)code) : (ui_event){0};
        if (event.kind != UI_NO_EVENT)
            return event;
    }
    return (ui_event){0};
}

/* Not through curses, which has true colour only with entries that few servers install. */
bool ui_terminal_show(const ui_grid *grid)
{
    ds_text_clear(&terminal.frame);
    if (!ui_grid_stream_changes(grid, &terminal.shown, &terminal.frame))
        return false;
    send(ds_text_string(&terminal.frame));
    return true;
}
