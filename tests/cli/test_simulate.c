#include "core/report/record.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <sys/resource.h>

static const char SCENARIO[] = "sample-data/islands.scenario";

TEST(the_sample_data_regenerate)
{
    static const char *const suffixes[] = {"bed", "bim", "fam", "truth.Q", "truth.k"};
    ASSERT_ENDS(RUN("simulate", SCENARIO, "-o", scratch_path("islands").text), 0, "");
    for (size_t i = 0; i < DS_COUNT(suffixes); i++) {
        char shipped[64];
        snprintf(shipped, sizeof shipped, "sample-data/islands.%s", suffixes[i]);
        json_t *a = json_object(), *b = json_object();
        ck_assert(ds_json_add_checksum(a, shipped));
        ck_assert(ds_json_add_checksum(b, scratch_path("islands.%s", suffixes[i]).text));
        ck_assert_msg(json_equal(a, b), "%s is not what its scenario gives", shipped);
        json_decref(a);
        json_decref(b);
    }
}

TEST(simulate_replaces_its_own_cohort_and_no_other)
{
    const test_path scenario = scratch_path("history");
    write_text_file(scenario.text, "markers 10\nsample root 4\n");
    ASSERT_ENDS(RUN("simulate", scenario.text, "-o", scratch_path("a").text), 0, "");
    ASSERT_ENDS(RUN("simulate", scenario.text, "-o", scratch_path("a").text, "--seed=2"), 0, "");
    write_text_file(scratch_path("real.fam").text, "mine");
    ASSERT_ENDS(RUN("simulate", scenario.text, "-o", scratch_path("real").text), 1,
                "real.fam: demescope has no record of writing it");
    ck_assert(!strstr(list_folder(scratch_path(".").text).text, "real.b"));
}

static void limit_file_size(void)
{
    if (setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, 4096}) != 0)
        abort();
}

TEST(a_write_that_fails_leaves_nothing)
{
    ASSERT_ENDS(RUN_WITH((program_setup){.prepare = limit_file_size}, "simulate", SCENARIO, "-o",
                         scratch_path("new/cohort").text),
                1, "cohort.bed: File too large");
    const test_path names = list_folder(scratch_path(".").text);
    ck_assert_str_eq(names.text, "stderr stdout ");
}

TEST(a_cohort_too_large_for_memory_is_refused_at_once)
{
    const test_path scenario = scratch_path("history");
    write_text_file(scenario.text, "markers 50000000\nsample root 1000000\n");
    ASSERT_ENDS(RUN("simulate", scenario.text, "-o", scratch_path("a").text), 1, "need 12500 GB");
}
