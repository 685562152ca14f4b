#include "tests/fuzz/fuzz.h"

const fuzz_target fuzzed = {
    .files = {"x.012", "x.012.indv", "x.012.pos"},
    .seeds = {FUZZ_SEED("\"\",\"rs1\",\"rs2\"\n\"a\",0,NA\n\"b\",2,1.0\n"),
              FUZZ_SEED("Title\nchr;snp;pos;counted;alt;a;b\n1;v;10;A;C;0;\n2;w;20;G;T;2;1,0\n"),
              FUZZ_SEED("0\t0\t1\t-1\n1\t2\t1\t0\n" FUZZ_NEXT "a\nb\n" FUZZ_NEXT
                        "1\t10\n1\t20\n2\t5\n")},
};
