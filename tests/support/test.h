/* Tests register themselves with Check, and a file is a suite named after its path:
 *
 *     CK_RUN_SUITE=tests/base/test_text.c build/run-tests
 *     CK_RUN_CASE=names_are_numbered_in_order build/run-tests */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "core/base/task.h"

#include <check.h>

void test_register(const char *file, const TTest *test, bool needs_reference_data);

#define TEST_WITH(name, needs_reference_data)                                                      \
    static void name##_body(void);                                                                 \
    START_TEST(name)                                                                               \
    {                                                                                              \
        name##_body();                                                                             \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        test_register(__FILE__, name, needs_reference_data);                                       \
    }                                                                                              \
    static void name##_body(void)

#define TEST(name) TEST_WITH(name, false)
/* Skipped, and counted as skipped, where the reference data are absent. */
#define REFERENCE_TEST(name) TEST_WITH(name, true)

#define ASSERT_OK(call, task) ck_assert_msg((call) == DS_OK, "%s: %s", #call, (task)->message)

typedef struct {
    char text[1024];
} test_path;

/* A path under the reference folder: $DEMESCOPE_REFERENCE, or ../shared. */
DS_PRINTF(1, 2) test_path reference_path(const char *format, ...);
/* A path in a folder that is this test's alone and is removed afterwards. */
DS_PRINTF(1, 2) test_path scratch_path(const char *format, ...);

/* The whole of a file, gzipped or not; the caller frees it. */
char *read_text_file(const char *path);
void write_text_file(const char *path, const char *text);

#endif
