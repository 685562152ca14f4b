#include "src/process.h"

#include <sched.h>
#include <signal.h>

static cpu_set_t allowed_processors;
static bool confined;

/* As it loads, OpenBLAS starts a thread for each processor it sees. We never use them, they spin
 * for a while, and a limit on processes makes the attempt fatal. It is too early for setenv, so
 * the process shows it one processor until main begins. */
static void confine(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv, (void)environment;
    const int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof allowed_processors, &allowed_processors) != 0)
        return;
    cpu_set_t one = {0};
    CPU_SET((size_t)current, &one);
    confined = sched_setaffinity(0, sizeof one, &one) == 0;
}

__attribute__((section(".preinit_array"), used)) static void (*before_libraries)(int, char **,
                                                                                 char **) = confine;

void cli_start_process(void)
{
    if (confined)
        sched_setaffinity(0, sizeof allowed_processors, &allowed_processors);
    /* A closed pipe or a limit on file size then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static const int STOPS[] = {SIGHUP, SIGINT, SIGTERM};
static struct sigaction earlier[DS_COUNT(STOPS)];
static ds_task *_Atomic held_for;
static atomic_int pending;

static void postpone(int number)
{
    pending = number;
    held_for->cancelled = true;
}

void cli_hold_signals(ds_task *task)
{
    const struct sigaction action = {.sa_handler = postpone, .sa_flags = SA_RESTART};
    held_for = task;
    for (size_t i = 0; i < DS_COUNT(STOPS); i++)
        if (sigaction(STOPS[i], NULL, &earlier[i]) == 0 && earlier[i].sa_handler != SIG_IGN)
            sigaction(STOPS[i], &action, NULL);
}

void cli_release_signals(void)
{
    for (size_t i = 0; held_for && i < DS_COUNT(STOPS); i++)
        sigaction(STOPS[i], &earlier[i], NULL);
    if (pending)
        raise(pending);
}
