#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.bcf"},
    .seeds = {FUZZ_SEED("BCF\2\2\253\0\0\0"
                        "##fileformat=VCFv4.2\n"
                        "##contig=<ID=1>\n"
                        "##FORMAT=<ID=GT,Number=1,Type=String>\n"
                        "##FORMAT=<ID=DP,Number=1,Type=Integer,IDX=2>\n"
                        "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\ta\tb\n"
                        "\0"
                        "\37\0\0\0\7\0\0\0\0\0\0\0\t\0\0\0\1\0\0\0\1\0\200\177\0\0\2\0\2\0\0\1\27v"
                        "\27A\27C\0\21\1!\2\5\4\201"
                        "\37\0\0\0\16\0\0\0\0\0\0\0\23\0\0\0\1\0\0\0\1\0\200\177\0\0\2\0\2\0\0\2\27"
                        "v\27A\27C\0\21\1!\2\2\0\0\21\2\22\0\0\5\0")},
};
