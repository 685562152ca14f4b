/* The nodes of the graph: one for each distinct computation, whatever scope asked for it. */
#ifndef DS_STUDY_GRAPH_H
#define DS_STUDY_GRAPH_H

#include "core/store/key.h"
#include "core/study/analyses.h"

typedef struct ds_node {
    struct ds_node *older;
    ds_key key; /* of the data, samples, options, labels, inputs and versions that it rests on */
    ds_request request;
    const ds_analysis_row *row;
    const ds_scope *scope; /* the first that asked */
    size_t n_inputs;
    struct ds_node **inputs;

    /* The rest is the worker's, under the study's lock. */
    ds_state state;
    ds_status status;
    char *message;
    const ds_result *result;
    double seconds;
    uint64_t changed; /* when the result last did, on the study's own clock */
    uint64_t wanted;  /* the last list of wanted results that it was needed for */
    bool visible, looked_up, cached;
    ds_task *task; /* while it runs */
} ds_node;

typedef struct ds_graph_scope ds_graph_scope;

/* Start from {0}. Grows only; not thread-safe. */
typedef struct {
    ds_node *newest;
    ds_graph_scope *scopes;
} ds_graph;

/* See ds_study_scope. `data_key` stands for the data. */
const ds_scope *ds_graph_add_scope(ds_graph *graph, const ds_scope *scope,
                                   const char *const *labels, ds_key data_key);

/* Finds or makes the node, with all that it rests on. NULL without memory. */
ds_node *ds_graph_node(ds_graph *graph, const ds_scope *scope, ds_request request);

void ds_graph_free(ds_graph *graph);

/* Of the genotypes and of all that analyses read about samples and markers, but not the labels. */
ds_key ds_data_key(const ds_dataset *data);

#endif
