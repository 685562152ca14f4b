#include "tests/support/session.h"

#include <stdlib.h>
#include <string.h>

void session_open(session *s, const char *path, const char *pops, ds_options options)
{
    ds_task task = {0};
    *s = (session){.path = path, .source = {.n_paths = 1, .paths = &s->path, .pops = pops}};
    ASSERT_OK(ds_study_open(&s->source, &(ds_study_config){0}, &task, &s->study), &task);
    ck_assert(ds_study_wait(s->study, 1000));
    const ds_answer answer = ds_study_data(s->study, &s->data);
    ck_assert_msg(answer.state == DS_DONE, "%s", answer.message);
    s->scope = ds_study_scope(s->study, NULL, NULL, 0, NULL, &options);
    ck_assert_ptr_nonnull(s->scope);
}

const ds_result *session_get(session *s, ds_analysis analysis, size_t k)
{
    const ds_request request = {analysis, k, 0};
    ck_assert(ds_study_want(s->study, s->scope, &request, 1, 1) && ds_study_wait(s->study, 1000));
    const ds_answer answer = ds_study_peek(s->study, s->scope, request);
    ck_assert_msg(answer.state == DS_DONE, "%s", answer.message);
    ds_result_release(answer.result); /* the study holds another reference */
    return answer.result;
}

void session_close(session *s)
{
    ds_study_free(s->study);
}

word_table read_words(const char *path)
{
    word_table table = {.text = read_text_file(path)};
    const size_t length = strlen(table.text);
    table.words = ds_alloc(length + 2, sizeof(char *));
    table.lines = ds_alloc(length + 1, sizeof(char **));
    ck_assert(table.words && table.lines);
    char **next = table.words, *rest, *line_rest;
    for (char *line = strtok_r(table.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        table.lines[table.n_lines++] = next;
        while ((*next++ = strtok_r(line, " \t", &line_rest)))
            line = NULL;
    }
    return table;
}

double number_at(const word_table *table, size_t line, size_t word)
{
    return strtod(table->lines[line][word], NULL);
}

void word_table_free(word_table *table)
{
    free(table->lines);
    free(table->words);
    free(table->text);
}
