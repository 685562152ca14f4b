#include "core/study/subset.h"

#include "core/io/lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char HEADING[] = "demescope subset 1", STARRED_HEADING[] = "demescope subset 2";
enum { MOST_STEPS = 1000 };

static const char *label_at(const ds_factor *pops, size_t row)
{
    const char *label = ds_factor_label(pops, row);
    return label ? label : "";
}

/* By sample of the data. The steps below take theirs from it. */
static const uint8_t *top_reference(const ds_scope *scope)
{
    while (scope->parent)
        scope = scope->parent;
    return scope->n_samples == scope->data->samples.n ? scope->is_reference
                                                      : scope->data->samples.is_reference;
}

bool ds_scope_has_own_reference(const ds_scope *scope)
{
    const size_t n = scope->data->samples.n;
    const uint8_t *own = top_reference(scope), *given = scope->data->samples.is_reference;
    if (own && given)
        return memcmp(own, given, n) != 0;
    return own || (given && memchr(given, 0, n));
}

bool ds_scope_is_whole(const ds_scope *scope)
{
    const ds_samples *samples = &scope->data->samples;
    bool whole =
        !scope->parent && scope->n_samples == samples->n && !ds_scope_has_own_reference(scope);
    for (size_t i = 0; whole && i < samples->n; i++)
        whole = strcmp(label_at(&scope->pops, i), label_at(&samples->pops, i)) == 0;
    return whole;
}

void ds_subset_format(const ds_scope *scope, ds_text *out)
{
    const ds_samples *samples = &scope->data->samples;
    size_t *steps = ds_alloc(samples->n, sizeof *steps);
    out->failed |= !steps;
    for (const ds_scope *level = scope; steps && level->parent; level = level->parent)
        for (size_t row = 0; row < level->n_samples; row++)
            steps[level->samples[row]]++;
    const bool starred = ds_scope_has_own_reference(scope);
    const uint8_t *reference = starred ? top_reference(scope) : NULL;
    ds_text_printf(out, "%s\n", starred ? STARRED_HEADING : HEADING);
    for (size_t i = 0, row = 0; steps && i < samples->n; i++) {
        const bool present = row < scope->n_samples && scope->samples[row] == i;
        ds_text_printf(out, "%zu%s\t%s\t%s\n", steps[i], reference && reference[i] ? "*" : "",
                       samples->ids.at[i], present ? label_at(&scope->pops, row++) : "");
    }
    free(steps);
}

typedef struct {
    size_t *steps, deepest;
    ds_strings labels;
    uint32_t *members;
    const char **member_labels;
    bool starred;
    uint8_t *stars, *member_stars;
} subset;

static ds_status read_sample(ds_input *input, const char *id, subset *table, ds_task *task)
{
    ds_line line;
    DS_TRY(ds_read_line(input, task, &line));
    if (!line.text)
        return ds_bad_file(task, input->path, "it ends before sample '%s' of the data", id);
    char *rest;
    const size_t steps = strtoul(line.text, &rest, 10), length = strlen(id);
    table->stars[table->labels.n] = table->starred && *rest == '*';
    rest += table->stars[table->labels.n];
    if (!isdigit((unsigned char)line.text[0]) || *rest++ != '\t' || steps > MOST_STEPS)
        return ds_bad_input(task, input, "expected a number of steps up to %d and a tab",
                            MOST_STEPS);
    if (strncmp(rest, id, length) != 0 || (rest[length] && rest[length] != '\t'))
        return ds_bad_input(task, input, "expected sample '%s'; was it made from other data?", id);
    const char *label = rest + length + (rest[length] == '\t');
    table->steps[table->labels.n] = steps;
    table->deepest = ds_max(table->deepest, steps);
    return ds_strings_add(&table->labels, label, strlen(label)) ? DS_OK
                                                                : ds_no_memory(task, "the subset");
}

static ds_status read_table(ds_input *input, const ds_names *ids, subset *table, ds_task *task)
{
    ds_line line;
    DS_TRY(ds_read_line(input, task, &line));
    table->starred = line.text && strcmp(line.text, STARRED_HEADING) == 0;
    if (!line.text || (!table->starred && strcmp(line.text, HEADING) != 0))
        return ds_bad_input(task, input, "expected '%s'; for a list of samples, use --keep",
                            HEADING);
    for (size_t i = 0; i < ids->n; i++)
        DS_TRY(read_sample(input, ids->at[i], table, task));
    DS_TRY(ds_read_line(input, task, &line));
    return line.text ? ds_bad_input(task, input, "it has more samples than the data") : DS_OK;
}

/* Each step inherits the pruning of the one before, as in the explorer. */
static const ds_scope *descend(ds_study *study, const ds_scope *whole, const subset *table)
{
    const ds_scope *scope = NULL;
    for (size_t depth = 0; depth <= table->deepest && (scope || depth == 0); depth++) {
        size_t n = 0;
        for (uint32_t i = 0; i < table->labels.n; i++) {
            const char *label = ds_strings_at(&table->labels, i);
            table->members[n] = i;
            table->member_labels[n] = label[0] ? label : NULL;
            table->member_stars[n] = table->stars[i];
            n += table->steps[i] >= depth;
        }
        scope =
            ds_study_scope(study, scope, table->members, n, table->member_labels, &whole->options);
        if (scope && table->starred)
            scope = ds_study_scope_with_reference(study, scope, table->member_stars);
    }
    return scope;
}

ds_status ds_subset_read(ds_study *study, const ds_scope *whole, const char *path, ds_task *task,
                         const ds_scope **out)
{
    const ds_names *ids = &whole->data->samples.ids;
    ds_arena arena = {0};
    ds_input input = {0};
    subset table = {.steps = DS_NEW(&arena, size_t, ids->n),
                    .members = DS_NEW(&arena, uint32_t, ids->n),
                    .member_labels = DS_NEW(&arena, const char *, ids->n),
                    .stars = DS_NEW(&arena, uint8_t, ids->n),
                    .member_stars = DS_NEW(&arena, uint8_t, ids->n)};
    ds_status status =
        arena.failed ? ds_no_memory(task, "the subset") : ds_input_open(&input, path, task);
    if (status == DS_OK)
        status = read_table(&input, ids, &table, task);
    if (status == DS_OK && !(*out = descend(study, whole, &table)))
        status = ds_no_memory(task, "the subset");
    ds_input_close(&input);
    ds_strings_free(&table.labels);
    ds_arena_free(&arena);
    return status;
}
