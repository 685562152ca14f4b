#include "core/io/chromosomes.h"

#include "core/io/builder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { XY_CODE = 25, MT_CODE = 26 };
enum { FIRST_CODE = 23, LAST_CODE = 26, OTHERS = 0, MARKERS_TO_JUDGE_BY = 1000 };

const char *ds_chromosome_stem(const char *name)
{
    return strncasecmp(name, "chr", 3) == 0 ? name + 3 : name;
}

static bool is_autosome(const char *name)
{
    static const char *const others[] = {"X", "Y", "XY", "Z", "W", "M", "MT", "PAR1", "PAR2"};
    for (size_t i = 0; i < DS_COUNT(others); i++)
        if (strcasecmp(ds_chromosome_stem(name), others[i]) == 0)
            return false;
    return true;
}

unsigned long ds_chromosome_number(const char *name)
{
    name = ds_chromosome_stem(name);
    return name[strspn(name, "0123456789")] ? 0 : strtoul(name, NULL, 10);
}

static uint8_t code_of(const ds_chromosomes *seen, const char *name)
{
    const unsigned long number = ds_chromosome_number(name);
    if (seen->has_eigensoft_codes && (number == 90 || number == 91))
        return number == 90 ? MT_CODE : XY_CODE;
    return number >= FIRST_CODE && number <= LAST_CODE ? (uint8_t)number : OTHERS;
}

bool ds_chromosomes_place(ds_chromosomes *seen, const char *name, bool is_snp, ds_names *autosomes,
                          int32_t *number)
{
    if (!seen->last_name.bytes || strcmp(name, seen->last_name.bytes) != 0) {
        ds_text_clear(&seen->last_name);
        ds_text_append(&seen->last_name, name, strlen(name));
        seen->last_number = -1;
        seen->last_is_autosome = is_autosome(name);
        seen->past_26 |= ds_chromosome_number(name) > LAST_CODE && code_of(seen, name) == OTHERS;
    }
    if (is_snp && seen->last_number < 0)
        seen->last_number =
            ds_names_add(seen->last_is_autosome ? autosomes : &seen->set_aside, name);
    seen->n_set_aside += is_snp && !seen->last_is_autosome;
    *number = is_snp && seen->last_is_autosome ? seen->last_number : -1;
    return !seen->last_name.failed && (!is_snp || seen->last_number >= 0);
}

/* One sample's heterozygous calls, and how many the allele frequencies predict. */
typedef struct {
    double found, expected;
} heterozygotes;

static void add_marker(const ds_geno *geno, size_t marker, heterozygotes *samples)
{
    double n[4] = {0};
    for (size_t i = 0; i < geno->n_samples; i++)
        n[ds_geno_call(geno, marker, i)]++;
    const double p = (n[1] + 2 * n[2]) / fmax(1, 2 * (n[0] + n[1] + n[2]));
    for (size_t i = 0; i < geno->n_samples; i++) {
        const unsigned call = ds_geno_call(geno, marker, i);
        samples[i].found += call == 1;
        samples[i].expected += call == DS_MISSING ? 0 : 2 * p * (1 - p);
    }
}

/* Over evenly spaced markers of the chromosomes with this code. */
static void count_heterozygotes(const ds_dataset *data, const uint8_t *codes, unsigned code,
                                heterozygotes *samples)
{
    const ds_markers *markers = &data->markers;
    size_t n = 0;
    for (size_t m = 0; m < markers->n; m++)
        n += codes[markers->at[m].chrom] == code;
    memset(samples, 0, data->geno.n_samples * sizeof *samples);
    const size_t step = n / MARKERS_TO_JUDGE_BY + 1;
    for (size_t m = 0, k = 0; m < markers->n; m++)
        if (codes[markers->at[m].chrom] == code && k++ % step == 0)
            add_marker(&data->geno, m, samples);
}

/* Whether far more samples lack heterozygotes `here` than chance explains, given how inbred each is
 * `elsewhere`. Up to a twentieth of those expected count as none: arrays miscall some in males. The
 * margins allow for linkage, and for the odd chromosome that is one run of homozygosity. */
static bool looks_haploid(const heterozygotes *here, const heterozygotes *elsewhere, size_t n)
{
    double n_called = 0, n_lacking = 0, by_chance = 0;
    for (size_t i = 0; i < n; i++) {
        if (here[i].expected == 0)
            continue;
        const double outbred =
            elsewhere[i].expected > 0 ? elsewhere[i].found / elsewhere[i].expected : 1;
        const double expected = here[i].expected * outbred;
        n_called++;
        n_lacking += here[i].found <= expected / 20;
        by_chance += exp(-expected);
    }
    const double excess = n_lacking - by_chance;
    return excess >= fmax(1.5, n_called / 10) && excess >= 3 * sqrt(by_chance) &&
           excess >= fmin(by_chance, (n_called - by_chance) * 0.9);
}

static bool has_heterozygotes(const ds_geno *geno)
{
    for (size_t m = 0; m < geno->n_markers; m++) {
        const uint64_t *row = ds_geno_row(geno, m);
        for (size_t w = 0; w < geno->words; w++)
            if (row[w] & ~row[geno->words + w])
                return true;
    }
    return false;
}

/* `scratch` holds two entries a sample. */
static bool codes_look_sexual(const ds_dataset *data, const uint8_t *codes, heterozygotes *scratch)
{
    heterozygotes *elsewhere = scratch + data->geno.n_samples;
    count_heterozygotes(data, codes, OTHERS, elsewhere);
    for (unsigned code = FIRST_CODE; code <= LAST_CODE; code++) {
        count_heterozygotes(data, codes, code, scratch);
        if (looks_haploid(scratch, elsewhere, data->geno.n_samples))
            return true;
    }
    return !has_heterozygotes(&data->geno);
}

static bool remove_coded(ds_dataset *data, const uint8_t *codes)
{
    ds_markers *markers = &data->markers;
    ds_geno *geno = &data->geno;
    const size_t plane_bytes = geno->words * sizeof(uint64_t);
    uint32_t *kept = ds_alloc(markers->n, sizeof *kept);
    size_t n = 0;
    for (size_t m = 0; kept && m < markers->n; m++) {
        if (codes[markers->at[m].chrom] != OTHERS)
            continue;
        memmove(ds_geno_row(geno, n), ds_geno_row(geno, m), 2 * plane_bytes);
        if (geno->phase_slabs)
            memmove(ds_geno_phase(geno, n), ds_geno_phase(geno, m), plane_bytes);
        kept[n++] = (uint32_t)m;
    }
    const bool complete = kept && ds_markers_keep(markers, kept, n) && ds_geno_resize(geno, n);
    free(kept);
    return complete;
}

static bool has_codes(const ds_chromosomes *seen, const ds_names *chroms)
{
    for (size_t c = 0; c < chroms->n; c++)
        if (code_of(seen, chroms->at[c]) != OTHERS)
            return true;
    return false;
}

static uint8_t *list_codes(const ds_chromosomes *seen, const ds_names *chroms, ds_arena *arena)
{
    uint8_t *codes = DS_NEW(arena, uint8_t, chroms->n);
    for (size_t c = 0; codes && c < chroms->n; c++)
        codes[c] = code_of(seen, chroms->at[c]);
    return codes;
}

bool ds_chromosomes_in_doubt(const ds_chromosomes *seen, ds_sex_codes reading,
                             const ds_dataset *data)
{
    return reading == DS_CODES_AUTO && !seen->past_26 && has_codes(seen, &data->markers.chroms);
}

ds_status ds_chromosomes_judge(ds_chromosomes *seen, const ds_dataset *data, ds_task *task)
{
    ds_arena arena = {0};
    const uint8_t *codes = list_codes(seen, &data->markers.chroms, &arena);
    heterozygotes *scratch = DS_NEW(&arena, heterozygotes, 2 * data->geno.n_samples);
    const bool complete = !arena.failed;
    seen->look_sexual = complete && codes_look_sexual(data, codes, scratch);
    ds_arena_free(&arena);
    return complete ? DS_OK : ds_no_memory(task, "markers");
}

static bool settle_codes(const ds_chromosomes *seen, ds_sex_codes reading, ds_dataset *data,
                         ds_arena *arena)
{
    if (!has_codes(seen, &data->markers.chroms))
        return true;
    const bool past_26 = seen->past_26;
    const char *more = seen->has_eigensoft_codes ? ", 90 and 91" : "";
    const bool guess = reading == DS_CODES_AUTO;
    if (guess ? !seen->look_sexual : reading != DS_CODES_SEX) {
        ds_dataset_note(data, "Chromosomes 23 to 26%s are read as autosomes, %s.", more,
                        !guess    ? "as asked"
                        : past_26 ? "since higher numbers occur"
                                  : "since none looks haploid (--sex-codes changes this)");
        return true;
    }
    const size_t n_before = data->markers.n;
    const uint8_t *codes = list_codes(seen, &data->markers.chroms, arena);
    const bool complete = codes && remove_coded(data, codes);
    ds_dataset_note(data,
                    "Set aside %s SNPs on chromosomes 23 to 26%s, read as X, Y, XY and MT %s.",
                    ds_count(n_before - data->markers.n).text, more,
                    guess ? "since they look haploid (--sex-codes changes this)" : "as asked");
    return complete;
}

ds_status ds_chromosomes_settle(const ds_chromosomes *seen, ds_sex_codes reading, ds_dataset *data,
                                ds_task *task)
{
    if (seen->n_set_aside) {
        ds_text_printf(&data->notes, "Set aside %s SNPs that are not on autosomes (",
                       ds_count(seen->n_set_aside).text);
        for (size_t i = 0; i < seen->set_aside.n; i++)
            ds_text_printf(&data->notes, "%s%s", i ? ", " : "", seen->set_aside.at[i]);
        ds_dataset_note(data, ").");
    }
    ds_arena arena = {0};
    const bool complete = settle_codes(seen, reading, data, &arena);
    ds_arena_free(&arena);
    return complete ? DS_OK : ds_no_memory(task, "markers");
}

void ds_chromosomes_free(ds_chromosomes *seen)
{
    ds_text_free(&seen->last_name);
    ds_names_free(&seen->set_aside);
}
