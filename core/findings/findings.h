/* Findings: signs that a plot may mislead, each with its evidence. */
#ifndef DS_FINDINGS_FINDINGS_H
#define DS_FINDINGS_FINDINGS_H

#include "core/base/result.h"

typedef struct {
    const char *kind;    /* one word, such as "region" */
    size_t k;            /* the number of ancestries that it is about, or 0 */
    size_t axis;         /* the principal component that it is about, from 1, or 0 */
    const char *subject; /* users' text, as read */
    double statistic, z; /* what they measure depends on the kind; NaN if there is none */
    const char *message; /* a sentence, worded as evidence */
} ds_finding;

size_t ds_findings_count(const ds_result *result);
ds_finding ds_finding_at(const ds_result *result, size_t index);

/* Start from {0}. Adding never fails loudly. */
typedef struct {
    ds_text words, numbers;
} ds_finding_list;

/* Takes the message from the format. */
DS_PRINTF(3, 4)
void ds_finding_add(ds_finding_list *list, ds_finding finding, const char *format, ...);

/* Adds the tables and frees the list. Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_findings_finish(ds_finding_list *list, ds_task *task, ds_result *out);

#endif
