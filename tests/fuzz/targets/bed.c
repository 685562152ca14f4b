#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.bed", "x.bim", "x.fam"},
    .seeds = {FUZZ_SEED("\x6c\x1b\x01\xe4\x02\x1b\x03\xcc\x00" FUZZ_NEXT
                        "1 a 0.5 10 A C\nchrX\tb\t0\t20\tG\t0\n23 c 0 1e+05 t . \n" FUZZ_NEXT
                        "f a 0 0 1 -9\nf b 0 0 2 Fen\ng a 0 0 0 Bay\ng d a 0 1 1\ng e 0 0 1 2\n")},
};
