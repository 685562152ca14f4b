/* The options that change results. One table serves the command line, the explorer and the keys
 * that results are stored under. */
#ifndef DS_STUDY_OPTIONS_H
#define DS_STUDY_OPTIONS_H

#include "core/base/task.h"

enum { DS_MAX_K = 30, DS_MAX_RUNS = 100, DS_MAX_PCS = 100 };

typedef struct {
    size_t low, high;
} ds_range;

/* A share that is NaN is chosen to suit the data. */
typedef struct {
    bool no_qc;
    double sample_call_rate, marker_call_rate, maf, ld_r2;
    double hwe, min_kinship;
    bool one_per_locus, no_stretch;
    size_t pcs, outliers;
    ds_range k;
    bool k_given; /* otherwise imported results set the range */
    size_t runs, seed;
    double mu;
    bool drift_correction;
    uint32_t given; /* a bit for each entry of the table that ds_option_set has set */
} ds_options;

typedef enum { DS_FLAG, DS_WHOLE, DS_SHARE, DS_RANGE } ds_option_kind;

typedef struct {
    const char *name;  /* without dashes */
    const char *value; /* what help calls the value; NULL for a flag */
    const char *help;
    ds_option_kind kind;
    size_t offset;
    double low, high;
} ds_option;

extern const ds_option ds_option_table[];
extern const size_t ds_n_options;

ds_options ds_options_default(void);
const ds_option *ds_option_find(const char *name); /* NULL if unknown */

/* Flags take NULL, "on" or "off". Errors: DS_EUSAGE, leaving `options` as it was. */
DS_MUST_CHECK ds_status ds_option_set(const ds_option *option, const char *value,
                                      ds_options *options, ds_task *task);

bool ds_option_given(const ds_option *option, const ds_options *options);
bool ds_option_equal(const ds_option *option, const ds_options *a, const ds_options *b);
bool ds_options_equal(const ds_options *a, const ds_options *b);

/* Appends the value in a form that ds_option_set reads back exactly. */
void ds_option_format(const ds_option *option, const ds_options *options, ds_text *out);

#endif
