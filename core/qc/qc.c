#include "core/qc/qc.h"

#include "core/base/sort.h"
#include "core/geno/counts.h"
#include "core/qc/roles.h"
#include "core/qc/screens.h"

#include <math.h>

static const double USUAL_MARKER_CALL_RATE = 0.9, USUAL_MAF = 0.01;
/* A sample is poorly called below this share of the upper quartile's call rate. */
static const double POOR_SHARE = 0.8;
/* A diploid that should have this many heterozygous calls never has none by chance. */
static const double EXPECTED_HETS = 15;

/* A set is sparse if its fitted samples have under this call rate, and this many alleles a marker.
 */
static const double SPARSE_CALL_RATE = 0.7, SPARSE_ALLELES = 20;

const char *ds_marker_status_name(ds_marker_status status)
{
    static const char *const names[] = {
        [DS_MARKER_PASSED] = "passed",
        [DS_MARKER_UNCALLED] = "uncalled",
        [DS_MARKER_LOW_CALL_RATE] = "low_call_rate",
        [DS_MARKER_MONOMORPHIC] = "monomorphic",
        [DS_MARKER_RARE] = "rare",
        [DS_MARKER_EXCESS_HETS] = "excess_heterozygotes",
        [DS_MARKER_SAME_LOCUS] = "same_locus",
    };
    return names[status];
}

ds_qc ds_qc_of(const ds_result *result)
{
    const ds_table call_rate = ds_result_table(result, "call_rate");
    const ds_table frequency = ds_result_table(result, "frequency");
    const ds_table passed = ds_result_table(result, "passed");
    const ds_qc_rules used = {ds_result_number(result, "keep_all") == 1,
                              ds_result_number(result, "least_sample_rate"),
                              ds_result_number(result, "least_marker_rate"),
                              .maf = ds_result_number(result, "least_maf")};
    return (ds_qc){.used = used,
                   .n_samples = call_rate.rows,
                   .n_markers = frequency.rows,
                   .n_passed = passed.rows,
                   .missing_calls = ds_result_number(result, "missing_calls"),
                   .is_sparse = ds_result_number(result, "is_sparse") > 0,
                   .call_rate = call_rate.cells,
                   .heterozygosity = ds_result_table(result, "heterozygosity").cells,
                   .ploidy = ds_result_table(result, "ploidy").cells,
                   .frequency = frequency.cells,
                   .marker_call_rate = ds_result_table(result, "marker_call_rate").cells,
                   .marker_status = ds_result_table(result, "marker_status").cells,
                   .passed = passed.cells};
}

typedef struct {
    const ds_view *view;
    const ds_qc_rules *rules;
    ds_task *task;
    ds_view ordered;   /* along the genome, if loci are wanted */
    ds_counts *counts; /* of samples, then of markers */
    double *scratch;
    int32_t *group;
    double *call_rate, *heterozygosity;
    uint8_t *ploidy, *role;
    float *frequency, *marker_call_rate;
    uint8_t *marker_status;
    uint32_t *passed;
    size_t n_passed;
    ds_qc_rules used;
    bool is_sparse;
} control;

static double describe_samples(const control *c)
{
    double missing = 0;
    for (size_t i = 0; i < c->view->n_samples; i++) {
        const double called = c->counts[i].called, hets = c->counts[i].one - c->counts[i].two;
        c->call_rate[i] = called / (double)c->view->n_markers;
        c->heterozygosity[i] = called > 0 ? hets / called : NAN;
        missing += (double)c->view->n_markers - called;
    }
    return missing;
}

/* A sample without heterozygotes is pseudo-haploid if a diploid with as many calls would have had
 * plenty. One or two such samples could be the end of a range of inbreeding, so they are compared
 * with the least heterozygous diploid instead of the median one. */
static void find_ploidy(const control *c)
{
    size_t n_with = 0, n_without = 0;
    for (size_t i = 0; i < c->view->n_samples; i++) {
        if (c->heterozygosity[i] > 0)
            c->scratch[n_with++] = c->heterozygosity[i];
        n_without += c->heterozygosity[i] == 0;
    }
    const double usual =
        n_with ? ds_quantile(c->scratch, n_with, n_without > 2 ? 0.5 : 0) : INFINITY;
    for (size_t i = 0; i < c->view->n_samples; i++) {
        const bool lacks_hets =
            c->heterozygosity[i] == 0 && usual * c->counts[i].called >= EXPECTED_HETS;
        c->ploidy[i] = (uint8_t)(lacks_hets ? 1 : ds_view_ploidy(c->view, i));
    }
}

static bool is_candidate(const control *c, size_t i)
{
    return !c->rules->is_reference || c->rules->is_reference[i];
}

static bool is_pseudo_haploid(const control *c, size_t i)
{
    return c->ploidy[i] < ds_view_ploidy(c->view, i);
}

/* Projects pseudo-haploids unless `with_haploids`, and the poorly called among the rest. Returns
 * the number left to fit. */
static size_t assign_roles(control *c, bool with_haploids)
{
    const size_t n = c->view->n_samples;
    size_t n_left = 0;
    for (size_t i = 0; i < n; i++) {
        const bool aside = !with_haploids && is_pseudo_haploid(c, i);
        if (!is_candidate(c, i))
            continue;
        c->role[i] = c->call_rate[i] == 0 ? DS_NO_CALLS : aside ? DS_PSEUDO_HAPLOID : DS_FITTED;
        if (c->role[i] == DS_FITTED)
            c->scratch[n_left++] = c->call_rate[i];
    }
    double threshold = c->rules->sample_call_rate;
    if (isnan(threshold) && n_left > 0) {
        /* In a sparse set this would leave too few, so the best covered are fitted anyway. */
        const double fewest = (double)ds_min(DS_ENOUGH_SAMPLES, ds_max(3, n_left * 2 / 3));
        threshold =
            fmin(POOR_SHARE * ds_quantile(c->scratch, n_left, 0.75),
                 ds_quantile(c->scratch, n_left, fmax(0, 1 - (fewest - 0.5) / (double)n_left)));
    }
    c->used.sample_call_rate = threshold;
    for (size_t i = 0; i < n; i++) {
        if (c->role[i] == DS_FITTED && c->call_rate[i] < threshold) {
            c->role[i] = DS_LOW_CALL_RATE;
            n_left--;
        }
    }
    return n_left;
}

static bool is_sparse(const control *c)
{
    double n_fitted = 0, calls = 0, alleles = 0;
    for (size_t i = 0; i < c->view->n_samples; i++) {
        if (c->role[i] == DS_FITTED) {
            n_fitted++;
            calls += c->call_rate[i];
            alleles += c->call_rate[i] * c->ploidy[i];
        }
    }
    return !c->rules->keep_all && !c->rules->is_reference && calls < SPARSE_CALL_RATE * n_fitted &&
           alleles < SPARSE_ALLELES;
}

static void choose_samples(control *c)
{
    const size_t n = c->view->n_samples;
    size_t n_haploid = 0, with_role[DS_NO_CALLS + 1] = {0};
    for (size_t i = 0; i < n; i++) {
        c->role[i] = is_candidate(c, i)    ? DS_FITTED
                     : c->call_rate[i] > 0 ? DS_NOT_REFERENCE
                                           : DS_NO_CALLS;
        n_haploid += is_candidate(c, i) && is_pseudo_haploid(c, i);
    }
    const bool with_haploids =
        !c->rules->keep_all && assign_roles(c, false) < ds_min(DS_ENOUGH_SAMPLES, n_haploid);
    if (with_haploids)
        assign_roles(c, true);
    c->is_sparse = is_sparse(c);
    if (c->is_sparse && isnan(c->rules->sample_call_rate)) {
        c->used.sample_call_rate = 0;
        for (size_t i = 0; i < n; i++)
            c->role[i] = c->role[i] == DS_NO_CALLS ? DS_NO_CALLS : DS_FITTED;
    }
    if (c->is_sparse)
        ds_note(c->task, "Calls are too sparse to give allele frequencies. PCA and the tree rest "
                         "on mismatch rates between pairs, with poorly covered samples drawn "
                         "towards the middle; admixture bars will be overconfident.");
    else if (with_haploids)
        ds_note(c->task,
                "Too few diploid samples to fit alone, so the best covered of all are "
                "fitted; %s pseudo-haploid samples count one allele.",
                ds_count(n_haploid).text);
    for (size_t i = 0; i < n; i++)
        with_role[c->role[i]]++;
    for (ds_role role = DS_FITTED + 1; role <= DS_NO_CALLS; role++)
        if (with_role[role])
            ds_note(c->task, "%s %s %s: %s.", ds_count(with_role[role]).text,
                    with_role[role] == 1 ? "sample is" : "samples are", ds_role_status(role),
                    ds_role_reason(role));
}

static ds_marker_status judge_marker(const control *c, size_t j, double min_call_rate)
{
    const ds_alleles alleles = ds_alleles_of(c->counts[2 * j], c->counts[2 * j + 1]);
    const double minor = fmin(alleles.counted, alleles.total - alleles.counted);
    const bool automatic = isnan(c->rules->maf);
    if (c->rules->keep_all)
        return DS_MARKER_PASSED;
    if (alleles.total == 0)
        return DS_MARKER_UNCALLED;
    if (c->scratch[j] < min_call_rate)
        return DS_MARKER_LOW_CALL_RATE;
    if (c->is_sparse && automatic) /* choosing markers by their few alleles would bias mismatch */
        return DS_MARKER_PASSED;
    if (minor == 0)
        return DS_MARKER_MONOMORPHIC;
    /* An allele seen once says nothing about who is like whom. */
    const bool rare = minor / alleles.total < c->used.maf || (automatic && minor < 2);
    return rare ? DS_MARKER_RARE : DS_MARKER_PASSED;
}

static void choose_markers(control *c, size_t n_fitted)
{
    const size_t m = c->view->n_markers;
    double *spare = c->scratch + m;
    for (size_t j = 0; j < m; j++) {
        const ds_alleles alleles = ds_alleles_of(c->counts[2 * j], c->counts[2 * j + 1]);
        const double called = c->counts[2 * j].called + c->counts[2 * j + 1].called;
        c->scratch[j] = spare[j] = called / (double)ds_max(n_fitted, 1);
        c->marker_call_rate[j] = (float)c->scratch[j];
        c->frequency[j] = called > 0 ? (float)(alleles.counted / alleles.total) : NAN;
    }
    double min_call_rate = c->rules->marker_call_rate;
    if (isnan(min_call_rate))
        min_call_rate = c->is_sparse ? 2 / (double)n_fitted
                                     : fmin(USUAL_MARKER_CALL_RATE, ds_quantile(spare, m, 0.25));
    c->used.marker_call_rate = min_call_rate;
    c->used.maf = !isnan(c->rules->maf) ? c->rules->maf : c->is_sparse ? 0 : USUAL_MAF;
    for (size_t j = 0; j < m; j++)
        c->marker_status[j] = (uint8_t)judge_marker(c, j, min_call_rate);
    if (!c->rules->keep_all)
        ds_screen_excess_hets(c->counts, 2, m, c->rules->hwe, c->task, c->marker_status);
    if (!c->rules->keep_all && c->rules->loci)
        ds_screen_loci(&c->ordered, c->rules->loci, c->marker_call_rate, c->task, c->marker_status);
    size_t with_status[DS_N_MARKER_STATUSES] = {0};
    for (size_t j = 0; j < m; j++) {
        with_status[c->marker_status[j]]++;
        if (c->marker_status[j] == DS_MARKER_PASSED)
            c->passed[c->n_passed++] = (uint32_t)j;
    }
    if (c->n_passed < m)
        ds_note(
            c->task,
            "%s of %s markers pass QC: %s are called in under %.0f%% of samples, %s do "
            "not vary and %s are rare.",
            ds_count(c->n_passed).text, ds_count(m).text,
            ds_count(with_status[DS_MARKER_UNCALLED] + with_status[DS_MARKER_LOW_CALL_RATE]).text,
            fmax(1, 100 * min_call_rate), ds_count(with_status[DS_MARKER_MONOMORPHIC]).text,
            ds_count(with_status[DS_MARKER_RARE]).text);
}

static ds_status run(control *c, ds_result *out)
{
    const size_t n = c->view->n_samples;
    ds_task_span(c->task, 0, 0.5);
    DS_TRY(ds_count_samples(c->view, c->task, c->counts));
    ds_result_set_number(out, "missing_calls", describe_samples(c));
    find_ploidy(c);
    choose_samples(c);
    ds_result_set_number(out, "is_sparse", c->is_sparse);
    ds_roles_add(out, c->role, n);

    size_t n_fitted = 0;
    for (size_t i = 0; i < n; i++) {
        c->group[i] = c->role[i] == DS_FITTED ? c->ploidy[i] == 1 : -1;
        n_fitted += c->role[i] == DS_FITTED;
    }
    ds_task_span(c->task, 0.5, 1);
    DS_TRY(ds_count_markers(c->view, c->group, 2, c->task, c->counts));
    choose_markers(c, n_fitted);
    const ds_qc_rules used =
        c->rules->keep_all ? (ds_qc_rules){true, NAN, NAN, .maf = NAN} : c->used;
    ds_result_set_number(out, "keep_all", used.keep_all);
    ds_result_set_number(out, "least_sample_rate", used.sample_call_rate);
    ds_result_set_number(out, "least_marker_rate", used.marker_call_rate);
    ds_result_set_number(out, "least_maf", used.maf);
    ds_result_copy(out, "passed", DS_U32, c->n_passed, 1, c->passed);
    return DS_OK;
}

ds_status ds_qc_run(const ds_view *view, const ds_qc_rules *rules, ds_task *task, ds_result *out)
{
    const size_t n = view->n_samples, m = view->n_markers;
    ds_arena arena = {0};
    control c = {view,
                 rules,
                 task,
                 .counts = DS_NEW(&arena, ds_counts, ds_max(n, 2 * m)),
                 .scratch = DS_NEW(&arena, double, ds_max(n, 2 * m)),
                 .group = DS_NEW(&arena, int32_t, n),
                 .role = DS_NEW(&arena, uint8_t, n),
                 .passed = DS_NEW(&arena, uint32_t, m)};
    if (rules->loci)
        c.ordered = ds_view_in_genome_order(view, rules->loci, &arena);
    c.call_rate = ds_result_add(out, "call_rate", DS_F64, n, 1);
    c.heterozygosity = ds_result_add(out, "heterozygosity", DS_F64, n, 1);
    c.ploidy = ds_result_add(out, "ploidy", DS_U8, n, 1);
    c.frequency = ds_result_add(out, "frequency", DS_F32, m, 1);
    c.marker_call_rate = ds_result_add(out, "marker_call_rate", DS_F32, m, 1);
    c.marker_status = ds_result_add(out, "marker_status", DS_U8, m, 1);
    const ds_status status =
        arena.failed || out->arena.failed ? ds_no_memory(task, "QC") : run(&c, out);
    ds_arena_free(&arena);
    return status;
}
