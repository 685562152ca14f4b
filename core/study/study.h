/* The graph of analyses and its background worker. The explorer, `run` and `plot` all ask here.
 *
 * Call these functions from one thread. None blocks on an analysis except ds_study_wait. */
#ifndef DS_STUDY_STUDY_H
#define DS_STUDY_STUDY_H

#include "core/base/result.h"
#include "core/io/load.h"
#include "core/study/options.h"

typedef struct ds_study ds_study;

/* Each comment names the function that reads the result. */
typedef enum {
    DS_QC,         /* ds_qc_of and ds_roles_of, before relatives are known */
    DS_HARDY,      /* ds_hardy_of, and all that DS_QC has */
    DS_PRUNE,      /* ds_pruned_of */
    DS_KINSHIP,    /* ds_kinship_of */
    DS_RELATIONS,  /* ds_relations_of and ds_kinship_of, down to --min-kinship */
    DS_PANEL,      /* ds_roles_of: who is fitted and who is projected */
    DS_SKETCH,     /* ds_pca_of: rough components that start other analyses */
    DS_PCA,        /* ds_pca_of, ds_pca_model_of and ds_pca_uncertainty */
    DS_FINDINGS,   /* ds_finding_at */
    DS_START,      /* ds_ancestry_of: where one run begins, from thinned markers */
    DS_FIT,        /* ds_ancestry_of: one run at one K */
    DS_ADMIXTURE,  /* ds_ancestry_of: the best run at K, its columns aligned with K - 1 */
    DS_TREE,       /* ds_tree_of */
    DS_DISTANCE,   /* ds_distances_of */
    DS_MDS,        /* ds_pca_of */
    DS_PAINT,      /* ds_painting_of: sample by sample */
    DS_PALETTES,   /* ds_palettes_of: by donor group */
    DS_BADMIXTURE, /* ds_badmixture_of and ds_palettes_of, at K */
    DS_FST,        /* ds_fst_of */
    DS_N_ANALYSES,
} ds_analysis;

typedef struct {
    ds_analysis analysis;
    size_t k; /* for DS_START, DS_FIT, DS_ADMIXTURE and DS_BADMIXTURE; otherwise 0 */
    /* For DS_START and DS_FIT, from 0. For DS_ADMIXTURE and DS_BADMIXTURE, 0 takes the best run and
     * others take that run, counting from 1, with its columns matched to the best's. */
    size_t run;
} ds_request;

/* Some samples of the data with their populations and options. Immutable; owned by the study and
 * valid until it is freed. Results have a row for each sample of their scope, in this order. Scopes
 * share every result that their differences do not affect. */
typedef struct ds_scope {
    const ds_dataset *data;
    const struct ds_scope *parent; /* the scope drilled down from, whose pruning this inherits */
    size_t n_samples;
    const uint32_t *samples; /* ascending indices into data->samples */
    ds_factor pops;          /* by row of this scope */
    ds_options options;
    const uint8_t *is_reference; /* by row: only these may be fitted. NULL if anyone may */
} ds_scope;

/* In imported.c. The options with their defaults suited to the data, as a scope has them. */
ds_options ds_options_for(const ds_dataset *data, const ds_options *options);
bool ds_scope_has_k(const ds_scope *scope, size_t k); /* whether it was imported or can be fitted */
size_t ds_scope_runs(const ds_scope *scope, size_t k);

typedef enum { DS_WAITING, DS_RUNNING, DS_DONE, DS_FAILED } ds_state;

typedef struct {
    ds_state state;
    /* Final if DS_DONE; otherwise NULL or a preview, which must be marked as one. The caller holds
     * a reference: ds_result_release it. Its text table "notes" has the notes, a line each. */
    const ds_result *result;
    ds_status status;    /* if DS_FAILED: DS_EUNSUPPORTED means that the data cannot support it */
    const char *message; /* if DS_FAILED: why; valid until the study is freed */
    double seconds;      /* if DS_DONE: spent on this analysis, without its inputs */
    bool cached;         /* if DS_DONE: it was read from the cache */
} ds_answer;

typedef struct {
    bool busy;
    bool paused;     /* by ds_study_cancel */
    char label[48];  /* if busy: "reading", "pca", "admixture K=5" */
    double fraction; /* of that step */
} ds_activity;

typedef struct {
    size_t threads; /* 0: all that the process may use */
    bool previews;  /* publish partial results */
    /* Called on the worker's thread when an answer changes, and up to ten times a second for
     * progress; never when idle. It must not call the study. May be NULL. */
    void (*wake)(void *context);
    void *context;
    /* With `cache`, results persist: see core/store/store.h. One that cannot be used costs a note.
     */
    bool cache;
    const char *cache_folder; /* NULL for the default */
    uint64_t cache_bytes;     /* 0 for the default */
} ds_study_config;

/* Starts the worker, which begins to read `source`; that is borrowed until the study is freed.
 * Errors: DS_ENOMEM. */
DS_MUST_CHECK ds_status ds_study_open(const ds_source *source, const ds_study_config *config,
                                      ds_task *task, ds_study **out);
void ds_study_free(ds_study *study); /* cancels and joins the worker; accepts NULL */

/* The private folder for what the user makes, which is never evicted. NULL without a cache. */
const char *ds_study_saved_folder(const ds_study *study);

/* How reading went. The answer holds no result; *data is set when it is DS_DONE. */
ds_answer ds_study_data(ds_study *study, const ds_dataset **data);

/* A scope over the loaded data; NULL without memory. `samples` ascend; NULL means all. `labels` has
 * a population or NULL for each of those samples; NULL means the data's own. All are copied. */
const ds_scope *ds_study_scope(ds_study *study, const ds_scope *parent, const uint32_t *samples,
                               size_t n_samples, const char *const *labels,
                               const ds_options *options);

/* The same scope with another reference, a flag for each row, which is copied; NULL for none. A new
 * scope starts with that of the data. */
const ds_scope *ds_study_scope_with_reference(ds_study *study, const ds_scope *scope,
                                              const uint8_t *is_reference);

/* Replaces the list of wanted results, most urgent first; inputs are implied. The first `n_visible`
 * interrupt other work, which resumes afterwards. The first run at every K precedes further runs.
 * Work that is no longer wanted is cancelled. Returns false without memory. */
DS_MUST_CHECK bool ds_study_want(ds_study *study, const ds_scope *scope, const ds_request *requests,
                                 size_t n_requests, size_t n_visible);

/* What there is now. Starts nothing. */
ds_answer ds_study_peek(ds_study *study, const ds_scope *scope, ds_request request);

ds_activity ds_study_activity(ds_study *study);

/* Waits until reading and all wanted work have ended, or `seconds` pass. True if they have. */
bool ds_study_wait(ds_study *study, double seconds);

/* Stops the running analysis and starts no other until ds_study_resume. Cancelled reading fails. */
void ds_study_cancel(ds_study *study);
void ds_study_resume(ds_study *study);

/* Calls `visit` for each finished analysis that wanted results rest on, inputs first. */
void ds_study_each_done(ds_study *study,
                        void (*visit)(void *context, ds_request request, const ds_answer *answer),
                        void *context);

const char *ds_analysis_name(ds_analysis analysis); /* "pca" */

#endif
