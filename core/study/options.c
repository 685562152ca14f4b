#include "core/study/options.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(member) offsetof(ds_options, member)

const ds_option ds_option_table[] = {
    {"pcs", "N", "Principal components (10)", DS_WHOLE, FIELD(pcs), 1, DS_MAX_PCS},
    {"k", "K[-K]", "Numbers of ancestries (2-8, or those of imported results)", DS_RANGE, FIELD(k),
     1, DS_MAX_K},
    {"runs", "N", "Admixture runs for each K (3)", DS_WHOLE, FIELD(runs), 1, DS_MAX_RUNS},
    {"seed", "N", "Seed of all random choices (1)", DS_WHOLE, FIELD(seed), 0, UINT32_MAX},
    {"no-qc", NULL, "Use every sample and SNP as read: no filter, pruning or projection", DS_FLAG,
     FIELD(no_qc), 0, 1},
    {"sample-call-rate", "X", "Project samples called less often than this (auto)", DS_SHARE,
     FIELD(sample_call_rate), 0, 1},
    {"marker-call-rate", "X", "Leave out markers called less often than this (auto)", DS_SHARE,
     FIELD(marker_call_rate), 0, 1},
    {"maf", "X", "Leave out markers with a rarer minor allele (auto)", DS_SHARE, FIELD(maf), 0,
     0.5},
    {"hwe", "P", "Leave out markers with an excess of heterozygotes this unlikely (auto)", DS_SHARE,
     FIELD(hwe), 0, 1},
    {"one-per-locus", NULL, "Keep the best-called SNP of each RAD locus", DS_FLAG,
     FIELD(one_per_locus), 0, 1},
    {"ld-r2", "X", "Prune markers correlated above this; 1 keeps all (auto)", DS_SHARE,
     FIELD(ld_r2), 0, 1},
    {"min-kinship", "X", "List pairs above this kinship (auto: the third degree)", DS_SHARE,
     FIELD(min_kinship), -1000, 0.5},
    {"outliers", "ROUNDS", "Project PCA outliers, in up to this many rounds (0)", DS_WHOLE,
     FIELD(outliers), 0, 20},
    {"no-stretch", NULL, "Leave projected samples shrunk towards the origin, as smartpca does",
     DS_FLAG, FIELD(no_stretch), 0, 1},
    {"mu", "X", "Miscopying rate in painting (auto)", DS_SHARE, FIELD(mu), 0, 0.49},
    {"drift-correction", NULL, "Correct residuals for drift specific to a group", DS_FLAG,
     FIELD(drift_correction), 0, 1},
};
const size_t ds_n_options = DS_COUNT(ds_option_table);
_Static_assert(DS_COUNT(ds_option_table) <= 32, "a bit of `given` for each");

ds_options ds_options_default(void)
{
    return (ds_options){.sample_call_rate = NAN,
                        .marker_call_rate = NAN,
                        .maf = NAN,
                        .hwe = NAN,
                        .min_kinship = NAN,
                        .ld_r2 = NAN,
                        .pcs = 10,
                        .k = {2, 8},
                        .runs = 3,
                        .seed = 1,
                        .mu = NAN};
}

const ds_option *ds_option_find(const char *name)
{
    for (size_t i = 0; i < ds_n_options; i++)
        if (strcmp(ds_option_table[i].name, name) == 0)
            return &ds_option_table[i];
    return NULL;
}

/* Reads a whole number within the option's bounds and moves `text` past it. */
static bool read_whole(const ds_option *option, const char **text, size_t *out)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *out = strtoull(*text, &end, 10);
    *text = end;
    return (double)*out >= option->low && (double)*out <= option->high;
}

static bool parse(const ds_option *option, const char *text, void *field)
{
    switch (option->kind) {
    case DS_FLAG:
        *(bool *)field = strcmp(text, "on") == 0;
        return *(bool *)field || strcmp(text, "off") == 0;
    case DS_WHOLE:
        return read_whole(option, &text, field) && !*text;
    case DS_SHARE: {
        char *end;
        const bool automatic = strcmp(text, "auto") == 0;
        const double share = strtod(text, &end);
        *(double *)field = automatic ? NAN : share;
        return automatic || (end > text && !*end && share >= option->low && share <= option->high);
    }
    case DS_RANGE: {
        ds_range *range = field;
        if (!read_whole(option, &text, &range->low))
            return false;
        range->high = range->low;
        if (*text == '-') {
            text++;
            if (!read_whole(option, &text, &range->high))
                return false;
        }
        return !*text && range->low <= range->high;
    }
    }
    return false;
}

ds_status ds_option_set(const ds_option *option, const char *value, ds_options *options,
                        ds_task *task)
{
    static const char *const expected[] = {
        [DS_WHOLE] = "a whole number",
        [DS_SHARE] = "'auto' or a number",
        [DS_RANGE] = "a number or a rising range such as 2-8,",
    };
    ds_options changed = *options;
    if (!value)
        value = option->kind == DS_FLAG ? "on" : "";
    if (parse(option, value, (char *)&changed + option->offset)) {
        changed.k_given |= option->offset == FIELD(k);
        changed.given |= 1U << (option - ds_option_table);
        *options = changed;
        return DS_OK;
    }
    if (option->kind == DS_FLAG)
        return ds_fail(task, DS_EUSAGE, "--%s is 'on' or 'off', not '%s'", option->name, value);
    return ds_fail(task, DS_EUSAGE, "--%s takes %s from %.10g to %.10g, not '%s'", option->name,
                   expected[option->kind], option->low, option->high, value);
}

bool ds_option_given(const ds_option *option, const ds_options *options)
{
    return options->given >> (option - ds_option_table) & 1;
}

bool ds_option_equal(const ds_option *option, const ds_options *a, const ds_options *b)
{
    static const size_t sizes[] = {[DS_FLAG] = sizeof(bool),
                                   [DS_WHOLE] = sizeof(size_t),
                                   [DS_SHARE] = sizeof(double),
                                   [DS_RANGE] = sizeof(ds_range)};
    return memcmp((const char *)a + option->offset, (const char *)b + option->offset,
                  sizes[option->kind]) == 0;
}

bool ds_options_equal(const ds_options *a, const ds_options *b)
{
    for (size_t i = 0; i < ds_n_options; i++)
        if (!ds_option_equal(&ds_option_table[i], a, b))
            return false;
    return true;
}

static void format_share(double share, ds_text *out)
{
    char digits[32] = "auto";
    for (int precision = 6; !isnan(share) && precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, share);
        if (strtod(digits, NULL) == share)
            break;
    }
    ds_text_printf(out, "%s", digits);
}

void ds_option_format(const ds_option *option, const ds_options *options, ds_text *out)
{
    const void *field = (const char *)options + option->offset;
    const ds_range *range = field;
    if (option->kind == DS_FLAG)
        ds_text_printf(out, "%s", *(const bool *)field ? "on" : "off");
    else if (option->kind == DS_WHOLE)
        ds_text_printf(out, "%zu", *(const size_t *)field);
    else if (option->kind == DS_SHARE)
        format_share(*(const double *)field, out);
    else if (range->low == range->high)
        ds_text_printf(out, "%zu", range->low);
    else
        ds_text_printf(out, "%zu-%zu", range->low, range->high);
}
