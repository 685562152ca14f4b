/* A study for tests that ask for one result after another, and tables of expected numbers. */
#ifndef TESTS_SUPPORT_SESSION_H
#define TESTS_SUPPORT_SESSION_H

#include "core/study/study.h"
#include "tests/support/test.h"

typedef struct {
    const char *path;
    ds_source source;
    ds_study *study;
    const ds_dataset *data;
    const ds_scope *scope;
} session;

void session_open(session *s, const char *path, const char *pops, ds_options options);
/* Waits for the result, which must succeed and is valid until the session closes. */
const ds_result *session_get(session *s, ds_analysis analysis, size_t k);
void session_close(session *s);

/* The words of a text file, gzipped or not, line by line. */
typedef struct {
    size_t n_lines;
    char ***lines; /* each ends with NULL */
    char *text, **words;
} word_table;

word_table read_words(const char *path);
double number_at(const word_table *table, size_t line, size_t word);
void word_table_free(word_table *table);

#endif
