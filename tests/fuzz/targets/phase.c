#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.phase", "x.ids", "x.recombfile"},
    .seeds = {FUZZ_SEED("4\n3\nP 10 20 5\n010\n110\n001\n091\n" FUZZ_NEXT
                        "a Fen 1\nb Bay 0\n" FUZZ_NEXT
                        "start.pos recom.rate.perbp\n10 1e-8\n20 -9\n5 0\n"),
              FUZZ_SEED("0\n1\n2\nP 1 2\nSS\nAC\nGC\n")},
};
