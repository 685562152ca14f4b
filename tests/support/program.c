#include "tests/support/program.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 64, CANNOT_RUN = 127 };

const char *program_path(void)
{
    const char *path = getenv("DEMESCOPE");
    return path ? path : "build/demescope";
}

static void redirect(int stream, const char *path, int flags)
{
    const int file = open(path, flags | O_CLOEXEC, 0600);
    if (file < 0 || dup2(file, stream) < 0)
        _exit(CANNOT_RUN);
}

pid_t start_program(program_setup setup, const char *const *words)
{
    const char *argv[MAX_WORDS + 2] = {setup.program ? setup.program : program_path()};
    for (size_t i = 0; words[i]; i++) {
        ck_assert(i < MAX_WORDS);
        argv[i + 1] = words[i];
    }
    const test_path out = scratch_path("stdout"), err = scratch_path("stderr");
    const pid_t child = fork();
    if (child != 0) {
        ck_assert(child > 0);
        return child;
    }
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, out.text, O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, err.text, O_WRONLY | O_CREAT | O_TRUNC);
    if (setup.prepare)
        setup.prepare();
    execvp(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(CANNOT_RUN);
}

program_result await_program(pid_t child)
{
    static program_result last;
    int status;
    ck_assert(waitpid(child, &status, 0) == child);
    free(last.out);
    free(last.err);
    last = (program_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            read_text_file(scratch_path("stdout").text),
                            read_text_file(scratch_path("stderr").text)};
    return last;
}

program_result assert_ends(program_result result, int status, const char *message, const char *file,
                           int line)
{
    ck_assert_msg(result.status == status && strstr(result.err, message),
                  "%s:%d: expected status %d and '%s'; got %d and: %.1500s", file, line, status,
                  message, result.status, result.err);
    return result;
}

test_path list_folder(const char *path)
{
    struct dirent **entries;
    const int n = scandir(path, &entries, NULL, alphasort);
    ck_assert_msg(n >= 0, "cannot list %s", path);
    test_path list = {""};
    for (int i = 0; i < n; i++) {
        const char *name = entries[i]->d_name;
        const size_t length = strlen(list.text);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            ck_assert(snprintf(list.text + length, sizeof list.text - length, "%s ", name) <
                      (int)(sizeof list.text - length));
        free(entries[i]);
    }
    free(entries);
    return list;
}
