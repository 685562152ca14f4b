#include "core/qc/screens.h"

#include "core/qc/hardy.h"

#include <math.h>

static const double MOST_FAILING = 0.02;
enum { LOCUS_BASES = 1000 };

static bool has_excess(ds_counts counts, double threshold)
{
    /* The exact test is slow, and no marker within two standard errors fails it below 0.01. */
    const double n = counts.called, copies = counts.one + counts.two,
                 hets = counts.one - counts.two;
    const double ratio = hets * (2 * n - 1) / (copies * (2 * n - copies));
    const bool ordinary = threshold < 0.01 && (ratio <= 1 || (ratio - 1) * (ratio - 1) * n < 4);
    return counts.called > 0 && !ordinary && ds_hardy_excess_p(counts) < threshold;
}

void ds_screen_excess_hets(const ds_counts *counts, size_t stride, size_t n_markers,
                           double threshold, ds_task *task, uint8_t *status)
{
    size_t n_tested = 0, n_failed = 0;
    for (size_t j = 0; j < n_markers; j++) {
        n_tested += status[j] == DS_MARKER_PASSED;
        if (status[j] == DS_MARKER_PASSED &&
            has_excess(counts[j * stride], isnan(threshold) ? DS_USUAL_HWE : threshold)) {
            status[j] = DS_MARKER_EXCESS_HETS;
            n_failed++;
        }
    }
    const bool too_many = isnan(threshold) && (double)n_failed > MOST_FAILING * (double)n_tested;
    for (size_t j = 0; too_many && j < n_markers; j++)
        status[j] = status[j] == DS_MARKER_EXCESS_HETS ? DS_MARKER_PASSED : status[j];
    if (too_many)
        ds_note(task,
                "%s markers have too many heterozygotes, as hybrids, clones and paralogues give. "
                "So many are kept; --hwe 1e-6 leaves them out.",
                ds_count(n_failed).text);
    else if (n_failed)
        ds_note(task, "%s %s left out for too many heterozygotes.", ds_count(n_failed).text,
                n_failed == 1 ? "marker is" : "markers are");
}

void ds_screen_loci(const ds_view *ordered, const ds_markers *markers, const float *call_rate,
                    ds_task *task, uint8_t *status)
{
    const ds_marker *first = NULL;
    uint32_t best = 0;
    size_t n_dropped = 0;
    for (size_t j = 0; j < ordered->n_markers; j++) {
        const uint32_t own = ordered->markers[j];
        const ds_marker *marker = &markers->at[own];
        if (status[own] != DS_MARKER_PASSED || marker->position == 0)
            continue;
        if (!first || marker->chrom != first->chrom ||
            marker->position - first->position >= LOCUS_BASES) {
            first = marker;
            best = own;
            continue;
        }
        const bool better = call_rate[own] > call_rate[best];
        status[better ? best : own] = DS_MARKER_SAME_LOCUS;
        best = better ? own : best;
        n_dropped++;
    }
    ds_note(task,
            "%s markers are left out for sharing a locus with a better-called or earlier one.",
            ds_count(n_dropped).text);
}
