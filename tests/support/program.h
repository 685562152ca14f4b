/* Running the program that $DEMESCOPE names, or build/demescope, as a user's script would. */
#ifndef TESTS_SUPPORT_PROGRAM_H
#define TESTS_SUPPORT_PROGRAM_H

#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>
#include <sys/types.h>

#define SAMPLE_DATA "sample-data/islands.bed"

typedef struct {
    int status;      /* the exit status, or 128 plus the signal */
    char *out, *err; /* valid until the next program ends */
} program_result;

typedef struct {
    const char *program;   /* NULL for demescope */
    void (*prepare)(void); /* runs in the child, once its streams are in place; may be NULL */
} program_setup;

const char *program_path(void);

/* One program at a time. `words` follow its name and end at NULL. Standard input is empty. */
pid_t start_program(program_setup setup, const char *const *words);
program_result await_program(pid_t child);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN_WITH(setup, ...) await_program(start_program(setup, WORDS(__VA_ARGS__)))
#define RUN(...) RUN_WITH((program_setup){0}, __VA_ARGS__)

/* Asserts the status and that standard error has `message` in it, and returns the result. */
#define ASSERT_ENDS(result, status, message)                                                       \
    assert_ends(result, status, message, __FILE__, __LINE__)
program_result assert_ends(program_result result, int status, const char *message, const char *file,
                           int line);

#define ASSERT_HAS(text, part)                                                                     \
    ck_assert_msg(strstr(text, part) != NULL, "no '%s' in: %.1500s", part, text)

/* The names in a folder, hidden ones too, sorted and each followed by a space. */
test_path list_folder(const char *path);

#endif
