#include "tests/fuzz/fuzz.h"

#define TITLE "STRUCTURE by Pritchard\n 2 individuals\n 2 populations assumed\n"

const fuzz_target fuzzed = {
    .files = {"run_f"},
    .seeds = {FUZZ_SEED(
                  TITLE
                  "Estimated Ln Prob of Data   = -63.5\n Label (%Miss) Pop:  Inferred clusters\n"
                  " 1 a (0) 1 : 0.985 0.015 (0.9,1.0) (0.0,0.1)\n 2 a (12) 2 : 0.5 0.5\n"),
              FUZZ_SEED(
                  TITLE
                  " (%Miss) :  Ind's r Inferred clusters\n 1 (0) : 0.01 1 0\n 2 (0) : 0.02 0 1\n")},
};
