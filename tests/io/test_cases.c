/* One cohort saved in many ways, and damaged in many: the reference folder's inputs/cases.tsv. */
#include "core/io/lines.h"
#include "tests/io/loading.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, KIND, DATA, LABELS, SAMPLES, MARKERS, EXPECT, N_COLUMNS };

static test_path input_path(const char *name)
{
    return reference_path("inputs/%s", name);
}

static bool is_readable(const char *data)
{
    return !strchr(data, ' ') &&
           (strstr(data, ".bed") || strstr(data, ".vcf") || strstr(data, ".bcf") ||
            strstr(data, ".pgen") || strstr(data, ".geno") || strstr(data, "ped") ||
            strstr(data, ".raw") || strstr(data, ".str") || strstr(data, "genepop") ||
            strstr(data, ".csv"));
}

static void assert_same(const char *name, const ds_dataset *data, const ds_dataset *clean)
{
    for (size_t i = 0; i < clean->samples.n; i++) {
        ck_assert_str_eq(data->samples.ids.at[i], clean->samples.ids.at[i]);
        ck_assert_pstr_eq(ds_factor_label(&data->samples.pops, i),
                          ds_factor_label(&clean->samples.pops, i));
    }
    for (size_t m = 0; m < clean->markers.n; m++) {
        const bool spelled = data->markers.at[m].counted >= 'A';
        const bool swapped = data->markers.at[m].counted != clean->markers.at[m].counted;
        bool straight = !spelled || !swapped, mirrored = !spelled || swapped;
        for (size_t i = 0; i < clean->samples.n; i++) {
            const unsigned call = ds_geno_call(&clean->geno, m, i);
            straight &= ds_geno_call(&data->geno, m, i) == call;
            mirrored &= ds_geno_call(&data->geno, m, i) == (call != DS_MISSING ? 2 - call : call);
        }
        ck_assert_msg(straight || mirrored, "%s: marker %zu differs", name, m);
    }
}

static void assert_message(char *const *row, const char *message)
{
    regex_t pattern;
    ck_assert(regcomp(&pattern, row[EXPECT], REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0);
    const char *place = strstr(message, row[NAME]);
    ck_assert_msg(place && regexec(&pattern, place + strlen(row[NAME]), 0, NULL, 0) == 0, "%s: %s",
                  row[NAME], message);
    regfree(&pattern);
}

static void check_case(char *const *row, const ds_dataset *clean)
{
    ds_task task = {0};
    ds_dataset *data = NULL;
    const test_path labels = input_path(row[LABELS]);
    const ds_status status =
        try_load(input_path(row[DATA]).text, strcmp(row[LABELS], "-") != 0 ? labels.text : NULL,
                 &task, &data);
    if (strcmp(row[KIND], "refuse") == 0) {
        ck_assert_msg(status == DS_EINPUT, "%s was not refused", row[NAME]);
        assert_message(row, task.message);
        return;
    }
    ASSERT_OK(status, &task);
    ck_assert_msg(data->samples.n == strtoul(row[SAMPLES], NULL, 10) &&
                      data->markers.n == strtoul(row[MARKERS], NULL, 10),
                  "%s: %zu by %zu", row[NAME], data->samples.n, data->markers.n);
    if (strcmp(row[KIND], "same") == 0)
        assert_same(row[NAME], data, clean);
    ds_dataset_free(data);
}

REFERENCE_TEST(every_case_gives_what_its_row_says)
{
    ds_dataset *clean =
        must_load(input_path("clean/cohort").text, input_path("clean/labels.tsv").text);
    char *table = read_text_file(input_path("cases.tsv").text), *rest = table, *row[N_COLUMNS];
    size_t n_checked = 0;
    for (char *line; (line = ds_next_field(&rest, '\n'));) {
        if (ds_split(&line, '\t', row, N_COLUMNS) == N_COLUMNS && is_readable(row[DATA])) {
            check_case(row, clean);
            n_checked++;
        }
    }
    ck_assert_uint_ge(n_checked, 70);
    free(table);
    ds_dataset_free(clean);
}

REFERENCE_TEST(missing_calls_ploidy_and_phase_are_as_described)
{
    static const struct {
        const char *name, *note;
        size_t n_missing, n_haploid;
        bool phased;
    } cases[] = {
        {"vcf-phased", "", 819, 0, true},
        {"vcf-format-fields", "Phase is not used", 819, 0, false},
        {"vcf-half-calls", "", 3279, 0, false},
        {"vcf-haploid", "61 of 61", 819, 61, true},
        {"vcf-haplodiploid", "16 of 61", 819, 16, false},
        {"vcf-zero-depth", "Warning: 819 calls", 0, 0, false},
    };
    for (size_t c = 0; c < DS_COUNT(cases); c++) {
        ds_dataset *data = must_load(reference_path("inputs/%s/cohort", cases[c].name).text, NULL);
        size_t n_missing = 0, n_haploid = 0;
        for (size_t i = 0; i < data->samples.n; i++) {
            n_haploid += data->samples.ploidy[i] == 1;
            for (size_t m = 0; m < data->markers.n; m++)
                n_missing += ds_geno_call(&data->geno, m, i) == DS_MISSING;
        }
        ck_assert_uint_eq(n_missing, cases[c].n_missing);
        ck_assert_uint_eq(n_haploid, cases[c].n_haploid);
        ck_assert((data->geno.phase_slabs != NULL) == cases[c].phased);
        assert_noted(data, cases[c].note);
        ds_dataset_free(data);
    }
}
