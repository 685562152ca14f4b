#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.ped", "x.map"},
    .seeds =
        {FUZZ_SEED(
             "# c\nf a 0 0 1 -9 A A C T 0 0 G G A A C C T T A G A A\nf b a 0 2 Fen A g CT T 1 2 G "
             "G A A C C T T A G A C\n" FUZZ_NEXT
             "1 a 0.5 1\n1 b 0 2\nX c 0 3\n2 d 0 4\n2 e 0 5\n2 f 0 6\n2 g 0 7\n2 h 0 8\n2 i 0 9\n"),
         FUZZ_SEED("f a 0 0 1 -9 AA CT\nf b 0 0 1 -9 AG 00\n" FUZZ_NEXT "1 a 1\n1 b 2\n")},
};
