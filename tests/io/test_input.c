#include "core/io/lines.h"
#include "tests/io/loading.h"

#include <htslib/bgzf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum { PLAIN, GZIP, BGZIP, ZSTD, N_KINDS, N_LINES = 3000, LONG_LINE = 1500 };

static void write_as(int kind, const char *path, const ds_text *text)
{
    if (kind == ZSTD) {
        const size_t room = ZSTD_compressBound(text->length);
        char *packed = malloc(room);
        write_bytes(path, packed, ZSTD_compress(packed, room, text->bytes, text->length, 1));
        free(packed);
        return;
    }
    BGZF *file = bgzf_open(path, kind == PLAIN ? "wu" : kind == GZIP ? "wg1" : "w1");
    ck_assert(file && bgzf_write(file, text->bytes, text->length) == (ssize_t)text->length);
    ck_assert(bgzf_close(file) == 0);
}

static int line_length(size_t number)
{
    return number == LONG_LINE ? 900000 : 6 + (int)(number * 7919 % 700);
}

/* Each line is its own number, and every tenth is blank. */
static ds_text numbered_lines(size_t n)
{
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    ds_text text = {0};
    ds_text_printf(&text, "\xef\xbb\xbf");
    for (size_t number = 1; number <= n; number++)
        if (number % 10 == 5)
            ds_text_printf(&text, " \t\n");
        else
            ds_text_printf(&text, "%0*zu%s", line_length(number), number,
                           number < n ? ends[number % 3] : "");
    return text;
}

static ds_status count_lines(const char *path, ds_task *task, size_t *n)
{
    ds_input input;
    ds_line line;
    ds_status status = ds_input_open(&input, path, task);
    bool intact = true;
    for (*n = 0;
         status == DS_OK && (status = ds_read_line(&input, task, &line)) == DS_OK && line.text;
         ++*n)
        intact &= strtoul(line.text, NULL, 10) == line.number &&
                  (int)line.length == line_length(line.number);
    ck_assert(intact);
    ds_input_close(&input);
    return status;
}

TEST(lines_are_the_same_under_every_compression_and_line_end)
{
    const test_path path = scratch_path("lines");
    ds_text text = numbered_lines(N_LINES);
    for (int kind = 0; kind < N_KINDS; kind++) {
        ds_task task = {0};
        size_t n;
        write_as(kind, path.text, &text);
        ASSERT_OK(count_lines(path.text, &task, &n), &task);
        ck_assert_uint_eq(n, N_LINES - N_LINES / 10);
    }
    ds_text_free(&text);
}

TEST(a_compressed_file_cut_anywhere_is_truncated)
{
    const test_path path = scratch_path("lines");
    ds_text text = numbered_lines(12);
    for (int kind = GZIP; kind < N_KINDS; kind++) {
        struct stat facts;
        write_as(kind, path.text, &text);
        ck_assert(stat(path.text, &facts) == 0);
        for (off_t size = facts.st_size - 1; size >= 4; size--) {
            ds_task task = {0};
            size_t n;
            ck_assert(truncate(path.text, size) == 0);
            ck_assert_int_eq(count_lines(path.text, &task, &n), DS_EINPUT);
            ck_assert_msg(strstr(task.message, "truncated"), "%s", task.message);
        }
    }
    ds_text_free(&text);
}

TEST(files_that_are_not_data_are_named_for_what_they_are)
{
    static const char *const cases[][2] = {
        {"", "empty"},
        {"\n <!DOCTYPE HTML>", "web page"},
        {"version https://git-lfs.github.com/spec/v1\n", "LFS"},
        {"PK\x03\x04", "workbook"},
        {"\xff\xfe#", "UTF-16"},
        {"\x1f\x8b not really gzip", "damaged"},
        {"a shopping list\n", "known format"},
    };
    const test_path path = scratch_path("download");
    for (size_t c = 0; c < DS_COUNT(cases); c++) {
        write_text_file(path.text, cases[c][0]);
        assert_refused(path.text, NULL, cases[c][1]);
    }
}

TEST(a_path_like_a_url_is_a_file_name)
{
    const test_path file = write_vcf("a", "1 1 . A C . . . GT 0/1\n");
    ck_assert(chdir(scratch_path(".").text) == 0 && mkdir("file:", 0700) == 0);
    ck_assert(link(file.text, "file:/other.vcf") == 0);
    ds_dataset *data = must_load("file://other.vcf", NULL);
    assert_calls(data, 0, "1");
    ds_dataset_free(data);
}

TEST(numbers_are_read_whole_or_not_at_all)
{
    static const char *const wrong[] = {"", "-", ".", "1e", "1 2", "0x1", "inf", "1e999", "1,5"};
    double value = 0;
    ck_assert(ds_parse_number("-12.25", '.', &value) && value == -12.25);
    ck_assert(ds_parse_number("1e+05", '.', &value) && value == 100000);
    ck_assert(ds_parse_number("40,1", ',', &value) && value == 40.1);
    for (size_t i = 0; i < DS_COUNT(wrong); i++)
        ck_assert_msg(!ds_parse_number(wrong[i], '.', &value), "read '%s'", wrong[i]);
}
