/* What the study's caller and its worker share. */
#ifndef DS_STUDY_WORKER_H
#define DS_STUDY_WORKER_H

#include "core/store/store.h"
#include "core/study/graph.h"

#include <pthread.h>

struct ds_study {
    const ds_source *source;
    ds_study_config config;
    ds_pool *pool;
    pthread_t worker;
    ds_store *store;    /* NULL without a cache */
    ds_task store_task; /* has a message once the cache has failed, which is told only once */

    pthread_mutex_t lock; /* of all below */
    pthread_cond_t changed;
    ds_state reading;
    ds_status reading_status;
    ds_task reading_task;
    double reading_seconds;
    ds_dataset *data;
    ds_key data_key;
    ds_graph graph;

    /* The wanted nodes and all they rest on, inputs first, the more urgent earlier. */
    ds_node **wanted;
    size_t n_wanted, wanted_capacity;
    uint64_t generation; /* of that list */
    uint64_t clock;      /* ticks when any result changes */
    bool closing, idle;
    ds_activity activity;
};

/* The worker's thread: reads the data, then computes what is wanted until the study closes. */
void *ds_worker_main(void *study);

#endif
