#include "tests/support/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>
#include <vterm.h>

enum { MAX_WORDS = 32, QUIET_MS = 150, PATIENCE_MS = 60000 };

static struct {
    VTerm *vterm;
    VTermScreen *screen;
    int master, width, height, n_entries;
    pid_t child;
    struct termios first_mode, last_mode;
    bool alternate, cursor_hidden, reports_mouse;
    char text[1 << 17];
} terminal;

static int note_property(VTermProp property, VTermValue *value, void *unused)
{
    (void)unused;
    if (property == VTERM_PROP_ALTSCREEN) {
        terminal.n_entries += value->boolean && !terminal.alternate;
        terminal.alternate = value->boolean;
    }
    if (property == VTERM_PROP_MOUSE)
        terminal.reports_mouse = value->number != VTERM_PROP_MOUSE_NONE;
    if (property == VTERM_PROP_CURSORVISIBLE)
        terminal.cursor_hidden = !value->boolean;
    return 1;
}

static void become_program(int slave, const char *const *settings, const char *const *words)
{
    char *arguments[MAX_WORDS] = {(char *)program_path()};
    for (size_t i = 0; words[i] && i + 2 < MAX_WORDS; i++)
        arguments[i + 1] = (char *)words[i];
    setsid();
    ioctl(slave, TIOCSCTTY, 0);
    for (int stream = 0; stream < 3; stream++)
        dup2(slave, stream);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    static const char *const unwanted[] = {"NO_COLOR", "COLORFGBG", "LINES", "COLUMNS",
                                           "ESCDELAY", "COLORTERM", "STY"};
    for (size_t i = 0; i < DS_COUNT(unwanted); i++)
        unsetenv(unwanted[i]);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    for (; settings && *settings; settings++)
        putenv((char *)*settings);
    execv(arguments[0], arguments);
    _exit(127);
}

void terminal_start(int width, int height, const char *const *settings, const char *const *words)
{
    static const VTermScreenCallbacks callbacks = {.settermprop = note_property};
    if (terminal.vterm)
        vterm_free(terminal.vterm);
    memset(&terminal, 0, sizeof terminal);
    terminal.vterm = vterm_new(height, width);
    vterm_set_utf8(terminal.vterm, 1);
    terminal.screen = vterm_obtain_screen(terminal.vterm);
    vterm_screen_set_callbacks(terminal.screen, &callbacks, NULL);
    vterm_screen_enable_altscreen(terminal.screen, 1);
    vterm_screen_reset(terminal.screen, 1);

    terminal.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(terminal.master >= 0 && grantpt(terminal.master) == 0 &&
              unlockpt(terminal.master) == 0);
    char name[64];
    ck_assert(ptsname_r(terminal.master, name, sizeof name) == 0);
    const int slave = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    ck_assert(slave >= 0 && tcgetattr(slave, &terminal.first_mode) == 0);
    terminal_resize(width, height);
    terminal.child = fork();
    ck_assert(terminal.child >= 0);
    if (terminal.child == 0)
        become_program(slave, settings, words);
    close(slave);
}

void terminal_type(const char *bytes)
{
    ck_assert(write(terminal.master, bytes, strlen(bytes)) == (ssize_t)strlen(bytes));
}

void terminal_resize(int width, int height)
{
    const struct winsize size = {.ws_row = (unsigned short)height, .ws_col = (unsigned short)width};
    terminal.width = width;
    terminal.height = height;
    vterm_set_size(terminal.vterm, height, width);
    ck_assert(ioctl(terminal.master, TIOCSWINSZ, &size) == 0);
}

void terminal_signal(int number)
{
    ck_assert(kill(terminal.child, number) == 0);
}

void terminal_hang_up(void)
{
    close(terminal.master);
    terminal.master = -1;
}

/* Returns 0 if nothing came in time, or the program has closed the terminal. */
static size_t read_output(int milliseconds)
{
    char bytes[4096];
    struct pollfd watched = {terminal.master, POLLIN, 0};
    if (terminal.master < 0 || poll(&watched, 1, milliseconds) <= 0)
        return 0;
    const ssize_t length = read(terminal.master, bytes, sizeof bytes);
    return length > 0 ? vterm_input_write(terminal.vterm, bytes, (size_t)length) : 0;
}

void terminal_await(const char *text)
{
    while (!strstr(terminal_text(), text))
        ck_assert_msg(read_output(PATIENCE_MS), "no '%s' in:\n%.3000s", text, terminal_text());
}

void terminal_await_entries(int n_entries)
{
    while (terminal.n_entries < n_entries)
        ck_assert(read_output(PATIENCE_MS));
}

size_t terminal_drain(void)
{
    size_t total = 0;
    for (size_t length; (length = read_output(QUIET_MS)) > 0;)
        total += length;
    return total;
}

int terminal_finish(void)
{
    int status;
    while (read_output(PATIENCE_MS))
        continue;
    ck_assert(waitpid(terminal.child, &status, 0) == terminal.child);
    if (terminal.master >= 0) {
        ck_assert(tcgetattr(terminal.master, &terminal.last_mode) == 0);
        terminal_hang_up();
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static size_t row_text(int y, int x, char *out, size_t room)
{
    const VTermRect row = {y, y + 1, x, terminal.width};
    const size_t length = vterm_screen_get_text(terminal.screen, out, room - 2, row);
    ck_assert(length + 2 < room);
    out[length] = 0;
    return length;
}

const char *terminal_text(void)
{
    size_t used = 0;
    for (int y = 0; y < terminal.height; y++) {
        used += row_text(y, 0, terminal.text + used, sizeof terminal.text - used);
        terminal.text[used++] = '\n';
    }
    terminal.text[used] = 0;
    return terminal.text;
}

static int index_of(const VTermColor *color)
{
    const bool is_default = VTERM_COLOR_IS_DEFAULT_FG(color) || VTERM_COLOR_IS_DEFAULT_BG(color);
    return !is_default && VTERM_COLOR_IS_INDEXED(color) ? color->indexed.idx : -1;
}

static VTermScreenCell cell_at(int index)
{
    VTermScreenCell cell;
    vterm_screen_get_cell(terminal.screen,
                          (VTermPos){index / terminal.width, index % terminal.width}, &cell);
    return cell;
}

static VTermScreenCell first_cell_of(const char *text)
{
    for (int i = 0; i < terminal.width * terminal.height; i++) {
        char rest[2048];
        const VTermScreenCell cell = cell_at(i);
        row_text(i / terminal.width, i % terminal.width, rest, sizeof rest);
        if (strncmp(rest, text, strlen(text)) == 0)
            return cell;
    }
    ck_abort_msg("no '%s' on the screen", text);
    return cell_at(0);
}

int terminal_ink(const char *text)
{
    const VTermScreenCell cell = first_cell_of(text);
    return index_of(&cell.fg);
}

size_t terminal_count_colors(void)
{
    bool seen[257] = {false};
    size_t n = 0;
    for (int i = 0; i < terminal.width * terminal.height; i++) {
        const VTermScreenCell cell = cell_at(i);
        seen[index_of(&cell.fg) + 1] = seen[index_of(&cell.bg) + 1] = true;
    }
    for (size_t i = 1; i < DS_COUNT(seen); i++)
        n += seen[i];
    return n;
}

long terminal_true_ink(const char *text)
{
    const VTermColor ink = first_cell_of(text).fg;
    return VTERM_COLOR_IS_RGB(&ink) && !VTERM_COLOR_IS_DEFAULT_FG(&ink)
               ? (long)ink.rgb.red << 16 | ink.rgb.green << 8 | ink.rgb.blue
               : -1;
}

bool terminal_reports_mouse(void)
{
    return terminal.reports_mouse;
}

static bool brackets_pastes(void)
{
    char bytes[64];
    while (vterm_output_read(terminal.vterm, bytes, sizeof bytes) > 0)
        continue;
    vterm_keyboard_start_paste(terminal.vterm);
    return vterm_output_read(terminal.vterm, bytes, sizeof bytes) > 0;
}

void terminal_paste(const char *text)
{
    const bool bracketed = brackets_pastes();
    terminal_type(bracketed ? "\033[200~" : "");
    terminal_type(text);
    terminal_type(bracketed ? "\033[201~" : "");
}

bool terminal_is_restored(void)
{
    const struct termios *first = &terminal.first_mode, *last = &terminal.last_mode;
    return !terminal.reports_mouse && !brackets_pastes() && !terminal.alternate &&
           !terminal.cursor_hidden && first->c_lflag == last->c_lflag &&
           first->c_iflag == last->c_iflag && first->c_oflag == last->c_oflag &&
           first->c_cc[VINTR] == last->c_cc[VINTR];
}
