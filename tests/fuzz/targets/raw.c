#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.raw"},
    .seeds = {FUZZ_SEED("FID IID PAT MAT SEX PHENOTYPE a_A b_C(/T) c_AT\nf a 0 0 1 -9 0 NA 1\nf b "
                        "0 0 1 -9 2 1.0 1\n"),
              FUZZ_SEED(
                  "FID\tIID\tPAT\tMAT\tSEX\tPHENOTYPE\ta_A\ta_HET\nf\ta\t0\t0\t1\tNA\t1\t1\n")},
};
