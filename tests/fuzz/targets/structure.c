#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.str", "mainparams"},
    .seeds = {FUZZ_SEED("a b c\n-1 10 -1\nx 1 1 2 -9\nx 1 2 2 -9\ny 2 1 1 110\ny 2 1 2 120\n"),
              FUZZ_SEED("x Fen 1 2 3 3 0 0\ny Bay 1 1 3 4 2 2\n"),
              FUZZ_SEED("x\t\t\t\t\t0\t1\nx\t\t\t\t\t3\t1\n"),
              FUZZ_SEED("x 1 3 4\ny 2 4 4\n" FUZZ_NEXT
                        "#define NUMINDS 2\n#define NUMLOCI 2\n#define PLOIDY 1\n#define LABEL "
                        "1\n#define POPDATA 1\n")},
};
