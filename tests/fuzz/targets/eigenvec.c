#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.eigenvec", "x.eigenval"},
    .seeds = {FUZZ_SEED("f a -0.1 0.2\ng a 0.3 -4e-05\n" FUZZ_NEXT "1.5\n0.5\n"),
              FUZZ_SEED("#FID\tIID\tSID\tPC1\nf\ta\ts\t-0.1\n"),
              FUZZ_SEED("#IID\tPC1\tPC2\na\t-0.1\tnan\nb\t0\t1\n")},
};
