#include "tests/fuzz/fuzz.h"

#include <stdio.h>

/* A map names files, so one that could lead out of the fuzzer's folder is not tried. */
static ds_status read_map(const char *const *paths, ds_task *task)
{
    FILE *file = fopen(paths[0], "rb");
    FUZZ_ASSERT(file != NULL);
    int c = 0;
    while (c != EOF && c != '/')
        c = fgetc(file);
    fclose(file);
    return c == '/' ? DS_OK : fuzz_load(&(ds_source){.n_paths = 1, .paths = paths}, task);
}

const fuzz_target fuzzed = {
    .files = {"filemap", "a.Q", "b.Q"},
    .seeds = {FUZZ_SEED("# runs\nr1\t2\ta.Q\nr2\t1\tb.Q\n" FUZZ_NEXT "0.5 0.5\n1 0\n" FUZZ_NEXT
                        "1.0\n1.0\n")},
    .read = read_map,
};
