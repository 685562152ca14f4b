#include "core/io/overlap.h"

#include "core/base/alloc.h"
#include "core/io/builder.h"
#include "core/io/input.h"
#include "core/io/sites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The strands agree if this many SNPs could show a flip and at most one in FLIPS_ALLOWED does. */
enum { LEAST_WITNESSES = 100, FLIPS_ALLOWED = 1000, LONGEST_RUN = 16 };
/* A gap between allele frequencies that a reversed SNP often has, and others seldom. */
static const double WIDE_GAP = 0.4;

/* EIGENSOFT writes X for an allele that was never seen. */
static char known(char allele)
{
    return (char)(allele == '0' || allele == 'X' ? '\0' : allele);
}

static char complement(char allele)
{
    const char *const bases = "ACGT", *at = allele ? strchr(bases, allele) : NULL;
    return (char)(at ? bases[3 - (at - bases)] : allele);
}

static bool is_complete(const ds_marker *marker)
{
    return known(marker->counted) && known(marker->other);
}

/* Lays the alleles `x` and `y` over the marker's. An unknown allele fits any. */
static bool fits(const ds_marker *marker, char x, char y, ds_partner *partner)
{
    const char counted = known(marker->counted), other = known(marker->other);
    if ((counted && x && counted != x) || (other && y && other != y))
        return false;
    partner->counted = (char)(counted ? counted : x ? x : '0');
    partner->other = (char)(other ? other : y ? y : '0');
    return partner->counted != partner->other;
}

static bool fits_strand(const ds_marker *a, const ds_marker *b, bool flipped, ds_partner *partner)
{
    const char x = known(b->counted), y = known(b->other);
    const char counted = (char)(flipped ? complement(x) : x);
    const char other = (char)(flipped ? complement(y) : y);
    partner->flipped = flipped;
    partner->swapped = !fits(a, counted, other, partner);
    return !partner->swapped || fits(a, other, counted, partner);
}

static bool has_alleles(const ds_marker *marker)
{
    return known(marker->counted) || known(marker->other);
}

static ds_partner pair_up(const ds_marker *a, const ds_marker *b, uint32_t marker)
{
    ds_partner direct = {.marker = marker}, flipped = direct;
    if (!has_alleles(a) || !has_alleles(b))
        return direct;
    direct.shared = fits_strand(a, b, false, &direct);
    flipped.shared = fits_strand(a, b, true, &flipped);
    direct.needs_strand =
        flipped.shared && (flipped.swapped != direct.swapped || !is_complete(a) || !is_complete(b));
    return direct.shared ? direct : flipped;
}

typedef struct {
    const ds_markers *markers;
    const ds_site *at;
    size_t n;
} run;

/* The one marker of the run with these alleles, or NULL if there are none or several. */
static const ds_site *sole_match(run in, const ds_marker *marker)
{
    const ds_site *found = NULL;
    size_t n = 0;
    for (size_t s = 0; s < in.n; s++) {
        if (ds_same_alleles(&in.markers->at[in.at[s].marker], marker)) {
            found = &in.at[s];
            n++;
        }
    }
    return n == 1 ? found : NULL;
}

/* Where a site has several markers, as when a multi-allelic one was split, a flip of one can look
 * like another. They must match exactly, on strands that agree. */
static void pair_runs(run a, run b, ds_overlap *out)
{
    for (size_t s = 0; s < a.n; s++) {
        const ds_marker *marker = &a.markers->at[a.at[s].marker];
        ds_partner *partner = &out->partners[a.at[s].marker];
        const bool alone = a.n == 1 && b.n == 1, short_runs = a.n + b.n <= LONGEST_RUN;
        const ds_site *match = alone                                 ? b.at
                               : short_runs && sole_match(a, marker) ? sole_match(b, marker)
                                                                     : NULL;
        if (match)
            *partner = pair_up(marker, &b.markers->at[match->marker], match->marker);
        partner->repeated = !alone;
        partner->needs_strand |= !alone;
        if (!partner->shared)
            ++*(alone ? &out->counts.mismatched : &out->counts.repeated);
    }
}

static bool pair_sites(const ds_markers *first, const ds_markers *second, ds_overlap *out)
{
    ds_names sequences = {0};
    ds_sites a = {0}, b = {0};
    const bool complete =
        ds_sites_init(&a, first, &sequences) && ds_sites_init(&b, second, &sequences);
    for (size_t i = 0, j = 0; complete && i < a.n && j < b.n;) {
        const int order = ds_site_order(&a.at[i], &b.at[j]);
        const size_t n_a = order <= 0 ? ds_site_run(&a, i) : 0;
        const size_t n_b = order >= 0 ? ds_site_run(&b, j) : 0;
        if (order == 0)
            pair_runs((run){first, a.at + i, n_a}, (run){second, b.at + j, n_b}, out);
        i += n_a;
        j += n_b;
    }
    free(a.at);
    free(b.at);
    ds_names_free(&sequences);
    return complete;
}

double ds_marker_frequency(const ds_geno *geno, size_t marker)
{
    const uint64_t *one = ds_geno_row(geno, marker), *two = one + geno->words;
    int copies = 0, called = 0;
    for (size_t w = 0; w < geno->words; w++) {
        copies += __builtin_popcountll(one[w]) + __builtin_popcountll(one[w] & two[w]);
        called += __builtin_popcountll(one[w] | ~two[w]);
    }
    return called ? copies / (2.0 * called) : NAN;
}

/* Flipping by alleles alone mends every SNP but the ambiguous ones, and hides the evidence. Those
 * then differ in frequency far more often than the others. */
static bool ambiguous_look_reversed(const ds_marker_list *first, const ds_dataset *second,
                                    const ds_partner *partners)
{
    enum { ENOUGH = 20000 };
    double n[2] = {0}, n_wide[2] = {0};
    const size_t step = first->markers->n / ENOUGH + 1;
    for (size_t m = 0; m < first->markers->n; m++) {
        const ds_partner *partner = &partners[m];
        if (!partner->shared || (!partner->needs_strand && m % step && n[0] >= LEAST_WITNESSES))
            continue;
        const double p =
            first->geno ? ds_marker_frequency(first->geno, m) : first->frequency[m * first->stride];
        const double q = ds_marker_frequency(&second->geno, partner->marker);
        n[partner->needs_strand]++;
        n_wide[partner->needs_strand] += fabs(p - (partner->swapped ? 1 - q : q)) > WIDE_GAP;
    }
    const double expected = n[1] * (n_wide[0] + 1) / (n[0] + 1);
    return n_wide[1] > 1.25 * expected + 3 * sqrt(expected) + 1;
}

static ds_strands judge_strands(const ds_marker_list *first, const ds_dataset *second,
                                const ds_partner *partners)
{
    size_t n_witnesses = 0, n_flipped = 0;
    for (size_t m = 0; m < first->markers->n; m++) {
        const bool witness = partners[m].shared && !partners[m].needs_strand;
        n_witnesses += witness;
        n_flipped += witness && partners[m].flipped;
    }
    if (n_flipped * FLIPS_ALLOWED > n_witnesses)
        return DS_STRANDS_DIFFER;
    if (n_witnesses < LEAST_WITNESSES)
        return DS_STRANDS_UNTESTED;
    return ambiguous_look_reversed(first, second, partners) ? DS_STRANDS_SUSPECT : DS_STRANDS_AGREE;
}

static void settle_partners(size_t n, ds_overlap *out)
{
    ds_merge_counts *counts = &out->counts;
    for (size_t m = 0; m < n; m++) {
        ds_partner *partner = &out->partners[m];
        if (partner->shared && partner->needs_strand && out->strands != DS_STRANDS_AGREE) {
            partner->shared = false;
            ++*(partner->repeated ? &counts->repeated : &counts->ambiguous);
        }
        counts->shared += partner->shared;
        counts->swapped += partner->shared && partner->swapped;
        counts->flipped += partner->shared && partner->flipped;
        out->n_ambiguous_kept += partner->shared && partner->needs_strand && !partner->repeated;
    }
}

/* Markers of the same rs number at other positions, and one of them in each list. */
typedef struct {
    size_t n, first, second;
} moved_markers;

static bool find_moved(const ds_markers *first, const ds_markers *second, moved_markers *moved)
{
    ds_names ids = {0};
    size_t *marker_of = ds_alloc(second->n, sizeof *marker_of);
    bool complete = marker_of != NULL;
    for (size_t m = 0; complete && m < second->n; m++) {
        const char *id = ds_strings_at(&second->ids, m);
        if (strncmp(id, "rs", 2) != 0 || second->at[m].position == 0)
            continue;
        const int32_t number = ds_names_add(&ids, id);
        if ((complete = number >= 0))
            marker_of[number] = m;
    }
    for (size_t m = 0; complete && ids.n && m < first->n; m++) {
        const int32_t number = ds_names_find(&ids, ds_strings_at(&first->ids, m));
        const int64_t position = first->at[m].position;
        if (number >= 0 && position && second->at[marker_of[number]].position != position)
            *moved = (moved_markers){moved->n + 1, m, marker_of[number]};
    }
    free(marker_of);
    ds_names_free(&ids);
    return complete;
}

static ds_status refuse_disjoint(const ds_marker_list *first, const ds_dataset *second,
                                 const char *path, ds_task *task)
{
    const ds_markers *a = first->markers, *b = &second->markers;
    return ds_bad_file(task, path,
                       "it shares no position with %s. Its markers begin at %.80s:%lld and those "
                       "at %.80s:%lld. Both must be on one genome build, with the same names for "
                       "chromosomes",
                       first->name, b->chroms.at[b->at[0].chrom], (long long)b->at[0].position,
                       a->chroms.at[a->at[0].chrom], (long long)a->at[0].position);
}

/* Two builds share some positions by chance, and about half of those have alleles that fit. */
static ds_status check_build(const ds_marker_list *first, const ds_dataset *second,
                             const char *path, const ds_merge_counts *counts, ds_task *task)
{
    const ds_markers *a = first->markers, *b = &second->markers;
    const size_t n_met = counts->shared + counts->ambiguous + counts->mismatched + counts->repeated;
    moved_markers moved = {0};
    if (2 * n_met < ds_min(a->n, b->n) && !find_moved(a, b, &moved))
        return ds_no_memory(task, "markers");
    if (moved.n > n_met)
        return ds_bad_file(task, path,
                           "it is on another genome build than %s: %s SNPs of the same name lie "
                           "elsewhere, such as %.80s at %lld and not %lld. Lift one over first",
                           first->name, ds_count(moved.n).text, ds_strings_at(&a->ids, moved.first),
                           (long long)b->at[moved.second].position,
                           (long long)a->at[moved.first].position);
    if (n_met == 0)
        return refuse_disjoint(first, second, path, task);
    if (4 * counts->mismatched > n_met)
        return ds_bad_file(task, path,
                           "its alleles do not fit those of %s at %s of %s shared positions. It "
                           "may be on another genome build, or not spell alleles as A, C, G and T",
                           first->name, ds_count(counts->mismatched).text, ds_count(n_met).text);
    if (counts->shared == 0)
        return ds_bad_file(task, path,
                           "none of the %s positions that it shares with %s can be used: they are "
                           "repeated, or A/T or C/G on an unknown strand",
                           ds_count(n_met).text, first->name);
    return DS_OK;
}

ds_status ds_find_overlap_with(const ds_marker_list *first, const ds_dataset *second,
                               const char *path, ds_task *task, ds_overlap *out)
{
    *out = (ds_overlap){.partners = ds_alloc(first->markers->n, sizeof(ds_partner))};
    if (!out->partners || !pair_sites(first->markers, &second->markers, out))
        return ds_no_memory(task, "markers");
    out->strands = judge_strands(first, second, out->partners);
    settle_partners(first->markers->n, out);
    return check_build(first, second, path, &out->counts, task);
}

ds_status ds_find_overlap(const ds_dataset *first, const ds_dataset *second, const char *path,
                          ds_task *task, ds_overlap *out)
{
    const ds_marker_list list = {first->name, &first->markers, .geno = &first->geno};
    return ds_find_overlap_with(&list, second, path, task, out);
}

static void note_strands(ds_dataset *data, const ds_overlap *overlap)
{
    static const char *const why[] = {
        [DS_STRANDS_AGREE] = "",
        [DS_STRANDS_DIFFER] = "the files differ in strand at other SNPs",
        [DS_STRANDS_UNTESTED] = "too few other SNPs show whether the strands agree",
        [DS_STRANDS_SUSPECT] = "their frequencies suggest that some are on opposite strands"};
    if (overlap->counts.ambiguous)
        ds_dataset_note(data,
                        "Dropped %s SNPs whose alleles hide the strand, as A/T and C/G do: %s.",
                        ds_count(overlap->counts.ambiguous).text, why[overlap->strands]);
    if (overlap->n_ambiguous_kept)
        ds_dataset_note(data,
                        "Kept %s SNPs whose alleles hide the strand, as A/T and C/G do: the others "
                        "show that the strands agree.",
                        ds_count(overlap->n_ambiguous_kept).text);
}

void ds_note_dropped_markers(ds_dataset *data, const ds_overlap *overlap)
{
    const ds_merge_counts *counts = &overlap->counts;
    note_strands(data, overlap);
    if (counts->mismatched)
        ds_dataset_note(data, "Dropped %s SNPs whose alleles differ between the files.",
                        ds_count(counts->mismatched).text);
    if (counts->repeated)
        ds_dataset_note(data, "Dropped %s SNPs at repeated positions that have no certain match.",
                        ds_count(counts->repeated).text);
}
