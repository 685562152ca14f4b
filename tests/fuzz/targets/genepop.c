#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.gen"},
    .seeds = {FUZZ_SEED("Title\na, b\nc\nPOP\nx , 0101 0102\n 001120\ny, 0000 0202 120120\npop "
                        "Bay\nz ,0102 0101 000000\n"),
              FUZZ_SEED("\na\nb\nPop\nFen, 01 02\nFen, 02 00\n")},
};
