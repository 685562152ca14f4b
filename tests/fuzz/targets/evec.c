#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.evec", "x.eval"},
    .seeds = {FUZZ_SEED("  #eigvals: 1.500 0.400\n f:a -0.1 0.2 Fen\n b 0.3 -0.4 ???\n" FUZZ_NEXT
                        "1.5\n0.4\n0.1\n")},
};
