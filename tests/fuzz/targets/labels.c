#include "tests/fuzz/fuzz.h"

#define COHORT                                                                                     \
    FUZZ_NEXT "\x6c\x1b\x01\x24" FUZZ_NEXT "1 v 0 1 A C" FUZZ_NEXT                                 \
              "f a 0 0 0 0\nf b 0 0 0 0\ng b 0 0 0 0"

static ds_status read_labels(const char *const *paths, ds_task *task)
{
    return fuzz_load(&(ds_source){.n_paths = 1, .paths = paths + 1, .pops = paths[0]}, task);
}

const fuzz_target fuzzed = {
    .files = {"labels.csv", "x.bed", "x.bim", "x.fam"},
    .seeds = {FUZZ_SEED("# Title\r\nid;pop;lat\r\na;\"Fen; \"\"N\"\"\";1,5\r\nf_b;Bay;NA" COHORT),
              FUZZ_SEED("f a M Fen\nf b F Bay\ng b U Bay\n" COHORT),
              FUZZ_SEED("\xef\xbb\xbf"
                        "Fen\nBay\nBay\n" COHORT)},
    .read = read_labels,
};
