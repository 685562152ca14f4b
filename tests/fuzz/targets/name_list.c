#include "tests/fuzz/fuzz.h"

#define COHORT                                                                                     \
    FUZZ_NEXT "\x6c\x1b\x01\x24" FUZZ_NEXT "1 v 0 1 A C" FUZZ_NEXT                                 \
              "f a 0 0 0 Fen\nf b 0 0 0 Bay\ng b 0 0 0 Bay\ng c 0 0 0 a"

static ds_status read_list(const char *const *paths, ds_task *task)
{
    DS_TRY(fuzz_load(&(ds_source){.n_paths = 1, .paths = paths + 1, .keep = paths[0]}, task));
    return fuzz_load(&(ds_source){.n_paths = 1, .paths = paths + 1, .remove = paths[0]}, task);
}

const fuzz_target fuzzed = {
    .files = {"list.txt", "x.bed", "x.bim", "x.fam"},
    .seeds = {FUZZ_SEED("# Title\r\n\"Bay\",\r\nfen\r\n" COHORT),
              FUZZ_SEED("#FID IID\nf a\ng b\nh z\n" COHORT), FUZZ_SEED("id\na\nf_b\n" COHORT)},
    .read = read_list,
};
