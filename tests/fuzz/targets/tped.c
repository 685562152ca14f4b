#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.tped", "x.tfam"},
    .seeds = {FUZZ_SEED(
        "1 a 0.5 1000 A A C A 0 0\nX b 0 2000 G G G G T G\n2 c 0 3000 AT A A A A C\n" FUZZ_NEXT
        "f a 0 0 1 -9\nf b 0 0 2 1\ng c 0 0 0 1\n")},
};
