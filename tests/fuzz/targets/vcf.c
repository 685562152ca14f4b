#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.vcf"},
    .seeds = {FUZZ_SEED("##fileformat=VCFv4.2\n"
                        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\tc\n"
                        "1\t10\t.\tA\tC\t.\t.\t.\tGT\t0|1\t1|1\t.|.\n"
                        "1\t20\tv\tA\tC,G\t.\t.\t.\tGT\t0/2\t1\t.\n"
                        "23\t30\tw\tG\tT\t.\t.\t.\tGT:DP\t0/0:0\t./1:3\t1|0\n")},
};
