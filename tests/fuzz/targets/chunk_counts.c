#include "tests/fuzz/fuzz.h"

static ds_status read_painting(const char *const *paths, ds_task *task)
{
    return fuzz_load(&(ds_source){.n_paths = 2, .paths = paths, .pops = paths[2]}, task);
}

#define REST FUZZ_NEXT "0.5 0.5\n0.1 0.9\n" FUZZ_NEXT "a Fen 1\nx Fen 0\nb Bay 1\n"

const fuzz_target fuzzed = {
    .files = {"x.chunkcounts.out", "x.Q", "x.ids"},
    .seeds = {FUZZ_SEED("#Cfactor 0.03\nRecipient Fen Bay\nb 1.5 2\na 3 4e2\n" REST),
              FUZZ_SEED("Recipient a b\na 0 2\nb 3 0\n" REST)},
    .read = read_painting,
};
