/* Quality control: call rates, frequencies, ploidy, and which samples and markers to fit. */
#ifndef DS_QC_QC_H
#define DS_QC_QC_H

#include "core/base/result.h"
#include "core/geno/dataset.h"
#include "core/geno/view.h"

typedef enum {
    DS_MARKER_PASSED,
    DS_MARKER_UNCALLED,
    DS_MARKER_LOW_CALL_RATE,
    DS_MARKER_MONOMORPHIC,
    DS_MARKER_RARE,
    DS_MARKER_EXCESS_HETS,
    DS_MARKER_SAME_LOCUS,
    DS_N_MARKER_STATUSES,
} ds_marker_status;

const char *ds_marker_status_name(ds_marker_status status); /* "passed", "low_call_rate" */

/* A threshold that is NaN is chosen to suit the data. */
typedef struct {
    bool keep_all;
    double sample_call_rate, marker_call_rate, maf;
    double hwe;             /* for an excess of heterozygotes */
    const ds_markers *loci; /* if given, only the best-called marker of each locus passes */
    /* By sample: only these may be fitted, even with `keep_all`. NULL if anyone may. */
    const uint8_t *is_reference;
} ds_qc_rules;

typedef struct {
    size_t n_samples, n_markers, n_passed;
    ds_qc_rules used; /* the call rates and `maf` as chosen; with `keep_all`, NaN */
    double missing_calls;
    /* Too few calls a marker to know allele frequencies. Then nothing is filtered that a pair of
     * samples shares, and structure comes from pairwise mismatch rates. */
    bool is_sparse;
    const double *call_rate;      /* by sample, over all markers */
    const double *heterozygosity; /* share of its calls; NaN without calls */
    const uint8_t *ploidy;        /* 1 for haploid and pseudo-haploid samples */
    /* By marker of the data set, among the samples fit to be fitted. */
    const float *frequency; /* of the counted allele; NaN without calls */
    const float *marker_call_rate;
    const uint8_t *marker_status; /* ds_marker_status */
    const uint32_t *passed;       /* the n_passed markers that passed, ascending */
} ds_qc;

ds_qc ds_qc_of(const ds_result *result);

/* Fills `out` with the tables of ds_qc and ds_roles. Errors: DS_ENOMEM, DS_ECANCELLED. */
DS_MUST_CHECK ds_status ds_qc_run(const ds_view *view, const ds_qc_rules *rules, ds_task *task,
                                  ds_result *out);

#endif
