#include "core/report/writer.h"

#include "core/base/random.h"
#include "tests/support/test.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static test_path take_text(ds_writer *writer)
{
    test_path copy;
    ck_assert(!writer->text.failed);
    snprintf(copy.text, sizeof copy.text, "%s", ds_text_string(&writer->text));
    ds_text_free(&writer->text);
    return copy;
}

static test_path spelled(void (*put)(ds_writer *, double), double value)
{
    ds_writer writer = {0};
    put(&writer, value);
    return take_text(&writer);
}

TEST(numbers_are_spelled_plainly)
{
    static const struct {
        double value;
        const char *fixed, *number;
    } cases[] = {
        {0, "0.000000", "0"},
        {-0.0, "0.000000", "0"},
        {-1e-9, "0.000000", "-1e-9"},
        {0.9999999999, "1.000000", "1"},
        {13928, "13928.000000", "13928"},
        {-0.0123456789, "-0.012346", "-0.012345679"},
        {-123456789.25, "-123456789.250000", "-123456789"},
        {2.5e300, "2.5e300", "2.5e300"},
        {NAN, "NA", "NA"},
        {-INFINITY, "NA", "NA"},
    };
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        const test_path fixed = spelled(ds_put_fixed, cases[i].value);
        const test_path number = spelled(ds_put_number, cases[i].value);
        ck_assert_str_eq(fixed.text, cases[i].fixed);
        ck_assert_str_eq(number.text, cases[i].number);
    }
}

TEST(numbers_of_every_size_read_back)
{
    ds_random random = ds_random_new(1, 0);
    for (size_t i = 0; i < 3000; i++) {
        const double power = (i % 2 ? 20 : 305) * (2 * ds_random_uniform(&random) - 1);
        const double value = i == 0 ? DBL_TRUE_MIN : ds_random_normal(&random) * pow(10, power);
        const double number = strtod(spelled(ds_put_number, value).text, NULL);
        const double fixed = strtod(spelled(ds_put_fixed, value).text, NULL);
        ck_assert_msg(fabs(number - value) <= 5.1e-8 * fabs(value) &&
                          fabs(fixed - value) <= 5e-7 + 5.1e-8 * fabs(value),
                      "%.17g came back as %.17g and %.17g", value, number, fixed);
    }
}

TEST(text_stays_text_and_ordinary_names_stay_exact)
{
    static const char *const cases[][2] = {
        {"NA12878", "NA12878"},
        {"O'Neil, Zoë_2 (b)", "O'Neil, Zoë_2 (b)"},
        {"-9", "-9"},
        {"-", "-"},
        {"=1+1", "'=1+1"},
        {" @SUM(A1)", "' @SUM(A1)"},
        {"-2+3", "'-2+3"},
        {"+A1", "'+A1"},
        {"\"=1\"", "\"\"\"=1\"\"\""},
        {"a\tb\nc\033[0m", "a?b?c?[0m"},
        {NULL, "NA"},
    };
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        ds_writer writer = {0};
        ds_put_text(&writer, cases[i][0]);
        const test_path cell = take_text(&writer);
        ck_assert_str_eq(cell.text, cases[i][1]);
    }
}

TEST(a_name_is_one_cell_whatever_the_separator)
{
    ds_writer writer = {.separator = ' '};
    ds_put_text(&writer, "San Juan");
    ds_put_series(&writer, "q", 1, 2);
    ds_end_row(&writer);
    writer.separator = ',';
    ds_put_text(&writer, "a,b");
    ds_put_whole(&writer, UINT64_MAX);
    const test_path rows = take_text(&writer);
    ck_assert_str_eq(rows.text, "San_Juan q1 q2\n\"a,b\",18446744073709551615");
}

TEST(a_stream_gets_the_same_bytes_as_memory)
{
    ds_writer memory = {0}, stream = {.file = fopen(scratch_path("rows").text, "w")};
    for (size_t i = 0; i < 30000; i++) {
        ds_put_whole(&memory, i);
        ds_end_row(&memory);
        ds_put_whole(&stream, i);
        ds_end_row(&stream);
    }
    ck_assert_uint_lt(stream.text.length, memory.text.length / 2);
    ds_writer_flush(&stream);
    ck_assert_int_eq(fclose(stream.file), 0);
    char *written = read_text_file(scratch_path("rows").text);
    ck_assert(strcmp(written, memory.text.bytes) == 0);
    free(written);
    ds_text_free(&memory.text);
    ds_text_free(&stream.text);
}
