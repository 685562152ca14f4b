#include "tests/support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { MAX_TESTS = 2048, TIMEOUT_SECONDS = 120 };

static struct {
    const char *file;
    const TTest *test;
    bool needs_reference_data;
} tests[MAX_TESTS];
static size_t n_tests;
static char scratch_root[512];

void test_register(const char *file, const TTest *test, bool needs_reference_data)
{
    if (n_tests == MAX_TESTS)
        abort();
    tests[n_tests].file = file;
    tests[n_tests].test = test;
    tests[n_tests++].needs_reference_data = needs_reference_data;
}

DS_PRINTF(2, 0) static test_path path_under(const char *folder, const char *format, va_list words)
{
    test_path path;
    const size_t length = (size_t)snprintf(path.text, sizeof path.text, "%s/", folder);
    vsnprintf(path.text + length, sizeof path.text - length, format, words);
    return path;
}

test_path reference_path(const char *format, ...)
{
    const char *folder = getenv("DEMESCOPE_REFERENCE");
    va_list words;
    va_start(words, format);
    const test_path path = path_under(folder ? folder : "../shared", format, words);
    va_end(words);
    return path;
}

test_path scratch_path(const char *format, ...)
{
    char folder[600];
    snprintf(folder, sizeof folder, "%s/%ld", scratch_root, (long)getpid());
    mkdir(folder, 0700);
    va_list words;
    va_start(words, format);
    const test_path path = path_under(folder, format, words);
    va_end(words);
    return path;
}

char *read_text_file(const char *path)
{
    gzFile file = gzopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    ds_text text = {0};
    char block[1 << 14];
    ds_text_append(&text, "", 0);
    for (int length; (length = gzread(file, block, sizeof block)) > 0;)
        ds_text_append(&text, block, (size_t)length);
    ck_assert(gzclose(file) == Z_OK && !text.failed);
    return text.bytes;
}

void write_text_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_msg(file, "cannot create %s", path);
    ck_assert(fputs(text, file) >= 0);
    ck_assert(fclose(file) == 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

/* Neither the user's nor another test's. */
static void use_own_cache(void)
{
    char folder[600];
    snprintf(folder, sizeof folder, "%s/cache-%ld", scratch_root, (long)getpid());
    setenv("XDG_CACHE_HOME", folder, 1);
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch_root, sizeof scratch_root, "%s/demescope-test-XXXXXX",
             temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return 1;
    }
    const bool have_reference_data = access(reference_path("data").text, R_OK) == 0;
    SRunner *runner = srunner_create(NULL);
    Suite *suite = NULL;
    const char *file = "";
    size_t n_skipped = 0;
    for (size_t i = 0; i < n_tests; i++) {
        if (tests[i].needs_reference_data && !have_reference_data) {
            n_skipped++;
            continue;
        }
        if (strcmp(file, tests[i].file) != 0) {
            file = tests[i].file;
            srunner_add_suite(runner, suite = suite_create(file));
        }
        TCase *test_case = tcase_create(tests[i].test->name);
        tcase_add_checked_fixture(test_case, use_own_cache, NULL);
        tcase_set_timeout(test_case, TIMEOUT_SECONDS);
        tcase_add_test(test_case, tests[i].test);
        suite_add_tcase(suite, test_case);
    }
    if (n_skipped)
        printf("Skipping %zu tests: no reference data in %s\n", n_skipped,
               reference_path("data").text);
    srunner_run_all(runner, CK_ENV);
    const int n_failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return n_failed != 0;
}
