/* gzip, BGZF and zstd, read as lines. */
#include "core/io/lines.h"
#include "tests/fuzz/fuzz.h"

/* A few bytes can unpack to gigabytes, which is slow and finds nothing. */
enum { MOST_LINES = 100000 };

static ds_status read_lines(const char *const *paths, ds_task *task)
{
    ds_input input;
    ds_status status = ds_input_open(&input, paths[0], task);
    for (ds_line line = {.text = ""}; status == DS_OK && line.text && input.line < MOST_LINES;) {
        status = ds_read_line(&input, task, &line);
        FUZZ_ASSERT(input.start <= input.end && input.end <= input.capacity);
    }
    ds_input_close(&input);
    return status;
}

const fuzz_target fuzzed = {
    .files = {"x.gz"},
    .seeds = {FUZZ_SEED("\37\213\10\0\0\0\0\0\2\3KTH\342\345J\346\2\0E5\13\5\7\0\0\0"),
              FUZZ_SEED(
                  "\37\213\10\4\0\0\0\0\0\377\6\0BC\2\0\42\0KTH\342\345J\346\2\0E5\13\5\7\0\0\0"
                  "\37\213\10\4\0\0\0\0\0\377\6\0BC\2\0\33\0\3\0\0\0\0\0\0\0\0\0"),
              FUZZ_SEED("(\265/\375 \79\0\0a b\15\nc\n")},
    .read = read_lines,
};
