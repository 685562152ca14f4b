/* The table of analyses: what each depends on and how it is computed. */
#ifndef DS_STUDY_ANALYSES_H
#define DS_STUDY_ANALYSES_H

#include "core/study/study.h"

enum { DS_MAX_INPUTS = DS_MAX_RUNS + 8 };

typedef struct {
    ds_request request;
    const ds_scope *scope;
} ds_input;

typedef struct {
    size_t n;
    ds_input at[DS_MAX_INPUTS];
} ds_inputs;

/* One computation. It may read nothing of the scope but the data, the samples, and the options and
 * labels that its row declares. */
typedef struct {
    const ds_scope *scope;
    ds_request request;
    const ds_inputs *inputs;
    const ds_result *const
        *results; /* one for each input; in a preview, NULL if there is none yet */
    ds_task *task;
    ds_arena *arena; /* freed when the computation ends */
    ds_result *out;
} ds_job;

typedef struct {
    struct {
        const void *bytes;
        size_t length;
    } at[3];
} ds_spans;

typedef struct {
    const char *name;
    const char *label;   /* what progress calls it */
    unsigned version;    /* raise it whenever the result changes */
    const char *options; /* names, with spaces between */
    bool uses_labels, uses_reference;
    bool uses_names; /* of chromosomes, and the further columns of the sample table */
    void (*list_inputs)(const ds_scope *scope, ds_request request, ds_inputs *inputs);
    ds_status (*compute)(const ds_job *job);
    /* Quickly makes what it can from unfinished inputs, or fails. May be NULL. */
    ds_status (*preview)(const ds_job *job);
    /* What it reads of the imported results, for its key. May be NULL. */
    void (*list_content)(const ds_scope *scope, ds_request request, ds_spans *content);
    bool is_quick; /* so it never waits behind other runs */
} ds_analysis_row;

/* The usual row, or the one that stands in for it with these data. */
const ds_analysis_row *ds_analysis_row_for(const ds_scope *scope, ds_request request);

#endif
